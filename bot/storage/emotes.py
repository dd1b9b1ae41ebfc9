"""Members' own texts: drafts, which may hold a plan, and emotes. They are outside the state, so undo keeps them."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import and_, bindparam, delete, insert, select, update

from bot.storage.batch import Statement
from bot.storage.records import SET_ASIDE, DraftRow, EmoteRow
from bot.storage.tables import drafts, emotes, encounters

MOST_KEPT = 25  # drafts of one member on one server, besides the plans of open fights

_theirs = and_(drafts.c.channel == bindparam("channel"), drafts.c.member == bindparam("member"))
_this_emote = and_(emotes.c.encounter == bindparam("which"), emotes.c.number == bindparam("step"))
_open = select(encounters.c.id).where(encounters.c.guild == bindparam("guild"), ~encounters.c.ended)
_spare = and_(
    drafts.c.guild == bindparam("guild"),
    drafts.c.member == bindparam("member"),
    drafts.c.plan.is_(None) | drafts.c.encounter.not_in(_open),
)
_set_aside = drafts.c.who == SET_ASIDE
_latest = (
    select(drafts.c.token).where(_spare).order_by(_set_aside, drafts.c.token.desc()).limit(MOST_KEPT).correlate(None)
)

_ADD_DRAFT, _ADD_EMOTE = insert(drafts), insert(emotes)
_DROP_DRAFT = delete(drafts).where(_theirs, drafts.c.token == bindparam("token"))
_PRUNE = delete(drafts).where(_spare, drafts.c.token.not_in(_latest))
_DRAFTS = select(drafts).where(_theirs).order_by(drafts.c.token.desc())
_PLANS = select(drafts).where(
    drafts.c.channel == bindparam("channel"), drafts.c.encounter == bindparam("which"), drafts.c.plan.is_not(None)
)
_CHANGE_EMOTE = update(emotes).where(_this_emote)
_EMOTE = select(emotes).where(_this_emote)
_EMOTES = select(emotes).where(emotes.c.encounter == bindparam("which")).order_by(emotes.c.number)
_IN_CHANNEL = select(emotes).join(encounters).where(encounters.c.channel == bindparam("channel"))
_AT_MESSAGE = _IN_CHANNEL.where(emotes.c.messages.contains(bindparam("message")))
_RECENT = (
    select(emotes)
    .where(emotes.c.encounter == bindparam("which"), emotes.c.text != "")
    .order_by(emotes.c.number.desc())
    .limit(25)
)
_RECENT_BY = _RECENT.where(emotes.c.member == bindparam("member"))


@dataclass(frozen=True, slots=True)
class Rewrite:
    """Changes to drafts and emotes, made in one transaction, with or without a step."""

    dropped: Sequence[DraftRow] = ()
    added: Sequence[DraftRow] = ()
    emote: EmoteRow | None = None
    reworded: EmoteRow | None = None  # with its new text

    @property
    def changes(self) -> list[Statement]:
        keys = ({"channel": r.channel, "member": r.member, "token": r.token} for r in (*self.dropped, *self.added))
        reworded = [self.reworded] if self.reworded else []
        return [
            *(Statement(_DROP_DRAFT, key) for key in keys),
            *(Statement(_ADD_DRAFT, asdict(row)) for row in self.added),
            *(Statement(_PRUNE, {"guild": row.guild, "member": row.member}) for row in self.added),
            *([Statement(_ADD_EMOTE, asdict(self.emote))] if self.emote else []),
            *(Statement(_CHANGE_EMOTE, {"which": r.encounter, "step": r.number, "text": r.text}) for r in reworded),
        ]


class EmoteStore:
    """Access to the drafts and emotes tables."""

    def __init__(
        self, read: Callable[..., Awaitable[Sequence[Sequence[Any]]]], write: Callable[..., Awaitable[None]]
    ) -> None:
        self._read, self._write = read, write

    async def rewrite(self, rewrite: Rewrite) -> None:
        await self._write(*rewrite.changes)

    async def drafts(self, channel: int, member: int) -> list[DraftRow]:
        """Return the member's drafts in the channel, latest first."""
        return [DraftRow(*row) for row in await self._read(_DRAFTS, channel=channel, member=member)]

    async def plans(self, channel: int, encounter: int) -> list[DraftRow]:
        return [DraftRow(*row) for row in await self._read(_PLANS, channel=channel, which=encounter)]

    async def emote(self, encounter: int, number: int) -> EmoteRow | None:
        return next((EmoteRow(*row) for row in await self._read(_EMOTE, which=encounter, step=number)), None)

    async def emote_at(self, channel: int, message: int) -> EmoteRow | None:
        rows = (EmoteRow(*row) for row in await self._read(_AT_MESSAGE, channel=channel, message=str(message)))
        return next((row for row in rows if message in row.message_ids), None)

    async def emotes(self, encounter: int) -> list[EmoteRow]:
        """Return all of a fight's emotes in order, including undone and removed ones."""
        return [EmoteRow(*row) for row in await self._read(_EMOTES, which=encounter)]

    async def recent_emotes(self, encounter: int, member: int | None) -> list[EmoteRow]:
        """Return the latest 25 emotes that have not been removed, of one member or of all."""
        rows = await self._read(_RECENT if member is None else _RECENT_BY, which=encounter, member=member)
        return [EmoteRow(*row) for row in rows]

    async def set_messages(self, encounter: int, number: int, messages: Sequence[int]) -> None:
        values = {"which": encounter, "step": number, "messages": " ".join(map(str, messages))}
        await self._write(Statement(_CHANGE_EMOTE, values))
