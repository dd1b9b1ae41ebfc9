"""Dice that are needed during a round, such as an opposing roll, a spell's damage or a poison's d3.

They cannot all be rolled with the round, since the GM may add an enemy or an effect later. So the round has one
secret seed, and each die is derived from it and a key. A preview, or a repeat after an undo, gets the same result.
"""

from functools import lru_cache
from hashlib import shake_128

from bot.rules.core.state import Fight
from bot.rules.parsing.dice import parse

DieKey = tuple[int | str, ...]
"""Identifies a die by its roller and purpose."""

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
