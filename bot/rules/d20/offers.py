"""What a combatant can do now, each choice with its odds from the rules' own checks and sums."""

from collections.abc import Iterable, Iterator

from bot.rules.actions import Act, Strike
from bot.rules.d20 import attacking, budget, charts, damage, dying, healing, maneuvers, reacting, sums
from bot.rules.d20.checks import Check, SavingThrow, Talk
from bot.rules.d20.healing import Heal, Stabilize
from bot.rules.d20.keys import read_with
from bot.rules.d20.maneuvers import Maneuver
from bot.rules.d20.model import CRITICAL, Creature, D20Fight, Save, Stat
from bot.rules.d20.reacting import React
from bot.rules.d20.rolls import added
from bot.rules.d20.sums import Plan, Term
from bot.rules.errors import Refusal, allowed
from bot.rules.health import labelled, veil
from bot.rules.recruit import Side
from bot.rules.ruleset import Ask, Menu, Offer, Panel
from bot.rules.wording import listed, number

_WITH = Ask("using", "With what? See /help topic:modifiers", "flanking, high-ground, +1")


def menus(fight: D20Fight, creature: Creature, panel: Panel) -> list[Menu]:
    if panel is Panel.REACT:
        return [
            Menu("answer", "Dodge or parry…", _answers(fight, creature)),
            Menu("riposte", "Counter or opportunity attack…", _ripostes(fight, creature)),
            Menu("check", "Roll a check or save…", _checks(fight, creature)),
        ]
    attack = Menu("attack", "Attack…", _attacks(fight, creature, _foes(fight, creature)))
    if panel is Panel.CARD:
        return [attack, Menu("other", "Dying roll", _dying_roll(creature), buttons=True)]
    return [
        attack,
        Menu("with", "Attack with modifiers…", _attacks(fight, creature, _foes(fight, creature), ask=_WITH)),
        Menu("maneuver", "Move or maneuver…", _maneuvers(fight, creature)),
        Menu("heal", "Heal or stabilize…", _heals(fight, creature)),
        Menu("other", "Something else", _other(fight, creature), buttons=True),
    ]


def _side(fight: D20Fight, side: Side) -> Iterator[Creature]:
    return (creature for creature in fight.visible() if creature.side is side and not damage.out(creature))


def _foes(fight: D20Fight, creature: Creature) -> Iterator[Creature]:
    return _side(fight, attacking.foes_of(creature))


def _chance(terms: list[Term], needs: int) -> float:
    return min(1, max(0, (21 - needs + sums.total(terms)) / 20))


def hit_chance(plan: Plan) -> float:
    once = min(19 / 20, max(1 / 20, _chance(plan.to_hit, plan.needs)))
    return {1: 1 - (1 - once) ** 2, 0: once, -1: once**2}[plan.edge]


def _percent(chance: float) -> str:
    return "over 99%" if 0.99 < chance < 1 else "under 1%" if 0 < chance < 0.01 else f"{chance:.0%}"


def _attacks(
    fight: D20Fight, attacker: Creature, targets: Iterable[Creature], using: str | None = None, ask: Ask | None = None
) -> Iterator[Offer]:
    manner = read_with(using)
    if not allowed(budget.require_attack, fight, attacker, manner):
        return
    dice = attacking.harm_of(attacker, manner).dice
    for target in targets:
        try:
            plan = sums.plan(fight, attacker, target, manner)
        except Refusal:
            yield Offer(str(target.id), f"{target} is in full cover", "Cannot be attacked directly", None)
            continue
        edge = {1: ", with advantage", 0: "", -1: ", with disadvantage"}[plan.edge]
        odds = f"{_percent(hit_chance(plan))} to hit AC {number(plan.ac)}{edge}; {dice}{added(plan.damage)} damage"
        outcome = veil(fight, attacker, veil(fight, target, odds, f"Rolls to hit{edge}"), f"Rolls to hit{edge}")
        key = f"{target.id}-{attacker.budget.strikes}"  # so that a doubled pick cannot make two attacks
        yield Offer(key, labelled(fight, target), outcome, Strike(target.id, attacker.id, using=using), ask)


def _ripostes(fight: D20Fight, creature: Creature) -> Iterator[Offer]:
    melee = ", melee" if creature.weapon.shoots else ""
    parried = (foe for foe in _foes(fight, creature) if foe.id == creature.budget.counter)
    # Once the turn has come, a plain attack does as much and keeps the Reaction.
    passing = () if creature.reached and not creature.budget.forfeit else _foes(fight, creature)
    for word, title, targets in (("counter", "Counter", parried), ("opportunity", "Opportunity:", passing)):
        for offer in _attacks(fight, creature, targets, word + melee):
            if offer.move is not None:
                yield Offer(f"{word}-{offer.key}", f"{title} {offer.label}", offer.outcome, offer.move)


def _answers(fight: D20Fight, target: Creature) -> Iterator[Offer]:
    for swing in reversed(reacting.open_hits(fight, target)):
        attacker = fight.get(swing.attacker)
        if swing.roll == CRITICAL:
            label = f"Attack {swing.number}: natural 20, cannot be stopped"
            yield Offer(str(swing.number), label, f"{attacker} → {target}", None)
        for how in reacting.possible(fight, target, swing):
            chance = _percent(_chance(sums.skill(target), swing.final + 1))
            odds = veil(fight, target, f"{chance} to beat {number(swing.final)} and stop {swing.damage} damage; ")
            label, cost = f"{how.title()} {attacker} (attack {swing.number})", listed(reacting.COSTS[how])
            yield Offer(f"{how}-{swing.number}", label, f"{odds}costs {cost}", React(how, swing.number, target.id))


def _checks(fight: D20Fight, creature: Creature) -> Iterator[Offer]:
    def rolls(dice: str, terms: list[Term]) -> str:
        return veil(fight, creature, dice + added(terms), dice)

    for stat in Stat:
        terms = sums.check(creature, stat)
        yield Offer(stat.value, f"{stat.word} check", rolls("d20", terms), Check(stat, creature.id))
    for kind in Save:
        terms = sums.save(creature, kind)
        yield Offer(kind.value, f"Save against {kind}", rolls("d20", terms), SavingThrow(kind, creature.id))
    yield Offer("talk", "Communication", rolls("2d6", sums.talk(creature)), Talk(creature.id))


def _maneuvers(fight: D20Fight, maker: Creature) -> Iterator[Offer]:
    rows = [row for row in charts.MANEUVERS if allowed(maneuvers.require_possible, fight, maker, row)]
    for row in sorted(rows, key=lambda row: (row.on_target, row is charts.WALL, row is not charts.MOVE)):
        if not row.on_target:
            yield Offer(row.key, row.title, row.effect, Maneuver(row.key, actor=maker.id))
            continue
        wall = row is charts.WALL
        for target in _side(fight, maker.side) if wall else _foes(fight, maker):
            if target.up and target is not maker and not (wall and target.wall and target.wall == maker.wall):
                label = f"{row.title}{' with' if wall else ':'} {target}"
                yield Offer(f"{row.key}-{target.id}", label, row.effect, Maneuver(row.key, target.id, maker.id))


def _heals(fight: D20Fight, healer: Creature) -> Iterator[Offer]:
    ask = Ask("amount", "How much? Dice or a number", "2d4+2")
    if not allowed(budget.require_major, fight, healer):
        return
    for patient in sorted(_side(fight, healer.side), key=lambda c: c.up):
        if dying.dying(patient):
            terms = sums.check(healer, Stat.WISDOM)
            odds = f"{_percent(_chance(terms, healing.STABILIZE_NEEDS))} to have them up at 1 health; costs Major"
            yield Offer(f"stabilize-{patient.id}", f"Stabilize {patient}", odds, Stabilize(patient.id, healer.id))
        if allowed(healing.require_healable, patient):
            outcome = f"You give the dice{'' if patient.up else '; they are up at once'}; costs Major"
            move = Heal(patient.id, "", healer.id)
            yield Offer(str(patient.id), f"Heal {labelled(fight, patient)}", outcome, move, ask)


def _dying_roll(creature: Creature) -> Iterator[Offer]:
    if allowed(dying.require_due, creature):
        yield Offer("dying", "Dying roll", f"{dying.NEEDS} or more is a success", dying.DyingRoll(creature.id))


def _other(fight: D20Fight, creature: Creature) -> Iterator[Offer]:
    yield from _dying_roll(creature)
    if allowed(budget.require_major, fight, creature):
        ask = Ask("description", "What do you do?", "casts a wall of fog")
        yield Offer("act", "Spell or ability", "Costs Major; the GM judges", Act("", creature.id), ask)
