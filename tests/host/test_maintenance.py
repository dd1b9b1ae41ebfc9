import asyncio
import io
import shutil

import pytest

from bot.storage import maintenance
from bot.storage.emotes import Rewrite
from bot.storage.errors import WriteConflict
from bot.storage.instance_lock import claim
from bot.storage.records import CharacterRow, DraftRow, EmoteRow, ImportRow, PaceRow
from bot.storage.store import Store
from bot.storage.urls import parse_url
from tests.support.databases import sql
from tests.support.sample_rows import GUILD, encounter, party, rulebook, step

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
OTHER = GUILD + 1


@pytest.fixture
async def running(database_url, monkeypatch):
    """An open store with two servers' data, which the program is pointed at."""
    monkeypatch.setenv("DATABASE_URL", database_url)
    store = await Store.open(database_url)
    for id, guild, secret in ((1, GUILD, b"Wolfsbane"), (2, OTHER, b"Mandrake")):
        row, edition = rulebook(id, text=secret.decode(), guild=guild)
        await store.rulebooks.save(row, edition)
        await store.rulebooks.keep_draft(guild, 7, 8, secret.decode())
        await store.start(encounter(id, guild=guild, board=7).under(edition), step(of=id, state=secret * 500))
        await store.append(step(2, of=id, report=secret, due=0.1), ended=id == 2, pace=PaceRow(3, 0.7))
        await store.save_party(party(guild=guild, members=secret))
        await store.characters.save(CharacterRow(guild, 7, "ash", "Ash", 2, secret, secret.decode()))
        await store.save_import(ImportRow(id, 7, guild, 8, secret))
        await store.save_server_settings(guild, 1, secret)
        draft = DraftRow(id, 7, 8, guild, id, 1, "Ash", secret.decode(), plan=secret)
        await store.emotes.rewrite(Rewrite(added=[draft], emote=EmoteRow(id, 2, 7, secret.decode(), "9 10")))
    yield store
    await store.close()


async def everything(store, id, guild):
    reads = (store.latest(id), store.steps(id), store.parties(guild), store.server_settings(guild), store.pace(guild))
    reads += (store.rulebooks.listed(guild), store.rulebooks.draft(guild, 7, 8), store.characters.of(guild, 7))
    return [
        await read for read in (*reads, store.kept_import(id, 7), store.emotes.drafts(id, 7), store.emotes.emotes(id))
    ]


@on_sqlite
async def test_a_backup_taken_during_a_fight_restores(running, preroll, database_url, tmp_path):
    backup = asyncio.create_task(asyncio.to_thread(preroll, "backup", "safe.db"))
    number = 2
    while not backup.done():
        await running.append(step(number := number + 1))
    assert backup.result()[0] == 0
    assert [file.name for file in tmp_path.glob("safe*")] == ["safe.db"]
    played = await running.steps(1)
    await running.close()
    shutil.copy("safe.db", "preroll.db")
    restored = await Store.open(database_url)
    kept = await restored.steps(1)
    assert [row.name for row in await restored.characters.of(GUILD, 7)] == ["Ash"]
    await restored.append(step(len(kept) + 1))
    await restored.close()
    assert kept == played[: max(2, len(kept))]
    assert await sql(database_url, "PRAGMA integrity_check") == [("ok",)]


@on_sqlite
@pytest.mark.usefixtures("running")
@pytest.mark.parametrize(("target", "words"), [("preroll.db", "already exists"), ("nowhere/a.db", "Cannot write")])
def test_a_backup_needs_a_new_file(preroll, target, words):
    code, line = preroll("backup", target)
    assert (code, words in line) == (1, True)


@pytest.mark.parametrize("command", ["backup safe.db", "erase 1 --yes"])
def test_the_wrong_folder_is_not_mistaken_for_an_empty_database(preroll, command, tmp_path):
    code, line = preroll(*command.split())
    assert (code, "Cannot find" in line, list(tmp_path.iterdir())) == (1, True, [])


async def test_erasing_takes_one_server_and_leaves_no_trace(running, preroll, tmp_path):
    kept = await everything(running, 2, OTHER)
    code, line = await asyncio.to_thread(preroll, "erase", GUILD, "--yes")
    assert (code, "encounters: 1, parties: 1" in line) == (0, True)
    assert await everything(running, 1, GUILD) == [None, [], [], None, PaceRow(), [], None, [], None, [], []]
    assert await everything(running, 2, OTHER) == kept
    with pytest.raises(WriteConflict):
        await running.append(step(3))
    assert not any(b"Wolfsbane" in file.read_bytes() for file in tmp_path.iterdir())


async def test_erasing_counts_a_server_that_has_only_drafts(running, preroll):
    await running.emotes.rewrite(Rewrite(added=[DraftRow(3, 7, 8, OTHER + 1, 0, 0, "Ash", "a text")]))
    _, line = await asyncio.to_thread(preroll, "erase", OTHER + 1, "--yes")
    assert line.startswith("Erased server") and await running.emotes.drafts(3, 7) == []


async def test_erasing_waits_for_the_bot_to_be_stopped(running, preroll, database_url):
    kept = await everything(running, 1, GUILD)
    async with claim(parse_url(database_url)):
        code, line = await asyncio.to_thread(preroll, "erase", GUILD, "--yes")
    assert (code, "already running" in line, await everything(running, 1, GUILD)) == (1, True, kept)


async def test_erasing_lets_other_shards_run(preroll, postgres_url, monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", postgres_url)
    (tmp_path / "config.toml").write_text("[discord]\nshard_count = 2")
    async with claim(parse_url(postgres_url), (2, [1])):
        codes = [(await asyncio.to_thread(preroll, "erase", id << 22, "--yes"))[0] for id in (2, 3)]
    assert codes == [0, 1]


@on_sqlite
@pytest.mark.parametrize(("answer", "erased"), [("", False), ("no\n", False), ("Yes\n", True)])
async def test_erasing_asks_first(running, preroll, monkeypatch, answer, erased):
    monkeypatch.setattr("sys.stdin", io.StringIO(answer))
    code, _ = await asyncio.to_thread(preroll, "erase", GUILD)
    assert (code == 0, await running.latest(1) is None) == (erased, erased)


@on_sqlite
async def test_moving_copies_everything_once(running, preroll, postgres_url, monkeypatch):
    monkeypatch.setattr(maintenance, "_CHUNK", 3)
    code, line = await asyncio.to_thread(preroll, "move", postgres_url)
    assert (code, "encounters: 2, steps: 4, parties: 2" in line) == (0, True)
    moved = await Store.open(postgres_url)
    for server in ((1, GUILD), (2, OTHER)):
        assert await everything(moved, *server) == await everything(running, *server)
    await moved.close()
    code, line = await asyncio.to_thread(preroll, "move", postgres_url)
    assert (code, "already holds" in line) == (1, True)


@on_sqlite
@pytest.mark.usefixtures("running")
async def test_a_move_that_alters_a_value_is_rolled_back(preroll, postgres_url):
    await (await Store.open(postgres_url)).close()
    await sql(postgres_url, "ALTER TABLE steps ALTER at TYPE real")
    code, line = await asyncio.to_thread(preroll, "move", postgres_url)
    assert (code, "nothing was moved" in line) == (1, True)
    assert await sql(postgres_url, "SELECT * FROM encounters") == []


@on_sqlite
@pytest.mark.usefixtures("running")
async def test_moving_waits_for_the_bot_to_be_stopped(preroll, database_url, dead_port):
    async with claim(parse_url(database_url)):
        code, line = await asyncio.to_thread(preroll, "move", f"postgresql://127.0.0.1:{dead_port}/fights")
    assert (code, "already running" in line) == (1, True)
