"""/use and /heal, by a character or by an enemy. The GM has an enemy do so at any time, with a die of its own."""

from msgspec.structs import replace

from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import MoveContext
from bot.rules.core.rulebook import ATTACK, Aim
from bot.rules.core.state import Side
from bot.rules.moves.actions import Use, acting
from bot.rules.preroll import actions, added_attacks, forced_rolls, resources, round_log, targets
from bot.rules.preroll.forced_rolls import ForcedRoll
from bot.rules.preroll.state import Fighter, PrerollFight


def use(ctx: MoveContext[PrerollFight], move: Use) -> None:
    on_table(ctx, acting(ctx, move.actor), actions.key_of(ctx.fight, move.action), move.target)


def on_table(ctx: MoveContext[PrerollFight], fighter: Fighter, key: str, ref: targets.Targets) -> None:
    if fighter.side is Side.PLAYERS:
        round_log.apply(ctx, actions.choose(ctx, fighter, key, ref))
    elif key != ATTACK:
        _by_enemy(ctx, fighter, key, ref)
    elif isinstance(ref, str | int):
        ctx.require_round()
        added_attacks.by_gm(ctx, fighter, ref, ForcedRoll(), fighter.type, None)
    else:
        raise Refusal("needs_target", action="Attack")


def _by_enemy(ctx: MoveContext[PrerollFight], enemy: Fighter, key: str, ref: targets.Targets) -> None:
    """Its uses are not counted. What it aims at characters is an attack like any other, which they can guard."""
    fight = ctx.fight
    table = actions.table_for(fight, enemy, key)
    added_attacks.require_undefeated(fight, enemy)
    resources.require_unbarred(enemy, table.name)
    chosen = targets.chosen(ctx, enemy, table, ref)
    if table.aim is Aim.OPPONENTS:
        ctx.require_round()
        added_attacks.make(ctx, enemy, chosen, ForcedRoll(), enemy.type, None, table=table)
    else:
        own, decision = (
            forced_rolls.roll_now(ctx, enemy, table.stat, None),
            actions.decision_for(fight, enemy, table, chosen),
        )
        round_log.apply(ctx, replace(decision, own=own, free=True, nth=ctx.step))
