"""Checks, saves, communication, morale and area effects."""

import pytest

from bot.rules.d20.actions.areas import Area, OnSave
from bot.rules.d20.actions.checks import Check, Morale, SavingThrow, Talk
from bot.rules.d20.model.state import Ability, Save
from tests.support.d20_fight import D20TestFight


@pytest.fixture
def arena():
    return D20TestFight(first=None).sheet("Bo", stats="str=2, cha=1", saves="explosives=2")


@pytest.mark.parametrize(
    ("move", "words"),
    [
        (Check(Ability.STRENGTH, "Bo", roll="12"), "12 + 2 Strength = 14 (set by the GM). The GM judges."),
        (Check(Ability.STRENGTH, "Bo", "Orc", "9, 10"), "Bo wins"),
        (Check(Ability.STRENGTH, "Bo", "Orc", "8, 10"), "a tie, so nothing changes"),
        (Check(Ability.STRENGTH, "Bo", "Orc", "7, 10"), "Orc wins"),
        (SavingThrow(Save.EXPLOSIVES, "Bo", 12, "10"), "needed 12: success"),
        (SavingThrow(Save.POISON, "Bo", 12, "11"), "needed 12: failure"),
        (SavingThrow(Save.DEATH, "Bo", roll="11"), "The GM judges"),
        (Morale("Orc", 3, 10, "7"), "7 + 3 leadership = 10 (set by the GM), needed 10: holds"),
        (Morale("Orc, Imp", -1, 10, "19, 10"), "Imp, morale: 10 − 1 leadership = 9 (set by the GM), needed 10: breaks"),
    ],
)
def test_a_free_roll_shows_its_sum_and_changes_nothing(arena, move, words):
    before = arena.fight
    assert words in arena.do(move).said() and arena.fight == before


def test_communication_is_2d6_and_charisma(arena):
    arena.dice = [3, 5]
    assert "2d6 (3, 5) + 1 Charisma = 9" in arena.do(Talk(), by="Bo").said()


def test_the_stunned_fail_strength_checks_only(arena):
    arena.condition("Bo", "stunned")
    assert "fails" in arena.do(Check(Ability.STRENGTH, "Bo", roll="20")).said()
    assert "Orc wins" in arena.do(Check(Ability.STRENGTH, "Bo", "Orc", "20, 1")).said()
    assert "Bo wins" in arena.do(Check(Ability.WISDOM, "Bo", "Orc", "20, 1")).said()


@pytest.mark.parametrize(("on_save", "healths"), [(OnSave.HALF, [3, 7, 9]), (OnSave.NONE, [3, 10, 10])])
def test_an_area_is_rolled_once_then_saved_then_resisted(arena, on_save, healths):
    arena.edit("Cy", resist="fire").situation("full-cover", "Ana").edit("Imp", health=0).dice = [7]
    arena.do(Area("Ana, Bo, Cy, Imp", "1d8", Save.EXPLOSIVES, 12, "fire", on_save, rolls="Ana=11, Bo=10, Cy=12"))
    assert [arena[name].health for name in ("Ana", "Bo", "Cy")] == healths and arena.last.dice == [(8, 7)]


def test_an_area_is_its_makers_major_action_and_can_kill_the_downed(arena):
    blast = Area("Orc, Cy", "10", Save.SPELLS, 99, allies=True)
    arena.edit("Cy", health=0).roll().refuses(blast, "not Bo's turn", by="Bo").do(blast, by="Ana")
    assert (arena["Orc"].health, arena["Cy"].state, arena.totals("Ana").dealt) == (89, "dead", 10)
    arena.refuses(blast, "Major", by="Ana")


def test_a_distraction_is_used_up_by_a_save(arena):
    arena.roll().maneuver("distraction", "Orc")
    assert "11 − 2 distraction = 9" in arena.do(SavingThrow(Save.BREATH, "Orc", roll="11")).said()
    assert not arena["Orc"].lasting_rows


@pytest.mark.parametrize(
    ("move", "words"),
    [
        (Area("Ana", "3", Save.BREATH, 10, rolls="Bo=3"), "Bo has none left"),
        (Area("Ana", "3", Save.BREATH, 10, rolls="12"), "not a roll"),
        (Area("Ana", "fire", Save.BREATH, 10), "not a dice roll"),
        (Morale("Orc", 100), "99"),
        (Check(Ability.WISDOM, "Bo", roll="3, 4"), "at most 1"),
        (Check(Ability.WISDOM, "Bo", "Bo"), "themself"),
    ],
)
def test_refusals_say_why(arena, move, words):
    arena.refuses(move, words)
