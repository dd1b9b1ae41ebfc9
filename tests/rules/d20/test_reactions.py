import pytest

from bot.rules.d20.actions.healing import D20Heal
from bot.rules.d20.actions.reactions import React
from bot.rules.d20.model.state import ReactionKind
from bot.rules.moves.actions import Strike
from tests.support.d20_fight import ENEMIES_FIRST, D20TestFight

DODGE, PARRY = ReactionKind.DODGE, ReactionKind.PARRY


@pytest.fixture
def arena():
    arena = D20TestFight(ENEMIES_FIRST).sheet("Ana", class_="mage", stats="int=2", bonus=1)
    arena.attack("Ana", roll="12")
    return arena


def test_someone_who_is_hit_is_told_how_they_can_react(arena):
    assert "Ana can still dodge or parry." in arena.said() and arena.pinged() == {"Ana"}
    arena.attack("Ana", "ranged")
    assert "Ana can still dodge." in arena.said()
    arena.attack("Bo", roll="20")
    assert "can still" not in arena.said()


@pytest.mark.parametrize(("how", "cost"), [(DODGE, "Minor"), (PARRY, "Major")])
@pytest.mark.parametrize(("roll", "result", "health"), [(9, "hit", 6), (10, "miss", 10)])
def test_a_reaction_has_to_beat_the_total_and_costs_either_way(arena, how, cost, roll, result, health):
    arena.do(React(how, actor="Ana", roll=str(roll)))
    assert (arena[1].result, arena["Ana"].health, arena.spent("Ana")) == (result, health, {"Reaction", cost})
    arena.attack("Ana")
    arena.refuses(React(DODGE), "Reaction", by="Ana")


def test_without_a_number_it_answers_the_latest_hit_and_a_number_says_who(arena):
    arena.attack("Ana", roll="13")
    arena.attack("Ana", roll="2")
    arena.attack("Bo")
    arena.do(React(DODGE, actor="Ana", roll="19")).refuses(React(DODGE, 4), "not your character", by="Cy")
    arena.do(React(DODGE, 4, roll="19"))
    assert [attack.result for attack in arena.fight.attacks] == ["hit", "miss", "miss", "miss"]


def test_what_cannot_be_answered_is_refused(arena):
    arena.attack("Bo", roll="20")
    arena.attack("Cy", "ranged")
    arena.refuses(React(DODGE), "natural 20", by="Bo").refuses(React(PARRY), "ranged", by="Cy")
    arena.refuses(React(DODGE, 1, "Cy"), "not on Cy").condition("Cy", "stunned").refuses(React(DODGE, 3), "stunned")
    arena.next("Ana").do(D20Heal("Ana", "1")).refuses(React(DODGE, 1), "can no longer be stopped")
    arena.roll().refuses(React(DODGE), "left to dodge", by="Ana")


def test_a_parry_earns_one_free_melee_attack_on_that_attacker(arena):
    counter = Strike("Orc", "Ana", using="counter")
    arena.refuses(counter, "no counter").do(React(PARRY, 1, roll="19"))
    arena.refuses(Strike("Imp", "Ana", using="counter"), "only be aimed at Orc")
    assert arena.attack("Orc", "counter", by="Ana").damage == 4
    arena.refuses(counter, "no counter").next("Ana").refuses(Strike("Orc"), "Major")


def test_an_opportunity_attack_is_one_attack_for_the_reaction_and_major(arena):
    assert arena.attack("Orc", "opportunity", by="Bo").damage == 4 and arena.spent("Bo") == {"Reaction", "Major"}
    arena.next("Bo").refuses(Strike("Orc"), "Major").refuses(Strike("Ana", "Orc", using="opportunity"), "Major")


def test_the_dropped_may_react_only_if_that_leaves_them_standing(arena):
    arena.attack("Ana", damage="9")
    arena.attack("Bo", damage="10")
    arena.attack("Bo", damage="10", roll="2")
    arena.attack("Cy", damage="10")
    arena.attack("Cy", damage="10")
    arena.do(React(DODGE, 1, roll="19"))
    assert (arena["Ana"].health, arena["Ana"].state) == (1, "up")
    assert arena["Cy"].state == "dead"
    arena.refuses(React(DODGE, 5), "would not change").refuses(React(DODGE, 6), "would not change")


def test_a_stopped_hit_takes_back_its_own_knockdown_only(arena):
    arena.condition("Cy", "prone")
    arena.attack("Bo", "shield-bash, knockdown", "10, 15, 5")
    arena.attack("Cy", "shield-bash, knockdown", "10, 10, 15, 5")
    assert "prone" in arena["Bo"].conditions
    arena.do(React(DODGE, 2, roll="19")).do(React(DODGE, 3, roll="19"))
    assert (list(arena["Bo"].conditions), list(arena["Cy"].conditions)) == ([], ["prone"])
    assert (arena.totals("Bo").stopped, arena.totals("Bo").taken) == (1, 0)
