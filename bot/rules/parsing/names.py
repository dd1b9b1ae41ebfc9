"""Cleans, normalises and fuzzy-matches typed names and other short texts."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from functools import lru_cache
from itertools import accumulate, pairwise

from bot.rules.core import limits
from bot.rules.core.errors import Refusal

LABEL_BREAK = " · "  # in an autocomplete label, between the name and what is shown beside it

_JOINERS = "\u200c\u200d"  # emoji and several scripts need them
# Strip only Latin, Greek and Cyrillic accents: in other scripts, marks distinguish different names.
_IGNORED = re.compile("[\\s\u0300-\u036f\u200c\u200d\ufe00-\ufe0f\u115f\u1160\u2800]")
_PUNCTUATION = str.maketrans(dict.fromkeys("’‘‚ʼʻ′´`", "'") | dict.fromkeys("“”„«»″", '"') | dict.fromkeys("‐‑–—", "-"))
# ASCII spellings for the Latin letters whose Unicode names do not contain them.
_LETTERS = {"THORN": "th", "ETH": "d", "ENG": "n", "SCHWA": "e", "EZH": "z", "KRA": "k", "WYNN": "w", "YOGH": "y"}
_DIGITS = 9
_MAX_FOLDED_LENGTH = 4 * limits.NAME  # no name is as long, however it is spaced or composed
_MAX_COMPARED = 250  # characters of known words, for each suggestion


def clean(typed: str) -> str:
    """Return the text as one NFC line, without control, direction or other invisible characters."""
    spaced = " ".join(unicodedata.normalize("NFC", typed).split())
    if spaced.isprintable():
        return spaced
    kept = (char for char in spaced if char in _JOINERS or unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    return " ".join("".join(kept).split()).strip(_JOINERS + " ")


def clean_multiline(typed: str) -> str:
    """Clean text like `clean`, but keep its lines and paragraphs."""
    return re.sub(r"\n{3,}", "\n\n", "\n".join(map(clean, typed.splitlines()))).strip()


def fold(name: str) -> str:
    """Return a name's comparison key, which ignores case, accents and spacing."""
    return _folded(name[:_MAX_FOLDED_LENGTH])


@lru_cache(maxsize=4096)
def _folded(name: str) -> str:
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", name.translate(_PUNCTUATION)).casefold())
    return bare if bare.isascii() else "".join(map(_plain_letter, bare))


@lru_cache(maxsize=4096)
def _plain_letter(char: str) -> str:
    """Return a Latin letter's ASCII form from its Unicode name: "ħ" (H WITH STROKE) gives "h"."""
    script, *words = unicodedata.name(char, "?").partition(" WITH ")[0].split()
    plain = (word.lower() if len(word) <= 2 else _LETTERS.get(word) for word in words)
    return next(filter(None, plain), char) if script == "LATIN" else char


def checked_text(typed: str, what: str = "name", longest: int = limits.NAME) -> str:
    """Clean a typed text, and refuse it if it is blank or too long."""
    text = clean(typed)
    if not fold(text):
        raise Refusal("blank", what=what)
    if len(text) > longest:
        raise Refusal("too_long", what=what, longest=longest, typed=text, length=len(text))
    return text


def numbered(name: str) -> tuple[str, int] | None:
    """Split a name such as "Vampire 3" into its stem and number."""
    stem, _, number = name.rpartition(" ")
    return (stem, int(number)) if stem and number.isascii() and number.isdigit() and len(number) <= _DIGITS else None


def has_prefix(name: str, prefix: str) -> bool:
    """Return whether a folded name has this prefix. A number is never split: "Rat 1" must not find "Rat 12"."""
    return name.startswith(prefix) and not (prefix[-1:].isdigit() and name[len(prefix) :][:1].isdigit())


def nearest(typed: str, known: Iterable[str], most: int = 3, cutoff: float = 0.5) -> list[str]:
    """Return the known words that are most similar to a mistyped one."""
    by_fold, key = {fold(word)[: limits.NAME]: word for word in known}, fold(typed)[: limits.NAME]
    likeliest = _shortlist(key, list(by_fold), most * _MAX_COMPARED)
    return [by_fold[each] for each in get_close_matches(key, likeliest, most, cutoff)]


def _shortlist(key: str, words: list[str], budget: int) -> list[str]:
    """Shortlist the words that share the most letter pairs with the key, because difflib is slow on many words."""
    if sum(map(len, words)) <= budget:
        return words
    pairs = set(pairwise(key))
    ranked = sorted(words, key=lambda word: -len(pairs.intersection(pairwise(word))) / (len(word) + len(key)))
    return [word for word, total in zip(ranked, accumulate(map(len, ranked)), strict=True) if total <= budget]
