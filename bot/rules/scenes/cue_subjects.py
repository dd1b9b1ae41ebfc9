"""Resolves the names in a cue, and warns the GM when one no longer matches anything."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, lru_cache
from typing import NamedTuple

from bot.rules.core.interfaces import MoveContext
from bot.rules.core.scene import Cue, CueSubject, Goal
from bot.rules.core.state import Combatant, Fight
from bot.rules.parsing.lookup import EVERYONE, SIDES, everyone
from bot.rules.parsing.names import fold, numbered
from bot.rules.scenes.events import CueLacks


class RosterIndex(NamedTuple):
    """Roster positions, by folded name and by the folded stem of a numbered group."""

    names: dict[str, list[int]]
    stems: dict[str, list[int]]


@lru_cache(maxsize=32)  # cues are checked at every turn, and names rarely change
def _index(names: tuple[str, ...]) -> RosterIndex:
    index = RosterIndex({}, {})
    for position, name in enumerate(names):
        index.names.setdefault(fold(name), []).append(position)
        if part := numbered(name):
            index.stems.setdefault(fold(part[0]), []).append(position)
    return index


class Lookup:
    """Resolves cue subjects. It is valid only while nobody joins, leaves or is renamed."""

    def __init__(self, fight: Fight) -> None:
        self._fight = fight

    @cached_property
    def roster(self) -> list[Combatant]:
        return list(self._fight.roster.values())

    @cached_property
    def index(self) -> RosterIndex:
        return _index(tuple([combatant.name for combatant in self.roster]))

    def meant(self, whom: Sequence[CueSubject], *, downed: bool = False) -> list[Combatant]:
        groups = [self._group(each, downed) for each in whom]
        return groups[0] if len(groups) == 1 else list({each.id: each for group in groups for each in group}.values())

    def _group(self, whom: CueSubject, downed: bool) -> list[Combatant]:
        """Resolve by id, or else by name: a combatant who left may have been added again, or have changed sides."""
        if whom.id in self._fight.roster:
            return [self._fight.roster[whom.id]]
        key, roster, index = fold(whom.name), self.roster, self.index
        if key not in index.names:
            if key == EVERYONE:
                return everyone(roster, downed=downed)
            if key in SIDES:
                return self._fight.side(SIDES[key])
        return [roster[position] for position in index.names.get(key) or index.stems.get(key, [])]

    def exists(self, whom: CueSubject) -> bool:
        if whom.id in self._fight.roster:
            return True
        key = fold(whom.name)
        return key == EVERYONE or key in SIDES or key in self.index.names or key in self.index.stems


def meant(fight: Fight, whom: Sequence[CueSubject], *, downed: bool = False) -> list[Combatant]:
    return Lookup(fight).meant(whom, downed=downed)


def reach(fight: Fight) -> int:
    """Return an upper bound on how many times the waiting cues can affect a combatant.

    "Everyone" can come to mean the whole side. A name can come to mean the group with that stem, if its bearer leaves.
    """
    named = Counter(fold(whom.name) for cue in fight.cues for then in cue.then for whom in then.who)
    stems, sides = Lookup(fight).index.stems, {EVERYONE: SIDES["players"], **SIDES}
    sizes = (len(fight.side(sides[key]) if key in sides else stems.get(key, ())) for key in named)
    return sum(max(1, size) * times for size, times in zip(sizes, named.values(), strict=True))


def goal_named(fight: Fight, name: str) -> Goal | None:
    key = fold(name)
    return next((goal for goal in fight.goals if fold(goal.name) == key), None)


def goal_of(fight: Fight, cue: Cue) -> Goal | None:
    return goal_named(fight, cue.when.goal or "")


def missing_names(fight: Fight, cue: Cue) -> tuple[str, ...]:
    """Return the names in a cue that no longer match a combatant or goal."""
    named = [*filter(None, [cue.when.who]), *(whom for then in cue.then for whom in (*then.who, *then.targets))]
    lookup = Lookup(fight)
    gone = [whom.name for whom in dict.fromkeys(named) if not lookup.exists(whom)]
    if cue.when.goal is not None and goal_of(fight, cue) is None:
        gone.append(cue.when.goal)
    return tuple(dict.fromkeys(gone))


@contextmanager
def reporting_missing_names(ctx: MoveContext) -> Iterator[None]:
    """Warn the GM about each cue whose names stop matching during the block."""
    before = {cue.number: missing_names(ctx.fight, cue) for cue in ctx.fight.cues}
    yield
    for cue in ctx.fight.cues:
        if (names := missing_names(ctx.fight, cue)) and names != before.get(cue.number):
            ctx.emit(CueLacks(cue.number, names))
