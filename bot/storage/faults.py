"""Turn drivers' errors into plain sentences.

A driver's own message can quote a password or a player's text, so only its error code is read.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import URL
from sqlalchemy.exc import SQLAlchemyError

from bot.storage.errors import Unavailable
from bot.storage.urls import describe

_LOCKED = "is locked by another program; close that program and try again"
_FULL = "cannot grow because its disk is full; free some space"
_DAMAGED = "is damaged or is not a Preroll database; restore it from a backup"
_UNWRITABLE = "cannot be opened for writing; check that its folder exists and that this user may write there"
_UNREACHABLE = "cannot be reached; check that the server is running and that database.url is right"

# Keyed by the start of SQLite's error name or of PostgreSQL's SQLSTATE.
_CAUSES = {
    "SQLITE_BUSY": _LOCKED,
    "SQLITE_LOCKED": _LOCKED,
    "SQLITE_FULL": _FULL,
    "SQLITE_CORRUPT": _DAMAGED,
    "SQLITE_NOTADB": _DAMAGED,
    "SQLITE_CANTOPEN": _UNWRITABLE,
    "SQLITE_READONLY": _UNWRITABLE,
    "SQLITE_PERM": _UNWRITABLE,
    "SQLITE_IOERR": "could not be read or written; check that its disk has space and is healthy",
    "08": _UNREACHABLE,
    "25006": "is read-only; point database.url at the primary server",
    "28": "refused the user name or password in database.url",
    "3D000": "does not exist; create it first",
    "42501": "does not let this user change its tables; make the user its owner",
    "53100": _FULL,
    "53300": "has too many connections; raise its max_connections",
    "55P03": _LOCKED,
    "57": _UNREACHABLE,
}


def error_code(error: BaseException) -> str:
    """SQLite's name or PostgreSQL's SQLSTATE for an error, or nothing."""
    cause = getattr(error, "orig", error)
    return str(getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or "")


def is_fault(error: BaseException) -> bool:
    """Whether the database, disk or network failed, as opposed to this program."""
    # asyncpg is optional, and its errors come unwrapped while connecting.
    from_asyncpg = type(error).__module__.startswith("asyncpg")
    return from_asyncpg or isinstance(error, SQLAlchemyError | sqlite3.Error | OSError)


def explain(error: BaseException, url: URL) -> Unavailable:
    """Say what is wrong with the database and what to do."""
    code = error_code(error)
    cause = next((cause for start, cause in _CAUSES.items() if code.startswith(start)), None)
    if cause is None and not code and url.get_backend_name() == "postgresql":
        cause = _UNREACHABLE
    return Unavailable(f"The database {describe(url)} {cause or f'failed with {code or type(error).__name__}'}.")


@contextmanager
def plainly(url: URL) -> Iterator[None]:
    """Raise any fault inside the block as Unavailable."""
    try:
        yield
    except Exception as error:
        if is_fault(error):
            raise explain(error, url) from None
        raise
