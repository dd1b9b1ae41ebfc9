"""What a combatant has to spend each round: a Major action, a Minor action, a Movement and a Reaction."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.rules.core.errors import Refusal, allowed
from bot.rules.core.interfaces import Panel
from bot.rules.core.offer_checks import OnOffer
from bot.rules.core.turns import holds, slot_of
from bot.rules.d20.mechanics import lasting_rows
from bot.rules.d20.model.attack_options import AttackOptions
from bot.rules.d20.model.card_facts import RemainingActions
from bot.rules.d20.model.charts import MOVE, QUICK_SHOT, ChartRow, ChartUse, Until
from bot.rules.d20.model.events import Occasion, RowLost
from bot.rules.d20.model.state import ActionCost, Condition, D20Combatant, D20Context, D20Fight
from bot.rules.outcomes.effects import blocking_effect

OPPORTUNITY = (ActionCost.REACTION, ActionCost.MAJOR)
REACTION_MENUS = ("answer", "riposte")


def has_acted(combatant: D20Combatant) -> bool:
    """Return whether it has spent an action on its turn. A reaction, and the action that it costs, do not count."""
    budget = combatant.budget
    return len(budget.spent) > (len(OPPORTUNITY) if ActionCost.REACTION in budget.spent else 0)


def _reaction_offer(combatant: D20Combatant) -> OnOffer:
    return OnOffer(combatant.id, Panel.REACT, REACTION_MENUS)


def require_able(combatant: D20Combatant, *, dropped_too: bool = False) -> None:
    if not (combatant.up or dropped_too):
        raise Refusal("not_up", who=combatant)
    if Condition.STUNNED in combatant.conditions:
        raise Refusal("stunned", who=combatant)
    if combatant.bystander:
        raise Refusal("bystander_acts", who=combatant)
    if combatant.effects and (effect := blocking_effect(combatant)):
        raise Refusal("held_by_effect", who=combatant, effect=effect.name)


def require_unbarred(combatant: D20Combatant, action: str, *, reacting: bool = False) -> None:
    if effect := blocking_effect(combatant, action, reacting=reacting):
        raise Refusal("action_barred", who=combatant, effect=effect.name, action=action.title())


def require_affordable(fight: D20Fight, combatant: D20Combatant, costs: Sequence[ActionCost]) -> None:
    """Refuse unless the combatant can pay these costs now. Only a reaction can be paid for before its turn."""
    if costs and not fight.round:
        raise Refusal("no_action_yet")
    if costs and ActionCost.REACTION not in costs:
        if combatant.budget.forfeit:
            raise Refusal("turn_lost", who=combatant, react=_reaction_offer(combatant))
        if not combatant.reached:
            if combatant.hidden:
                raise Refusal("hidden_cannot_act_yet", who=combatant)
            if slot_of(fight, combatant) is None:
                raise Refusal("turn_next_round", who=combatant, react=_reaction_offer(combatant))
            raise Refusal("can_only_react", who=combatant, react=_reaction_offer(combatant))
    if gone := [cost for cost in costs if cost in combatant.budget.spent]:
        raise Refusal("spent", costs=costs, who=combatant, gone=gone, left=remaining_actions(combatant))


def remaining_actions(combatant: D20Combatant) -> RemainingActions:
    budget, attacks = combatant.budget, attacks_left(combatant)
    return RemainingActions(
        who=combatant.id,
        costs=tuple(cost for cost in ActionCost if cost not in budget.spent),
        attacking=budget.strikes > 0 and attacks > 0,
        quick_shot=not attacks and 0 < budget.strikes < combatant.attacks_now + budget.extra,
        counter=budget.counter is not None,
        attacks=attacks,
        modified=bool(budget.granted) or combatant.attacks_made != combatant.attacks,
        pending=combatant.attacks_made != combatant.attacks_now,
    )


def attacks_left(combatant: D20Combatant) -> int:
    """Return the number of attacks left this round, without the extra one that a quick shot may allow."""
    budget = combatant.budget
    may_attack = budget.strikes or ActionCost.MAJOR not in budget.spent
    return max(0, combatant.attacks_now - budget.strikes) if may_attack else 0


def forced_modifier(attacker: D20Combatant) -> str | None:
    """Return the modifier that its next attack must use: quick-shot, once only that is left."""
    return QUICK_SHOT.key if remaining_actions(attacker).quick_shot else None


def spend(ctx: D20Context, combatant: D20Combatant, costs: Sequence[ActionCost]) -> None:
    require_affordable(ctx.fight, combatant, costs)
    combatant.budget = replace(combatant.budget, spent=(*combatant.budget.spent, *costs))


def require_major(fight: D20Fight, combatant: D20Combatant) -> None:
    require_able(combatant)
    require_affordable(fight, combatant, [ActionCost.MAJOR])


def spend_major(ctx: D20Context, combatant: D20Combatant) -> None:
    require_able(combatant)
    spend(ctx, combatant, [ActionCost.MAJOR])
    ctx.acted = combatant


def spend_on(ctx: D20Context, combatant: D20Combatant, action: str) -> bool:
    """Spend the Major action and return True, unless the GM has an enemy act outside its turn, which is free."""
    require_able(combatant)
    require_unbarred(combatant, action)
    due = holds(ctx.fight, ctx.rules, combatant) and allowed(require_major, ctx.fight, combatant)
    if costs := due or not (ctx.actor.gm and combatant.is_gm_enemy):
        spend_major(ctx, combatant)
    return costs


def row_cost(combatant: D20Combatant, row: ChartRow) -> tuple[ActionCost, ...]:
    """Return a row's current cost. An attack row is paid once a round, and `move` can resume after the Major action."""
    used = row.key in combatant.budget.rows
    paid = used and (row.use is ChartUse.ATTACK or (row is MOVE and _may_finish_move(combatant)))
    costs = () if paid else row.cost
    if Condition.RESTRAINED in combatant.hindrances and (row.moves or ActionCost.MOVEMENT in costs):
        if Condition.RESTRAINED not in combatant.conditions:
            raise Refusal("was_restrained", who=combatant, key=row.key)
        raise Refusal("restrained", who=combatant, key=row.key)
    return costs


def require_row(fight: D20Fight, combatant: D20Combatant, row: ChartRow) -> None:
    require_affordable(fight, combatant, row_cost(combatant, row))


def _may_finish_move(combatant: D20Combatant) -> bool:
    spent = combatant.budget.spent
    return combatant.budget.rows.count(MOVE.key) == 1 and ActionCost.MAJOR in spent[spent.index(ActionCost.MOVEMENT) :]


def use_row(ctx: D20Context, combatant: D20Combatant, row: ChartRow) -> None:
    spend(ctx, combatant, row_cost(combatant, row))
    if row is MOVE or row.key not in combatant.budget.rows:  # a wall is free, and can be formed any number of times
        combatant.budget = replace(combatant.budget, rows=(*combatant.budget.rows, row.key))
    if ActionCost.MOVEMENT in row.cost:
        lasting_rows.leave_wall(ctx, combatant)
    if row.moves:
        for lost in lasting_rows.rows_on(combatant):
            if lost.until is Until.NEXT_ROUND_ENDS:
                ctx.emit(RowLost(combatant.id, lost.key))
        lasting_rows.expire(combatant, Until.NEXT_ROUND_ENDS)


def require_attack(fight: D20Fight, attacker: D20Combatant, options: AttackOptions) -> None:
    require_able(attacker)
    require_unbarred(attacker, "attack", reacting=not options.takes_major)
    budget = attacker.budget
    if not attacker.attacks_now:
        raise Refusal("no_attacks", who=attacker)
    if options.occasion is Occasion.COUNTER:
        if budget.counter is None:
            raise Refusal("no_counter", who=attacker)
    elif options.occasion is Occasion.OPPORTUNITY:
        require_affordable(fight, attacker, OPPORTUNITY)
    elif not budget.strikes or budget.forfeit:
        require_affordable(fight, attacker, [ActionCost.MAJOR])
    elif budget.strikes >= attacker.attacks_now + min(budget.extra, _extra_attacks(options)):
        if remaining_actions(attacker).quick_shot:
            raise Refusal("only_quick_shot", who=attacker)
        raise Refusal("attacks_made", who=attacker, left=remaining_actions(attacker))


def pay_attack(ctx: D20Context, attacker: D20Combatant, target: D20Combatant, options: AttackOptions) -> None:
    require_attack(ctx.fight, attacker, options)
    before = attacker.budget
    if options.occasion is Occasion.COUNTER:
        if before.counter is not None and before.counter != target.id:
            raise Refusal("counter_target", who=ctx.fight.get(before.counter))
        attacker.budget = replace(before, counter=None)
    elif options.occasion is Occasion.OPPORTUNITY:
        spend(ctx, attacker, OPPORTUNITY)
    else:
        if not before.strikes:
            spend(ctx, attacker, [ActionCost.MAJOR])
        extra = min(before.extra, _extra_attacks(options)) if before.strikes else _extra_attacks(options)
        attacker.budget = replace(attacker.budget, strikes=before.strikes + 1, extra=extra)
        if attacker.budget.strikes >= attacker.attacks_now + extra:
            ctx.acted = attacker
    for row in options.rows:
        use_row(ctx, attacker, row)


def _extra_attacks(options: AttackOptions) -> int:
    return sum(row.extra for row in options.rows)
