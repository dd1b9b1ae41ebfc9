"""Correcting a step's earlier events after a cue has healed someone.

Whoever is raised in the step that felled them is never reported as down, and no reaction is offered to a hit that the
healing has made final. The events are rewritten once for all the cues that fired together.
"""

from collections.abc import Set
from functools import cache
from typing import Any, get_type_hints

from msgspec.structs import replace

from bot.rules.core.events import StateChanged
from bot.rules.core.facts import Event, Fact, Gauge, hint_holds
from bot.rules.core.play import Play
from bot.rules.core.state import State
from bot.rules.outcomes.facts import Did
from bot.rules.scenes.events import Befell, Fate


def correct_events(play: Play, start: int) -> None:
    """Apply each healing in `play.events[start:]` to the events before it."""
    healed, raised, corrected = set[int](), set[int](), list[Event]()
    for place in reversed(range(len(play.events))):
        if place < start and not healed:
            return
        event = play.events[place]
        if (kept := play.rules.mechanics.before_healing(event, healed)) is not None:
            corrected.append(_standing(kept, raised) if raised else kept)
        if place >= start and type(event) is Befell and event.fate is Fate.HEALING:
            gains = {each.who: each.amount for each in event.upshots if each.did is Did.HEAL and each.amount}
            healed.update(gains)
            raised.update(gauge.who for gauge in event.gauges if gains.get(gauge.who) == gauge.health)
    play.events.clear()
    for event in corrected:
        if type(event) is StateChanged and event.gauge.who in raised:
            play.shaken[event.gauge.who] = event.before  # the net change is announced later
        else:
            play.events.append(event)
    play.events.reverse()


def _standing(value: Any, raised: Set[int]) -> Any:
    """Return a fact or a tuple of facts, with the gauges of the raised showing them as up."""
    if type(value) is Gauge:
        return replace(value, state=State.UP) if value.who in raised else value
    if type(value) is tuple:
        return tuple([_standing(each, raised) for each in value])
    if not isinstance(value, Fact) or not (names := _gauge_fields(type(value))):
        return value
    return replace(value, **{name: _standing(getattr(value, name), raised) for name in names})


@cache
def _gauge_fields(kind: type[Fact]) -> list[str]:
    """The fields that can hold a gauge at any depth. A base class might stand for any fact."""

    def holds_gauge(part: type) -> bool:
        return part is Gauge or (issubclass(part, Fact) and bool(part.__subclasses__() or _gauge_fields(part)))

    return [name for name, hint in get_type_hints(kind).items() if hint_holds(hint, holds_gauge)]
