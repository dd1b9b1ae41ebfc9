"""From a table's rows as they were written to rows that leave no total out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import inf

from msgspec.structs import replace

from bot.rules.core.errors import Refusal
from bot.rules.core.rulebook import Row, Span
from bot.rules.rulebooks.heads import Head, Reads
from bot.rules.rulebooks.mistakes import Tally


@dataclass(frozen=True, slots=True)
class Written:
    line: int
    typed: str  # its head
    head: Head
    row: Row

    @property
    def low(self) -> float:
        return -inf if self.head.span is None or self.head.span.low is None else self.head.span.low

    @property
    def high(self) -> float:
        return inf if self.head.span is None or self.head.span.high is None else self.head.span.high


def by_total(written: Sequence[Written], dice: Sequence[tuple[int, int]], tally: Tally) -> tuple[Row, ...]:
    """They must cover one of the `dice`, if any is known. A hole that a natural row fills goes to the row below."""
    rows = _of(written, Reads.TOTAL)
    for lower, upper in pairwise(rows):
        if upper.low <= lower.high:
            _overlap(lower, upper, tally)
            return ()
        for first, last in _holes(written, lower.high + 1, upper.low - 1):
            tally.add(upper.line, Refusal("row_gap", span=(first, last), row=_mended(lower, last)))
    if dice and all(_uncovered(written, faces) for faces in dice):
        for line, hole in _uncovered(written, dice[0]):
            tally.add(line, Refusal("die_uncovered", span=hole, lowest=dice[0][0], highest=dice[0][1]))
    return _joined([(each.low, each.row) for each in rows])


def by_margin(written: Sequence[Written], tally: Tally) -> tuple[Row, ...]:
    """An opposed table's, over the difference."""
    wins, ties, losses = (_of(written, reads) for reads in (Reads.WIN, Reads.TIE, Reads.LOSE))
    if numbers := _of(written, Reads.TOTAL):
        if wins or ties or losses or numbers[0].low > 0:
            tally.add(numbers[0].line, Refusal("opposed_reads_margin", typed=numbers[0].typed))
            return ()
        return by_total(numbers, (), tally)
    for lower, upper in (*pairwise(wins), *pairwise(ties), *pairwise(losses)):
        if upper.low == lower.low or upper.low <= lower.high < inf:
            _overlap(lower, upper, tally)
        elif lower.high + 1 < upper.low:
            first, last = int(lower.high + 1), int(upper.low - 1)
            tally.add(upper.line, Refusal("row_gap", span=(first, last), row=_mended(lower, last)))
    lost, won = _from_one(losses), _from_one(wins)
    starts = [-inf, *(1 - margin for margin, _ in reversed(lost[1:]))]
    below = zip(starts, (row for _, row in reversed(lost)), strict=True)
    return _joined([*below, *((0, tie.row) for tie in ties[:1]), *won])


def end_beyond(written: Sequence[Written], top: int) -> int | None:
    """Where the highest row ends, if it has an end and starts above this."""
    return next((int(row.high) for row in _of(written, Reads.TOTAL)[-1:] if row.low > top and row.high < inf), None)


def _of(written: Sequence[Written], reads: Reads) -> list[Written]:
    return sorted((each for each in written if each.head.reads is reads), key=lambda each: (each.low, each.high))


def _from_one(rows: Sequence[Written]) -> list[tuple[float, Row]]:
    margins = [(each.low, each.row) for each in rows]
    return margins if margins and margins[0][0] == 1 else [(1, Row()), *margins]


def _joined(starts: Sequence[tuple[float, Row]]) -> tuple[Row, ...]:
    """Each row runs up to the start of the next."""
    lows = [None, *(int(low) for low, _ in starts[1:])]
    highs = [*(int(low) - 1 for low, _ in starts[1:]), None]
    rows = [row for _, row in starts] or [Row()]
    return tuple(replace(row, total=Span(low, high)) for row, low, high in zip(rows, lows, highs, strict=True))


def _uncovered(written: Sequence[Written], faces: tuple[int, int]) -> list[tuple[int, tuple[int, int]]]:
    """What the die can show below the lowest row, and above the highest, each with the nearest line."""
    low, high = faces
    if not (rows := _of(written, Reads.TOTAL)):
        return [(written[-1].line, hole) for hole in _holes(written, low, high)]
    below = [(rows[0].line, hole) for hole in _holes(written, low, min(high, rows[0].low - 1))]
    return below + [(rows[-1].line, hole) for hole in _holes(written, max(low, rows[-1].high + 1), high)]


def _holes(written: Sequence[Written], low: float, high: float) -> Iterator[tuple[int, int]]:
    """The stretches between these numbers that no natural row is for."""
    for each in _of(written, Reads.NATURAL):
        if low < each.low and low <= high:
            yield int(low), int(min(high, each.low - 1))
        low = max(low, each.high + 1)
    if low <= high:
        yield int(low), int(high)


def _mended(row: Written, high: int) -> tuple[int | None, int]:
    return None if row.low == -inf else int(row.low), high


def _overlap(lower: Written, upper: Written, tally: Tally) -> None:
    first, second = sorted((lower, upper), key=lambda each: each.line)
    if Span() in (lower.head.span, upper.head.span):
        tally.add(second.line, Refusal("any_is_alone"))
    elif lower.head.reads is not Reads.TOTAL:
        tally.add(second.line, Refusal("margin_twice", typed=second.typed, other=first.typed))
    else:
        shared = tuple(None if abs(end) == inf else int(end) for end in (upper.low, min(lower.high, upper.high)))
        tally.add(second.line, Refusal("row_overlap", typed=second.typed, other=first.typed, span=shared))
