"""Parses lists and whole numbers as people type them."""

import re
from collections.abc import Iterable
from itertools import accumulate

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.parsing.names import LABEL_BREAK, clean


def separator(text: str) -> str:
    return ";" if ";" in text else ","


def split_list(typed: str) -> list[str]:
    """Split at commas, or at semicolons when there are any."""
    parts = typed.split(separator(typed))
    if len(parts) > limits.LIST:
        raise Refusal("list_too_long", most=limits.LIST)
    return [part for part in map(clean, parts) if part]


def name_prefixes(names: Iterable[str], mark: str) -> set[str]:
    """Return the names, and each prefix of them that ends before a separator."""
    return {head for name in names for head in accumulate(name.split(mark), lambda a, b: a + mark + b)}


def after_last_item(typed: str) -> tuple[str, str]:
    """Split a partly typed list into the finished items, with a trailing separator, and the rest."""
    settled, mark, rest = typed.rpartition(separator(typed))
    # Typing on after an autocomplete choice sends its whole label. Keep only the name.
    items = [item.partition(LABEL_BREAK)[0].strip() for item in settled.split(mark)] if mark else []
    return "".join(f"{item}{mark} " for item in items if item), rest


_WHOLE = re.compile(r"[+-]?[0-9]{1,9}")


def whole_number(what: str, typed: str, lowest: int, highest: int) -> int:
    """Read a typed whole number within a range."""
    text = "".join(typed.split()).replace("−", "-").replace("–", "-")
    if not _WHOLE.fullmatch(text):
        raise Refusal("not_a_number", what=what, lowest=lowest, highest=highest, typed=typed)
    return limits.within(what, int(text), lowest, highest)
