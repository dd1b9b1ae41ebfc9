"""The options that /settings and /encounter set share, described from the one table of settings."""

from collections.abc import Mapping
from typing import Any, TypeVar

from discord import app_commands

from bot.cogs.base import choices
from bot.rules.settings import SETTINGS, Changes

T = TypeVar("T")


def with_settings(command: T) -> T:
    described = {
        name: setting.meaning + (f"; 0 is {setting.zero}" if setting.zero else "") for name, setting in SETTINGS.items()
    }
    chosen = {name: choices(setting.choices) for name, setting in SETTINGS.items() if setting.choices}
    return app_commands.describe(**described)(app_commands.choices(**chosen)(command))


def changes(options: Mapping[str, Any]) -> Changes:
    """The settings among a command's options that were filled in."""
    return {name: options[name] for name in SETTINGS if options[name] is not None}
