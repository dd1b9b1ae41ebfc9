"""The base class of the stores, which runs their queries."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from sqlalchemy import Executable

from bot.storage.batch import PendingWrite, Statement, Writer
from bot.storage.driver_errors import translate_errors
from bot.storage.errors import Unavailable

R = TypeVar("R")


class TableAccess:
    """Reads and writes rows. A write is durable on return, and any call may raise Unavailable."""

    def __init__(self, writer: Writer) -> None:
        self._database, self._writer = writer.database, writer

    async def _read(self, query: Executable, **values: object) -> Sequence[Sequence[Any]]:
        if self._writer.closed:
            raise Unavailable("The bot is shutting down.")
        with translate_errors(self._database.readers.url):
            async with self._database.readers.connect() as connection:
                return (await connection.execute(query, values)).all()

    async def _all(self, record: Callable[..., R], query: Executable, **values: object) -> list[R]:
        return [record(*row) for row in await self._read(query, **values)]

    async def _first(self, record: Callable[..., R], query: Executable, **values: object) -> R | None:
        return next(iter(await self._all(record, query, **values)), None)

    async def _write(self, *changes: Statement | Executable) -> None:
        """Make the changes in one transaction."""
        await self._writer.write(PendingWrite([c if isinstance(c, Statement) else Statement(c, {}) for c in changes]))
