"""How the forecast plays a turn under the d20 rules."""

from bot.rules.core import turns
from bot.rules.core.errors import allowed
from bot.rules.core.ledger import HealthHistory
from bot.rules.core.scene import Goal
from bot.rules.core.state import AttackResult
from bot.rules.d20 import scene_hooks
from bot.rules.d20.actions import attacks, reactions
from bot.rules.d20.mechanics import action_budget, damage, lasting_rows
from bot.rules.d20.mechanics.rolls import D20s
from bot.rules.d20.model.attack_options import PLAIN
from bot.rules.d20.model.state import ActionCost, D20Combatant, D20Context, D20Fight, ReactionKind
from bot.rules.scenes import cue_subjects, goals


def autoplay(ctx: D20Context) -> None:
    """Play the turn: work on an urgent goal, or make plain attacks. Characters dodge the first hit that they can."""
    fight, d20s = ctx.fight, D20s(ctx)
    for combatant in turns.holders(fight, ctx.rules):
        if fight.goals and (goal := _urgent_goal(fight, combatant)):
            goals.work(ctx, combatant, goal)
            _fire_cues_and_dodge(ctx, len(fight.attacks), d20s)
        while action_budget.attacks_left(combatant) and allowed(action_budget.require_attack, fight, combatant, PLAIN):
            if (target := _pick_target(ctx, combatant)) is None:
                break
            action_budget.pay_attack(ctx, combatant, target, PLAIN)
            attacks.resolve(ctx, attacks.plain_attempt(fight, combatant, target), d20s)
            _fire_cues_and_dodge(ctx, len(fight.attacks) - 1, d20s)


def _urgent_goal(fight: D20Fight, combatant: D20Combatant) -> Goal | None:
    """Return the most urgent goal that has a deadline or a cue waiting on it, if the combatant can succeed at it."""
    awaited = [cue_subjects.goal_of(fight, cue) for cue in fight.cues if cue.when.goal]
    workable = scene_hooks.workable_goals(fight, combatant)
    found = (goal for goal in workable if goal.last_round is not None or goal in awaited)
    return goals.most_urgent(goal for goal in found if scene_hooks.odds(combatant, goal).chance)


def _fire_cues_and_dodge(ctx: D20Context, first: int, d20s: D20s) -> None:
    """Fire cues, then let characters dodge the attacks from index `first` on."""
    fight, dodge = ctx.fight, ReactionKind.DODGE
    ctx.fire_cues()
    for attack in fight.attacks[first:]:
        target = fight.get(attack.target)
        if attack.result is not AttackResult.HIT or target.is_gm_enemy or ActionCost.REACTION in target.budget.spent:
            continue
        if allowed(reactions.require_possible, fight, attack, dodge, HealthHistory(fight)):
            reactions.resolve_reaction(ctx, attack, dodge, d20s)


def _pick_target(ctx: D20Context, attacker: D20Combatant) -> D20Combatant | None:
    """Pick a target: the weakest enemy that a character can hurt, or a random standing character for an enemy."""
    foes = [foe for foe in ctx.fight.roster.values() if not foe.is_ally_of(attacker) and foe.health and foe.present]
    foes = [foe for foe in foes if not (foe.lasting_rows and lasting_rows.in_full_cover(foe))]
    if attacker.is_gm_enemy:
        return ctx.pick(foes) if foes else None
    weakest_first = sorted(foes, key=lambda foe: foe.health)
    return next((foe for foe in weakest_first if damage.can_hurt(foe, attacker.type)), None)
