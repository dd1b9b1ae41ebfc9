"""A character's action on a table: Attack, Heal, or any other of the rulebook's."""

from collections.abc import Sequence

from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Event, health_view_of
from bot.rules.core.interfaces import MoveContext
from bot.rules.core.rulebook import ATTACK, DEFENCE, HEAL, ON_ROLLER, Table
from bot.rules.core.state import Healing, Side
from bot.rules.moves.actions import action_named
from bot.rules.outcomes import effects, wounds
from bot.rules.outcomes.events import Outcome, OutcomeKind, RollTotal
from bot.rules.parsing.names import fold
from bot.rules.preroll import resources, roll_totals, table_lookup, table_rows, targets
from bot.rules.preroll.events import ActionUsed, DecisionKind, Healed, Struck, TargetResult, Verdict
from bot.rules.preroll.state import Fighter, Payment, PointHeal, PrerollFight, UseAction
from bot.rules.preroll.table_rows import TableRoll


def key_of(fight: PrerollFight, typed: str) -> str:
    return (
        typed
        if typed in table_lookup.actions(fight)
        else fold(action_named(targets.named_actions(fight, None), typed).name)
    )


def table_for(fight: PrerollFight, fighter: Fighter, key: str) -> Table:
    if (table := table_lookup.action(fight, fighter, key)) is not None:
        return table
    if not (alike := table_lookup.named(fight, key)):
        raise Refusal("no_heal_table", book=fight.book.name)
    roles = [fight.book.roles[role].name for table in alike for role in table.only]
    raise Refusal("not_their_role", who=fighter, action=alike[0].name, roles=roles)


def choose(ctx: MoveContext[PrerollFight], fighter: Fighter, key: str, ref: targets.Targets) -> UseAction:
    """Return the decision to use a table on these targets, or refuse it."""
    fight = ctx.fight
    resources.require_character(fighter)
    table = table_for(fight, fighter, key)
    resources.require_usable(fight, fighter, table)
    return decision_for(fight, fighter, table, targets.chosen(ctx, fighter, table, ref))


def kind_of(decision: UseAction) -> DecisionKind:
    return {ATTACK: DecisionKind.ATTACK, HEAL: DecisionKind.HEAL}.get(decision.table, DecisionKind.ACT)


def decision_for(fight: PrerollFight, fighter: Fighter, table: Table, chosen: Sequence[Fighter]) -> UseAction:
    return UseAction(
        by=fighter.id,
        table=table.key,
        targets=tuple([target.id for target in chosen]),
        own=roll_totals.of_character(fight, fighter, table.stat),
        against=fighter.cast.against if fighter.cast else None,
        type=fighter.type,
        free=table.free,
    )


def table_rolls(fight: PrerollFight, table: Table, decision: UseAction) -> list[TableRoll]:
    roller, key, found = fight.get(decision.by), (decision.by, -decision.nth) if decision.nth else (decision.by,), []
    for target in map(fight.get, decision.targets or [decision.by]):
        against = roll_totals.opposing(fight, target, decision.against, key) if table.opposed else None
        row = table_rows.row_of(table, decision.own, against)
        found.append(
            TableRoll(table, row, roller, target, decision.own.total, key, decision.type, decision.fixed, against)
        )
    return found


def perform(ctx: MoveContext[PrerollFight], decision: UseAction) -> None:
    fight, roller = ctx.fight, ctx.fight.get(decision.by)
    table = table_for(fight, roller, decision.table)
    enemy = roller.side is Side.ENEMIES
    if not enemy:
        resources.spend_use(fight, roller, table)
    if decision.fumble:  # under advance:action the turn still waits for its emote
        roller.acted, roller.fumbled, roller.used = True, True, decision.own.total
    elif not decision.free:
        resources.pay(ctx, roller, Payment.ACTION, decision.own.total)
    first = fight.get(decision.targets[0]) if decision.targets else roller
    health, was_up = first.health, first.up
    met, own = resolve(ctx, table, decision)
    touched = [each.who for told in (*[m.outcomes for m in met], own) for each in told if each.amount is not None]
    event: Event
    if enemy or not table.teraths:  # only this event can keep an enemy's numbers secret
        event = used(fight, table, decision, met, own, resources.uses_left(roller, table))
    elif table.key == ATTACK:
        event = struck(decision, met[0], own, fells=not first.up)
    else:
        event, touched = _healed(fight, decision, first, (*met[0].outcomes, *own), health, was_up=was_up), []
    ctx.emit_result(
        event, *(decision.targets if len(decision.targets) == 1 else ()), *([roller.id] if roller.id in touched else [])
    )
    if touched:
        ctx.show_health(*map(fight.get, touched))


def resolve(
    ctx: MoveContext[PrerollFight], table: Table, decision: UseAction
) -> tuple[list[TargetResult], list[Outcome]]:
    """What it does to each target, and then, once, to the roller: the worst of what they have met."""
    fight, met = ctx.fight, []
    made = table_rolls(fight, table, decision)
    blows = [table_rows.damage_to_target(fight, table_roll) for table_roll in made]
    worst = (
        max(made, key=lambda table_roll: (cost(fight, table_roll), table_roll.row.has(ON_ROLLER)))
        if len(made) > 1
        else made[0]
    )
    backlash, roller = table_rows.damage_to_roller(fight, worst), worst.roller
    ended = table_rows.use_up(fight, worst, deals=any(blow and blow.deals for blow in blows)) if roller.effects else []
    for table_roll, blow in zip(made, blows, strict=True):
        against, target = table_roll.against, table_roll.target
        spent = effects.use_roll(fight, target, DEFENCE) if against and not against.fixed else []
        outcomes = (*table_rows.hurt(ctx, target, blow, roller), *table_rows.on_target(ctx, table_roll), *spent)
        total = against.total if against else None
        met.append(
            TargetResult(target.id, total, against, table_roll.row.note, outcomes, table_rows.verdict(table_roll.row))
        )
    return met, [*table_rows.hurt(ctx, roller, backlash, None), *ended, *table_rows.on_roller(ctx, worst)]


def cost(fight: PrerollFight, table_roll: TableRoll) -> int:
    """The damage that it would do to the roller."""
    backlash = table_rows.damage_to_roller(fight, table_roll)
    return backlash.amount + backlash.absorbed if backlash else 0


def used(
    fight: PrerollFight,
    table: Table,
    decision: UseAction,
    met: list[TargetResult],
    own: list[Outcome],
    left: int | None,
) -> ActionUsed:
    enemy = fight.get(decision.by).side is Side.ENEMIES
    return ActionUsed(
        by=decision.by,
        action=table.name,
        code=table_lookup.code_of(fight, table.key),
        targets=decision.targets,
        everyone=table.everyone,
        own=(RollTotal(decision.own.total) if enemy else decision.own) if table.rolls else None,
        met=tuple(met),
        outcomes=tuple(own),
        fumble=decision.fumble,
        free=decision.free and not enemy,
        left=None if enemy else left,
    )


def struck(decision: UseAction, met: TargetResult, own: list[Outcome], *, fells: bool) -> Struck:
    hit, roll = met.verdict is not Verdict.MISS, decision.own
    return Struck(
        attacker=decision.by,
        target=met.target,
        roll=roll.face,
        bonus=roll.bonus,
        given=roll.given,
        verdict=met.verdict,
        damage=met.outcomes[0].damage if hit else None,
        fells=fells,
        outcomes=(*met.outcomes[1:], *own),
    )


def _healed(
    fight: PrerollFight,
    decision: UseAction,
    patient: Fighter,
    outcomes: tuple[Outcome, ...],
    health: int,
    *,
    was_up: bool,
) -> Healed:
    roll: RollTotal = decision.own
    return Healed(
        healer=decision.by,
        patient=patient.id,
        how=Payment.ACTION,
        roll=roll.face,
        bonus=roll.bonus,
        needed=table_lookup.lowest_heal(fight.settings),
        points_left=fight.get(decision.by).points,
        health_before=health,
        was_up=was_up,
        after=health_view_of(patient) if any(each.kind is OutcomeKind.HEAL for each in outcomes) else None,
        outcomes=tuple(each for each in outcomes if each.kind is not OutcomeKind.HEAL),
    )


def heal_with_point(ctx: MoveContext[PrerollFight], decision: PointHeal) -> None:
    fight = ctx.fight
    healer, patient = fight.get(decision.by), fight.get(decision.target)
    before, was_up = patient.health, patient.up
    healing = Healing(patient.id, table_lookup.POINT_HEALS, table_lookup.POINT_RAISES, wakes=True, by=healer.id)
    _, *brought = wounds.heal(ctx, healing)
    healed = Healed(
        healer=healer.id,
        patient=patient.id,
        how=Payment.POINT,
        roll=healer.roll,
        needed=table_lookup.lowest_heal(fight.settings),
        points_left=healer.points,
        health_before=before,
        was_up=was_up,
        after=health_view_of(patient),
        outcomes=tuple(brought),
    )
    ctx.emit_result(healed, patient.id)
