"""A roster while it is being read, and what only the whole of it can settle."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from bot.rosters.entry import Entry
from bot.rosters.errors import MOST_NAMED, RosterError, quote
from bot.rosters.headings import NOT_COMING, Section
from bot.rosters.roster import Guess, Roster
from bot.rules.core import limits
from bot.rules.core.state import Side
from bot.rules.parsing.names import fold

MAX_LINES = 4 * limits.COMBATANTS
TOO_LONG = f"A fight holds at most {limits.COMBATANTS} combatants, and this roster is longer. Import fewer."
_NOBODY = "I found no combatants. Put one on each line, alone or under headers such as Name, Side, HP."


@dataclass
class Findings:
    text: str = ""
    place: str = ""  # the worksheet, where there are several
    section: Section = field(default_factory=Section)
    entries: list[Entry] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    @property
    def section_is_empty(self) -> bool:
        return not self.entries or self.entries[-1].section is not self.section

    @contextmanager
    def carrying_on(self) -> Iterator[None]:
        """Keep a line's fault, so that one refusal can name several."""
        try:
            yield
        except RosterError as problem:
            self.problems.append(f"{self.place}{problem}")

    def guess(self, line: int, text: str, why: str) -> None:
        self.guesses.append(Guess(line, quote(text), why))

    def leave_out(self, line: int, text: str, what: str) -> None:
        self.guess(line, text, f"Left out, as {what}")

    def add(self, entry: Entry) -> None:
        entry.section = self.section
        self.entries.append(entry)

    def begin(self, section: Section, line: int, text: str) -> None:
        """Pass a heading. One that is not understood carries on what was hidden above it."""
        was = self.section
        if not section.sure:
            side = section.side or (was.side if was.side is Side.ENEMIES or self.section_is_empty else None)
            section = replace(section, side=side, hidden=section.hidden or (was.hidden and side is not Side.PLAYERS))
            self.guess(line, text, "Taken for a title or a heading" + ", which hides those under it" * section.hidden)
        elif (section.side is Side.ENEMIES and not section.hidden) or section.left_out == NOT_COMING:
            if was.hidden and section.side and (self.section_is_empty or not was.sure):
                self.guess(line, text, "Not hidden from here on")
            for entry in self.entries:
                if not (entry.stated_side or entry.hidden or "count" in entry.numbers):
                    entry.side = Side.PLAYERS
                    entry.guess(entry.name, "Taken for players, from the heading below them")
        self.section = section

    def roster(self) -> Roster:
        """Close the reading, or refuse it with its first few faults."""
        kept = list(self._kept())
        if len(kept) > limits.COMBATANTS:
            raise RosterError(TOO_LONG)
        recruits, any_side = [], any(entry.stated_side is Side.PLAYERS for entry in kept)
        for entry in kept:
            if any_side and not entry.stated_side and entry.bare:
                entry.guess(entry.name, "Taken for enemies, as they have no side or owner")
            with self.carrying_on():
                recruits.append(entry.recruit(self.notes))
            self.guesses += entry.guesses
        guesses = sorted(dict.fromkeys(self.guesses), key=lambda guess: guess.line)
        if self.problems or not recruits:
            lines = self.problems or [_NOBODY, *(f"Line {g.line}: {g.text}. {g.why}." for g in guesses if g.line)]
            raise RosterError("\n".join(lines[:MOST_NAMED]))
        return Roster(tuple(recruits), tuple(guesses), tuple(dict.fromkeys(self.ignored)), tuple(self.notes), self.text)

    def _kept(self) -> Iterator[Entry]:
        """Enemies that share a name are numbered, and a player who is listed twice comes once."""
        single = [entry for entry in self.entries if entry.count is None and not entry.left_out]
        bearers, players = Counter(fold(entry.name) for entry in single if not entry.section.left_out), set()
        for entry in self.entries:
            name, player = fold(entry.name), entry.stated_side is Side.PLAYERS and entry.count is None
            if why := entry.section.left_out or entry.left_out or "a repeat" * (player and name in players):
                self.leave_out(entry.line, entry.name, why)
                continue
            if player:
                players.add(name)
            elif entry.count is None and bearers[name] > 1:
                entry.numbered = True
                entry.guess(entry.name, "Numbered, as the name comes more than once")
            yield entry
