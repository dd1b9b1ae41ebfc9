"""What a character can spend, and whether it may act: its action, its Defense Points and a table's limited uses.

Each is a `Resource`, and whatever a character does has `Cost`s. Only their refusals differ.
"""

from bisect import insort
from collections.abc import Iterable
from functools import lru_cache

from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import MoveContext, Panel
from bot.rules.core.offer_checks import OnOffer
from bot.rules.core.rulebook import HEAL, Table
from bot.rules.core.structs import Value
from bot.rules.outcomes.effects import blocking_effect
from bot.rules.parsing.names import fold
from bot.rules.preroll.state import ACTION_KEY, POINT_KEY, Balance, Fighter, Payment, PrerollFight

_USES, _WAIT = "uses ", "wait "  # followed by a table's key


class Resource(Value):
    key: str
    start: int  # what a character has until some is spent or given
    refills_after: int | None = None  # rounds since it was last spent


class Cost(Value):
    resource: Resource
    amount: int = 1


ACTION = Cost(Resource(ACTION_KEY, 1, refills_after=1))
POINT = Cost(Resource(POINT_KEY, 0))
COSTS = {Payment.ACTION: ACTION, Payment.POINT: POINT}


def limits_of(table: Table) -> tuple[Cost, ...]:
    """Return what a table costs besides the action. A free one can be used once a round."""
    return _limits(table.key, table.uses, table.every or (1 if table.free else None))


@lru_cache(maxsize=1024)
def _limits(key: str, uses: int | None, wait: int | None) -> tuple[Cost, ...]:
    found = (uses and Resource(_USES + key, uses), wait and Resource(_WAIT + key, 1, wait))
    return tuple(Cost(resource) for resource in found if resource)


def _is_refilled(fight: PrerollFight, balance: Balance, resource: Resource) -> bool:
    return resource.refills_after is not None and fight.round >= balance.round + resource.refills_after


def left(fight: PrerollFight, fighter: Fighter, resource: Resource) -> int:
    balance = fighter.balance(resource.key)
    return resource.start + (balance.change if balance and not _is_refilled(fight, balance, resource) else 0)


def can_pay(fight: PrerollFight, fighter: Fighter, cost: Cost) -> bool:
    return left(fight, fighter, cost.resource) >= cost.amount


def set_left(fight: PrerollFight, fighter: Fighter, resource: Resource, amount: int) -> None:
    balances = [balance for balance in fighter.balances if balance.key != resource.key]
    if amount != resource.start:
        insort(balances, Balance(resource.key, amount - resource.start, fight.round if resource.refills_after else 0))
    fighter.balances = tuple(balances)


def spend(fight: PrerollFight, fighter: Fighter, cost: Cost) -> None:
    set_left(fight, fighter, cost.resource, left(fight, fighter, cost.resource) - cost.amount)


def refill(fight: PrerollFight, fighters: Iterable[Fighter]) -> None:
    """Start a round: drop the balances of the resources that are full again, for whichever role has them."""
    limited = [cost.resource for table in fight.book.tables for cost in limits_of(table)]
    known = [ACTION.resource, POINT.resource, *limited]
    for fighter in fighters:
        fighter.fumbled, fighter.used = False, None
        fighter.balances = tuple(
            balance
            for balance in fighter.balances
            if any(each.key == balance.key and not _is_refilled(fight, balance, each) for each in known)
        )


def pay(ctx: MoveContext[PrerollFight], fighter: Fighter, how: Payment, total: int | None = None) -> None:
    """Spend the action, which had this total, or a point, which withdraws one that was readied."""
    spend(ctx.fight, fighter, COSTS[how])
    if how is Payment.POINT:
        withdraw_readied(ctx.fight, fighter)
    else:
        fighter.used, ctx.acted = total, fighter


def set_points(fight: PrerollFight, fighter: Fighter, points: int) -> None:
    set_left(fight, fighter, POINT.resource, points)
    if not points:
        withdraw_readied(fight, fighter)


def withdraw_readied(fight: PrerollFight, fighter: Fighter) -> None:
    fight.readied = tuple(readied for readied in fight.readied if readied.by != fighter.id)


def uses_left(fight: PrerollFight, fighter: Fighter, table: Table) -> int | None:
    return None if table.uses is None else max(0, left(fight, fighter, limits_of(table)[0].resource))


def back_in(fight: PrerollFight, fighter: Fighter, table: Table) -> int | None:
    """Return the round in which a table can be used again, unless that is this one."""
    for cost in limits_of(table):
        wait, balance = cost.resource.refills_after, fighter.balance(cost.resource.key)
        if wait and balance and not can_pay(fight, fighter, cost):
            return balance.round + wait
    return None


def spent_uses(fight: PrerollFight, fighter: Fighter) -> tuple[str, ...]:
    """Return a table's key for each use of it that does not come back, for the next fight."""
    limited = (each for each in fighter.balances if each.key.startswith(_USES))
    return tuple(balance.key.removeprefix(_USES) for balance in limited for _ in range(-balance.change))


def carry_uses(fighter: Fighter, uses: tuple[str, ...]) -> None:
    kept = (balance for balance in fighter.balances if not balance.key.startswith(_USES))
    fighter.balances = tuple(sorted((*kept, *(Balance(_USES + key, -uses.count(key)) for key in set(uses)))))


# Checks


def require_character(fighter: Fighter) -> None:
    if fighter.is_gm_enemy:
        raise Refusal("enemies_only_attack", who=fighter)


def require_up(fighter: Fighter) -> None:
    if not fighter.up:
        raise Refusal("still_waking", who=fighter) if fighter.health else Refusal("unconscious", who=fighter)


def require_unbarred(fighter: Fighter, action: str | None = None, *, reacting: bool = False) -> None:
    if not (fighter.effects or fighter.worn_off):
        return
    if effect := blocking_effect(fighter, action and fold(action), reacting=reacting):
        if action is None or effect.no_action:
            raise Refusal("allows_no_action", who=fighter, effect=effect.name)
        raise Refusal("action_barred", who=fighter, effect=effect.name, action=action)


def require_action(fight: PrerollFight, fighter: Fighter, *, early: bool = False, free: bool = False) -> None:
    """Check that the action is unspent and, unless it may be used `early`, that the turn has come."""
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
        plan = not (fighter.away or fight.is_played_in_game(fighter))
        raise Refusal("turn_to_come", who=fighter, guard=action_guard(fighter), plan=plan)


def action_guard(fighter: Fighter) -> OnOffer:
    """Whether its action could guard against some attack."""
    return OnOffer(fighter.id, Panel.ACT, ("guard",))


def require_available(fight: PrerollFight, fighter: Fighter, table: Table) -> None:
    require_unbarred(fighter, table.name)
    for cost in limits_of(table):
        if can_pay(fight, fighter, cost):
            continue
        if cost.resource.refills_after is None:
            raise Refusal("no_uses_left", who=fighter, action=table.name, uses=cost.resource.start)
        raise Refusal("not_back_yet", who=fighter, action=table.name, round=back_in(fight, fighter, table))


def require_guards(fight: PrerollFight) -> None:
    if not fight.book.guards:
        raise Refusal("no_guards", book=fight.book.name)


def require_point(fighter: Fighter) -> None:
    if not fighter.points:
        heal = OnOffer(fighter.id, Panel.ACT, (HEAL,))
        raise Refusal("no_point", who=fighter, guard=action_guard(fighter), heal=heal)
    require_unbarred(fighter)
