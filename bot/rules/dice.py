"""Dice expressions such as 2d6+3 and 4d6kh3, bounded so that none takes long."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from bot.rules import limits
from bot.rules.errors import Refusal
from bot.rules.wording import clean, quoted, signed

Roller = Callable[[int], int]
"""Rolls one die with this many sides."""

_TERM = re.compile(r"([+-])(?:([0-9]*)d([0-9]+|%)(?:(kh|kl|k)([0-9]*))?|([0-9]+))")
_SIGNS = str.maketrans({"−": "-", "–": "-", "—": "-", "＋": "+"})
_FACES_SHOWN = 20


@dataclass(frozen=True, slots=True)
class Pool:
    """Dice of one size."""

    count: int
    sides: int
    sign: int = 1
    keep: int | None = None
    lowest: bool = False  # keep the lowest, not the highest

    def __str__(self) -> str:
        keeping = "" if self.keep is None else f"k{'l' if self.lowest else 'h'}{self.keep}"
        return f"{self.count}d{self.sides}{keeping}"

    def value(self, faces: list[int]) -> int:
        return self.sign * sum(sorted(faces, reverse=not self.lowest)[: self.keep])


@dataclass(frozen=True, slots=True)
class Dice:
    """A parsed expression: its pools, and the sum of its plain numbers."""

    pools: tuple[Pool, ...]
    flat: int = 0

    def __str__(self) -> str:
        terms = [f"{'-' if pool.sign < 0 else '+'}{pool}" for pool in self.pools]
        return "".join([*terms, f"{self.flat:+}" if self.flat or not terms else ""]).removeprefix("+")

    def roll(self, roller: Roller) -> "Rolled":
        faces = [[roller(pool.sides) for _ in range(pool.count)] for pool in self.pools]
        return Rolled(self, faces, sum(map(Pool.value, self.pools, faces)) + self.flat)


@dataclass(frozen=True, slots=True)
class Rolled:
    dice: Dice
    faces: list[list[int]]
    total: int

    def __str__(self) -> str:
        """The sum with its faces: "2d6 (3, 5) + 3 = 11"."""
        terms = []
        for pool, faces in zip(self.dice.pools, self.faces, strict=True):
            shown = ", ".join(map(str, faces[:_FACES_SHOWN])) + (", …" if len(faces) > _FACES_SHOWN else "")
            terms.append(f"{'−' if pool.sign < 0 else '+'} {pool} ({shown})")
        if not terms:
            return str(self.total)
        if self.dice.flat:
            terms.append(signed(self.dice.flat))
        return f"{' '.join(terms).removeprefix('+ ')} = {self.total}"


@lru_cache(maxsize=256)
def parse(typed: str) -> Dice:
    """Read an expression, or refuse it."""
    if len(typed) > limits.DICE_TEXT:
        raise Refusal(f"Dice hold up to {limits.DICE_TEXT} characters. Write something shorter, such as 2d6+3.")
    spaced = clean(typed).lower().translate(_SIGNS)
    text = spaced.replace(" ", "")
    text = text if text.startswith(("+", "-")) else f"+{text}"
    terms = list(_TERM.finditer(text))
    # "1d6 2" is a slip of the thumb, not 1d62.
    if "".join(term[0] for term in terms) != text or re.search("[0-9] [0-9]", spaced):
        raise Refusal(f"{quoted(typed)} is not dice. Write them like d20, 2d6+3 or 4d6kh3.")
    pools = tuple(_pool(term) for term in terms if term[6] is None)
    if sum(pool.count for pool in pools) > limits.DICE:
        raise Refusal(f"Up to {limits.DICE:,} dice can be rolled at once. Use fewer.")
    flat = sum(int(term[1] + term[6]) for term in terms if term[6] is not None)
    return Dice(pools, limits.within("The number added to dice", flat, -limits.HEALTH, limits.HEALTH))


def _pool(term: re.Match[str]) -> Pool:
    count = limits.within("The number of dice", int(term[2] or 1), 1, limits.DICE)
    sides = limits.within("A die's sides", 100 if term[3] == "%" else int(term[3]), 1, limits.SIDES)
    keep = limits.within("The number of dice kept", int(term[5] or 1), 1, count) if term[4] else None
    return Pool(count, sides, -1 if term[1] == "-" else 1, keep, term[4] == "kl")
