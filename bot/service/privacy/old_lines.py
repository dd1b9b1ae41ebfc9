"""Removing a member from the finished lines that format 1 stored, in which names are part of the bot's sentences."""

import re

from msgspec.structs import replace

from bot.rules.core.events import OldLine, OldSummary, OldWords
from bot.rules.core.facts import Event
from bot.service.privacy.renaming import Renaming
from bot.service.privacy.scrub import ERASED, SOMEONE
from bot.service.steps import Step

_DESCRIPTION = re.compile(r".*(?= · (?:Rolled [^·]*|Major action); the GM judges\.$)")


def without_names(step: Step, member: int, renaming: Renaming) -> tuple[Event, ...]:
    """Return the step's events. The title, other combatants' names and other members' descriptions stay whole."""
    events, own = step.report.events, step.actor == member
    if not any(isinstance(event, OldSummary | OldLine) for event in events):
        return events
    # The longest match wins, so "Ana Lee" is not a mention of "Ana".
    words = {name: renaming.name(name) for _, name in renaming.known} | {step.fight.title: step.fight.title}
    words |= {name: renaming.name(name, who) for who, name in renaming.roster.items()}
    pattern = "|".join(map(re.escape, sorted(filter(None, words), key=len, reverse=True)))

    def renamed(text: str) -> str:
        return re.sub(rf"(?<!\w)(?:{pattern})(?!\w)", lambda found: words[found[0]], text) if pattern else text

    def reworded(old: OldWords | None) -> OldWords | None:
        if old is None:
            return None
        if step.undid is not None and old.head.startswith(step.report.who):
            head = SOMEONE + old.head.removeprefix(step.report.who) if own else old.head
        else:
            head = renamed(old.head)
        if _DESCRIPTION.match(old.detail):
            return OldWords(head, _DESCRIPTION.sub(ERASED, old.detail, count=1) if own else old.detail)
        return OldWords(head, renamed(old.detail))

    def changed(event: Event) -> Event:
        if isinstance(event, OldSummary):
            return OldSummary(renamed(event.public), event.whole and renamed(event.whole))
        if isinstance(event, OldLine):
            return replace(event, public=reworded(event.public), whole=reworded(event.whole), chat=renamed(event.chat))
        return event

    return tuple(map(changed, events))
