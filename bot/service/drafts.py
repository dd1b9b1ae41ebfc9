"""Drafts of emotes. A text that is not posted is kept, and is offered when its writer next opens Write."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.service.moderation import require_may_write
from bot.service.steps import Caller, Step
from bot.storage.emotes import Rewrite
from bot.storage.records import SET_ASIDE, DraftRow, EmoteRow


@dataclass(frozen=True, slots=True)
class Written:
    text: str
    source: int | None = None  # the draft that its form opened with, or 0; None if it was typed into a command
    message: int | None = None  # the member's own message that it was taken from


def require_postable(caller: Caller, text: str) -> None:
    require_may_write(caller)
    if not text:
        raise Refusal("emote_blank")
    if len(text) > limits.EMOTE:
        raise Refusal("emote_too_long", length=len(text), most=limits.EMOTE)


def row_for(caller: Caller, text: str, encounter: int = 0, who: int = 0) -> DraftRow:
    return DraftRow(caller.channel, caller.member, caller.interaction, caller.guild, encounter, who, caller.name, text)


def offered(rows: Sequence[DraftRow], current: Step, who: int) -> Written | None:
    """Return the latest draft that is not for another character of this fight."""
    others = {each.id for each in current.fight.roster.values() if each.is_character} - {who}
    rows = [row for row in rows if row.who >= 0]
    fitting = (row for row in rows if row.text and not (row.encounter == current.encounter.id and row.who in others))
    return next((Written(row.text, row.token) for row in fitting), None)


def spent(rows: Sequence[DraftRow], written: Written) -> list[DraftRow]:
    """Return the drafts that this text replaces: the one that its form opened with, and identical ones."""
    return [row for row in rows if row.token == written.source or (row.text == written.text and row.plan is None)]


def set_aside(rows: Iterable[DraftRow], text: str) -> list[DraftRow]:
    """Return the drafts that the text does not contain, marked as set aside."""
    return [replace(row, who=SET_ASIDE, plan=None) for row in rows if row.text not in text]


def with_words(step: Step, draft: DraftRow, rewrite: Rewrite, message: int | None = None) -> Step:
    """Attach the draft's text to the step as its emote. If the step has no emote, keep the text as a draft."""
    if step.emotes:
        emote = EmoteRow(step.encounter.id, step.number, draft.member, draft.text, source=message)
        return replace(step, words=draft.text, rewrite=replace(rewrite, emote=emote))
    kept = [replace(draft, plan=None)] if draft.text else []
    return replace(step, rewrite=replace(rewrite, added=[*rewrite.added, *kept]))
