"""The arithmetic. It changes nothing, so a preview and the result it foretells come from the same code."""

from dataclasses import dataclass

from bot.rules.model import Mending
from bot.rules.names import among
from bot.rules.preroll.model import NATURAL_20, PASSIVE_WARD, EnemyAttack, Fighter, Guard, How
from bot.rules.settings import Crit, Settings
from bot.rules.wording import GIVEN


@dataclass(frozen=True, slots=True)
class Damage:
    amount: int
    terms: str = ""  # empty for a plain hit of 1

    def __str__(self) -> str:
        return f"{self.amount} ({self.terms})" if self.terms else str(self.amount)


def hits(settings: Settings, roll: int) -> bool:
    return roll >= settings.hit or roll == NATURAL_20


def damage(settings: Settings, roll: int, kind: str | None, victim: Fighter, fixed: int | None = None) -> Damage:
    """What a hit deals, for either side."""
    if fixed is not None:
        return Damage(fixed, GIVEN.strip(" ()"))
    if among(kind, victim.immune):
        return Damage(0, f"immune to {kind}")
    amount, terms = 1, "1"
    if among(kind, victim.weak):
        amount, terms = amount + 1, f"{terms} + 1 weak to {kind}"
    if roll == NATURAL_20 and settings.crit is Crit.DOUBLE:
        amount, terms = amount * 2, f"{terms}, doubled by a natural 20"
    elif roll == NATURAL_20:
        amount, terms = amount + 1, f"{terms} + 1 natural 20"
    if among(kind, victim.resist):
        amount, terms = amount - 1, f"{terms} − 1 resists {kind}"
    return Damage(amount, "" if terms == "1" else terms)


def final_roll(attack: EnemyAttack, *more: Guard) -> int:
    """The roll after the passive ward, every action, and then the point."""
    if attack.roll == NATURAL_20:
        return attack.roll
    guards = (*attack.guards, *more)
    left = max(0, attack.roll - PASSIVE_WARD * attack.warded - sum(guard.amount for guard in guards))
    return left // 2 if any(guard.how is How.POINT for guard in guards) else left


def mending(settings: Settings, how: How, roll: int | None, patient: Fighter) -> Mending | None:
    """What a heal does, or None if it fails."""
    if how is How.POINT:
        return Mending(2, if_unconscious=1, wakes=True, ceiling=patient.max_health)
    if roll is None or roll == 1 or roll < settings.heal_min:
        return None
    amount = 2 if roll == NATURAL_20 else 1
    return Mending(amount, if_unconscious=amount, wakes=False, ceiling=patient.max_health)
