"""What a character has to spend: one action a round, the uses of a table that limits them, and its Defense Points."""

from bot.rules.core import limits
from bot.rules.core.advice import OnOffer
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import MoveContext, Panel
from bot.rules.core.rulebook import HEAL, Table
from bot.rules.core.state import Side
from bot.rules.outcomes.effects import blocking_effect
from bot.rules.parsing.names import fold
from bot.rules.preroll import table_lookup
from bot.rules.preroll.state import Fighter, Payment, PrerollFight, SpentUse


def require_character(fighter: Fighter) -> None:
    if fighter.side is Side.ENEMIES:
        raise Refusal("enemies_only_attack", who=fighter)


def require_up(fighter: Fighter) -> None:
    if not fighter.up:
        raise Refusal("still_waking", who=fighter) if fighter.health else Refusal("unconscious", who=fighter)


def require_unbarred(fighter: Fighter, action: str | None = None, *, reacting: bool = False) -> None:
    if (fighter.effects or fighter.worn_off) and (
        effect := blocking_effect(fighter, action and fold(action), reacting=reacting)
    ):
        if action is None or effect.no_action:
            raise Refusal("allows_no_action", who=fighter, effect=effect.name)
        raise Refusal("action_barred", who=fighter, effect=effect.name, action=action)


def require_action(fight: PrerollFight, fighter: Fighter, *, early: bool = False, free: bool = False) -> None:
    """Only a guard may use the action `early`, before the turn comes."""
    if not fight.round:
        raise Refusal("no_action_yet")
    if fighter.roll is None:
        raise Refusal("no_roll", who=fighter)
    require_unbarred(fighter)
    if fighter.stunned:
        raise Refusal("turn_lost_to_effect", who=fighter)
    if fighter.acted and not free:
        raise Refusal("action_fumbled", who=fighter) if fighter.fumbled else Refusal("action_used", who=fighter)
    if not early and not fighter.reached:
        raise Refusal("turn_to_come", who=fighter, guard=action_guard(fighter), plan=not fighter.away)


def action_guard(fighter: Fighter) -> OnOffer:
    """Whether its action could guard against some attack."""
    return OnOffer(fighter.id, Panel.ACT, ("guard",))


def require_turn(fight: PrerollFight, fighter: Fighter, *, free: bool = False) -> None:
    """For an attack, a heal or another action."""
    require_character(fighter)
    require_up(fighter)
    require_action(fight, fighter, free=free)


def uses_left(fighter: Fighter, table: Table) -> int | None:
    return None if table.uses is None else max(0, table.uses - sum(each.table == table.key for each in fighter.spent))


def back_in(fight: PrerollFight, fighter: Fighter, table: Table) -> int | None:
    """The round in which it can be used again, unless that is this one."""
    if not fighter.spent:
        return None
    back = max((each.round + (table.every or 1) for each in fighter.spent if each.table == table.key), default=0)
    return back if back > fight.round and (table.every or table.free) else None


def require_available(fight: PrerollFight, fighter: Fighter, table: Table) -> None:
    require_unbarred(fighter, table.name)
    if uses_left(fighter, table) == 0:
        raise Refusal("no_uses_left", who=fighter, action=table.name, uses=table.uses)
    if (back := back_in(fight, fighter, table)) is not None:
        raise Refusal("not_back_yet", who=fighter, action=table.name, round=back)


def require_usable(fight: PrerollFight, fighter: Fighter, table: Table) -> None:
    require_turn(fight, fighter, free=table.free)
    require_available(fight, fighter, table)


def spend_use(fight: PrerollFight, fighter: Fighter, table: Table) -> None:
    if table.uses or table.every or table.free:
        fighter.spent += (SpentUse(table.key, fight.round),)


def renew_action(fighter: Fighter) -> None:
    fighter.acted, fighter.fumbled, fighter.used = False, False, None


def forget_old_uses(fight: PrerollFight, fighter: Fighter) -> None:
    """Those that limit nothing any more."""

    def limits(use: SpentUse) -> bool:
        return any(t.uses or use.round + (t.every or 0) > fight.round for t in table_lookup.named(fight, use.table))

    fighter.spent = tuple(filter(limits, fighter.spent))


def spent_uses(fight: PrerollFight, fighter: Fighter) -> tuple[str, ...]:
    return tuple(
        use.table for use in fighter.spent if any(table.uses for table in table_lookup.named(fight, use.table))
    )


def carry_uses(fighter: Fighter, uses: tuple[str, ...]) -> None:
    """They were spent too long ago for any table's `every` to count."""
    fighter.spent = tuple(SpentUse(key, -limits.ROUNDS) for key in uses)


def require_guards(fight: PrerollFight) -> None:
    if not fight.book.guards:
        raise Refusal("no_guards", book=fight.book.name)


def require_point(fighter: Fighter) -> None:
    if not fighter.points:
        raise Refusal(
            "no_point", who=fighter, guard=action_guard(fighter), heal=OnOffer(fighter.id, Panel.ACT, (HEAL,))
        )
    require_unbarred(fighter)


def can_pay(fighter: Fighter, how: Payment) -> bool:
    return fighter.points > 0 if how is Payment.POINT else not fighter.acted


def pay(ctx: MoveContext[PrerollFight], fighter: Fighter, how: Payment, total: int | None = None) -> None:
    """Spend the action with this total, or a point, which withdraws one that was readied."""
    if how is Payment.POINT:
        fighter.points -= 1
        withdraw_readied(ctx.fight, fighter)
    else:
        fighter.acted, fighter.used, ctx.acted = True, total, fighter


def withdraw_readied(fight: PrerollFight, fighter: Fighter) -> None:
    fight.readied = tuple(readied for readied in fight.readied if readied.by != fighter.id)


def set_points(fight: PrerollFight, fighter: Fighter, points: int) -> None:
    fighter.points = points
    if not points:
        withdraw_readied(fight, fighter)
