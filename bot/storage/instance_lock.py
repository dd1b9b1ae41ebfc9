"""Locks that keep two bots from running the same servers. A lock ends with its process, even after a crash."""

import asyncio
import logging
import secrets
import sqlite3
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.backup import identity
from bot.storage.driver_errors import error_code, explain, translate_errors
from bot.storage.errors import StorageError, Unavailable
from bot.storage.lease import CURRENT, Lease
from bot.storage.postgres import FENCE_LOCKS, TIMEOUT, engine_for
from bot.storage.store import Shards
from bot.storage.urls import describe, sqlite_file

LEASE = 60  # seconds of inactivity after which the server releases the locks

_SHARD_LOCKS = int.from_bytes(b"PRsh")
_COUNT_LOCKS = int.from_bytes(b"PRct")
_OWNER_LOCKS = int.from_bytes(b"PRme")
_HELD = (
    "FROM pg_locks JOIN pg_database ON pg_database.oid = database "
    "WHERE datname = current_database() AND locktype = 'advisory' AND classid = :locks"
)
_OTHER_COUNT = text(f"SELECT objid {_HELD} AND objid <> :key")
_END_OWN = text(f"SELECT pg_terminate_backend(pid) {_HELD} AND objid = :key")
_SET = text("SELECT set_config(name, :value, true) FROM pg_settings WHERE name = :name")  # if this version has it
_LOCK = text("SELECT pg_advisory_xact_lock(:locks, :key)")
_SHARE = text("SELECT pg_advisory_xact_lock_shared(:locks, :key)")
_TRY = text("SELECT pg_try_advisory_xact_lock(:locks, :key)")


class ShardLocks:
    """PostgreSQL advisory locks on one process's shards.

    They belong to a transaction that stays open. Unlike session locks, these work through a pooler, and the server
    releases them if the process stops responding.
    """

    def __init__(self, url: URL, shards: tuple[int, Sequence[int]]) -> None:
        self.fence = secrets.randbits(31)
        self._url, self._shards = url, shards
        self._engine = engine_for(url, timeout=TIMEOUT).execution_options(isolation_level="READ COMMITTED")
        self._connection: AsyncConnection | None = None
        self._who = "Another Preroll is already running"
        self._advice = "stop it first"

    async def acquire(self) -> None:
        """Renew or acquire the locks. Raises Unavailable if a retry may succeed."""
        if self._connection:
            with suppress(Unavailable), translate_errors(self._url):
                await self._connection.exec_driver_sql("SELECT 1")
                return
            await self._drop()
        try:
            with translate_errors(self._url):
                self._connection = await self._engine.connect()
                await self._take(self._connection)
        except BaseException:
            await self._drop()
            raise
        self._who = "This process lost its connection, and another Preroll is now running"
        self._advice = "run only one of the two"

    async def release(self) -> None:
        """Release the locks before returning."""
        if self._connection:
            with suppress(Unavailable), translate_errors(self._url):  # a server that has gone holds no locks
                await self._connection.rollback()
        await self._drop()
        await self._engine.dispose()

    async def _drop(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(Unavailable), translate_errors(self._url):
                await connection.invalidate()
                await connection.close()

    async def _take(self, connection: AsyncConnection) -> None:
        count, mine = self._shards
        database = describe(self._url)
        for name, value in (("idle_in_transaction_session_timeout", f"{LEASE}s"), ("transaction_timeout", "0")):
            await connection.execute(_SET, {"name": name, "value": value})
        # Behind a proxy, the server may not know that this process's previous connection is dead.
        own = {"locks": _OWNER_LOCKS, "key": self.fence}
        while (await connection.execute(_END_OWN, own)).first():  # noqa: ASYNC110
            await asyncio.sleep(0.1)
        await connection.execute(_LOCK, own)
        counting = {"locks": _COUNT_LOCKS, "key": count}
        await connection.execute(_SHARE, counting)
        if other := await connection.scalar(_OTHER_COUNT, counting):
            raise StorageError(f"{self._who} on {database} with shard_count {other}; {self._advice}.")
        for shard in mine:
            if not await connection.scalar(_TRY, {"locks": _SHARD_LOCKS, "key": shard}):
                raise StorageError(f"{self._who} shard {shard} on {database}; {self._advice}.")
        await connection.execute(_LOCK, {"locks": FENCE_LOCKS, "key": self.fence})  # last: it implies the others


class FileLock:
    """A portable file lock beside a SQLite file: an exclusive transaction on an empty database."""

    fence = None

    def __init__(self, url: URL, file: Path) -> None:
        self._url, self._file = url, file
        self._path = Path(f"{file}.lock")
        self._lock: sqlite3.Connection | None = None
        self._identity: tuple[int, int] | None = None

    async def acquire(self) -> None:
        """Acquire the lock, or raise StorageError if another process holds it."""
        await self.release()
        with translate_errors(self._url):
            self._lock = sqlite3.connect(self._path, timeout=0, isolation_level=None)
        try:
            self._lock.execute("PRAGMA journal_mode = OFF")
            self._lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error_code(error) == "SQLITE_BUSY":
                raise StorageError(f"Another Preroll is already running on {self._file}; stop it first.") from None
            raise explain(error, self._url) from None
        self._identity = identity(self._path)

    async def restore(self) -> None:
        """Acquire the lock again if its file was deleted. The store reports a missing folder."""
        with suppress(OSError, Unavailable):
            if self._identity is None or identity(self._path) != self._identity:
                self._identity = None
                await self.acquire()

    async def release(self) -> None:
        if self._lock:
            self._lock.close()


log = logging.getLogger(__name__)

INTERVAL = 1.0  # seconds between checks of the lock
GRACE = LEASE / 3  # seconds without renewal before leaving Discord, well before the server releases the locks


@asynccontextmanager
async def claim(url: URL, shards: Shards | None = None) -> AsyncIterator[Lease]:
    """Lock a SQLite file, or shards of a PostgreSQL database. On exit, raise any error that ended the lease."""
    lease, file = Lease(url), sqlite_file(url)
    lock = FileLock(url, file) if file else ShardLocks(url, shards or (1, [0]))
    lease.fence = lock.fence
    try:
        await lock.acquire()
        lease.confirm()
        keeper = asyncio.create_task(_maintain(lock, lease), name="claim keeper")
        token = CURRENT.set(lease)
        try:
            yield lease
        finally:
            CURRENT.reset(token)
            keeper.cancel()
            await asyncio.wait([keeper])
            if lease.error:
                raise lease.error from None
    finally:
        await lock.release()


async def _maintain(lock: FileLock | ShardLocks, lease: Lease) -> None:
    try:
        await (_maintain_file(lock, lease) if isinstance(lock, FileLock) else _maintain_shards(lock, lease))
    except StorageError as error:
        lease.end(error)
    except Exception:
        log.exception("Looking after the claim failed.")
        lease.end(StorageError(f"The claim on the database {lease.name} cannot be kept; start the bot again."))


async def _maintain_file(lock: FileLock, lease: Lease) -> None:
    while not lease.error:
        await asyncio.sleep(INTERVAL)
        for check in list(lease.checks):
            await check()
        if not lease.error:
            await lock.restore()


async def _maintain_shards(locks: ShardLocks, lease: Lease) -> None:
    later = asyncio.get_running_loop().call_later
    deadline, logged = later(GRACE, lease.lapse), False
    try:
        while True:
            await asyncio.sleep(INTERVAL)
            try:
                await locks.acquire()
            except Unavailable as error:
                if not logged:
                    log.warning("%s (the bot keeps trying).", str(error).removesuffix("."))
                logged = True
                continue
            if logged:
                log.info("The database %s is back, and this process still has its shards.", lease.name)
            deadline.cancel()
            deadline, logged = later(GRACE, lease.lapse), False
            lease.confirm()
    finally:
        deadline.cancel()
