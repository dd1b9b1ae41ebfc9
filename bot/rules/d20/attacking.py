"""/attack and /act."""

from dataclasses import dataclass

from bot.rules import limits, wounds
from bot.rules.actions import Act, Strike
from bot.rules.d20 import budget, damage, effects, rolls, sums, telling
from bot.rules.d20.keys import Manner, Word, read_with
from bot.rules.d20.model import CRITICAL, FUMBLE, Affliction, Condition, Creature, D20Fight, Stat, Swing
from bot.rules.d20.rolls import D20s, added, worked
from bot.rules.d20.row import Until
from bot.rules.d20.sums import Plan
from bot.rules.dice import Dice, parse
from bot.rules.errors import Refusal
from bot.rules.health import state_word, veil
from bot.rules.lookup import acting, find_many
from bot.rules.model import Result
from bot.rules.names import checked, damage_type
from bot.rules.play import Play, Ref
from bot.rules.recruit import Side
from bot.rules.wording import listed

_MOST_DICE = 4  # two for advantage, and two for a knockdown


@dataclass(frozen=True, slots=True)
class Harm:
    """What an attack deals if it hits."""

    dice: Dice
    type: str | None


def strike(play: Play[D20Fight], move: Strike) -> None:
    attacker = acting(play, move.actor)
    play.require_round()
    dice, manner = D20s(play, move.roll, _MOST_DICE), read_with(move.using)
    sums.weapon_for(attacker, manner)  # a row that does not fit is a better reason than what it would cost
    budget.require_attack(play.fight, attacker, manner)
    target = one_target(play, attacker, move.target)
    if target.side is attacker.side:
        play.require_gm("have someone attack their own side")
    attack(play, attacker, target, manner, harm_of(attacker, manner, move.damage, move.type), dice)


def foes_of(creature: Creature) -> Side:
    return Side.ENEMIES if creature.side is Side.PLAYERS else Side.PLAYERS


def one_target(play: Play[D20Fight], maker: Creature, ref: Ref | tuple[int, ...]) -> Creature:
    target, *others = find_many(play, ref, foes_of(maker))
    if others:
        raise Refusal(f"That takes one target at a time. Pick {listed([target, *others], last='or')}.")
    if target is maker:
        raise Refusal(f"{maker} cannot be their own target. Pick someone else.")
    if damage.out(target):
        raise Refusal(f"{target} is {state_word(target)} already. Pick another target.")
    return target


def harm_of(attacker: Creature, manner: Manner, dice: str | None = None, kind: str | None = None) -> Harm:
    """What was typed wins over a shield's dice, and those over the sheet's."""
    shield = next((row for row in manner.rows if row.dice), None)
    rolled = parse((shield and shield.dice) or attacker.damage) if dice is None else parse(dice)
    return Harm(
        damage.smaller(rolled) if any(row.smaller for row in manner.rows) else rolled,
        damage_type(kind) if kind is not None else shield.type if shield else attacker.type,
    )


def attack(play: Play[D20Fight], attacker: Creature, target: Creature, manner: Manner, harm: Harm, dice: D20s) -> Swing:
    fight, told = play.fight, len(play.lines)
    budget.pay_attack(play, attacker, target, manner)
    plan, given = sums.plan(fight, attacker, target, manner), bool(dice.unused)
    faces = [dice.next() for _ in range(1 + abs(plan.edge))]
    face = max(faces) if plan.edge > 0 else min(faces)
    final = face + sums.total(plan.to_hit)
    hit = face == CRITICAL or (face != FUMBLE and final >= plan.needs)
    swing = Swing(
        number=len(fight.attacks) + 1,
        attacker=attacker.id,
        target=target.id,
        taken_by=target.id,
        roll=face,
        final=final,
        result=Result.HIT if hit else Result.MISS,
        needs=plan.needs,
        ranged=plan.ranged,
        given=given,
    )
    fight.attacks.append(swing)
    attacker.tally.twenties += face == CRITICAL
    wound = _wound(play, swing, plan, harm) if hit else ""
    _leave_effects(fight, attacker, target, manner, plan)
    if not play.quiet:
        telling.result(play, swing, plan, faces, wound, manner)
        play.lines.insert(told, play.lines.pop())  # the result leads; what paying for it caused follows
        if hit:
            play.say_health(target)
    if hit and Word.KNOCKDOWN in manner.words and target.up:
        _knock_down(play, swing, dice)
    if not play.quiet:
        wounds.announce(play)
        telling.aftermath(play, swing, manner, dice)
    return swing


def _wound(play: Play[D20Fight], swing: Swing, plan: Plan, harm: Harm) -> str:
    """Roll and deal the damage, and return its sum."""
    attacker, target = play.fight.get(swing.attacker), play.fight.get(swing.target)
    dice = damage.doubled(harm.dice) if swing.roll == CRITICAL else harm.dice
    amount = max(0, dice.roll(play.roll).total + sums.total(plan.damage))
    swing.damage, traits = damage.felt(target, amount, harm.type)
    damage.deal(play, target, swing.damage, attacker, swing.number)
    if play.quiet:
        return ""
    whole = f", {worked(f'{dice}{added(plan.damage)}', amount)} {harm.type or 'damage'}{traits}"
    return veil(play.fight, target, veil(play.fight, attacker, whole, f", {swing.damage} damage"))


def _leave_effects(fight: D20Fight, attacker: Creature, target: Creature, manner: Manner, plan: Plan) -> None:
    if attacker.effects:
        braced = {row.key for row in plan.rows if row.until is Until.NEXT_ROUND_ENDS}
        effects.drop(attacker, lambda effect: effect.key in braced)
        effects.lapse(attacker, Until.NEXT_ROLL)
    for row in manner.rows:
        if row.until is not None:
            effects.put(fight, *((target, row, attacker) if row.on_target else (attacker, row)))


def _knock_down(play: Play[D20Fight], swing: Swing, dice: D20s) -> None:
    fight = play.fight
    attacker, target = fight.get(swing.attacker), fight.get(swing.target)
    winner, both = rolls.contest(fight, attacker, target, Stat.STRENGTH, dice)
    swing.floored = winner is attacker
    if swing.floored:
        prone = target.conditions.setdefault(Condition.PRONE, Affliction(knocked=fight.round))
        if prone.turns is not None:  # it now outlasts the GM's count
            prone.knocked = fight.round
    news = "is knocked prone" if swing.floored else "is not knocked down"
    play.say(f"{target} {news}.", f"Strength. {both}.", icon="💪", about=target)


def act(play: Play[D20Fight], move: Act) -> None:
    actor = acting(play, move.actor)
    description = checked(move.description, "A description", limits.DESCRIPTION)
    budget.spend_major(play, actor)
    play.summary = f"{actor} used their Major action."
    play.say(f"{actor}:", f"{description} · Major action; the GM judges.", icon="🎭", about=actor)
