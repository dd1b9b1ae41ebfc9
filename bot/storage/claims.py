"""Keep two bots from running the same servers. A claim ends with its process, however that dies."""

import sqlite3
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.errors import StorageError, Unavailable
from bot.storage.faults import error_code, explain, plainly
from bot.storage.postgres import engine_for
from bot.storage.store import Shards
from bot.storage.urls import describe, sqlite_file

_SHARD_LOCKS = int.from_bytes(b"PRsh")
_COUNT_LOCKS = int.from_bytes(b"PRct")
_OTHER_COUNT = text(
    "SELECT objid FROM pg_locks JOIN pg_database ON pg_database.oid = database "
    "WHERE datname = current_database() AND locktype = 'advisory' AND classid = :locks AND objid <> :count"
)


@asynccontextmanager
async def claim(url: URL, shards: Shards | None = None) -> AsyncIterator[None]:
    """Hold a whole SQLite file, or some shards of a PostgreSQL database."""
    if file := sqlite_file(url):
        with _claim_file(url, file):
            yield
        return
    engine = engine_for(url).execution_options(isolation_level="AUTOCOMMIT")
    with plainly(url):
        connection = await engine.connect()
    try:
        with plainly(url):
            await _claim_shards(connection, shards or (1, [0]))
        yield
    finally:
        with suppress(Unavailable), plainly(url):  # a server that has gone holds no locks
            await connection.close()
        await engine.dispose()


@contextmanager
def _claim_file(url: URL, file: Path) -> Iterator[None]:
    # An exclusive transaction on an empty database is a file lock that works alike on every system.
    with plainly(url):
        lock = sqlite3.connect(f"{file}.lock", timeout=0, isolation_level=None)
    with closing(lock):
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error_code(error) == "SQLITE_BUSY":
                raise StorageError(f"Another Preroll is already running on {file}; stop it first.") from None
            raise explain(error, url) from None
        yield


async def _claim_shards(connection: AsyncConnection, shards: Shards) -> None:
    count, mine = shards
    database = describe(connection.engine.url)
    # By default the server would keep the locks of a machine that lost power for two hours.
    await connection.execute(text("SET tcp_keepalives_idle = 30"))
    await connection.execute(text("SET tcp_keepalives_interval = 5"))
    counting = {"locks": _COUNT_LOCKS, "count": count}
    await connection.execute(text("SELECT pg_advisory_lock_shared(:locks, :count)"), counting)
    if other := await connection.scalar(_OTHER_COUNT, counting):
        raise StorageError(f"Another Preroll is already running on {database} with shard_count {other}; stop it first.")
    for shard in mine:
        values = {"locks": _SHARD_LOCKS, "shard": shard}
        if not await connection.scalar(text("SELECT pg_try_advisory_lock(:locks, :shard)"), values):
            raise StorageError(f"Another Preroll is already running shard {shard} on {database}; stop it first.")
