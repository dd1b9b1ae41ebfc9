"""What a claim, the store opened under it and the program tell each other."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from sqlalchemy import URL

from bot.storage.errors import StorageError
from bot.storage.urls import describe


class Lease:
    """A process's right to serve from a database. It may lapse and come back, or end for good."""

    def __init__(self, url: URL) -> None:
        self.name = describe(url)
        self.fence: int | None = None  # names the PostgreSQL lock without which nothing may be written
        self.checks: set[Callable[[], Awaitable[None]]] = set()  # run each time that the claim is looked after
        self.error: StorageError | None = None
        self.interrupted = asyncio.Event()
        self._settled = asyncio.Event()

    def lapse(self) -> None:
        """Another process may soon be given the claim."""
        self._settled.clear()
        self.interrupted.set()

    def confirm(self) -> None:
        """The claim is this process's."""
        if not self.error:
            self.interrupted.clear()
            self._settled.set()

    def end(self, error: StorageError) -> None:
        """The program must stop, with this sentence."""
        self.error = self.error or error
        self.interrupted.set()
        self._settled.set()

    async def regained(self) -> bool:
        """Wait out a lapse, and say whether to serve again."""
        await self._settled.wait()
        return self.error is None


# The store is opened deep inside `create_bot`, which takes only the config.
_current: ContextVar[Lease | None] = ContextVar("hold", default=None)


@contextmanager
def holding(hold: Lease) -> Iterator[None]:
    """Let stores that are opened within find this hold."""
    token = _current.set(hold)
    try:
        yield
    finally:
        _current.reset(token)


def hold_on(url: URL) -> Lease | None:
    """The claim under which this database is being opened, if any."""
    hold = _current.get()
    return hold if hold and hold.name == describe(url) else None
