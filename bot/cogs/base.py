"""What every cog shares."""

from enum import StrEnum

import discord
from discord import app_commands
from discord.ext import commands

from bot.delivery.api import SEND_ERRORS
from bot.delivery.dispatcher import Dispatcher
from bot.rules.core.errors import Refusal

AS = "Who acts; by default your character, or whoever is up"


class BaseCog(commands.Cog):
    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher

    def menus(self) -> list[app_commands.ContextMenu]:
        """Its commands on a message, which discord.py cannot find in a cog by itself."""
        return []


def choices(kind: type[StrEnum]) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=member.value, value=member.value) for member in kind]


def labelled(**labels: str) -> list[app_commands.Choice[str]]:
    """Choices whose labels say more than their values."""
    return [app_commands.Choice(name=label, value=value) for value, label in labels.items()]


def given(**options: int | str | None) -> dict[str, str]:
    """The options that were filled in, as a rule set's sheet takes them."""
    return {name: str(value) for name, value in options.items() if value is not None}


async def download(file: discord.Attachment) -> bytes:
    """Check its size first."""
    try:
        return await file.read()
    except SEND_ERRORS:
        raise Refusal("file_not_given") from None
