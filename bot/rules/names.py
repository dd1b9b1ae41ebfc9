"""Names and lists as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

from bot.rules import limits
from bot.rules.errors import Refusal
from bot.rules.wording import clean, quoted

LABEL_BREAK = " · "  # in an autocomplete label, between the name and what is shown beside it

# Only Latin, Greek and Cyrillic accents go: the marks of other scripts tell different names apart.
_IGNORED = re.compile("[\\s\u0300-\u036f\u200c\u200d\ufe00-\ufe0f\u115f\u1160\u2800]")
_ALIKE = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "’": "'", "‘": "'", "ʼ": "'"})
_NUMBERED = re.compile(r"(.+) ([0-9]{1,9})")
_WHOLE = re.compile(r"[+-]?[0-9]{1,9}")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """What is left of a name without its case, accents and spacing."""
    return _IGNORED.sub("", unicodedata.normalize("NFKD", name).casefold()).translate(_ALIKE)


def checked(typed: str, what: str = "A name", longest: int = limits.NAME) -> str:
    """Clean a typed text, and refuse it if it is blank or too long."""
    text = clean(typed)
    if not fold(text):
        raise Refusal(f"{what} cannot be blank. Type at least one letter.")
    if len(text) > longest:
        raise Refusal(f"{what} holds up to {longest} characters, and {quoted(text)} has {len(text)}. Shorten it.")
    return text


def separator(text: str) -> str:
    return ";" if ";" in text else ","


def split_list(typed: str) -> list[str]:
    """Split at commas, or at semicolons when there are any."""
    return [part for part in map(clean, typed.split(separator(typed))) if part]


def after_last_item(typed: str) -> tuple[str, str]:
    """A half-typed list: what is settled, ready to be added to, and the rest."""
    settled, mark, rest = typed.rpartition(separator(typed))
    # Typing on after a choice sends its whole label, of which only the name is wanted.
    items = [item.partition(LABEL_BREAK)[0].strip() for item in settled.split(mark)] if mark else []
    return "".join(f"{item}{mark} " for item in items if item), rest


def numbered(name: str) -> tuple[str, int] | None:
    """The stem and number of a name such as "Vampire 3"."""
    found = _NUMBERED.fullmatch(name)
    return (found[1], int(found[2])) if found else None


def starts(name: str, prefix: str) -> bool:
    """Whether a folded name begins so. A number is never split: "Rat 1" must not find "Rat 12"."""
    return name.startswith(prefix) and not (prefix[-1:].isdigit() and name[len(prefix) :][:1].isdigit())


def nearest(typed: str, known: Iterable[str], most: int = 3) -> list[str]:
    """The known words that look most like a mistyped one."""
    by_fold = {fold(word): word for word in known}
    return [by_fold[key] for key in get_close_matches(fold(typed[:100]), by_fold, most, cutoff=0.5)]


def whole_number(what: str, typed: str, lowest: int, highest: int) -> int:
    """Read a typed whole number within a range."""
    text = "".join(typed.split()).replace("−", "-").replace("–", "-")
    if not _WHOLE.fullmatch(text):
        raise Refusal(f"{what} must be a whole number from {lowest:,} to {highest:,}, not {quoted(typed)}.")
    return limits.within(what, int(text), lowest, highest)


def damage_type(typed: str) -> str | None:
    """One damage type, in lower case; "none" clears it."""
    found = damage_types(typed)
    if len(found) > 1:
        raise Refusal(f"An attack has one damage type, not {quoted(typed)}. Pick one.")
    return found[0] if found else None


def damage_types(typed: str) -> list[str]:
    """A list of damage types, in lower case; "none" clears it."""
    words = {fold(word): checked(word, "A damage type", limits.TRAIT).lower() for word in split_list(typed)}
    words.pop("none", None)
    if len(words) > limits.TRAITS:
        raise Refusal(f"A list holds up to {limits.TRAITS} damage types. Leave some out.")
    return list(words.values())


def among(kind: str | None, kinds: list[str]) -> bool:
    """Whether a list of damage types holds this one."""
    return kind is not None and any(fold(kind) == fold(other) for other in kinds)
