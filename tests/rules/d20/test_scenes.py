"""Goals, checks, sweeps, cues and bystanders under the d20 rules."""

import pytest

from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.interfaces import Panel
from bot.rules.d20.actions.healing import D20Heal
from bot.rules.d20.actions.reactions import React
from bot.rules.d20.model.state import ReactionKind
from bot.rules.moves.actions import Act, Strike, Use
from bot.rules.moves.add_combatants import Add
from bot.rules.scenes.checks import GroupCheck
from bot.rules.scenes.cues import AddCue
from bot.rules.scenes.gm_effects import AddEffect
from bot.rules.scenes.goals import AddGoal
from tests.support.d20_fight import ENEMIES_FIRST, D20TestFight


def test_a_goal_shows_its_chance_and_takes_the_major_action():
    arena = D20TestFight().sheet("Ana", stats="int=3", bonus=1).condition("Ana", "frightened", penalty=1)
    arena.do(AddGoal("Seal", 2, 15, stat="Intelligence")).do(AddEffect("Ana", "Lore", "+2 on int"))
    assert "Seal ▱▱ 0/2" in arena.card()
    [(offer, label)] = arena.choices("Ana", Panel.ACT)["goal"]
    assert label.outcome.startswith("55% to make it 1/2")
    arena.dice = [10]
    assert "10 + 3 Intelligence + 1 bonus + 2 Lore − 1 frightened = 15" in arena.do(offer.move, "Ana").said()
    assert arena.fight.goals[0].progress == 1
    arena.refuses(Strike("Orc"), "Major").refuses(Use("Seal", None, "Bo"), "not Bo's turn")


def test_a_goal_needs_a_real_stat_and_can_be_barred():
    arena = D20TestFight().refuses(Use("Seal"), "has none").refuses(AddGoal("Seal", 2, stat="wisdon"), "wisdom")
    arena.do(AddGoal("Seal", 2)).do(AddEffect("Ana", "Dread", "no Seal")).refuses(Use("Seal"), "Dread")
    assert "goal" not in arena.choices("Ana", Panel.ACT)


def test_a_check_adds_the_stat_of_its_name_and_spends_nothing():
    arena = D20TestFight().sheet("Bo", stats="dex=3").do(AddEffect("Cy", "Grace", "+1 on dex, next roll"))
    said = arena.do(GroupCheck("Dexterity", 12, rolls="Ana=11, Bo=9, Cy=11")).said()
    assert "2 of 3" in said and "+ 1 Grace" in said
    assert arena.effects("Cy") == [] and not arena.spent("Ana")
    assert "0 of 1" in arena.do(GroupCheck("Stealth", 12, "Bo", "Bo=9")).said()


def test_a_sweep_costs_one_attack_pings_those_hit_and_can_be_dodged():
    arena = D20TestFight(ENEMIES_FIRST).edit("Orc", attacks=1).sheet("Cy", ac=2)
    arena.do(Strike("everyone", "Orc", roll="12"))
    assert arena.health("Ana", "Bo", "Cy") == (6, 6, 10) and arena.pinged() == {"Ana", "Bo"}
    assert "Hits: Ana for 4 (12), Bo for 4 (12)\nMisses: Cy (12)" in arena.said()
    assert arena.do(React(ReactionKind.DODGE, actor="Bo", roll="13")).health("Ana", "Bo") == (6, 10)
    arena.refuses(Strike("everyone", "Orc"), "every attack")


def test_a_sweep_has_a_die_for_each_and_passes_over_full_cover():
    arena = D20TestFight(ENEMIES_FIRST).situation("full-cover", "Bo")
    arena.dice = [2, 3]
    assert [attack.roll for attack in arena.do(Strike("everyone")).fight.attacks] == [2, 3]


@pytest.mark.parametrize(("targets", "hurt"), [("everyone", (6, 6, 6)), ("Bo", (10, 6, 10))])
def test_a_cue_has_an_enemy_strike_as_it_falls(targets, hurt):
    arena = D20TestFight().edit("Orc", health=1).do(AddCue("Orc falls", f"Orc attacks {targets}"))
    arena.dice = [1] * 4 + [15, 1, 1, 1, 1] * 3
    arena.attack()
    assert arena.health("Ana", "Bo", "Cy") == hurt and not arena.spent("Orc")


@pytest.mark.parametrize("target", ["Ana", "everyone"])
def test_a_cue_that_an_enemys_hit_sets_off_waits_for_the_end_of_the_turn(target):
    arena = D20TestFight(ENEMIES_FIRST).edit("Ana", health=1).do(AddCue("Ana falls", "Ana regains 5"))
    arena.attack(target)
    assert arena.health("Ana") == (0,) and not arena[1].closed
    assert arena.next().health("Ana") == (5,) and arena[1].closed


def test_whom_a_cue_raises_from_a_poison_makes_no_dying_roll():
    arena = D20TestFight().edit("Bo", health=1).do(AddEffect("Bo", "Venom", "take 1 a round"))
    arena.do(AddCue("Bo falls", "Bo regains 5")).next("Cy")
    assert arena.health("Bo") == (5,) and "dying" not in arena.said()


def test_an_enemy_acts_and_heals_at_any_time_and_pays_only_on_its_turn():
    arena = D20TestFight().edit("Imp", health=50).do(Act("howls", "Orc")).do(D20Heal("Imp", "5", "Orc"))
    assert arena.health("Imp") == (55,) and not arena.spent("Orc")
    arena.next("Orc").do(Act("howls")).refuses(Strike("Ana"), "Major").do(Act("howls again"))
    assert "Major" not in arena.said()


@pytest.mark.parametrize("order", ["roster", "free"])
def test_a_bystander_is_only_attacked_and_healed(order):
    arena = (
        D20TestFight(None, order=order).do(Add([CombatantSpec("Clerk", health=4, bystander=True)])).roll(ENEMIES_FIRST)
    )
    assert "Clerk" not in arena.said()
    arena.attack("Clerk")
    assert "dying" not in arena.said() and "can still" not in arena.said()
    arena.refuses(React(ReactionKind.DODGE, 1), "bystander").roll()
    assert "dying" not in arena.said()
    assert arena.do(D20Heal("Clerk", "2", "Ana")).health("Clerk") == (2,)


@pytest.mark.parametrize(("parts", "left"), [("-9 on attack", 99), ("deals -3", 98), ("deals +3", 95)])
def test_a_penalty_is_not_shed_by_acting_after_the_turn(parts, left):
    arena = D20TestFight(None).do(AddEffect("Ana", "Weary", f"{parts}, 1 round")).roll().next()
    assert arena.effects("Ana") == []
    arena.attack(by="Ana", roll="12")
    assert arena["Orc"].health == left


def test_nor_is_a_bar():
    arena = D20TestFight(None).do(AddEffect("Ana", "Weary", "no Attack, 1 round")).roll()
    assert "Pick a target" not in arena.card() and "Pick a target" in arena.next().card()
    arena.refuses(Strike("Orc", "Ana"), "Weary")
    assert arena.roll().attack(by="Ana").attacker == arena["Ana"].id
