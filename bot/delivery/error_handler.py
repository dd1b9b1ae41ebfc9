"""The private replies to a command or press that failed."""

import logging
from collections.abc import Iterator

from bot.rosters import RosterError
from bot.rules.core.errors import Refusal
from bot.service.steps import TooLate
from bot.storage.errors import Repeated, StorageError, Uncertain
from bot.text.refusals import explain
from bot.views.posts import Post, note, returned

log = logging.getLogger(__name__)


def error_reply(error: Exception, *, no_gm: bool = False) -> list[Post]:
    if isinstance(error, Refusal):
        return note(explain(error, no_gm=no_gm), icon="⚠️")
    if isinstance(error, RosterError):
        return note(str(error), icon="⚠️")
    if isinstance(error, TooLate):
        log.warning("A command came too late to be answered, and was dropped.")
        return note("That took too long, so nothing changed. Please try again.", icon="⚠️")
    if isinstance(error, Repeated):
        return note("That has been done already.")
    if isinstance(error, StorageError):
        log.error("The database failed: %s", error)
        if isinstance(error, Uncertain):
            return note("The database failed while saving. Check /status before you try again.", icon="⚠️")
        advice = "Try again; if it keeps happening, tell whoever hosts the bot."
        return note(f"I cannot use my database just now, so nothing changed. {advice}", icon="⚠️")
    log.error("An interaction failed", exc_info=error)
    return note("Something went wrong on my side. Check /status, and tell whoever hosts the bot.", icon="⚠️")


def restart_notice(data: object) -> list[Post]:
    """Return the shutdown notice, with any text from the interaction's `data`, since it cannot be saved."""
    return [
        *note("The bot is restarting, so nothing changed. Try again in a minute."),
        *map(returned, _long_texts(data)),
    ]


def _long_texts(data: object) -> Iterator[str]:
    """Yield the text that a member typed into a form or an emote option."""
    if isinstance(data, dict):
        if data.get("value") and data.get("custom_id", data.get("name")) in ("text", "rest", "emote"):
            yield data["value"]
        data = [data.get(key) for key in ("options", "components", "component")]
    if isinstance(data, list):
        yield from (text for part in data for text in _long_texts(part))
