"""Ways to make the stand-in fail."""

import asyncio
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum


class Call(Enum):
    """The REST routes that the stand-in serves."""

    ME = "GET /users/@me"
    APPLICATION = "GET /oauth2/applications/@me"
    GATEWAY = "GET /gateway/bot"
    COMMANDS = "GET /applications/{application}/commands"
    SYNC = "PUT /applications/{application}/commands"
    ANSWER = "POST /interactions/{id}/{token}/callback"
    FOLLOW_UP = "POST /webhooks/{application}/{token}"
    EDIT_REPLY = "PATCH /webhooks/{application}/{token}/messages/{message}"
    DELETE_REPLY = "DELETE /webhooks/{application}/{token}/messages/{message}"
    POST = "POST /channels/{channel}/messages"
    HISTORY = "GET /channels/{channel}/messages"
    PIN = "PUT /channels/{channel}/messages/pins/{message}"
    UNPIN = "DELETE /channels/{channel}/messages/pins/{message}"
    FETCH = "GET /channels/{channel}/messages/{message}"
    EDIT = "PATCH /channels/{channel}/messages/{message}"
    DELETE = "DELETE /channels/{channel}/messages/{message}"
    MEMBER = "GET /guilds/{guild}/members/{member}"
    OPEN_DM = "POST /users/@me/channels"


class Refused(Exception):
    """An error response, with its HTTP status and Discord's error code."""

    def __init__(
        self, status: int, code: int = 0, wait: float = 0.2, everywhere: bool = False, errors: Mapping[str, str] = {}
    ) -> None:
        """`wait` and `everywhere` are a rate limit's `retry_after` and `global`. `errors` has a text for each field."""
        super().__init__(status, code)
        self.status, self.code, self.wait, self.everywhere = status, code, wait, everywhere
        self.errors = errors


RESET = 0  # in place of a status: drop the connection


@dataclass(eq=False)
class Fault:
    """A failure injected into one kind of call in one channel."""

    call: Call
    channel: int
    status: int | None = None  # with none, the call only waits for `gate`
    code: int = 0
    errors: Mapping[str, str] = field(default_factory=dict)  # what is wrong, by the path of a field
    times: float = math.inf
    words: str = ""  # only calls whose message holds these
    applied: bool = False  # the call takes effect, and only its answer is lost
    gate: asyncio.Event | None = None  # the call hangs until this is set
    hits: list[float] = field(default_factory=list)  # the time of each affected call

    def matches(self, call: Call, channel: int, content: str) -> bool:
        return call is self.call and channel == self.channel and self.words in content and len(self.hits) < self.times

    def clear(self) -> None:
        self.times = 0
        if self.gate:
            self.gate.set()
