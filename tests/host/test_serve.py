import asyncio
import json
import signal
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from subprocess import PIPE

import discord
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from bot.config import Config, ConfigError
from bot.host.errors import HostError
from bot.host.serve import serve
from bot.storage.errors import StorageError

CONFIG = Config(discord={"token": "made.up.token"})
USER = {"id": "1", "username": "Preroll", "discriminator": "0", "avatar": None}
APPLICATION = {"id": "1", "name": "", "description": "", "icon": None, "owner": USER, "verify_key": ""}
APPLICATION |= {"bot_public": True, "bot_require_code_grant": False}

# The real program around a client that never connects.
IDLE_PROGRAM = """
import asyncio, sys
sys.path.insert(0, sys.argv[1])
from bot import cli

class Idle:
    launch_shard = None

    async def start(self, token):
        print("started", flush=True)
        await asyncio.Event().wait()

    async def close(self):
        await asyncio.sleep(0.01)
        print("closed", flush=True)

cli._create_bot = lambda config: Idle()
sys.exit(cli.main([]))
"""


def plain_client(config):
    return discord.AutoShardedClient(intents=discord.Intents.none(), shard_count=1)


@pytest.mark.parametrize(
    ("status", "error", "words"),
    [(401, ConfigError, "token is not valid"), (503, HostError, "error 503")],
)
async def test_a_failed_login_is_one_sentence(monkeypatch, status, error, words):
    async def answer(request):
        body = json.dumps(APPLICATION if "applications" in request.path else USER).encode()
        return web.Response(status=status, body=body, content_type="application/json")

    app = web.Application()
    app.router.add_get("/{path:.*}", answer)
    async with Server(app) as server:
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{server.port}")
        with pytest.raises(error, match=words):
            await serve(CONFIG, plain_client)


async def test_no_network_is_one_sentence():
    with pytest.raises(HostError, match="Cannot reach Discord"):
        await serve(CONFIG, plain_client)


@asynccontextmanager
async def idle_program():
    root = Path(__file__).parents[2]
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", IDLE_PROGRAM, root, stdout=PIPE, stderr=PIPE)
    try:
        await asyncio.wait_for(process.stdout.readuntil(b"started"), 60)
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.communicate()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send these signals to one process")
@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
async def test_a_signal_closes_the_bot_and_exits_quietly(monkeypatch, number):
    monkeypatch.setenv("DISCORD_TOKEN", "made.up.token")
    async with idle_program() as process:
        process.send_signal(number)
        out, err = await asyncio.wait_for(process.communicate(), 60)
    assert (process.returncode, b"closed" in out, err) == (0, True, b"")


async def test_a_second_bot_is_refused_until_the_first_is_killed(monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "made.up.token")
    async with idle_program():
        with pytest.raises(StorageError, match="Another Preroll is already running"):
            await serve(CONFIG, plain_client)
    with pytest.raises(HostError, match="Cannot reach Discord"):
        await serve(CONFIG, plain_client)
