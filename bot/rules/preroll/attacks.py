"""/attack and /act."""

from msgspec.structs import replace

from bot.rules.core import limits
from bot.rules.core.effects import EVERY_ROLL
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import MoveContext
from bot.rules.core.rulebook import ATTACK
from bot.rules.core.state import RollUsed, Side
from bot.rules.moves.actions import Act, Strike, acting
from bot.rules.outcomes import effects
from bot.rules.parsing.damage_types import damage_type
from bot.rules.parsing.names import checked_text
from bot.rules.parsing.numbers import whole_number
from bot.rules.preroll import actions, added_attacks, forced_rolls, resources, roll_totals, round_log
from bot.rules.preroll.events import Improvised
from bot.rules.preroll.state import Fighter, Improvise, PrerollFight
from bot.rules.scenes import gm_effects

ACT = "act"


def strike(ctx: MoveContext[PrerollFight], move: Strike) -> None:
    if move.using is not None:
        raise Refusal("with_is_d20")
    attacker = acting(ctx, move.actor)
    ctx.require_round()
    forced, fixed = forced_rolls.of_attack(ctx, attacker, move.roll), None
    if move.damage is not None:
        ctx.require_gm("set_damage")
        fixed = whole_number("damage", move.damage, 0, limits.HEALTH)
    kind = attacker.type if move.type is None else damage_type(move.type)
    if attacker.side is Side.ENEMIES:
        added_attacks.by_gm(ctx, attacker, move.target, forced, kind, fixed)
        return
    if move.roll is not None and attacker.roll is not None:
        roll_totals.give(attacker, forced_rolls.apply_forced(roll_totals.die_of(attacker), forced))
    round_log.apply(ctx, replace(actions.choose(ctx, attacker, ATTACK, move.target), type=kind, fixed=fixed))


def act(ctx: MoveContext[PrerollFight], move: Act) -> None:
    actor, description = acting(ctx, move.actor), checked_text(move.description, "description", limits.DESCRIPTION)
    (_by_enemy if actor.side is Side.ENEMIES else try_something)(ctx, actor, description)


def _by_enemy(ctx: MoveContext[PrerollFight], enemy: Fighter, description: str) -> None:
    """Only its total is told, since its bonus may be secret."""
    added_attacks.require_undefeated(ctx.fight, enemy)
    resources.require_unbarred(enemy, ACT)
    own = forced_rolls.roll_now(ctx, enemy, EVERY_ROLL, None)
    if enemy.effects:
        gm_effects.apply_entry(ctx, RollUsed((enemy.id,), EVERY_ROLL))
    ctx.emit(Improvised(enemy.id, description, own.total, given=False))


def require_free_hand(fight: PrerollFight, actor: Fighter) -> None:
    resources.require_turn(fight, actor)
    resources.require_unbarred(actor, ACT)


def try_something(ctx: MoveContext[PrerollFight], actor: Fighter, description: str) -> None:
    require_free_hand(ctx.fight, actor)
    own = roll_totals.of_character(ctx.fight, actor)
    with effects.reporting_used_effects(ctx, [actor]):
        round_log.apply(ctx, Improvise(actor.id, own.total))
        ctx.emit_result(Improvised(actor.id, description, own.face, own.given, own.bonus))
