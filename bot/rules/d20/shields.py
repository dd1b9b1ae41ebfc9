"""Stopping a hit that a shield took part of. Its bearer's round is gone through again, without that hit."""

from copy import copy
from functools import reduce

from msgspec.structs import replace

from bot.rules.core import ledger
from bot.rules.core.effects import Borne, Effect
from bot.rules.core.state import Blow, Combatant, EffectSet, HealthChange, RollUsed, Vitals
from bot.rules.d20 import boosts
from bot.rules.d20.state import Creature, D20Fight, Swing, Turned, UsedUp
from bot.rules.outcomes import effects, upkeep
from bot.rules.parsing.names import fold


def _without(fight: D20Fight, swing: Swing) -> tuple[tuple[Borne, ...], dict[int, Blow]]:
    """Its target's effects, and the blows on it by their place in the ledger. Nothing is changed."""
    who, blows = swing.target, dict[int, Blow]()
    bearer = copy(fight.get(who))
    bearer.borne = fight.opening_effects[who]
    for place, entry in enumerate(fight.ledger):
        match entry:
            case Blow() if entry.who == who:
                force = 0 if entry.attack == swing.number else entry.damage + entry.absorbed
                absorbed = min(force, sum(borne.shield for borne in bearer.borne))
                effects.absorb(fight, bearer, absorbed)
                blows[place] = replace(entry, damage=force - absorbed, absorbed=absorbed)
            case EffectSet(effect=Effect() as effect) if who in entry.whom:
                effects.put(fight, bearer, effect)
            case EffectSet() if who in entry.whom:
                boosts.end(fight, bearer, _called(bearer, entry.name))
            case RollUsed() if who in entry.whom:
                effects.use_roll(fight, bearer, entry.stat)
            case UsedUp() if entry.who == who:
                boosts.end(fight, bearer, entry.names)
            case Turned() if entry.who == who:
                (upkeep.count_down if entry.ended else upkeep.start_clocks)(fight, bearer)
    return bearer.borne, blows


def _called(bearer: Combatant, name: str) -> list[str]:
    return [borne.effect.name for borne in bearer.borne if fold(borne.effect.name) == fold(name)]


def spared(fight: D20Fight, swing: Swing) -> Vitals:
    """Where stopping it would leave its target."""
    _, blows = _without(fight, swing)
    entries = (blows.get(place, entry) for place, entry in enumerate(fight.ledger))
    own = [entry for entry in entries if isinstance(entry, HealthChange) and entry.who == swing.target]
    return reduce(ledger.after, own, fight.opening[swing.target])


def give_back(fight: D20Fight, swing: Swing) -> None:
    """Its target's health has yet to be worked out afresh."""
    target = fight.get(swing.target)
    target.borne, blows = _without(fight, swing)
    for place, blow in blows.items():
        old, fight.ledger[place] = fight.ledger[place], blow
        if blow.attack is not None:
            hit = fight.attacks[blow.attack - 1]
            hit.damage, hit.absorbed = blow.damage, blow.absorbed
        if isinstance(old, Blow) and old.damage != blow.damage:
            _soften(target, fight.round, old, blow.damage)


def _soften(target: Creature, round: int, old: Blow, damage: int) -> None:
    hurts = list(target.hurts)
    for place, hurt in enumerate(hurts):
        if (hurt.round, hurt.damage, hurt.by, hurt.attack) == (round, old.damage, old.by, old.attack):
            hurts[place] = replace(hurt, damage=damage)
            break
    target.hurts = tuple(hurt for hurt in hurts if hurt.damage)
