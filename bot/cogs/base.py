"""The base cog, helpers for command options, and the registry of component handlers."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import singledispatch, wraps
from inspect import Parameter, Signature, signature
from typing import Any, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs import autocomplete
from bot.delivery.dispatcher import Dispatcher, Request
from bot.delivery.failures import SEND_ERRORS, Attempt
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import AnyMove
from bot.rules.core.settings import SETTINGS, Changes
from bot.text.catalog import VOCABULARIES
from bot.text.settings import MEANINGS, ZEROES
from bot.views.ids import ComponentId

Id = TypeVar("Id", bound=ComponentId)
Method = Callable[..., Awaitable[None]]

RULE_TITLES = {key: words.title for key, words in VOCABULARIES.items()}


class BaseCog(commands.Cog):
    def __init__(self, dispatcher: Dispatcher) -> None:
        self.dispatcher = dispatcher

    def menus(self) -> list[app_commands.ContextMenu]:
        """Return the cog's context menu commands, which discord.py does not discover by itself."""
        return []


def command(description: str, *, name: str = "") -> Callable[[Method], object]:
    """Declare a slash command. Its method gets a Request in place of the interaction, so it is always answered."""
    return subcommand(None, description, name=name)


def subcommand(group: app_commands.Group | None, description: str, *, name: str = "") -> Callable[[Method], object]:
    def declare(method: Method) -> object:
        @wraps(method)
        async def callback(cog: BaseCog, interaction: discord.Interaction, /, **options: Any) -> None:
            async with cog.dispatcher.request(interaction) as request:
                await method(cog, request, **options)

        return (group or app_commands).command(name=name or method.__name__, description=description)(callback)

    return declare


def option(
    name: str,
    description: str,
    completer: autocomplete.Completer | None = None,
    *,
    choices: Mapping[str, str] | type[StrEnum] | None = None,
    shown_as: str = "",
) -> Callable[[Method], Method]:
    """Describe a command's option. Its `choices` are the members of an enum, or map values to labels."""
    labels = choices if isinstance(choices, Mapping) else {each.value: each.value for each in choices or ()}

    def decorate(method: Method) -> Method:
        if completer:
            app_commands.autocomplete(**{name: completer})(method)
        if listed := [app_commands.Choice(name=label, value=value) for value, label in labels.items()]:
            app_commands.choices(**{name: listed})(method)
        app_commands.rename(**{name: shown_as or name})(method)
        return app_commands.describe(**{name: description})(method)

    return decorate


acting = option("actor", "Who acts; by default your character, or whoever is up", autocomplete.actor, shown_as="as")


def given(**options: int | str | None) -> dict[str, str]:
    """Return the options that were filled in, as the text fields of a sheet."""
    return {name: str(value) for name, value in options.items() if value is not None}


async def download(file: discord.Attachment) -> bytes:
    """Return an attachment's bytes. The caller must check its size first."""
    try:
        with Attempt("downloading a member's file"):
            return await file.read()
    except SEND_ERRORS:
        raise Refusal("file_not_given") from None


@dataclass(frozen=True, slots=True)
class Inputs:
    """What a member selected in a menu or entered in a form. All are empty for a button."""

    values: tuple[str, ...]
    fields: dict[str, str]  # the values of a form's menu are joined with spaces
    files: tuple[discord.Attachment, ...] = ()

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


def plays(kind: type[Id], move: Callable[[Id], AnyMove]) -> None:
    """Register the handler of a button that only plays a move."""
    handle.register(kind, lambda button, request, inputs: request.play(move(button)))


def with_settings(method: Method) -> Method:
    """Replace a command's last parameter, `**settings`, by an option for each setting, ahead of its own options."""
    cog, request, *own, _ = signature(method).parameters.values()
    added = []
    for name, setting in SETTINGS.items():
        description = f"{MEANINGS[name]}; 0 is {ZEROES[name]}" if name in ZEROES else MEANINGS[name]
        option(name, description, choices=setting.choices)(method)
        kind = str if setting.choices else int
        added.append(Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=None, annotation=kind))
    vars(method)["__signature__"] = Signature([cog, request, *added, *own])
    return method


def given_settings(options: Mapping[str, Any]) -> Changes:
    """Return the settings that were given as options of a command."""
    return {name: options[name] for name in SETTINGS if options[name] is not None}
