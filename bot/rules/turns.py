"""The turn order: who is up, who follows, and passing the turn on."""

from collections.abc import Iterator, Sequence
from typing import Any

from bot.rules import wounds
from bot.rules.model import C, Clock, Combatant, Fight, Slot
from bot.rules.play import Play
from bot.rules.recruit import Side
from bot.rules.ruleset import RuleSet
from bot.rules.settings import EnemyOrder, Order

_LONGEST_TIMED_TURN = 3600.0  # a night's break in mid-turn must not pass for the server's pace


def holders(fight: Fight[C, Any], rules: RuleSet[Any]) -> list[C]:
    """Who still owes the present turn."""
    members = fight.members(fight.turn)
    if isinstance(fight.turn, Side):
        return [c for c in rules.takers(fight, members) if c.id not in fight.done]
    return members


def upcoming(fight: Fight[C, Any], rules: RuleSet[Any]) -> Iterator[tuple[Slot, list[C]]]:
    """The turns still to be taken this round, as things stand."""
    for slot in _after(fight):
        if takers := rules.takers(fight, fight.members(slot)):
            yield slot, takers


def slot_name(fight: Fight, slot: Slot) -> str:
    return f"the {slot}" if isinstance(slot, Side) else str(fight.get(slot))


def slot_of(fight: Fight, combatant: Combatant) -> Slot | None:
    return next((slot for slot in (combatant.id, combatant.side) if slot in fight.order), None)


def due(fight: Fight) -> float | None:
    """When the present turn's next timer fires."""
    if fight.ended or fight.turn is None:
        return None
    timers = [
        minutes for minutes in (0 if fight.clock.reminded else fight.settings.remind, fight.settings.skip) if minutes
    ]
    return fight.clock.since + 60 * min(timers) if timers else None


def weight(fight: Fight) -> int:
    """How many turns the present one counts for in a server's pace."""
    return max(1, len(fight.side(Side.PLAYERS))) if fight.turn is Side.PLAYERS else int(fight.turn is not None)


def begin_round(play: Play) -> None:
    _go_on(play, play.fight.order)


def pass_on(play: Play) -> None:
    """End the present turn for all who hold it, and start the next."""
    _end(play)
    _go_on(play, _after(play.fight))


def end_part(play: Play, members: Sequence[Combatant]) -> None:
    """End the present turn for these holders; a shared turn goes on while others owe it."""
    fight = play.fight
    if fight.turn is Side.PLAYERS:
        play.rules.end_turn(play, members)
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
            _jump(play, jumped)
    _start(play, slot)


def mend(play: Play) -> None:
    """Pass on a turn that nobody is left to take."""
    fight = play.fight
    if fight.turn is None or fight.ended:
        return
    remaining = holders(fight, play.rules) if fight.turn is Side.PLAYERS else fight.members(fight.turn)
    if not any(combatant.present for combatant in remaining):
        pass_on(play)


def seat(play: Play, newcomer: Combatant) -> None:
    """Put a character who joins in mid-round after the other players."""
    fight = play.fight
    if fight.turn is Side.PLAYERS:
        _begin(play, [newcomer], taken=True)
    elif Side.PLAYERS not in _after(fight):
        now = len(fight.order) - len(_after(fight)) - 1
        mates = [i for i, slot in enumerate(fight.order) if i >= now and _side_of(fight, slot) is Side.PLAYERS]
        together = mates and fight.settings.enemies is not EnemyOrder.MIXED
        fight.order.insert(mates[-1] + 1 if together else len(fight.order), newcomer.id)


def follow_roster(fight: Fight) -> None:
    """Put the turns still to come in roster order. Nobody gains or loses a turn by being moved."""
    rank = {combatant_id: place for place, combatant_id in enumerate(fight.roster)}
    ahead = range(len(fight.order) - len(_after(fight)), len(fight.order))
    sides = [Side.ENEMIES] if fight.settings.order is Order.ROLL else list(Side)
    for group in [sides] if fight.settings.enemies is EnemyOrder.MIXED else [[side] for side in sides]:
        places = {
            i: s for i in ahead if isinstance(s := fight.order[i], int) and s in rank and _side_of(fight, s) in group
        }
        for place, slot in zip(places, sorted(places.values(), key=rank.__getitem__), strict=True):
            fight.order[place] = slot


def _side_of(fight: Fight, slot: Slot) -> Side:
    return slot if isinstance(slot, Side) else fight.get(slot).side


def _after(fight: Fight) -> list[Slot]:
    return [] if fight.turn is None else fight.order[fight.order.index(fight.turn) + 1 :]


def _go_on(play: Play, slots: list[Slot]) -> None:
    for slot in slots:
        if play.rules.takers(play.fight, play.fight.members(slot)):
            return _start(play, slot)
        _jump(play, slot)
    return _start(play, None)


def _jump(play: Play, slot: Slot) -> None:
    members = play.fight.members(slot)
    _begin(play, members, taken=False)
    play.rules.end_turn(play, members)


def _start(play: Play, slot: Slot | None) -> None:
    wounds.announce(play)
    fight = play.fight
    fight.turn, fight.done, fight.clock = slot, [], Clock(play.step, play.step, play.now)
    play.card_from = len(play.lines)
    _begin(play, fight.members(slot), taken=True)


def _begin(play: Play, members: Sequence[Combatant], *, taken: bool) -> None:
    play.rules.begin_turn(play, members, taken=taken)
    for member in members:
        member.reached = True


def _end(play: Play) -> None:
    fight = play.fight
    if fight.turn is None:
        return
    members = fight.members(fight.turn)
    play.rules.end_turn(play, [member for member in members if member.id not in fight.done])
    counts_for = weight(fight)
    fight.turns_taken += counts_for
    fight.turn_seconds += min(max(0.0, play.now - fight.clock.since), _LONGEST_TIMED_TURN * counts_for)
