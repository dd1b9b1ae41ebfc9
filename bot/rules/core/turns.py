"""The turn order: who is up, who follows, and passing the turn on."""

from collections.abc import Iterator, Sequence
from typing import Any

from bot.rules.core import health
from bot.rules.core.events import TurnBegan
from bot.rules.core.play import Play
from bot.rules.core.ruleset import AnyRules, Passage
from bot.rules.core.settings import EnemyOrder, Order
from bot.rules.core.state import C, Clock, Combatant, Fight, Side, Slot

_LONGEST_TIMED_TURN = 3600.0  # a night's break in mid-turn must not pass for the server's pace


def holders(fight: Fight[C, Any, Any], rules: AnyRules) -> list[C]:
    """Who still owes the present turn."""
    members = fight.members(fight.turn)
    if isinstance(fight.turn, Side):
        done = set(fight.done)
        return [c for c in rules.mechanics.takers(fight, members) if c.id not in done]
    return members


def holds(fight: Fight, rules: AnyRules, combatant: Combatant) -> bool:
    return any(holder.id == combatant.id for holder in holders(fight, rules))


def upcoming(fight: Fight[C, Any, Any], rules: AnyRules) -> Iterator[tuple[Slot, list[C]]]:
    """The turns still to be taken this round, as things stand."""
    for slot in _after(fight):
        if takers := rules.mechanics.takers(fight, fight.members(slot)):
            yield slot, takers


def whose(fight: Fight, slot: Slot) -> Combatant | Side:
    return slot if isinstance(slot, Side) else fight.get(slot)


def slot_of(fight: Fight, combatant: Combatant) -> Slot | None:
    return next((slot for slot in (combatant.id, combatant.side) if slot in fight.order), None)


def due(fight: Fight) -> float | None:
    """When the present turn's next timer fires."""
    if fight.ended or fight.turn is None or fight.held:
        return None
    if fight.clock.playing:
        return max(fight.clock.plays_at, fight.read_until)
    remind = 0 if fight.clock.reminded else fight.settings.remind
    timers = [minutes for minutes in (remind, fight.settings.skip) if minutes]
    return fight.clock.since + 60 * min(timers) if timers else None


def weight(fight: Fight) -> int:
    """How many turns the present one counts for in a server's pace."""
    if fight.turn is Side.PLAYERS:
        return max(1, sum(not c.bystander for c in fight.side(Side.PLAYERS)))
    return 0 if fight.turn is None else 1


def begin_round(play: Play) -> None:
    play.fight.held, play.fight.written = False, ()
    _go_on(play, play.fight.order)


def pass_on(play: Play) -> None:
    """End the present turn for all who hold it, and start the next."""
    _end(play)
    _go_on(play, _after(play.fight))


def end_part(play: Play, members: Sequence[Combatant]) -> None:
    """End the present turn for these holders; a shared turn goes on while others owe it."""
    fight = play.fight
    play.catch_up()
    if fight.turn is Side.PLAYERS:
        play.rules.mechanics.end_turn(play, members)
        fight.done += [member.id for member in members]
        if holders(fight, play.rules):
            return
    pass_on(play)


def give(play: Play, slot: Slot | None) -> None:
    """Give the turn to this slot, or end the round. Turns on the way still start and end."""
    ahead = _after(play.fight)
    if slot != play.fight.turn:  # the turn under way just goes on, with a new card
        _end(play)
    if slot is None or slot in ahead:
        for jumped in ahead if slot is None else ahead[: ahead.index(slot)]:
            _go_past(play, jumped, Passage.JUMPED)
    _start(play, slot)


def put_next(fight: Fight, slot: Slot) -> None:
    """Move a turn that is still to come to right after the present one."""
    assert fight.turn is not None
    fight.order.remove(slot)
    fight.order.insert(fight.order.index(fight.turn) + 1, slot)


def trade_places(play: Play, slot: Slot) -> None:
    """Have a turn that is still to come taken now. The present one is not over, and follows it."""
    fight = play.fight
    assert fight.turn is not None
    fight.order.remove(slot)
    fight.order.insert(fight.order.index(fight.turn), slot)
    _start(play, slot)


def pass_if_empty(play: Play) -> None:
    """Pass on a turn that nobody is left to take."""
    fight = play.fight
    if fight.turn is None or fight.ended:
        return
    remaining = holders(fight, play.rules) if fight.turn is Side.PLAYERS else fight.members(fight.turn)
    # A character who is downed in their own turn loses it, unless the rules give the downed a turn.
    able = (c for c in remaining if c.health or c.side is Side.ENEMIES or play.rules.mechanics.takers(fight, [c]))
    if not any(combatant.present for combatant in able):
        pass_on(play)


def seat(play: Play, newcomer: Combatant) -> None:
    """Put a character who joins in mid-round after the other players."""
    fight = play.fight
    if fight.turn is Side.PLAYERS:
        _begin(play, [newcomer], Passage.TAKEN)
    elif Side.PLAYERS not in _after(fight):
        now, end = len(fight.order) - len(_after(fight)) - 1, len(fight.order)
        places = () if fight.settings.enemies is EnemyOrder.MIXED else range(end, now, -1)
        after_mates = (place for place in places if _side_of(fight, fight.order[place - 1]) is Side.PLAYERS)
        fight.order.insert(next(after_mates, end), newcomer.id)


def follow_roster(fight: Fight) -> None:
    """Put the turns still to come in roster order. Nobody gains or loses a turn by being moved."""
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
    return slot if isinstance(slot, Side) else fight.get(slot).side


def _after(fight: Fight) -> list[Slot]:
    return [] if fight.turn is None else fight.order[fight.order.index(fight.turn) + 1 :]


def _go_on(play: Play, slots: list[Slot]) -> None:
    for slot in slots:
        mechanics, members = play.rules.mechanics, play.fight.members(slot)
        if not mechanics.takers(play.fight, members):
            _go_past(play, slot, Passage.PASSED)
            continue
        _start(play, slot)
        if not play.shaken or mechanics.takers(play.fight, members):
            return
        mechanics.end_turn(play, members)  # its very start has felled them
    _start(play, None)


def _go_past(play: Play, slot: Slot, passage: Passage) -> None:
    members = play.fight.members(slot)
    _begin(play, members, passage)
    play.rules.mechanics.end_turn(play, members)
    play.catch_up()


def _start(play: Play, slot: Slot | None) -> None:
    health.announce(play)
    fight = play.fight
    fight.turn, fight.done, fight.clock = slot, [], Clock(play.step, play.step, play.now)
    play.tell(TurnBegan())
    _begin(play, fight.members(slot), Passage.TAKEN)
    play.catch_up()


def _begin(play: Play, members: Sequence[Combatant], passage: Passage) -> None:
    play.rules.mechanics.begin_turn(play, members, passage)
    for member in members:
        member.reached = True


def _end(play: Play) -> None:
    fight = play.fight
    if fight.turn is None:
        return
    play.catch_up()
    members = fight.members(fight.turn)
    play.rules.mechanics.end_turn(play, [member for member in members if member.id not in fight.done])
    counts_for = weight(fight)
    fight.turns_taken += counts_for
    fight.turn_seconds += min(max(0.0, play.now - fight.clock.since), _LONGEST_TIMED_TURN * counts_for)
