"""What the pre-roll rules add to a fight's state."""

from enum import StrEnum

from bot.rules.core.effects import EVERY_ROLL, Effect
from bot.rules.core.state import Attack, Combatant, Die, Fight, Healing, HealthLoss, LedgerEntry
from bot.rules.core.values import Value
from bot.rules.outcomes.events import Damage, Outcome, RollTotal
from bot.rules.parsing.stats import Stat

KEY = "preroll"
EVERYONE = -1


class Payment(StrEnum):
    ACTION = "action"
    POINT = "point"
    READY = "ready"
    PASSIVE = "passive"


class GuardKind(StrEnum):
    DEFEND = "defend"
    WARD = "ward"


class Sheet(Value, kw_only=True, omit_defaults=True):
    bonus: int = 0
    damage: str | None = None
    stats: tuple[Stat, ...] = ()
    roles: tuple[int, ...] = ()  # places among the rulebook's
    inflicts: Effect | None = None


class SpentUse(Value):
    """One use of a table that limits them."""

    table: str
    round: int


class Fighter(Combatant, kw_only=True):
    sheet: Sheet = Sheet()
    points: int = 0
    opening_points: int = 0  # before this round's ledger
    granted: int | None = None  # the points that the GM gave it to begin with, which a saved party keeps
    roll: int | None = None
    given: bool = False  # the GM set the roll
    cast: Die | None = None  # if there is more to its roll than a d20
    acted: bool = False
    fumbled: bool = False  # that is what used its action
    used: int | None = None  # the total that its action had
    stunned: bool = False  # an effect has cost it this round's turn
    left_after_roll: bool = False  # its own player has marked it away since the roll
    spent: tuple[SpentUse, ...] = ()
    missed: int = 0  # turns, since it fell
    opening_missed: int = 0
    target: int | None = None  # an enemy's standing target, or EVERYONE
    wards: tuple[int, ...] = ()  # passively, for round 1
    covers: int | None = None  # whom it passively defends


class Guard(Value):
    by: int
    manner: GuardKind
    how: Payment  # by the action or the point
    amount: int = 0  # what an action takes off the roll
    total: int | None = None  # of which that is half
    readied: bool = False


class ReadiedPoint(Value):
    by: int
    manner: GuardKind
    target: int


class TableReading(Value, kw_only=True, omit_defaults=True):
    """What a table makes of an enemy attack's die."""

    bonus: int = 0
    fixed: bool = False  # nothing was rolled: the stat is always that
    against: RollTotal | None = None
    defence: bool = False  # the die is its target's
    unrolled: bool = False  # its table has one row for any roll
    note: str = ""
    outcomes: tuple[Outcome, ...] = ()  # besides its damage, once it has landed


class EnemyAttack(Attack, kw_only=True):
    die: int  # the number of the first attack that was made with the same die
    cast: Die | None = None  # if there is more to its roll than a d20
    reading: TableReading = TableReading()
    harms: bool = False  # its row, as guards leave it, has damage or an effect for the character
    natural: bool = False  # its row reads the die alone
    type: str | None = None
    fixed: int | None = None  # the GM's damage, in place of the table's
    warded_by: int | None = None  # passively
    guards: tuple[Guard, ...] = ()
    terms: Damage | None = None  # of the damage that it did
    table: str | None = None  # the key of the action that it is, if it is no ordinary attack
    sweeps: bool = False  # it is one of those at everyone
    added: bool = False  # by the GM, after the round was rolled
    sealed: bool = False  # the GM cancelled it, or format 1 kept too little of it: no amendment changes it


# Deeds: what was done this round, in the ledger among the blows and healings that came of it.


class TurnStart(LedgerEntry):
    enemies: tuple[int, ...]  # whose attacks land
    characters: tuple[int, ...]  # who wake, if they are waking
    fresh: tuple[int, ...] = ()  # whose turn has not started before this round, and so starts for their effects
    patient: bool = False  # the attacks of those who are out wait, since a cue may raise them


class TurnEnd(LedgerEntry):
    members: tuple[int, ...]


class AddedAttack(LedgerEntry):
    attack: int


class UseAction(LedgerEntry, kw_only=True):
    """An action on a table. Its own roll stands as it was told, whatever is amended."""

    by: int
    table: str  # its key
    targets: tuple[int, ...]
    own: RollTotal
    against: int | None = None  # the GM's face for the targets' die
    type: str | None = None
    fixed: int | None = None
    fumble: bool = False  # it played itself
    free: bool = False
    nth: int = 0  # sets an enemy's deeds apart, so that each has dice of its own


class PointHeal(LedgerEntry):
    """A heal with a point."""

    by: int
    target: int


class MakeGuard(LedgerEntry):
    attack: int
    target: int  # whom it was made for
    guard: Guard


class ReadyPoint(LedgerEntry):
    readied: ReadiedPoint


class Improvise(LedgerEntry):
    """/act, or work on a goal."""

    by: int
    total: int
    stat: str = EVERY_ROLL
    goal: str | None = None
    advanced: int | None = None  # that goal's id, if this added to it


class PointsSet(LedgerEntry):
    who: int
    points: int


class SheetSet(LedgerEntry):
    who: int
    old: Sheet
    new: Sheet


class Inherited(LedgerEntry):
    """What format 1 kept of a deed: a change to health, or that an action was spent."""

    change: HealthLoss | Healing | None = None
    acted: int | None = None


Decision = (
    TurnStart
    | TurnEnd
    | AddedAttack
    | UseAction
    | PointHeal
    | MakeGuard
    | ReadyPoint
    | Improvise
    | PointsSet
    | SheetSet
    | Inherited
)


class PrerollFight(Fight[Fighter, EnemyAttack, Decision, None], kw_only=True):
    readied: tuple[ReadiedPoint, ...] = ()  # oldest first
    opening_readied: tuple[ReadiedPoint, ...] = ()
