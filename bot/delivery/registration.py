"""Register the bot's commands with Discord, only when they have changed."""

import logging
from collections.abc import Mapping
from typing import Any

from discord.ext import commands

from bot.delivery.api import Json, register_commands, registered_commands
from bot.delivery.command_mentions import remember_commands
from bot.delivery.failures import SEND_ERRORS

log = logging.getLogger(__name__)

_SERVER_SET_KEYS = {"id", "application_id", "version", "guild_id", "default_permission", "dm_permission"}


async def sync_commands(bot: commands.AutoShardedBot) -> None:
    """Fetch the commands' ids, for mentions. Commands are global, so only the process with shard 0 updates them."""
    try:
        remember_commands(bot, remote := await registered_commands(bot))
        if 0 in (bot.shard_ids or ()) and outdated_commands(bot, remote):
            remember_commands(bot, await register_commands(bot, _definitions(bot)))
            log.info("The slash commands are registered.")
    except SEND_ERRORS:
        log.warning("The slash commands may be out of date; restart the bot to try again.")


def outdated_commands(bot: commands.AutoShardedBot, registered: list[Json]) -> list[str]:
    """Return the names of the commands that Discord lacks, should not have, or has in another form."""
    ours, theirs = ({each["name"]: _normalised(each) for each in side} for side in (_definitions(bot), registered))
    return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))


def _definitions(bot: commands.AutoShardedBot) -> list[Json]:
    return [{"description": ""} | command.to_dict(bot.tree) for command in bot.tree.get_commands()]


def _normalised(value: Any) -> object:
    """Normalise a command for comparison. Discord adds ids, omits empty values and returns some numbers as text."""
    if isinstance(value, Mapping):
        items = ((key, part) for key, part in value.items() if part is not False and part not in (None, "", [], {}))
        return {key: _normalised(part) for key, part in items if key not in _SERVER_SET_KEYS}
    return [_normalised(part) for part in value] if isinstance(value, list) else str(value)
