"""Where a combatant would stand, had one of the round's attacks done other damage."""

from collections import defaultdict
from functools import cached_property

from msgspec.structs import replace

from bot.rules.core import ledger
from bot.rules.core.capacity import Allowance
from bot.rules.core.state import Combatant, Fight, HealthChange, HealthLoss, State, Vitals


class _Course:
    """One combatant's changes. Two courses that meet end alike, so each stretch is followed only once."""

    def __init__(self, opening: Vitals, changes: list[HealthChange]) -> None:
        self._changes, self._before = changes, [opening]
        for change in changes:
            self._before.append(ledger.after(self._before[-1], change))
        self._blows = {each.attack: (place, each) for place, each in enumerate(changes) if isinstance(each, HealthLoss)}
        self._ends: dict[tuple[int, Vitals], Vitals] = {}

    def had(self, attack: int, damage: int) -> Vitals:
        if attack not in self._blows:
            return self._before[-1]
        place, blow = self._blows[attack]
        vitals, passed = ledger.after(self._before[place], replace(blow, damage=damage)), []
        for later in range(place + 1, len(self._changes)):
            if vitals == self._before[later]:
                vitals = self._before[-1]
                break
            if (known := self._ends.get((later, vitals))) is not None:
                vitals = known
                break
            passed.append((later, vitals))
            vitals = ledger.after(vitals, self._changes[later])
        self._ends.update(dict.fromkeys(passed, vitals))
        return vitals


class HealthHistory:
    """For any number of such questions, while the fight does not change."""

    def __init__(self, fight: Fight) -> None:
        self._fight, self._courses = fight, dict[int, _Course]()
        self.may_replay = Allowance(fight).take

    @cached_property
    def _changes(self) -> defaultdict[int, list[HealthChange]]:
        found = defaultdict[int, list[HealthChange]](list)
        for change in ledger.changes(self._fight):
            found[change.who].append(change)
        return found

    def _changes_to(self, who: int) -> list[HealthChange]:
        """Most callers ask about one combatant, for whom sorting the whole ledger would be a waste."""
        if self._courses:
            return self._changes[who]
        own = [entry for entry in self._fight.ledger if getattr(entry, "who", None) == who]
        return [entry for entry in own if isinstance(entry, HealthChange)]

    def had(self, victim: Combatant, attack: int, damage: int) -> Vitals:
        if victim.id not in self._courses:
            opening = self._fight.ledger_start.get(victim.id, victim.vitals)
            self._courses[victim.id] = _Course(opening, self._changes_to(victim.id))
        return self._courses[victim.id].had(attack, damage)

    def would_stand(self, victim: Combatant, attack: int, damage: int) -> bool:
        return self.had(victim, attack, damage).state is State.UP
