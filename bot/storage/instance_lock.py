"""Keep two bots from running the same servers. A claim ends with its process, however that dies."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from sqlalchemy import URL

from bot.storage.errors import StorageError, Unavailable
from bot.storage.file_lock import FileLock
from bot.storage.lease import Lease, holding
from bot.storage.shard_locks import LEASE, ShardLocks
from bot.storage.store import Shards
from bot.storage.urls import sqlite_file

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
