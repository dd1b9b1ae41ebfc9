"""Cards, panels and refusals suggest only what can be done."""

import pytest

from bot.rules.core.interfaces import Panel
from bot.rules.d20.actions.healing import D20Heal
from bot.rules.d20.actions.reactions import React
from bot.rules.d20.model.state import ReactionKind
from bot.rules.moves.actions import Strike
from bot.rules.moves.turns import GiveTurn, TimeOut
from bot.rules.scenes.gm_effects import AddEffect
from tests.rules.preroll.test_advice import panel, refusal
from tests.support.d20_fight import ENEMIES_FIRST, D20TestFight


def test_an_attack_is_suggested_only_while_there_is_a_target():
    arena = D20TestFight().edit("Imp", health=0).edit("Orc", health=5)
    assert "Pick a target" in arena.card() and "Pick another" in refusal(arena, Strike("Imp"), "Ana")
    arena.situation("full-cover", "Orc")
    assert "Pick a target" not in arena.card()
    assert "Pick" not in refusal(arena, Strike("Imp"), "Ana") + refusal(arena, Strike("Orc"), "Ana")
    arena.situation("full-cover", "Orc", remove=True).attack()
    assert "8 more attacks" in arena.said()
    arena.attack()
    assert "more attacks" not in arena.said()


def test_a_hidden_enemy_is_no_other_target():
    arena = D20TestFight().edit("Imp", hidden=True).edit("Orc", health=0)
    assert "Pick" not in refusal(arena, Strike("Orc"), "Ana") and "Pick a target" not in arena.card()


def test_react_is_suggested_only_while_a_reaction_is_left():
    arena = D20TestFight(ENEMIES_FIRST)
    arena.attack("Ana", "ranged")
    arena.attack("Ana", "ranged")
    assert "press React" in refusal(arena, Strike("Orc"), "Ana") and "press React" in panel(arena, "Ana", Panel.ACT)
    assert "Dodge it" in refusal(arena, React(ReactionKind.PARRY), "Ana")
    arena.do(React(ReactionKind.DODGE), "Ana")
    assert "React" not in refusal(arena, Strike("Orc"), "Ana") + panel(arena, "Ana", Panel.ACT)
    assert "Dodge it" not in refusal(arena, React(ReactionKind.PARRY, 1), "Ana")


def test_a_counter_is_not_listed_once_its_target_is_out():
    arena = D20TestFight(ENEMIES_FIRST)
    arena.attack("Ana")
    assert "a counter" in panel(arena.do(React(ReactionKind.PARRY, 1, roll="19")), "Ana", Panel.REACT)
    assert "counter" not in panel(arena.edit("Orc", health=0), "Ana", Panel.REACT)


def test_the_stunned_are_told_of_no_actions():
    said = panel(D20TestFight().condition("Bo", "stunned"), "Bo", Panel.ACT)
    assert "no action and no reaction" in said and "Left" not in said and "turn starts" not in said


def test_another_ally_or_patient_is_suggested_only_if_there_is_one():
    arena = D20TestFight().next()
    assert "Pick another ally" in refusal(arena, GiveTurn("Ana"), "Bo")
    assert "Pick" not in refusal(arena.next(), GiveTurn("Ana"), "Cy") + refusal(arena, D20Heal("Bo", "1"), "Cy")
    assert "Pick someone who is hurt" in refusal(arena.edit("Ana", health=1), D20Heal("Bo", "1"), "Cy")


def test_a_timer_offers_to_mark_away_only_those_who_have_not_acted():
    arena = D20TestFight(order="free")
    arena.attack(by="Ana")
    assert arena.do(TimeOut(), None).lines()[0].absent == (arena["Bo"].id, arena["Cy"].id)


@pytest.mark.parametrize("order", ["roster", "free"])
def test_a_card_gives_one_count_of_attacks(order):
    arena = D20TestFight(order=order).edit("Ana", attacks=2).do(AddEffect("Ana", "Haste", "attacks +1, deals +1"))
    assert "2 attacks this round" in arena.card() and "attacks +1" not in arena.card() and "deals +1" in arena.card()
    card = arena.roll().card()
    assert "3 attacks" in card and "attacks +1" not in card and "this round" not in card


def test_a_condition_without_a_penalty_says_how_to_give_one():
    assert "penalty:2" in D20TestFight().condition("Ana", "poisoned").said()
    assert "penalty:" not in D20TestFight().condition("Ana", "poisoned", penalty=1).said()
    assert "penalty" not in D20TestFight().condition("Ana", "prone").said()
