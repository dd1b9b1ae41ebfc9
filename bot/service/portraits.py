"""Links to portraits. They are passed on to Discord and never fetched, and no step holds one."""

import re
from contextlib import suppress
from dataclasses import replace
from string import punctuation
from urllib.parse import quote

from bot.rules.core.errors import Refusal
from bot.rules.parsing.names import clean, fold
from bot.service.saved import called
from bot.service.steps import Step
from bot.storage.errors import StorageError
from bot.storage.store import Store

LONGEST = 500

_LINK = re.compile(r"https://((?:[a-z0-9][a-z0-9-]*\.)+[a-z][a-z0-9-]+)(:[0-9]{1,4})?([/?#]\S*)?", re.I | re.A)
_DISCORDS = ("cdn.discordapp.com", "media.discordapp.net")


def link(typed: str) -> str:
    """As it is stored; empty for none."""
    text = clean(typed).removeprefix("<").removesuffix(">")
    if fold(text) in ("", "none"):
        return ""
    if (found := _LINK.fullmatch(text)) is None:
        raise Refusal("portrait_broken") if text.lower().startswith("https://") else Refusal("portrait_not_https")
    host, rest = found[1].lower(), found[3] or ""
    if host in _DISCORDS and rest.startswith("/ephemeral-attachments/"):
        raise Refusal("portrait_fleeting")
    if host in _DISCORDS and rest.startswith("/attachments/"):
        rest = rest.partition("?")[0]  # it expires, and without it Discord keeps the link fresh
    if host.removeprefix("www.") == "discord.com" and rest.startswith("/channels/"):
        raise Refusal("portrait_is_message")
    if len(whole := f"https://{host}{found[2] or ''}{quote(rest, safe=punctuation)}") > LONGEST:
        raise Refusal("portrait_too_long", most=LONGEST)
    return whole


async def portrayed(store: Store, step: Step) -> Step:
    """With the portrait that its emote's character has now: that of its player's saved character of the same name."""
    voice = step.fight.roster.get(step.voice or 0) if step.words else None
    if voice is not None and voice.owner is not None:
        with suppress(StorageError):
            if rows := called(await store.cast.of(step.encounter.guild, voice.owner), voice.name):
                return replace(step, portrait=rows[0].portrait)
    return step
