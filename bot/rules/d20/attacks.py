"""/attack and /act."""

import dataclasses
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import health, limits
from bot.rules.core.errors import Refusal
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.play import Play, Ref
from bot.rules.core.state import Result, Side
from bot.rules.d20 import boosts, budget, conditions, damage, effects, reactions, rolls, terms
from bot.rules.d20.charts import Until
from bot.rules.d20.events import (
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
)
from bot.rules.d20.modifiers import Manner, Word, read_with
from bot.rules.d20.odds import AttackOdds, Odds
from bot.rules.d20.results import Roll, Span
from bot.rules.d20.rolls import D20s
from bot.rules.d20.state import CRITICAL, FUMBLE, Affliction, Condition, Creature, D20Fight, Stat, Swing
from bot.rules.d20.terms import AttackTerms
from bot.rules.moves.actions import Act, Strike, acting
from bot.rules.outcomes.effects import barring
from bot.rules.parsing.damage_types import damage_type
from bot.rules.parsing.dice import Dice, parse
from bot.rules.parsing.lookup import find_many
from bot.rules.parsing.names import checked

MOST_DICE = 4  # two for advantage, and two for a knockdown


@dataclass(frozen=True, slots=True)
class Attempt:
    """One attack that has been paid for, before its dice."""

    attacker: Creature
    target: Creature
    manner: Manner
    terms: AttackTerms
    dice: Dice  # of damage
    type: str | None


def strike(play: Play[D20Fight], attacker: Creature, move: Strike) -> None:
    play.require_round()
    d20s, manner = D20s(play, move.roll, MOST_DICE), read_with(move.using)
    terms.weapon_for(attacker, manner)  # a row that does not fit is a better reason than what it would cost
    budget.require_attack(play.fight, attacker, manner)
    target = one_target(play, attacker, move.target)
    if target.side is attacker.side:
        play.require_gm("attack_own_side")

    first = len(play.events)
    for named, old in terms.waived(play.fight, target, manner):
        play.tell(RowWaived(target.id, named.key, old.key, counts=play.actor.gm))
        if not play.actor.gm:
            manner = dataclasses.replace(manner, rows=tuple(row for row in manner.rows if row is not named))
    chosen = _chosen(attacker, manner)
    attack = prepare(play, attacker, target, manner, move.damage, move.type)
    play.foretell(AttackOdds(attacker.id, target.id, manner.occasion, chosen, attack.terms.edge, _odds(attack)))
    make(play, attack, d20s, first)
    if manner.occasion is Occasion.ACTION and play.acted is None:
        play.tell(AttacksLeft(attacker.id, target.id, budget.strikes_left(attacker)))


def make(play: Play[D20Fight], attack: Attempt, d20s: D20s, first: int) -> None:
    """Roll it and tell of it, from this place among the step's events."""
    target, manner = attack.target, attack.manner
    could_answer = target.up and target.side is Side.PLAYERS  # a hit on the downed gives them no new chance
    swing, result = resolve(play, attack, d20s)
    play.events.insert(first, result)  # it leads; what paying for it caused follows
    answers = reactions.possible(play.fight, target, swing, Hindsight(play.fight)) if could_answer else ()
    if swing.result is Result.HIT:
        play.show_health(target, alert=not answers)  # or else they are told below
        if Word.KNOCKDOWN in manner.words and target.up:
            knock_down(play, swing, manner, d20s)
    health.announce(play)
    if manner.rows or d20s.unused:
        play.tell(AttackNotes(target.id, tuple(row.key for row in manner.rows), tuple(d20s.unused)))
    if could_answer and reactions.last_chance(play.fight, target):
        play.tell(LastChance((target.id,)))
    elif answers:
        play.tell(CanAnswer(target.id, answers))


def _chosen(attacker: Creature, manner: Manner) -> tuple[str, ...]:
    """A quick shot is no choice once it is all that is left."""
    forced = budget.must_use(attacker)
    words = sorted(word.value for word in manner.words - {Word.COUNTER, Word.OPPORTUNITY})
    return (*words, *(row.key for row in manner.rows if row.key != forced))


def _odds(attack: Attempt) -> Odds:
    sums, target = attack.terms, attack.target
    amounts = (max(0, amount + terms.total(sums.damage)) for amount in attack.dice.extremes)
    least, most = (damage.felt(target, amount, attack.type).taken for amount in amounts)
    leaves = Span.of(target, target.health - least, target.health - most)
    kills_at = target.max_health if not target.health and most >= target.max_health else None
    return Odds(sums.chance, sums.ac, attack.dice.notation, sums.damage, leaves, kills_at)


def one_target(play: Play[D20Fight], maker: Creature, ref: Ref | tuple[int, ...]) -> Creature:
    target, *others = find_many(play, ref, maker.side.other)
    if others:
        raise Refusal("one_target", candidates=[target, *others])
    if target is maker:
        raise Refusal("own_target", who=maker, other=terms.has_target(play.fight, maker))
    if damage.out(target):
        raise Refusal("out_already", who=target, other=terms.has_target(play.fight, maker))
    return target


def prepare(
    play: Play[D20Fight],
    attacker: Creature,
    target: Creature,
    manner: Manner,
    typed_dice: str | None = None,
    typed_type: str | None = None,
) -> Attempt:
    """Pay for an attack."""
    dice, kind = damage_of(attacker, manner, typed_dice, typed_type)
    budget.pay_attack(play, attacker, target, manner)
    return Attempt(attacker, target, manner, terms.of_attack(play.fight, attacker, target, manner), dice, kind)


def damage_of(
    attacker: Creature, manner: Manner, typed_dice: str | None, typed_type: str | None
) -> tuple[Dice, str | None]:
    """What was typed wins over a shield's dice, and those over the sheet's."""
    shield = next((row for row in manner.rows if row.dice), None)
    usual_dice, kind = (shield.dice or "", shield.type) if shield else (attacker.sheet.damage, attacker.type)
    dice = parse(usual_dice if typed_dice is None else typed_dice)
    if any(row.smaller for row in manner.rows):
        dice = damage.smaller(dice)
    return dice, kind if typed_type is None else damage_type(typed_type)


def resolve(play: Play[D20Fight], attack: Attempt, d20s: D20s) -> tuple[Swing, Attacked]:
    fight, attacker, target, sums = play.fight, attack.attacker, attack.target, attack.terms
    given = bool(d20s.unused)
    faces = (d20s.next(), d20s.next()) if sums.edge else (d20s.next(),)
    face = max(faces) if sums.edge > 0 else min(faces)
    final = face + terms.total(sums.to_hit)
    hit = face == CRITICAL or (face != FUMBLE and final >= sums.needs)
    swing = Swing(
        number=len(fight.attacks) + 1,
        attacker=attacker.id,
        target=target.id,
        taken_by=target.id,
        roll=face,
        final=final,
        result=Result.HIT if hit else Result.MISS,
        needs=sums.needs,
        ranged=sums.ranged,
        given=given,
        helpless=Condition.STUNNED in target.conditions or barring(target) is not None,
    )
    fight.attacks.append(swing)
    if not target.unheard_of:
        rolls.count_twenty(attacker, face)
    damage_roll = _wound(play, attack, swing) if hit else None
    if attacker.borne:
        boosts.use_roll(fight, attacker, boosts.for_attack(terms.class_stat(attacker)))
        if hit:
            boosts.use_deals(fight, attacker)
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
        roll=Roll(by=attacker.id, total=final, face=face, terms=sums.to_hit),
        critical=face == CRITICAL,
        fumble=face == FUMBLE,
        rows=tuple([row.key for row in sums.rows]),
        defence=Defence(sums.needs, sums.ac, target.sheet.ac, sums.guards),
        hit=hit,
        damage=swing.damage,
        damage_roll=damage_roll,
    )


def _wound(play: Play[D20Fight], attack: Attempt, swing: Swing) -> DamageRoll:
    dice = damage.doubled(attack.dice) if swing.roll == CRITICAL else attack.dice
    amount = max(0, dice.roll(play.roll).total + terms.total(attack.terms.damage))
    wound = damage.felt(attack.target, amount, attack.type)
    swing.damage, swing.absorbed = wound.taken, wound.absorbed
    damage.deal(play, attack.target, wound, attack.attacker, swing.number)
    return DamageRoll(dice.notation, attack.terms.damage, attack.type, wound)


def _leave_effects(fight: D20Fight, attack: Attempt) -> None:
    attacker = attack.attacker
    if attacker.effects:
        braced = {row.key for row in attack.terms.rows if row.until is Until.NEXT_ROUND_ENDS}
        effects.drop(attacker, lambda effect: effect.key in braced)
        effects.lapse(attacker, Until.NEXT_ROLL)
    for row in attack.manner.rows:
        if row.until is not None and row.on_target:
            effects.put(fight, attack.target, row, attacker)
        elif row.until is not None:
            effects.put(fight, attacker, row)


def knock_down(play: Play[D20Fight], swing: Swing, manner: Manner, d20s: D20s) -> None:
    fight = play.fight
    attacker, target = fight.get(swing.attacker), fight.get(swing.target)
    contest = rolls.contest(attacker, target, Stat.STRENGTH, d20s, action=manner.takes_major)
    swing.floored = contest.winner == attacker.id
    prone = target.conditions.get(Condition.PRONE)
    if swing.floored and (prone is None or prone.turns is not None):  # it now outlasts the GM's count
        conditions.put(target, replace(prone or Affliction(Condition.PRONE), knocked=fight.round))
    play.tell(KnockdownTried(target.id, swing.floored, contest))


def act(play: Play[D20Fight], move: Act) -> None:
    actor = acting(play, move.actor)
    description = checked(move.description, "description", limits.DESCRIPTION)
    spent = budget.spend_on(play, actor, "act")
    play.conclude(MajorUsed(actor.id, description, free=not spent))
