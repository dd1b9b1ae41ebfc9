"""The stand-in's records of channels, messages and interactions."""

import asyncio
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TypeVar

from tests.support.standin import payloads
from tests.support.standin.faults import Refused
from tests.support.standin.payloads import Json

T = TypeVar("T")

DEADLINE = 3.0
TOKEN_LIFE, NONCE_LIFE = 900.0, 180.0
PATIENCE = 60.0  # bounds every wait; far more than a loaded machine needs
PRIVATE, SILENT = 64, 4096
BUTTON, MENU = 2, 3

_EDITABLE = ("content", "embeds", "components")


@dataclass(eq=False)
class Message:
    """One message from the bot."""

    data: Json
    private: bool = False
    thinking: bool = False
    pings: list[int] = field(default_factory=list)  # who was notified, in the order of the text
    known: list[int] = field(default_factory=list)  # whose mentions are sure to show a name
    silent: bool = False
    files: dict[str, bytes] = field(default_factory=dict)
    edits: int = 0
    sent: float = field(default_factory=time.perf_counter)
    showing: dict[tuple[int, str], str] = field(default_factory=dict)  # each member's last pick from each menu

    @property
    def id(self) -> int:
        return int(self.data["id"])

    @property
    def text(self) -> str:
        """The content and the words of its embeds."""
        parts = [part for embed in self.data["embeds"] for part in (embed, *embed.get("fields", ()))]
        words = [part[key] for part in parts for key in ("title", "description", "name", "value") if key in part]
        return "\n".join([self.data["content"], *words])

    def button(self, label: str) -> Json | None:
        """Return the button whose label starts with this text."""
        return next((each for each in self.components(BUTTON) if each.get("label", "").startswith(label)), None)

    def components(self, type: int) -> Iterator[Json]:
        return (each for row in self.data["components"] for each in row["components"] if each["type"] == type)

    def write(self, body: Json) -> None:
        """Validate a request's body, and copy the fields that it sets."""
        rows, embeds = body.get("components") or (), [each.get("description", "") for each in body.get("embeds") or ()]
        ids = [control["custom_id"] for row in rows for control in row["components"]]
        require(len(body.get("content") or "") <= 2000 and len(rows) <= 5 and len(set(ids)) == len(ids))
        require(sum(map(len, embeds)) <= 6000 and all(len(each) <= 4096 for each in embeds))
        self.data |= {key: body[key] or type(self.data[key])() for key in _EDITABLE if key in body}
        self.thinking = False
        if "content" in body:
            self.known = _pings(body)

    def edit(self, body: Json) -> None:
        """Apply an edit, which pings nobody and cannot change who sees the message."""
        self.write(body)
        self.edits += 1
        self.showing.clear()


@dataclass(eq=False)
class Channel:
    """A text channel, a thread or, with no guild, someone's direct messages."""

    id: int
    guild: int | None
    thread: bool = False
    archived: bool = False
    locked: bool = False
    deleted: bool = False
    forbidden: bool = False  # the bot may answer interactions here, and nothing else
    private: bool = False  # a thread that the bot can use only once it has `joined`
    joined: bool = False
    closed: bool = False  # direct messages that their member has turned off
    unreadable: bool = False  # the bot lacks Read Message History
    no_embeds: bool = False  # the bot lacks Embed Links, so its own posts and edits lose their embeds
    no_nonces: bool = False  # a repeated nonce makes a second message
    announces_pins: bool = False  # a pin adds Discord's notice to the history
    banned_word: str | None = None  # a word that AutoMod blocks
    messages: dict[int, Message] = field(default_factory=dict)
    nonces: dict[str, Message] = field(default_factory=dict)
    _changed: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def public(self) -> list[Message]:
        return [message for message in self.messages.values() if not message.private]

    @property
    def pinned(self) -> list[Message]:
        return [message for message in self.messages.values() if message.data["pinned"]]

    def payload(self) -> Json:
        if self.guild is None:
            return {"id": str(self.id), "type": 1, "recipients": [payloads.user(self.id)]}
        if self.thread:
            return payloads.thread(
                self.id, self.guild, archived=self.archived, locked=self.locked, private=self.private
            )
        return payloads.text_channel(self.id, self.guild)

    def create(self, body: Json) -> Message:
        """Add a message. Only a new public one pings, reopens a thread or is checked by AutoMod."""
        private = bool(body.get("flags", 0) & PRIVATE)
        message = Message(payloads.message(payloads.snowflake(), self.id) | {"flags": PRIVATE * private}, private)
        message.write(body)
        if not private:
            self._admit(message)
            message.pings, message.silent = _pings(body), bool(body.get("flags", 0) & SILENT)
        self.messages[message.id] = message
        self.touch()
        return message

    def find(self, id: int) -> Message:
        if id not in self.messages:
            raise Refused(404, 10008)
        return self.messages[id]

    def touch(self) -> None:
        """Wake whoever waits on this channel."""
        self._changed.set()

    async def until(self, found: Callable[[], T | None]) -> T:
        """Wait for something to appear here."""
        async with asyncio.timeout(PATIENCE):
            while not (result := found()):
                self._changed.clear()
                await self._changed.wait()
        return result

    def _admit(self, message: Message) -> None:
        if self.locked:
            raise Refused(403, 160005)
        if self.banned_word and self.banned_word in message.text:
            raise Refused(400, 200000)
        self.archived = False


@dataclass(eq=False)
class Interaction:
    """One command, press or pick, and the bot's responses."""

    event: Json
    channel: Channel
    sent: float = field(default_factory=time.perf_counter)
    seconds: float | None = None  # until the bot first tried to answer
    response: int | None = None  # the type of the accepted answer
    original: Message | None = None
    shown: Json | None = None  # a form, or autocomplete's choices
    replies: list[Message] = field(default_factory=list)

    @property
    def id(self) -> int:
        return int(self.event["id"])

    @property
    def late(self) -> bool:
        return self.seconds is None or self.seconds > DEADLINE

    @property
    def visible_replies(self) -> list[Message]:
        """The replies that have words or files, as opposed to a 'thinking' placeholder."""
        return [reply for reply in self.replies if not reply.thinking]

    async def tried(self) -> float:
        """Wait until the bot has tried to answer, and return the seconds that took."""
        return await self.channel.until(lambda: self.seconds)

    async def panel(self) -> Json:
        """Wait for a form, or for autocomplete's choices."""
        return await self.channel.until(lambda: self.shown)

    async def reply(self) -> Message:
        """Wait for the first reply."""
        return (await self.channel.until(lambda: self.visible_replies))[0]


def require(valid: object) -> None:
    if not valid:
        raise Refused(400, 50035)


def _pings(body: Json) -> list[int]:
    allowed = body.get("allowed_mentions") or {"parse": ["users"]}
    named = dict.fromkeys(int(id) for id in re.findall(r"<@!?(\d+)>", body.get("content") or ""))
    users = {int(id) for id in allowed.get("users", ())}
    return [id for id in named if id in users or "users" in allowed.get("parse", ())]
