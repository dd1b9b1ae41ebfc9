"""Parses damage types."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import islice

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.parsing.names import checked_text, fold, nearest
from bot.rules.parsing.values import split_list

ALL = "all"
"""In a list of types, matches every hit, including untyped ones."""
FAMILIES = ("physical", "magical")

USUAL_TYPES = (
    *("acid", "arcane", "bludgeoning", "cold", "fire", "force", "frost", "holy", "lightning", "necrotic", "piercing"),
    *("poison", "psychic", "radiant", "shadow", "silver", "slashing", "thunder"),
)
_MAX_WORD_LENGTH = 20  # anything longer is a phrase, so no spelling is suggested
_MAX_MEANINGFUL = 50
_JOINED = re.compile(r"(?<!\S)(?:and|or)\s|[&/+]", re.IGNORECASE)
_PADDING = re.compile(r"^(?:to\s+)+|(?:\s+(?:damage|dmg|types?))+$|\.$", re.IGNORECASE)
_EVERYTHING = ("everything", "any", "anything", "every")
_QUALIFIED = re.compile(r"\b(?:non|not|except|from|unless|but|while)|\(")


def damage_type(typed: str) -> str | None:
    """Parse one damage type, in lower case. "none" gives None."""
    found = damage_types(typed)
    if len(found) > 1:
        raise Refusal("several_damage_types", typed=typed, kinds=found)
    if found == (ALL,):
        raise Refusal("all_is_no_type")
    return found[0] if found else None


@lru_cache(maxsize=64)  # one edit can parse the same list for hundreds of combatants
def damage_types(typed: str) -> tuple[str, ...]:
    """Parse a list of damage types, in lower case. "none" gives an empty list."""
    items = (_PADDING.sub("", part.strip()) for item in split_list(typed) for part in _JOINED.split(item))
    words = {fold(word): checked_text(word, "damage_type", limits.TRAIT).lower() for word in items if word}
    words.pop("none", None)
    if len(words) > limits.TRAITS:
        raise Refusal("too_many_damage_types", most=limits.TRAITS)
    return tuple(dict.fromkeys(ALL if word in _EVERYTHING else word for word in words.values()))


def one_type(stored: str) -> str:
    """Respell a type stored before lists were split at "and" and "&", so that `damage_type` reads it as one."""
    kinds = damage_types(stored)
    return "all-round" if kinds == (ALL,) else "-".join(kinds)[: limits.TRAIT]


def format_types(kinds: Sequence[str]) -> str | None:
    """Format a list so that `damage_types` can parse it."""
    if any("," in kind for kind in kinds):
        return "; ".join(kinds) + ";"
    return ", ".join(kinds) or None


def covers(kind: str | None, kinds: Sequence[str]) -> bool:
    """Return whether a list of damage types covers a hit of this type. None is an untyped hit."""
    return ALL in kinds or (kind is not None and bool(kinds) and fold(kind) in map(fold, kinds))


def suspected_typo(kind: str, meaningful: Collection[str]) -> str | None:
    """Check for a type that is unlikely to match: return the probable spelling, "" if unknown, or None if it is fine.

    The `meaningful` types are those that the fight already uses.
    """
    if kind == ALL or kind in USUAL_TYPES or covers(kind, [each for each in meaningful if each != ALL]):
        return None
    words = [*islice(meaningful, _MAX_MEANINGFUL), *USUAL_TYPES] if len(fold(kind)) <= _MAX_WORD_LENGTH else []
    if meant := nearest(kind, words, most=1, cutoff=0.8):
        return meant[0]
    return "" if kind in FAMILIES or len(kind.split()) > 2 or _QUALIFIED.search(kind) else None
