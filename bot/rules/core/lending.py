"""A copy of a fight for a preview, which touches few of its pieces: each is copied only when it is first reached."""

from collections.abc import Callable, Iterator, MutableMapping, MutableSequence
from copy import copy
from functools import cache, cached_property
from typing import Any

from bot.rules.core.copying import F, copiers, copy_dict, copy_list


class _LentDict(MutableMapping[int, Any]):
    def __init__(self, lent: dict[int, Any]) -> None:
        self._own = lent.copy()
        self._copied: set[int] = set()

    def __getitem__(self, who: int) -> Any:
        if who in self._copied:
            return self._own[who]
        self._own[who] = piece = self._own[who].__copy__()
        self._copied.add(who)
        return piece

    def get(self, who: int, default: Any = None) -> Any:
        return self[who] if who in self._own else default

    def __setitem__(self, who: int, combatant: Any) -> None:
        self._own[who] = combatant
        self._copied.add(who)

    def __delitem__(self, who: int) -> None:
        del self._own[who]

    def __contains__(self, who: object) -> bool:
        return who in self._own

    def __iter__(self) -> Iterator[int]:
        return iter(self._own)

    def __len__(self) -> int:
        return len(self._own)

    def copy(self) -> dict[int, Any]:
        """For a copy that is lent on."""
        return self._own.copy()


class _LentList(MutableSequence[Any]):
    """A move that looks at one mostly looks at all, so they are copied together."""

    def __init__(self, lent: list[Any]) -> None:
        self._lent = lent

    @cached_property
    def _own(self) -> list[Any]:
        return copy_list(self._lent)

    def __getitem__(self, place: Any) -> Any:
        return self._own[place]

    def __setitem__(self, place: Any, piece: Any) -> None:
        self._own[place] = piece

    def __delitem__(self, place: Any) -> None:
        del self._own[place]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._own)

    def __len__(self) -> int:
        return len(self._own)

    def insert(self, index: int, value: Any) -> None:
        self._own.insert(index, value)

    def copy(self) -> list[Any]:
        return self._own.copy()


def lent(fight: F) -> F:
    """As `copy_of`, for a copy that is never stored, and is thrown away before the fight changes."""
    copied = copy(fight)
    kind: Any = type(fight)
    for name, lender in _lenders(kind):
        pieces = getattr(fight, name)
        setattr(copied, name, lender(pieces) if pieces else pieces.copy())
    return copied


@cache
def _lenders(kind: Any) -> list[tuple[str, Callable[[Any], Any]]]:
    lazy: dict[object, Callable[[Any], Any]] = {copy_dict: _LentDict, copy_list: _LentList}
    return [(name, lazy.get(copier, copier)) for name, copier in copiers(kind)]
