"""Why Discord refused a message, and the direct messages that tell the GM."""

from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto

import discord

from bot.delivery.api import Channels
from bot.delivery.failures import SEND_ERRORS
from bot.rules.core.state import FORMER_MEMBER
from bot.service.channel_state import Tasks
from bot.views.markup import tappable
from bot.views.posts import Post

PERMISSIONS = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
    "pin_messages": "Pin Messages",
}


class SendError(Enum):
    TRANSIENT = auto()  # worth trying again
    NO_ACCESS = auto()  # as in a private thread that the bot has not been added to
    FORBIDDEN = auto()
    LOCKED = auto()
    GONE = auto()
    FILTERED = auto()  # AutoMod blocked this message
    REJECTED = auto()  # this message was refused for an unknown reason


DENIED = (SendError.NO_ACCESS, SendError.FORBIDDEN)

_BY_CODE = {
    10003: SendError.GONE,
    50001: SendError.NO_ACCESS,
    **dict.fromkeys((50083, 160005), SendError.LOCKED),
    **dict.fromkeys((200000, 200001, 240000), SendError.FILTERED),
}
_BY_STATUS = {401: SendError.FORBIDDEN, 403: SendError.FORBIDDEN, 404: SendError.TRANSIENT}


def classify_error(error: BaseException) -> SendError:
    if not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status == 429:
        return SendError.TRANSIENT
    return _BY_CODE.get(error.code) or _BY_STATUS.get(error.status, SendError.REJECTED)


_LATER = "The fight is saved, and what is missing will be posted with its next step."
_SEE_STATUS = tappable("The fight is saved, and /status shows it.")
_EXPLANATIONS = {
    SendError.TRANSIENT: "Discord keeps failing to post in {}. " + _LATER,
    SendError.NO_ACCESS: "I have no access to {}. If it is a private thread, @mention me there to add me; "
    "otherwise give me View Channel (and Connect, in a voice channel). " + _LATER,
    SendError.FORBIDDEN: "I lack permission to post in {}: give me Send Messages "
    "(in a thread, Send Messages in Threads) and Embed Links. " + _LATER,
    SendError.LOCKED: "The thread {} is locked or archived, so I cannot post there. Unlock it. " + _LATER,
    SendError.GONE: "The channel {} has been deleted, so its fight cannot go on.",
    SendError.FILTERED: "AutoMod blocked a message of mine in {}. Unless it was an emote, a name may be the cause. "
    + _SEE_STATUS,
    SendError.REJECTED: "Discord would not take a message of mine in {}. " + _SEE_STATUS,
}


def explanation(failure: SendError, channel: int) -> str:
    """Return the GM's explanation, in Markdown."""
    return _EXPLANATIONS[failure].format(f"<#{channel}>")


def missing_permissions(granted: discord.Permissions, *, thread: bool) -> list[str]:
    unneeded = "send_messages" if thread else "send_messages_in_threads"
    return [label for name, label in PERMISSIONS.items() if name != unneeded and not getattr(granted, name)]


_CLOSED_FOR = 3600.0  # seconds; each 403 counts towards Discord's IP ban


class DirectMessages:
    def __init__(self, channels: Channels) -> None:
        self._channels, self._closed, self.tasks = channels, set[int](), Tasks()

    def write(self, members: Sequence[int], posts: Sequence[Post]) -> None:
        """Send in the background. A member who has disabled direct messages is skipped for an hour."""
        self.tasks.start(self._write(members, posts))

    async def _write(self, members: Sequence[int], posts: Sequence[Post]) -> None:
        for member in (member for member in members if member != FORMER_MEMBER and member not in self._closed):
            try:
                channel = await self._channels.direct(member)
                for post in posts:
                    await self._channels.send(channel, replace(post, pings=(member,)))  # or it would be silent
            except SEND_ERRORS as error:
                if classify_error(error) is not SendError.TRANSIENT:
                    self._close(member)

    def _close(self, member: int) -> None:
        async def reopen() -> None:
            self._closed.discard(member)

        self._closed.add(member)
        self.tasks.later(member, _CLOSED_FOR, reopen)
