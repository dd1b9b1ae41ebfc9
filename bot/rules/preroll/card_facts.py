"""The facts that menus, cards, panels and the board show under the pre-roll rules. None of them is stored."""

from enum import StrEnum
from typing import Annotated

from bot.rules.core.facts import Fact, HealthView, NumbersOf, Subject, Subjects
from bot.rules.core.scene import Goal
from bot.rules.core.structs import Value
from bot.rules.outcomes.events import EffectView, RollTotal
from bot.rules.preroll.events import AttackReport, Price, ResourceLevel, Rolled, Verdict
from bot.rules.preroll.state import GuardKind, Payment

# Menu choices that have no event


class AttackToGuard(Fact):
    """The first step of a guard: which attack."""

    attack: AttackReport
    chooser: int


class Unblockable(Fact):
    number: int
    attacker: int
    taken_by: Subject
    face: int


class ExtraSweep(Fact):
    count: int


class ExtraAttack(Fact):
    target: Subject
    number: int


# Cards, panels and the board


class Resources(Fact):
    """A character's points and roll, for the board."""

    who: Subject
    points: int | None  # where the rules have them
    roll: int | None  # with its bonus
    verdict: Verdict | None  # if its table is pass-fail
    acted: bool


class Roles(Fact):
    who: Subject
    names: Annotated[tuple[str, ...] | None, NumbersOf("who")]


class GetsUp(Fact):
    """A downed character gets up after missing this many more turns."""

    who: Subject
    turns: int


class MoreActions(Fact):
    """The number of actions that a card has no room for."""

    count: int


class Stance(Fact):
    """A readied or passive guard, and whom it protects."""

    how: Payment  # readied, or passive
    manner: GuardKind
    targets: Subjects


class EnemyTurnSummary(Fact):
    """What the enemies' turn did."""

    attacks: tuple[AttackReport, ...]
    health_views: tuple[HealthView, ...]


class SharedTurnEntry(Fact):
    """One character on a shared card."""

    health_view: HealthView
    points: int | None
    roll: Rolled | None
    hit_by: tuple[int, ...]
    acted: bool
    effects: tuple[EffectView, ...]
    levels: tuple[ResourceLevel, ...] = ()


class TurnAdvice(StrEnum):
    NONE = "none"
    GUARD = "guard"  # no attack is worth making, but there is one to guard against
    PICK = "pick"
    NO_ENEMY = "no_enemy"
    OTHERS = "others"  # no attack is worth making, but there are other tables
    NOTHING = "nothing"
    END = "end"  # the action is used, and the turn is still open


class OwnRoll(Fact):
    roll: Rolled | None
    acted: bool
    advice: TurnAdvice
    used: int | None = None
    fumbled: bool = False


class GoalPreview(Fact):
    """What a character's roll would do for a goal."""

    who: int
    goal: Goal
    own: RollTotal


class OwnHealth(Fact):
    health_view: HealthView
    points: int | None
    levels: tuple[ResourceLevel, ...] = ()


class Readiness(Value):
    """Whether a table with limits can be used now."""

    action: str
    left: int | None
    back_in: int | None
    prices: tuple[Price, ...]


class EnemyTables(Fact):
    who: Subject
    tables: Annotated[tuple[Readiness, ...] | None, NumbersOf("who")]


class EnemyReadiness(Fact):
    enemies: tuple[EnemyTables, ...]


class IncomingAttack(Fact):
    """An attack on this character, or one that they took over, for their card."""

    who: Subject
    attack: AttackReport
    fells: Annotated[bool | None, NumbersOf("who")] = False  # it is the last hit to come, and they will be down


class RoundAttacks(Fact):
    attacks: tuple[AttackReport, ...]
    open: tuple[int, ...]  # the numbers of those that can still be guarded against


class UnusedHits(Fact):
    who: Subjects


class CanBlock(Fact):
    who: Subjects


class Tip(StrEnum):
    ENEMY_ACT = "enemy_act"
    EXTRA_ATTACK = "extra_attack"
    ENEMY_REACT = "enemy_react"
    UNCONSCIOUS = "unconscious"
    PASSIVES = "passives"
    REACT_COSTS = "react_costs"
    NO_POINT = "no_point"
    WARD = "ward"
    DEFEND = "defend"
    ACTION_GUARDS = "action_guards"
    READY = "ready"
    MISS = "miss"
    BEFORE_TURN = "before_turn"
    BARRED = "barred"
    BYSTANDER = "bystander"
    WAIT = "wait"
    DOWN = "down"
    NO_REACTIONS = "no_reactions"


class Hint(Fact):
    who: int
    tip: Tip
