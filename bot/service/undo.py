"""Undo appends a copy of an earlier state, so that the log stays whole and undoing again walks further back."""

from msgspec.structs import replace

from bot.rules.core.errors import Refusal
from bot.rules.core.events import TurnBegan, Undone
from bot.rules.core.facts import Event
from bot.rules.core.state import Clock
from bot.service.steps import Caller, Step
from bot.storage.snapshot import Report


def authorise(caller: Caller, current: Step, last: Step) -> None:
    if caller.member in current.gms:
        return
    if last.actor != caller.member:
        raise Refusal("undo_not_yours")
    if last.report.dice:
        raise Refusal("undo_rolled")


def undone(caller: Caller, current: Step, last: Step, before: Step, now: float) -> Step:
    """The step that takes back `last`, by restoring the state of `before`."""
    fight, present, number = before.fight, current.fight, current.number + 1
    same_turn = fight.clock.began == present.clock.began
    # A turn that comes back gets a new token, so the buttons of its old card stay dead.
    fight.clock = present.clock if same_turn else Clock(fight.clock.began, number, now)
    if (fight.settings.remind, fight.settings.skip) != (present.settings.remind, present.settings.skip):
        fight.clock = replace(fight.clock, since=now)
    if fight.round == present.round:
        fight.draft = present.draft  # a draft is no step to take back, and must never be rolled again
    fight.last_id = present.last_id  # or an old menu or a draft would take a newcomer for someone undone

    events: tuple[Event, ...] = (Undone(last.number),) if same_turn else (TurnBegan(), Undone(last.number))
    report = Report(who=caller.name, events=events, undid=last.number)
    return Step(current.encounter, number, before.top, caller.member, now, fight, report, undone=last)
