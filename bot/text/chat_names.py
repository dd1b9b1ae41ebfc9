"""Names and other typed text, reduced to what a game's chat shows safely."""

import re
import unicodedata
from collections import Counter
from typing import Any, cast

from msgspec.structs import replace

from bot.rules.core.facts import CombatantView
from bot.rules.parsing.names import fold, numbered
from bot.rules.view import FightView

_SIGNS = str.maketrans(
    {"→": ">", "−": "-", "–": "-", "—": "-", "…": "...", "×": "x", "|": " "}
    | dict.fromkeys("‘’`", "'")
    | dict.fromkeys("“”„«»", '"')
)
_SLASH = re.compile("(?<![0-9])/|/(?![0-9])")  # except in a fraction
_EPITHET = re.compile(r",| \(| (?:of|the) ", re.IGNORECASE)
_TITLES = frozenset(
    {"the", "old", "young", "big", "little", "sir", "ser", "dame", "lord", "lady", "brother", "sister", "captain"}
)
_SHORTEST_WORD = 2


def plain(text: str) -> str:
    """Keep letters, digits and ASCII signs, except `|`, which starts an escape, and `/`, which starts a command."""
    signs = text.replace(" · ", ", ").translate(_SIGNS)
    kept = (c for c in signs if c.isascii() or (unicodedata.category(c)[0] in "LMN" and not "\ufe00" <= c <= "\ufe0f"))
    return " ".join(_SLASH.sub(" ", "".join(kept)).split())


def _plain_name(name: str) -> str:
    return plain(name.replace("/", " ")) or "Someone"


def _stem(name: str) -> str:
    return parts[0] if (parts := numbered(name)) else name


def _short_names(roster: list[CombatantView]) -> dict[int, str]:
    """Shorten "Maren Holt" to "Maren" and "Frost Wolf 2" to "Wolf 2", if no other name has that word."""
    full = {each.id: _plain_name(each.name or "") for each in roster}
    stems = set(map(_stem, full.values()))
    uses = Counter(word for stem in stems for word in set(map(fold, re.split("[ ,()]", stem))))
    short = {}
    for each in roster:
        stem = _stem(full[each.id])
        words = [word for word in _EPITHET.split(stem)[0].split() if word.lower() not in _TITLES] or [""]
        word = words[0 if each.is_character else -1]
        if len(word) >= _SHORTEST_WORD and word[0].isalpha() and word[-1].isalpha() and uses[fold(word)] == 1:
            short[each.id] = word + full[each.id].removeprefix(stem)
    return short


class _RenamedView:
    def __init__(self, view: FightView, names: dict[int, str]) -> None:
        self._view, self._names, self._renamed = view, names, dict[int, CombatantView]()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._view, name)

    def __getitem__(self, who: int) -> CombatantView:
        if who not in self._renamed:
            found = self._view[who]
            self._renamed[who] = replace(found, name=found.name and (self._names.get(who) or _plain_name(found.name)))
        return self._renamed[who]


def with_chat_names(view: FightView, *, short: bool = False) -> FightView:
    """Return a view in which `view[who]` has a plain name, shortened if `short` and that is unambiguous."""
    return cast(FightView, _RenamedView(view, _short_names(view.roster()) if short else {}))
