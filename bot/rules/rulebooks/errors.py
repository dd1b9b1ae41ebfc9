"""Collects a rulebook's errors, so that the GM can fix them all at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bot.rules.core.errors import Refusal

_MAX_SHOWN = 5
_MAX_COLLECTED = 20  # each error costs a search for a suggestion


class RulebookErrors(Refusal):
    """A refusal that holds the first few errors, in line order."""

    def __init__(self, found: Sequence[Refusal]) -> None:
        self.found, self.more = tuple(found[:_MAX_SHOWN]), len(found) > _MAX_SHOWN
        super().__init__("many_mistakes" if self.more else "mistakes", found=self.found)


def on_line(line: int, reason: Refusal) -> Refusal:
    return Refusal("on_line", number=line, reason=reason)


class ErrorCollector:
    def __init__(self) -> None:
        self._found: list[tuple[int, Refusal]] = []

    def add(self, line: int, reason: Refusal) -> None:
        self._found.append((line, reason))
        if len(self._found) >= _MAX_COLLECTED:
            self.close()

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Record a refusal raised in the block as an error on this line, and continue after the block."""
        try:
            yield
        except RulebookErrors:
            raise
        except Refusal as reason:
            self.add(line, reason)

    def close(self) -> None:
        if self._found:
            raise RulebookErrors([on_line(*each) for each in sorted(self._found, key=lambda each: each[0])])
