"""Conditions: the GM sets them, and they count down at the end of the combatant's turns."""

from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import CombatantRef, Move, MoveContext
from bot.rules.d20 import damage
from bot.rules.d20.charts import choose
from bot.rules.d20.events import ConditionEnded, ConditionSet
from bot.rules.d20.modifiers import modifier_of
from bot.rules.d20.state import KEY, ActiveCondition, Condition, D20Combatant, D20Fight
from bot.rules.parsing.lookup import find_many

PENALISED = (Condition.FRIGHTENED, Condition.POISONED)
_MOST_ROUNDS = 999


def put(creature: D20Combatant, affliction: ActiveCondition) -> None:
    creature.afflictions = tuple((creature.conditions | {affliction.condition: affliction}).values())


def lift(creature: D20Combatant, condition: Condition) -> None:
    creature.afflictions = tuple(each for each in creature.afflictions if each.condition is not condition)
    lingering = tuple(each for each in creature.budget.lingering if each.condition is not condition)
    creature.budget = replace(creature.budget, lingering=lingering)


def count_turn(ctx: MoveContext[D20Fight], creature: D20Combatant) -> None:
    """Count down timed conditions, at most once a round, since the GM can give the same turn back."""
    now = ctx.fight.round
    for affliction in creature.afflictions:
        if affliction.turns is None or affliction.counted >= now:
            continue
        if affliction.turns > 1 or affliction.knocked:  # a knockdown stays after the GM's duration ends
            put(creature, replace(affliction, turns=affliction.turns - 1 or None, counted=now))
            continue
        lift(creature, affliction.condition)
        if affliction.condition is Condition.STUNNED:
            creature.budget = replace(creature.budget, forfeit=True)
        elif affliction.condition is not Condition.PRONE:  # prone does not affect the combatant's own actions
            creature.budget = replace(creature.budget, lingering=(*creature.budget.lingering, affliction))
        ctx.emit(ConditionEnded((creature.id,), affliction.condition, by_gm=False))


@dataclass(frozen=True)
class SetCondition(Move[D20Fight]):
    rules = KEY

    target: CombatantRef
    name: str
    rounds: int | None = None
    penalty: int | None = None
    remove: bool = False

    def apply(self, ctx: MoveContext[D20Fight]) -> None:
        ctx.require_gm("set_conditions")
        condition = choose("condition", self.name, {each.value: each for each in Condition})
        chosen = find_many(ctx, self.target)
        if self.remove:
            _remove(ctx, chosen, condition)
            return
        if self.penalty and condition not in PENALISED:
            raise Refusal("no_penalty", penalised=PENALISED, condition=condition)
        penalty = abs(modifier_of("penalty", self.penalty or 0))  # 2 and −2 can only mean the same
        turns = None if self.rounds is None else limits.within("rounds", self.rounds, 1, _MOST_ROUNDS)
        bearers: dict[ActiveCondition, list[int]] = {}
        for creature in damage.still_in(chosen):
            before = creature.conditions.get(condition) if self.penalty is None else None
            put(creature, affliction := ActiveCondition(condition, turns, before.penalty if before else penalty))
            bearers.setdefault(affliction, []).append(creature.id)
        ctx.events += [ConditionSet(tuple(who), affliction) for affliction, who in bearers.items()]


def _remove(ctx: MoveContext[D20Fight], chosen: list[D20Combatant], condition: Condition) -> None:
    if not (bearers := [creature for creature in chosen if condition in creature.hindrances]):
        raise Refusal("no_such_condition", condition=condition, chosen=chosen)
    for creature in bearers:
        lift(creature, condition)
    ctx.emit(ConditionEnded(tuple(creature.id for creature in bearers), condition, by_gm=True))
