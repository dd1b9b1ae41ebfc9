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

MESSAGE_GONE = 10008


class Trouble(Enum):
    PASSING = auto()  # worth trying again
    NO_ACCESS = auto()  # as in a private thread that the bot has not been added to
    FORBIDDEN = auto()
    LOCKED = auto()
    GONE = auto()
    FILTERED = auto()  # this message, not the channel
    REJECTED = auto()  # likewise, for a reason that Discord does not give


DENIED = (Trouble.NO_ACCESS, Trouble.FORBIDDEN)

_BY_CODE = {
    10003: Trouble.GONE,
    50001: Trouble.NO_ACCESS,
    **dict.fromkeys((50083, 160005), Trouble.LOCKED),
    **dict.fromkeys((200000, 200001, 240000), Trouble.FILTERED),
}
_BY_STATUS = {401: Trouble.FORBIDDEN, 403: Trouble.FORBIDDEN, 404: Trouble.PASSING}


def trouble_of(error: BaseException) -> Trouble:
    if not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status == 429:
        return Trouble.PASSING
    return _BY_CODE.get(error.code) or _BY_STATUS.get(error.status, Trouble.REJECTED)


_LATER = "The fight is saved, and what is missing will be posted with its next step."
_SEE_STATUS = "The fight is saved, and /status shows it."
_EXPLANATIONS = {
    Trouble.PASSING: "Discord keeps failing to post in {}. " + _LATER,
    Trouble.NO_ACCESS: "I have no access to {}. If it is a private thread, @mention me there to add me; "
    "otherwise give me View Channel (and Connect, in a voice channel). " + _LATER,
    Trouble.FORBIDDEN: "I lack permission to post in {}: give me Send Messages (in a thread, Send Messages in Threads) "
    "and Embed Links. " + _LATER,
    Trouble.LOCKED: "The thread {} is locked or archived, so I cannot post there. Unlock it. " + _LATER,
    Trouble.GONE: "The channel {} has been deleted, so its fight cannot go on.",
    Trouble.FILTERED: "AutoMod blocked a message of mine in {}. Unless it was an emote, a name may be the cause. "
    + _SEE_STATUS,
    Trouble.REJECTED: "Discord would not take a message of mine in {}. " + _SEE_STATUS,
}


def explanation(trouble: Trouble, channel: int) -> str:
    """Markdown, for the GM."""
    return _EXPLANATIONS[trouble].format(f"<#{channel}>")


def missing_permissions(granted: discord.Permissions, *, thread: bool) -> list[str]:
    unneeded = "send_messages" if thread else "send_messages_in_threads"
    return [label for name, label in PERMISSIONS.items() if name != unneeded and not getattr(granted, name)]
