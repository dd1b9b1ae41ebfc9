"""Read database URLs, and name a database without its password."""

import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bot.storage.errors import StorageError
from bot.storage.url_options import checked_options

SQLITE = "sqlite+aiosqlite"
POSTGRES = "postgresql+asyncpg"
_DRIVERS = {"sqlite": SQLITE, SQLITE: SQLITE, "postgres": POSTGRES, "postgresql": POSTGRES, POSTGRES: POSTGRES}
_FORMS = "The database URL must look like sqlite:///preroll.db or postgresql://user:password@host/name"


def parse_url(text: str) -> URL:
    """Check a URL and add the driver's name if it lacks one."""
    try:
        url = make_url(text.strip())
        url = url.set(drivername=_DRIVERS[url.drivername])
        sqlite_file(url)  # fails on a name that no file can have
    except (ArgumentError, KeyError, OSError, RuntimeError, ValueError):
        raise StorageError(f"{_FORMS}.") from None
    return _checked_sqlite(url) if url.drivername == SQLITE else _checked_postgres(url, text)


def _checked_sqlite(url: URL) -> URL:
    if url.host or url.username or url.query or url.database in (None, "", ":memory:"):
        raise StorageError(f"{_FORMS}.")
    return url


def _checked_postgres(url: URL, text: str) -> URL:
    # The rest of such a password would be taken for the host, the name or an option, and shown in messages.
    after_user = text.partition("://")[2].partition(":")[2]
    in_an_option = re.search(r"[?&]\w*(password|user)=", f"{url.username}:{url.password}")
    if "@" in f"{url.host}{url.database}" or (url.password and after_user.count("@") > 1) or in_an_option:
        raise StorageError(f"{_FORMS}, with any @ in the password or an option written as %40.")
    url = checked_options(url)
    if not 0 <= (url.port or 0) <= 65535:
        raise StorageError("The database URL's port must be from 1 to 65535.")
    return url


def sqlite_file(url: URL) -> Path | None:
    """The file behind a SQLite URL; None for PostgreSQL."""
    return Path(url.database or "").expanduser().resolve() if url.get_backend_name() == "sqlite" else None


def host_of(url: URL) -> str:
    """A server's name or its socket's folder. As in libpq, the option wins."""
    return str(url.query.get("host") or url.host or "")


def describe(url: URL) -> str:
    """Name a database in a way that is safe to log."""
    return str(sqlite_file(url) or f"{url.database or 'postgres'} on {host_of(url) or 'this machine'}")
