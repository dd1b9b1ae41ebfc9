"""The state shared by an instance lock, the store opened under it and the main loop."""

import asyncio
from collections.abc import Awaitable, Callable
from contextvars import ContextVar

from sqlalchemy import URL

from bot.storage.errors import StorageError
from bot.storage.urls import describe


class Lease:
    """A process's right to serve from a database. It may lapse and come back, or end for good."""

    def __init__(self, url: URL) -> None:
        self.name = describe(url)
        self.fence: int | None = None  # the key of the PostgreSQL lock that every write requires
        self.checks: set[Callable[[], Awaitable[None]]] = set()  # run at each check of the lock
        self.error: StorageError | None = None
        self.interrupted = asyncio.Event()
        self._settled = asyncio.Event()

    def lapse(self) -> None:
        """Suspend the lease, as another process may soon acquire the lock."""
        self._settled.clear()
        self.interrupted.set()

    def confirm(self) -> None:
        """Record that this process holds the lock."""
        if not self.error:
            self.interrupted.clear()
            self._settled.set()

    def end(self, error: StorageError) -> None:
        """End the lease permanently. The program stops with this error."""
        self.error = self.error or error
        self.interrupted.set()
        self._settled.set()

    async def wait_until_valid(self) -> bool:
        """Wait until the lease is confirmed or ended, and return whether it is valid."""
        await self._settled.wait()
        return self.error is None


# The store is opened deep inside `create_bot`, which takes only the config.
CURRENT: ContextVar[Lease | None] = ContextVar("hold", default=None)


def current_lease(url: URL) -> Lease | None:
    """Return the current lease if it is for this database."""
    lease = CURRENT.get()
    return lease if lease and lease.name == describe(url) else None
