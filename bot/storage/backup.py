"""A consistent copy of a SQLite database that may be in use."""

import os
import sqlite3
import tempfile
from contextlib import closing, suppress
from pathlib import Path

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
