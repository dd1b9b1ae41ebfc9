"""Whatever the order of moves, nobody escapes a condition, gets an extra roll or loses a reaction without warning."""

import pytest

from bot.rules.core.interfaces import Panel
from bot.rules.d20.actions.areas import Area
from bot.rules.d20.actions.checks import Check, Morale, SavingThrow, Talk
from bot.rules.d20.actions.conditions import SetCondition
from bot.rules.d20.actions.dying import DyingRoll
from bot.rules.d20.actions.healing import D20Heal, Stabilize
from bot.rules.d20.actions.maneuvers import Maneuver
from bot.rules.d20.actions.reactions import React
from bot.rules.d20.model.state import Ability, ReactionKind, Save
from bot.rules.moves.actions import Strike
from bot.rules.moves.turns import GiveTurn, TimeOut
from bot.text.registry import choice, lines_of
from tests.support.d20_fight import ENEMIES_FIRST, D20TestFight


def card(arena):
    return "\n".join(line.text for line in lines_of(arena.view().briefing(), arena.view()))


def labels(arena, name, panel, key):
    return [label.name for _, label in arena.choices(name, panel)[key]]


def test_a_hit_taken_while_stunned_stays_unanswerable():
    arena = D20TestFight(ENEMIES_FIRST).condition("Ana", "stunned", rounds=1)
    arena.attack("Ana", roll="15, 15")
    arena.next("Bo").refuses(React(ReactionKind.PARRY), "was stunned or held when attack 1 hit", by="Ana")
    assert not labels(arena, "Ana", Panel.REACT, "answer")


def test_a_condition_that_ends_with_the_turn_weighs_on_its_unspent_actions_alone():
    arena = D20TestFight().edit("Cy", health=0).condition("Ana", "poisoned", rounds=1, penalty=5).next()
    assert "no longer poisoned" in arena.said() and not arena["Ana"].conditions
    ended = arena.fight
    for move, total in [
        (Strike("Orc", "Ana", roll="10"), "10 − 5 poisoned = 5"),
        (Strike("Orc", "Ana", using="opportunity", roll="10"), "10 − 5 poisoned = 5"),
        (Maneuver("shove", "Orc", "Ana", "10, 3"), "10 − 5 poisoned = 5"),
        (Stabilize("Cy", "Ana", "10"), "10 − 5 poisoned = 5"),
        (Check(Ability.WISDOM, "Ana", roll="10"), "check: 10 (set"),
        (SavingThrow(Save.POISON, "Ana", roll="10"), "save: 10 (set"),
    ]:
        arena.fight = ended
        assert total in arena.do(move).said()
    assert arena.roll().attack(by="Ana").final == 10


def test_blindness_and_restraint_linger_too_until_the_gm_removes_them():
    arena = D20TestFight().condition("Ana", "blinded", rounds=1).condition("Ana", "restrained", rounds=1).next()
    arena.refuses(Maneuver("move"), "was restrained", by="Ana")
    assert arena.attack(by="Ana", roll="18, 2").roll == 2
    assert arena.condition("Ana", "blinded", remove=True).attack(by="Ana", roll="18").roll == 18


def test_extending_a_condition_keeps_its_penalty():
    arena = D20TestFight().condition("Ana", "poisoned", rounds=1, penalty=3).condition("Ana, Bo", "poisoned", rounds=4)
    assert [(each.turns, each.penalty) for who in ("Ana", "Bo") for each in arena[who].afflictions] == [(4, 3), (4, 0)]
    assert arena.condition("Ana", "poisoned", penalty=0)["Ana"].afflictions[0].penalty == 0


def test_whoever_falls_after_their_turn_rolls_in_the_next():
    arena = D20TestFight().next("Orc")
    arena.attack("Ana", damage="10")
    arena.refuses(DyingRoll(), "fell after their turn", by="Ana")
    assert not labels(arena, "Ana", Panel.ACT, "other")
    assert "dying roll" in arena.roll().do(DyingRoll(), by="Ana").said()


def test_a_jumped_turn_does_not_take_away_the_saving_dodge():
    arena = D20TestFight(ENEMIES_FIRST)
    arena.attack("Ana", damage="10")
    arena.dice = [3]
    assert "Ana can still stop the hit and stay standing" in arena.next("Bo").said() and "Ana" in arena.pinged()
    arena.do(React(ReactionKind.DODGE, actor="Ana", roll="19"))
    assert (arena["Ana"].health, arena["Ana"].failures) == (10, 0)


def test_the_rounds_end_names_whoever_could_still_stand():
    arena = D20TestFight().next("Imp")
    arena.attack("Ana", damage="10")
    sight = arena.next().view()
    assert lines_of(sight.unused_options(), sight)[0].head == "Ana can still stop the hit and stay standing."


@pytest.mark.parametrize(
    "move",
    [
        Talk("Imp"),
        Check(Ability.WISDOM, "Imp"),
        Check(Ability.WISDOM, "Ana", against="Imp"),
        SavingThrow(Save.POISON, "Imp"),
        SetCondition("Imp", "poisoned"),
    ],
)
def test_nothing_happens_to_whoever_is_out(move):
    D20TestFight().edit("Imp", health=0).refuses(move, "Imp")


def test_the_death_save_is_not_taken_for_the_dying_roll():
    arena = D20TestFight().edit("Ana", health=0)
    assert "Save against deadly magic" in labels(arena, "Ana", Panel.REACT, "check")
    assert labels(arena, "Ana", Panel.REACT, "other") == ["Dying roll"]
    assert "not the dying roll" in arena.do(SavingThrow(Save.DEATH), by="Ana").said()


def test_only_the_gm_lifts_the_darkness_and_the_result_says_which():
    arena = D20TestFight().situation("darkness")
    arena.dice = [15, 15]
    arena.do(Strike("Orc", using="bright"), by="Ana")
    assert arena[1].final == 11 and "only the GM can lift darkness" in arena.said()
    assert arena.attack(using="bright", roll="15").final == 15 and "bright counts instead of darkness" in arena.said()


def test_whoever_is_hurt_is_pinged_and_their_next_card_says_by_what():
    arena = D20TestFight().next("Orc")
    arena.attack("Ana", roll="20", damage="1")
    assert arena.pinged() == {"Ana"}
    assert arena.do(Area("Ana, Bo", "2", Save.BREATH, 99)).pinged() == {"Ana", "Bo"}
    assert "Earlier, hit by Orc for 1.\nEarlier, hit by an area effect for 2." in card(arena.roll())
    assert "Earlier" not in card(arena.next().roll())


def test_an_area_has_its_makers_type_and_a_player_must_mean_to_catch_an_ally():
    arena = D20TestFight().edit("Ana", type="fire").edit("Imp", immune="fire")
    arena.refuses(Area("Imp, Bo", "4", Save.BREATH, 99), "your own side: Bo", by="Ana")
    arena.do(Area("enemies", "4", Save.BREATH, 99), by="Ana")
    assert (arena["Orc"].health, arena["Imp"].health) == (95, 99)
    assert arena.do(Morale("enemies")).said().count("morale") == 2


def test_a_quick_shots_second_attack_and_standing_up_are_offered():
    arena = D20TestFight().edit("Ana", attacks=1).condition("Ana", "prone")
    arena.attack(using="quick-shot")
    offer, _ = arena.choices("Ana", Panel.CARD)["attack"][0]
    assert "quick-shot" in arena.do(offer.move, by="Ana").said()
    offer, label = arena.choices("Ana", Panel.ACT)["maneuver"][0]
    assert label.name == "Stand up" and not arena.do(offer.move, by="Ana")["Ana"].conditions
    arena.condition("Bo", "prone", rounds=2).next().refuses(Maneuver("stand up"), "set number of turns", by="Bo")


@pytest.mark.parametrize(
    ("using", "words"),
    [("from cover", "mean cover-shot (which protects the attacker)"), ("long range, point blank", "cannot be both")],
)
def test_modifiers_that_would_mislead_are_refused(using, words):
    D20TestFight().refuses(Strike("Orc", using=using), words)


def test_a_player_hands_the_turn_to_an_ally_and_nobody_gains_or_loses_one():
    arena, seen = D20TestFight().refuses(GiveTurn("Cy"), "whoever has the turn", by="Bo"), []
    arena.refuses(GiveTurn("Orc"), "to an ally", by="Ana").do(GiveTurn("Cy"), by="Ana")
    arena.attack(by="Cy")
    arena.do(GiveTurn("Bo"), by="Cy").refuses(GiveTurn("Cy"), "no turn still to come", by="Bo")
    while arena.turn:
        seen.append(arena.turn)
        arena.next()
    assert seen == ["Bo", "Ana", "Orc", "Imp"]


def test_an_enemy_added_in_mid_round_is_said_to_wait():
    assert "next round" in D20TestFight().enemies("Rat").said()


def test_a_preview_says_when_a_blow_can_kill_and_what_each_modifier_makes_of_the_odds():
    arena = D20TestFight(ENEMIES_FIRST).sheet("Orc", damage="2d12").edit("Ana", health=0)
    assert arena.choices("Orc", Panel.CARD)["attack"][0][1].outcome.endswith("10 or more kills")
    arena.next("Bo")
    sight = arena.view()
    menu, _ = sight.menus(arena["Bo"].id, Panel.ACT, f"with-{arena['Orc'].id}")
    offered = {
        label.name: label.outcome for label in (choice(c.outcome, sight) for c in sight.choices(list(menu.offers)))
    }
    assert offered["Charge (costs Movement)"] == "65% to hit AC 10; 4d1 · a hit leaves 95/99"
    assert offered["Half cover"].startswith("45% to hit AC 8") and "Aimed" not in str(offered)


def test_a_heal_says_that_it_ends_the_patients_dodge():
    arena = D20TestFight(ENEMIES_FIRST)
    arena.attack("Bo")
    assert "ends their chance to dodge" in arena.next("Ana").choices("Ana", Panel.ACT)["heal"][0][1].outcome
    assert "can no longer be dodged" in arena.do(D20Heal("Bo", "1"), by="Ana").said()


def test_a_timer_does_not_take_away_the_saving_dodge():
    arena = D20TestFight(ENEMIES_FIRST, skip=5)
    arena.attack("Ana", damage="10")
    assert "Ana can still stop the hit and stay standing" in arena.said()
    assert "Ana can still stop the hit and stay standing" in arena.next("Ana").do(TimeOut(), by=None).said()


def test_whoever_is_stunned_after_handing_over_is_told_when_passed_over():
    arena = D20TestFight().do(GiveTurn("Bo"), by="Ana").condition("Ana", "stunned", rounds=1).next()
    assert "Ana is stunned, and loses their turn" in arena.said() and "Ana" in arena.pinged()
