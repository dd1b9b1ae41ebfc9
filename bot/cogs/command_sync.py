"""Register the slash commands, but only when they have changed: Discord allows 200 creations a day."""

import logging
from collections.abc import Mapping
from typing import Any

from discord.ext import commands

from bot.delivery.api import SEND_ERRORS, describe, register_commands, registered_commands

log = logging.getLogger(__name__)

_SERVER_SET_KEYS = {"id", "application_id", "version", "guild_id", "default_permission", "dm_permission"}


async def sync_commands(bot: commands.AutoShardedBot) -> None:
    local = [{"description": ""} | command.to_dict(bot.tree) for command in bot.tree.get_commands()]
    try:
        remote = await registered_commands(bot)
        if {each["name"]: _normalised(each) for each in local} != {each["name"]: _normalised(each) for each in remote}:
            await register_commands(bot, local)
            log.info("The slash commands are up to date again.")
    except SEND_ERRORS as error:
        log.warning("Cannot update the slash commands (%s); restart the bot to try again.", describe(error))


def _normalised(value: Any) -> object:
    """Normalise a command for comparison. Discord adds ids, omits empty values and returns some numbers as text."""
    if isinstance(value, Mapping):
        items = ((key, part) for key, part in value.items() if part is not False and part not in (None, "", [], {}))
        return {key: _normalised(part) for key, part in items if key not in _SERVER_SET_KEYS}
    return [_normalised(part) for part in value] if isinstance(value, list) else str(value)
