"""Damage: its dice, and what a victim's traits make of it."""

from dataclasses import replace

from bot.rules import wounds
from bot.rules.d20.charts import SIZE_DOWN
from bot.rules.d20.model import Creature, D20Fight
from bot.rules.dice import Dice
from bot.rules.errors import Refusal
from bot.rules.model import Blow, State
from bot.rules.names import among
from bot.rules.play import Play
from bot.rules.recruit import Side
from bot.rules.wording import listed

_PHYSICAL = ["physical", "bludgeoning", "piercing", "slashing"]


def out(creature: Creature) -> bool:
    """Dead, or a defeated enemy: past harm and healing."""
    return creature.state is State.DEAD or (creature.side is Side.ENEMIES and not creature.up)


def still_in(named: list[Creature]) -> list[Creature]:
    """A group's name also stands for those of it who are out."""
    if not (left := [creature for creature in named if not out(creature)]):
        raise Refusal(f"{listed(named)}: out of the fight already. Pick someone who is still in it.")
    return left


def smaller(dice: Dice) -> Dice:
    return Dice(tuple(replace(pool, sides=SIZE_DOWN.get(pool.sides, pool.sides)) for pool in dice.pools), dice.flat)


def doubled(dice: Dice) -> Dice:
    """Twice the dice, and the plain numbers once. A pool that keeps only some dice is rolled twice over."""
    twice = ([pool, pool] if pool.keep else [replace(pool, count=2 * pool.count)] for pool in dice.pools)
    return Dice(tuple(pool for pools in twice for pool in pools), dice.flat)


def felt(victim: Creature, amount: int, kind: str | None) -> tuple[int, str]:
    """The damage after the victim's traits, and what they did, as the end of a sentence."""
    if kind is None:
        return amount, ""
    family = "physical" if among(kind, _PHYSICAL) else "magical"
    immune, weak, resist = (
        among(kind, kinds) or among(family, kinds) for kinds in (victim.immune, victim.weak, victim.resist)
    )
    if immune:
        return 0, ", immune: 0"
    if weak and resist:
        return amount, ", weak and resistant alike"
    if weak:
        return amount * 2, f", weak to it: {amount * 2}"
    return (amount // 2, f", resisted: {amount // 2}") if resist else (amount, "")


def deal(play: Play[D20Fight], victim: Creature, amount: int, by: Creature | None, attack: int | None = None) -> None:
    wounds.hurt(play, victim, Blow(amount, by.id if by else None, attack, deadly=victim.side is Side.PLAYERS))
