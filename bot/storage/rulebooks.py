"""Rulebooks, and members' unsaved texts. A rulebook's text never changes: saving it again makes a new edition."""

from collections import deque
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import asdict, fields
from typing import Any
from weakref import WeakValueDictionary

from sqlalchemy import and_, bindparam, delete, exists, insert, select, update

from bot.storage.batch import Statement
from bot.storage.records import Edition, RulebookRow
from bot.storage.tables import encounters, rulebook_drafts, rulebooks

MAX_DRAFTS = 5  # for each member and server
_MAX_CACHED = 32  # in addition to those used by a fight in memory

_on_server = rulebooks.c.guild == bindparam("server")
_by_id = rulebooks.c.id == bindparam("which")
_of_member = and_(rulebook_drafts.c.guild == bindparam("guild"), rulebook_drafts.c.member == bindparam("member"))
_token = rulebook_drafts.c.token
_latest = select(_token).where(_of_member).order_by(_token.desc()).limit(MAX_DRAFTS).correlate(None)

_ADD = insert(rulebooks)
_LISTED = select(*(rulebooks.c[field.name] for field in fields(RulebookRow))).where(_on_server, rulebooks.c.listed)
_EDITIONS = select(*(rulebooks.c[field.name] for field in fields(Edition))).where(
    rulebooks.c.id.in_(bindparam("ids", expanding=True))
)
_UNLIST = update(rulebooks).where(_by_id).values(listed=False, by_default=False)
_DROP_UNUSED = delete(rulebooks).where(
    _by_id, ~exists().where(encounters.c.rulebook == rulebooks.c.id).correlate(rulebooks)
)
_SET_DEFAULT = update(rulebooks).where(_on_server, rulebooks.c.listed).values(by_default=_by_id)
_ADD_DRAFT = insert(rulebook_drafts)
_PRUNE_DRAFTS = delete(rulebook_drafts).where(_of_member, _token.not_in(_latest))
_DRAFT = select(rulebook_drafts.c.text).where(_of_member, _token == bindparam("token"))


class RulebookStore:
    """Queries on the rulebook and draft tables."""

    def __init__(
        self, read: Callable[..., Awaitable[Sequence[Sequence[Any]]]], write: Callable[..., Awaitable[None]]
    ) -> None:
        self._read, self._write = read, write
        self._held = WeakValueDictionary[int, Edition]()
        self._recent = deque[Edition](maxlen=_MAX_CACHED)

    async def listed(self, guild: int) -> list[RulebookRow]:
        """Return the server's rulebooks that are not deleted or replaced, unordered."""
        return [RulebookRow(*row) for row in await self._read(_LISTED, server=guild)]

    async def editions(self, ids: Collection[int]) -> dict[int, Edition]:
        """Return the editions that exist among `ids`. Each is cached for as long as anything refers to it."""
        found = {id: edition for id in ids if (edition := self._held.get(id))}
        if missing := [id for id in ids if id not in found]:
            for edition in (Edition(*row) for row in await self._read(_EDITIONS, ids=missing)):
                found[edition.id] = self._held.setdefault(edition.id, edition)
                self._recent.append(found[edition.id])
        return found

    async def save(self, row: RulebookRow, edition: Edition, replacing: int | None = None) -> None:
        added = Statement(_ADD, asdict(row) | asdict(edition) | {"listed": True})
        await self._write(*(_removal(replacing) if replacing else ()), added)

    async def delete(self, id: int) -> None:
        """Delete a rulebook. Its edition is kept if an encounter has used it."""
        await self._write(*_removal(id))

    async def set_default(self, guild: int, id: int | None) -> None:
        await self._write(Statement(_SET_DEFAULT, {"server": guild, "which": id or 0}))

    async def keep_draft(self, guild: int, member: int, token: int, text: str) -> None:
        whose = {"guild": guild, "member": member}
        await self._write(
            Statement(_ADD_DRAFT, whose | {"token": token, "text": text}), Statement(_PRUNE_DRAFTS, whose)
        )

    async def draft(self, guild: int, member: int, token: int) -> str | None:
        return next((text for (text,) in await self._read(_DRAFT, guild=guild, member=member, token=token)), None)


def _removal(id: int) -> list[Statement]:
    return [Statement(_UNLIST, {"which": id}), Statement(_DROP_UNUSED, {"which": id})]
