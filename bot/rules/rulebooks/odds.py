"""Computes the probability of each row of a table, with no bonus."""

from bisect import bisect_left
from collections import Counter
from functools import lru_cache
from itertools import accumulate, combinations_with_replacement, pairwise
from math import comb, factorial, prod

from bot.rules.core.rulebook import Rulebook, Span, Table
from bot.rules.parsing.dice import Pool, parse

_MAX_STEPS = 250_000  # limits the work of one computation


class _Distribution:
    """A die's distribution: the number of ways to roll each total, from the lowest up."""

    def __init__(self, low: int, ways: list[int]) -> None:
        self.low, self.high, self.ways = low, low + len(ways) - 1, ways
        self._below = [0, *accumulate(ways)]
        self.all = self._below[-1]

    def between(self, low: int, high: int) -> int:
        low, high = max(low, self.low), min(high, self.high)
        return self._below[high - self.low + 1] - self._below[low - self.low] if low <= high else 0

    def intervals(self, spans: list[Span | None]) -> list[tuple[int, int]]:
        """Split the totals into intervals wherever one of the spans starts or ends."""
        cuts = {self.low, self.high + 1}
        for span in filter(None, spans):
            cuts.update(cut for cut in (span.low, None if span.high is None else span.high + 1) if cut is not None)
        inside = sorted(cut for cut in cuts if self.low <= cut <= self.high + 1)
        return [(low, following - 1) for low, following in pairwise(inside)]


def die_of(book: Rulebook, table: Table) -> str:
    """Return the table's die: the one that all its roles share, or else the rulebook's."""
    dice = {book.roles[index].die or book.die for index in table.only}
    return dice.pop() if len(dice) == 1 else book.die


def chances(book: Rulebook, table: Table) -> list[float] | None:
    """Return the probabilities of the natural rows, then the others. Return None if the die is too large."""
    rows = (*table.naturals, *table.rows)
    if not table.rolls or not rows:
        return [1.0] * len(rows)
    own = _distribution(die_of(book, table))
    other = _distribution(book.die) if table.opposed else _Distribution(0, [1])
    if own is None or other is None:
        return None
    ways = _opposed_counts(table, own, other) if table.opposed else _unopposed_counts(table, own)
    return None if ways is None else [count / (own.all * other.all) for count in ways]


def _natural_row_index(table: Table, face: int, against: int | None) -> int | None:
    for index, row in enumerate(table.naturals):
        fits_opponent = row.against is None or (against is not None and row.against.holds(against))
        if fits_opponent and (row.natural is None or row.natural.holds(face)):
            return index
    return None


def _unopposed_counts(table: Table, die: _Distribution) -> list[int]:
    ways = [0] * (len(table.naturals) + len(table.rows))
    highs = [row.total.high for row in table.rows if row.total.high is not None]
    for low, high in die.intervals([*(row.natural for row in table.naturals), *(row.total for row in table.rows)]):
        index = _natural_row_index(table, low, None)
        ways[len(table.naturals) + bisect_left(highs, low) if index is None else index] += die.between(low, high)
    return ways


def _opposed_counts(table: Table, own: _Distribution, other: _Distribution) -> list[int] | None:
    theirs = other.intervals([row.against for row in table.naturals])
    ours = own.intervals([row.natural for row in table.naturals])
    if (len(own.ways) * len(table.rows) + len(ours) * len(table.naturals)) * len(theirs) > _MAX_STEPS // 10:
        return None
    ways = [0] * (len(table.naturals) + len(table.rows))
    for low, high in ours:
        for least, most in theirs:
            if (index := _natural_row_index(table, low, least)) is not None:
                ways[index] += own.between(low, high) * other.between(least, most)
                continue
            for index, row in enumerate(table.rows, len(table.naturals)):
                for face in range(low, high + 1):
                    first = least if row.total.high is None else max(least, face - row.total.high)
                    last = most if row.total.low is None else min(most, face - row.total.low)
                    ways[index] += own.ways[face - own.low] * other.between(first, last)
    return ways


@lru_cache(maxsize=4)
def _distribution(notation: str) -> _Distribution | None:
    dice = parse(notation)
    low, high = dice.extremes
    if sum(pool.count for pool in dice.pools) * (high - low + 1) > _MAX_STEPS // 2:
        return None
    ways = [1]
    for pool in dice.pools:
        if pool.keep is None:
            for _ in range(pool.count):
                ways = _add_die(ways, pool.sides)
            continue
        combinations = comb(pool.sides + pool.count - 1, pool.count)
        if combinations * pool.count * len(ways) * len(dice.pools) > _MAX_STEPS // 10:
            return None
        ways = _add_keep_pool(ways, pool)
    return _Distribution(low, ways)


def _add_die(ways: list[int], sides: int) -> list[int]:
    sums = [*[0] * sides, *accumulate([*ways, *[0] * (sides - 1)])]
    return [upper - lower for lower, upper in zip(sums, sums[sides:], strict=False)]


def _add_keep_pool(ways: list[int], pool: Pool) -> list[int]:
    totals: Counter[int] = Counter()
    for faces in combinations_with_replacement(range(1, pool.sides + 1), pool.count):
        totals[pool.value(list(faces))] += factorial(pool.count) // prod(map(factorial, Counter(faces).values()))
    lowest = min(totals)
    summed = [0] * (len(ways) + max(totals) - lowest)
    for total, count in totals.items():
        for index, earlier in enumerate(ways, total - lowest):
            summed[index] += earlier * count
    return summed
