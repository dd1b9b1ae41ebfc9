"""The gateway: shards that identify, and sessions that resume with the events they missed."""

import asyncio
import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from tests.support.standin import payloads
from tests.support.standin.payloads import Json
from tests.support.standin.records import Channel

_DISPATCH, _HEARTBEAT, _IDENTIFY, _RESUME, _INVALID_SESSION, _HELLO, _ACK = 0, 1, 2, 6, 9, 10, 11
_GUILDS_INTENT = 1


@dataclass(eq=False)
class Session:
    """One shard's login."""

    shard: int
    count: int
    socket: web.WebSocketResponse
    id: str = field(default_factory=lambda: str(payloads.snowflake()))
    frames: list[str] = field(default_factory=list)
    resumes: int = 0

    def serves(self, guild: int) -> bool:
        return (guild >> 22) % self.count == self.shard

    async def dispatch(self, name: str, data: Json) -> None:
        self.frames.append(json.dumps({"op": _DISPATCH, "t": name, "s": len(self.frames) + 1, "d": data}))
        with suppress(ConnectionError):  # the frame is kept for a resume
            await self.socket.send_str(self.frames[-1])


class Gateway:
    """Routes each event to the newest session of its server's shard."""

    def __init__(self, channels: Mapping[int, Channel]) -> None:
        self._channels = channels
        self.sessions: list[Session] = []

    def session(self, guild: int) -> Session:
        return next(session for session in reversed(self.sessions) if session.serves(guild))

    async def connect(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        with suppress(ConnectionError):
            await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 41250}})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._receive(socket, frame.json(), f"ws://{request.host}/gateway")
        return socket

    async def _receive(self, socket: web.WebSocketResponse, frame: Json, url: str) -> None:
        if frame["op"] == _HEARTBEAT:
            await asyncio.sleep(
                0.05
            )  # discord.py notes that it has sent a heartbeat only afterwards, on another thread
            await socket.send_json({"op": _ACK})
        elif frame["op"] == _IDENTIFY:
            await self._identify(socket, frame["d"], url)
        elif frame["op"] == _RESUME:
            await self._resume(socket, frame["d"])

    async def _identify(self, socket: web.WebSocketResponse, login: Json, url: str) -> None:
        shard, count = login.get("shard", (0, 1))
        session = Session(shard, count, socket)
        guilds: dict[int, list[Json]] = {}
        for channel in self._channels.values():
            if channel.guild and session.serves(channel.guild):
                guilds.setdefault(channel.guild, []).extend([] if channel.thread else [channel.payload()])
        ready = {
            "user": payloads.user(payloads.APPLICATION),
            "application": payloads.application(),
            "session_id": session.id,
            "resume_gateway_url": url,
            "shard": [shard, count],
            "guilds": [{"id": str(id), "unavailable": True} for id in guilds],
        }
        await session.dispatch("READY", ready)
        for id, channels in guilds.items() if login["intents"] & _GUILDS_INTENT else ():
            await session.dispatch("GUILD_CREATE", payloads.guild(id, channels))
        self.sessions.append(session)

    async def _resume(self, socket: web.WebSocketResponse, resume: Json) -> None:
        session = next((session for session in self.sessions if session.id == resume["session_id"]), None)
        if session is None:
            await socket.send_json({"op": _INVALID_SESSION, "d": False})
            return
        for frame in session.frames[resume["seq"] :]:
            await socket.send_str(frame)
        session.socket = socket
        session.resumes += 1
        await session.dispatch("RESUMED", {})
