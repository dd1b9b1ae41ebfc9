"""Bringing version 1.0's database up to date, or leaving it alone."""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

import pytest

from bot.service.steps import step_from
from bot.storage import migrate
from bot.storage.codec import decode_fight
from bot.storage.errors import StorageError
from bot.storage.store import Store


@pytest.fixture
def file(tmp_path):
    return shutil.copyfile(Path(__file__).with_name("format1.db"), tmp_path / "preroll.db")


def change(file, table, column, how):
    """Alter the JSON in one column of the table's second row, or its only one."""
    with closing(sqlite3.connect(file)) as database, database:
        row, data = database.execute(f"SELECT rowid, {column} FROM {table} LIMIT 2").fetchall()[-1]
        database.execute(f"UPDATE {table} SET {column} = ? WHERE rowid = ?", (how(data), row))


def with_key(data):
    return zlib.compress(json.dumps(json.loads(zlib.decompress(data)) | {"mana": 3}).encode())


@pytest.mark.parametrize(
    ("table", "column", "how"),
    [
        ("steps", "state", lambda data: data[:-9]),
        ("steps", "state", with_key),
        ("steps", "report", with_key),
        ("steps", "state", lambda data: zlib.compress(b"[]")),
        ("parties", "members", lambda data: b"nonsense"),
        ("servers", "settings", with_key),
    ],
)
async def test_a_database_that_cannot_be_converted_is_left_untouched_with_one_sentence(file, table, column, how):
    change(file, table, column, how)
    before = file.read_bytes()
    with pytest.raises(StorageError, match=r"cannot be upgraded because .* server 1400000000000000001 is damaged") as e:
        await Store.open(f"sqlite:///{file.as_posix()}")
    assert ". " not in str(e.value) and "\n" not in str(e.value)
    assert file.read_bytes() == before and list(file.parent.iterdir()) == [file]


async def test_an_upgrade_leaves_a_backup_and_converts_every_step(file):
    await (await Store.open(f"sqlite:///{file.as_posix()}")).close()
    kept = 'SELECT encounter, number, interaction, actor, at, "top", due FROM steps ORDER BY 1, 2'
    with closing(sqlite3.connect(file)) as new, closing(sqlite3.connect(f"{file}.schema-0001")) as old:
        assert new.execute(kept).fetchall() == old.execute(kept).fetchall()
        assert [each.execute("SELECT DISTINCT format FROM steps").fetchall() for each in (old, new)] == [[(1,)], [(3,)]]


@pytest.mark.parametrize("format", [1, 2])
async def test_each_converted_step_has_the_state_that_was_stored(tmp_path, monkeypatch, format):
    monkeypatch.setattr(migrate, "_PAGE", 4)
    file = shutil.copyfile(Path(__file__).with_name(f"format{format}.db"), tmp_path / "preroll.db")
    with closing(sqlite3.connect(file)) as old:
        stored = old.execute("SELECT encounter, number, state FROM steps").fetchall()
    store = await Store.open(f"sqlite:///{file.as_posix()}")
    try:
        for id, number, state in stored:
            encounter = await store.encounter(id)
            converted = step_from(encounter, await store.step(id, number)).fight
            assert converted == decode_fight(encounter.rules, state, format, encounter.book)
    finally:
        await store.close()
