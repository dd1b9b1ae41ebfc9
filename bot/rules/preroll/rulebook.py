"""Terath's numbers: what hits, what it deals, what a guard takes off and what a heal gives."""

from collections.abc import Sequence

from bot.rules.core.settings import Crit, Settings
from bot.rules.core.state import Healing
from bot.rules.parsing.damage_types import among
from bot.rules.preroll.events import Verdict
from bot.rules.preroll.state import Damage, EnemyAttack, Fighter, Guard, How

NATURAL_20 = 20
PASSIVE_WARD = 5
MOST_WARDED = 5


def hits(settings: Settings, roll: int) -> bool:
    return roll >= settings.hit or roll == NATURAL_20


def verdict(settings: Settings, roll: int) -> Verdict:
    if roll == NATURAL_20:
        return Verdict.CRITICAL
    return Verdict.HIT if hits(settings, roll) else Verdict.MISS


def damage(settings: Settings, roll: int, kind: str | None, victim: Fighter, fixed: int | None = None) -> Damage:
    """What a hit deals, for either side."""
    if fixed is not None:
        return Damage(amount=fixed, fixed=True)
    if among(kind, victim.traits.immune):
        return Damage(amount=0, type=kind, immune=True)
    weak, resisted = among(kind, victim.traits.weak), among(kind, victim.traits.resist)
    amount, critical = 2 if weak else 1, roll == NATURAL_20
    if critical:
        amount = amount * 2 if settings.crit is Crit.DOUBLE else amount + 1
    if resisted:
        amount -= 1
    return Damage(
        amount=amount, critical=critical, type=kind if weak or resisted else None, weak=weak, resisted=resisted
    )


def guard_amount(roll: int) -> int:
    """What an action with this roll takes off an attack."""
    return roll // 2


def final_roll(attack: EnemyAttack, guards: Sequence[Guard]) -> int:
    """The roll after the passive ward, every action, and then the point."""
    if attack.roll == NATURAL_20:
        return attack.roll
    ward = 0 if attack.warded_by is None else PASSIVE_WARD
    left = max(0, attack.roll - ward - sum(guard.amount for guard in guards))
    return left // 2 if any(guard.how is How.POINT for guard in guards) else left


def lowest_heal(settings: Settings) -> int:
    return max(2, settings.heal_min)


def healing(settings: Settings, healer: Fighter, patient: Fighter, how: How) -> Healing | None:
    """What a heal does, or None if it fails."""
    if how is How.POINT:
        return Healing(patient.id, 2, if_unconscious=1, wakes=True, by=healer.id)
    if healer.roll is None or healer.roll < lowest_heal(settings):
        return None
    amount = 2 if healer.roll == NATURAL_20 else 1
    return Healing(patient.id, amount, if_unconscious=amount, wakes=False, by=healer.id)
