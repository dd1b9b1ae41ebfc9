"""The options that providers put after a PostgreSQL URL, and which of them can be honoured."""

import re
from typing import Any

from sqlalchemy import URL

from bot.storage.errors import StorageError

SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
TLS_FILES = ("sslrootcert", "sslcert", "sslkey", "sslcrl")
_TLS_VERSIONS = ("TLSv1", "TLSv1.1", "TLSv1.2", "TLSv1.3")

# Each with the values that it may have, or none if it may have any.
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
    """Refuse what cannot be honoured, and move the options that are parts of the address into it."""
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
