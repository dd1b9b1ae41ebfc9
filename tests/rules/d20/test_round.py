"""Initiative, and what starts and ends with a turn."""

import pytest

from bot.rules.core.settings import Order, Settings
from bot.rules.d20.actions.checks import Check
from bot.rules.d20.actions.conditions import SetCondition
from bot.rules.d20.actions.maneuvers import Maneuver
from bot.rules.d20.model.state import Ability
from bot.rules.moves.actions import Strike
from bot.rules.moves.edit_combatants import Remove
from bot.rules.moves.encounter import ChangeSettings
from bot.rules.moves.rounds import DraftRound, RollRound
from bot.rules.moves.turns import EndTurn
from tests.support.d20_fight import ENEMIES_FIRST, D20TestFight


def turns_of(arena):
    taken = []
    while arena.turn:
        taken.append(arena.turn)
        arena.next()
    return taken


def test_the_higher_side_goes_first_each_round():
    arena = D20TestFight()
    assert turns_of(arena) == ["Ana", "Bo", "Cy", "Orc", "Imp"]
    assert "10 to 20 seconds" in arena.roll(ENEMIES_FIRST).said()
    assert turns_of(arena) == ["Orc", "Imp", "Ana", "Bo", "Cy"]
    assert turns_of(D20TestFight(order="free")) == ["the players", "Orc", "Imp"]


@pytest.mark.parametrize(
    ("rolls", "dice"), [(None, [7, 7, 3, 9]), ("players=7, enemies=7", [3, 9]), ("players=7", [7, 8])]
)
def test_a_tie_is_rolled_again(rolls, dice):
    arena = D20TestFight(first=None)
    arena.dice = list(dice)
    assert arena.roll(rolls).turn == "Orc" and not arena.dice and "a tie" in arena.said()


def test_a_draft_keeps_its_dice():
    arena = D20TestFight(first=None)
    arena.dice = [3, 9, 20, 1]
    assert arena.do(DraftRound()).do(DraftRound()).do(RollRound()).turn == "Orc"


@pytest.mark.parametrize("rolls", ["Ana=14", "players=21", "players", "players=3, players=4"])
def test_bad_initiative_is_refused(rolls):
    D20TestFight(first=None).refuses(RollRound(rolls), ".")


@pytest.mark.parametrize("changes", [{"order": "roll"}, {"hit": 12}, {"points": 2}, {"enemies": "last"}])
def test_preroll_settings_are_refused(changes):
    D20TestFight(first=None).refuses(ChangeSettings(changes), "d20 rules")


def test_a_servers_preroll_defaults_do_not_carry_over():
    adopted = D20TestFight().rules.adopt(Settings(health=6, hit=15, order=Order.ROLL, remind=5))
    assert adopted == Settings(health=10, remind=5)


def test_who_is_passed_over():
    arena = D20TestFight(first=None).edit("Ana, Orc", health=0).edit("Bo", away=True).edit("Imp", hidden=True)
    assert turns_of(arena.condition("Cy", "stunned").roll()) == ["Ana"]


@pytest.mark.parametrize(
    ("on", "condition", "using", "kept"),
    [
        ("Orc", "stunned", "ranged", 16),
        ("Orc", "restrained", "melee", 16),
        ("Orc", "blinded", "ranged", 16),
        ("Orc", "prone", "melee", 16),
        ("Orc", "prone", "ranged", 4),
        ("Ana", "blinded", "melee", 4),
    ],
)
def test_conditions_give_advantage(on, condition, using, kept):
    arena = D20TestFight().condition(on, condition)
    assert [arena.attack(using=using, roll=roll).roll for roll in ("4, 16", "16, 4")] == [kept, kept]


def test_penalties_add_and_come_off_attacks_and_checks():
    arena = D20TestFight().condition("Ana", "poisoned", penalty=3).condition("Ana", "Frightened", penalty=-1)
    assert arena.attack().final == 6
    assert "12 − 3 poisoned − 1 frightened = 8" in arena.do(Check(Ability.DEXTERITY, roll="12")).said()


def test_the_stunned_cannot_act_and_the_restrained_cannot_move():
    D20TestFight().condition("Ana", "stunned").refuses(Strike("Orc"), "stunned")
    arena = D20TestFight().condition("Ana", "restrained").refuses(Strike("Orc", using="charge"), "restrained")
    for key in ("move", "guarded-step", "retreat-step", "rush-between", "dash", "brace"):
        arena.refuses(Maneuver(key), "restrained")
    assert arena.attack().result == "hit"


def test_a_condition_counts_its_bearers_turns_once_a_round_even_passed_or_jumped():
    arena = D20TestFight().condition("Ana", "blinded", rounds=1).condition("Bo", "stunned", rounds=2).next()
    assert "Ana is no longer blinded" in arena.said() and arena.turn == "Cy"
    assert arena.next("Ana").next().turn == "Cy"
    assert arena.roll().roll().next().turn == "Bo"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"name": "stuned"}, "Did you mean stunned"),
        ({"name": "prone", "penalty": 2}, "take a penalty"),
        ({"name": "prone", "rounds": 0}, "from 1"),
        ({"name": "poisoned", "penalty": 100}, "99"),
        ({"name": "prone", "remove": True}, "no “prone” to remove"),
    ],
)
def test_a_bad_condition_is_refused(options, words):
    D20TestFight().refuses(SetCondition("Ana", **options), words)


def test_someone_who_leaves_takes_their_fire_and_their_place_in_the_wall():
    arena = D20TestFight().maneuver("defense-wall", "Bo")
    arena.attack(using="suppressive")
    arena.do(Remove("Ana"))
    assert (arena.ac("Orc"), arena["Bo"].wall, arena.turn) == (10, None, "Bo")


def test_a_late_arrival_goes_after_the_other_players():
    assert turns_of(D20TestFight().players("Di")) == ["Ana", "Bo", "Cy", "Di", "Orc", "Imp"]


def test_a_stun_that_runs_out_has_cost_the_turn_but_not_the_reaction():
    arena = D20TestFight(first=None).condition("Ana", "stunned", rounds=1).roll()
    arena.refuses(Strike("Orc", "Ana"), "lost this round's turn").refuses(Maneuver("move", actor="Ana"), "stunned")
    assert not arena["Ana"].conditions and arena.attack(using="opportunity", by="Ana").result == "hit"
    assert arena.next("Ana").maneuver("move").roll().attack().result == "hit"


def test_handing_back_a_part_of_the_shared_turn_ends_nobodys():
    arena = D20TestFight(first=None, order="free").edit("Cy", health=0).condition("Bo", "poisoned", rounds=1).roll()
    arena.do(EndTurn(), by="Ana").next("Ana")
    assert list(arena["Bo"].conditions) == ["poisoned"] and not arena["Cy"].budget.dying_roll


def test_a_knockdown_outlasts_a_timed_prone():
    arena = D20TestFight().condition("Orc", "prone", rounds=1)
    arena.attack(using="shield-bash, knockdown", roll="10, 10, 15, 5")
    assert list(arena.roll().roll()["Orc"].conditions) == ["prone"]


def test_finishing_a_split_move_leaves_the_wall():
    arena = D20TestFight().maneuver("move").maneuver("defense-wall", "Bo")
    arena.attack()
    assert arena.maneuver("move").ac("Ana") == 10


def test_a_new_enemy_acts_from_the_next_round():
    D20TestFight().enemies("Rat").refuses(Strike("Ana", "Rat"), "until the next round")
