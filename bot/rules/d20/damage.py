"""Damage: its dice, and what a victim's traits and effects make of it."""

from dataclasses import replace

from bot.rules.core import health
from bot.rules.core.errors import Refusal
from bot.rules.core.play import Play
from bot.rules.core.state import Blow, Side, State, Traits
from bot.rules.d20 import boosts
from bot.rules.d20.charts import SIZE_DOWN
from bot.rules.d20.results import Affinity, Wound
from bot.rules.d20.state import Creature, D20Fight, Hurt
from bot.rules.outcomes.effects import absorb
from bot.rules.outcomes.facts import EffectsEnded, Upshot
from bot.rules.outcomes.wounds import is_untouchable
from bot.rules.parsing.damage_types import among
from bot.rules.parsing.dice import Dice

MOST_HURTS = 8  # on one card
_NO_TRAITS = Traits()
_PHYSICAL = ["physical", "bludgeoning", "piercing", "slashing"]


def out(creature: Creature) -> bool:
    """Dead, or a defeated enemy: past harm and healing."""
    return creature.state is State.DEAD or (creature.side is Side.ENEMIES and not creature.up)


def require_in(creature: Creature) -> Creature:
    if out(creature):
        raise Refusal("not_up", who=creature)
    return creature


def still_in(named: list[Creature]) -> list[Creature]:
    """A group's name also stands for those of it who are out."""
    if not (left := [creature for creature in named if not out(creature)]):
        raise Refusal("all_out", named=named)
    return left


def smaller(dice: Dice) -> Dice:
    return Dice(tuple(replace(pool, sides=SIZE_DOWN.get(pool.sides, pool.sides)) for pool in dice.pools), dice.flat)


def doubled(dice: Dice) -> Dice:
    """Twice the dice, and the plain numbers once. A pool that keeps only some dice is rolled twice over."""
    twice = ([pool, pool] if pool.keep else [replace(pool, count=2 * pool.count)] for pool in dice.pools)
    return Dice(tuple(pool for pools in twice for pool in pools), dice.flat)


def felt(victim: Creature, amount: int, kind: str | None, *, traits: bool = True) -> Wound:
    """Traits come first, then what its effects add or take off, and then its shields."""
    wound = _after_traits(victim.felt_traits if traits else _NO_TRAITS, amount, kind)
    if not (victim.borne and amount) or wound.affinity is Affinity.IMMUNE:
        return wound
    if is_untouchable(victim):
        return Wound(amount, Affinity.NONE, 0, untouchable=True)
    takes = boosts.takes(victim)
    force = max(0, wound.taken + sum(value for value, _ in takes))
    absorbed = min(force, sum(borne.shield for borne in victim.borne))
    return Wound(amount, wound.affinity, force - absorbed, takes, absorbed)


def can_hurt(victim: Creature, kind: str | None) -> bool:
    wound = felt(victim, 1, kind)
    return not (wound.untouchable or wound.affinity is Affinity.IMMUNE)


def _after_traits(traits: Traits, amount: int, kind: str | None) -> Wound:
    if traits == _NO_TRAITS:
        return Wound(amount, Affinity.NONE, amount)
    family = kind and ("physical" if among(kind, _PHYSICAL) else "magical")
    immune, weak, resist = (among(kind, k) or among(family, k) for k in (traits.immune, traits.weak, traits.resist))
    if immune:
        return Wound(amount, Affinity.IMMUNE, 0)
    if weak and resist:
        return Wound(amount, Affinity.BOTH, amount)
    if weak:
        return Wound(amount, Affinity.WEAK, amount * 2)
    return Wound(amount, Affinity.RESISTANT, amount // 2) if resist else Wound(amount, Affinity.NONE, amount)


def land(play: Play[D20Fight], victim: Creature, wound: Wound, by: int | None, attack: int | None) -> list[Upshot]:
    """Returns the shields that it has broken."""
    deadly = victim.side is Side.PLAYERS
    health.change(play, Blow(victim.id, wound.taken, by, attack, deadly, wound.absorbed))
    return absorb(play.fight, victim, wound.absorbed) if wound.absorbed else []


def deal(play: Play[D20Fight], victim: Creature, wound: Wound, by: Creature | None, attack: int | None = None) -> None:
    """An attack's or an area's."""
    dealer = by.id if by else None
    if broken := land(play, victim, wound, dealer, attack):
        play.tell(EffectsEnded(victim.id, tuple(each.effect.name for each in broken if each.effect)))
    if wound.takes:
        boosts.use_takes(play.fight, victim)
    if wound.taken and victim.side is Side.PLAYERS:
        victim.hurts = (*victim.hurts, Hurt(play.fight.round, wound.taken, dealer, attack))[-MOST_HURTS:]
