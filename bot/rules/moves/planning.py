"""Selects the valid plans, projects the fight to their turns, and plays them."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import health, turns
from bot.rules.core.errors import Refusal
from bot.rules.core.events import CardDue, Planned, PlansBlocked
from bot.rules.core.interfaces import CombatantRef, Move, MoveContext, rules_of
from bot.rules.core.plans import NO_ACTION, Plan
from bot.rules.core.settings import EmoteMode, Order
from bot.rules.core.state import Combatant, Fight, Side
from bot.rules.core.visibility import Reader, secrets_from
from bot.rules.moves import emotes, projection
from bot.rules.moves.actions import no_character
from bot.rules.moves.projection import Projection, planning_of, project
from bot.rules.moves.turns import end_own_part, request_card
from bot.rules.outcomes.events import ActsAgain, TurnLost
from bot.rules.parsing.lookup import find


def may_plan(fight: Fight, member: int, character: Combatant) -> bool:
    """Return whether the member owns the character, or is a GM and nobody owns it."""
    theirs = character.owner == member or (character.owner is None and member in fight.gms)
    return theirs and character.is_character and not character.hidden


def standing_plans(fight: Fight, plans: Iterable[Plan]) -> dict[int, Plan]:
    """Return this round's valid plans by character, in the order in which they were sent."""
    current = (plan for plan in plans if plan.round == fight.round and plan.who in fight.roster)
    allowed = (plan for plan in current if may_plan(fight, plan.member, fight.roster[plan.who]))
    return {plan.who: plan for plan in sorted(allowed, key=lambda plan: plan.order)}


def is_due(fight: Fight, character: Combatant) -> bool:
    """Return whether its turn has started or passed, so that a plan would play at once."""
    return character.reached or turns.holds(fight, rules_of(fight), character)


def at_turn_of(fight: Fight, plans: Iterable[Plan], who: int, order: int | None = None) -> Fight:
    """Project the fight to the start of this character's turn. In a shared turn, only plans before `order` count."""
    if is_due(fight, fight.get(who)):
        return fight
    earlier = [
        plan for plan in _of_side(fight, standing_plans(fight, plans).values(), fight.get(who).side) if plan.who != who
    ]
    if order is not None and fight.settings.order is Order.FREE:
        earlier = [plan for plan in earlier if plan.order < order]
    ahead = project(fight, [who], earlier)
    if not turns.holds(ahead.fight, rules_of(fight), ahead.fight.get(who)):
        raise _no_turn(fight.get(who), ahead)
    return ahead.fight


def _of_side(fight: Fight, plans: Iterable[Plan], side: Side) -> list[Plan]:
    """Return one side's plans. What is shown to a side must not give away those of the other."""
    return [plan for plan in plans if fight.get(plan.who).side is side]


def _no_turn(character: Combatant, ahead: Projection) -> Refusal:
    """Explain why a projection skipped a character's turn."""
    then, writes = ahead.fight.get(character.id), ahead.fight.settings.emotes is EmoteMode.ON
    if character.away:
        return Refusal("plan_away", who=character)
    if not then.health and planning_of(rules_of(ahead.fight)).fumbled(then):
        return Refusal("plan_fumbles", who=character, writes=writes)
    if not then.health and character.health:
        return Refusal("plan_falls", who=character, writes=writes)
    if not then.health:
        return Refusal("plan_down", who=character)
    if lost := [event.name for event in ahead.events if isinstance(event, TurnLost) and event.who == then.id]:
        return Refusal("plan_barred", who=character, effect=lost[0])
    return Refusal("plan_has_no_turn", who=character)


def before_queued_plan(fight: Fight, plans: Iterable[Plan], who: int) -> Fight:
    """Project the fight past the plans that are queued before this character's in the current turn."""
    standing, queue = standing_plans(fight, plans), fight.clock.playing
    return project(fight, (), [standing[key] for key in queue[: queue.index(who)] if key in standing]).fight


def plannable(ctx: MoveContext) -> list[Combatant]:
    """Return the characters that the member may plan for, their own first."""
    member = ctx.actor.member or 0
    found = [c for c in ctx.fight.in_play() if may_plan(ctx.fight, member, c)]
    return sorted(found, key=lambda character: character.owner is None)


def planner(ctx: MoveContext, ref: CombatantRef | None) -> Combatant:
    """Return the character that a plan is for. A button picks the first that has no emote or plan yet."""
    fight = ctx.fight
    projection.planning_of(ctx.rules)
    if fight.ended:
        raise Refusal("over")
    if not fight.round:
        raise Refusal("plan_before_roll")
    if ref is not None:
        if not may_plan(fight, ctx.actor.member or 0, found := find(ctx, ref)):
            raise Refusal("plan_not_yours", who=found)
        return found
    candidates = plannable(ctx)
    likely = [c for c in candidates if c.owner is not None] or candidates
    if not likely:
        raise Refusal("plan_nobody") if ctx.actor.gm else no_character(fight, ctx.actor.member)
    if len(likely) > 1 and ctx.actor.sure:
        raise Refusal("say_which_acts", candidates=likely)
    return min(likely, key=lambda c: (c.reached and not turns.holds(fight, ctx.rules, c), c.id in fight.ready))


def acts_again(ctx: MoveContext, character: Combatant) -> bool:
    """Return whether this step has given the character a further action, and left it unspent."""
    return ActsAgain(character.id) in ctx.events and not ctx.rules.mechanics.has_acted(character)


@dataclass(frozen=True)
class NotePlan(Move):
    """Record that a plan was sent or withdrawn. `settle` then updates the schedule."""

    undoable = False

    who: int
    withdrawn: bool = False

    def apply(self, ctx: MoveContext) -> None:
        ctx.emit(Planned(self.who, self.withdrawn))


@dataclass(frozen=True)
class PlayPlan(Move):
    """Play a plan's action and emote and end the turn, as one step. After `again` the turn goes on instead."""

    plan: Plan
    by_itself: bool = False

    def apply(self, ctx: MoveContext) -> None:
        fight, plan = ctx.fight, self.plan
        character, public = fight.get(plan.who), secrets_from(Reader.EVERYONE, fight)
        if projection.blocker_of(fight, plan, public, by_itself=self.by_itself):
            raise Refusal("plan_waits")
        has_turn = turns.holds(fight, ctx.rules, character)
        posts = plan.length > 0 and fight.settings.emotes is EmoteMode.ON
        if not has_turn and (not emotes.owes_emote(fight, character) if posts else plan.intent.action == NO_ACTION):
            raise Refusal("emote_too_late", who=character) if posts else Refusal("plan_too_late", who=character)
        read_until = fight.read_until
        if plan.intent.action != NO_ACTION:
            projection.planning_of(ctx.rules).move(plan.who, plan.intent).apply(ctx)
            ctx.fire_cues()
            health.announce(ctx)  # so that the action's results precede the emote, and are shown with it
        if posts:
            emotes.post(ctx, plan.who, plan.length)
        goes_on = acts_again(ctx, character)
        if self.by_itself and not goes_on:
            fight.planned_turns += 1
            fight.planned_seconds += max(fight.clock.plays_at, read_until) - fight.clock.plays_at + fight.settings.beat
        if self.by_itself:
            fight.clock = replace(fight.clock, plays_at=ctx.now + fight.settings.beat)
        if posts and not goes_on:
            fight.written += (character.id,)
        if has_turn and goes_on:
            request_card(ctx, (character.id,))
        elif has_turn:
            end_own_part(ctx, [character])


@dataclass(frozen=True)
class StopPlan(Move):
    """Stop a scheduled plan that can no longer play, and give its player the ordinary turn card."""

    undoable = False

    who: int

    def apply(self, ctx: MoveContext) -> None:
        clock = ctx.fight.clock
        playing = tuple(who for who in clock.playing if who != self.who)
        ctx.fight.clock = replace(clock, playing=playing, waiting=(*clock.waiting, self.who))
        request_card(ctx, (self.who,))


def settle(ctx: MoveContext, plans: Iterable[Plan], before: Fight) -> None:
    """After any move, update which plans play in the current turn and which are ready for a later one."""
    fight, clock = ctx.fight, ctx.fight.clock
    standing = standing_plans(fight, plans)
    if not (standing or fight.ready or clock.playing or clock.waiting):
        return
    due = {holder.id for holder in turns.holders(fight, ctx.rules)}
    begins = clock.token == ctx.step
    # A shared turn gains those who join, come back, or get their part back by an undo.
    new = due if begins else due - {holder.id for holder in turns.holders(before, ctx.rules)}
    playing, waiting = ([w for w in each if w in due and w in standing] for each in (clock.playing, clock.waiting))
    if arrived := [who for who in standing if who in new]:
        played = project(fight, (), [standing[who] for who in (*playing, *arrived)], reader=Reader.GM).played
        clock = clock if playing else replace(clock, plays_at=ctx.now + fight.settings.beat)
        playing += [who for who in arrived if who in played]
        waiting += [who for who in arrived if who not in played]
    fight.clock = replace(clock, playing=tuple(playing), waiting=tuple(waiting))
    # Everyone sees who is ready, so this projection uses only public information.
    upcoming = [who for who in standing if not fight.roster[who].reached]
    remaining = [standing[who] for who in (*playing, *upcoming)]
    by_side = (_of_side(fight, remaining, side) for side in Side)
    playable = {who for own in by_side if own for who in project(fight, upcoming, own).played}
    fight.ready = tuple(who for who in standing if who in playable)
    _report_blocked(ctx, [standing[who] for who in upcoming if who not in playable], before)
    if clock.playing and not fight.ended:  # a turn with a scheduled plan may not have had a card yet
        with_card = {who for event in ctx.events if isinstance(event, CardDue) for who in event.who}
        if without_card := due.intersection((*clock.playing, *new)).difference(playing, with_card):
            request_card(ctx, tuple(sorted(without_card)))


def _report_blocked(ctx: MoveContext, blocked: Iterable[Plan], before: Fight) -> None:
    """Report the plans that were ready before this step. Whoever has just sent one, or is away, need not be told."""
    fight = ctx.fight
    if fight.ended or fight.round != before.round:
        return
    was_ready = set(before.ready) - {event.who for event in ctx.events if isinstance(event, Planned)}
    if plans := [plan for plan in blocked if plan.who in was_ready and not (plan.in_game or fight.get(plan.who).away)]:
        ctx.emit(PlansBlocked(tuple(plan.who for plan in plans), tuple(dict.fromkeys(plan.member for plan in plans))))
