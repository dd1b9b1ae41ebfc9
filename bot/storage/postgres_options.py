"""Turn a checked PostgreSQL URL into asyncpg's arguments. It reads most of libpq's options itself."""

import os
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlencode

from sqlalchemy import URL

from bot.storage.errors import Unavailable
from bot.storage.urls import FOR_ASYNCPG, TLS_FILES, host_of

_POOLER_PORTS = (6432, 6543)
_VARIABLES = {
    "ssl": "PGSSLMODE",
    "channel_binding": "PGCHANNELBINDING",
    "ssl_min_protocol_version": "PGSSLMINPROTOCOLVERSION",
    "ssl_max_protocol_version": "PGSSLMAXPROTOCOLVERSION",
    **{name: f"PG{name.upper()}" for name in TLS_FILES},
}


def arguments(url: URL, timeout: float) -> dict[str, Any]:
    """Return asyncpg's connection arguments. The timeout, in seconds, applies if the URL sets none."""
    options = _options(url)
    found: dict[str, Any] = {"user": url.username, "password": url.password, "database": url.database or None}
    found["timeout"] = int(options.get("connect_timeout", 0)) or timeout
    for name in TLS_FILES:
        if name in options and (name, options[name]) != ("sslrootcert", "system"):
            options[name] = _readable(name, options[name])
    mode = _ssl_mode(options)
    if mode == "verify-full" and _uses_system_roots(options):
        found["ssl"] = _system_context(options)
    elif mode:
        found["ssl"] = mode
    address: dict[str, object] = {"port": url.port} if url.port else {}
    if url.host:
        address["host"] = f"[{url.host}]" if ":" in url.host and "%" not in url.host else unquote(url.host)
    found["dsn"] = "postgresql://?" + urlencode(address | {k: v for k, v in options.items() if k in FOR_ASYNCPG})
    if _pooled(url):  # the next statement may run on another connection, so none can be prepared ahead
        found |= {"statement_cache_size": 0, "prepared_statement_cache_size": 0, "prepared_statement_name_func": str}
    return found


def url_warning(url: URL) -> str | None:
    """Return a warning if a setting in the URL is implemented in another way."""
    if url.get_backend_name() == "postgresql" and _options(url).get("channel_binding") == "require":
        return (
            "The PostgreSQL driver has no channel binding, "
            "so the server's certificate and name are verified instead, as with sslmode=verify-full."
        )
    return None


def _options(url: URL) -> dict[str, str]:
    inherited = {name: value for name, variable in _VARIABLES.items() if (value := os.environ.get(variable))}
    return inherited | {name: str(value) for name, value in url.query.items()}


def _pooled(url: URL) -> bool:
    if "pgbouncer" in url.query:
        return url.query["pgbouncer"] == "true"
    return url.port in _POOLER_PORTS or "pooler." in host_of(url)


def _ssl_mode(options: dict[str, str]) -> str | None:
    if options.get("channel_binding") == "require" or options.get("sslrootcert") == "system":
        return "verify-full"
    mode = options.get("ssl")
    if "sslrootcert" in options and mode in (None, "allow", "prefer"):  # asyncpg would not look at it
        return "verify-ca"
    return mode


def _uses_system_roots(options: dict[str, str]) -> bool:
    if "sslrootcert" in options:
        return options["sslrootcert"] == "system"
    return not os.path.exists(os.path.expanduser("~/.postgresql/root.crt"))  # noqa: PTH110, PTH111 (these never raise)


def _system_context(options: dict[str, str]) -> ssl.SSLContext:
    context = ssl.create_default_context()
    context.set_alpn_protocols(["postgresql"])
    if "sslcert" in options:
        context.load_cert_chain(options["sslcert"], options.get("sslkey"), lambda: options.get("sslpassword", ""))
    if "sslcrl" in options:
        context.load_verify_locations(options["sslcrl"])
        context.verify_flags |= ssl.VERIFY_CRL_CHECK_CHAIN
    if version := options.get("ssl_min_protocol_version"):
        context.minimum_version = ssl.TLSVersion[version.replace(".", "_")]
    if version := options.get("ssl_max_protocol_version"):
        context.maximum_version = ssl.TLSVersion[version.replace(".", "_")]
    return context


def _readable(option: str, name: str) -> str:
    try:
        path = Path(name).expanduser()
        path.open("rb").close()
    except (OSError, RuntimeError, ValueError) as error:
        cause = getattr(error, "strerror", None) or "not a file's name"
        raise Unavailable(f"Cannot read the database's {option} file ({cause}); give its full path.") from None
    return str(path)
