"""Telling Discord about the commands, only when they have changed: it allows 200 creations a day."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from discord.ext import commands

from bot.delivery.reply import SEND_ERRORS, describe

log = logging.getLogger(__name__)

_COMPARED = ("name", "description", "type", "required", "autocomplete", "value", "default_member_permissions")


async def sync_commands(bot: commands.AutoShardedBot) -> None:
    assert bot.application_id is not None
    ours = [command.to_dict(bot.tree) for command in bot.tree.get_commands()]
    try:
        theirs = await bot.http.get_global_commands(bot.application_id)
        if sorted(map(repr, _outline(ours))) != sorted(map(repr, _outline(theirs))):
            await bot.tree.sync()
            log.info("The slash commands are up to date again.")
    except SEND_ERRORS as error:
        log.warning("Cannot update the slash commands (%s); restart the bot to try again.", describe(error))


def _outline(nodes: Iterable[Mapping[str, Any]]) -> list[object]:
    """What matters of commands, options or choices. Discord adds ids, and leaves out what is false or empty."""
    return [
        (
            [str(node.get(key) or "") for key in _COMPARED],
            [_outline(node.get(key) or ()) for key in ("options", "choices")],
        )
        for node in nodes
    ]
