"""The turn order: who is up, who follows, and passing the turn on."""

from collections.abc import Iterator, Sequence
from typing import Any

from bot.rules.core import health
from bot.rules.core.events import TurnBegan
from bot.rules.core.interfaces import AnyRules, MoveContext, TurnArrival
from bot.rules.core.settings import EnemyOrder, Order
from bot.rules.core.state import C, Clock, Combatant, Fight, Side, Slot

_LONGEST_TIMED_TURN = 3600.0  # seconds; a night's break in mid-turn must not distort the server's pace


def holders(fight: Fight[C, Any, Any], rules: AnyRules) -> list[C]:
    """Return who has yet to finish the present turn."""
    members = fight.members(fight.turn)
    if isinstance(fight.turn, Side):
        done = set(fight.done)
        return [c for c in rules.mechanics.takers(fight, members) if c.id not in done]
    return members


def holds(fight: Fight, rules: AnyRules, combatant: Combatant) -> bool:
    return any(holder.id == combatant.id for holder in holders(fight, rules))


def upcoming(fight: Fight[C, Any, Any], rules: AnyRules) -> Iterator[tuple[Slot, list[C]]]:
    """Yield the turns still to be taken this round, as things stand."""
    for slot in _after(fight):
        if takers := rules.mechanics.takers(fight, fight.members(slot)):
            yield slot, takers


def whose(fight: Fight, slot: Slot) -> Combatant | Side:
    return slot if isinstance(slot, Side) else fight.get(slot)


def slot_of(fight: Fight, combatant: Combatant) -> Slot | None:
    return next((slot for slot in (combatant.id, combatant.played_by) if slot in fight.order), None)


def due(fight: Fight) -> float | None:
    """Return when the next timer fires. Between rounds there is only the reminder."""
    if fight.ended or not fight.round or fight.held:
        return None
    if fight.clock.playing:
        return max(fight.clock.plays_at, fight.read_until)
    if fight.settings.remind and not fight.clock.reminded:
        reminder = fight.clock.since + 60 * fight.settings.remind
        return min(reminder, deadline(fight) or reminder)
    return deadline(fight)


def deadline(fight: Fight) -> float | None:
    """Return when the present turn is skipped."""
    if not fight.settings.skip or fight.ended or fight.turn is None or fight.held:
        return None
    return fight.clock.since + 60 * fight.settings.skip


def weight(fight: Fight) -> int:
    """Return how many turns the present one counts for in a server's pace."""
    if fight.turn is Side.PLAYERS:
        return max(1, sum(c.is_character for c in fight.roster.values()))
    return 0 if fight.turn is None else 1


def begin_round(ctx: MoveContext) -> None:
    ctx.fight.held, ctx.fight.written = False, ()
    _go_on(ctx, ctx.fight.order)


def pass_on(ctx: MoveContext) -> None:
    """End the present turn for all who hold it, and start the next."""
    _end(ctx)
    _go_on(ctx, _after(ctx.fight))


def end_part(ctx: MoveContext, members: Sequence[Combatant]) -> None:
    """End the present turn for these holders. A shared turn goes on while others have yet to finish."""
    fight = ctx.fight
    ctx.fire_cues()
    if fight.turn is Side.PLAYERS:
        ctx.rules.mechanics.end_turn(ctx, members)
        fight.done += [member.id for member in members]
        if holders(fight, ctx.rules):
            return
    pass_on(ctx)


def give(ctx: MoveContext, slot: Slot | None) -> None:
    """Give the turn to this slot, or end the round. Turns on the way still start and end."""
    ahead = _after(ctx.fight)
    if slot != ctx.fight.turn:  # the turn under way just goes on, with a new card
        _end(ctx)
    if slot is None or slot in ahead:
        for jumped in ahead if slot is None else ahead[: ahead.index(slot)]:
            _go_past(ctx, jumped, TurnArrival.JUMPED)
    _start(ctx, slot)


def put_next(fight: Fight, slot: Slot) -> None:
    """Move a turn that is still to come to right after the present one."""
    assert fight.turn is not None
    fight.order.remove(slot)
    fight.order.insert(fight.order.index(fight.turn) + 1, slot)


def trade_places(ctx: MoveContext, slot: Slot) -> None:
    """Have a turn that is still to come taken now. The present one is not over, and follows it."""
    fight = ctx.fight
    assert fight.turn is not None
    fight.order.remove(slot)
    fight.order.insert(fight.order.index(fight.turn), slot)
    _start(ctx, slot)


def pass_if_empty(ctx: MoveContext) -> None:
    """Pass on a turn that nobody is left to take."""
    fight = ctx.fight
    if fight.turn is None or fight.ended:
        return
    remaining = holders(fight, ctx.rules) if fight.turn is Side.PLAYERS else fight.members(fight.turn)
    # A character who is downed in their own turn loses it, unless the rules give the downed a turn.
    able = (c for c in remaining if c.health or c.is_gm_enemy or ctx.rules.mechanics.takers(fight, [c]))
    if not any(combatant.present for combatant in able):
        pass_on(ctx)


def seat(ctx: MoveContext, newcomer: Combatant) -> None:
    """Put a character who joins in mid-round after the other players."""
    fight = ctx.fight
    if fight.turn is Side.PLAYERS:
        _begin(ctx, [newcomer], TurnArrival.TAKEN)
    elif Side.PLAYERS not in _after(fight):
        now, end = len(fight.order) - len(_after(fight)) - 1, len(fight.order)
        places = () if fight.settings.enemies is EnemyOrder.MIXED else range(end, now, -1)
        after_mates = (place for place in places if _side_of(fight, fight.order[place - 1]) is Side.PLAYERS)
        fight.order.insert(next(after_mates, end), newcomer.id)


def kept_order(fight: Fight) -> list[int]:
    """Return every combatant's id in the fixed order, followed by the latecomers in the order of their arrival."""
    kept = [who for who in fight.fixed_order if who in fight.roster]
    return kept + sorted(fight.roster.keys() - kept)


def among_enemies(fight: Fight, ranked: Sequence[int]) -> list[int]:
    """Return every combatant's id. Enemies keep their places in the roster, and the others fill the rest as ranked."""
    players = (who for who in ranked if not fight.roster[who].is_gm_enemy)
    return [who if combatant.is_gm_enemy else next(players) for who, combatant in fight.roster.items()]


def follow_roster(fight: Fight) -> None:
    """Put the turns still to come in roster order. Nobody gains or loses a turn by being moved.

    Characters who are ordered by each round's rolls keep that order.
    """
    if fight.fixed_order:
        fight.fixed_order = tuple(fight.roster)
    rank = {combatant_id: place for place, combatant_id in enumerate(fight.roster)}
    first = len(fight.order) - len(_after(fight))
    ahead = {i: slot for i, slot in enumerate(fight.order) if i >= first and isinstance(slot, int) and slot in rank}
    sides = [Side.ENEMIES] if fight.settings.order is Order.ROLL else list(Side)
    groups = [sides] if fight.settings.enemies is EnemyOrder.MIXED else [[side] for side in sides]
    for group in groups:
        places = {place: who for place, who in ahead.items() if _side_of(fight, who) in group}
        for place, who in zip(places, sorted(places.values(), key=rank.__getitem__), strict=True):
            fight.order[place] = who


def _side_of(fight: Fight, slot: Slot) -> Side:
    return slot if isinstance(slot, Side) else fight.get(slot).played_by


def _after(fight: Fight) -> list[Slot]:
    return [] if fight.turn is None else fight.order[fight.order.index(fight.turn) + 1 :]


def _go_on(ctx: MoveContext, slots: list[Slot]) -> None:
    for slot in slots:
        mechanics, members = ctx.rules.mechanics, ctx.fight.members(slot)
        if not mechanics.takers(ctx.fight, members):
            _go_past(ctx, slot, TurnArrival.PASSED)
            continue
        _start(ctx, slot)
        if not ctx.state_changes or mechanics.takers(ctx.fight, members):
            return
        mechanics.end_turn(ctx, members)  # they fell as it started
        ctx.fire_cues(turn_ends=True)
    _start(ctx, None)


def _go_past(ctx: MoveContext, slot: Slot, arrival: TurnArrival) -> None:
    members = ctx.fight.members(slot)
    _begin(ctx, members, arrival)
    ctx.rules.mechanics.end_turn(ctx, members)
    ctx.fire_cues(turn_ends=True)


def _start(ctx: MoveContext, slot: Slot | None) -> None:
    health.announce(ctx)
    fight = ctx.fight
    fight.turn, fight.done, fight.clock = slot, [], Clock(ctx.step, ctx.step, ctx.now)
    ctx.emit(TurnBegan())
    _begin(ctx, fight.members(slot), TurnArrival.TAKEN)
    ctx.fire_cues()


def _begin(ctx: MoveContext, members: Sequence[Combatant], arrival: TurnArrival) -> None:
    ctx.rules.mechanics.begin_turn(ctx, members, arrival)
    for member in members:
        member.reached = True


def _end(ctx: MoveContext) -> None:
    fight = ctx.fight
    if fight.turn is None:
        return
    ctx.fire_cues(turn_ends=True)
    members = fight.members(fight.turn)
    ctx.rules.mechanics.end_turn(ctx, [member for member in members if member.id not in fight.done])
    counts_for = weight(fight)
    fight.turns_taken += counts_for
    fight.turn_seconds += min(max(0.0, ctx.now - fight.clock.since), _LONGEST_TIMED_TURN * counts_for)
