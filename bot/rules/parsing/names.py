"""Names and other short texts as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache

from bot.rules.core import limits
from bot.rules.core.errors import Refusal

LABEL_BREAK = " · "  # in an autocomplete label, between the name and what is shown beside it

_JOINERS = "\u200c\u200d"  # emoji and several scripts need them
# Only Latin, Greek and Cyrillic accents go: the marks of other scripts tell different names apart.
_IGNORED = re.compile("[\\s\u0300-\u036f\u200c\u200d\ufe00-\ufe0f\u115f\u1160\u2800]")
_ALIKE = str.maketrans(dict.fromkeys("’‘‚ʼʻ′´`", "'") | dict.fromkeys("“”„«»″", '"') | dict.fromkeys("‐‑–—", "-"))
# The Latin letters whose Unicode names do not hold the plain letters that are typed for them.
_LETTERS = {"THORN": "th", "ETH": "d", "ENG": "n", "SCHWA": "e", "EZH": "z", "KRA": "k", "WYNN": "w", "YOGH": "y"}
_NUMBERED = re.compile(r"(.+) ([0-9]{1,9})")


def clean(typed: str) -> str:
    """Typed text as one composed line, without control, direction or other invisible characters."""
    spaced = " ".join(unicodedata.normalize("NFC", typed).split())
    kept = (char for char in spaced if char in _JOINERS or unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    return " ".join("".join(kept).split()).strip(_JOINERS + " ")


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """What is left of a name without its case, accents and spacing."""
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", name.translate(_ALIKE)).casefold())
    return bare if bare.isascii() else "".join(map(_plain_letter, bare))


def _plain_letter(char: str) -> str:
    """ "ħ", whose name is "LATIN SMALL LETTER H WITH STROKE", is typed as "h"."""
    script, *words = unicodedata.name(char, "?").partition(" WITH ")[0].split()
    plain = (word.lower() if len(word) <= 2 else _LETTERS.get(word) for word in words)
    return next(filter(None, plain), char) if script == "LATIN" else char


def checked(typed: str, what: str = "name", longest: int = limits.NAME) -> str:
    """Clean a typed text, and refuse it if it is blank or too long."""
    text = clean(typed)
    if not fold(text):
        raise Refusal("blank", what=what)
    if len(text) > longest:
        raise Refusal("too_long", what=what, longest=longest, typed=text, length=len(text))
    return text


def numbered(name: str) -> tuple[str, int] | None:
    """The stem and number of a name such as "Vampire 3"."""
    found = _NUMBERED.fullmatch(name)
    return (found[1], int(found[2])) if found else None


def starts(name: str, prefix: str) -> bool:
    """Whether a folded name begins so. A number is never split: "Rat 1" must not find "Rat 12"."""
    return name.startswith(prefix) and not (prefix[-1:].isdigit() and name[len(prefix) :][:1].isdigit())


def nearest(typed: str, known: Iterable[str], most: int = 3, cutoff: float = 0.5) -> list[str]:
    """The known words that look most like a mistyped one."""
    by_fold = {fold(word): word for word in known}
    return [by_fold[key] for key in get_close_matches(fold(typed[:100]), by_fold, most, cutoff)]
