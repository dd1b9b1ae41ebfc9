"""What a combatant's health would be if one of the round's attacks had dealt different damage."""

from collections import defaultdict
from functools import cached_property

from msgspec.structs import replace

from bot.rules.core import ledger
from bot.rules.core.state import Combatant, Fight, HealthChange, HealthLoss, Vitals


class _CombatantHistory:
    """One combatant's health changes. Results are memoised by (position, vitals), so no stretch is replayed twice."""

    def __init__(self, start: Vitals, changes: list[HealthChange]) -> None:
        self._changes, self._before = changes, [start]
        for change in changes:
            self._before.append(ledger.after(self._before[-1], change))
        self._losses = {
            each.attack: (index, each) for index, each in enumerate(changes) if isinstance(each, HealthLoss)
        }
        self._results: dict[tuple[int, Vitals], Vitals] = {}

    def with_damage(self, attack: int, damage: int) -> Vitals:
        if attack not in self._losses:
            return self._before[-1]
        index, loss = self._losses[attack]
        vitals, visited = ledger.after(self._before[index], replace(loss, damage=damage)), []
        for later in range(index + 1, len(self._changes)):
            if vitals == self._before[later]:
                vitals = self._before[-1]
                break
            if (known := self._results.get((later, vitals))) is not None:
                vitals = known
                break
            visited.append((later, vitals))
            vitals = ledger.after(vitals, self._changes[later])
        self._results.update(dict.fromkeys(visited, vitals))
        return vitals


class HealthHistory:
    """Caches its answers, so it is valid only while the fight does not change."""

    def __init__(self, fight: Fight) -> None:
        self._fight, self._histories = fight, dict[int, _CombatantHistory]()

    @cached_property
    def _changes(self) -> defaultdict[int, list[HealthChange]]:
        found = defaultdict[int, list[HealthChange]](list)
        for change in ledger.changes(self._fight):
            found[change.who].append(change)
        return found

    def had(self, victim: Combatant, attack: int, damage: int) -> Vitals:
        """Return the victim's vitals if this attack had dealt this damage."""
        if victim.id not in self._histories:
            start = self._fight.ledger_start.get(victim.id, victim.vitals)
            self._histories[victim.id] = _CombatantHistory(start, self._changes[victim.id])
        return self._histories[victim.id].with_damage(attack, damage)
