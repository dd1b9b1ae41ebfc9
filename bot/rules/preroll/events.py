"""What can happen under the pre-roll rules, and the other facts that they give."""

from enum import StrEnum
from typing import Annotated

from bot.rules.core.facts import Event, Fact, Gauge, GmOnly, NumbersOf, Subject, Subjects
from bot.rules.core.state import Result, State
from bot.rules.preroll.state import Damage, Guard, How, Manner


class Verdict(StrEnum):
    MISS = "miss"
    HIT = "hit"
    CRITICAL = "critical"


class PrerollEvent(Event, tag=lambda name: f"preroll.{name}"):
    pass


# Rolls and enemy attacks


class Rolled(PrerollEvent):
    """A character's roll for the round."""

    who: Subject
    roll: int
    given: bool
    verdict: Verdict
    state: State
    away: bool


class AttackReport(PrerollEvent, kw_only=True):
    """An enemy attack, as it stands."""

    number: int
    attacker: int
    target: int
    taken_by: Subject
    roll: int
    given: bool
    warded: bool
    guards: tuple[Guard, ...]
    final: int
    verdict: Verdict
    result: Result
    doomed: bool  # it is incoming, but its attacker is out
    damage: int  # if it hits
    fixed: bool
    terms: Annotated[Damage | None, NumbersOf("attacker", "taken_by")]  # they name a trait of each


class RollList(PrerollEvent):
    entries: tuple[Rolled | AttackReport, ...]  # in turn order


class AttackAdded(PrerollEvent):
    attacker: int


class Cause(StrEnum):
    ATTACKER_OUT = "attacker_out"
    ATTACKER_LEFT = "attacker_left"
    TARGET_LEFT = "target_left"
    CUT_SHORT = "cut_short"
    GM = "gm"


class Cancelled(PrerollEvent):
    number: int
    attacker: int
    taken_by: Subject
    cause: Cause


# Characters' deeds


class Struck(PrerollEvent, kw_only=True):
    attacker: int
    target: Subject
    roll: int
    given: bool
    verdict: Verdict
    damage: Annotated[Damage | None, NumbersOf("target", "attacker")]
    fells: Annotated[bool | None, NumbersOf("target")]


class Improvised(PrerollEvent):
    who: Subject
    description: str
    roll: int
    given: bool


class Guarded(PrerollEvent, kw_only=True):
    guard: Guard
    target: Subject
    roll: int | None  # the guard's own
    points_left: int
    before: int  # the attack's final roll
    attack: AttackReport


class StoodReady(PrerollEvent):
    by: Subject
    manner: Manner
    target: Subject


class PointFired(PrerollEvent):
    by: Subject
    target: Subject
    attack: int
    points_left: int


class Covered(PrerollEvent):
    by: Subject
    target: Subject


class Warded(PrerollEvent):
    by: Subject
    targets: Subjects
    replaced: tuple[int, ...]


class Healed(PrerollEvent, kw_only=True):
    healer: int
    patient: Subject
    how: How
    roll: int | None
    needed: int
    points_left: int
    health_before: int
    was_up: bool
    after: Gauge | None  # None if it fails


class Refunded(PrerollEvent):
    who: Subject
    how: How
    readied: bool = False  # the point is readied again


# The GM's changes


class PointsGiven(PrerollEvent):
    who: Subject
    points: int


class Hunts(PrerollEvent):
    """An enemy's standing target; NOBODY if it has none."""

    who: Subject
    target: Annotated[int | None, GmOnly()]


class Doing(StrEnum):
    ATTACK = "attack"
    HEAL = "heal"
    GUARD = "guard"
    READY = "ready"
    ACT = "act"
    EDIT = "edit"


class AttackAmended(PrerollEvent):
    number: int
    taken_by: Subject
    was_on: int
    old_roll: int
    damage_dropped: bool = False


class DeedAmended(PrerollEvent):
    who: Subject
    doing: Doing
    was_on: int | None
    cancelled: bool


class Drop(StrEnum):
    """Why a guard or a heal comes off."""

    RETARGETED = "retargeted"
    UNNEEDED = "unneeded"
    UNBLOCKABLE = "unblockable"
    UNHURT = "unhurt"
    UNCONSCIOUS = "unconscious"
    UNPAID = "unpaid"


class DeedDropped(PrerollEvent):
    by: Subject
    doing: Doing
    target: Subject
    why: Drop


class Oddity(StrEnum):
    """Why a later step could not have been made as it was."""

    MAKER_OUT = "maker_out"
    TARGET_OUT = "target_out"
    HEALTH_SET = "health_set"


class OddDeed(Fact):
    who: int
    doing: Doing
    why: Oddity


class DeedsStand(PrerollEvent):
    """Later steps that an amendment leaves as they were told."""

    deeds: Annotated[tuple[OddDeed, ...] | None, GmOnly()]


# Choices that are no events


class Unblockable(Fact):
    number: int
    attacker: int
    taken_by: Subject


class ExtraAttack(Fact):
    target: Subject
    number: int


# Cards, panels and the board


class Purse(Fact):
    """What a character has to spend, and has declared."""

    who: Subject
    points: int
    roll: int | None
    verdict: Verdict
    acted: bool


class Stance(Fact):
    """Whom a character has declared for."""

    how: How  # readied, or passive
    manner: Manner
    targets: Subjects


class Narration(Fact):
    """What the enemies' turn did."""

    attacks: tuple[AttackReport, ...]
    gauges: tuple[Gauge, ...]


class Part(Fact):
    """One character on a shared card."""

    gauge: Gauge
    points: int
    roll: Rolled | None
    hit_by: tuple[int, ...]


class Advice(StrEnum):
    NONE = "none"
    MISS = "miss"
    PICK = "pick"
    NO_ENEMY = "no_enemy"


class OwnRoll(Fact):
    roll: Rolled | None
    acted: bool
    advice: Advice


class OwnHealth(Fact):
    gauge: Gauge
    points: int


class Felt(Fact):
    """An attack as one whom it concerns needs to write it."""

    who: Subject
    attack: AttackReport


class RoundAttacks(Fact):
    attacks: tuple[AttackReport, ...]
    open: tuple[int, ...]  # the numbers of those that can still be guarded against


class UnusedHits(Fact):
    who: Subjects


class CanBlock(Fact):
    who: Subjects


class Tip(StrEnum):
    CAN_HALVE = "can_halve"
    ENEMY_ACT = "enemy_act"
    ENEMY_REACT = "enemy_react"
    UNCONSCIOUS = "unconscious"
    BEFORE_ROUND_1 = "before_round_1"
    REACT_COSTS = "react_costs"
    NO_POINT = "no_point"
    MISS = "miss"
    BEFORE_TURN = "before_turn"


class Hint(Fact):
    tip: Tip
