"""order:once, under both rule sets."""

import pytest

from bot.rules.core.state import Side
from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.moves.rounds import DraftRound, RollRound
from tests.support.scripted_fight import ScriptedFight

FIRST, LATER = "Ana=5, Bo=15, Cy=10", "Ana=20"


def order(table):
    return " ".join(slot if isinstance(slot, Side) else table.fight.get(slot).name for slot in table.fight.order)


def prepared(enemies="first"):
    table = ScriptedFight(order="once", enemies=enemies, health=50)
    return table.players("Ana").enemies("Ogre").players("Bo", "Cy")


@pytest.mark.parametrize(
    ("enemies", "first", "joined"),
    [
        ("first", "enemies Bo Cy Ana", "enemies Bo Cy Ana Di Ed"),
        ("last", "Bo Cy Ana enemies", "Bo Cy Ana Di Ed enemies"),
        ("mixed", "Bo Ogre Cy Ana", "Bo Ogre Cy Ana Di Rat Ed"),
    ],
)
def test_round_1_gives_the_order_and_latecomers_go_last(enemies, first, joined):
    table = prepared(enemies).roll(FIRST)
    assert order(table) == first and order(table.roll(LATER)) == first
    table.players("Di").enemies("Rat").players("Ed")
    assert order(table.roll("Di=19, Ed=20")) == joined and order(table.roll()) == joined


def test_a_removal_moves_nobody_else():
    assert order(prepared("mixed").roll(FIRST).do(Remove("Ana")).roll()) == "Bo Ogre Cy"


def test_someone_who_changes_sides_is_a_latecomer():
    table = prepared("mixed").roll(FIRST).do(Edit("Ogre", side=Side.PLAYERS))
    assert order(table.roll("Ogre=20")) == "Bo Cy Ana Ogre"


def test_someone_hidden_or_away_in_round_1_keeps_their_rolled_place():
    table = prepared().do(Edit("Bo", hidden=True)).do(Edit("Cy", away=True)).roll(FIRST)
    assert order(table.do(Edit("Bo", hidden=False)).roll(LATER)) == "enemies Bo Cy Ana"


def test_the_gm_can_move_a_character_within_the_fixed_order():
    table = prepared().roll(FIRST).do(Edit("Ana", position=2))
    assert order(table) == order(table.roll(LATER)) == "enemies Bo Ana Cy"


def test_a_mixed_enemy_can_still_be_moved():
    table = prepared("mixed").roll(FIRST).do(Edit("Ogre", position=4))
    assert order(table.roll(LATER)) == "Bo Cy Ana Ogre"


def test_a_draft_of_round_1_fixes_nothing():
    table = prepared().do(DraftRound(LATER))
    table.view(gm=True).draft()
    assert order(table.roll(FIRST)) == "enemies Bo Cy Ana"


@pytest.mark.parametrize(
    ("rolls", "expected"), [("players=15, enemies=3", "Ana Bo Ogre"), ("players=3, enemies=15", "Ogre Ana Bo")]
)
def test_d20_sides_roll_only_in_round_1(rolls, expected):
    table = ScriptedFight("d20", order="once").players("Ana", "Bo").enemies("Ogre").roll(rolls)
    assert [order(table.roll()) for _ in range(6)] == [expected] * 6
    assert "Initiative: as in round 1." in table.said()
    table.refuses(RollRound(rolls, force=True), "no roll after round 1")
    assert order(table.do(DraftRound(force=True)).roll()) == expected


def test_d20_characters_still_follow_the_roster():
    table = ScriptedFight("d20", order="once").players("Ana", "Bo").enemies("Ogre").roll("players=3, enemies=15")
    assert order(table.do(Edit("Bo", position=1))) == "Ogre Bo Ana"
    assert order(table.players("Cy").roll()) == "Ogre Bo Ana Cy"
