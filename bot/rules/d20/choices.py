"""Builds a combatant's menus. Each choice is a move that the rules would accept now."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from bot.rules.core.errors import allowed
from bot.rules.core.health_history import HealthHistory
from bot.rules.core.interfaces import Menu, Offer, Panel
from bot.rules.core.state import Side
from bot.rules.d20 import (
    action_budget,
    charts,
    damage,
    dying,
    healing,
    lasting_rows,
    maneuvers,
    reactions,
    scene_hooks,
    turns,
)
from bot.rules.d20.charts import Reach
from bot.rules.d20.checks import Check, SavingThrow, Talk
from bot.rules.d20.healing import D20Heal, Stabilize
from bot.rules.d20.maneuvers import Maneuver
from bot.rules.d20.modifiers import PLAIN, Word, read_with
from bot.rules.d20.odds import HealAmount, HealChoice, InFullCover, MenuStep, NextStep, Unstoppable
from bot.rules.d20.reactions import React
from bot.rules.d20.results import DamageRange
from bot.rules.d20.state import CRITICAL, Ability, D20Combatant, D20Fight, ReactionKind, Save, Weapon
from bot.rules.moves.actions import Act, Strike, Use
from bot.rules.moves.menu_picks import likeliest_first
from bot.rules.parsing.dice import parse

_AMOUNTS = ("1d4", "1d6", "1d8", "1d10", "2d4+2", "2d6", "2d8", "3d8", "4d4+4", "1", "2", "3", "5", "10")
_COVER = ("half-cover", "three-quarter-cover", "concealment")
_MOST_MODIFIERS = 8


def menus(fight: D20Fight, creature: D20Combatant, panel: Panel, stage: str) -> list[Menu]:
    if creature.bystander:
        return []
    dying_roll = Menu("other", _dying_roll(creature), buttons=True, require=partial(dying.require_due, creature))
    able, major = (
        partial(action_budget.require_able, creature, dropped_too=True),
        partial(action_budget.require_major, fight, creature),
    )
    armed = partial(action_budget.require_attack, fight, creature, PLAIN)
    if panel is Panel.REACT:
        return [
            Menu("answer", _answers(fight, creature), require=able),
            Menu("riposte", _ripostes(fight, creature), require=able),
            Menu("check", _checks(creature)),
            dying_roll,
        ]
    attack = Menu(
        "attack", _attacks(fight, creature, _foes(fight, creature), action_budget.must_use(creature)), require=armed
    )
    goals = [Offer(goal.code, Use(goal.name, None, creature.id)) for goal in scene_hooks.workable(fight, creature)]
    if panel is Panel.CARD:
        return [attack, Menu("goal", goals, buttons=True) if goals else dying_roll]
    return _second_half(fight, creature, stage) or [
        attack,
        Menu("with", _aims(fight, creature), require=armed),
        Menu("maneuver", _maneuvers(fight, creature), require=able),
        Menu("goal" if goals else "heal", chain(goals, _heals(fight, creature)), require=major),
        Menu("other", _other(fight, creature), buttons=True, require=able),
    ]


def _second_half(fight: D20Fight, creature: D20Combatant, stage: str) -> list[Menu]:
    """Return the menus that follow an earlier pick, if that pick is still available."""
    kind, _, who = stage.partition("-")
    if kind == "with" and any(offer.key == stage for offer in _aims(fight, creature)):
        typed = Offer(
            f"typed-{creature.budget.strikes}",
            Strike(int(who), creature.id),
            "using",
            NextStep(MenuStep.OTHER_MODIFIERS),
        )
        return [
            Menu("modifiers", _modifiers(fight, creature, int(who)), _MOST_MODIFIERS, join=_with_all, about=int(who)),
            Menu("typed", [typed], buttons=True),
        ]
    if kind == "heal" and any(offer.key == stage for offer in _heals(fight, creature)):
        typed = Offer("typed", D20Heal(int(who), "1", creature.id), "amount", NextStep(MenuStep.OTHER_AMOUNT))
        return [
            Menu("amount", _amounts(creature, fight.get(int(who))), about=int(who)),
            Menu("typed", [typed], buttons=True),
        ]
    if kind == "ally" and (allies := list(_allies(fight, creature))):
        return [Menu("ally", allies)]
    return []


def _side(fight: D20Fight, side: Side) -> Iterator[D20Combatant]:
    return (creature for creature in fight.in_play(side) if not damage.out(creature))


def _foes(fight: D20Fight, creature: D20Combatant) -> Iterator[D20Combatant]:
    yield from likeliest_first(_side(fight, creature.side.other))


def _attacks(
    fight: D20Fight, attacker: D20Combatant, targets: Iterable[D20Combatant], using: str | None
) -> Iterator[Offer]:
    if not allowed(action_budget.require_attack, fight, attacker, read_with(using)):
        return
    for target in targets:
        move = Strike(target.id, attacker.id, using=using)
        if lasting_rows.in_full_cover(target):
            yield Offer(str(target.id), move, shown=InFullCover(target.id), blocked=True)
        else:  # the count is in the key so that a doubled pick cannot make two attacks
            yield Offer(f"{target.id}-{attacker.budget.strikes}", move)


def _aims(fight: D20Fight, attacker: D20Combatant) -> Iterator[Offer]:
    if allowed(action_budget.require_attack, fight, attacker, read_with(action_budget.must_use(attacker))):
        for foe in (foe for foe in _foes(fight, attacker) if not lasting_rows.in_full_cover(foe)):
            yield Offer(f"with-{foe.id}", None, shown=NextStep(MenuStep.MODIFIERS, foe.id))


def _modifiers(fight: D20Fight, attacker: D20Combatant, target: int) -> Iterator[Offer]:
    """Offer the attack modifiers that suit the attacker's weapon and that it can pay for."""
    forced = action_budget.must_use(attacker)
    reach = Reach.RANGED if forced or attacker.sheet.weapon.shoots else Reach.MELEE
    rows = (row for row in charts.ATTACKS if row.reach in (None, reach) or row is charts.THROW)
    affordable = partial(action_budget.require_row, fight, attacker, repeatable=True)
    keys = [row.key for row in rows if row.key != forced and allowed(affordable, row)]
    words = [Word.KNOCKDOWN] if charts.BASH.key in keys else []
    for key in (Word.ADVANTAGE, Word.DISADVANTAGE, *keys, *words, *_COVER):
        using = ",".join(filter(None, [forced, key, charts.BASH.key if key is Word.KNOCKDOWN else None]))
        move = Strike(target, attacker.id, using=using)
        yield Offer(f"{key}-{attacker.budget.strikes}", move)


def _with_all(moves: Sequence[Strike]) -> Strike:
    return replace(moves[0], using=",".join(move.using or "" for move in moves))


def _ripostes(fight: D20Fight, creature: D20Combatant) -> Iterator[Offer]:
    yield from counters(fight, creature)
    # Once the turn has come, a plain attack does as much and keeps the Reaction.
    if creature.budget.forfeit or not creature.reached:
        yield from _melee_reactions(fight, creature, Word.OPPORTUNITY, _foes(fight, creature))


def counters(fight: D20Fight, creature: D20Combatant) -> Iterator[Offer]:
    parried = (foe for foe in _foes(fight, creature) if foe.id == creature.budget.counter)
    return _melee_reactions(fight, creature, Word.COUNTER, parried)


def _melee_reactions(
    fight: D20Fight, creature: D20Combatant, word: Word, targets: Iterable[D20Combatant]
) -> Iterator[Offer]:
    using = f"{word},{Weapon.MELEE}" if creature.sheet.weapon.shoots else word
    for offer in _attacks(fight, creature, targets, using):
        if not offer.blocked:
            yield Offer(f"{word}-{offer.key}", offer.move)


def _answers(fight: D20Fight, target: D20Combatant) -> Iterator[Offer]:
    past = HealthHistory(fight)
    for swing in reversed(reactions.open_hits(fight, target)):
        if swing.roll == CRITICAL:
            move = React(ReactionKind.DODGE, swing.number, target.id)
            yield Offer(
                str(swing.number), move, shown=Unstoppable(swing.number, swing.attacker, target.id), blocked=True
            )
        for how in reactions.possible(fight, target, swing, past):
            yield Offer(f"{how}-{swing.number}", React(how, swing.number, target.id))


def _checks(creature: D20Combatant) -> Iterator[Offer]:
    if creature.up:
        yield from (Offer(stat.value, Check(stat, creature.id)) for stat in Ability)
    if not damage.out(creature):
        yield from (Offer(kind.value, SavingThrow(kind, creature.id)) for kind in Save)
    if creature.up:
        yield Offer("talk", Talk(creature.id))


def _maneuvers(fight: D20Fight, maker: D20Combatant) -> Iterator[Offer]:
    rows = [row for row in charts.MANEUVERS if allowed(maneuvers.require_possible, fight, maker, row)]
    for row in sorted(
        rows, key=lambda row: (row.on_target, row is charts.WALL, row is not charts.STAND_UP, row is not charts.MOVE)
    ):
        if not row.on_target:
            yield Offer(row.key, Maneuver(row.key, actor=maker.id))
            continue
        wall = row is charts.WALL
        for target in _side(fight, maker.side) if wall else _foes(fight, maker):
            if target.up and target is not maker and not (wall and target.wall and target.wall == maker.wall):
                yield Offer(f"{row.key}-{target.id}", Maneuver(row.key, target.id, maker.id))


def _heals(fight: D20Fight, healer: D20Combatant) -> Iterator[Offer]:
    if not allowed(action_budget.require_major, fight, healer):
        return
    past = HealthHistory(fight)
    for patient in sorted(_side(fight, healer.side), key=lambda creature: creature.up):
        if dying.dying(patient):
            yield Offer(f"stabilize-{patient.id}", Stabilize(patient.id, healer.id))
        if healing.is_healable(patient) and allowed(action_budget.require_unbarred, healer, "heal"):
            yield Offer(
                f"heal-{patient.id}",
                None,
                shown=HealChoice(patient.id, not patient.up, reactions.can_answer(fight, patient, past)),
            )


def _amounts(healer: D20Combatant, patient: D20Combatant) -> Iterator[Offer]:
    for place, dice in enumerate(_AMOUNTS):
        leaves = DamageRange.of(patient, *(patient.health + amount for amount in parse(dice).extremes))
        yield Offer(str(place), D20Heal(patient.id, dice, healer.id), shown=HealAmount(patient.id, dice, leaves))


def _allies(fight: D20Fight, holder: D20Combatant) -> Iterator[Offer]:
    for ally in _side(fight, Side.PLAYERS) if fight.turn == holder.id else ():
        if allowed(turns.require_possible, fight, holder, ally):
            yield Offer(str(ally.id), turns.HandOver(ally.id, holder.id), shown=turns.handing(holder, ally))


def _dying_roll(creature: D20Combatant) -> Iterator[Offer]:
    if allowed(dying.require_due, creature):
        yield Offer("dying", dying.DyingRoll(creature.id))


def _other(fight: D20Fight, creature: D20Combatant) -> Iterator[Offer]:
    yield from _dying_roll(creature)
    if allowed(action_budget.require_major, fight, creature) and allowed(
        action_budget.require_unbarred, creature, "act"
    ):
        yield Offer("act", Act("?", creature.id), asks="description")
    if any(_allies(fight, creature)):
        yield Offer("ally", None, shown=NextStep(MenuStep.ALLY))
