"""Undo appends a copy of an earlier state, so that the log stays whole and undoing again walks further back."""

from dataclasses import replace

from bot.rules.errors import Refusal
from bot.rules.model import Clock, Fight
from bot.rules.wording import Line, reveal, secret
from bot.service.steps import Caller, Step
from bot.storage.snapshot import Report


def authorise(caller: Caller, current: Step, last: Step) -> None:
    if caller.member in current.fight.gms:
        return
    if last.actor != caller.member:
        raise Refusal("The last step was not yours. Ask the GM to /undo it.")
    if last.report.dice:
        raise Refusal("That step rolled dice, so only the GM can undo it. Ask them.")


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
    summary = f"Undone: {last.report.summary}"
    if _keeps_secrets_again(fight, present) or not reveal(last.report.summary, gm=False):
        summary = secret(summary)
    line = Line(f"{caller.name} took back the last step.", summary, "↩️")
    report = Report(f"Undid step {last.number}.", caller.name, [line], None if same_turn else 0, undid=last.number)
    return Step(current.encounter, number, before.top, caller.member, now, fight, report)


def _keeps_secrets_again(restored: Fight, present: Fight) -> bool:
    """Whether the notice could name someone whom the undo hides."""
    return any(
        c.hidden and not (c.id in present.roster and present.roster[c.id].hidden) for c in restored.roster.values()
    )
