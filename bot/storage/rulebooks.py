"""Rulebooks, and members' unsaved texts. A rulebook's text never changes: saving it again makes a new edition."""

from collections import deque
from collections.abc import Collection
from dataclasses import asdict, fields
from weakref import WeakValueDictionary

from sqlalchemy import Executable, delete, exists, insert, select, update

from bot.storage.base_store import TableAccess
from bot.storage.batch import Writer
from bot.storage.records import Edition, RulebookRow
from bot.storage.tables import encounters, rulebook_drafts, rulebooks

MAX_DRAFTS = 5  # for each member and server
_MAX_CACHED = 32  # in addition to those used by a fight in memory

_LISTED = select(*(rulebooks.c[field.name] for field in fields(RulebookRow))).where(rulebooks.c.listed)
_EDITIONS = select(*(rulebooks.c[field.name] for field in fields(Edition)))


class RulebookStore(TableAccess):
    def __init__(self, writer: Writer) -> None:
        super().__init__(writer)
        self._held = WeakValueDictionary[int, Edition]()
        self._recent = deque[Edition](maxlen=_MAX_CACHED)

    async def listed(self, guild: int) -> list[RulebookRow]:
        """Return the server's rulebooks that are not deleted or replaced, unordered."""
        return await self._all(RulebookRow, _LISTED.filter_by(guild=guild))

    async def editions(self, ids: Collection[int]) -> dict[int, Edition]:
        """Return the editions that exist among `ids`. Each is cached for as long as anything refers to it."""
        found = {id: edition for id in ids if (edition := self._held.get(id))}
        if missing := [id for id in ids if id not in found]:
            for edition in await self._all(Edition, _EDITIONS.where(rulebooks.c.id.in_(missing))):
                found[edition.id] = self._held.setdefault(edition.id, edition)
                self._recent.append(found[edition.id])
        return found

    async def save(self, row: RulebookRow, edition: Edition, replacing: int | None = None) -> None:
        added = insert(rulebooks).values(asdict(row) | asdict(edition) | {"listed": True})
        await self._write(*(_removal(replacing) if replacing else ()), added)

    async def delete(self, id: int) -> None:
        """Delete a rulebook. Its edition is kept if an encounter has used it."""
        await self._write(*_removal(id))

    async def set_default(self, guild: int, id: int | None) -> None:
        listed = update(rulebooks).filter_by(guild=guild).where(rulebooks.c.listed)
        await self._write(listed.values(by_default=rulebooks.c.id == (id or 0)))

    async def keep_draft(self, guild: int, member: int, token: int, text: str) -> None:
        whose, tokens = {"guild": guild, "member": member}, rulebook_drafts.c.token
        latest = select(tokens).filter_by(**whose).order_by(tokens.desc()).limit(MAX_DRAFTS).correlate(None)
        older = delete(rulebook_drafts).filter_by(**whose).where(tokens.not_in(latest))
        await self._write(insert(rulebook_drafts).values(**whose, token=token, text=text), older)

    async def draft(self, guild: int, member: int, token: int) -> str | None:
        return await self._first(str, select(rulebook_drafts.c.text).filter_by(guild=guild, member=member, token=token))


def _removal(id: int) -> list[Executable]:
    unlist = update(rulebooks).filter_by(id=id).values(listed=False, by_default=False)
    return [unlist, delete(rulebooks).filter_by(id=id).where(~exists().where(encounters.c.rulebook == id))]
