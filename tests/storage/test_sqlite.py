import asyncio
import random
import sqlite3
from contextlib import closing

import pytest

from bot.storage import batch, sqlite
from bot.storage.errors import Unavailable
from bot.storage.records import Progress
from bot.storage.store import Store
from tests.support.databases import sql
from tests.support.sample_rows import encounter, step

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


@pytest.fixture
def driver(store):
    """The writer's own connection."""
    return sqlite._driver(store._database._connection)


async def test_waiting_writes_share_one_synced_commit(store, driver):
    said = []
    driver.set_trace_callback(said.append)
    await asyncio.gather(*(store.append(step(number)) for number in range(2, 200)))
    assert [said.count(each) for each in ("BEGIN IMMEDIATE", "COMMIT")] == [1, 1]
    assert driver.execute("PRAGMA journal_mode").fetchone() == ("wal",)


async def test_only_notes_skip_the_disk_sync(store, driver):
    said = []
    driver.set_trace_callback(said.append)
    store.note(1, Progress(1))
    await store._writer._task
    store.note(1, Progress(2))
    await store.append(step(2))
    syncs = [each.split()[-1] for each in said if each.startswith(("PRAGMA synchronous", "COMMIT"))]
    assert syncs == ["NORMAL", "COMMIT", "FULL", "COMMIT"]
    assert driver.execute("PRAGMA synchronous").fetchone() == (2,)


async def test_a_locked_file_changes_nothing_and_can_still_be_read(store, database_url, tmp_path, monkeypatch, caplog):
    monkeypatch.setattr(batch, "LOCK_PATIENCE", 0)
    with closing(sqlite3.connect(tmp_path / "preroll.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        store.note(1, Progress(1))
        with pytest.raises(Unavailable, match="locked by another program"):
            await store.append(step(2), ended=True)
        assert await store.latest(1) == (encounter(posted=1), step())
    assert caplog.records == []  # the note is not lost, and the step's maker has the error
    await store.append(step(2))
    assert await sql(database_url, "SELECT posted FROM encounters") == [(1,)]


async def test_a_full_disk_changes_nothing(store, driver):
    driver.execute("PRAGMA max_page_count = 1")
    with pytest.raises(Unavailable, match="disk is full") as caught:
        await store.append(step(2, state=b"secret" * 9000), ended=True)
    assert "secret" not in str(caught.value)
    assert await store.latest(1) == (encounter(), step())
    driver.execute("PRAGMA max_page_count = 100000")
    await store.append(step(2))
    assert await store.steps(1) == [step(), step(2)]


@pytest.mark.parametrize("size", [1500, 1800])
async def test_500_steps_take_under_two_megabytes(store, tmp_path, size):
    noise = random.Random(1).randbytes
    for number in range(2, 501):
        await store.append(step(number, report=noise(300), state=noise(size)))
        store.note(1, Progress(number))
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 1_900_000


async def test_a_late_step_takes_no_more_work_than_an_early_one(store, driver):
    async def work_for(number):
        instructions = []
        driver.set_progress_handler(lambda: instructions.append(1), 1)
        await store.append(step(number))
        driver.set_progress_handler(None, 1)
        return len(instructions)

    await asyncio.gather(*(store.append(step(number)) for number in range(2, 50)))
    early = [await work_for(number) for number in (50, 51)]  # the first may have a setting to change
    await asyncio.gather(*(store.append(step(number)) for number in range(52, 5000)))
    assert 0 < [await work_for(number) for number in (5000, 5001)][1] <= early[1]


async def test_a_second_store_may_share_the_file(store, database_url):
    second = await Store.open(database_url)
    await second.append(step(2))
    await second.close()
    assert await store.step(1, 2) == step(2)
