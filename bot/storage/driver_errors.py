"""Turn drivers' errors into plain sentences.

A driver's own message can quote a password or a player's text, so it is never repeated.
"""

import sqlite3
import ssl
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
_UNREACHABLE = "cannot be reached; check that the server is running and that the URL is right"
_POOLED = "is behind a pooler in transaction mode; add pgbouncer=true to the options in the URL"
_BAD_OPTION = "cannot be used with the options in the URL; check their values"
_NO_ROOT = (
    "cannot be verified without its provider's root certificate; download that, "
    "and add sslrootcert=FILE to the options in the URL"
)
_UNTRUSTED = (
    "has a certificate that this machine does not trust; set sslrootcert in the URL to your provider's root "
    "certificate, or install the system's (on macOS, with Python's Install Certificates.command)"
)
_OUT_OF_DATE = "has a certificate that is out of date; check this machine's clock, or renew the certificate"
_WRONG_NAME = "has a certificate for another name; use that name in the URL, or sslmode=verify-ca"
_CERTIFICATES = {9: _OUT_OF_DATE, 10: _OUT_OF_DATE, 62: _WRONG_NAME, 64: _WRONG_NAME}  # by OpenSSL's code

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
    "08P01": "turned the connection down; check the user, password, name and options in the URL",
    "08": _UNREACHABLE,
    "22023": _BAD_OPTION,
    "25006": "is read-only; point the URL at the primary server",
    "26000": _POOLED,
    "3F000": "has no schema by the name in the URL's search_path; create it, or leave that option out",
    "28P01": "refused the user name or password in the URL",
    "28": "refused the user in the URL; check its name, and what the server asks of its address and TLS",
    "3D000": "does not exist; create it first",
    "42501": "does not let this user change its tables; make the user its owner",
    "42704": _BAD_OPTION,
    "42P05": _POOLED,
    "53100": _FULL,
    "53300": "has too many connections; raise its max_connections",
    "55P03": _LOCKED,
    "57": _UNREACHABLE,
}


def error_code(error: BaseException) -> str:
    """Return SQLite's error name or PostgreSQL's SQLSTATE, or an empty string."""
    cause = getattr(error, "orig", error)
    return str(getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or "")


def is_driver_error(error: BaseException) -> bool:
    """Return whether the error comes from the database, disk or network, rather than from a bug."""
    # asyncpg is optional, and its errors come unwrapped while connecting.
    from_asyncpg = type(error).__module__.startswith("asyncpg")
    return from_asyncpg or isinstance(error, SQLAlchemyError | sqlite3.Error | OSError)


def explain(error: BaseException, url: URL) -> Unavailable:
    """Build an error that states the problem and its fix."""
    code = error_code(error)
    cause = next((cause for start, cause in _CAUSES.items() if code.startswith(start)), None)
    if cause is None and not code and url.get_backend_name() == "postgresql":
        cause = _connection_problem(error)
    return Unavailable(f"The database {describe(url)} {cause or f'failed with {code or type(error).__name__}'}.")


def _connection_problem(error: BaseException) -> str:
    while cause := getattr(error, "orig", None):
        error = cause
    if isinstance(error, ssl.SSLCertVerificationError):
        return _CERTIFICATES.get(error.verify_code, _UNTRUSTED)
    if isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLEOFError):
        return "could not be connected with TLS; check the files given as sslrootcert, sslcert and sslkey"
    if isinstance(error, ConnectionError) and "rejected SSL upgrade" in str(error):
        return "does not offer TLS, which the URL asks for; turn it on at the server"
    match type(error).__name__:
        case "ClientConfigurationError":
            return _NO_ROOT if "root certificate" in str(error) else _BAD_OPTION
        case "TargetServerAttributeNotMatched":
            return _CAUSES["25006"]
    return _UNREACHABLE


@contextmanager
def translate_errors(url: URL) -> Iterator[None]:
    """Raise any driver error in the block as Unavailable."""
    try:
        yield
    except Exception as error:
        if is_driver_error(error):
            raise explain(error, url) from None
        raise
