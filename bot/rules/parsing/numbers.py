"""Parses whole numbers."""

import re

from bot.rules.core import limits
from bot.rules.core.errors import Refusal

_WHOLE = re.compile(r"[+-]?[0-9]{1,9}")


def whole_number(what: str, typed: str, lowest: int, highest: int) -> int:
    """Read a typed whole number within a range."""
    text = "".join(typed.split()).replace("−", "-").replace("–", "-")
    if not _WHOLE.fullmatch(text):
        raise Refusal("not_a_number", what=what, lowest=lowest, highest=highest, typed=typed)
    return limits.within(what, int(text), lowest, highest)
