"""Dodging and parrying a hit that has landed, and restoring any shield that it wore down."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass
from functools import reduce

from msgspec.structs import replace

from bot.rules.core import health, ledger
from bot.rules.core.advice import OnOffer
from bot.rules.core.effects import ActiveEffect, Effect
from bot.rules.core.errors import Refusal, allowed
from bot.rules.core.health_history import HealthHistory
from bot.rules.core.interfaces import CombatantRef, Move, MoveContext, Panel
from bot.rules.core.state import AttackResult, Combatant, EffectSet, HealthChange, HealthLoss, RollUsed, State, Vitals
from bot.rules.d20 import action_budget, conditions, effect_bonuses, roll_terms
from bot.rules.d20.dying import dying
from bot.rules.d20.events import CounterEarned, Reacted
from bot.rules.d20.odds import AnswerOdds
from bot.rules.d20.results import DamageRange
from bot.rules.d20.rolls import D20s
from bot.rules.d20.state import (
    CRITICAL,
    KEY,
    ActionCost,
    Condition,
    D20Attack,
    D20Combatant,
    D20Fight,
    ReactionKind,
    Turned,
    UsedUp,
)
from bot.rules.moves.actions import acting
from bot.rules.outcomes import effect_timing, effects
from bot.rules.outcomes.events import EffectsNow, effect_view
from bot.rules.parsing.lookup import find_attack
from bot.rules.parsing.names import fold


def _without(fight: D20Fight, swing: D20Attack) -> tuple[tuple[ActiveEffect, ...], dict[int, HealthLoss]]:
    """Replay the ledger without this attack, changing nothing. Return the target's effects, and losses by index."""
    who, blows = swing.target, dict[int, HealthLoss]()
    bearer = copy(fight.get(who))
    bearer.effects = fight.opening_effects[who]
    for place, entry in enumerate(fight.ledger):
        match entry:
            case HealthLoss() if entry.who == who:
                force = 0 if entry.attack == swing.number else entry.damage + entry.absorbed
                absorbed = min(force, sum(active.shield for active in bearer.effects))
                effects.absorb(fight, bearer, absorbed)
                blows[place] = replace(entry, damage=force - absorbed, absorbed=absorbed)
            case EffectSet(effect=Effect() as effect) if who in entry.whom:
                effects.add(fight, bearer, effect)
            case EffectSet() if who in entry.whom:
                effect_bonuses.end(fight, bearer, _called(bearer, entry.name))
            case RollUsed() if who in entry.whom:
                effects.use_roll(fight, bearer, entry.stat)
            case UsedUp() if entry.who == who:
                effect_bonuses.end(fight, bearer, entry.names)
            case Turned() if entry.who == who:
                (effect_timing.count_down if entry.ended else effect_timing.start_clocks)(fight, bearer)
    return bearer.effects, blows


def _called(bearer: Combatant, name: str) -> list[str]:
    return [active.effect.name for active in bearer.effects if fold(active.effect.name) == fold(name)]


def spared(fight: D20Fight, swing: D20Attack) -> Vitals:
    """Return the target's health and state if this attack were stopped."""
    _, blows = _without(fight, swing)
    entries = (blows.get(place, entry) for place, entry in enumerate(fight.ledger))
    own = [entry for entry in entries if isinstance(entry, HealthChange) and entry.who == swing.target]
    return reduce(ledger.after, own, fight.ledger_start[swing.target])


def give_back(fight: D20Fight, swing: D20Attack) -> None:
    """Restore the shields that this attack used, and revise later hits. The caller must then recompute health."""
    target = fight.get(swing.target)
    target.effects, blows = _without(fight, swing)
    for place, blow in blows.items():
        old, fight.ledger[place] = fight.ledger[place], blow
        if blow.attack is not None:
            hit = fight.attacks[blow.attack - 1]
            hit.damage, hit.absorbed = blow.damage, blow.absorbed
        if isinstance(old, HealthLoss) and old.damage != blow.damage:
            _soften(target, fight.round, old, blow.damage)


def _soften(target: D20Combatant, round: int, old: HealthLoss, damage: int) -> None:
    hurts = list(target.hurts)
    for place, hurt in enumerate(hurts):
        if (hurt.round, hurt.damage, hurt.by, hurt.attack) == (round, old.damage, old.by, old.attack):
            hurts[place] = replace(hurt, damage=damage)
            break
    target.hurts = tuple(hurt for hurt in hurts if hurt.damage)


COSTS: Mapping[ReactionKind, tuple[ActionCost, ...]] = {
    ReactionKind.DODGE: (ActionCost.REACTION, ActionCost.MINOR),
    ReactionKind.PARRY: (ActionCost.REACTION, ActionCost.MAJOR),
}


def open_hits(fight: D20Fight, target: D20Combatant) -> list[D20Attack]:
    return [a for a in fight.attacks if a.target == target.id and a.result is AttackResult.HIT and a.open]


def require_possible(
    fight: D20Fight, target: D20Combatant, swing: D20Attack, how: ReactionKind, past: HealthHistory
) -> None:
    if swing.target != target.id:
        raise Refusal("not_its_target", number=swing.number, who=target, how=how)
    if swing.result is not AttackResult.HIT:
        raise Refusal("misses_already", number=swing.number)
    if not swing.open:
        raise Refusal("hit_final", number=swing.number, who=target)
    if swing.roll == CRITICAL:
        raise Refusal("unstoppable", number=swing.number, other=OnOffer(target.id, Panel.REACT, ("answer",)))
    if swing.ranged and how is ReactionKind.PARRY:
        dodge = allowed(require_possible, fight, target, swing, ReactionKind.DODGE, past)
        raise Refusal("parry_ranged", number=swing.number, dodge=dodge)
    action_budget.require_able(target, dropped_too=True)
    action_budget.require_unbarred(target, "defend", reacting=True)
    if swing.helpless:
        raise Refusal("hit_while_stunned", number=swing.number, who=target)
    action_budget.require_left(fight, target, COSTS[how])
    if not target.up and _spared(fight, swing, past).state is not State.UP:
        raise Refusal("down_anyway", who=target, number=swing.number)


def _spared(fight: D20Fight, swing: D20Attack, past: HealthHistory) -> Vitals:
    return spared(fight, swing) if swing.absorbed else past.had(fight.get(swing.target), swing.number, 0)


def possible(fight: D20Fight, target: D20Combatant, swing: D20Attack, past: HealthHistory) -> tuple[ReactionKind, ...]:
    return tuple(how for how in ReactionKind if allowed(require_possible, fight, target, swing, how, past))


def can_answer(fight: D20Fight, creature: D20Combatant, past: HealthHistory) -> bool:
    hits = (hit for hit in open_hits(fight, creature) if creature.up or not hit.absorbed or past.may_replay())
    return any(possible(fight, creature, swing, past) for swing in hits)


def last_chances(fight: D20Fight, creatures: Iterable[D20Combatant]) -> list[D20Combatant]:
    """Return the dying combatants whom a dodge or parry could still save."""
    past = HealthHistory(fight)
    return [creature for creature in creatures if dying(creature) and can_answer(fight, creature, past)]


def last_chance(fight: D20Fight, creature: D20Combatant) -> bool:
    return bool(last_chances(fight, [creature]))


@dataclass(frozen=True)
class React(Move[D20Fight]):
    rules = KEY

    how: ReactionKind
    attack: int | None = None
    actor: CombatantRef | None = None
    roll: str | None = None

    def apply(self, ctx: MoveContext[D20Fight]) -> None:
        ctx.require_round()
        swing = None if self.attack is None else find_attack(ctx, self.attack)
        # Only the target can react to an attack, so the attack's number identifies the actor.
        target = acting(ctx, swing.target if swing and self.actor is None else self.actor)
        d20s = D20s(ctx, self.roll)
        if swing is None:
            if not (hits := open_hits(ctx.fight, target)):
                raise Refusal("no_open_hit", who=target, how=self.how)
            swing = hits[-1]
        past = HealthHistory(ctx.fight)
        require_possible(ctx.fight, target, swing, self.how, past)
        ctx.set_preview(
            AnswerOdds(
                who=target.id,
                how=self.how,
                attacker=swing.attacker,
                attack=swing.number,
                against=swing.final,
                chance=roll_terms.chance(roll_terms.answer(target, self.how), swing.final + 1),
                damage=swing.damage + swing.absorbed,
                spared=DamageRange.of(target, _spared(ctx.fight, swing, past).health),
            )
        )
        answer(ctx, swing, self.how, d20s)


def answer(ctx: MoveContext[D20Fight], swing: D20Attack, how: ReactionKind, d20s: D20s) -> None:
    target = ctx.fight.get(swing.target)
    action_budget.spend(ctx, target, COSTS[how])
    roll = d20s.roll(
        target, roll_terms.answer(target, how), effect_bonuses.for_answer(how, roll_terms.class_stat(target))
    )
    stopped, active = roll.total > swing.final, target.effects
    if stopped:
        _stop(ctx, target, swing)
    ctx.emit(
        Reacted(
            who=target.id,
            how=how,
            attacker=swing.attacker,
            attack=swing.number,
            against=swing.final,
            roll=roll,
            stopped=stopped,
        )
    )
    ctx.show_health(target)
    if target.effects != active:
        ctx.emit(EffectsNow(target.id, tuple(effect_view(target.id, each) for each in target.effects)))
    if stopped and how is ReactionKind.PARRY:
        target.budget = replace(target.budget, counter=swing.attacker)
        ctx.emit(CounterEarned(target.id))


def _stop(ctx: MoveContext[D20Fight], target: D20Combatant, swing: D20Attack) -> None:
    fight, floored = ctx.fight, swing.floored
    if swing.absorbed:
        give_back(fight, swing)
    health.revise(ctx, target, swing.number, 0)
    swing.result, swing.damage, swing.stopped, swing.floored = AttackResult.MISS, 0, True, False
    target.hurts = tuple(hurt for hurt in target.hurts if (hurt.round, hurt.attack) != (fight.round, swing.number))
    target.totals = replace(target.totals, stopped=target.totals.stopped + 1)
    prone = target.conditions.get(Condition.PRONE)
    if not (floored and prone and prone.knocked == fight.round):
        return
    if any(other.floored and other.target == target.id for other in fight.attacks):
        return
    if prone.turns is None:
        conditions.lift(target, Condition.PRONE)
    else:
        conditions.put(target, replace(prone, knocked=0))
