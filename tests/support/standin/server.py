"""The stand-in itself: an HTTP server on a free loopback port."""

import asyncio
import json
import math
import socket
import struct
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, Self, TypeVar

from aiohttp import web

from tests.support.standin import payloads, rest
from tests.support.standin.faults import RESET, Call, Fault, Refused
from tests.support.standin.gateway import Gateway
from tests.support.standin.payloads import Json
from tests.support.standin.rate_limits import Limits
from tests.support.standin.records import PATIENCE, Channel, Interaction
from tests.support.standin.rest import Request

T = TypeVar("T")

_FIRST_GUILD = 2**38  # even, so that guild n is on shard n of two
_FIRST_CHANNEL = 800_000_000_000_000_000
_NO_LINGER = struct.pack("hh" if sys.platform == "win32" else "ii", 1, 0)


class StandIn:
    """Enough of Discord to play a fight. Without `limits`, it has no rate limits but those of a fault."""

    def __init__(self, limits: Limits | None = None) -> None:
        self.limits = limits
        self.round_trip = 0.0  # seconds; each event, request and response takes half
        self.upload_speed = math.inf  # bytes a second
        self._in_transit: set[asyncio.Task[None]] = set()
        self.uploads: dict[str, bytes] = {}  # members' files, by their place in a link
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
        app.router.add_get("/uploads/{key}", self._download)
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

    def add_channel(self, guild: int = 0, *, thread: bool = False, private: bool = False) -> Channel:
        """Add a channel to the server with this number. Ids depend only on the order of the calls."""
        channel = Channel(_FIRST_CHANNEL + len(self.channels), (_FIRST_GUILD + guild) << 22, thread, private=private)
        self.channels[channel.id] = channel
        return channel

    def direct(self, user: int) -> Channel:
        """Return the channel of a member's direct messages."""
        return self.channels.setdefault(user, Channel(user, None))

    def fail(self, fault: Fault) -> Fault:
        self.faults.append(fault)
        return fault

    def upload(self, name: str, data: bytes) -> Json:
        """Store a member's file, and return it as an attachment payload."""
        self.uploads[key := str(len(self.uploads))] = data
        return payloads.attachment(name, len(data), f"http://127.0.0.1:{self.port}/uploads/{key}")

    def pass_time(self, seconds: float) -> None:
        """Make every token, nonce and message this much older."""
        messages = (message for channel in self.channels.values() for message in channel.messages.values())
        for each in (*self.interactions.values(), *messages):
            each.sent -= seconds  # type: ignore[attr-defined]

    async def add_to(self, thread: Channel) -> None:
        """Add the bot to a private thread, as an @mention there does."""
        assert thread.guild is not None
        thread.joined = True
        await self.gateway.session(thread.guild).dispatch("THREAD_CREATE", thread.payload())

    def prepare(self, event: Json) -> Interaction:
        """Create an interaction with a new id, without sending it."""
        id = payloads.snowflake()
        event = event | {"id": str(id), "token": f"token-{id}"}
        interaction = self.interactions[event["token"]] = Interaction(event, self.channels[int(event["channel_id"])])
        return interaction

    async def interact(self, event: Json) -> Interaction:
        """Send an interaction under a new id, without waiting for its answer."""
        await self.deliver(interaction := self.prepare(event))
        return interaction

    async def deliver(self, interaction: Interaction) -> None:
        """Put an interaction's event on the gateway, perhaps again."""
        session = self.gateway.session(int(interaction.event["guild_id"]))

        async def arrive() -> None:
            await _pause(self.round_trip / 2)
            await session.dispatch("INTERACTION_CREATE", interaction.event)

        if self.round_trip:
            self._in_transit.add(task := asyncio.create_task(arrive()))
            task.add_done_callback(self._in_transit.discard)
        else:
            await arrive()

    async def _download(self, incoming: web.Request) -> web.Response:
        data = self.uploads.get(incoming.match_info["key"])
        return web.Response(status=404) if data is None else web.Response(body=data)

    async def _serve(self, call: Call, incoming: web.Request) -> web.Response:
        try:
            request = await _read(call, incoming)
        except ConnectionError:  # the bot was killed in mid-request
            return web.Response(status=400)
        await _pause(self.round_trip / 2 + sum(map(len, request.files.values())) / self.upload_speed)
        response = await self._respond(request, incoming)
        await _pause(self.round_trip / 2)
        return response

    async def _respond(self, request: Request, incoming: web.Request) -> web.Response:
        self.calls[request.call] += 1
        if "token" not in request.path and incoming.headers.get("Authorization") != f"Bot {payloads.TOKEN}":
            return _refusal(Refused(401))
        channel = self._note(request)
        try:
            result = await self._attempt(request, channel)
            response = web.Response(status=204) if result is None else _json(result)
        except Refused as refused:
            if refused.status == RESET:
                _reset(incoming)
            response = _refusal(refused)
        finally:
            if channel:
                channel.touch()
        if self.limits:
            response.headers.update(self.limits.headers(request.call, channel.id if channel else None))
        return response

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
        if self.limits and "token" not in request.path:
            message = channel.messages.get(int(request.path.get("message", 0))) if channel else None
            age = time.perf_counter() - message.sent if message else 0.0
            self.limits.admit(request.call, channel.id if channel else None, age)
        content = request.body.get("data", request.body).get("content") or ""
        fault = next((f for f in self.faults if channel and f.matches(request.call, channel.id, content)), None)
        if fault:
            fault.hits.append(time.monotonic())
            if fault.gate:
                await fault.gate.wait()
            if fault.status is not None:
                if fault.applied:
                    self._apply(request, channel)
                raise Refused(fault.status, fault.code, errors=fault.errors)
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
        if request.call is Call.MEMBER:
            return payloads.member(int(request.path["member"]))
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


async def _pause(seconds: float) -> None:
    if seconds:  # even a sleep of 0 would add to what the benchmark times
        await asyncio.sleep(seconds)


async def _read(call: Call, incoming: web.Request) -> Request:
    files: dict[str, bytes] = {}
    body: Any
    if incoming.content_type == "multipart/form-data":
        form = await incoming.post()
        files = {part.filename: part.file.read() for part in form.values() if isinstance(part, web.FileField)}
        body = json.loads(str(form["payload_json"]))
    else:
        body = json.loads(await incoming.read() or "{}") if incoming.method != "GET" else dict(incoming.query)
    return Request(call, incoming.match_info, {"items": body} if isinstance(body, list) else body, files=files)


def _json(data: object, status: int = 200) -> web.Response:
    # discord.py wants this exact content type, and takes a 429 with no Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 stand-in"}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)


def _refusal(refused: Refused) -> web.Response:
    wait = {"retry_after": refused.wait, "global": refused.everywhere} if refused.status == 429 else {}
    fields = {path: {"_errors": [{"code": "INVALID", "message": text}]} for path, text in refused.errors.items()}
    body = {"code": refused.code, "message": "Refused by the stand-in", **wait}
    return _json(body | ({"errors": fields} if fields else {}), refused.status or 500)


def _reset(incoming: web.Request) -> None:
    if transport := incoming.transport:
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, _NO_LINGER)
        transport.abort()
