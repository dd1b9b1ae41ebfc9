"""What a server manager should do about each problem that the self-test finds."""

from collections.abc import Sequence

import discord

from bot.delivery.failures import MESSAGE_GONE
from bot.delivery.send_errors import PERMISSIONS, SendError, classify_error
from bot.text.phrases import listed

REPORT = "This looks like a fault in the bot. Please report it, and attach the file below."
CLOCK = (
    "The clock of the computer that runs me is {seconds:,.0f} seconds {direction}, so countdowns will be wrong. "
    "On Windows, open Settings → Time & language → Date & time, and press Sync now. Then restart the bot."
)
COMMANDS = (
    "Discord's list of my commands is out of date. Restart the bot, and then your Discord app. "
    "If that does not help, close any other copy of the bot that uses the same token."
)
NONCE = (
    "Discord kept both copies of a message that I sent twice, so after a lost connection a message may rarely show "
    "twice. Fights are not affected. The demo always does this; on a real server, please report it with the file below."
)
DIRECT_MESSAGES = (
    "I cannot send you direct messages, which is how a GM hears that I cannot post. "
    "Tap this server's name, and turn on Direct Messages (on a computer, under Privacy Settings)."
)
VANISHED = "Some of my messages vanished. If another bot moderates this channel, tell it to leave mine alone."
NOT_DELETED = "I could not delete the messages listed below. Delete them yourself; their buttons do nothing."

_EMPTY_MESSAGE = 50006  # which is what remains of an emote once Discord has dropped its embed
_CONNECTION = (
    "Discord did not answer in time. Check the internet connection of the computer that runs me, "
    "pause any downloads or streams on it, and run /selftest again."
)
_HOW_TO_GRANT = (
    "Right-click or long-press the channel (for a thread, its channel), open Edit Channel → Permissions, "
    "add me, and allow what is missing."
)
_TOKEN = "Discord no longer accepts my token. Restart the bot, which will ask for a new one."
_NOT_INVITED = "I am not a member of this server. Add me with the invite link that the bot prints when it starts."
_BY_CODE = {
    10004: _NOT_INVITED,
    MESSAGE_GONE: VANISHED,
    10015: _CONNECTION,
    10062: _CONNECTION,
    30003: "This channel has no room for another pin. Unpin a few messages, or play in another channel.",
    40060: "Something else answered for me. Close any other copy of the bot that uses the same token.",
}
_BY_KIND = {
    SendError.TRANSIENT: "Discord itself had trouble. Wait a few minutes, and run /selftest again.",
    SendError.NO_ACCESS: "I have no access to this channel. In a private thread, @mention me to add me. Elsewhere, "
    "open Edit Channel → Permissions, add me, and allow View Channel (and Connect, in a voice channel).",
    SendError.LOCKED: "This thread is locked or closed. Unlock it, or use another channel.",
    SendError.GONE: "The channel was deleted during the test. Run /selftest in another one.",
    SendError.FILTERED: "AutoMod blocked my message. Open Server Settings → AutoMod, "
    "and add my role to the exempt roles of each rule.",
    SendError.REJECTED: REPORT,
}


def grant(permissions: Sequence[str]) -> str:
    return f"I need {listed(permissions)} here.\n{_HOW_TO_GRANT}"


def for_error(error: BaseException, if_forbidden: str) -> str:
    """Return the advice for a failed request."""
    if not isinstance(error, discord.HTTPException):
        return _CONNECTION
    if error.code == _EMPTY_MESSAGE:
        return grant([PERMISSIONS["embed_links"]])
    if (kind := classify_error(error)) is SendError.FORBIDDEN:
        return if_forbidden if error.status == 403 else _TOKEN
    return _BY_CODE.get(error.code, _BY_KIND[kind])
