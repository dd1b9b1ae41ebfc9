"""Events of the GM's effects, goals, cues and checks."""

from enum import StrEnum
from typing import Annotated

from bot.rules.core.events import DiceRolled
from bot.rules.core.facts import Event, Fact, GmOnly, HealthView, NumbersOf, Subject, Subjects
from bot.rules.core.scene import Cue, Goal
from bot.rules.core.state import Side
from bot.rules.core.structs import Value
from bot.rules.outcomes.events import Outcome, RollTotal


class GmEffectKind(StrEnum):
    DAMAGE = "damage"
    HEALING = "healing"
    EFFECT_ON = "effect_on"
    EFFECT_OFF = "effect_off"


class GmEffectApplied(Event, kw_only=True):
    """Damage, healing or an effect from the GM or a cue."""

    kind: GmEffectKind
    who: Subjects
    side: Side  # ENEMIES if any of them may have secret numbers
    dice: Annotated[str | None, NumbersOf("side")] = None  # unless it was a plain number
    total: Annotated[int | None, NumbersOf("side")] = None
    type: Annotated[str | None, NumbersOf("side")] = None
    outcomes: tuple[Outcome, ...]
    health_views: tuple[HealthView, ...] = ()


class OnlyLabel(Event):
    """An effect was added by name only, so it does nothing."""

    name: Annotated[str | None, GmOnly()]


class DefenceUnread(Event):
    """An effect has a bonus on defence, which no roll of these rules adds."""

    name: Annotated[str | None, GmOnly()]


class GoalNews(StrEnum):
    ADDED = "added"
    SET = "set"
    REMOVED = "removed"
    DONE = "done"
    FAILED = "failed"
    STANDS = "stands"  # as a round is rolled


class GoalChanged(Event):
    goal: Goal
    news: GoalNews


class GoalShown(Fact):
    goal: Goal


class GoalAttempted(Event):
    """A character has spent their action on a goal."""

    by: int
    goal: Goal  # after the attempt
    own: RollTotal
    counts: bool
    lacks_stat: bool = False  # the goal names a stat, and the character has none of that name


class CueChanged(Event):
    cue: Annotated[Cue | None, GmOnly()]
    removed: bool = False


class CueFired(Event):
    cue: Annotated[Cue | None, GmOnly()]
    shown: bool = False  # it did something that the channel sees


class CueToCome(Event):
    """In a round's draft: the rest of this cue runs when the round is published."""

    cue: Annotated[Cue | None, GmOnly()]


class Narrated(Event):
    text: str


class CueLacks(Event):
    """A cue names a combatant or goal that is no longer in the fight."""

    number: Annotated[int | None, GmOnly()]
    names: Annotated[tuple[str, ...] | None, GmOnly()]


class CueStep(Value, kw_only=True):
    number: int
    place: int  # the action's position in the cue, from 1


class CueSkipped(Event):
    """One part of a cue could not be done."""

    step: Annotated[CueStep | None, GmOnly()]


class SceneLoaded(Event):
    cues: Annotated[int | None, GmOnly()]


class CheckRoll(Fact):
    who: Subject
    total: int
    own: Annotated[RollTotal | None, NumbersOf("who")]
    stat: Annotated[str | None, NumbersOf("who")] = None  # the one that was added, or "" if there was none


class GroupChecked(Event, tag="GroupChecked"):
    what: str
    dc: int | None
    who: Subjects
    rolls: tuple[CheckRoll, ...]


class RolledInSecret(Event):
    """A secret /roll or /check. It is its step's only event."""

    result: Annotated[DiceRolled | GroupChecked | None, GmOnly()]
