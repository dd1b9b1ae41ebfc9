"""A SQLite file that is taken from under an open store."""

import asyncio
import shutil
import sys
from contextlib import asynccontextmanager

import pytest

from bot.storage import backup, instance_lock
from bot.storage.backup import copy_database
from bot.storage.errors import StorageError, Unavailable, Uncertain
from bot.storage.instance_lock import claim
from bot.storage.store import Store
from bot.storage.urls import parse_url
from tests.support.databases import sql
from tests.support.sample_rows import encounter, step
from tests.support.standin.server import until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be removed")

MISHAPS = {
    "file deleted": lambda file: file.unlink(),
    "log deleted": lambda file: file.with_name("preroll.db-wal").unlink(),
    "all deleted": lambda file: [each.unlink() for each in file.parent.iterdir()],
    "folder deleted": lambda file: shutil.rmtree(file.parent),
    "file moved": lambda file: file.rename(file.with_name("moved.db")),
    "folder moved": lambda file: file.parent.rename(file.parent.with_name("moved")),
}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "data").mkdir()
    return tmp_path / "data" / "preroll.db"


@asynccontextmanager
async def running(file):
    async with claim(parse_url(f"sqlite:///{file}")) as hold:
        store = await Store.open(f"sqlite:///{file}")
        try:
            await store.start(encounter(), step())
            yield store, hold
        finally:
            await store.close()


async def numbers(file):
    assert await sql(f"sqlite:///{file}", "PRAGMA integrity_check") == [("ok",)]
    return [number for (number,) in await sql(f"sqlite:///{file}", "SELECT number FROM steps ORDER BY 1")]


@pytest.mark.parametrize("mishap", MISHAPS)
async def test_the_next_write_puts_the_data_back_and_is_the_last(file, mishap):
    with pytest.raises(StorageError, match=r"nothing (is )?lost; start the bot again"):
        async with running(file) as (store, hold):
            await store.latest(1)
            MISHAPS[mishap](file)
            await store.append(step(2))
            assert hold.error
            with pytest.raises(Unavailable):
                await store.append(step(3))
    assert await numbers(file) == [1, 2]


@pytest.mark.parametrize("idles", [True, False])
async def test_it_is_noticed_with_no_write(file, monkeypatch, idles):
    monkeypatch.setattr(instance_lock, "INTERVAL", 0.01 if idles else 600)
    with pytest.raises(StorageError, match="put back"):
        async with running(file) as (_, hold):
            shutil.rmtree(file.parent)
            if idles:
                await until(lambda: hold.error)
    assert await numbers(file) == [1]


async def test_a_read_makes_no_empty_file_in_its_place(file, monkeypatch):
    monkeypatch.setattr(instance_lock, "INTERVAL", 600)
    with pytest.raises(StorageError, match="put back"):
        async with running(file) as (store, _):
            file.unlink()
            with pytest.raises(Unavailable, match="removed or replaced"):
                await store.latest(1)
    assert await numbers(file) == [1]


async def test_a_file_put_in_its_place_is_left_alone(file, tmp_path):
    with pytest.raises(StorageError, match=r"was replaced .* saved as") as caught:
        async with running(file) as (store, _):
            copy_database(file, tmp_path / "backup.db")
            theirs = (tmp_path / "backup.db").read_bytes()
            await store.append(step(2))
            await store.latest(1)
            (tmp_path / "backup.db").replace(file)
            with pytest.raises(Uncertain):
                await store.append(step(3))
    [rescued] = file.parent.glob("*.rescued-*")
    assert (file.read_bytes(), str(rescued) in str(caught.value)) == (theirs, True)
    assert (await numbers(file), await numbers(rescued)) == ([1], [1, 2, 3])


async def test_an_older_backup_copied_over_it_is_noticed(file, tmp_path):
    with pytest.raises(StorageError, match="overwritten"):
        async with running(file) as (store, _):
            copy_database(file, tmp_path / "backup.db")
            for number in range(2, 40):
                await store.append(step(number, state=b"x" * 20_000))
            shutil.copyfile(tmp_path / "backup.db", file)
            with pytest.raises((Uncertain, Unavailable)):
                await store.append(step(40))


async def test_a_rescue_that_fails_is_tried_again(file, monkeypatch, caplog):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(instance_lock, "INTERVAL", 0.01)
    with pytest.raises(StorageError, match="put back"):
        async with running(file) as (store, hold):
            with monkeypatch.context() as patch:
                patch.setattr(backup, "write_copy", full)
                file.unlink()
                await until(lambda: caplog.messages)
                with pytest.raises(Unavailable):
                    await store.append(step(2))
                assert not hold.error
            await until(lambda: hold.error)
    assert (["only copy" in line for line in caplog.messages], await numbers(file)) == ([True], [1])


async def test_a_deleted_lock_is_taken_again(file, monkeypatch):
    monkeypatch.setattr(instance_lock, "INTERVAL", 0.01)
    lock = file.with_name("preroll.db.lock")
    async with running(file):
        await asyncio.to_thread(lock.unlink)
        await until(lock.exists)
        with pytest.raises(StorageError, match="already running"):
            async with claim(parse_url(f"sqlite:///{file}")):
                pass
