"""An index of a rulebook's role or effect names, so that a line can use a name before its definition."""

from bot.rules.core.errors import Refusal
from bot.rules.parsing.names import fold, nearest

_MOST_JOINED = 4


def _key(name: str) -> str:
    return fold(name.replace("&", "and"))


class Index:
    def __init__(self, *, of_roles: bool) -> None:
        self._of_roles = of_roles
        self._names: list[str] = []
        self._places: dict[str, int] = {}
        self._garbled: list[str] = []

    def add(self, name: str) -> None:
        if self.find(name) is not None:
            raise Refusal("defined_twice", name=name)
        self._places[_key(name)] = len(self._names)
        self._names.append(name)

    def excuse(self, line: str) -> None:
        """Remember a definition that failed to parse, so that uses of its name cause no further error."""
        self._garbled.append(_key(line))

    def find(self, name: str) -> int | None:
        return self._places.get(_key(name))

    def take(self, parts: list[str], joint: str = "and") -> int | None:
        """Remove the longest known name from the front of `parts`, and return its index, or None."""
        for size in range(min(len(parts), _MOST_JOINED), 0, -1):
            if (place := self.find(joint.join(parts[:size]))) is not None:
                del parts[:size]
                return place
        return None

    def place(self, name: str) -> int:
        if (place := self.find(name)) is not None:
            return place
        for number, line in enumerate(self._garbled):
            if _key(name) in line:
                return -1 - number  # a placeholder: the rulebook is refused anyway
        if meant := nearest(name, self._names, most=1, cutoff=0.6):
            raise Refusal("name_misspelt", typed=name, meant=meant[0])
        if self._of_roles:
            raise Refusal("role_undefined", typed=name)
        raise Refusal("effect_undefined", typed=name)
