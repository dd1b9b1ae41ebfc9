"""The uses of discord.py's private API. Reconnection is tested in tests/host/test_gateway.py."""

import asyncio
import contextlib
import json
import re
from pathlib import Path
from types import SimpleNamespace

import aiohttp
import discord
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

import bot
from bot.delivery import api
from bot.views.posts import Post

USER = {"id": "1", "username": "Ana", "discriminator": "0", "avatar": None}
MESSAGE = {"id": "7", "content": "", "embeds": [], "pinned": False}
PRIVATE_API = re.compile(
    r"discord\.(?:http|gateway|shard|state|backoff|webhook)\b|discord\.utils\._|\.http\b|VoiceClient"
    r"|\b(?:interaction|client|bot|member|user|guild|channel|message|tree)\._[a-z]"
)


def response(body, status=200):
    headers = {"Content-Type": "application/json", "Via": "test"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


@pytest.fixture
async def server(monkeypatch):
    """A logged-in client, and a loopback server that gives the queued `responses` and records the `bodies`."""
    state = SimpleNamespace(responses=[response(USER)], bodies=[], client=discord.Client(intents=discord.Intents()))

    async def handle(request):
        state.bodies.append(await request.read())
        return state.responses.pop(0)

    app = web.Application(client_max_size=2**24)
    app.router.add_route("*", "/{path:.*}", handle)
    async with Server(app) as running, state.client:
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{running.port}")
        await state.client.http.static_login("token")
        state.bodies.clear()
        yield state


def test_no_other_module_uses_the_private_api():
    users = [path for path in Path(bot.__file__).parent.rglob("*.py") if PRIVATE_API.search(path.read_text("utf-8"))]
    assert users == [Path(api.__file__)]


async def test_a_message_is_sent_as_unescaped_text(server):
    server.responses.append(response(MESSAGE))
    assert (await api.Channels(server.client).send(2, Post("Zoë"))).id == 7
    assert "Zoë".encode() in server.bodies[0]


async def test_a_message_with_a_file_keeps_its_nonce_and_unescaped_text(server):
    server.responses.append(response(MESSAGE))
    assert (await api.Channels(server.client).send(2, Post("Zoë", files={"a.txt": b"data"}), "n1")).id == 7
    assert all(part.encode() in server.bodies[0] for part in ("Zoë", '"enforce_nonce":true', 'filename="a.txt"'))


async def test_a_request_is_not_cancelled_during_a_global_rate_limit(server, monkeypatch):
    limited = asyncio.Event()

    async def wait(tasks, timeout):  # noqa: ASYNC109
        """Time out as soon as the request is rate limited."""
        await limited.wait()
        return await asyncio.wait(tasks, timeout=0)

    def sleep(seconds):
        limited.set()
        return asyncio.sleep(seconds)

    monkeypatch.setattr(api, "asyncio", SimpleNamespace(**vars(asyncio) | {"wait": wait}))
    monkeypatch.setattr(discord.http, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": sleep}))
    server.responses += [response({"global": True, "retry_after": 0.05}, 429), response(MESSAGE)]
    with contextlib.suppress(TimeoutError):  # the retry itself may time out
        await api.Channels(server.client).send(2, Post("first"))
    assert server.client.http._global_over.is_set()


async def test_a_follow_up_is_not_retried_after_a_server_error(server):
    server.responses += [response({}, 500), response(MESSAGE)]
    assert "_session" in discord.Interaction.__slots__
    async with aiohttp.ClientSession() as session:
        token = api.InteractionApi(
            SimpleNamespace(id=1, application_id=2, channel_id=3, token="token", client=None, _session=session)
        )
        with pytest.raises(discord.DiscordServerError):
            await token.follow_up({"content": "once"}, Post("once"))
    assert len(server.bodies) == 1


async def test_roles_include_those_that_are_not_cached(server):
    state = server.client._connection
    guild = discord.Guild(data={"id": "2"}, state=state)
    member = discord.Member(data={"user": USER, "roles": ["5"], "flags": 0}, guild=guild, state=state)
    assert (member.roles, api.roles_of(member)) == ([], {5})


def test_voice_warnings_can_be_disabled(monkeypatch, caplog):
    for flag in ("warn_nacl", "warn_dave"):
        monkeypatch.setattr(discord.VoiceClient, flag, True)
    api.disable_voice_warnings()
    discord.Client(intents=discord.Intents(guilds=True))
    assert not caplog.messages


async def test_the_time_limit_of_an_upload_grows_with_its_size(server, monkeypatch):
    limits = []
    monkeypatch.setattr(api.asyncio, "timeout", lambda seconds: limits.append(seconds) or contextlib.nullcontext())
    async with aiohttp.ClientSession() as session:
        token = api.InteractionApi(
            SimpleNamespace(id=1, application_id=2, channel_id=3, token="t", client=None, _session=session)
        )
        for size in (0, 8_000_000):
            server.responses.append(response(MESSAGE))
            await token.fill({}, Post(files={"a.txt": b"a" * size}))
    assert list(filter(None, limits)) == [36, 536]
