"""/attack and /act, and an enemy's attack on everyone."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import health, limits
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import health_view_of
from bot.rules.core.health_history import HealthHistory
from bot.rules.core.interfaces import CombatantRef, MoveContext
from bot.rules.core.rulebook import ATTACK
from bot.rules.core.state import AttackResult, Side
from bot.rules.d20.actions import conditions, reactions
from bot.rules.d20.mechanics import action_budget, damage, effect_bonuses, lasting_rows, roll_terms, rolls
from bot.rules.d20.mechanics.roll_terms import AttackTerms
from bot.rules.d20.mechanics.rolls import D20s
from bot.rules.d20.model.attack_options import PLAIN, AttackOptions, Word, read_with
from bot.rules.d20.model.charts import Until
from bot.rules.d20.model.events import (
    Attacked,
    AttackNotes,
    AttacksLeft,
    CanAnswer,
    DamageRoll,
    Defence,
    KnockdownTried,
    LastChance,
    MajorUsed,
    Occasion,
    RowWaived,
    Swept,
)
from bot.rules.d20.model.previews import AttackOdds, Odds
from bot.rules.d20.model.results import D20Roll, DamageRange
from bot.rules.d20.model.state import (
    CRITICAL,
    FUMBLE,
    Ability,
    ActiveCondition,
    Condition,
    D20Attack,
    D20Combatant,
    D20Fight,
)
from bot.rules.moves.actions import Act, Strike, acting
from bot.rules.outcomes.effects import blocking_effect
from bot.rules.parsing.damage_types import damage_type
from bot.rules.parsing.dice import Dice, parse
from bot.rules.parsing.lookup import find_many, means_everyone
from bot.rules.parsing.names import checked_text

MOST_DICE = 4  # two for advantage, and two for a knockdown


@dataclass(frozen=True, slots=True)
class Attempt:
    """One attack that has been paid for, before its dice."""

    attacker: D20Combatant
    target: D20Combatant
    manner: AttackOptions
    terms: AttackTerms
    dice: Dice  # of damage
    type: str | None


def attack_as(ctx: MoveContext[D20Fight], attacker: D20Combatant, move: Strike) -> None:
    ctx.require_round()
    d20s, manner = D20s(ctx, move.roll, MOST_DICE), read_with(move.using)
    roll_terms.weapon_for(attacker, manner)  # a row that does not fit is a better reason than what it would cost
    action_budget.require_attack(ctx.fight, attacker, manner)
    target = one_target(ctx, attacker, move.target)
    if target.side is attacker.side:
        ctx.require_gm("attack_own_side")

    first = len(ctx.events)
    for named, old in roll_terms.waived(ctx.fight, target, manner):
        ctx.emit(RowWaived(target.id, named.key, old.key, counts=ctx.actor.gm))
        if not ctx.actor.gm:
            manner = dataclasses.replace(manner, rows=tuple(row for row in manner.rows if row is not named))
    chosen = _chosen(attacker, manner)
    attack = prepare(ctx, attacker, target, manner, move.damage, move.type)
    ctx.set_preview(AttackOdds(attacker.id, target.id, manner.occasion, chosen, attack.terms.edge, _odds(attack)))
    make(ctx, attack, d20s, first)
    if manner.occasion is Occasion.ACTION and ctx.acted is None:
        ctx.emit(AttacksLeft(attacker.id, target.id, action_budget.attacks_left(attacker)))


def make(ctx: MoveContext[D20Fight], attack: Attempt, d20s: D20s, first: int) -> None:
    """Roll it and tell of it, from this place among the step's events."""
    target, manner = attack.target, attack.manner
    could_answer = target.up and target.side is Side.PLAYERS  # a hit on the downed gives them no new chance
    swing, result = resolve(ctx, attack, d20s)
    ctx.events.insert(first, result)  # it leads; what paying for it caused follows
    answers = reactions.possible(ctx.fight, target, swing, HealthHistory(ctx.fight)) if could_answer else ()
    if swing.result is AttackResult.HIT:
        ctx.show_health(target, alert=not answers)  # or else they are told below
        if Word.KNOCKDOWN in manner.words and target.up:
            knock_down(ctx, swing, manner, d20s)
    health.announce(ctx)
    if manner.rows or d20s.unused:
        ctx.emit(AttackNotes(target.id, tuple(row.key for row in manner.rows), tuple(d20s.unused)))
    if could_answer and reactions.can_be_saved(ctx.fight, target):
        ctx.emit(LastChance((target.id,)))
    elif answers:
        ctx.emit(CanAnswer(target.id, answers))


def _chosen(attacker: D20Combatant, manner: AttackOptions) -> tuple[str, ...]:
    """A quick shot is no choice once it is all that is left."""
    forced = action_budget.forced_modifier(attacker)
    words = sorted(word.value for word in manner.words - {Word.COUNTER, Word.OPPORTUNITY})
    return (*words, *(row.key for row in manner.rows if row.key != forced))


def _odds(attack: Attempt) -> Odds:
    sums, target = attack.terms, attack.target
    amounts = (max(0, amount + roll_terms.total(sums.damage)) for amount in attack.dice.extremes)
    least, most = (damage.compute_wound(target, amount, attack.type).taken for amount in amounts)
    leaves = DamageRange.of(target, target.health - least, target.health - most)
    kills_at = target.max_health if not target.health and most >= target.max_health else None
    return Odds(sums.chance, sums.ac, attack.dice.notation, sums.damage, leaves, kills_at)


def one_target(ctx: MoveContext[D20Fight], maker: D20Combatant, ref: CombatantRef | tuple[int, ...]) -> D20Combatant:
    target, *others = find_many(ctx, ref, maker.side.other)
    if others:
        raise Refusal("one_target", candidates=[target, *others])
    if target is maker:
        raise Refusal("own_target", who=maker, other=roll_terms.has_target(ctx.fight, maker))
    if damage.is_out(target):
        raise Refusal("out_already", who=target, other=roll_terms.has_target(ctx.fight, maker))
    return target


def prepare(
    ctx: MoveContext[D20Fight],
    attacker: D20Combatant,
    target: D20Combatant,
    manner: AttackOptions,
    typed_dice: str | None = None,
    typed_type: str | None = None,
) -> Attempt:
    """Pay for an attack."""
    dice, kind = damage_of(attacker, manner, typed_dice, typed_type)
    action_budget.pay_attack(ctx, attacker, target, manner)
    return Attempt(attacker, target, manner, roll_terms.for_attack(ctx.fight, attacker, target, manner), dice, kind)


def damage_of(
    attacker: D20Combatant, manner: AttackOptions, typed_dice: str | None, typed_type: str | None
) -> tuple[Dice, str | None]:
    """What was typed wins over a shield's dice, and those over the sheet's."""
    shield = next((row for row in manner.rows if row.dice), None)
    usual_dice, kind = (shield.dice or "", shield.type) if shield else (attacker.sheet.damage, attacker.type)
    dice = parse(usual_dice if typed_dice is None else typed_dice)
    if any(row.smaller for row in manner.rows):
        dice = damage.smaller(dice)
    return dice, kind if typed_type is None else damage_type(typed_type)


def resolve(ctx: MoveContext[D20Fight], attack: Attempt, d20s: D20s) -> tuple[D20Attack, Attacked]:
    fight, attacker, target, sums = ctx.fight, attack.attacker, attack.target, attack.terms
    given = bool(d20s.unused)
    faces = (d20s.next(), d20s.next()) if sums.edge else (d20s.next(),)
    face = max(faces) if sums.edge > 0 else min(faces)
    final = face + roll_terms.total(sums.to_hit)
    hit = face == CRITICAL or (face != FUMBLE and final >= sums.needs)
    swing = D20Attack(
        number=len(fight.attacks) + 1,
        attacker=attacker.id,
        target=target.id,
        taken_by=target.id,
        roll=face,
        final=final,
        result=AttackResult.HIT if hit else AttackResult.MISS,
        needs=sums.needs,
        ranged=sums.ranged,
        given=given,
        landed_at=ctx.step,
        helpless=Condition.STUNNED in target.conditions or blocking_effect(target) is not None,
    )
    fight.attacks.append(swing)
    if not target.never_seen:
        rolls.count_twenty(attacker, face)
    damage_roll = _wound(ctx, attack, swing) if hit else None
    if attacker.effects:
        effect_bonuses.use_roll(fight, attacker, effect_bonuses.for_attack(roll_terms.class_stat(attacker)))
        if hit:
            effect_bonuses.use_deals(fight, attacker)
    _leave_effects(fight, attack)
    return swing, Attacked(
        number=swing.number,
        attacker=attacker.id,
        target=target.id,
        occasion=attack.manner.occasion,
        given=given,
        advantage=sums.advantage,
        disadvantage=sums.disadvantage,
        faces=faces,
        roll=D20Roll(by=attacker.id, total=final, face=face, terms=sums.to_hit),
        critical=face == CRITICAL,
        fumble=face == FUMBLE,
        rows=tuple([row.key for row in sums.rows]),
        defence=Defence(sums.needs, sums.ac, target.sheet.ac, sums.guards),
        hit=hit,
        damage=swing.damage,
        damage_roll=damage_roll,
    )


def _wound(ctx: MoveContext[D20Fight], attack: Attempt, swing: D20Attack) -> DamageRoll:
    dice = damage.doubled(attack.dice) if swing.roll == CRITICAL else attack.dice
    amount = max(0, dice.roll(ctx.roll).total + roll_terms.total(attack.terms.damage))
    wound = damage.compute_wound(attack.target, amount, attack.type)
    swing.damage, swing.absorbed = wound.taken, wound.absorbed
    damage.deal(ctx, attack.target, wound, attack.attacker, swing.number)
    return DamageRoll(dice.notation, attack.terms.damage, attack.type, wound)


def _leave_effects(fight: D20Fight, attack: Attempt) -> None:
    attacker = attack.attacker
    if attacker.lasting_rows:
        braced = {row.key for row in attack.terms.rows if row.until is Until.NEXT_ROUND_ENDS}
        lasting_rows.drop(attacker, lambda effect: effect.key in braced)
        lasting_rows.expire(attacker, Until.NEXT_ROLL)
    for row in attack.manner.rows:
        if row.until is not None and row.on_target:
            lasting_rows.put(fight, attack.target, row, attacker)
        elif row.until is not None:
            lasting_rows.put(fight, attacker, row)


def knock_down(ctx: MoveContext[D20Fight], swing: D20Attack, manner: AttackOptions, d20s: D20s) -> None:
    fight = ctx.fight
    attacker, target = fight.get(swing.attacker), fight.get(swing.target)
    contest = rolls.contest(attacker, target, Ability.STRENGTH, d20s, action=manner.takes_major)
    swing.floored = contest.winner == attacker.id
    prone = target.conditions.get(Condition.PRONE)
    if swing.floored and (prone is None or prone.turns is not None):  # it now outlasts the GM's count
        conditions.add_condition(target, replace(prone or ActiveCondition(Condition.PRONE), knocked=fight.round))
    ctx.emit(KnockdownTried(target.id, swing.floored, contest))


def act(ctx: MoveContext[D20Fight], move: Act) -> None:
    actor = acting(ctx, move.actor)
    description = checked_text(move.description, "description", limits.DESCRIPTION)
    spent = action_budget.spend_on(ctx, actor, "act")
    ctx.emit_result(MajorUsed(actor.id, description, free=not spent))


def strike(ctx: MoveContext[D20Fight], move: Strike) -> None:
    """/attack, at one or at everyone."""
    attacker = acting(ctx, move.actor)
    if attacker.side is Side.ENEMIES and means_everyone(ctx, move.target):
        _by_gm(ctx, attacker, move)
    else:
        attack_as(ctx, attacker, move)


def _by_gm(ctx: MoveContext[D20Fight], attacker: D20Combatant, move: Strike) -> None:
    """It costs one of the enemy's attacks."""
    ctx.require_round()
    manner, everyone, first = read_with(move.using), find_many(ctx, move.target), len(ctx.events)
    roll_terms.weapon_for(attacker, manner)
    if not (targets := _within_reach(everyone)):
        raise Refusal("full_cover", who=everyone[0], other=roll_terms.has_target(ctx.fight, attacker))
    action_budget.pay_attack(ctx, attacker, targets[0], manner)
    _sweep(ctx, _attempts(ctx, attacker, targets, manner, move.damage, move.type), move.roll, first)
    if manner.occasion is Occasion.ACTION and ctx.acted is None:
        ctx.emit(AttacksLeft(attacker.id, targets[0].id, action_budget.attacks_left(attacker)))


def by_cue(ctx: MoveContext[D20Fight], attacker: D20Combatant, named: Sequence[D20Combatant]) -> bool:
    if (
        blocking_effect(attacker, ATTACK)
        or Condition.STUNNED in attacker.conditions
        or not (targets := _within_reach(named))
    ):
        return False
    attempts = _attempts(ctx, attacker, targets, PLAIN, None, None)
    if len(attempts) == 1:
        make(ctx, attempts[0], D20s(ctx), len(ctx.events))
    else:
        _sweep(ctx, attempts, None, len(ctx.events))
    return True


def _within_reach(named: Sequence[D20Combatant]) -> list[D20Combatant]:
    return [each for each in named if not (damage.is_out(each) or lasting_rows.in_full_cover(each))]


def _attempts(
    ctx: MoveContext[D20Fight],
    attacker: D20Combatant,
    targets: list[D20Combatant],
    manner: AttackOptions,
    typed_dice: str | None,
    typed_type: str | None,
) -> list[Attempt]:
    """All before any is rolled, so that what counts for one roll counts for each."""
    fight, (dice, kind) = ctx.fight, damage_of(attacker, manner, typed_dice, typed_type)
    return [
        Attempt(attacker, each, manner, roll_terms.for_attack(fight, attacker, each, manner), dice, kind)
        for each in targets
    ]


def _sweep(ctx: MoveContext[D20Fight], attempts: list[Attempt], roll: str | None, first: int) -> None:
    fight, attacker, manner = ctx.fight, attempts[0].attacker, attempts[0].manner
    results, hits = list[Attacked](), list[tuple[D20Combatant, D20Attack]]()
    for attempt in attempts:
        stood = attempt.target.up  # a hit on the downed gives them no new chance
        swing, result = resolve(ctx, attempt, d20s := D20s(ctx, roll, MOST_DICE))
        results.append(result)
        if result.hit and stood:
            hits.append((attempt.target, swing))
        if result.hit and Word.KNOCKDOWN in manner.words and attempt.target.up:
            knock_down(ctx, swing, manner, d20s)
    past = HealthHistory(fight)
    health_views = tuple(health_view_of(fight.get(result.target)) for result in results if result.damage)
    answerable = any(reactions.possible(fight, target, swing, past) for target, swing in hits)
    ctx.events.insert(first, Swept(attacker.id, tuple(results), health_views, answerable))
    health.announce(ctx)
    if manner.rows:
        ctx.emit(AttackNotes(attempts[0].target.id, tuple(row.key for row in manner.rows), ()))
    if doomed := reactions.savable(fight, [target for target, _ in hits]):
        ctx.emit(LastChance(tuple(each.id for each in doomed)))
