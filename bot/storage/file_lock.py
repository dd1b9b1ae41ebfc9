"""The lock beside a SQLite file."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from sqlalchemy import URL

from bot.storage.driver_errors import error_code, explain, plainly
from bot.storage.errors import StorageError, Unavailable
from bot.storage.rescue import identity


class FileLock:
    """An exclusive transaction on an empty database, which is a file lock that works alike on every system."""

    fence = None

    def __init__(self, url: URL, file: Path) -> None:
        self._url, self._file = url, file
        self._path = Path(f"{file}.lock")
        self._lock: sqlite3.Connection | None = None
        self._identity: tuple[int, int] | None = None

    async def secure(self) -> None:
        """Take the lock, or say who has it."""
        await self.release()
        with plainly(self._url):
            self._lock = sqlite3.connect(self._path, timeout=0, isolation_level=None)
        try:
            self._lock.execute("PRAGMA journal_mode = OFF")
            self._lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error_code(error) == "SQLITE_BUSY":
                raise StorageError(f"Another Preroll is already running on {self._file}; stop it first.") from None
            raise explain(error, self._url) from None
        self._identity = identity(self._path)

    async def mend(self) -> None:
        """Take the lock again if its file was deleted. If the folder has gone too, that is the store's to tell."""
        with suppress(OSError, Unavailable):
            if self._identity is None or identity(self._path) != self._identity:
                self._identity = None
                await self.secure()

    async def release(self) -> None:
        """Let go."""
        if self._lock:
            self._lock.close()
