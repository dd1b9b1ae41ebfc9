"""Telling Discord about the commands, only when they have changed: it allows 200 creations a day."""

import logging
from collections.abc import Mapping
from typing import Any

from discord.ext import commands

from bot.delivery.api import SEND_ERRORS, describe, register_commands, registered_commands

log = logging.getLogger(__name__)

_DISCORDS_OWN = {"id", "application_id", "version", "guild_id", "default_permission", "dm_permission"}


async def sync_commands(bot: commands.AutoShardedBot) -> None:
    ours = [{"description": ""} | command.to_dict(bot.tree) for command in bot.tree.get_commands()]
    try:
        theirs = await registered_commands(bot)
        if {each["name"]: _outline(each) for each in ours} != {each["name"]: _outline(each) for each in theirs}:
            await register_commands(bot, ours)
            log.info("The slash commands are up to date again.")
    except SEND_ERRORS as error:
        log.warning("Cannot update the slash commands (%s); restart the bot to try again.", describe(error))


def _outline(value: Any) -> object:
    """Discord adds ids to a command, leaves out what is false or empty, and gives some numbers as text."""
    if isinstance(value, Mapping):
        said = ((key, part) for key, part in value.items() if part is not False and part not in (None, "", [], {}))
        return {key: _outline(part) for key, part in said if key not in _DISCORDS_OWN}
    return [_outline(part) for part in value] if isinstance(value, list) else str(value)
