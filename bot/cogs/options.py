"""The options that /settings and /encounter set share, described from the one table of settings."""

from collections.abc import Mapping
from typing import Any, TypeVar

from discord import app_commands

from bot.cogs.base import choices
from bot.rules.core.settings import SETTINGS, Changes
from bot.text.settings import MEANINGS, ZEROES

T = TypeVar("T")


def with_settings(command: T) -> T:
    described = {
        name: f"{meaning}; 0 is {ZEROES[name]}" if name in ZEROES else meaning for name, meaning in MEANINGS.items()
    }
    chosen = {name: choices(setting.choices) for name, setting in SETTINGS.items() if setting.choices}
    return app_commands.describe(**described)(app_commands.choices(**chosen)(command))


def changes(options: Mapping[str, Any]) -> Changes:
    """The settings among a command's options that were filled in."""
    return {name: options[name] for name in SETTINGS if options[name] is not None}
