"""The pre-roll rules' hooks for scenes: the GM's damage and healing, checks, and attempts at a goal."""

from bot.rules.core.interfaces import MoveContext
from bot.rules.core.scene import Goal
from bot.rules.core.state import Healing
from bot.rules.outcomes import wounds
from bot.rules.outcomes.events import Outcome, RollTotal
from bot.rules.parsing.stats import stat_key
from bot.rules.preroll import forced_rolls, resources, roll_totals, round_log
from bot.rules.preroll.state import Fighter, Improvise, PrerollFight


def take_damage(ctx: MoveContext[PrerollFight], victim: Fighter, amount: int, kind: str | None) -> list[Outcome]:
    takes = roll_totals.takes(ctx.fight, victim)
    return wounds.hurt(ctx, victim, wounds.damage(amount, victim, kind=kind, traits=bool(kind), takes=takes), None)


def restore(ctx: MoveContext[PrerollFight], patient: Fighter, amount: int) -> list[Outcome]:
    return wounds.heal(ctx, Healing(patient.id, amount, if_unconscious=amount, wakes=True))


def check(ctx: MoveContext[PrerollFight], fighter: Fighter, stat: str, typed: str | None) -> RollTotal:
    return forced_rolls.roll_now(ctx, fighter, stat_key(stat), typed)


def attempt(ctx: MoveContext[PrerollFight], fighter: Fighter, goal: Goal) -> RollTotal:
    resources.require_turn(ctx.fight, fighter)
    own = roll_totals.of_character(ctx.fight, fighter, stat := stat_key(goal.stat))
    round_log.apply(ctx, Improvise(fighter.id, own.total, stat, goal.name, goal.id if own.total >= goal.dc else None))
    return own
