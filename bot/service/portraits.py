"""Links to portraits. They are passed on to Discord and never fetched, and no step holds one."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from string import punctuation
from urllib.parse import quote

from bot.rules.core.errors import Refusal
from bot.rules.parsing.names import clean, fold
from bot.service.saved_items import called
from bot.service.steps import Step
from bot.storage.codec import decode_character
from bot.storage.errors import StorageError
from bot.storage.records import CharacterRow
from bot.storage.store import Store

LONGEST = 500

_LINK = re.compile(r"https://((?:[a-z0-9][a-z0-9-]*\.)+[a-z][a-z0-9-]+)(:[0-9]{1,4})?([/?#]\S*)?", re.I | re.A)
_DISCORDS = ("cdn.discordapp.com", "media.discordapp.net")


def link(typed: str) -> str:
    """Validate a link and return the form to store, or an empty string for none."""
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
    """Return the step with the portrait of its emote's character, taken from its player's saved character."""
    voice = step.fight.roster.get(step.voice or 0) if step.words else None
    if voice is not None and voice.owner is not None:
        with suppress(StorageError):
            rows = await store.characters.of(step.encounter.guild, voice.owner)
            if row := _saved_character(rows, [name for name in (voice.name, voice.saved_as) if name]):
                return replace(step, portrait=row.portrait)
    return step


def _saved_character(rows: Sequence[CharacterRow], names: Sequence[str]) -> CharacterRow | None:
    """Return the one that has one of these names, or else had one before its player renamed it."""
    keys = set(map(fold, names))
    present = (row for name in names for row in called(rows, name))
    former = (row for row in rows if keys & set(map(fold, decode_character(row.sheet, row.format).former_names)))
    return next(chain(present, former), None)
