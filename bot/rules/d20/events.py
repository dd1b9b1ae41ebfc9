"""What can happen under the d20 rules, and the other facts that they give."""

from enum import StrEnum
from typing import Annotated

from bot.rules.core.facts import Event, Fact, Gauge, NumbersOf, Subject, Subjects
from bot.rules.core.state import Combatant, Die, Side
from bot.rules.core.values import Value
from bot.rules.d20.state import Affliction, Answer, Condition, Cost, Save, Sheet, Stat

Term = tuple[int, str]
"""Part of a sum, and the key of its reason: a stat, a save, a condition, a chart row, "bonus" or "modifier"."""

Terms = tuple[Term, ...]


class D20Event(Event, tag=lambda name: f"d20.{name}"):
    pass


class Roll(Fact, kw_only=True):
    by: int
    total: int
    face: Annotated[int | None, NumbersOf("by")]
    terms: Annotated[Terms | None, NumbersOf("by")]
    given: bool = False
    void: bool = False  # a Strength check of the stunned


class Contest(Fact):
    stat: Stat
    rolls: tuple[Roll, ...]  # its maker's first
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
    taken: int


class Span(Value):
    """The health that a roll can lead to."""

    least: int
    most: int
    max_health: int

    @staticmethod
    def of(combatant: Combatant, *healths: int) -> "Span":
        within = [min(max(0, health), combatant.max_health) for health in healths]
        return Span(min(within), max(within), combatant.max_health)


class Armour(Fact):
    who: Subject
    ac: Annotated[int | None, NumbersOf("who")]


# Rounds and turns


class Lineup(Fact):
    side: Side
    who: tuple[int, ...]


class Initiative(D20Event):
    dice: tuple[Die, ...]  # pairs, the players' first; all but the last are ties
    lineups: tuple[Lineup, ...]  # in order


class PassedStunned(D20Event):
    who: Subject


class TurnHanded(D20Event):
    by: int
    to: Subject
    comes_back: bool  # as the next turn


# Attacks


class Defence(Value):
    needs: int
    ac: int
    sheet_ac: int
    guards: Terms


class DamageRoll(Value):
    dice: str
    terms: Terms
    type: str | None
    wound: Wound


class Occasion(StrEnum):
    ACTION = "action"
    COUNTER = "counter"
    OPPORTUNITY = "opportunity"


class Reason(Value):
    """Why an attack has advantage or disadvantage: a condition or a chart row, or nothing if it was just given."""

    key: str = ""
    of_target: bool = False


class Attacked(D20Event, kw_only=True):
    number: int
    attacker: int
    target: Subject
    occasion: Occasion
    given: bool
    advantage: tuple[Reason, ...]
    disadvantage: tuple[Reason, ...]
    faces: Annotated[tuple[int, ...] | None, NumbersOf("attacker")]
    roll: Roll
    critical: bool
    fumble: bool
    rows: tuple[str, ...]  # all that applied
    defence: Annotated[Defence | None, NumbersOf("target")]
    hit: bool
    damage: Annotated[int | None, NumbersOf("target")]
    damage_roll: Annotated[DamageRoll | None, NumbersOf("attacker", "target")]


class KnockdownTried(D20Event):
    target: Subject
    floored: bool
    contest: Contest


class AttackNotes(D20Event):
    """What is left for the GM to judge, and the GM's dice that an attack did not need."""

    target: Subject
    rows: tuple[str, ...]
    unused: tuple[int, ...]


class RowWaived(D20Event):
    """An attack named something better than what the GM has set. Only a GM's word for it counts."""

    target: Subject
    named: str
    set_by_gm: str
    counts: bool


class CanAnswer(D20Event):
    target: Subject
    answers: tuple[Answer, ...]


class LastChance(D20Event):
    """They are down, and could stand by a dodge or parry that a dying roll, or the next round, takes away."""

    who: Subjects


class AttacksLeft(D20Event):
    attacker: Subject
    target: Subject
    count: Annotated[int | None, NumbersOf("attacker")]  # 0 if only a quick shot is left


class MajorUsed(D20Event):
    who: Subject
    description: str


class AreaMade(D20Event, kw_only=True):
    maker: int | None
    targets: Subjects
    dice: Annotated[str | None, NumbersOf("maker")]
    amount: int
    type: Annotated[str | None, NumbersOf("maker")]
    save: Save
    needs: int
    halves: bool  # on a save; otherwise it does nothing


class AreaFelt(D20Event):
    gauge: Gauge
    target: Subject
    saved: bool
    roll: Roll
    wound: Annotated[Wound | None, NumbersOf("target")]


class Reacted(D20Event, kw_only=True):
    who: Subject
    how: Answer
    attacker: int
    attack: int
    against: int
    roll: Roll
    stopped: bool


class CounterEarned(D20Event):
    who: Subject


# Maneuvers, and what lasts


class Maneuvered(D20Event, kw_only=True):
    maker: Subject
    key: str
    target: int | None = None
    wall: tuple[int, ...] = ()
    armour: tuple[Armour, ...] = ()
    contest: Contest | None = None


class RowLost(D20Event):
    who: Subject
    key: str


class WallLeft(D20Event):
    who: Subject
    broken: bool


class ConditionSet(D20Event):
    who: Subjects
    affliction: Affliction


class ConditionEnded(D20Event):
    who: Subjects
    condition: Condition
    by_gm: bool


class SituationSet(D20Event):
    who: Subjects
    key: str
    removed: bool
    armour: tuple[Armour, ...]


class SceneSet(D20Event):
    key: str
    removed: bool


class SheetWritten(D20Event):
    who: Subject
    names: Annotated[tuple[str, ...] | None, NumbersOf("who")]
    sheet: Annotated[Sheet | None, NumbersOf("who")]


class SheetDoubted(D20Event):
    """Numbers that look like another game's: scores for modifiers, and an AC that counts upwards."""

    who: Subject
    scores: Annotated[tuple[tuple[str, int], ...] | None, NumbersOf("who")]
    ac: Annotated[int | None, NumbersOf("who")]


class SheetsChanged(D20Event):
    who: Subjects


# Free rolls


class Checked(D20Event):
    who: Subject
    stat: Stat
    roll: Roll


class Contested(D20Event):
    who: Subject
    contest: Contest


class SaveRolled(D20Event):
    who: Subject
    kind: Save
    roll: Roll
    needs: int | None
    dying: bool = False


class Talked(D20Event):
    who: Subject
    total: int
    faces: Annotated[tuple[int, ...] | None, NumbersOf("who")]
    terms: Annotated[Terms | None, NumbersOf("who")]


class MoraleTested(D20Event):
    who: Subject
    roll: Roll
    needs: int | None


# Dying and healing


class Dying(Fact):
    who: Subject
    successes: int
    failures: int


class DyingRolled(D20Event):
    roll: Roll
    success: bool
    now: Dying


class Healed(D20Event):
    healer: int
    patient: Subject
    dice: Annotated[str | None, NumbersOf("patient")]  # None for a plain number too
    rolled: Annotated[int | None, NumbersOf("patient")]
    gained: Annotated[int | None, NumbersOf("patient")]
    forfeits: bool = False


class Stabilized(D20Event):
    medic: int
    patient: Subject
    roll: Roll
    works: bool


class Recovery(Fact):
    gauge: Gauge
    gained: int


class Rested(D20Event):
    long: bool
    recoveries: tuple[Recovery, ...]


# Choices, before their dice


class Odds(Value):
    chance: float
    ac: int
    dice: str
    terms: Terms
    leaves: Span  # on a plain hit
    kills_at: int | None  # the damage that kills one who is down, if a plain hit can reach it


class AttackOdds(Fact):
    attacker: int
    target: Subject
    occasion: Occasion
    using: tuple[str, ...]  # the keys that were chosen for it
    edge: int
    odds: Annotated[Odds | None, NumbersOf("attacker", "target")]


class InFullCover(Fact):
    target: Subject


class AnswerOdds(Fact, kw_only=True):
    who: Subject
    how: Answer
    attacker: int
    attack: int
    against: int
    chance: Annotated[float | None, NumbersOf("who")]
    damage: Annotated[int | None, NumbersOf("who")]
    spared: Annotated[Span | None, NumbersOf("who")]


class Unstoppable(Fact):
    attack: int
    attacker: int
    target: Subject


class FreeRoll(Fact):
    who: Subject
    kind: str | None  # a stat or a save; None for communication
    terms: Annotated[Terms | None, NumbersOf("who")]


class ManeuverChoice(Fact):
    key: str
    target: int | None


class HealChoice(Fact):
    patient: Subject
    down: bool
    forfeits: bool  # a dodge or parry that the patient still has


class HealAmount(Fact):
    patient: Subject
    dice: str
    leaves: Annotated[Span | None, NumbersOf("patient")]


class Step(StrEnum):
    """A choice that only leads to another, or to a form."""

    MODIFIERS = "modifiers"
    OTHER_MODIFIERS = "other_modifiers"
    OTHER_AMOUNT = "other_amount"
    ALLY = "ally"


class NextStep(Fact):
    step: Step
    about: int | None = None


class StabilizeOdds(Fact):
    medic: int
    patient: Subject
    chance: Annotated[float | None, NumbersOf("medic")]


class DyingChoice(Fact):
    who: Subject


# Cards, panels and the board


class Marks(Fact):
    """What lasts on a combatant."""

    who: Subject
    afflictions: tuple[Affliction, ...]
    rows: tuple[str, ...]


class Bearing(Fact):
    gauge: Gauge
    armour: Armour
    marks: Marks


class Left(Fact, kw_only=True):
    """What a combatant has left to spend."""

    who: int
    costs: tuple[Cost, ...]
    attacking: bool  # it has begun its attacks, and has more
    quick_shot: bool  # only a quick shot is left of them
    counter: bool
    attacks: Annotated[int | None, NumbersOf("who")]  # those left, or those that the Major action will make


class Part(Fact):
    """One character on a shared card."""

    who: Subject
    bearing: Bearing
    dying: Dying | None
    left: Left | None  # once it has spent something


class Felt(Fact, kw_only=True):
    """An attack as its target needs to write it."""

    target: Subject
    attacker: int
    number: int
    hit: bool
    stopped: bool
    damage: Annotated[int | None, NumbersOf("target")]
    answers: tuple[Answer, ...]


class Wounded(Fact, kw_only=True):
    """Damage that the round's attacks do not account for: an area effect's, or an earlier round's."""

    who: Subject
    by: int | None
    area: bool
    earlier: bool
    damage: Annotated[int | None, NumbersOf("who")]


class Lingering(Fact):
    who: Subject
    afflictions: tuple[Affliction, ...]


class OpenHits(Fact):
    hits: tuple[Felt, ...]


class Scene(Fact):
    rows: tuple[str, ...]


class SheetSummary(Fact):
    who: Subject
    names: Annotated[tuple[str, ...] | None, NumbersOf("who")]
    sheet: Annotated[Sheet | None, NumbersOf("who")]


class Tip(StrEnum):
    OUT = "out"
    BEFORE_ROUND_1 = "before_round_1"
    TURN_LOST = "turn_lost"
    YOUR_TURN = "your_turn"
    STORY_TIME = "story_time"
    REACT_COSTS = "react_costs"
    BEFORE_TURN = "before_turn"


class Hint(Fact):
    tip: Tip
