"""Backing up a SQLite database that is in use, also once its file has been moved or deleted."""

import os
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import URL

from bot.storage.driver_errors import error_code, translate_errors
from bot.storage.errors import StorageError


def copy_database(source: Path, target: Path, *, overwrite: bool = False) -> None:
    """Check the database's integrity and copy it to `target` atomically."""
    with translate_errors(URL.create("sqlite", database=str(source))), closing(sqlite3.connect(source)) as original:
        original.execute("BEGIN")  # one snapshot for both the check and the copy
        if original.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
            raise StorageError(f"The database {source} is damaged, so it was not copied; restore an earlier backup.")
        try:
            write_copy(original, target, overwrite=overwrite)
        except (OSError, sqlite3.Error) as error:
            cause = getattr(error, "strerror", None) or error_code(error)
            raise StorageError(f"Cannot write {target} ({cause}); check its folder and the free space.") from None


def write_copy(original: sqlite3.Connection, target: Path, *, overwrite: bool = False) -> None:
    """Copy a connection's database. Without `overwrite`, raise FileExistsError if `target` exists."""
    handle, name = tempfile.mkstemp(dir=target.parent, prefix=f"{target.name}.", suffix=".partial")
    os.close(handle)
    draft = Path(name)
    try:
        with closing(sqlite3.connect(draft)) as copy:
            original.backup(copy)
        if not overwrite:
            target.touch(exist_ok=False)
        draft.replace(target)
        _sync(target.parent)
    finally:
        draft.unlink(missing_ok=True)


def _sync(folder: Path) -> None:
    """Sync a folder, where the system allows it, so that a rename survives a power cut."""
    with suppress(OSError):
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


class RescueResult(NamedTuple):
    """The result of a rescue, with a message for the host."""

    message: str
    in_place: bool = False  # the data is complete at the original path


def identity(path: Path) -> tuple[int, int] | None:
    """Return the file's device and inode, or None if it does not exist."""
    try:
        found = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    return found.st_dev, found.st_ino


class OpenFiles:
    """Watches a connection's files. It never opens them, since closing one would drop SQLite's locks."""

    def __init__(self, file: Path, driver: sqlite3.Connection) -> None:
        driver.execute("PRAGMA schema_version").fetchall()  # the first read opens the log
        self._driver = driver
        self._file, self._wal, self._shm = file, Path(f"{file}-wal"), Path(f"{file}-shm")
        self._opened = {path: identity(path) for path in (self._file, self._wal, self._shm)}
        self._size = file.stat().st_size
        self._overwritten = False

    def in_place(self) -> bool:
        """Return whether a new connection would open the same files. This is thread-safe."""
        return self._ours(self._file) and self._ours(self._wal)

    def intact(self) -> bool:
        """Return whether a restart would find everything that has been committed."""
        try:
            found = self._file.stat()
            if (found.st_dev, found.st_ino) != self._opened[self._file] or not self._ours(self._wal):
                return False
        except OSError:
            return False
        # Copying an older backup over the file keeps its inode, so check the integrity if the file shrinks.
        if found.st_size < self._size and not self._passes_integrity_check():
            self._overwritten = True
        self._size = found.st_size
        return not self._overwritten

    def rescue(self) -> RescueResult:
        """Save the data without overwriting another file. This can be retried after an error."""
        file = self._file
        if self._overwritten:
            return RescueResult(
                f"The database {file} was overwritten while the bot ran, which damaged it; "
                "restore a backup now that the bot has stopped."
            )
        checkpointed = False
        with suppress(sqlite3.Error):  # this also completes a file that was moved away from its log
            checkpointed = not self._driver.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]
        if self._ours(file) and checkpointed:
            return RescueResult(
                f"{self._wal} was removed while the bot ran, but nothing is lost; start the bot again.", True
            )
        file.parent.mkdir(parents=True, exist_ok=True)
        copy = file.with_name(f"{file.name}.rescued-{time.strftime('%Y%m%d-%H%M%S')}")
        free = identity(file) is None and (identity(self._wal) is None or self._ours(self._wal))
        if not self._ours(file):
            for path in (self._wal, self._shm):  # they would corrupt the next database of that name
                if self._ours(path):
                    path.unlink(missing_ok=True)
        if free:
            with suppress(FileExistsError):
                write_copy(self._driver, file)
                return RescueResult(
                    f"The database {file} was deleted or moved while the bot ran, "
                    "so it was put back with nothing lost; start the bot again.",
                    True,
                )
        write_copy(self._driver, copy)
        kind = "lost its -wal file" if self._ours(file) else "was replaced"
        return RescueResult(
            f"The database {file} {kind} while the bot ran, so the bot's own data was saved as {copy}; "
            "restore that as a backup, or start the bot again to use what is there now."
        )

    def _ours(self, path: Path) -> bool:
        return identity(path) == self._opened[path]

    def _passes_integrity_check(self) -> bool:
        try:
            self._driver.execute("PRAGMA shrink_memory")
            return bool(self._driver.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)])
        except sqlite3.DatabaseError:
            return False
