"""PostgreSQL, which several processes can share."""

import asyncio
import os
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlencode

from sqlalchemy import URL, Connection, event, text
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.storage import migrate, queries
from bot.storage.batch import Batch, Refusals, apply
from bot.storage.driver_errors import explain, is_driver_error, translate_errors
from bot.storage.errors import StorageError, Unavailable, Uncertain
from bot.storage.lease import current_lease
from bot.storage.records import StepRow
from bot.storage.urls import FOR_ASYNCPG, TLS_FILES, describe, host_of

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


MIGRATION_LOCK = int.from_bytes(b"preroll")
FENCE_LOCKS = int.from_bytes(b"PRfn")
RECHECK_DELAYS = (0.0, 0.2, 0.8)
TIMEOUT = 10.0  # seconds after which a server that does not answer counts as gone

# The fence lock is free only if the instance lock has been lost. Without an instance lock it is null.
_TRANSACTION = text(
    f"SELECT txid_current(), pg_try_advisory_xact_lock_shared({FENCE_LOCKS}, :fence), "
    "set_config('lock_timeout', :patience, true)"
)
_OUTCOME = text("SELECT txid_status(:id)")


def engine_for(url: URL, *, connections: int = 1, timeout: float | None = None) -> AsyncEngine:
    """Create a pool that replaces dropped connections. `timeout` limits each statement."""
    if find_spec("asyncpg") is None:
        raise StorageError("PostgreSQL needs the asyncpg package; install Preroll with its postgres extra.")
    engine = create_async_engine(
        URL.create(url.drivername, host=host_of(url), database=url.database),  # only to name it in messages
        hide_parameters=True,
        pool_pre_ping=True,
        pool_size=connections,
        max_overflow=0,
        pool_timeout=TIMEOUT,
    )

    @event.listens_for(engine.sync_engine, "do_connect")
    def fill_in(_dialect: object, _record: object, _positional: object, named: dict[str, Any]) -> None:
        named.clear()
        named.update(arguments(url, TIMEOUT), command_timeout=timeout)

    return engine


@asynccontextmanager
async def connected(url: URL) -> AsyncIterator[AsyncConnection]:
    """Open a connection for a long task, with no timeout. The caller commits."""
    engine = engine_for(url)
    try:
        with translate_errors(url):
            async with engine.connect() as connection:
                yield connection
    finally:
        await engine.dispose()


class Postgres:
    """The PostgreSQL backend."""

    def __init__(self, url: URL) -> None:
        self._url = url
        self._fence = lease.fence if (lease := current_lease(url)) else None
        self._writer = engine_for(url, timeout=TIMEOUT)
        self.readers = engine_for(url, connections=4, timeout=TIMEOUT).execution_options(isolation_level="AUTOCOMMIT")

    async def migrate(self) -> None:
        """Bring the schema up to date. Of several processes starting at once, one does it and the rest wait."""
        async with connected(self._url) as connection, connection.begin():
            await connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": MIGRATION_LOCK})
            revision = await connection.run_sync(migrate.stored_revision)
            if not migrate.is_current(revision):
                if revision:
                    await connection.run_sync(migrate.require_convertible)
                await connection.run_sync(migrate.upgrade)

    async def commit(self, batch: Batch) -> Refusals:
        """Store a batch. If the response to COMMIT is lost, ask the server whether it committed."""
        with translate_errors(self._url):
            async with self._writer.connect() as connection:
                transaction, refusals = await connection.run_sync(_apply, batch, self._fence)
                failure = await _try_commit(connection)
        if failure:
            stored = [write.step for write, no in zip(batch.writes, refusals, strict=True) if write.step and not no]
            if not await self._committed(transaction, stored):
                raise explain(failure, self._url)
        return refusals

    async def wipe(self, at_leisure: bool) -> None:
        """Do nothing: autovacuum frees old rows for reuse, and VACUUM FULL would block every server's fights."""

    async def close(self) -> None:
        await self.readers.dispose()
        await self._writer.dispose()

    async def _committed(self, transaction: int, steps: list[StepRow]) -> bool:
        for delay in RECHECK_DELAYS:
            await asyncio.sleep(delay)
            with suppress(Unavailable), translate_errors(self._url):
                async with self.readers.connect() as connection:
                    outcome = await connection.scalar(_OUTCOME, {"id": transaction})
                    if outcome in ("committed", "aborted"):
                        # After a crash the server may give the same id to another transaction.
                        return outcome == "committed" and all([await _has_step(connection, step) for step in steps])
        raise Uncertain(f"The connection to the database {describe(self._url)} was lost while saving.")


def _apply(connection: Connection, batch: Batch, fence: int | None) -> tuple[int, Refusals]:
    transactions: list[int] = []

    def begin() -> None:
        values = {"fence": fence, "patience": str(batch.patience_ms)}
        transaction, unclaimed, _ = connection.execute(_TRANSACTION, values).one()
        if unclaimed:
            raise Unavailable("This process has lost the claim on its shards, and saves nothing until it has it back.")
        transactions.append(transaction)
        if not batch.durable:
            connection.exec_driver_sql("SET LOCAL synchronous_commit = off")

    refusals = apply(connection, batch, begin)
    return transactions[-1], refusals


async def _try_commit(connection: AsyncConnection) -> Exception | None:
    try:
        await connection.commit()
    except Exception as error:
        if not is_driver_error(error):
            raise
        await connection.invalidate()
        return error
    return None


async def _has_step(connection: AsyncConnection, step: StepRow) -> bool:
    row = (await connection.execute(queries.STEP, {"which": step.encounter, "number": step.number})).first()
    return row is not None and StepRow(*row) == step
