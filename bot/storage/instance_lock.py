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

from bot.storage.driver_errors import error_code, explain, plainly
from bot.storage.errors import StorageError, Unavailable
from bot.storage.lease import Lease, holding
from bot.storage.postgres import FENCE_LOCKS, SILENCE, engine_for
from bot.storage.rescue import identity
from bot.storage.store import Shards
from bot.storage.urls import describe, sqlite_file

LEASE = 60  # seconds of silence after which the server lets a claim go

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
    """One process's shards."""

    def __init__(self, url: URL, shards: tuple[int, Sequence[int]]) -> None:
        self.fence = secrets.randbits(31)
        self._url, self._shards = url, shards
        self._engine = engine_for(url, timeout=SILENCE).execution_options(isolation_level="READ COMMITTED")
        self._connection: AsyncConnection | None = None
        self._who = "Another Preroll is already running"
        self._advice = "stop it first"

    async def secure(self) -> None:
        """Renew the locks, or else take them. Raises Unavailable if that can be tried again."""
        if self._connection:
            with suppress(Unavailable), plainly(self._url):
                await self._connection.exec_driver_sql("SELECT 1")
                return
            await self._drop()
        try:
            with plainly(self._url):
                self._connection = await self._engine.connect()
                await self._take(self._connection)
        except BaseException:
            await self._drop()
            raise
        self._who = "This process lost its connection, and another Preroll is now running"
        self._advice = "run only one of the two"

    async def release(self) -> None:
        """Let go, so that the locks are free on return."""
        if self._connection:
            with suppress(Unavailable), plainly(self._url):  # a server that has gone holds no locks
                await self._connection.rollback()
        await self._drop()
        await self._engine.dispose()

    async def _drop(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(Unavailable), plainly(self._url):
                await connection.invalidate()
                await connection.close()

    async def _take(self, connection: AsyncConnection) -> None:
        count, mine = self._shards
        database = describe(self._url)
        for name, value in (("idle_in_transaction_session_timeout", f"{LEASE}s"), ("transaction_timeout", "0")):
            await connection.execute(_SET, {"name": name, "value": value})
        # Behind a proxy, the server may not have heard that this process's last connection is dead.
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
        await connection.execute(_LOCK, {"locks": FENCE_LOCKS, "key": self.fence})  # last, as it vouches for the rest


class FileLock:
    """An exclusive transaction on an empty database, which is a file lock that works alike on every system."""

    fence = None

    def __init__(self, url: URL, file: Path) -> None:
        self._url, self._file = url, file
        self._path = Path(f"{file}.lock")
        self._lock: sqlite3.Connection | None = None
        self._identity: tuple[int, int] | None = None

    async def secure(self) -> None:
        """Take the lock, or say who has it."""
        await self.release()
        with plainly(self._url):
            self._lock = sqlite3.connect(self._path, timeout=0, isolation_level=None)
        try:
            self._lock.execute("PRAGMA journal_mode = OFF")
            self._lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            if error_code(error) == "SQLITE_BUSY":
                raise StorageError(f"Another Preroll is already running on {self._file}; stop it first.") from None
            raise explain(error, self._url) from None
        self._identity = identity(self._path)

    async def mend(self) -> None:
        """Take the lock again if its file was deleted. If the folder has gone too, that is the store's to tell."""
        with suppress(OSError, Unavailable):
            if self._identity is None or identity(self._path) != self._identity:
                self._identity = None
                await self.secure()

    async def release(self) -> None:
        """Let go."""
        if self._lock:
            self._lock.close()


log = logging.getLogger(__name__)

INTERVAL = 1.0  # seconds between looks at the claim
GRACE = LEASE / 3  # seconds unconfirmed, which leaves time to be off Discord before the server lets the claim go


@asynccontextmanager
async def claim(url: URL, shards: Shards | None = None) -> AsyncIterator[Lease]:
    """Hold a whole SQLite file, or some shards of a PostgreSQL database. Leaving raises what ended the hold."""
    hold, file = Lease(url), sqlite_file(url)
    lock = FileLock(url, file) if file else ShardLocks(url, shards or (1, [0]))
    hold.fence = lock.fence
    try:
        await lock.secure()
        hold.confirm()
        keeper = asyncio.create_task(_keep(lock, hold), name="claim keeper")
        try:
            with holding(hold):
                yield hold
        finally:
            keeper.cancel()
            await asyncio.wait([keeper])
            if hold.error:
                raise hold.error from None
    finally:
        await lock.release()


async def _keep(lock: FileLock | ShardLocks, hold: Lease) -> None:
    try:
        await (_keep_file(lock, hold) if isinstance(lock, FileLock) else _keep_shards(lock, hold))
    except StorageError as error:
        hold.end(error)
    except Exception:
        log.exception("Looking after the claim failed.")
        hold.end(StorageError(f"The claim on the database {hold.name} cannot be kept; start the bot again."))


async def _keep_file(lock: FileLock, hold: Lease) -> None:
    while not hold.error:
        await asyncio.sleep(INTERVAL)
        for check in list(hold.checks):
            await check()
        if not hold.error:
            await lock.mend()


async def _keep_shards(locks: ShardLocks, hold: Lease) -> None:
    later = asyncio.get_running_loop().call_later
    deadline, told = later(GRACE, hold.lapse), False
    try:
        while True:
            await asyncio.sleep(INTERVAL)
            try:
                await locks.secure()
            except Unavailable as error:
                if not told:
                    log.warning("%s (the bot keeps trying).", str(error).removesuffix("."))
                told = True
                continue
            if told:
                log.info("The database %s is back, and this process still has its shards.", hold.name)
            deadline.cancel()
            deadline, told = later(GRACE, hold.lapse), False
            hold.confirm()
    finally:
        deadline.cancel()
