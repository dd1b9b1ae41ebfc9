"""What a combatant can pick now. Each choice is a move that the rules would accept."""

from collections.abc import Iterable, Iterator

from bot.rules.core.choices import Menu, Offer, Panel
from bot.rules.core.errors import allowed
from bot.rules.core.state import Side
from bot.rules.d20 import budget, charts, damage, dying, effects, healing, maneuvers, reactions
from bot.rules.d20.checks import Check, SavingThrow, Talk
from bot.rules.d20.events import InFullCover, Unstoppable
from bot.rules.d20.healing import Heal, Stabilize
from bot.rules.d20.maneuvers import Maneuver
from bot.rules.d20.modifiers import Word, read_with
from bot.rules.d20.reactions import React
from bot.rules.d20.state import CRITICAL, Answer, Creature, D20Fight, Save, Stat, Weapon
from bot.rules.moves.actions import Act, Strike


def menus(fight: D20Fight, creature: Creature, panel: Panel) -> list[Menu]:
    if panel is Panel.REACT:
        return [
            Menu("answer", _answers(fight, creature)),
            Menu("riposte", _ripostes(fight, creature)),
            Menu("check", _checks(creature)),
        ]
    attack = Menu("attack", _attacks(fight, creature, _foes(fight, creature)))
    if panel is Panel.CARD:
        return [attack, Menu("other", _dying_roll(creature), buttons=True)]
    return [
        attack,
        Menu("with", _attacks(fight, creature, _foes(fight, creature), asks="using")),
        Menu("maneuver", _maneuvers(fight, creature)),
        Menu("heal", _heals(fight, creature)),
        Menu("other", _other(fight, creature), buttons=True),
    ]


def _side(fight: D20Fight, side: Side) -> Iterator[Creature]:
    return (creature for creature in fight.in_play(side) if not damage.out(creature))


def _foes(fight: D20Fight, creature: Creature) -> Iterator[Creature]:
    return _side(fight, creature.side.other)


def _attacks(
    fight: D20Fight, attacker: Creature, targets: Iterable[Creature], using: str | None = None, asks: str | None = None
) -> Iterator[Offer]:
    if not allowed(budget.require_attack, fight, attacker, read_with(using)):
        return
    for target in targets:
        move = Strike(target.id, attacker.id, using=using)
        if effects.in_full_cover(target):
            yield Offer(str(target.id), move, obstacle=InFullCover(target.id))
        else:  # the count is in the key so that a doubled pick cannot make two attacks
            yield Offer(f"{target.id}-{attacker.budget.strikes}", move, asks)


def _ripostes(fight: D20Fight, creature: Creature) -> Iterator[Offer]:
    parried = (foe for foe in _foes(fight, creature) if foe.id == creature.budget.counter)
    # Once the turn has come, a plain attack does as much and keeps the Reaction.
    passing = () if creature.reached and not creature.budget.forfeit else _foes(fight, creature)
    for word, targets in ((Word.COUNTER, parried), (Word.OPPORTUNITY, passing)):
        using = f"{word},{Weapon.MELEE}" if creature.sheet.weapon.shoots else word
        for offer in _attacks(fight, creature, targets, using):
            if offer.obstacle is None:
                yield Offer(f"{word}-{offer.key}", offer.move)


def _answers(fight: D20Fight, target: Creature) -> Iterator[Offer]:
    for swing in reversed(reactions.open_hits(fight, target)):
        if swing.roll == CRITICAL:
            move = React(Answer.DODGE, swing.number, target.id)
            yield Offer(str(swing.number), move, obstacle=Unstoppable(swing.number, swing.attacker, target.id))
        for how in reactions.possible(fight, target, swing):
            yield Offer(f"{how}-{swing.number}", React(how, swing.number, target.id))


def _checks(creature: Creature) -> Iterator[Offer]:
    yield from (Offer(stat.value, Check(stat, creature.id)) for stat in Stat)
    yield from (Offer(kind.value, SavingThrow(kind, creature.id)) for kind in Save)
    yield Offer("talk", Talk(creature.id))


def _maneuvers(fight: D20Fight, maker: Creature) -> Iterator[Offer]:
    rows = [row for row in charts.MANEUVERS if allowed(maneuvers.require_possible, fight, maker, row)]
    for row in sorted(rows, key=lambda row: (row.on_target, row is charts.WALL, row is not charts.MOVE)):
        if not row.on_target:
            yield Offer(row.key, Maneuver(row.key, actor=maker.id))
            continue
        wall = row is charts.WALL
        for target in _side(fight, maker.side) if wall else _foes(fight, maker):
            if target.up and target is not maker and not (wall and target.wall and target.wall == maker.wall):
                yield Offer(f"{row.key}-{target.id}", Maneuver(row.key, target.id, maker.id))


def _heals(fight: D20Fight, healer: Creature) -> Iterator[Offer]:
    if not allowed(budget.require_major, fight, healer):
        return
    for patient in sorted(_side(fight, healer.side), key=lambda creature: creature.up):
        if dying.dying(patient):
            yield Offer(f"stabilize-{patient.id}", Stabilize(patient.id, healer.id))
        if allowed(healing.require_healable, patient):
            yield Offer(str(patient.id), Heal(patient.id, "1", healer.id), asks="amount")


def _dying_roll(creature: Creature) -> Iterator[Offer]:
    if allowed(dying.require_due, creature):
        yield Offer("dying", dying.DyingRoll(creature.id))


def _other(fight: D20Fight, creature: Creature) -> Iterator[Offer]:
    yield from _dying_roll(creature)
    if allowed(budget.require_major, fight, creature):
        yield Offer("act", Act("?", creature.id), asks="description")
