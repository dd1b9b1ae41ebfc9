"""What every cog shares, and what a member did with a button, a menu or a form."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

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


@dataclass(frozen=True, slots=True)
class Press:
    details: list[str]  # the address, after its verb and encounter
    values: list[str]  # what was picked from a menu
    fields: dict[str, str]  # what was filled into a form; a menu's picks with spaces between them

    @property
    def text(self) -> str | None:
        """Of a form with one field."""
        return next(iter(self.fields.values()), None)

    def number(self, index: int) -> int | None:
        return int(self.details[index]) if index < len(self.details) else None


def filled(part: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """A form's fields, however they are nested."""
    for inner in [part["component"]] if "component" in part else part.get("components", []):
        if "value" in inner or "values" in inner:
            yield inner["custom_id"], inner.get("value") or " ".join(inner.get("values", ()))
        yield from filled(inner)
