"""The real client, with a gateway on loopback that comes and goes."""

import asyncio
import logging
import sys
from contextlib import asynccontextmanager
from types import SimpleNamespace

import discord
import pytest
import yarl
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from bot.app import create_bot
from bot.config import Config
from bot.host import serve as serve_module
from bot.host.errors import HostError
from bot.host.serve import serve
from bot.storage import instance_lock
from bot.storage.errors import StorageError
from bot.storage.instance_lock import claim
from bot.storage.urls import parse_url
from tests.storage.test_instance_lock import cut
from tests.support.certificates import certificate  # noqa: F401
from tests.support.databases import ADMIN_URL, sql
from tests.support.standin import payloads
from tests.support.standin.server import StandIn, until


@pytest.fixture
async def endpoint(monkeypatch, caplog):
    """The stand-in, whose gateway has the `fault` that a test gives it."""
    standin = StandIn()
    endpoint = SimpleNamespace(fault=None, attempts=0, sessions=standin.gateway.sessions)
    connect = standin.gateway.connect

    async def answer(request):
        endpoint.attempts += 1
        if endpoint.fault == "reset":
            request.transport.abort()
        elif endpoint.fault == "hangs up":
            socket = web.WebSocketResponse()
            await socket.prepare(request)
            return socket
        return web.Response(status=503) if endpoint.fault else await connect(request)

    standin.gateway.connect = answer
    caplog.set_level(logging.INFO, "bot")
    monkeypatch.setattr(serve_module, "LONGEST_WAIT", 0.01)
    monkeypatch.setattr(discord.Client, "before_identify_hook", lambda *_, **__: asyncio.sleep(0))
    async with standin:
        address = yarl.URL(f"ws://127.0.0.1:{standin.port}/gateway")
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{standin.port}/api")
        monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", address)
        yield endpoint


@asynccontextmanager
async def serving(url="sqlite:///preroll.db", shards=1):
    config = Config(discord={"token": payloads.TOKEN, "shard_count": shards}, database={"url": url})
    task = asyncio.create_task(serve(config, create_bot))
    try:
        yield task
    finally:
        task.cancel()
        await asyncio.wait_for(task, 60)


def warnings(caplog):
    return [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize("fault", ["reset", "error", "hangs up"])
async def test_each_outage_is_one_line_and_its_end_another(endpoint, caplog, fault):
    async def outage(number):
        endpoint.attempts = 0
        await until(lambda: endpoint.attempts > 15)
        endpoint.fault = None
        await until(lambda: caplog.messages.count("Discord can be reached again.") == number)
        await until(lambda: sum(not session.socket.closed for session in endpoint.sessions) == 2)
        assert [line.startswith("Cannot reach Discord") for line in warnings(caplog)] == [True] * number

    endpoint.fault = fault
    async with serving(shards=2):
        await outage(1)
        endpoint.fault = fault
        await asyncio.gather(*(session.socket.close(code=4000) for session in endpoint.sessions))
        await outage(2)


async def test_a_long_outage_at_the_start_does_not_overflow_the_stack(endpoint, caplog, monkeypatch):
    monkeypatch.setattr(serve_module, "LONGEST_WAIT", 0)
    endpoint.fault = "error"
    async with serving():
        await until(lambda: endpoint.attempts > sys.getrecursionlimit())
        endpoint.fault = None
        await until(lambda: endpoint.sessions)
    assert len(warnings(caplog)) == 1


@pytest.mark.parametrize("connected", [False, True])
async def test_the_bot_can_be_stopped_during_an_outage(endpoint, caplog, connected):
    endpoint.fault = None if connected else "reset"
    async with serving():
        if connected:
            await until(lambda: endpoint.sessions)
            endpoint.fault = "reset"
            await endpoint.sessions[0].socket.close(code=4000)
        await until(lambda: endpoint.attempts > 6)
    assert (caplog.messages[-1], len(warnings(caplog))) == ("Stopped.", 1)


def test_the_wait_grows_to_a_minute_and_starts_afresh():
    outage, waits = serve_module.Outage(), []
    for _ in range(2000):
        outage.failed(0, OSError())
        waits.append(outage.delay())
    outage.connected(0)
    assert (waits[0] <= 2, min(waits[5:]) >= 30, max(waits) <= 60, outage.delay() <= 2) == (True,) * 4


@pytest.mark.parametrize(
    ("platform", "words"), [("darwin", "Install Certificates.command"), ("linux", "ca-certificates")]
)
async def test_a_bad_certificate_is_not_blamed_on_the_internet(certificate, monkeypatch, platform, words):  # noqa: F811
    server = Server(web.Application())
    await server.start_server(ssl=certificate.context)
    monkeypatch.setattr(discord.http.Route, "BASE", f"https://127.0.0.1:{server.port}")
    monkeypatch.setattr("bot.host.errors.sys", SimpleNamespace(platform=platform))
    with pytest.raises(HostError, match=f"Cannot verify Discord's certificate; .*{words}"):
        await serve(Config(discord={"token": payloads.TOKEN}), create_bot)
    await server.close()


async def test_a_bot_without_its_database_leaves_discord(endpoint, postgres_url, monkeypatch, caplog):
    monkeypatch.setattr(instance_lock, "INTERVAL", 0.05)
    monkeypatch.setattr(instance_lock, "GRACE", 2)
    name = parse_url(postgres_url).database
    async with serving(postgres_url) as bot:
        await until(lambda: endpoint.sessions)
        await sql(ADMIN_URL, f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        await sql(ADMIN_URL, f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '{name}'")
        await until(lambda: "Left Discord" in caplog.text and endpoint.sessions[-1].socket.closed)
        await sql(ADMIN_URL, f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        await until(lambda: not endpoint.sessions[-1].socket.closed)
        assert (bot.done(), "Traceback" in caplog.text) == (False, False)


async def test_a_bot_whose_shard_was_taken_stops(endpoint, postgres_url, monkeypatch):
    taken = asyncio.Event()
    monkeypatch.setattr(instance_lock, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": lambda _: pause()}))

    async def pause():
        await taken.wait()
        await asyncio.sleep(0.01)

    with pytest.raises(StorageError, match="another Preroll is now running shard 0"):
        async with serving(postgres_url) as bot:
            await until(lambda: endpoint.sessions)
            await cut(postgres_url)
            async with claim(parse_url(postgres_url)):
                taken.set()
                await until(bot.done)
    await until(lambda: endpoint.sessions[0].socket.closed)
