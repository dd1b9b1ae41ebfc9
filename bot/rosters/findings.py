"""A roster while it is being read, and what only the whole of it can settle."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from bot.rosters.entry import Entry
from bot.rosters.errors import MOST_NAMED, RosterError, quote
from bot.rosters.headings import NOT_COMING, Section
from bot.rosters.roster import Guess, Roster
from bot.rosters.text import key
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

    def leave_out(self, line: int, text: str, what: str, unless: str | None = None) -> None:
        self.guesses.append(Guess(line, quote(text), f"Left out, as {what}", unless=unless))

    def add(self, entry: Entry) -> None:
        entry.section = self.section
        self.entries.append(entry)

    def begin(self, section: Section, line: int, text: str) -> None:
        """Pass a heading. After a secret one, any that is not secret itself may be a part of it."""
        was = self.section
        if not section.sure:
            side = section.side or (was.side if was.side is Side.ENEMIES or self.section_is_empty else None)
            section = replace(section, side=side)
            self.guess(line, text, "Taken for a title or a heading" + ", which hides any under it" * section.hidden)
        if was.hidden and not section.hidden and not (section.sure and section.side is Side.PLAYERS):
            ended = section.side is Side.PLAYERS or re.match(r"enemies$|visible", key(text))
            section = replace(section, hidden=not ended)
            self.guess(line, text, "Not hidden from here on" if ended else "Still hidden, under a secret heading")
        if (section.sure and section.side is Side.ENEMIES and not section.hidden) or section.left_out == NOT_COMING:
            for entry in self.entries:
                if not (entry.stated_side or entry.hidden or "count" in entry.numbers):
                    entry.side = Side.PLAYERS
                    entry.guess(entry.name, "Taken for players, from the heading below them")
        self.section = section

    def roster(self) -> Roster:
        """Close the reading, or refuse it with its first few faults."""
        kept, players = [], Counter[str]()
        for entry in self.entries:
            why = entry.section.left_out or entry.left_out
            players[fold(entry.name)] += not why and entry.stated_side is Side.PLAYERS and entry.count is None
            if why := why or "a repeat" * (players[fold(entry.name)] > 1):
                self.leave_out(entry.line, entry.name, why)
            else:
                kept.append(entry)
        if len(kept) > limits.COMBATANTS:
            raise RosterError(TOO_LONG)
        recruits, any_side = [], any(entry.stated_side is Side.PLAYERS for entry in kept)
        by_name = any(entry.side for entry in kept)
        usual = set.intersection(*(entry.marks for entry in kept)) if kept[1:] else set()
        bearers = Counter(fold(entry.name) for entry in kept if entry.count is None)
        for entry in kept:
            if entry.count is None and bearers[fold(entry.name)] > 1:
                entry.numbered = True
                entry.guess(entry.name, "Numbered, as the name comes more than once")
            if entry.marks - usual and not entry.hidden:
                entry.guess(entry.name, "Marked unlike the others, which was not taken to mean anything")
            if (entry.count or 0) > 1 and entry.stated_side is Side.PLAYERS and not entry.side:
                entry.guess(entry.name, "Taken for players, though they have a count")
            if not entry.stated_side and (by_name or (any_side and entry.bare)):
                entry.guess(entry.name, "Taken for enemies, as they have no side or owner")
            with self.carrying_on():
                recruits.append(entry.recruit(self.notes))
            self.guesses += entry.guesses
        guesses = sorted(dict.fromkeys(self.guesses), key=lambda guess: guess.line)
        if self.problems or not recruits:
            lines = self.problems or [_NOBODY, *(f"Line {g.line}: {g.text}. {g.why}." for g in guesses if g.line)]
            raise RosterError("\n".join(lines[:MOST_NAMED]))
        callings = tuple(entry.calling for entry in kept)
        return Roster(
            tuple(recruits), tuple(guesses), tuple(dict.fromkeys(self.ignored)), tuple(self.notes), self.text, callings
        )
