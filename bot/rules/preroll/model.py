"""What the pre-roll rules add to a fight's state."""

from dataclasses import dataclass, field
from enum import StrEnum

from bot.rules.model import Attack, Combatant, Fight

KEY = "preroll"
NATURAL_20 = 20
PASSIVE_WARD = 5
MOST_WARDED = 5


class How(StrEnum):
    ACTION = "action"
    POINT = "point"
    READY = "ready"
    PASSIVE = "passive"


class Manner(StrEnum):
    DEFEND = "defend"
    WARD = "ward"


@dataclass(slots=True, kw_only=True)
class Fighter(Combatant):
    points: int = 0
    roll: int | None = None
    given: bool = False  # the GM set the roll
    acted: bool = False
    target: int | None = None  # an enemy's standing target
    wards: list[int] = field(default_factory=list)  # passively, for round 1
    covers: int | None = None  # whom it passively defends


@dataclass(slots=True)
class Guard:
    by: int
    manner: Manner
    how: How  # by the action or the point
    amount: int = 0  # what an action takes off the roll


@dataclass(slots=True)
class Readied:
    by: int
    manner: Manner
    target: int


@dataclass(slots=True, kw_only=True)
class EnemyAttack(Attack):
    type: str | None = None
    fixed: int | None = None  # the GM's damage, in place of the table's
    given: bool = False
    warded: bool = False  # passively
    guards: list[Guard] = field(default_factory=list)
    stopped_by: int | None = None


@dataclass(slots=True, kw_only=True)
class PrerollFight(Fight[Fighter, EnemyAttack]):
    roster: dict[int, Fighter] = field(default_factory=dict)
    departed: dict[int, Fighter] = field(default_factory=dict)
    attacks: list[EnemyAttack] = field(default_factory=list)
    readied: list[Readied] = field(default_factory=list)  # oldest first
