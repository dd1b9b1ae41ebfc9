"""Parses and rolls dice expressions such as 2d6+3 and 4d6kh3, with limits that keep rolling fast."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import Roller
from bot.rules.parsing.names import clean

DIE_LETTERS = "dwtkдк"
"""The letter for a die in English, German, Swedish, Polish and Russian."""

_TERM = re.compile(rf"([+-])(?:([0-9]*)[{DIE_LETTERS}]([0-9]+|%)(?:(kh|kl|k|dl|dh|d)([0-9]*))?|([0-9]+))")
_TWO_SIGNS = re.compile(r"[+-]{2}")
_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-"})


@dataclass(frozen=True, slots=True)
class Pool:
    """Dice of one size."""

    count: int
    sides: int
    sign: int = 1
    keep: int | None = None
    lowest: bool = False  # keep the lowest, not the highest

    @property
    def notation(self) -> str:
        keeping = "" if self.keep is None else f"k{'l' if self.lowest else 'h'}{self.keep}"
        return f"{self.count}d{self.sides}{keeping}"

    def value(self, faces: list[int]) -> int:
        return self.sign * sum(sorted(faces, reverse=not self.lowest)[: self.keep])


@dataclass(frozen=True, slots=True)
class Dice:
    """A parsed expression: its pools, and the sum of its plain numbers."""

    pools: tuple[Pool, ...]
    flat: int = 0

    @property
    def notation(self) -> str:
        """The normalised text, which `parse` accepts."""
        terms = [f"{'-' if pool.sign < 0 else '+'}{pool.notation}" for pool in self.pools]
        return "".join([*terms, f"{self.flat:+}" if self.flat or not terms else ""]).removeprefix("+")

    @property
    def extremes(self) -> tuple[int, int]:
        """The lowest total and the highest."""
        ends = [sorted(pool.value([face] * pool.count) for face in (1, pool.sides)) for pool in self.pools]
        return self.flat + sum(low for low, _ in ends), self.flat + sum(high for _, high in ends)

    def roll(self, roller: Roller) -> "DiceResult":
        faces = [[roller(pool.sides) for _ in range(pool.count)] for pool in self.pools]
        return DiceResult(self, faces, sum(map(Pool.value, self.pools, faces)) + self.flat)


@dataclass(frozen=True, slots=True)
class DiceResult:
    dice: Dice
    faces: list[list[int]]
    total: int


@lru_cache(maxsize=256)
def parse(typed: str) -> Dice:
    """Parse a dice expression, or raise a refusal."""
    if len(typed) > limits.DICE_TEXT:
        raise Refusal("dice_too_long", longest=limits.DICE_TEXT)
    spaced = clean(unicodedata.normalize("NFKC", typed)).lower().translate(_SIGNS)
    text = _TWO_SIGNS.sub(lambda signs: "+" if signs[0] in ("++", "--") else "-", spaced.replace(" ", ""))
    text = text if text.startswith(("+", "-")) else f"+{text}"
    terms = list(_TERM.finditer(text))
    # "1d6 2" is a typo and must not be read as 1d62.
    if "".join(term[0] for term in terms) != text or re.search("[0-9] [0-9]", spaced):
        raise Refusal("not_dice", typed=typed)
    pools = tuple(_pool(term) for term in terms if term[6] is None)
    if sum(pool.count for pool in pools) > limits.DICE:
        raise Refusal("too_many_dice", most=limits.DICE)
    flat = sum(int(term[1] + term[6]) for term in terms if term[6] is not None)
    return Dice(pools, limits.within("dice_bonus", flat, -limits.HEALTH, limits.HEALTH))


def _pool(term: re.Match[str]) -> Pool:
    count = limits.within("dice_count", int(term[2] or 1), 1, limits.DICE)
    sides = limits.within("dice_sides", 100 if term[3] == "%" else int(term[3]), 1, limits.SIDES)
    sign, mode, how_many = -1 if term[1] == "-" else 1, term[4], int(term[5] or 1)
    if mode is None:
        return Pool(count, sides, sign)
    kept = count - how_many if mode.startswith("d") else how_many  # "d" drops dice, "k" keeps them
    return Pool(count, sides, sign, limits.within("dice_kept", kept, 1, count), lowest=mode in ("kl", "dh"))
