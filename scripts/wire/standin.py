"""The stand-in itself: an HTTP server on a free loopback port."""

import asyncio
import json
import socket
import struct
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, Self, TypeVar

from aiohttp import web

from . import payloads, rest
from .faults import RESET, Call, Fault, Refused
from .gateway import Gateway
from .payloads import Json
from .records import PATIENCE, Channel, Interaction
from .rest import Request

T = TypeVar("T")

_FIRST_GUILD = 2**38  # even, so that guild n is on shard n of two
_FIRST_CHANNEL = 800_000_000_000_000_000
_NO_LINGER = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)


class StandIn:
    """Enough of Discord to play a fight. It has no rate limits but those that a fault asks for."""

    def __init__(self) -> None:
        self.channels: dict[int, Channel] = {}
        self.gateway = Gateway(self.channels)
        self.interactions: dict[str, Interaction] = {}  # by token
        self.commands: list[Json] = []
        self.faults: list[Fault] = []
        self.calls = Counter[Call]()
        self.channel_calls = Counter[tuple[int, Call]]()
        self.port = 0

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=2**25)
        app.router.add_get("/gateway", self.gateway.connect)
        for call in Call:
            method, path = call.value.split()
            app.router.add_route(method, f"/api{path}", partial(self._serve, call))
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=2048).start()
        self.port = self._runner.addresses[0][1]
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._runner.cleanup()

    def add_channel(self, guild: int = 0, *, thread: bool = False) -> Channel:
        """A new channel in the server with this number. Ids depend only on the order of the calls."""
        channel = Channel(_FIRST_CHANNEL + len(self.channels), (_FIRST_GUILD + guild) << 22, thread)
        self.channels[channel.id] = channel
        return channel

    def direct(self, user: int) -> Channel:
        """A member's direct messages."""
        return self.channels.setdefault(user, Channel(user, None))

    def fail(self, fault: Fault) -> Fault:
        self.faults.append(fault)
        return fault

    async def interact(self, event: Json) -> Interaction:
        """Send an interaction under a new id, without waiting for its answer."""
        id = payloads.snowflake()
        event = event | {"id": str(id), "token": f"token-{id}"}
        interaction = self.interactions[event["token"]] = Interaction(event, self.channels[int(event["channel_id"])])
        await self.deliver(interaction)
        return interaction

    async def deliver(self, interaction: Interaction) -> None:
        """Put an interaction's event on the gateway, perhaps again."""
        session = self.gateway.session(int(interaction.event["guild_id"]))
        await session.dispatch("INTERACTION_CREATE", interaction.event)

    async def _serve(self, call: Call, incoming: web.Request) -> web.Response:
        try:
            request = await _read(call, incoming)
        except ConnectionError:  # the bot was killed in mid-request
            return web.Response(status=400)
        self.calls[call] += 1
        if "token" not in request.path and incoming.headers.get("Authorization") != f"Bot {payloads.TOKEN}":
            return _refusal(Refused(401))
        channel = self._note(request)
        try:
            result = await self._attempt(request, channel)
        except Refused as refused:
            if refused.status == RESET:
                _reset(incoming)
            return _refusal(refused)
        finally:
            if channel:
                channel.touch()
        return web.Response(status=204) if result is None else _json(result)

    def _note(self, request: Request) -> Channel | None:
        """Time and count a call, and find the channel that it concerns."""
        channel = self.channels.get(int(request.path.get("channel", 0)))
        if interaction := self.interactions.get(request.path.get("token", "")):
            channel, request.waited = interaction.channel, time.perf_counter() - interaction.sent
            interaction.seconds = interaction.seconds or request.waited
        if channel:
            self.channel_calls[channel.id, request.call] += 1
        return channel

    async def _attempt(self, request: Request, channel: Channel | None) -> Json | list[Json] | None:
        content = request.body.get("content") or ""
        fault = next((f for f in self.faults if channel and f.matches(request.call, channel.id, content)), None)
        if fault:
            fault.hits.append(time.monotonic())
            if fault.gate:
                await fault.gate.wait()
            if fault.status is not None:
                if fault.applied:
                    self._apply(request, channel)
                raise Refused(fault.status, fault.code)
        return self._apply(request, channel)

    def _apply(self, request: Request, channel: Channel | None) -> Json | list[Json] | None:
        if "token" in request.path:
            return rest.on_interaction(request, self.interactions[request.path["token"]])
        if channel:
            return rest.on_channel(request, channel)
        if "channel" in request.path:
            raise Refused(404, 10003)
        if request.call is Call.OPEN_DM:
            return self.direct(int(request.body["recipient_id"])).payload()
        if request.call is Call.SYNC:
            self.commands = [payloads.registered(command) for command in request.body["items"]]
        if request.call in (Call.SYNC, Call.COMMANDS):
            return self.commands
        return rest.on_account(request, f"ws://127.0.0.1:{self.port}/gateway")


async def until(found: Callable[[], T | None]) -> T:
    """Poll for a condition."""
    give_up = time.monotonic() + PATIENCE
    while not (result := found()):
        if time.monotonic() > give_up:
            raise TimeoutError
        await asyncio.sleep(0.01)
    return result


async def _read(call: Call, incoming: web.Request) -> Request:
    files: dict[str, bytes] = {}
    body: Any
    if incoming.content_type == "multipart/form-data":
        form = await incoming.post()
        files = {part.filename: part.file.read() for part in form.values() if isinstance(part, web.FileField)}
        body = json.loads(str(form["payload_json"]))
    else:
        body = json.loads(await incoming.read() or "{}")
    return Request(call, incoming.match_info, {"items": body} if isinstance(body, list) else body, files=files)


def _json(data: object, status: int = 200) -> web.Response:
    # discord.py wants this exact content type, and takes a 429 with no Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)


def _refusal(refused: Refused) -> web.Response:
    wait = {"retry_after": 0.2, "global": False} if refused.status == 429 else {}
    return _json({"code": refused.code, "message": "Refused by the stand-in", **wait}, refused.status or 500)


def _reset(incoming: web.Request) -> None:
    if transport := incoming.transport:
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _NO_LINGER)
        transport.abort()
