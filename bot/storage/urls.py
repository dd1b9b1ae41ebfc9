"""Read database URLs, and name a database without its password."""

from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bot.storage.errors import StorageError

SQLITE = "sqlite+aiosqlite"
POSTGRES = "postgresql+asyncpg"
_DRIVERS = {"sqlite": SQLITE, SQLITE: SQLITE, "postgres": POSTGRES, "postgresql": POSTGRES, POSTGRES: POSTGRES}
_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
_FORMS = "The database URL must look like sqlite:///preroll.db or postgresql://user:password@host/name"


def parse_url(text: str) -> URL:
    """Check a URL and add the driver's name if it lacks one."""
    try:
        url = make_url(text.strip())
        url = url.set(drivername=_DRIVERS[url.drivername])
        sqlite_file(url)  # fails on a name that no file can have
    except (ArgumentError, KeyError, OSError, RuntimeError, ValueError):
        raise StorageError(f"{_FORMS}.") from None
    return _checked_sqlite(url) if url.drivername == SQLITE else _checked_postgres(url)


def _checked_sqlite(url: URL) -> URL:
    if url.host or url.username or url.query or url.database in (None, "", ":memory:"):
        raise StorageError(f"{_FORMS}.")
    return url


def _checked_postgres(url: URL) -> URL:
    # The rest of such a password would be taken for the host or the name, and shown in messages.
    if "@" in f"{url.host}{url.database}":
        raise StorageError(f"{_FORMS}, with any @ in the password written as %40.")
    if "sslmode" in url.query:  # hosting firms hand out libpq's spelling
        url = url.update_query_dict({"ssl": str(url.query["sslmode"])}).difference_update_query(["sslmode"])
    if set(url.query) - {"ssl"}:
        raise StorageError(f"{_FORMS}, with no options after it but sslmode.")
    if url.query.get("ssl", "prefer") not in _SSL_MODES:
        raise StorageError(f"The database URL's sslmode must be one of {', '.join(_SSL_MODES)}.")
    if not 0 <= (url.port or 0) <= 65535:
        raise StorageError("The database URL's port must be from 1 to 65535.")
    return url


def sqlite_file(url: URL) -> Path | None:
    """The file behind a SQLite URL; None for PostgreSQL."""
    return Path(url.database or "").expanduser().resolve() if url.get_backend_name() == "sqlite" else None


def describe(url: URL) -> str:
    """Name a database in a way that is safe to log."""
    return str(sqlite_file(url) or f"{url.database or 'postgres'} on {url.host or 'this machine'}")
