"""Characters on both sides: attacks between them, and changing sides."""

import pytest

from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.interfaces import Panel
from bot.rules.core.state import AttackResult, Side
from bot.rules.moves.actions import Strike, Use
from bot.rules.moves.add_combatants import Add
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.round_entry import EnterRound
from bot.rules.moves.rounds import DraftRound, RollRound
from bot.rules.preroll.amendments import Amend
from bot.rules.scenes.cues import AddCue
from bot.rules.scenes.gm_effects import DealDamage
from tests.support.invariants import check_fold
from tests.support.preroll_moves import defend, heal, ward
from tests.support.scripted_fight import ScriptedFight

SPELLS = """Based on: Terath
Pool Mana: 4
Bolt (2 targets, costs 1 Mana):
1-9: miss
10+: deal d6, inflict Singed, take 1
Feint (opposed):
win: deal the margin
Flurry:
any: deal 1, again
Shield:
any: cover
Effect Singed:
"""


def duel(book=None, **settings):
    """Ana and Cy against Bo and Dee."""
    return ScriptedFight(book=book, **settings).players("Ana", "Cy").players("Bo", "Dee", side=Side.ENEMIES)


def test_there_is_no_enemies_turn_and_characters_keep_their_order():
    table, turns = duel(order="roll").roll("Ana=2, Cy=4, Bo=3, Dee=5"), []
    while table.turn:
        turns.append(table.turn)
        table.next()
    assert turns == ["Dee", "Cy", "Bo", "Ana"]


def test_a_shared_turn_has_both_sides():
    table = duel(order="free").roll("Bo=15").do(Strike("Ana"), "Bo")
    assert (table.turn, table.health("Ana")) == ("the players", (3,))


def test_an_attack_is_numbered_pings_its_victim_and_can_be_blocked():
    table = duel().roll("Ana=15").do(Strike("Bo"), "Ana")
    assert "1. Ana → Bo 15 (set by the GM): hits for 1" in table.said()
    assert table.pinged() == {"Bo"}
    assert table.do(ward("Bo"), "Bo").health("Bo") == (4,)
    assert (table["Ana"].acted, table.totals("Ana").dealt, table.totals("Bo").stopped) == (True, 0, 1)
    check_fold(table)


def test_an_ally_can_step_in_and_an_opponent_cannot():
    table = duel().roll("Ana=19, Dee=2").do(Strike("Bo"), "Ana")
    table.refuses(defend("Bo"), "Bo", "Cy").refuses(heal("Bo"), "Bo", "Cy")
    assert table.do(defend("Bo", "action"), "Dee").health("Bo", "Dee") == (4, 3)
    check_fold(table)


def test_a_readied_point_fires_and_the_menu_knows():
    table = duel().do(ward("Bo", "ready"), "Dee").roll("Ana=15")
    labels = {label.name.split()[0]: label.outcome for _, label in table.choices("Ana", Panel.CARD)["attack"]}
    assert labels == {"Bo": "Your 15 is blocked", "Dee": "Your 15 hits for 1"}
    assert (table.do(Strike("Bo"), "Ana").health("Bo"), table["Dee"].points) == ((4,), 0)
    check_fold(table)


def test_nothing_stops_a_natural_20_and_it_is_counted_once():
    table = duel().roll("Ana=20").do(Strike("Bo"), "Ana").refuses(ward("Bo"), "natural 20", "Bo")
    assert (table.health("Bo"), table.totals("Ana").twenties) == ((2,), 1)


@pytest.mark.parametrize(
    ("move", "health", "acted"),
    [
        (Amend(1, roll=3), (4, 4), True),
        (Amend(1, roll=20), (2, 4), True),
        (Amend(1, damage=3), (1, 4), True),
        (Amend(1, target="Dee"), (4, 3), True),
        (Amend(1, cancel=True), (4, 4), False),
        (Amend(actor="Ana", target="Dee"), (4, 3), True),
        (Amend(actor="Ana", cancel=True), (4, 4), False),
    ],
)
def test_an_attack_is_amended_by_its_number_or_its_maker(move, health, acted):
    table = duel().roll("Ana=15").do(Strike("Bo"), "Ana").do(move)
    assert (table.health("Bo", "Dee"), table["Ana"].acted) == (health, acted)
    check_fold(table)


def test_cancelling_the_action_refunds_a_guard_against_it():
    table = duel().roll("Ana=15").do(Strike("Bo"), "Ana").do(ward("Bo"), "Bo").do(Amend(actor="Ana", cancel=True))
    assert (table[1].result, table["Bo"].points) == (AttackResult.CANCELLED, 1)


def test_a_table_has_the_result_that_the_card_gave_and_is_paid_once():
    table = duel(SPELLS, health=9).roll("Ana=15")
    damage = int(table.card().partition("Bolt 15: deal ")[2][0])
    table.do(Use("Bolt", "Bo, Dee"), "Ana")
    assert table.health("Ana", "Bo", "Dee") == (8, 9 - damage, 9 - damage)
    assert "(3 Mana left)" in table.said()
    assert (table.do(ward("Dee"), "Dee").effects("Dee"), table.effects("Bo")) == ([], ["Singed"])


def test_an_opposed_table_uses_the_targets_die_and_not_a_defence_table():
    table = duel(f"Guards: no\n{SPELLS}Defence:\nany: take 7", health=9).roll("Ana=12/9")
    assert table.do(Use("Feint", "Bo"), "Ana").health("Bo") == (6,)


def test_again_and_cover_work_between_characters():
    table = duel(SPELLS, order="free").roll("Ana=3&15").do(Use("Shield", "Bo"), "Dee")
    assert table.do(Use("Flurry", "Bo"), "Ana").do(Strike("Bo"), "Ana").health("Bo", "Dee") == (4, 2)
    check_fold(table)


def test_a_rivals_numbers_are_never_secret_and_it_is_down_at_0():
    table = duel(enemy_health="words").do(Edit("Bo", health=1)).roll("Ana=15").do(Strike("Bo"), "Ana")
    assert "♡♡♡♡ down" in table.said()
    assert "defeated" not in table.said()


def test_only_a_gm_can_have_someone_strike_an_ally():
    table = duel().enemies("Wolf", "Rat", attacks=0).roll("Ana=15").refuses(Strike("Cy"), "own side", "Ana")
    assert table.do(Strike("Cy", "Ana")).health("Cy") == (3,)
    assert table.do(Strike("Rat", "Wolf", roll="15")).do(Strike("Bo", "Wolf", roll="15")).health("Rat", "Bo") == (3, 3)
    assert table.do(Strike("everyone", "Wolf", roll="15")).health("Ana", "Cy", "Bo", "Dee") == (3, 2, 3, 4)
    assert table.do(DealDamage("everyone", "1")).health("Ana", "Dee", "Wolf") == (2, 3, 4)


def test_an_entered_line_cannot_strike_an_ally():
    table = ScriptedFight(mode="eso").enemies("Ana", "Cy", "Wolf").do(Edit("Ana, Cy", side=Side.PLAYERS)).roll()
    table.refuses(EnterRound("Ana > Cy"), "own side")


def test_a_charm_keeps_the_character_and_cancels_her_new_allies_attacks():
    table = ScriptedFight(enemies="last").players("Nyx", "Ana").enemies("Siren").roll("Nyx=15, Siren=15>Nyx")
    before = table.do(Strike("Siren"), "Nyx")["Nyx"]
    nyx = table.do(Edit("Nyx", side=Side.ENEMIES))["Nyx"]
    assert (nyx.id, nyx.owner, nyx.points, nyx.roll, nyx.acted) == (before.id, before.owner, 1, 15, True)
    assert (table[1].result, table.totals("Nyx").dealt, table.turn) == (AttackResult.CANCELLED, 1, "Nyx")
    check_fold(table)
    assert table.do(heal("Siren"), "Nyx").do(Edit("Nyx", side=Side.PLAYERS)).totals("Nyx").healed == 1
    check_fold(table)


@pytest.mark.parametrize(
    ("rules", "settings", "rolled", "character"),
    [
        ("preroll", {}, False, False),
        ("preroll", {"duel": "on"}, False, True),
        ("preroll", {}, True, True),
        ("d20", {}, True, False),
    ],
)
def test_what_an_unowned_character_becomes_on_the_other_side(rules, settings, rolled, character):
    table = ScriptedFight(rules, **settings).players("Ana").enemies("Wolf").do(Add([CombatantSpec("Bo", Side.PLAYERS)]))
    assert (table.roll() if rolled else table).do(Edit("Bo", side=Side.ENEMIES))["Bo"].is_character is character


def test_d20_has_no_rivals():
    table = ScriptedFight("d20").players("Ana").refuses(Edit("Ana", side=Side.ENEMIES), "pre-roll rules")
    table.refuses(Add([CombatantSpec("Bo", Side.ENEMIES, owner=7)]), "pre-roll rules")


def test_a_player_rolls_the_next_round_only_in_a_duel_and_with_no_option():
    table = duel().refuses(RollRound(), "GM", "Bo").roll().next().next().next().next()
    table.refuses(RollRound("Bo=20"), "GM", "Bo")
    assert table.do(RollRound(), "Bo").refuses(RollRound(force=True), "GM", "Bo").fight.round == 2
    table.next().next().next().next().do(DraftRound()).refuses(RollRound(), "GM", "Bo")
    with_wolf = duel().enemies("Wolf", attacks=0).roll().next().next().next().next()
    with_wolf.refuses(RollRound(), "GM", "Bo")


def test_a_player_cannot_roll_away_an_opponents_last_block():
    table = duel().do(Edit("Ana", health=1)).roll("Dee=15").next(to="Dee").do(Strike("Ana"), "Dee").next()
    assert table.refuses(RollRound(), "Ana can still block", "Dee").do(RollRound(), "Ana").fight.round == 2


def test_a_cue_waits_for_the_block_of_a_characters_blow():
    table = duel().do(Edit("Bo", health=1)).do(AddCue("Bo falls", "say Bo yields")).roll("Ana=15")
    assert "yields" not in table.do(Strike("Bo"), "Ana").said()
    assert "yields" in table.next().said()


def charmed(**settings):
    table = ScriptedFight(**settings).players("Nyx", "Ana").enemies("Siren", attacks=0)
    return table.roll("Nyx=15").do(Edit("Nyx", side=Side.ENEMIES))


def test_freeing_the_last_opponent_ends_the_fight():
    assert "No enemy is left" in charmed().do(DealDamage("Siren", "9")).do(Edit("Nyx", side=Side.PLAYERS)).said()


def test_the_gms_enemy_can_be_healed_in_secret_and_not_guarded():
    table = charmed(enemy_health="words").do(DealDamage("Siren", "2"))
    assert [label.outcome for _, label in table.choices("Nyx", Panel.ACT)["heal"]] == ["Restores some health"]
    table.refuses(ward("Siren", "ready"), "cannot be blocked", "Nyx").refuses(ward("Siren"), "cannot be blocked", "Nyx")
    assert table.do(heal("Siren", "action"), "Nyx").lines()[0].icon == "💚"


def test_a_charm_ends_the_guards_between_former_allies():
    table = ScriptedFight(enemies="last").players("Ana", "Nyx").enemies("Siren").do(ward("Nyx", "passive"), "Ana")
    table.roll("Ana=12, Siren=15>Ana").do(defend("Ana"), "Nyx").do(Edit("Nyx", side=Side.ENEMIES))
    assert (table[1].taken_by, table[1].final, table["Nyx"].points) == (table["Ana"].id, 15, 1)
    assert table.do(Strike("Nyx"), "Ana").health("Nyx") == (3,)
    check_fold(table)


def test_a_menu_names_the_target_even_if_a_defender_will_step_in():
    table = duel().do(defend("Bo", "ready"), "Dee").roll("Ana=15")
    labels = {label.name.split()[0]: label.outcome for _, label in table.choices("Ana", Panel.CARD)["attack"]}
    assert labels == {"Bo": "Your 15 is blocked, as Dee steps in", "Dee": "Your 15 hits for 1"}


def test_one_form_can_hold_an_attack_and_the_guard_against_it():
    table = ScriptedFight(mode="eso", duel="on").do(Add([CombatantSpec(name, Side.PLAYERS) for name in ("Ana", "Bo")]))
    table.do(Edit("Bo", side=Side.ENEMIES, health=1)).roll("Ana=15, Bo=15")
    table.do(EnterRound("Ana > Bo\nBo wards with point\nBo > Ana\nAna wards with point"))
    assert (table.health("Ana", "Bo"), [each.final for each in table.fight.attacks]) == ((4, 1), [7, 7])
