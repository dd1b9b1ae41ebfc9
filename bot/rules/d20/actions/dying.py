"""Dying rolls for characters at 0 health."""

from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import health
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import TIMER, CombatantRef
from bot.rules.core.state import Healing, HealthSet, State
from bot.rules.d20.mechanics.rolls import D20s
from bot.rules.d20.model.events import Dying, DyingRolled
from bot.rules.d20.model.previews import DyingChoice
from bot.rules.d20.model.state import D20Combatant, D20Context, D20Move
from bot.rules.moves.actions import acting
from bot.rules.moves.turns import confirm_last_chances

NEEDS = 10
ROLLS_TO_DECIDE = 3


def count_of(combatant: D20Combatant) -> Dying:
    return Dying(combatant.id, combatant.successes, combatant.failures)


def state_changed(ctx: D20Context, combatant: D20Combatant, before: State) -> None:
    if combatant.health:
        combatant.successes = combatant.failures = 0


def require_due(combatant: D20Combatant) -> None:
    if not combatant.is_dying:
        raise Refusal("not_dying", who=combatant)
    if combatant.budget.dying_roll:
        raise Refusal("dying_roll_made", who=combatant)
    if not combatant.reached:
        raise Refusal("dying_roll_early", who=combatant)
    if combatant.budget.stood:
        raise Refusal("dying_roll_next_round", who=combatant)


def roll(ctx: D20Context, combatant: D20Combatant, d20s: D20s) -> None:
    rolled = d20s.roll(combatant, ())
    success = rolled.total >= NEEDS
    combatant.budget = replace(combatant.budget, dying_roll=True)
    if success:
        combatant.successes += 1
    else:
        combatant.failures += 1
    ctx.emit(DyingRolled(rolled, success, count_of(combatant)))
    if not (combatant.budget.jumped or ctx.actor == TIMER):  # a forced roll does not give up the dodge
        health.close(ctx.fight, combatant)
    if combatant.successes == ROLLS_TO_DECIDE:
        health.change(ctx, Healing(combatant.id, 1, if_unconscious=1, wakes=True))
    elif combatant.failures == ROLLS_TO_DECIDE:
        health.change(ctx, HealthSet(combatant.id, 0, dead=True))


@dataclass(frozen=True)
class DyingRoll(D20Move):
    actor: CombatantRef | None = None
    roll: str | None = None

    def apply(self, ctx: D20Context) -> None:
        combatant, d20s = acting(ctx, self.actor), D20s(ctx, self.roll)
        ctx.require_round()
        require_due(combatant)
        confirm_last_chances(ctx, [combatant])
        ctx.set_preview(DyingChoice(combatant.id))
        roll(ctx, combatant, d20s)
        if not combatant.up:  # a revived character may still act
            ctx.acted = combatant
