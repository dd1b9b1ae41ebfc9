"""Whether the moment that a cue waits for has come."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.rules.core.scene import Cue, CueCondition, CueSubject, GoalState, Trigger
from bot.rules.core.state import Combatant, Fight
from bot.rules.scenes import cue_subjects


class _GroupHealth(NamedTuple):
    lowest: int
    any_at_half: bool
    all_fallen: bool


class Triggers:
    """Answers for any number of cues, while the fight does not change. Each subject is examined only once."""

    def __init__(self, fight: Fight) -> None:
        self._fight, self._lookup = fight, cue_subjects.Lookup(fight)
        self._health: dict[CueSubject, _GroupHealth | None] = {}

    def met(self, when: CueCondition, round: int) -> bool:
        if when.trigger is Trigger.ROUND:
            return round >= (when.number or 0)
        if when.who is None:
            goal = cue_subjects.goal_named(self._fight, when.goal or "")
            awaited = GoalState.DONE if when.trigger is Trigger.DONE else GoalState.FAILED
            return goal is not None and goal.state is awaited
        if when.who not in self._health:
            self._health[when.who] = _health_of(self._lookup.meant([when.who], downed=True))
        if (health := self._health[when.who]) is None:
            return False
        if when.trigger is Trigger.FALLS:
            return health.all_fallen
        return health.any_at_half if when.number is None else health.lowest <= when.number


def due(fight: Fight, round: int) -> Iterator[Cue]:
    """The waiting cues that would fire in this round, in the order that they were added."""
    triggers = Triggers(fight)
    return (cue for cue in fight.cues if triggers.met(cue.when, round))


def _health_of(group: list[Combatant]) -> _GroupHealth | None:
    """Only those who have come into the fight count, if any have. Likewise, bystanders do not count for a fall."""
    if not (group := [each for each in group if not each.hidden] or group):
        return None
    party = [each for each in group if not each.bystander] or group
    return _GroupHealth(
        lowest=min([each.health for each in group]),
        any_at_half=bool([each for each in group if 2 * each.health <= each.max_health]),
        all_fallen=not any(each.health for each in party),
    )
