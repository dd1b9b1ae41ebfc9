"""The locks on PostgreSQL that say which process has which shard.

They belong to a transaction that stays open. Unlike a session's, those work through a pooler, and the server itself
ends them when the process falls silent.
"""

import asyncio
import secrets
from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import URL, text
from sqlalchemy.ext.asyncio import AsyncConnection

from bot.storage.driver_errors import plainly
from bot.storage.errors import StorageError, Unavailable
from bot.storage.postgres import FENCE_LOCKS, SILENCE, engine_for
from bot.storage.urls import describe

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
