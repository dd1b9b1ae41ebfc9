"""Collect a roster's entries, and apply the checks that need all of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace

from bot.rosters import words
from bot.rosters.editable_list import list_line, unmask
from bot.rosters.entry import MAX_COMMENT, RosterEntry, omission
from bot.rosters.errors import MAX_PROBLEMS, RosterError, quote
from bot.rosters.roster import Guess, Roster, SignUpEvent
from bot.rosters.words import NOT_COMING, Section, key
from bot.rules.core import limits
from bot.rules.core.state import Side
from bot.rules.parsing.names import fold

MAX_LINES = 4 * limits.COMBATANTS
TOO_LONG = f"A fight holds at most {limits.COMBATANTS} combatants, and this roster is longer. Import fewer."
_NOBODY = "I found no combatants. Put one on each line, alone or under headers such as Name, Side, HP."
_EVERYONE = re.compile(r"\b(?:all|every\w+|rest|others|these|those|above|below|following)\b")
_ENDS_IN_NUMBER = re.compile(r"(?P<stem>.*[^\d\s#-])(?P<gap> ?#| ?)(?P<number>[0-9]{1,4})")
_NUMERIC = re.compile(r"(?i)[\d+×%±½¼♥❤]|^(?:an?|some|several|many|half|\w+ of) .*[^uis]s$")

_HIDING_HEADING = "Anyone under this heading stays hidden, and does nothing until you reveal them"


@dataclass
class RosterBuilder:
    text: str = ""
    place: str = ""  # the worksheet, where there are several
    section: Section = field(default_factory=Section)
    entries: list[RosterEntry] = field(default_factory=list)
    guesses: list[Guess] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    comments: list[str] = field(default_factory=list)
    secrets: list[str] = field(default_factory=list)  # remarks about secrecy that are not tied to one combatant
    events: dict[int, str] = field(default_factory=dict)  # the event of each line of a sign-up export

    @property
    def section_is_empty(self) -> bool:
        return not self.entries or self.entries[-1].section is not self.section

    @contextmanager
    def collect_errors(self) -> Iterator[None]:
        """Collect a line's error and continue, so that several can be reported together."""
        try:
            yield
        except RosterError as problem:
            self.problems.append(f"{self.place}{problem}")

    def guess(self, line: int, text: str, why: str) -> None:
        self.guesses.append(Guess(line, quote(text), why))

    def leave_out(self, line: int, text: str, what: str, *, harmless: bool = False) -> None:
        self.guesses.append(omission(line, text, f"Left out, as {what}", harmless=harmless))
        if what != NOT_COMING and not harmless and words.is_secret(unmask(text)):
            self.secrets.append(unmask(text))

    def leave_out_part(self, line: int, title: str, what: str, unless: str | None = None) -> None:
        """Report a column or a worksheet that was not read."""
        self.guesses.append(Guess(line, quote(title), f"Left out, as {what}", unless=unless, omitted=title))

    def add(self, entry: RosterEntry) -> None:
        entry.section = self.section
        self.entries.append(entry)

    def begin(self, section: Section, line: int, text: str) -> None:
        """Start a section. A heading after a hidden section may be its subheading, so it usually stays hidden."""
        was, unknown = self.section, section == Section(sure=False) and not self.section_is_empty
        if was.side is Side.ENEMIES and (section.reserves or unknown):  # it may be a later wave
            section = Section(hidden=True, sure=False)
        if not section.sure:
            why = _HIDING_HEADING if section.hidden else "Taken for a title or a heading"
            self.guesses.append(Guess(line, quote(text), why) if section.side else omission(line, text, why))
            side = section.side or (was.side if was.side is Side.ENEMIES or self.section_is_empty else None)
            section = replace(section, side=side)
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
        """Build the roster, or raise RosterError with its first few problems."""
        kept, players = [], Counter[tuple[str | None, str]]()
        for entry in self.entries:
            why = entry.section.left_out or entry.left_out
            who = self._identity(entry)
            players[who] += not why and entry.stated_side is Side.PLAYERS and entry.count is None
            if why := why or "a repeat" * (players[who] > 1 and entry.count is None):
                whole = entry.name
                with suppress(RosterError):
                    whole = list_line(entry.to_spec([]))
                self.guesses.append(omission(entry.line, entry.name, f"Left out, as {why}", whole))
            else:
                kept.append(entry)
        if len(kept) > limits.COMBATANTS:
            raise RosterError(TOO_LONG)
        self._apply_secrecy_remarks(kept)
        _flag_names(kept)
        specs, any_side = [], any(entry.stated_side is Side.PLAYERS for entry in kept)
        by_name = any(entry.side for entry in kept)
        usual = set.intersection(*(entry.marks for entry in kept)) if kept[1:] else set()
        name_counts = Counter(self._identity(entry) for entry in kept if entry.count is None)
        # A bare name repeated under a secret heading may only say which of the combatants above is hidden.
        declared_hidden = {self._identity(entry) for entry in kept if entry.section.hidden and entry.bare}
        for entry in kept:
            if entry.count is None and name_counts[self._identity(entry)] > 1:
                entry.numbered = True
                entry.secret |= self._identity(entry) in declared_hidden
                entry.guess(entry.name, "Numbered, as the name comes more than once")
            if entry.marks - usual and not entry.hidden:
                entry.guess(entry.name, "Marked unlike the others, which was not taken to mean anything")
            if (entry.count or 0) > 1 and entry.stated_side is Side.PLAYERS and not entry.side:
                entry.guess(entry.name, "Taken for players, though they have a count")
            if not entry.stated_side and (by_name or (any_side and entry.bare)):
                entry.guess(entry.name, "Taken for enemies, as they have no side or owner")
            with self.collect_errors():
                specs.append(entry.to_spec(self.notes))
            self.guesses += entry.guesses
        guesses = sorted(dict.fromkeys(self.guesses), key=lambda guess: guess.line)
        if self.problems or not specs:
            lines = self.problems or [_NOBODY, *(f"Line {g.line}: {g.text}. {g.why}." for g in guesses if g.line)]
            raise RosterError("\n".join(lines[:MAX_PROBLEMS]))
        events = defaultdict(list)
        for line, title in self.events.items():
            events[title].append(line)
        return Roster(
            tuple(specs),
            tuple(guesses),
            tuple(dict.fromkeys(self.ignored)),
            tuple(self.notes),
            self.text,
            tuple(entry.calling for entry in kept),
            tuple(self.comments),
            tuple(SignUpEvent(title, tuple(lines)) for title, lines in events.items()) if len(events) > 1 else (),
        )

    def _identity(self, entry: RosterEntry) -> tuple[str | None, str]:
        return self.events.get(entry.line), fold(entry.name)

    def _apply_secrecy_remarks(self, entries: list[RosterEntry]) -> None:
        """Apply a remark such as "these stay hidden" to the entries that it names, or else to all non-players."""
        others = [entry for entry in entries if entry.stated_side is not Side.PLAYERS and not entry.visible]
        stems = [(entry, re.findall(r"[^\W\d]{4,}|^\w+$", entry.name.casefold())) for entry in others]
        for text in dict.fromkeys(self.secrets):
            content = text[:MAX_COMMENT].casefold()
            named = [entry for entry, parts in stems if any(part[: max(3, len(part) - 1)] in content for part in parts)]
            for entry in others if not named or _EVERYONE.search(content) else named:
                if not entry.hidden:
                    entry.secret = True
                    entry.guess(entry.name, "Hidden, as a secret on another line may cover it")


def _flag_names(entries: list[RosterEntry]) -> None:
    """Flag names that may contain a secret or a number."""
    endings = [_ENDS_IN_NUMBER.fullmatch(entry.name) for entry in entries]
    series = defaultdict(set)
    for found in filter(None, endings):
        series[fold(found["stem"])].add(int(found["number"]))
    for entry, ending in zip(entries, endings, strict=True):
        if words.is_secret(entry.name) and not (entry.hidden or entry.visible):
            entry.guess(entry.name, "Not hidden unless it says so, though the name may mark a secret")
        name = ending["stem"] if ending and _only_numbers(entry, ending, series[fold(ending["stem"])]) else entry.name
        if _NUMERIC.search(name) and not entry.exact:
            entry.guess(entry.name, "Kept in the name, though it may be a count, a health or a bonus")


def _only_numbers(entry: RosterEntry, ending: re.Match[str], series: set[int]) -> bool:
    """Tell whether a name's last number is one of a series from 1, or else can be neither a health nor a count."""
    if series.issuperset(range(1, max(int(ending["number"]), 2) + 1)):
        return True
    may_count = ending["gap"] == " " and entry.stated_side is not Side.PLAYERS and "count" not in entry.numbers
    return bool({"health", "max"} & set(entry.numbers)) and not may_count
