"""What a combatant has to spend each round: a Major action, a Minor action, a Movement and a Reaction."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.rules.core.advice import OnOffer
from bot.rules.core.errors import Refusal, allowed
from bot.rules.core.interfaces import MoveContext, Panel
from bot.rules.core.state import Side
from bot.rules.core.turns import holds, slot_of
from bot.rules.d20 import lasting_rows
from bot.rules.d20.card_facts import Left
from bot.rules.d20.charts import MOVE, QUICK_SHOT, ChartRow, Until
from bot.rules.d20.events import Occasion, RowLost
from bot.rules.d20.modifiers import AttackOptions
from bot.rules.d20.state import ActionCost, Condition, D20Combatant, D20Fight
from bot.rules.outcomes.effects import blocking_effect

OPPORTUNITY = (ActionCost.REACTION, ActionCost.MAJOR)
REACTION_MENUS = ("answer", "riposte")


def has_acted(creature: D20Combatant) -> bool:
    """Return whether it has spent an action on its turn. A reaction, and the action that it costs, do not count."""
    budget = creature.budget
    return len(budget.spent) > (len(OPPORTUNITY) if ActionCost.REACTION in budget.spent else 0)


def _reaction(creature: D20Combatant) -> OnOffer:
    return OnOffer(creature.id, Panel.REACT, REACTION_MENUS)


def require_able(creature: D20Combatant, *, dropped_too: bool = False) -> None:
    if not (creature.up or dropped_too):
        raise Refusal("not_up", who=creature)
    if Condition.STUNNED in creature.conditions:
        raise Refusal("stunned", who=creature)
    if creature.bystander:
        raise Refusal("bystander_acts", who=creature)
    if creature.effects and (effect := blocking_effect(creature)):
        raise Refusal("held_by_effect", who=creature, effect=effect.name)


def require_unbarred(creature: D20Combatant, action: str, *, reacting: bool = False) -> None:
    if effect := blocking_effect(creature, action, reacting=reacting):
        raise Refusal("action_barred", who=creature, effect=effect.name, action=action.title())


def require_left(fight: D20Fight, creature: D20Combatant, costs: Sequence[ActionCost]) -> None:
    """Refuse unless the combatant can pay these costs now. Only a reaction can be paid for before its turn."""
    if costs and not fight.round:
        raise Refusal("no_action_yet")
    if costs and ActionCost.REACTION not in costs:
        if creature.budget.forfeit:
            raise Refusal("turn_lost", who=creature, react=_reaction(creature))
        if not creature.reached and creature.hidden:
            raise Refusal("hidden_cannot_act_yet", who=creature)
        if not creature.reached and slot_of(fight, creature) is None:
            raise Refusal("turn_next_round", who=creature, react=_reaction(creature))
        if not creature.reached:
            raise Refusal("can_only_react", who=creature, react=_reaction(creature))
    if gone := [cost for cost in costs if cost in creature.budget.spent]:
        raise Refusal("spent", costs=costs, who=creature, gone=gone, left=left(creature))


def left(creature: D20Combatant) -> Left:
    budget, attacks = creature.budget, strikes_left(creature)
    return Left(
        who=creature.id,
        costs=tuple(cost for cost in ActionCost if cost not in budget.spent),
        attacking=budget.strikes > 0 and attacks > 0,
        quick_shot=not attacks and 0 < budget.strikes < creature.attacks_now + budget.extra,
        counter=budget.counter is not None,
        attacks=attacks,
        modified=bool(budget.granted) or creature.attacks_made != creature.attacks,
        pending=creature.attacks_made != creature.attacks_now,
    )


def strikes_left(creature: D20Combatant) -> int:
    """Return the number of attacks left this round, without the extra one that a quick shot may allow."""
    budget = creature.budget
    return (
        max(0, creature.attacks_now - budget.strikes) if budget.strikes or ActionCost.MAJOR not in budget.spent else 0
    )


def must_use(attacker: D20Combatant) -> str | None:
    """Return the modifier that its next attack must use: quick-shot, once only that is left."""
    return QUICK_SHOT.key if left(attacker).quick_shot else None


def spend(ctx: MoveContext[D20Fight], creature: D20Combatant, costs: Sequence[ActionCost]) -> None:
    require_left(ctx.fight, creature, costs)
    creature.budget = replace(creature.budget, spent=(*creature.budget.spent, *costs))


def require_major(fight: D20Fight, creature: D20Combatant) -> None:
    require_able(creature)
    require_left(fight, creature, [ActionCost.MAJOR])


def spend_major(ctx: MoveContext[D20Fight], creature: D20Combatant) -> None:
    require_able(creature)
    spend(ctx, creature, [ActionCost.MAJOR])
    ctx.acted = creature


def spend_on(ctx: MoveContext[D20Fight], creature: D20Combatant, action: str) -> bool:
    """Spend the Major action and return True, unless the GM has an enemy act outside its turn, which is free."""
    require_able(creature)
    require_unbarred(creature, action)
    due = holds(ctx.fight, ctx.rules, creature) and allowed(require_major, ctx.fight, creature)
    if costs := due or not (ctx.actor.gm and creature.side is Side.ENEMIES):
        spend_major(ctx, creature)
    return costs


def row_cost(creature: D20Combatant, row: ChartRow, *, repeatable: bool) -> tuple[ActionCost, ...]:
    """Return a row's current cost. An attack row is paid once a round, and `move` can resume after the Major action."""
    paid = row.key in creature.budget.rows and (repeatable or (row is MOVE and _may_finish_move(creature)))
    costs = () if paid else row.cost
    if Condition.RESTRAINED in creature.hindrances and (row.moves or ActionCost.MOVEMENT in costs):
        if Condition.RESTRAINED not in creature.conditions:
            raise Refusal("was_restrained", who=creature, key=row.key)
        raise Refusal("restrained", who=creature, key=row.key)
    return costs


def require_row(fight: D20Fight, creature: D20Combatant, row: ChartRow, *, repeatable: bool) -> None:
    require_left(fight, creature, row_cost(creature, row, repeatable=repeatable))


def _may_finish_move(creature: D20Combatant) -> bool:
    spent = creature.budget.spent
    return creature.budget.rows.count(MOVE.key) == 1 and ActionCost.MAJOR in spent[spent.index(ActionCost.MOVEMENT) :]


def use_row(ctx: MoveContext[D20Fight], creature: D20Combatant, row: ChartRow, *, repeatable: bool) -> None:
    spend(ctx, creature, row_cost(creature, row, repeatable=repeatable))
    if row is MOVE or row.key not in creature.budget.rows:  # a wall is free, and can be formed any number of times
        creature.budget = replace(creature.budget, rows=(*creature.budget.rows, row.key))
    if ActionCost.MOVEMENT in row.cost:
        lasting_rows.leave_wall(ctx, creature)
    if row.moves:
        for lost in lasting_rows.rows_on(creature):
            if lost.until is Until.NEXT_ROUND_ENDS:
                ctx.emit(RowLost(creature.id, lost.key))
        lasting_rows.lapse(creature, Until.NEXT_ROUND_ENDS)


def require_attack(fight: D20Fight, attacker: D20Combatant, manner: AttackOptions) -> None:
    require_able(attacker)
    require_unbarred(attacker, "attack", reacting=not manner.takes_major)
    budget = attacker.budget
    if not attacker.attacks_now:
        raise Refusal("no_attacks", who=attacker)
    if manner.occasion is Occasion.COUNTER:
        if budget.counter is None:
            raise Refusal("no_counter", who=attacker)
    elif manner.occasion is Occasion.OPPORTUNITY:
        require_left(fight, attacker, OPPORTUNITY)
    elif not budget.strikes or budget.forfeit:
        require_left(fight, attacker, [ActionCost.MAJOR])
    elif budget.strikes >= attacker.attacks_now + min(budget.extra, _extra(manner)):
        if left(attacker).quick_shot:
            raise Refusal("only_quick_shot", who=attacker)
        raise Refusal("attacks_made", who=attacker, left=left(attacker))


def pay_attack(ctx: MoveContext[D20Fight], attacker: D20Combatant, target: D20Combatant, manner: AttackOptions) -> None:
    require_attack(ctx.fight, attacker, manner)
    before = attacker.budget
    if manner.occasion is Occasion.COUNTER:
        if before.counter is not None and before.counter != target.id:
            raise Refusal("counter_target", who=ctx.fight.get(before.counter))
        attacker.budget = replace(before, counter=None)
    elif manner.occasion is Occasion.OPPORTUNITY:
        spend(ctx, attacker, OPPORTUNITY)
    else:
        if not before.strikes:
            spend(ctx, attacker, [ActionCost.MAJOR])
        extra = min(before.extra, _extra(manner)) if before.strikes else _extra(manner)
        attacker.budget = replace(attacker.budget, strikes=before.strikes + 1, extra=extra)
        if attacker.budget.strikes >= attacker.attacks_now + extra:
            ctx.acted = attacker
    for row in manner.rows:
        use_row(ctx, attacker, row, repeatable=True)


def _extra(manner: AttackOptions) -> int:
    return sum(row.extra for row in manner.rows)
