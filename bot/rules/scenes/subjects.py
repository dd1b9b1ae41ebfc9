"""Whom a cue means, as it is written and as it fires, and telling the GM when that is nobody any more."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bot.rules.core.play import Play
from bot.rules.core.scene import Cue, Goal, Whom
from bot.rules.core.state import Combatant, Fight, Side
from bot.rules.parsing.lists import split_list
from bot.rules.parsing.lookup import EVERYONE, SIDES, Directory, everyone
from bot.rules.parsing.names import fold, numbered
from bot.rules.scenes.events import CueLacks


def read(play: Play, typed: str) -> tuple[Whom, ...]:
    """A name, a group's stem, a side or "everyone"; or a list of those."""
    names = {fold(combatant.name) for combatant in play.fight.roster.values()}
    items = [typed] if fold(typed) in names else split_list(typed) or [typed]
    return tuple(dict.fromkeys(_one(play, item, names) for item in items))


def _one(play: Play, typed: str, names: set[str]) -> Whom:
    if (key := fold(typed)) not in names:
        if key == EVERYONE or key in SIDES:
            return Whom(key)
        for part in filter(None, (numbered(combatant.name) for combatant in play.fight.roster.values())):
            if fold(part[0]) in (key, key.removesuffix("s")):
                return Whom(part[0])
    found = Directory(play).one(typed)
    return Whom(found.name, found.id)


def meant(fight: Fight, whom: Sequence[Whom], *, downed: bool = False) -> list[Combatant]:
    return list({combatant.id: combatant for each in whom for combatant in _meant(fight, each, downed)}.values())


def _meant(fight: Fight, whom: Whom, downed: bool) -> list[Combatant]:
    """One who has left may have been added again, or have changed sides, under its name."""
    if whom.id in fight.roster:
        return [fight.roster[whom.id]]
    key, roster = fold(whom.name), fight.roster.values()
    if named := [combatant for combatant in roster if fold(combatant.name) == key]:
        return named
    if key == EVERYONE:
        return everyone(roster, downed=downed)
    if key in SIDES:
        return fight.side(SIDES[key])
    return [combatant for combatant in roster if (part := numbered(combatant.name)) and fold(part[0]) == key]


def reach(fight: Fight) -> int:
    """How often the waiting cues could touch a combatant. "Everyone" may come to mean the whole side."""
    named = Counter(whom for cue in fight.cues for then in cue.then for whom in then.who)
    party = len(fight.side(Side.PLAYERS))
    sizes = (1 if whom.id else party if whom.name == EVERYONE else len(meant(fight, [whom])) for whom in named)
    return sum(size * times for size, times in zip(sizes, named.values(), strict=True))


def goal_of(fight: Fight, cue: Cue) -> Goal | None:
    return next((goal for goal in fight.goals if fold(goal.name) == fold(cue.when.goal or "")), None)


def lacking(fight: Fight, cue: Cue) -> tuple[str, ...]:
    """The names in it that stand for nothing now."""
    named = [*filter(None, [cue.when.who]), *(whom for then in cue.then for whom in (*then.who, *then.targets))]
    general = (EVERYONE, *SIDES)
    gone = [whom.name for whom in named if fold(whom.name) not in general and not meant(fight, [whom])]
    if cue.when.goal is not None and goal_of(fight, cue) is None:
        gone.append(cue.when.goal)
    return tuple(dict.fromkeys(gone))


@contextmanager
def watching(play: Play) -> Iterator[None]:
    """Tell the GM of each cue that what is done within leaves lacking."""
    before = {cue.number: lacking(play.fight, cue) for cue in play.fight.cues}
    yield
    for cue in play.fight.cues:
        if (names := lacking(play.fight, cue)) and names != before.get(cue.number):
            play.tell(CueLacks(cue.number, names))
