"""The facts that cards, panels and the board show under the d20 rules."""

from enum import StrEnum
from typing import Annotated

from bot.rules.core.facts import Fact, HealthView, NumbersOf, Subject
from bot.rules.d20.model.events import Dying
from bot.rules.d20.model.results import Armour
from bot.rules.d20.model.state import ActionCost, ActiveCondition, D20Sheet, ReactionKind
from bot.rules.outcomes import events


class StatusMarks(Fact):
    """The conditions and lasting chart rows on a combatant."""

    who: Subject
    afflictions: tuple[ActiveCondition, ...]
    rows: tuple[str, ...]


class ConditionView(Fact):
    health_view: HealthView
    armour: Armour
    marks: StatusMarks


class RemainingActions(Fact, kw_only=True):
    """The actions and attacks that a combatant has left this round."""

    who: int
    costs: tuple[ActionCost, ...]
    attacking: bool  # it has begun its attacks, and has more
    quick_shot: bool  # only a quick shot is left
    counter: bool
    attacks: Annotated[int | None, NumbersOf("who")]  # attacks left, or the number that the Major action will make
    modified: Annotated[bool | None, NumbersOf("who")]  # an effect changes its number of attacks
    pending: Annotated[bool | None, NumbersOf("who")]  # such an effect began or ended after the round was rolled


class D20SharedTurnEntry(Fact):
    """One character on a shared card."""

    who: Subject
    bearing: ConditionView
    dying: Dying | None
    left: RemainingActions
    spent: bool  # it has spent any action this round
    must_roll: bool  # its dying roll is due
    effects: tuple[events.EffectView, ...]


class AttackOnCombatant(Fact, kw_only=True):
    """An attack as shown on its target's card."""

    target: Subject
    attacker: int
    number: int
    hit: bool
    stopped: bool
    damage: Annotated[int | None, NumbersOf("target")]
    answers: tuple[ReactionKind, ...]


class Wounded(Fact, kw_only=True):
    """Damage that the round's attacks do not account for: an area effect's, or an earlier round's."""

    who: Subject
    by: int | None
    area: bool
    earlier: bool
    damage: Annotated[int | None, NumbersOf("who")]


class Lingering(Fact):
    who: Subject
    afflictions: tuple[ActiveCondition, ...]


class OpenHits(Fact):
    hits: tuple[AttackOnCombatant, ...]


class SceneSituations(Fact):
    rows: tuple[str, ...]


class SheetSummary(Fact):
    who: Subject
    names: Annotated[tuple[str, ...] | None, NumbersOf("who")]
    sheet: Annotated[D20Sheet | None, NumbersOf("who")]


class D20Tip(StrEnum):
    OUT = "out"
    BYSTANDER = "bystander"
    BEFORE_ROUND_1 = "before_round_1"
    TURN_LOST = "turn_lost"
    UNABLE = "unable"
    YOUR_TURN = "your_turn"
    NO_ATTACK = "no_attack"
    TURN_OPEN = "turn_open"
    CAN_REACT = "can_react"
    STORY_TIME = "story_time"
    REACT_COSTS = "react_costs"
    BEFORE_TURN = "before_turn"


class D20Hint(Fact):
    tip: D20Tip
