"""A shard's claim when its connection is lost."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from bot.storage import instance_lock
from bot.storage.errors import StorageError, Unavailable
from bot.storage.instance_lock import ShardLocks, claim
from bot.storage.store import Store
from bot.storage.urls import parse_url
from tests.support.databases import sql
from tests.support.sample_rows import encounter, step
from tests.support.standin.server import until

HOLDERS = (
    "SELECT DISTINCT pid FROM pg_locks JOIN pg_database ON pg_database.oid = database "
    "WHERE datname = current_database() AND locktype = 'advisory'"
)


async def holders_become(url, wanted):
    async with asyncio.timeout(60):
        while not wanted(await sql(url, HOLDERS)):  # noqa: ASYNC110
            await asyncio.sleep(0.01)


async def cut(url):
    [(pid,)] = await sql(url, HOLDERS)
    await sql(url, f"SELECT pg_terminate_backend({pid})")
    await holders_become(url, lambda holders: (pid,) not in holders)


async def refused(url):
    try:
        async with claim(parse_url(url)):
            return False
    except StorageError as error:
        return "already running shard 0" in str(error)


@pytest.mark.parametrize("setting", ["idle_session_timeout", "idle_in_transaction_session_timeout"])
async def test_a_claim_outlasts_the_servers_idle_limits(postgres_url, monkeypatch, setting):
    monkeypatch.setattr(instance_lock, "INTERVAL", 600)
    url = parse_url(postgres_url)
    async with claim(url.update_query_dict({"options": f"-c {setting}=500"})):
        await sql(postgres_url, "SELECT pg_sleep(1)")
        assert await refused(postgres_url)


async def test_a_lost_claim_is_taken_again(postgres_url, monkeypatch):
    monkeypatch.setattr(instance_lock, "INTERVAL", 0.01)
    confirmed = []
    async with claim(parse_url(postgres_url)) as hold:
        await cut(postgres_url)
        monkeypatch.setattr(hold, "confirm", lambda: confirmed.append(True))
        await until(lambda: len(confirmed) > 1)
        assert await refused(postgres_url)


async def test_nothing_is_saved_between_the_loss_and_its_discovery(postgres_url, monkeypatch):
    monkeypatch.setattr(instance_lock, "INTERVAL", 600)
    async with claim(parse_url(postgres_url)), AsyncExitStack() as stack:
        store = await Store.open(postgres_url)
        stack.push_async_callback(store.close)
        await store.start(encounter(), step())
        await cut(postgres_url)
        async with claim(parse_url(postgres_url)):
            with pytest.raises(Unavailable, match="lost the claim"):
                await store.append(step(2))
        assert await store.steps(1) == [step()]


async def test_a_process_does_not_take_its_own_dead_connection_for_another(postgres_url):
    old, new = (ShardLocks(parse_url(postgres_url), (1, [0])) for _ in range(2))
    new.fence = old.fence
    async with AsyncExitStack() as stack:
        for locks in (old, new):
            stack.push_async_callback(locks.release)
            await locks.acquire()
        assert await refused(postgres_url)


async def test_a_silent_process_loses_its_shards_and_is_told(postgres_url, monkeypatch):
    monkeypatch.setattr(instance_lock, "LEASE", 1)
    silent = ShardLocks(parse_url(postgres_url), (1, [0]))
    await silent.acquire()
    monkeypatch.undo()
    await holders_become(postgres_url, lambda holders: not holders)
    async with claim(parse_url(postgres_url)):
        with pytest.raises(StorageError, match="another Preroll is now running shard 0"):
            await silent.acquire()
    await silent.release()
