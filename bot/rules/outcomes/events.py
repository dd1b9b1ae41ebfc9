"""What damage, healing and effects have done, and how an effect stands."""

from enum import StrEnum
from typing import Annotated

from bot.rules.core.effects import ActiveEffect, Effect
from bot.rules.core.facts import Event, Fact, HealthView, NumbersOf, Subject
from bot.rules.core.state import Combatant
from bot.rules.core.values import Value


class RollTotal(Value, omit_defaults=True):
    """A die, and all that is added to it."""

    face: int
    bonus: int = 0
    given: bool = False  # by the GM
    fixed: bool = False  # nothing was rolled: the stat is always that
    terms: tuple[tuple[int, str], ...] = ()  # the bonus, part by part and by name, where the rules show that

    @property
    def total(self) -> int:
        return self.face + self.bonus

    @property
    def natural(self) -> int | None:
        return None if self.fixed else self.face


class Damage(Value, kw_only=True, omit_defaults=True):
    """What a hit deals, and why."""

    amount: int  # once shields have had their part
    fixed: bool = False  # by the GM
    critical: bool = False
    type: str | None = None
    weak: bool = False
    resisted: bool = False
    immune: bool = False
    base: int = 1
    deals: int = 0
    takes: int = 0
    absorbed: int = 0
    untouchable: bool = False
    defeats: bool = False
    scaled: bool = False  # a weakness doubles it and a resistance halves it


class EffectView(Fact, kw_only=True):
    """An effect on a combatant."""

    who: Subject
    name: str
    does: Annotated[Effect | None, NumbersOf("who")]
    shield: Annotated[int | None, NumbersOf("who")]
    left: int | None
    next_roll: bool


def effect_view(who: int, active: ActiveEffect) -> EffectView:
    effect = active.effect
    return EffectView(
        who=who, name=effect.name, does=effect, shield=active.shield, left=active.left, next_roll=effect.next_roll
    )


def effect_views(combatant: Combatant) -> list[Fact]:
    return [effect_view(combatant.id, active) for active in combatant.effects]


class WornOff(Fact):
    """Effects that have ended, and still count for this round's actions."""

    who: Subject
    names: tuple[str, ...]


class OutcomeKind(StrEnum):
    HARM = "harm"
    HEAL = "heal"
    GAIN = "gain"
    LOSE = "lose"  # an effect, such as a shield that is used up
    NO_ROOM = "no_room"  # for one more effect


class Outcome(Fact, kw_only=True, omit_defaults=True):
    """One thing that has come to one combatant."""

    who: Subject
    kind: OutcomeKind
    by: int | None = None
    amount: Annotated[int | None, NumbersOf("who")] = None
    damage: Annotated[Damage | None, NumbersOf("who", "by")] = None  # its terms name a trait of each
    falls: Annotated[bool | None, NumbersOf("who")] = None
    effect: EffectView | None = None


class EffectTicked(Event):
    """An effect has done its work, as its bearer's turn starts."""

    name: str
    outcomes: tuple[Outcome, ...]
    health_view: HealthView


class EffectsEnded(Event):
    who: Subject
    names: tuple[str, ...]
    lingers: bool = False  # a penalty among them still counts for an action that is unspent


class EffectsNow(Event):
    """A correction has changed them."""

    who: Subject
    effects: tuple[EffectView, ...]


class TurnLost(Event):
    """To an effect that allows no action."""

    who: Subject
    name: str
