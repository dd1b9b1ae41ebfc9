"""The self-test's temporary messages: sending them, and deleting every one afterwards."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from bot.delivery.api import Channels, InteractionApi, Sent
from bot.delivery.dispatcher import Request
from bot.delivery.failures import MESSAGE_GONE, SEND_ERRORS, code_of, describe, may_have_arrived
from bot.views.markup import Text
from bot.views.posts import Post

T = TypeVar("T")

_DELETES_AT_ONCE = 4  # within the rate limit, and a lost connection costs one timeout for each batch
_PIN_NOTICE = "Discord's notice of the pin"


@dataclass(frozen=True, slots=True)
class _Message:
    label: str
    link: str
    delete: Callable[[], Awaitable[None]]


class ScratchMessages:
    def __init__(self, request: Request, channels: Channels) -> None:
        self._request, self._channels, self._caller = request, channels, request.caller
        self.label = ""  # of the check that is running
        self.ids: list[int] = []  # of the messages in the channel, oldest first
        self.left_behind: list[Text] = []
        self._messages: dict[int, _Message] = {}
        self._attempts = 0
        self._unconfirmed: dict[str, str] = {}  # the labels of posts that may have arrived, by their text
        self._pinned: int | None = None

    async def send(self, post: Post, *, repeat: bool = False) -> Sent:
        """Post in the channel. With `repeat`, reuse the previous nonce, as a retry does."""
        self._attempts += not repeat
        nonce = f"t{self._caller.interaction:x}{self._attempts:02x}"
        sent = await self._attempt(post, self._channels.send(self._caller.channel, post, nonce))
        self._add(sent.id, self.label)
        return sent

    async def follow_up(self, post: Post) -> int:
        """Post a public reply. The interaction's token can delete it even where the bot has no access."""
        message = await self._attempt(post, self._request.reply.public(post))
        self._add(message, self.label, partial(InteractionApi(self._request.interaction).delete, message))
        return message

    async def send_direct(self, post: Post) -> None:
        channel = await self._channels.direct(self._caller.member)
        message = (await self._channels.send(channel, post)).id
        link = f"https://discord.com/channels/@me/{channel}/{message}"
        self._messages[message] = _Message(self.label, link, partial(self._channels.delete, channel, message))

    async def pin(self, message: int) -> None:
        await self._channels.pin(self._caller.channel, message, pinned=True)
        self._pinned = message

    async def delete_all(self) -> list[str]:
        """Delete the messages, list in `left_behind` any that remain, and return Discord's errors."""
        await self._find_unknown()
        messages, errors = list(self._messages.values()), []
        for start in range(0, len(messages), _DELETES_AT_ONCE):
            errors += await asyncio.gather(*map(self._delete, messages[start : start + _DELETES_AT_ONCE]))
        return list(dict.fromkeys(filter(None, errors)))

    async def _attempt(self, post: Post, sending: Awaitable[T | None]) -> T:
        try:
            if (message := await sending) is None:
                raise TimeoutError  # Discord's response was lost
        except SEND_ERRORS as error:
            if may_have_arrived(error):
                self._unconfirmed[post.text] = self.label
            raise
        return message

    def _add(self, message: int, label: str, delete: Callable[[], Awaitable[None]] | None = None) -> None:
        if message not in self._messages:
            link = f"https://discord.com/channels/{self._caller.guild}/{self._caller.channel}/{message}"
            delete = delete or partial(self._channels.delete, self._caller.channel, message)
            self._messages[message] = _Message(label, link, delete)
            self.ids.append(message)

    async def _find_unknown(self) -> None:
        """Search the channel for the pin's notice and the unconfirmed posts. Other messages of the bot must stay."""
        history = []
        with suppress(*SEND_ERRORS):
            history = await self._channels.history(self._caller.channel, self._caller.interaction)
        for message in history:
            if self._pinned and message.notice_of == self._pinned:
                self._add(message.id, _PIN_NOTICE)
            elif message.text in self._unconfirmed:
                self._add(message.id, self._unconfirmed[message.text])
        if not history:
            labels = [*dict.fromkeys(self._unconfirmed.values()), *([_PIN_NOTICE] if self._pinned else [])]
            self.left_behind += (Text(f"{label}, if you see it in this channel") for label in labels)

    async def _delete(self, message: _Message) -> str | None:
        try:
            await message.delete()
        except SEND_ERRORS as error:
            if code_of(error) != MESSAGE_GONE:
                self.left_behind.append(Text(f"{message.label}: {message.link}"))
                return describe(error)
        return None
