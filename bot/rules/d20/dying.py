"""Dying rolls for characters at 0 health."""

from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import health
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import TIMER, CombatantRef, Move, MoveContext
from bot.rules.core.state import Healing, HealthSet, Side, State
from bot.rules.d20.events import Dying, DyingRolled
from bot.rules.d20.odds import DyingChoice
from bot.rules.d20.rolls import D20s
from bot.rules.d20.state import KEY, D20Combatant, D20Fight
from bot.rules.moves.actions import acting
from bot.rules.moves.turns import require_sure

NEEDS = 10
DECIDES = 3


def dying(creature: D20Combatant) -> bool:
    return creature.state is State.DOWN and creature.side is Side.PLAYERS and not creature.bystander


def count_of(creature: D20Combatant) -> Dying:
    return Dying(creature.id, creature.successes, creature.failures)


def state_changed(ctx: MoveContext[D20Fight], creature: D20Combatant, before: State) -> None:
    if creature.health:
        creature.successes = creature.failures = 0


def require_due(creature: D20Combatant) -> None:
    if not dying(creature):
        raise Refusal("not_dying", who=creature)
    if creature.budget.dying_roll:
        raise Refusal("dying_roll_made", who=creature)
    if not creature.reached:
        raise Refusal("dying_roll_early", who=creature)
    if creature.budget.stood:
        raise Refusal("dying_roll_next_round", who=creature)


def roll(ctx: MoveContext[D20Fight], creature: D20Combatant, d20s: D20s) -> None:
    rolled = d20s.roll(creature, ())
    success = rolled.total >= NEEDS
    creature.budget = replace(creature.budget, dying_roll=True)
    if success:
        creature.successes += 1
    else:
        creature.failures += 1
    ctx.emit(DyingRolled(rolled, success, count_of(creature)))
    if not (creature.budget.jumped or ctx.actor == TIMER):  # a forced roll does not give up the dodge
        health.close(ctx.fight, creature)
    if creature.successes == DECIDES:
        health.change(ctx, Healing(creature.id, 1, if_unconscious=1, wakes=True))
    elif creature.failures == DECIDES:
        health.change(ctx, HealthSet(creature.id, 0, dead=True))


@dataclass(frozen=True)
class DyingRoll(Move[D20Fight]):
    rules = KEY

    actor: CombatantRef | None = None
    roll: str | None = None

    def apply(self, ctx: MoveContext[D20Fight]) -> None:
        creature, d20s = acting(ctx, self.actor), D20s(ctx, self.roll)
        ctx.require_round()
        require_due(creature)
        require_sure(ctx, [creature])
        ctx.set_preview(DyingChoice(creature.id))
        roll(ctx, creature, d20s)
        if not creature.up:  # a revived character may still act
            ctx.acted = creature
