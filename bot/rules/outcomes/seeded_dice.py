"""The dice that a round may yet need: a second kind of die, an opposing roll, a spell's damage, a poison's d3.

They cannot all be listed as the round is rolled, since the GM may add an enemy or an effect later. So the round gets
one secret seed, and each of these dice follows from it. Asking again, in a preview or after an undo, gives the same.
"""

from functools import lru_cache
from hashlib import shake_128

from bot.rules.core.state import Fight
from bot.rules.parsing.dice import parse

DieKey = tuple[int | str, ...]
"""Whose die it is, and what for."""

_BYTES = 8  # for each die, so that no face is measurably likelier


def roll(fight: Fight, key: DieKey, dice: str) -> int:
    return int(dice) if dice.isdigit() else _rolled(fight.seed, fight.round, key, dice)


@lru_cache(maxsize=4096)
def _rolled(seed: int, round: int, key: DieKey, notation: str) -> int:
    dice = parse(notation)
    stream = shake_128(repr((seed, round, key, notation)).encode()).digest(_BYTES * sum(p.count for p in dice.pools))
    numbers = (int.from_bytes(stream[start : start + _BYTES]) for start in range(0, len(stream), _BYTES))
    return dice.roll(lambda sides: next(numbers) % sides + 1).total


@lru_cache(maxsize=256)
def extremes(dice: str) -> tuple[int, int]:
    return parse(dice).extremes


def can_show(dice: str, face: int) -> bool:
    lowest, highest = extremes(dice)
    return lowest <= face <= highest
