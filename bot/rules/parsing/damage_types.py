"""Damage types as people type them."""

from collections.abc import Sequence

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.parsing.lists import split_list
from bot.rules.parsing.names import checked, fold


def damage_type(typed: str) -> str | None:
    """One damage type, in lower case; "none" clears it."""
    found = damage_types(typed)
    if len(found) > 1:
        raise Refusal("several_damage_types", typed=typed)
    return found[0] if found else None


def damage_types(typed: str) -> tuple[str, ...]:
    """A list of damage types, in lower case; "none" clears it."""
    words = {fold(word): checked(word, "damage_type", limits.TRAIT).lower() for word in split_list(typed)}
    words.pop("none", None)
    if len(words) > limits.TRAITS:
        raise Refusal("too_many_damage_types", most=limits.TRAITS)
    return tuple(words.values())


def written(kinds: Sequence[str]) -> str | None:
    """A list as `damage_types` reads it back."""
    if any("," in kind for kind in kinds):
        return "; ".join(kinds) + ";"
    return ", ".join(kinds) or None


def among(kind: str | None, kinds: Sequence[str]) -> bool:
    """Whether a list of damage types holds this one."""
    return kind is not None and any(fold(kind) == fold(other) for other in kinds)
