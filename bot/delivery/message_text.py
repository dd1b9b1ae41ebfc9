"""The text of a member's message, as it reads on the screen."""

import re
from datetime import UTC, datetime

import discord

from bot.rules.parsing.names import clean_multiline

_EMOJI_OR_COMMAND = re.compile(r"<a?(:\w+:)\d+>|<(/[\w -]+):\d+>")
_TIMESTAMP = re.compile(r"<t:(\d{1,10})(?::[a-zA-Z])?>")


def text_of(message: discord.Message) -> str:
    """Return the text with names in place of ids, which mean nothing in the story. A system message has none."""
    if message.is_system():
        return ""
    text = _EMOJI_OR_COMMAND.sub(r"\1\2", message.clean_content)
    text = _TIMESTAMP.sub(lambda found: f"{datetime.fromtimestamp(int(found[1]), UTC):%Y-%m-%d %H:%M} UTC", text)
    return clean_multiline(text)
