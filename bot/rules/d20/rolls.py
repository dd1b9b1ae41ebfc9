"""Rolling d20s, the GM's first, and showing a roll term by term."""

from dataclasses import dataclass

from bot.rules import limits
from bot.rules.d20 import effects, sums
from bot.rules.d20.model import CRITICAL, Condition, Creature, D20Fight, Save, Stat
from bot.rules.d20.row import Until
from bot.rules.d20.sums import Term
from bot.rules.errors import Refusal
from bot.rules.health import veil
from bot.rules.play import Play
from bot.rules.wording import GIVEN, counted, number, signed

_MOST_NEEDED = 999


class D20s:
    """The d20s of one move: those that the GM supplied, in order, and then real ones."""

    def __init__(self, play: Play[D20Fight], typed: str | None = None, most: int = 1) -> None:
        self._play, self.unused = play, play.given_d20s(typed)
        self.given = False  # whether the last die was the GM's
        if len(self.unused) > most:
            raise Refusal(f"That takes at most {counted(most, 'd20')}. Give fewer.")

    def next(self) -> int:
        self.given = bool(self.unused)
        return self.unused.pop(0) if self.unused else self._play.roll()

    def roll(self, creature: Creature, terms: list[Term]) -> "Roll":
        face = self.next()
        creature.tally.twenties += face == CRITICAL
        return Roll(creature, face, terms, self.given)


@dataclass(frozen=True, slots=True)
class Roll:
    by: Creature
    face: int
    terms: list[Term]
    given: bool = False
    void: bool = False  # a Strength check of the stunned

    @property
    def total(self) -> int:
        return self.face + sums.total(self.terms)

    def shown(self, fight: D20Fight) -> str:
        """ "14 + 3 Strength = 17", or just the total where the terms are the GM's secret."""
        if self.void:
            return "fails, being stunned"
        text = worked(f"{self.face}{added(self.terms)}", self.total)
        return veil(fight, self.by, text, f"total {number(self.total)}") + GIVEN * self.given


def added(terms: list[Term]) -> str:
    return "".join(f" {signed(value)} {reason}" for value, reason in terms if value)


def worked(terms: str, total: int) -> str:
    """ "1d8+2 = 7", or just the number if there was nothing to work out."""
    return terms if terms == str(total) else f"{terms} = {number(total)}"


def check(creature: Creature, stat: Stat, dice: D20s) -> Roll:
    roll = _hampered(creature, sums.check(creature, stat), dice)
    void = stat is Stat.STRENGTH and Condition.STUNNED in creature.conditions
    return Roll(creature, roll.face, roll.terms, roll.given, void)


def save(creature: Creature, kind: Save, dice: D20s) -> Roll:
    return _hampered(creature, sums.save(creature, kind), dice)


def _hampered(creature: Creature, terms: list[Term], dice: D20s) -> Roll:
    effects.lapse(creature, Until.NEXT_ROLL)
    return dice.roll(creature, terms)


def contest(fight: D20Fight, maker: Creature, rival: Creature, stat: Stat, dice: D20s) -> tuple[Creature | None, str]:
    """An opposed check: its winner, if any, and both sums."""
    rolls = [check(maker, stat, dice), check(rival, stat, dice)]
    ours, theirs = ((not roll.void, 0 if roll.void else roll.total) for roll in rolls)
    winner = None if ours == theirs else maker if ours > theirs else rival
    return winner, "; ".join(f"{roll.by}: {roll.shown(fight)}" for roll in rolls)


def checked_needs(needs: int) -> int:
    return limits.within("The number needed", needs, -_MOST_NEEDED, _MOST_NEEDED)
