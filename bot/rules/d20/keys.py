"""Chart keys and other set words, as people type them."""

from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

from bot.rules.core.errors import Refusal
from bot.rules.d20 import charts
from bot.rules.d20.charts import Row
from bot.rules.parsing.names import LABEL_BREAK, fold, nearest

T = TypeVar("T")

_MOST_NEAR = 3
_DASHES = str.maketrans("", "", "-_‐‑–—")


def squash(typed: str) -> str:
    return fold(typed).translate(_DASHES)


def choose(what: str, typed: str, known: Mapping[str, T]) -> T:
    """The entry under a typed key, whatever its spaces, hyphens and case."""
    typed = typed.partition(LABEL_BREAK)[0]  # a phone may send the whole autocomplete label
    if typed in known:
        return known[typed]
    wanted = squash(typed)
    by_key = {squash(key): key for key in known}
    if wanted in by_key:
        return known[by_key[wanted]]
    if row := next((row for row in charts.ROWS.values() if squash(row.key) == wanted), None):
        raise Refusal("key_belongs_elsewhere", key=row.key, what=what, use=row.use.name)
    if keys := near(typed, known):
        raise Refusal("key_mistyped", typed=typed, what=what, near=keys)
    raise Refusal("key_unknown", typed=typed, what=what, known=list(known))


def near(typed: str, known: Collection[str]) -> list[str]:
    """The keys that hold what was typed, else those that share a word with it, and then those spelt like it."""
    wanted, words = squash(typed), {fold(word) for word in typed.replace("-", " ").split()}
    within = [key for key in known if wanted and wanted in squash(key)]
    sharing = within or [key for key in known if words.intersection(key.split("-"))]
    return list(dict.fromkeys([*sharing[:_MOST_NEAR], *nearest(typed, known)]))


def by_key(rows: Iterable[Row]) -> dict[str, Row]:
    return {row.key: row for row in rows}
