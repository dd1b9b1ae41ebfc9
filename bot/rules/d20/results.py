"""Rolls, wounds and armour, as events, odds and cards all hold them."""

from enum import StrEnum
from typing import Annotated

from bot.rules.core.facts import Fact, NumbersOf, Subject
from bot.rules.core.state import Combatant
from bot.rules.core.values import Value
from bot.rules.d20.state import Ability

Term = tuple[int, str]
"""Part of a sum, and the key of its reason: a stat, a save, a condition, a chart row, "bonus" or "modifier"."""

Terms = tuple[Term, ...]


class D20Roll(Fact, kw_only=True):
    by: int
    total: int
    face: Annotated[int | None, NumbersOf("by")]
    terms: Annotated[Terms | None, NumbersOf("by")]
    given: bool = False
    void: bool = False  # a Strength check of the stunned


class Contest(Fact):
    stat: Ability
    rolls: tuple[D20Roll, ...]  # its maker's first
    winner: int | None


class Affinity(StrEnum):
    """What a victim's traits make of a damage type."""

    NONE = "none"
    IMMUNE = "immune"
    WEAK = "weak"
    RESISTANT = "resistant"
    BOTH = "both"


class Wound(Value):
    rolled: int
    affinity: Affinity
    taken: int  # in the end
    takes: Terms = ()  # from its effects, after its traits
    absorbed: int = 0
    untouchable: bool = False


class DamageRange(Value):
    """The health that a roll can lead to."""

    least: int
    most: int
    max_health: int

    @staticmethod
    def of(combatant: Combatant, *healths: int) -> "DamageRange":
        within = [min(max(0, health), combatant.max_health) for health in healths]
        return DamageRange(min(within), max(within), combatant.max_health)


class Armour(Fact):
    who: Subject
    ac: Annotated[int | None, NumbersOf("who")]
