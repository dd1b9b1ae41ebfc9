"""The base cog, helpers for command options, and the registry of component handlers."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import singledispatch
from typing import Any, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.delivery.api import SEND_ERRORS
from bot.delivery.dispatcher import Dispatcher, Request
from bot.rules.core.errors import Refusal
from bot.rules.core.settings import SETTINGS, Changes
from bot.text.settings import MEANINGS, ZEROES
from bot.views.ids import ComponentId

T = TypeVar("T")

AS = "Who acts; by default your character, or whoever is up"


class BaseCog(commands.Cog):
    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher

    def menus(self) -> list[app_commands.ContextMenu]:
        """Return the cog's context menu commands, which discord.py does not discover by itself."""
        return []


def choices(kind: type[StrEnum]) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=member.value, value=member.value) for member in kind]


def labelled(**labels: str) -> list[app_commands.Choice[str]]:
    """Return choices from a mapping of values to labels."""
    return [app_commands.Choice(name=label, value=value) for value, label in labels.items()]


def given(**options: int | str | None) -> dict[str, str]:
    """Return the options that were filled in, as the text fields of a sheet."""
    return {name: str(value) for name, value in options.items() if value is not None}


async def download(file: discord.Attachment) -> bytes:
    """Return an attachment's bytes. The caller must check its size first."""
    try:
        return await file.read()
    except SEND_ERRORS:
        raise Refusal("file_not_given") from None


@dataclass(frozen=True, slots=True)
class Inputs:
    """What a member selected in a menu or entered in a form. Both are empty for a button."""

    values: tuple[str, ...]
    fields: dict[str, str]  # the values of a form's menu are joined with spaces

    @property
    def text(self) -> str | None:
        """The text of a form with one field."""
        return next(iter(self.fields.values()), None)

    @property
    def value(self) -> str:
        """The first selected value."""
        if not self.values:
            raise UnknownComponent
        return self.values[0]


class UnknownComponent(Exception):
    """The component means nothing to this release, most likely because an earlier one posted it."""


@singledispatch
async def handle(component: ComponentId, request: Request, inputs: Inputs) -> None:
    """Answer a button, menu or form. Each type of id registers its own handler."""
    raise UnknownComponent


def with_settings(command: T) -> T:
    """Add the descriptions and choices of the options that /settings and /encounter set share."""
    described = {
        name: f"{meaning}; 0 is {ZEROES[name]}" if name in ZEROES else meaning for name, meaning in MEANINGS.items()
    }
    chosen = {name: choices(setting.choices) for name, setting in SETTINGS.items() if setting.choices}
    return app_commands.describe(**described)(app_commands.choices(**chosen)(command))


def given_settings(options: Mapping[str, Any]) -> Changes:
    """Return the settings that were given as options of a command."""
    return {name: options[name] for name in SETTINGS if options[name] is not None}
