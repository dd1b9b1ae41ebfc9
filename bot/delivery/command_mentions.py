"""Turn the commands that `markup.tappable` has marked into mentions, with the ids of the bot that sends them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from weakref import WeakKeyDictionary

import discord

from bot.views.markup import COMMAND_MARK

_MARKED = re.compile(rf"{COMMAND_MARK}+(?:/(\w+)( \w+)?)?")
_SUBCOMMAND = discord.AppCommandOptionType.subcommand.value
_SLASH_COMMAND = discord.AppCommandType.chat_input.value

_ids = WeakKeyDictionary[discord.Client, dict[str, str]]()  # of each bot's commands, by their full names


def remember_commands(client: discord.Client, registered: Iterable[Mapping[str, Any]]) -> None:
    """Keep the ids from Discord's list of this bot's commands."""
    _ids[client] = {name: command["id"] for command in registered for name in _full_names(command)}


def _full_names(command: Mapping[str, Any]) -> Iterator[str]:
    """Yield the names that can be mentioned. A group cannot be, and its subcommands share its id."""
    if command["type"] == _SLASH_COMMAND:
        subcommands = [option["name"] for option in command.get("options", ()) if option["type"] == _SUBCOMMAND]
        yield from [f"{command['name']} {name}" for name in subcommands] or [command["name"]]


def mention_commands(client: discord.Client, message: dict[str, Any]) -> None:
    """Replace the marks in a message's JSON, in place. A name without a known id is left as plain text."""

    def mention(found: re.Match[str]) -> str:
        ids, first, second = _ids.get(client, {}), found[1] or "", found[2] or ""
        for name, rest in ((first + second, ""), (first, second)):
            if name in ids:
                return f"</{name}:{ids[name]}>{rest}"
        return found[0].lstrip(COMMAND_MARK)

    for part, key in ((message, "content"), *((embed, "description") for embed in message.get("embeds", ()))):
        if COMMAND_MARK in part.get(key, ""):
            part[key] = _MARKED.sub(mention, part[key])
