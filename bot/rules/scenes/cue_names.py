"""Reading the names that a GM types in a cue."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property

from bot.rules.core.errors import Refusal
from bot.rules.core.play import Play
from bot.rules.core.scene import Whom
from bot.rules.core.state import Combatant
from bot.rules.parsing.lists import split_list
from bot.rules.parsing.lookup import EVERYONE, SIDES, Directory
from bot.rules.parsing.names import LABEL_BREAK, fold, nearest, numbered, starts
from bot.rules.scenes.subjects import Lookup

Fits = Callable[[Whom], bool]
"""Whether a combatant would be accepted in this place of the cue."""


class _UnknownName(Refusal):
    """Suggestions are slow to find, and most readings are only tried out. So `suggesting` adds them at the end."""

    def __init__(self, typed: str, fits: Fits) -> None:
        super().__init__("unknown_name_in_cue", typed=typed)
        self.typed, self.fits = typed, fits


class NameReader:
    """For any number of names, while the fight does not change."""

    def __init__(self, play: Play) -> None:
        self._play, self.lookup = play, Lookup(play.fight)

    @cached_property
    def _directory(self) -> Directory[Combatant]:
        return Directory(self._play)

    def read(self, typed: str, fits: Fits = lambda whom: True) -> tuple[Whom, ...]:
        """A name, a group's stem, a side or "everyone"; or a list of those."""
        items = [typed] if fold(typed) in self.lookup.index.names else split_list(typed) or [typed]
        return tuple(dict.fromkeys(self._one(item, fits) for item in items))

    @contextmanager
    def suggesting(self) -> Iterator[None]:
        """Have the refusal of an unknown name suggest the combatants that would fit in its place."""
        try:
            yield
        except _UnknownName as unknown:
            if not (fitting := {c.name: c for c in self.lookup.roster if unknown.fits(Whom(c.name, c.id))}):
                raise
            candidates = [fitting[name] for name in nearest(unknown.typed, fitting) or fitting]
            raise Refusal("unknown_name_repeated", typed=unknown.typed, candidates=candidates) from None

    def _one(self, typed: str, fits: Fits) -> Whom:
        index, key = self.lookup.index, fold(typed)
        if key not in index.names:
            if key == EVERYONE or key in SIDES:
                return Whom(key)
            group = index.stems.get(key) or index.stems.get(key.removesuffix("s"))
            if group and (part := numbered(self.lookup.roster[group[0]].name)):
                return Whom(part[0])
            prefix = fold(typed.partition(LABEL_BREAK)[0])
            if not any(starts(name, prefix) for name in index.names):
                raise _UnknownName(typed, fits)
        found = self._directory.one(typed)
        return Whom(found.name, found.id)
