"""PostgreSQL, which several processes can share."""

import asyncio
from importlib.util import find_spec
from typing import Any

from sqlalchemy import URL, Connection, event, text
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from bot.storage import queries, schema
from bot.storage.batch import Batch, Refusals, apply
from bot.storage.driver_errors import explain, is_driver_error, translate_errors
from bot.storage.errors import StorageError, Unavailable, Uncertain
from bot.storage.lease import current_lease
from bot.storage.postgres_options import arguments
from bot.storage.records import StepRow
from bot.storage.upgrade_check import require_convertible
from bot.storage.urls import describe, host_of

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


class Postgres:
    """The PostgreSQL backend."""

    def __init__(self, url: URL) -> None:
        self._url = url
        self._fence = lease.fence if (lease := current_lease(url)) else None
        self._writer = engine_for(url, timeout=TIMEOUT)
        self.readers = engine_for(url, connections=4, timeout=TIMEOUT).execution_options(isolation_level="AUTOCOMMIT")

    async def migrate(self) -> None:
        """Bring the schema up to date. Of several processes starting at once, one does it and the rest wait."""
        engine = engine_for(self._url)
        try:
            with translate_errors(self._url):
                async with engine.begin() as connection:
                    await connection.execute(text("SELECT pg_advisory_xact_lock(:key)"), {"key": MIGRATION_LOCK})
                    revision = await connection.run_sync(schema.stored_revision)
                    if not schema.is_current(revision):
                        if revision:
                            await connection.run_sync(require_convertible)
                        await connection.run_sync(schema.upgrade)
        finally:
            await engine.dispose()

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
        """Release every connection."""
        await self.readers.dispose()
        await self._writer.dispose()

    async def _committed(self, transaction: int, steps: list[StepRow]) -> bool:
        for delay in RECHECK_DELAYS:
            await asyncio.sleep(delay)
            try:
                with translate_errors(self._url):
                    async with self.readers.connect() as connection:
                        outcome = await connection.scalar(_OUTCOME, {"id": transaction})
                        if outcome in ("committed", "aborted"):
                            # After a crash the server may give the same id to another transaction.
                            return outcome == "committed" and all([await _has_step(connection, step) for step in steps])
            except Unavailable:
                continue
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
