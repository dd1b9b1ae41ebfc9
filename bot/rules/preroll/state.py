"""What the pre-roll rules add to a fight's state."""

from enum import StrEnum

from bot.rules.core.state import Attack, Blow, Combatant, Entry, Fight, Healing
from bot.rules.core.values import Value

KEY = "preroll"


class How(StrEnum):
    ACTION = "action"
    POINT = "point"
    READY = "ready"
    PASSIVE = "passive"


class Manner(StrEnum):
    DEFEND = "defend"
    WARD = "ward"


class Fighter(Combatant, kw_only=True):
    points: int = 0
    opening_points: int = 0  # before this round's ledger
    granted: int | None = None  # the points that the GM gave it to begin with, which a saved party keeps
    roll: int | None = None
    given: bool = False  # the GM set the roll
    acted: bool = False
    target: int | None = None  # an enemy's standing target
    wards: tuple[int, ...] = ()  # passively, for round 1
    covers: int | None = None  # whom it passively defends


class Guard(Value):
    by: int
    manner: Manner
    how: How  # by the action or the point
    amount: int = 0  # what an action takes off the roll
    readied: bool = False


class Readied(Value):
    by: int
    manner: Manner
    target: int


class Damage(Value, kw_only=True):
    """What a hit deals, and why."""

    amount: int
    fixed: bool = False  # by the GM
    critical: bool = False
    type: str | None = None
    weak: bool = False
    resisted: bool = False
    immune: bool = False


class EnemyAttack(Attack, kw_only=True):
    die: int  # the number of the first attack that was made with the same die
    type: str | None = None
    fixed: int | None = None  # the GM's damage, in place of the table's
    warded_by: int | None = None  # passively
    guards: tuple[Guard, ...] = ()
    terms: Damage | None = None  # of the damage that it did
    added: bool = False  # by the GM, after the round was rolled
    sealed: bool = False  # the GM cancelled it, or format 1 kept too little of it: no amendment changes it


# Deeds: what was done this round, in the ledger among the blows and healings that came of it.


class TurnStart(Entry):
    enemies: tuple[int, ...]  # whose attacks land
    characters: tuple[int, ...]  # who wake, if they are waking


class AddedAttack(Entry):
    attack: int


class Striking(Entry):
    by: int
    target: int
    roll: int
    type: str | None
    fixed: int | None


class Treating(Entry):
    by: int
    target: int
    how: How


class Guarding(Entry):
    attack: int
    target: int  # whom it was made for
    guard: Guard


class Readying(Entry):
    readied: Readied


class Improvising(Entry):
    by: int


class PointsSet(Entry):
    who: int
    points: int


class Inherited(Entry):
    """What format 1 kept of a deed: a change to health, or that an action was spent."""

    change: Blow | Healing | None = None
    acted: int | None = None


Deed = TurnStart | AddedAttack | Striking | Treating | Guarding | Readying | Improvising | PointsSet | Inherited


class PrerollFight(Fight[Fighter, EnemyAttack, Deed], kw_only=True):
    readied: tuple[Readied, ...] = ()  # oldest first
    opening_readied: tuple[Readied, ...] = ()
