"""Chart keys as people type them, and the `with` option of /attack."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from bot.rules import limits
from bot.rules.d20 import charts
from bot.rules.d20.model import Weapon
from bot.rules.d20.row import Row
from bot.rules.errors import Refusal
from bot.rules.names import LABEL_BREAK, after_last_item, fold, nearest, split_list, whole_number
from bot.rules.wording import listed, quoted

T = TypeVar("T")

_NUMBER = re.compile(r"[-+−–]?\s*[0-9]+")
_DASHES = str.maketrans("", "", "-_‐‑–—")


class Word(StrEnum):
    """What `with` takes beside rows, weapons and numbers."""

    ADVANTAGE = "advantage"
    DISADVANTAGE = "disadvantage"
    OPPORTUNITY = "opportunity"
    COUNTER = "counter"
    KNOCKDOWN = "knockdown"


WORDS: Mapping[Word | Weapon, str] = {
    Word.ADVANTAGE: "the better of two d20s",
    Word.DISADVANTAGE: "the worse of two d20s",
    Word.OPPORTUNITY: "one melee attack at any time; costs Reaction and Major",
    Word.COUNTER: "the free melee attack that a parry earns",
    Word.KNOCKDOWN: "with shield-bash: opposed Strength on a hit, for prone",
    Weapon.MELEE: "a melee weapon, this once",
    Weapon.THRUSTING: "a spear or the like, this once",
    Weapon.RANGED: "a ranged weapon, this once",
    Weapon.CROSSBOW: "a crossbow, this once",
}
_WITH: Mapping[str, Row | Word | Weapon] = {
    **{row.key: row for row in charts.ATTACKS},
    **{word.value: word for word in WORDS},
    **{row.key: row for row in charts.SITUATIONS},
}


@dataclass(frozen=True, slots=True)
class Manner:
    """How one attack is made."""

    rows: tuple[Row, ...] = ()
    words: frozenset[Word] = frozenset()
    weapon: Weapon | None = None
    modifier: int = 0


PLAIN = Manner()


def squash(typed: str) -> str:
    return fold(typed).translate(_DASHES)


def choose(what: str, typed: str, known: Mapping[str, T]) -> T:
    """The entry under a typed key, whatever its spaces, hyphens and case."""
    typed = typed.partition(LABEL_BREAK)[0]  # a phone may send the whole autocomplete label
    wanted = squash(typed)
    by_key = {squash(key): key for key in known}
    if wanted in by_key:
        return known[by_key[wanted]]
    if row := next((row for row in charts.ROWS.values() if squash(row.key) == wanted), None):
        homes = ((charts.ATTACKS, "/attack with"), (charts.MANEUVERS, "/d20 maneuver"))
        home = next((command for rows, command in homes if row in rows), "/d20 situation")
        raise Refusal(f"{row.key} is not {what}. Use it through {home}.")
    within = [key for squashed, key in by_key.items() if wanted and wanted in squashed]
    near = list(dict.fromkeys([*within[:3], *nearest(typed, known)]))
    hint = f"Did you mean {listed(near, last='or')}?" if near else f"Pick from {listed(known, last='or')}."
    raise Refusal(f"{quoted(typed)} is not {what}. {hint}")


def by_key(rows: Iterable[Row]) -> dict[str, Row]:
    return {row.key: row for row in rows}


def read_with(typed: str | None) -> Manner:
    items = split_list((typed or "").partition(LABEL_BREAK)[0])
    numbers = [modifier_of("A modifier", item) for item in items if _NUMBER.fullmatch(item)]
    named = [choose("an attack modifier", item, _WITH) for item in items if not _NUMBER.fullmatch(item)]
    weapons = [weapon for weapon in Weapon if weapon in named]
    if len({weapon.shoots for weapon in weapons}) > 1:
        raise Refusal(f"An attack is made with one weapon. Pick {listed(weapons, last='or')}.")
    manner = Manner(
        tuple(dict.fromkeys(item for item in named if isinstance(item, Row))),
        frozenset(item for item in named if isinstance(item, Word)),
        weapons[-1] if weapons else None,  # thrusting and crossbow say more than melee and ranged
        limits.within("The sum of modifiers", sum(numbers), -limits.MODIFIER, limits.MODIFIER),
    )
    if Word.KNOCKDOWN in manner.words and charts.BASH not in manner.rows:
        raise Refusal("A knockdown comes with a shield bash. Write with: shield-bash, knockdown.")
    if {Word.OPPORTUNITY, Word.COUNTER} <= manner.words:
        raise Refusal("An attack is an opportunity attack or a counter, not both. Leave one out.")
    return manner


def modifier_of(what: str, typed: str | int) -> int:
    return whole_number(what, str(typed), -limits.MODIFIER, limits.MODIFIER)


def suggest(effects: Mapping[str, str], typed: str, settled: str = "") -> list[tuple[str, str]]:
    """Labels and values for the keys that hold what was typed, and first those that begin with it."""
    wanted = squash(typed)
    found = sorted(
        (key for key in effects if wanted in squash(key)), key=lambda key: not squash(key).startswith(wanted)
    )
    return [(f"{settled}{key}{LABEL_BREAK}{effects[key]}", settled + key) for key in found or nearest(typed, effects)]


def suggest_with(typed: str) -> list[tuple[str, str]]:
    """Complete the last item of the list."""
    settled, rest = after_last_item(typed)
    if _NUMBER.fullmatch(number := rest.strip()):
        return [(f"{settled}{number}{LABEL_BREAK}{number} to hit", settled + number)]
    taken = {squash(item) for item in split_list(settled)}
    effects = {key: item.effect if isinstance(item, Row) else WORDS[item] for key, item in _WITH.items()}
    return suggest({key: effect for key, effect in effects.items() if squash(key) not in taken}, rest, settled)
