"""Rolling d20s, the GM's first."""

from msgspec.structs import replace

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.core.play import Play
from bot.rules.d20 import boosts, effects, terms
from bot.rules.d20.charts import Until
from bot.rules.d20.results import Contest, Roll, Terms
from bot.rules.d20.state import CRITICAL, Condition, Creature, D20Fight, Save, Stat
from bot.rules.parsing.set_rolls import given_d20s

_MOST_NEEDED = 999


class D20s:
    """The d20s of one move: those that the GM supplied, in order, and then real ones.

    A `free` roll can be repeated at will, so its natural 20 is nothing for the recap.
    """

    def __init__(self, play: Play[D20Fight], typed: str | None = None, most: int = 1, *, free: bool = False) -> None:
        self._play, self._free, self.unused = play, free, given_d20s(play, typed)
        if len(self.unused) > most:
            raise Refusal("too_many_d20s", most=most)

    def next(self) -> int:
        return self.unused.pop(0) if self.unused else self._play.roll()

    def roll(self, creature: Creature, added: Terms, keys: boosts.Keys | None = None) -> Roll:
        """A roll with no `keys` is one that no effect changes."""
        given, face = bool(self.unused), self.next()
        if keys is not None and creature.borne:
            boosts.use_roll(self._play.fight, creature, keys)
        if not self._free:
            count_twenty(creature, face)
        return Roll(by=creature.id, total=face + terms.total(added), face=face, terms=added, given=given)


def count_twenty(creature: Creature, face: int) -> None:
    if face == CRITICAL:
        creature.tally = replace(creature.tally, twenties=creature.tally.twenties + 1)


def test(creature: Creature, kind: Stat | Save, dice: D20s, *, action: bool = False) -> Roll:
    """A check or a save."""
    roll = dice.roll(creature, terms.test(creature, kind, action=action), boosts.for_test(kind))
    effects.lapse(creature, Until.NEXT_ROLL)
    return replace(roll, void=True) if kind is Stat.STRENGTH and Condition.STUNNED in creature.conditions else roll


def contest(maker: Creature, rival: Creature, stat: Stat, dice: D20s, *, action: bool = False) -> Contest:
    """An opposed check."""
    rolls = (test(maker, stat, dice, action=action), test(rival, stat, dice))
    ours, theirs = ((not roll.void, 0 if roll.void else roll.total) for roll in rolls)
    if ours == theirs:
        return Contest(stat, rolls, None)
    return Contest(stat, rolls, maker.id if ours > theirs else rival.id)


def checked_needs(needs: int) -> int:
    return limits.within("needs", needs, -_MOST_NEEDED, _MOST_NEEDED)
