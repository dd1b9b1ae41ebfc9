"""Members' saved characters."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import and_, bindparam, delete, insert, select

from bot.storage.batch import Statement
from bot.storage.records import CharacterRow
from bot.storage.tables import characters

REFUSED = ""
"""The key of a special row that holds the member's last refused form, instead of a character."""

_of_member = and_(characters.c.guild == bindparam("guild"), characters.c.member == bindparam("member"))

_OWN = select(characters).where(_of_member, characters.c.key != REFUSED)
_REFUSED = select(characters).where(_of_member, characters.c.key == REFUSED)
_ADD = insert(characters)
_DELETE = delete(characters).where(_of_member, characters.c.key == bindparam("key"))


class CharacterStore:
    """Queries on the characters table."""

    def __init__(
        self, read: Callable[..., Awaitable[Sequence[Sequence[Any]]]], write: Callable[..., Awaitable[None]]
    ) -> None:
        self._read, self._write = read, write

    async def of(self, guild: int, member: int) -> list[CharacterRow]:
        """Return a member's characters by key. Python sorts them, because databases differ in collation."""
        rows = await self._read(_OWN, guild=guild, member=member)
        return sorted((CharacterRow(*row) for row in rows), key=lambda row: row.key)

    async def refused(self, guild: int, member: int) -> CharacterRow | None:
        return next((CharacterRow(*row) for row in await self._read(_REFUSED, guild=guild, member=member)), None)

    async def save(self, row: CharacterRow, replacing: CharacterRow | None = None) -> None:
        await self._write(_removal(replacing or row), Statement(_ADD, asdict(row)))

    async def delete(self, row: CharacterRow) -> None:
        await self._write(_removal(row))


def _removal(row: CharacterRow) -> Statement:
    return Statement(_DELETE, {"guild": row.guild, "member": row.member, "key": row.key})
