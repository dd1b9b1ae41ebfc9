"""How a plan would turn out: the round played ahead on a copy, with the plans that come before it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from bot.rules.core import engine, turns
from bot.rules.core.copying import copy_of
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Fact
from bot.rules.core.interfaces import SIMULATION, AnyPlanning, AnyRules, MoveContext
from bot.rules.core.plans import NO_ACTION, ExpectedOutcome, Intent, Plan
from bot.rules.core.settings import EmoteMode
from bot.rules.core.state import Combatant, Fight, Side
from bot.rules.core.visibility import Reader, Secrets, redact, secrets_from
from bot.rules.outcomes.events import TurnLost


@dataclass(frozen=True, slots=True)
class PlanBlocker:
    """Why a plan would not play."""

    refusal: Refusal | None = None  # its action cannot be taken
    now: ExpectedOutcome | None = None  # it would turn out otherwise
    hit: bool = False  # its character has taken a hit that was not announced


def planning_of(rules: AnyRules) -> AnyPlanning:
    if rules.planning is None:
        raise Refusal("no_planning")
    return rules.planning


def may_plan(fight: Fight, member: int, character: Combatant) -> bool:
    """Nobody plans in another member's place: a GM may only for a character that nobody owns."""
    theirs = character.owner == member or (character.owner is None and member in fight.gms)
    return theirs and character.side is Side.PLAYERS and not (character.hidden or character.bystander)


def standing_plans(fight: Fight, plans: Iterable[Plan]) -> dict[int, Plan]:
    """This round's plans by character, in the order in which they were sent."""
    current = (plan for plan in plans if plan.round == fight.round and plan.who in fight.roster)
    allowed = (plan for plan in current if may_plan(fight, plan.member, fight.roster[plan.who]))
    return {plan.who: plan for plan in sorted(allowed, key=lambda plan: plan.order)}


def is_due(fight: Fight, rules: AnyRules, character: Combatant) -> bool:
    """Its turn is here or has gone by, so a plan would play at once."""
    return character.reached or turns.holds(fight, rules, character)


def at_turn_of(fight: Fight, rules: AnyRules, plans: Iterable[Plan], who: int, order: int | None = None) -> Fight:
    """The fight as this character's turn will find it. In a shared turn, plans sent before `order` come first."""
    if is_due(fight, rules, fight.get(who)):
        return fight
    ctx, public = _rehearsal(fight, rules), secrets_from(Reader.EVERYONE, fight)
    ahead, standing = ctx.fight, standing_plans(fight, plans)
    counted = {key: plan for key, plan in standing.items() if key != who}
    _play_ahead(ctx, [counted[key] for key in fight.clock.playing if key in counted], public)
    stood = False
    while ahead.turn is not None and not ahead.get(who).reached:
        stood = ahead.get(who).health > 0
        turns.pass_on(ctx)
        due = {holder.id for holder in turns.holders(ahead, rules)}
        here = [counted[key] for key in due if key in counted]
        if who in due and order is not None:
            here = [plan for plan in here if plan.order < order]
        _play_ahead(ctx, sorted(here, key=lambda plan: plan.order), public)
        if who in due:
            return ahead
    raise _no_turn(ctx, fight.get(who), stood=stood)


def _no_turn(ctx: MoveContext, character: Combatant, *, stood: bool) -> Refusal:
    """Why the rehearsal went past a character, who `stood` until then, or did not."""
    then, writes = ctx.fight.get(character.id), ctx.fight.settings.emotes is EmoteMode.ON
    if character.away:
        return Refusal("plan_away", who=character)
    if not then.health and planning_of(ctx.rules).fumbled(ctx.fight, then):
        return Refusal("plan_fumbles", who=character, writes=writes)
    if not then.health:
        return Refusal("plan_falls", who=character, writes=writes) if stood else Refusal("plan_down", who=character)
    if lost := [event.name for event in ctx.events if isinstance(event, TurnLost) and event.who == then.id]:
        return Refusal("plan_barred", who=character, effect=lost[0])
    return Refusal("plan_has_no_turn", who=character)


def playable_plans(fight: Fight, rules: AnyRules, standing: Mapping[int, Plan]) -> set[int]:
    """Whose plans would play, as things stand and as far as anyone may know."""
    to_come, playing = {who for who in standing if not fight.roster[who].reached}, fight.clock.playing
    if not (to_come or playing):
        return set()
    ctx, public = _rehearsal(fight, rules), secrets_from(Reader.EVERYONE, fight)
    found = set(playing).difference(_play_ahead(ctx, [standing[who] for who in playing], public))
    while to_come and ctx.fight.turn is not None:
        turns.pass_on(ctx)
        due = to_come.intersection(holder.id for holder in turns.holders(ctx.fight, rules))
        here = sorted((standing[who] for who in due), key=lambda plan: plan.order)
        found |= due.difference(_play_ahead(ctx, here, public))
        to_come -= due
    return found


def at_its_beat(fight: Fight, rules: AnyRules, plans: Iterable[Plan], who: int) -> Fight:
    """The fight as a plan that is about to play will find it, after those ahead of it in the same turn."""
    ctx, public = _rehearsal(fight, rules), secrets_from(Reader.EVERYONE, fight)
    standing = standing_plans(fight, plans)
    ahead = (standing[key] for key in fight.clock.playing[: fight.clock.playing.index(who)] if key in standing)
    _play_ahead(ctx, list(ahead), public)
    return ctx.fight


def blocked_plans(fight: Fight, rules: AnyRules, plans: Sequence[Plan]) -> list[int]:
    """Those of a turn's plans that would not play, were they taken in this order."""
    return _play_ahead(_rehearsal(fight, rules), plans, secrets_from(Reader.EVERYONE, fight), by_itself=True)


def _rehearsal(fight: Fight, rules: AnyRules) -> MoveContext:
    return MoveContext(copy_of(fight), rules, engine.no_dice, SIMULATION)


def _play_ahead(ctx: MoveContext, plans: Sequence[Plan], public: Secrets, *, by_itself: bool = False) -> list[int]:
    """Returns who would wait. What a blow does to a secret number is left out, unless the plans are to play now."""
    waiting = []
    ctx.rules.mechanics.settle(ctx.fight, ctx.fight.opening_effects)
    for plan in plans:
        if blocker_of(ctx.fight, ctx.rules, plan, public, by_itself=by_itself):
            waiting.append(plan.who)
        elif plan.intent.action != NO_ACTION and (by_itself or plan.intent.target not in public.numbers):
            planning_of(ctx.rules).move(plan.who, plan.intent).apply(ctx)
            ctx.rules.mechanics.settle(ctx.fight, ctx.fight.opening_effects)
    return waiting


def outcome_of(fight: Fight, rules: AnyRules, who: int, intent: Intent) -> Fact | None:
    if intent.action == NO_ACTION:
        return None
    return engine.preview(fight, rules, planning_of(rules).move(who, intent)).outcome


def expected_outcome(fight: Fight, rules: AnyRules, who: int, outcome: Fact | None, public: Secrets) -> ExpectedOutcome:
    shown = None if outcome is None else redact(outcome, public)
    if outcome is not None and shown is None:
        raise Refusal("plan_target_gone")
    return planning_of(rules).stake(fight, fight.get(who), shown)


def blocker_of(
    fight: Fight, rules: AnyRules, plan: Plan, public: Secrets, *, by_itself: bool = False
) -> PlanBlocker | None:
    """Where numbers are secret, a plan that would fell its target does not play `by_itself`: nobody wrote for that."""
    try:
        outcome = outcome_of(fight, rules, plan.who, plan.intent)
        now = expected_outcome(fight, rules, plan.who, outcome, public)
    except Refusal as refusal:
        if plan.intent.target is not None and plan.intent.target not in {c.id for c in fight.in_play()}:
            return PlanBlocker(Refusal("plan_target_gone"))
        return PlanBlocker(engine.as_seen(refusal, public))
    if now != plan.stake:
        return PlanBlocker(now=now)
    if by_itself and now.falls is None and expected_outcome(fight, rules, plan.who, outcome, Secrets()).falls:
        return PlanBlocker(now=ExpectedOutcome(works=True, falls=True))
    taken = planning_of(rules).hits(fight, fight.get(plan.who), False)
    return PlanBlocker(hit=True) if set(taken) - set(plan.hits) else None
