"""Enter round: reading its lines, the order of play, where it stops, and what its form offers."""

import random

import pytest

from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.engine import simulation
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import Panel
from bot.rules.core.state import Side
from bot.rules.moves.actions import Act, Strike
from bot.rules.moves.add_combatants import Add
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.round_entry import EnterRound, form_lines
from bot.rules.moves.turns import MarkAway
from bot.rules.scenes.cues import AddCue
from bot.rules.scenes.goals import AddGoal
from bot.text.refusals import explain
from tests.support.scripted_fight import ScriptedFight

SPELLS = "Based on: Terath\n\nFireball (2 targets):\n9 or less: miss\n10+: deal 2\n"
FUMBLES = "Attack:\n2 or less: take 1\n3-9: miss\n10+: deal 1\n"


def game(names="Ana, Bo, Cy", rolls="Ana=15, Bo=12, Cy=14, Ogre=3>Ana", **options):
    table = ScriptedFight(**{"mode": "eso", **options}).do(
        Add([CombatantSpec(name, Side.PLAYERS) for name in names.split(", ")])
    )
    table.enemies("Ogre", health=9).enemies("Rat", count=2, health=1, attacks=0)
    return table.roll(rolls) if rolls else table


def enter(table, *lines):
    table.do(move := EnterRound("\n".join(lines)))
    return move.result


def reasons(result):
    return {line: explain(refusal) for line, refusal in result.refused}


def form(table, kept="", suggest=True):
    return form_lines(simulation(table.fight), kept, suggest=suggest)


@pytest.mark.parametrize(
    "line",
    [
        *("Ana > Ogre", "ana->OGRE", "Ana → Ogre", "Ana attacks Ogre.", "Ana hits og", "- Ana > Ogre", "1. Ana>Ogre"),
        *("Ana (15) > Ogre", "Ana 15 > Ogre", "Ana 13+2 > Ogre", "Ana 15: > Ogre", "Ana rolled 15 attacks Ogre"),
        *("Ana: attacks Ogre", "Ana (15) > attacks Ogre", "Ana uses Attack on Ogre", "\u00a0Ana\t>  Ogre\u200b "),
    ],
)
def test_an_attack_as_people_type_it(line):
    table = game()
    assert not enter(table, "", line, "").refused and table.health("Ogre") == (8,)


@pytest.mark.parametrize("name", ["Cy Ward", "Hero 2", "D'Arcy", "Sir: Bo", "A > B", "Ana (the Red)", "She Hits Hard"])
def test_the_forms_own_line_is_read_back_whatever_the_name(name):
    table = ScriptedFight(mode="eso").do(
        Add([CombatantSpec(name, Side.PLAYERS), CombatantSpec("Hero 215", Side.PLAYERS)])
    )
    table.enemies("Ogre (old)", attacks=0).dice += [15, 2]
    [line] = form(table.roll())
    enter(table, line.replace("'", "’"))
    assert table[name].acted and table.health("Ogre (old)") == (3,)


def test_a_roll_after_a_numbered_name_is_not_part_of_its_number():
    table = game("Hero 1, Hero 15", "Hero 1=12, Hero 15=12, Ogre=3")
    enter(table, "Hero 1 5 > Ogre")
    assert (table["Hero 1"].acted, table["Hero 15"].acted) == (True, False)


def test_tables_goals_types_and_other_actions():
    table = game("Ana, Bo, Cy, Di", None, book=SPELLS).do(AddGoal("Hold on tight", 2)).do(Edit("Ogre", weak="fire"))
    table.roll("Ana=15, Bo=12, Cy=14, Di=11, Ogre=3>Ana")
    lines = "Ana uses Fireball on Rat 1, Rat 2", "Bo uses hold on tight", "Cy: attacks the door", "Di > Ogre (fire)"
    assert not enter(table, *lines).refused and "Cy: attacks the door" in table.said()
    assert (table.health("Ogre", "Rat 1", "Rat 2"), table.fight.goals[0].progress) == ((7, 0, 0), 1)


def test_guards_and_points_are_played_first():
    table = game(rolls=None).do(Edit("Ogre", attacks=2)).do(Edit("Ana", health=2))
    table.roll("Ana=15, Bo=12, Cy=14, Ogre=16>Ana, Ogre=12>Ana")
    assert not enter(table, "Ana > Ogre", "Cy blocks Ana #2", "Bo wards Ana #1 with point", "Bo > Rat 1").refused
    assert (table.health("Ana", "Cy", "Ogre", "Rat 1"), table["Bo"].points, table.turn) == ((2, 4, 8, 0), 0, None)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("Bo > Dragon", "Dragon"),
        ("Zed > Ogre", "Zed"),
        ("Bo dances", "a name and an action"),
        ("Bo > Rat", "Rat 1"),
        ("Bo heals", "needs a target"),
        ("Bo uses Frost on Ogre", "Frost"),
        ("Ogre > Bo", "not a player's character"),
    ],
)
def test_an_unreadable_line_is_quoted_and_nothing_is_played(line, words):
    table = game()
    with pytest.raises(Refusal) as caught:
        enter(table, "Ana > Ogre", line)
    assert f"“{line}”: " in explain(caught.value) and words in explain(caught.value).split("”: ", 1)[1]
    assert table.health("Ogre") == (9,)


def test_someone_who_was_healed_wakes_before_they_act():
    table = game(rolls=None).do(Edit("Bo", health=0)).roll("Ana=15, Bo=12, Cy=4, Ogre=3")
    said = table.do(EnterRound("Bo > Ogre\nAna heals Bo")).said()
    assert said.index("Bo wakes") < said.index("Bo hits Ogre")


def test_a_group_means_its_only_standing_member():
    table = game()
    enter(table, "Ana > Rat 1")
    enter(table, "Bo > Rat")
    assert table.health("Rat 2") == (0,)


def test_refused_lines_and_missing_ones_leave_the_action_open():
    table = game("Ana, Bo, Cy, Di", "Ana=15, Bo=12, Cy=14, Di=13, Ogre=20>Ana")
    result = enter(table, "Ana > Rat 1", "Bo >", "Cy > Rat 1", "Di > Ogre", "Di wards Ana with point")
    assert "defeated already" in reasons(result)["Cy > Rat 1"] and "20" in reasons(result)["Di wards Ana with point"]
    assert (result.passed_over, table.turn, table["Di"].points) == ([table["Bo"].id], None, 1)
    assert form(table) == ["Bo (12) > ", "Cy (14) > "]
    enter(table, "Cy > Ogre")
    assert table.health("Ogre") == (7,)


def test_it_stops_after_the_last_line_unless_only_misses_follow():
    assert (table := game()).do(EnterRound("Ana > Ogre")).turn == "Bo"
    assert table.do(EnterRound("Cy heals Ana with point\nBo > Ogre")).turn == "Cy"
    assert game(rolls="Ana=15, Bo=2, Cy=3, Ogre=3").do(EnterRound("Ana > Ogre")).turn is None
    assert game(rolls="Ana=2, Bo=2, Cy=3, Ogre=3").do(EnterRound("")).turn is None


def test_it_stops_at_a_later_enemies_turn_and_ends_it_the_next_time():
    table = game(rolls="Ana=15, Bo=2, Cy=3, Ogre=15>Bo", enemies="last").do(EnterRound("Ana > Ogre"))
    assert (table.turn, table.health("Bo")) == ("the enemies", (3,))
    assert table.do(EnterRound("Bo blocks with point")).turn is None and table.health("Bo") == (4,)


def test_it_stops_after_a_turn_that_fires_a_cue():
    table = game().do(AddCue("Rat 1 falls", "say Squeak."))
    result = enter(table, "Cy > Ogre", "Ana > Rat 1")
    assert (result.unplayed, result.stopped_by_cue, table.turn) == (["Cy > Ogre"], True, "Bo")
    assert form(table, "Cy > Ogre") == ["Bo (12) > ", "Cy > Ogre"]


def test_a_player_on_discord_keeps_their_turn():
    table = game(rolls=None).do(Edit("Bo", owner=7)).roll("Ana=15, Bo=12, Cy=14, Ogre=3")
    result = enter(table, "Ana > Ogre", "Bo > Ogre", "Cy > Ogre")
    assert "on Discord" in reasons(result)["Bo > Ogre"] and (result.unplayed, table.turn) == (["Cy > Ogre"], "Bo")
    table.refuses(EnterRound("Cy > Ogre"), "Only the GM", "Bo")


def test_a_shared_turn_goes_on_for_a_player_on_discord():
    table = game(rolls=None, order="free").do(Edit("Ana", owner=7)).roll("Ana=15, Bo=12, Cy=14, Ogre=3")
    enter(table, "Cy > Ogre", "Bo > Ogre")
    assert table.health("Ogre") == (7,) and [holder.name for holder in table.view().holders()] == ["Ana"]


def test_a_line_brings_back_someone_who_is_away():
    table = game().do(MarkAway(who="Cy"))
    assert len(form(table)) == 2 and not enter(table, "Cy > Ogre").refused and table.health("Ogre") == (8,)


def test_the_form_suggests_the_last_target_or_the_only_enemy():
    table = game().do(EnterRound("Ana > Ogre\nBo > Rat 1")).roll("Ana=15, Bo=12, Cy=9, Ogre=3")
    assert form(table) == ["Ana (15) > Ogre", "Bo (12) > "]
    assert form(table, suggest=False) == ["Ana (15) > ", "Bo (12) > "]
    assert form(table.do(Edit("Rat 2", health=0)))[1] == "Bo (12) > Ogre"


def test_a_round_too_long_for_one_form_is_entered_in_parts():
    table = ScriptedFight(mode="eso", hit=1).do(
        Add([CombatantSpec("Soldier of the long watch", Side.PLAYERS, count=200)])
    )
    table.enemies("Ogre", health=900, attacks=0).roll()
    parts = 0
    while lines := form(table):
        assert len("\n".join(lines)) <= 3000 and not enter(table, *lines).passed_over
        parts += 1
    assert parts == 3 and table.turn is None and table["Ogre"].health <= 700


@pytest.mark.parametrize("seed", range(10))
def test_an_entered_round_equals_the_same_turns_taken_one_by_one(seed):
    names, choose = "Ana, Bo, Cy, Di, Eve", random.Random(seed)
    entered, tapped = (
        game(names, None, seed=seed, advance="done").do(Edit("Ogre", max_health=30, health=30)).roll() for _ in "ab"
    )
    attackers = choose.sample(names.split(", "), 4)
    enter(entered, *(f"{name} > Ogre" for name in attackers))
    while tapped.turn != entered.turn:
        if tapped.turn in attackers:
            tapped.do(Strike("Ogre", tapped.turn))
        tapped.next()
    assert (entered.fight.roster, entered.fight.log) == (tapped.fight.roster, tapped.fight.log)


def test_in_a_games_mode_the_gm_enters_an_action_before_its_turn():
    assert game().do(Strike("Ogre", "Cy")).health("Ogre") == (8,)
    game(mode="discord").refuses(Strike("Ogre", "Cy"), "not Cy's turn yet")
    game(rolls=None).do(Edit("Cy", owner=7)).roll().refuses(Strike("Ogre", "Cy"), "not Cy's turn yet")


def test_an_early_action_cannot_avoid_a_fumble():
    table = game(rolls="Ana=15, Bo=12, Cy=1, Ogre=5", book=FUMBLES).refuses(Act("hides", "Cy"), "not Cy's turn yet")
    assert list(table.view().every_offer(table["Cy"].id, Panel.ACT)) == []
    assert table.do(EnterRound("Ana > Ogre\nBo > Ogre")).health("Cy") == (3,)
