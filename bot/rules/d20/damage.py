"""Damage: its dice, and what a victim's traits make of it."""

from dataclasses import replace

from bot.rules.core import health
from bot.rules.core.errors import Refusal
from bot.rules.core.play import Play
from bot.rules.core.state import Blow, Side, State, Traits
from bot.rules.d20.charts import SIZE_DOWN
from bot.rules.d20.results import Affinity, Wound
from bot.rules.d20.state import Creature, D20Fight, Hurt
from bot.rules.parsing.damage_types import among
from bot.rules.parsing.dice import Dice

MOST_HURTS = 8  # on one card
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


def felt(victim: Creature, amount: int, kind: str | None) -> Wound:
    if (traits := victim.traits) == Traits():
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


def deal(play: Play[D20Fight], victim: Creature, amount: int, by: Creature | None, attack: int | None = None) -> None:
    health.change(play, Blow(victim.id, amount, by.id if by else None, attack, deadly=victim.side is Side.PLAYERS))
    if amount and victim.side is Side.PLAYERS:
        victim.hurts = (*victim.hurts, Hurt(play.fight.round, amount, by.id if by else None, attack))[-MOST_HURTS:]
