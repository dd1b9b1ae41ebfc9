"""What stands before a row's colon: the totals, the natural rolls or the margin that it is for."""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache

from bot.rules.core.rulebook import Span
from bot.rules.parsing.phrases import pattern

_N = r"(-?[0-9]{1,9})"
_BETWEEN = pattern(rf"{_N} ?(?:-|to|\.\.+|…) ?{_N}( ?\+)?")
_OPEN = (
    # Each with what makes its number the span's low end or its high end.
    (pattern(_N), 0, 0),
    (pattern(rf"{_N} ?(?:\+|(?:or|and|&) (?:more|higher|above|over|up|better|greater))"), 0, None),
    (pattern(rf"(?:>=|≥|at\sleast) ?{_N}"), 0, None),
    (pattern(rf"(?:>|over|above|more\sthan) ?{_N}"), 1, None),
    (pattern(rf"{_N}(?:-| ?(?:or|and|&) (?:less|lower|below|under|fewer|worse))"), None, 0),
    (pattern(rf"(?:<=|≤|up\sto|at\smost) ?{_N}"), None, 0),
    (pattern(rf"(?:<|under|below|less\sthan) ?{_N}"), None, -1),
)
_NAT = r"nat(?:ural|\.)? ?"
_AGAINST = r"(?:against|vs\.?|versus) "
_NATURAL = pattern(rf"{_NAT}(.+?)(?: {_AGAINST}(?:{_NAT})?(.+))?")
_THEIR_NATURAL = pattern(rf"{_AGAINST}{_NAT}(.+)")
_CONTEST = pattern(r"(?:(wins?)|loses?|loss)(?: by ?(.+))?")
_TIE = pattern(r"ties?|draw")
_ANY = pattern(r"any(?: roll)?")
_LONGEST = 80


class Reads(Enum):
    TOTAL = auto()
    NATURAL = auto()
    WIN = auto()
    TIE = auto()
    LOSE = auto()


@dataclass(frozen=True, slots=True)
class Head:
    reads: Reads
    span: Span | None  # of a win or a loss, the margin
    against: Span | None = None

    @property
    def needs_opponent(self) -> bool:
        return self.against is not None or self.reads in (Reads.WIN, Reads.TIE, Reads.LOSE)


def read_head(typed: str) -> Head | None:
    """None if it is no row's. A span may be backwards."""
    return _head(typed) if len(typed) <= _LONGEST else None


@lru_cache(maxsize=256)
def _head(typed: str) -> Head | None:
    if span := Span() if _ANY.fullmatch(typed) else _span(typed):
        return Head(Reads.TOTAL, span)
    if found := _NATURAL.fullmatch(typed):
        own, against = _span(found[1]), _span(found[2] or "")
        return Head(Reads.NATURAL, own, against) if own and (against or not found[2]) else None
    if (found := _THEIR_NATURAL.fullmatch(typed)) and (against := _span(found[1])):
        return Head(Reads.NATURAL, None, against)
    if (found := _CONTEST.fullmatch(typed)) and (margin := _span(found[2] or "1")):
        high = None if margin.high == margin.low else margin.high
        return Head(Reads.WIN if found[1] else Reads.LOSE, Span(1 if margin.low is None else margin.low, high))
    return Head(Reads.TIE, Span(0, 0)) if _TIE.fullmatch(typed) else None


def _span(typed: str) -> Span | None:
    if not re.search("[0-9]", typed):
        return None
    if found := _BETWEEN.fullmatch(typed):
        return Span(int(found[1]), None if found[3] else int(found[2]))
    for form, *ends in _OPEN:
        if found := form.fullmatch(typed):
            return Span(*(None if end is None else int(found[1]) + end for end in ends))
    return None
