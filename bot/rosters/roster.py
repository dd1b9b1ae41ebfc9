"""What an import understood, and how it is gathered."""

from collections.abc import Container
from dataclasses import dataclass, field

from bot.rosters.errors import RosterError
from bot.rules.core import limits
from bot.rules.core.recruit import Recruit

MAX_REMARKS = 10
MAX_LINES = 4 * limits.COMBATANTS
TOO_LONG = f"A fight holds at most {limits.COMBATANTS} combatants, and this roster is longer. Import fewer."


@dataclass(frozen=True)
class Roster:
    recruits: tuple[Recruit, ...]
    ignored: tuple[str, ...] = ()  # the headers of columns that were not used
    notes: tuple[str, ...] = ()  # whatever else the GM should know
    doubts: dict[str, str] = field(default_factory=dict)  # by sheet field: a refusal, if the rules use that field

    def require_sure_of(self, fields: Container[str]) -> None:
        """Refuse the roster if one of these sheet fields could not be read."""
        for name, doubt in self.doubts.items():
            if name in fields:
                raise RosterError(f"{doubt} Nothing was added.")


@dataclass(frozen=True, slots=True)
class Row:
    """A line of a table that is not empty, with its number in the file."""

    line: int
    cells: tuple[str, ...]

    def cell(self, index: int) -> str:
        """Return a cell, or nothing where the row stops short."""
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        """The cells that hold something."""
        return [cell for cell in self.cells if cell]


@dataclass
class Findings:
    """A roster while it is being read."""

    recruits: list[Recruit] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    doubts: dict[str, str] = field(default_factory=dict)

    def add(self, recruit: Recruit) -> None:
        """Keep a recruit, and stop as soon as no fight could hold them all."""
        if len(self.recruits) == limits.COMBATANTS:
            raise RosterError(TOO_LONG)
        self.recruits.append(recruit)

    def skip(self, line: int, text: str, why: str) -> None:
        """Record a line that gave no combatant."""
        self.notes.append(f"Line {line} was skipped as {why}: {quote(text)}.")

    def roster(self) -> Roster:
        """Close the reading, with few enough notes to fit a reply."""
        if not self.recruits:
            raise RosterError(
                "I found no combatants. Put one on each line, alone or under headers such as Name, Side, HP."
            )
        notes = list(dict.fromkeys(self.notes))
        if len(notes) > MAX_REMARKS:
            notes[MAX_REMARKS - 1 :] = [f"There are {len(notes) - MAX_REMARKS + 1} more notes, so check the roster."]
        return Roster(tuple(self.recruits), tuple(dict.fromkeys(self.ignored)), tuple(notes), self.doubts)


def quote(text: str) -> str:
    """Put a value in quotes, on one line and short enough for a message."""
    flat = " ".join(text.split())
    return f'"{flat}"' if len(flat) <= 60 else f'"{flat[:59]}…"'


def bad_line(line: int, value: str, problem: str) -> RosterError:
    """Make the refusal for a value; `problem` finishes the sentence and gives the fix."""
    return RosterError(f"Line {line}: {quote(value)} {problem}")
