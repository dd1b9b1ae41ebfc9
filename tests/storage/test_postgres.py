import asyncio
from contextlib import suppress
from types import SimpleNamespace

import pytest

from bot.storage import postgres
from bot.storage.errors import StorageError, Unavailable, Uncertain
from bot.storage.instance_lock import claim
from bot.storage.store import Store
from bot.storage.urls import parse_url
from tests.support.sample_rows import encounter, step


class Cable:
    """A loopback relay to the server that breaks at the next COMMIT."""

    def __init__(self, url):
        self.url = url
        self.breaks = None  # "before" or "after" the server hears it
        self.stays_broken = False
        self.ends = []

    async def relay(self, reader, writer):
        server_reader, server_writer = await asyncio.open_connection(self.url.host, self.url.port or 5432)
        self.ends += [writer, server_writer]
        await asyncio.gather(self._pump(reader, server_writer, writer), self._pump(server_reader, writer, None))

    async def _pump(self, reader, writer, client):
        with suppress(ConnectionError):
            while data := await reader.read(65536):
                if client and self.breaks and b"COMMIT;" in data:
                    writer.write(data if self.breaks == "after" else b"")
                    self.breaks = None
                    client.close()
                    if self.stays_broken:
                        self.listener.close()
                        self.cut()
                    break
                writer.write(data)
        writer.close()

    def cut(self):
        for end in self.ends:
            end.close()


@pytest.fixture
async def relayed(postgres_url):
    cable = Cable(parse_url(postgres_url))
    cable.listener = await asyncio.start_server(cable.relay, "127.0.0.1", 0)
    url = cable.url.set(host="127.0.0.1", port=cable.listener.sockets[0].getsockname()[1], query={"ssl": "disable"})
    store = await Store.open(url.render_as_string(hide_password=False))
    await store.start(encounter(), step())
    yield SimpleNamespace(store=store, cable=cable)
    await store.close()
    cable.listener.close()
    cable.cut()


async def test_dropped_connections_are_replaced(relayed):
    await relayed.store.latest(1)
    relayed.cable.cut()
    await relayed.store.append(step(2))
    assert await relayed.store.step(1, 2) == step(2)


async def test_a_commit_whose_answer_was_lost_succeeds(relayed):
    relayed.cable.breaks = "after"
    await relayed.store.append(step(2))
    assert (relayed.cable.breaks, await relayed.store.step(1, 2)) == (None, step(2))


async def test_a_commit_that_never_arrived_is_unavailable(relayed):
    relayed.cable.breaks = "before"
    with pytest.raises(Unavailable):
        await relayed.store.append(step(2))
    assert await relayed.store.step(1, 2) is None


async def test_a_commit_that_cannot_be_checked_is_uncertain(relayed, monkeypatch):
    monkeypatch.setattr(postgres, "RECHECK_DELAYS", (0, 0))
    relayed.cable.breaks, relayed.cable.stays_broken = "after", True
    with pytest.raises(Uncertain):
        await relayed.store.append(step(2))
    for attempt in (relayed.store.append(step(3)), relayed.store.latest(1)):
        with pytest.raises(Unavailable, match="cannot be reached"):
            await attempt


@pytest.mark.parametrize(
    ("change", "words"),
    [({"username": "nobody", "password": "hunter2"}, "refused the user"), ({"database": "none"}, "does not exist")],
)
async def test_a_wrong_url_is_explained_without_its_password(postgres_url, change, words):
    with pytest.raises(Unavailable, match=words) as caught:
        await Store.open(parse_url(postgres_url).set(**change).render_as_string(hide_password=False))
    assert "hunter2" not in str(caught.value)


async def test_a_shard_has_one_process(postgres_url):
    url = parse_url(postgres_url)
    async with claim(url, (4, [0, 1])), claim(url, (4, [2])):
        for shards, words in (((4, [3, 1]), "shard 1"), (None, "shard_count 4")):
            with pytest.raises(StorageError, match=words):
                async with claim(url, shards):
                    pass
