"""Conditions: the GM sets them, and they count down at the end of the combatant's turns."""

from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import CombatantRef
from bot.rules.d20.mechanics import damage
from bot.rules.d20.model.attack_options import modifier_of
from bot.rules.d20.model.charts import choose
from bot.rules.d20.model.events import ConditionEnded, ConditionSet
from bot.rules.d20.model.state import ActiveCondition, Condition, D20Combatant, D20Context, D20Move
from bot.rules.parsing.lookup import find_many

PENALISED = (Condition.FRIGHTENED, Condition.POISONED)
_MAX_ROUNDS = 999


def add_condition(combatant: D20Combatant, active: ActiveCondition) -> None:
    combatant.afflictions = tuple((combatant.conditions | {active.condition: active}).values())


def remove_condition(combatant: D20Combatant, condition: Condition) -> None:
    combatant.afflictions = tuple(each for each in combatant.afflictions if each.condition is not condition)
    lingering = tuple(each for each in combatant.budget.lingering if each.condition is not condition)
    combatant.budget = replace(combatant.budget, lingering=lingering)


def count_turn(ctx: D20Context, combatant: D20Combatant) -> None:
    """Count down timed conditions, at most once a round, since the GM can give the same turn back."""
    now = ctx.fight.round
    for active in combatant.afflictions:
        if active.turns is None or active.counted >= now:
            continue
        if active.turns > 1 or active.knocked:  # a knockdown stays after the GM's duration ends
            add_condition(combatant, replace(active, turns=active.turns - 1 or None, counted=now))
            continue
        remove_condition(combatant, active.condition)
        if active.condition is Condition.STUNNED:
            combatant.budget = replace(combatant.budget, forfeit=True)
        elif active.condition is not Condition.PRONE:  # prone does not affect the combatant's own actions
            combatant.budget = replace(combatant.budget, lingering=(*combatant.budget.lingering, active))
        ctx.emit(ConditionEnded((combatant.id,), active.condition, by_gm=False))


@dataclass(frozen=True)
class SetCondition(D20Move):
    target: CombatantRef
    name: str
    rounds: int | None = None
    penalty: int | None = None
    remove: bool = False

    def apply(self, ctx: D20Context) -> None:
        ctx.require_gm("set_conditions")
        condition = choose("condition", self.name, {each.value: each for each in Condition})
        chosen = find_many(ctx, self.target)
        if self.remove:
            if not (cured := [combatant for combatant in chosen if condition in combatant.hindrances]):
                raise Refusal("no_such_condition", condition=condition, chosen=chosen)
            for combatant in cured:
                remove_condition(combatant, condition)
            ctx.emit(ConditionEnded(tuple(combatant.id for combatant in cured), condition, by_gm=True))
            return
        if self.penalty and condition not in PENALISED:
            raise Refusal("no_penalty", penalised=PENALISED, condition=condition)
        penalty = abs(modifier_of("penalty", self.penalty or 0))  # 2 and −2 can only mean the same
        turns = None if self.rounds is None else limits.within("rounds", self.rounds, 1, _MAX_ROUNDS)
        affected: dict[ActiveCondition, list[int]] = {}
        for combatant in damage.not_out(chosen):
            before = combatant.conditions.get(condition) if self.penalty is None else None
            add_condition(combatant, active := ActiveCondition(condition, turns, before.penalty if before else penalty))
            affected.setdefault(active, []).append(combatant.id)
        ctx.events += [ConditionSet(tuple(who), active) for active, who in affected.items()]
