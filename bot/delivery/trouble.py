"""Why Discord would not take a message, and what the GM is told about it."""

from enum import Enum, auto

import discord

PERMISSIONS = {
    "view_channel": "View Channel",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
    "pin_messages": "Pin Messages",
}

_CHANNEL_GONE = 10003
_THREAD_CLOSED = (50083, 160005)
_FILTERED = (200000, 200001, 240000)


class Trouble(Enum):
    PASSING = auto()  # worth trying again
    FORBIDDEN = auto()
    LOCKED = auto()
    GONE = auto()
    FILTERED = auto()  # this message, not the channel
    REJECTED = auto()  # likewise, for a reason that Discord does not give


def trouble_of(error: BaseException) -> Trouble:
    if not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status == 429:
        return Trouble.PASSING
    if error.code in _FILTERED:
        return Trouble.FILTERED
    if error.code in _THREAD_CLOSED:
        return Trouble.LOCKED
    if error.code == _CHANNEL_GONE:
        return Trouble.GONE
    return {401: Trouble.FORBIDDEN, 403: Trouble.FORBIDDEN, 404: Trouble.PASSING}.get(error.status, Trouble.REJECTED)


_LATER = "The fight is saved, and what is missing will be posted with its next step."
_SEE_STATUS = "The fight is saved, and /status shows it."
_EXPLANATIONS = {
    Trouble.PASSING: "Discord keeps failing to post in {}. " + _LATER,
    Trouble.FORBIDDEN: "I lack permission to post in {}: give me View Channel and Send Messages. " + _LATER,
    Trouble.LOCKED: "The thread {} is locked or archived, so I cannot post there. Unlock it. " + _LATER,
    Trouble.GONE: "The channel {} has been deleted, so its fight cannot go on.",
    Trouble.FILTERED: "AutoMod blocked a message of mine in {}. If a name is the cause, change it. " + _SEE_STATUS,
    Trouble.REJECTED: "Discord would not take a message of mine in {}. " + _SEE_STATUS,
}


def explanation(trouble: Trouble, channel: int) -> str:
    """Markdown, for the GM."""
    return _EXPLANATIONS[trouble].format(f"<#{channel}>")


def missing_permissions(granted: discord.Permissions, *, thread: bool) -> list[str]:
    unneeded = "send_messages" if thread else "send_messages_in_threads"
    return [label for name, label in PERMISSIONS.items() if name != unneeded and not getattr(granted, name)]
