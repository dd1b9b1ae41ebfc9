"""Correcting a step's earlier events after a cue has healed someone.

Whoever is raised in the step that felled them is never reported as down, and no reaction is offered to a hit that the
healing has made final. The events are rewritten once for all the cues that fired together.
"""

from collections.abc import Set
from functools import cache
from typing import Any, get_type_hints

from msgspec.structs import replace

from bot.rules.core.events import StateChanged
from bot.rules.core.facts import Event, Fact, HealthView, hint_holds
from bot.rules.core.interfaces import MoveContext
from bot.rules.core.state import State
from bot.rules.outcomes.events import OutcomeKind
from bot.rules.scenes.events import GmEffectApplied, GmEffectKind


def correct_events(ctx: MoveContext, start: int) -> None:
    """Apply each healing in `play.events[start:]` to the events before it."""
    healed, raised, corrected = set[int](), set[int](), list[Event]()
    for place in reversed(range(len(ctx.events))):
        if place < start and not healed:
            return
        event = ctx.events[place]
        if (kept := ctx.rules.mechanics.before_healing(event, healed)) is not None:
            corrected.append(_standing(kept, raised) if raised else kept)
        if place >= start and type(event) is GmEffectApplied and event.kind is GmEffectKind.HEALING:
            gains = {each.who: each.amount for each in event.outcomes if each.kind is OutcomeKind.HEAL and each.amount}
            healed.update(gains)
            raised.update(
                health_view.who
                for health_view in event.health_views
                if gains.get(health_view.who) == health_view.health
            )
    ctx.events.clear()
    for event in corrected:
        if type(event) is StateChanged and event.health_view.who in raised:
            ctx.state_changes[event.health_view.who] = event.before  # the net change is announced later
        else:
            ctx.events.append(event)
    ctx.events.reverse()


def _standing(value: Any, raised: Set[int]) -> Any:
    """Return a fact or a tuple of facts, with the gauges of the raised showing them as up."""
    if type(value) is HealthView:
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
        return part is HealthView or (issubclass(part, Fact) and bool(part.__subclasses__() or _gauge_fields(part)))

    return [name for name, hint in get_type_hints(kind).items() if hint_holds(hint, holds_gauge)]
