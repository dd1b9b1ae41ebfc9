"""What a scene asks of the d20 rules."""

from collections.abc import Sequence

from bot.rules.core.play import Play
from bot.rules.core.scene import Goal
from bot.rules.core.state import Healing
from bot.rules.d20 import budget, damage
from bot.rules.d20.rolls import D20s
from bot.rules.d20.state import Creature, D20Fight
from bot.rules.outcomes import wounds
from bot.rules.outcomes.facts import Damage, Sum, Upshot


def suffer(play: Play[D20Fight], victim: Creature, amount: int, kind: str | None) -> list[Upshot]:
    taken = damage.felt(victim, amount, kind).taken if kind else amount
    return wounds.hurt(play, victim, wounds.shielded(Damage(amount=taken, base=taken), victim), None)


def restore(play: Play[D20Fight], patient: Creature, amount: int) -> list[Upshot]:
    return wounds.heal(play, Healing(patient.id, amount, if_unconscious=amount, wakes=True))


def sweep(play: Play[D20Fight], attacker: Creature, targets: Sequence[Creature]) -> bool:
    return False


def check(play: Play[D20Fight], creature: Creature, stat: str, typed: str | None) -> Sum:
    roll = D20s(play, typed, free=True).roll(creature, ())
    return Sum(roll.total, creature.sheet.bonus, roll.given)


def attempt(play: Play[D20Fight], creature: Creature, goal: Goal) -> Sum:
    budget.spend_major(play, creature)
    return check(play, creature, goal.stat, None)
