"""Dying, healing, stabilizing and rest."""

import pytest

from bot.rules.d20.actions.dying import DyingRoll
from bot.rules.d20.actions.healing import D20Heal, Rest, RestLength, Stabilize
from bot.rules.d20.actions.reactions import React
from bot.rules.d20.model.state import ReactionKind
from bot.rules.moves.actions import Strike
from tests.support.d20_fight import ENEMIES_FIRST, D20TestFight


def vitals(combatant):
    return combatant.state, combatant.health, combatant.successes, combatant.failures


@pytest.mark.parametrize(
    ("rolls", "expected"),
    [([10, 9], ("down", 0, 1, 1)), ([10, 9, 20, 1, 11], ("up", 1, 0, 0)), ([1, 20, 9, 9], ("dead", 0, 1, 3))],
)
def test_three_of_a_kind_decide(rolls, expected):
    arena = D20TestFight(first=None).edit("Ana", health=0).condition("Ana", "poisoned", penalty=5)
    for roll in rolls:
        arena.roll().refuses(Strike("Orc"), "is down").do(DyingRoll(roll=str(roll))).refuses(DyingRoll(), ".")
    assert vitals(arena["Ana"]) == expected


def test_one_who_rises_on_their_own_turn_may_act():
    arena = D20TestFight(first=None, advance="action").edit("Ana", health=0)
    turns = [arena.roll().do(DyingRoll(roll="10")).turn for _ in range(3)]
    assert turns == ["Bo", "Bo", "Ana"] and arena.attack().result == "hit"


def test_the_bot_rolls_once_for_a_turn_that_ends_without_one_unless_they_are_away():
    arena = (
        D20TestFight(first=None).edit("Ana, Bo, Cy", health=0).edit("Cy", away=True).condition("Bo", "stunned").roll()
    )
    arena.dice = [10, 9]
    arena.next().next("Ana").next()
    assert [vitals(arena[name])[2:] for name in ("Ana", "Bo", "Cy")] == [(1, 0), (0, 1), (0, 0)]


def test_the_roll_waits_for_the_turn_and_makes_the_hit_final():
    arena = D20TestFight(ENEMIES_FIRST)
    arena.attack("Ana", damage="10")
    arena.refuses(DyingRoll("Ana"), "not Ana's turn").next("Ana").do(DyingRoll()).refuses(
        React(ReactionKind.DODGE, 1), "no longer be stopped"
    )


def test_only_a_blow_of_the_whole_maximum_at_0_kills():
    arena = D20TestFight(ENEMIES_FIRST)
    states = [arena.attack("Ana", damage=damage) and vitals(arena["Ana"]) for damage in ("50", "9", "10")]
    assert states == [("down", 0, 0, 0), ("down", 0, 0, 0), ("dead", 0, 0, 0)]
    arena.refuses(Strike("Ana"), "dead already").next("Bo").refuses(D20Heal("Ana", "5"), "is dead")
    assert vitals(arena.edit("Ana", health=2)["Ana"]) == ("up", 2, 0, 0)


def test_healing_raises_the_downed_up_to_the_maximum_and_clears_the_tally():
    arena = D20TestFight(first=None).edit("Ana", health=0).roll().do(DyingRoll(roll="3")).next()
    arena.refuses(D20Heal("Cy", "3"), "full health").do(D20Heal("Ana", "2d1+20"))
    assert vitals(arena["Ana"]) == ("up", 10, 0, 0) and arena.spent("Bo") == {"Major"}
    assert arena.totals("Bo").healed == 10


@pytest.mark.parametrize(("roll", "health"), [(7, 0), (8, 1)])
def test_stabilizing_is_a_wisdom_check_of_10(roll, health):
    arena = D20TestFight().edit("Bo", health=0).sheet("Ana", stats="wis=2").refuses(Stabilize("Cy"), "down and dying")
    assert arena.do(Stabilize("Bo", roll=str(roll)))["Bo"].health == health and arena.spent("Ana") == {"Major"}


@pytest.mark.parametrize(("length", "healths"), [(RestLength.SHORT, [4, 10]), (RestLength.LONG, [7, 10])])
def test_a_rest_is_for_the_living_once_no_enemy_is_up(length, healths):
    arena = D20TestFight(ENEMIES_FIRST).edit("Ana", health=0, max_health=7).edit("Bo", health=8).edit("Cy", health=0)
    arena.attack("Cy", damage="10")
    arena.refuses(Rest(length), "an enemy is standing").edit("Orc, Imp", health=0).do(Rest(length))
    assert [arena[name].health for name in ("Ana", "Bo", "Cy", "Orc")] == [*healths, 0, 0]
    assert D20TestFight(first=None).edit("Ana", health=5).do(Rest(length))["Ana"].health == 10
