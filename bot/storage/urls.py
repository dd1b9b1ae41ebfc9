"""Parse and validate database URLs and their options, and name a database without its password."""

import re
from pathlib import Path
from typing import Any

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from bot.storage.errors import StorageError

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
    if url.drivername == POSTGRES:
        return _checked_postgres(url, text)
    if url.host or url.username or url.query or url.database in (None, "", ":memory:"):
        raise StorageError(f"{_FORMS}.")
    return url


def _checked_postgres(url: URL, text: str) -> URL:
    # The rest of a password with an @ would be parsed as the host, name or an option, and shown in messages.
    after_user = text.partition("://")[2].partition(":")[2]
    in_an_option = re.search(r"[?&]\w*(password|user)=", f"{url.username}:{url.password}")
    if "@" in f"{url.host}{url.database}" or (url.password and after_user.count("@") > 1) or in_an_option:
        raise StorageError(f"{_FORMS}, with any @ in the password or an option written as %40.")
    url = checked_options(url)
    if not 0 <= (url.port or 0) <= 65535:
        raise StorageError("The database URL's port must be from 1 to 65535.")
    return url


def sqlite_file(url: URL) -> Path | None:
    """Return the file of a SQLite URL, or None for PostgreSQL."""
    return Path(url.database or "").expanduser().resolve() if url.get_backend_name() == "sqlite" else None


def host_of(url: URL) -> str:
    """Return the host name or socket folder. As in libpq, the `host` option takes precedence."""
    return str(url.query.get("host") or url.host or "")


def describe(url: URL) -> str:
    """Name a database in a way that is safe to log."""
    return str(sqlite_file(url) or f"{url.database or 'postgres'} on {host_of(url) or 'this machine'}")


SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
TLS_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")
_TLS_VERSIONS = ("TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3")

# Each option's allowed values; empty means any.
FOR_ASYNCPG: dict[str, tuple[str, ...]] = {
    **dict.fromkeys((*TLS_FILES, "sslpassword", "host", "passfile", "options", "application_name"), ()),
    "sslnegotiation": ("postgres", "direct"),
    "ssl_min_protocol_version": _TLS_VERSIONS,
    "ssl_max_protocol_version": _TLS_VERSIONS,
    "target_session_attrs": ("any", "primary", "read-write"),
}
_OURS = {
    **dict.fromkeys(("user", "password", "dbname", "port", "connect_timeout"), ()),
    "ssl": SSL_MODES,
    "sslmode": SSL_MODES,
    "channel_binding": ("disable", "prefer", "require"),
    "pgbouncer": ("true", "false"),
}
# These tune other clients, or ask for what happens anyway.
_IGNORED = {
    **dict.fromkeys(("keepalives", "keepalives_idle", "keepalives_interval", "keepalives_count"), ()),
    **dict.fromkeys(("connection_limit", "pool_timeout", "supa", "uselibpqcompat", "sslcompression"), ()),
    "gssencmode": ("disable", "prefer"),
    "schema": ("public",),
    "sslsni": ("1",),
}
_KNOWN = FOR_ASYNCPG | _OURS | _IGNORED
_PARTS = {"user": "username", "password": "password", "dbname": "database"}


def checked_options(url: URL) -> URL:
    """Reject unsupported options, and move the user, password, dbname and port options into the URL's own fields."""
    options = {name: _checked(name, value) for name, value in url.query.items()}
    if modes := [options.pop(name) for name in ("ssl", "sslmode") if name in options]:
        options["ssl"] = max(modes, key=SSL_MODES.index)
    parts: dict[str, Any] = url._asdict()
    parts |= {part: options.pop(name) for name, part in _PARTS.items() if name in options}
    if "port" in options:
        parts["port"] = int(options.pop("port"))
    parts["query"] = options
    return URL.create(**parts)


def _checked(name: str, value: str | tuple[str, ...]) -> str:
    if name not in _KNOWN:
        shown = f"the option {name}" if re.fullmatch(r"[A-Za-z_]{1,30}", name) else "an option"
        raise StorageError(
            f"The database URL has {shown}, which Preroll cannot honour; remove it if you can do without."
        )
    if not isinstance(value, str):
        raise StorageError(f"The database URL gives {name} twice; keep one.")
    if (allowed := _KNOWN[name]) and value not in allowed:
        raise StorageError(f"The database URL's {name} must be {'one of ' * (len(allowed) > 1)}{', '.join(allowed)}.")
    if name in ("port", "connect_timeout") and not re.fullmatch(r"[0-9]{1,6}", value):
        raise StorageError(f"The database URL's {name} must be a whole number.")
    return value
