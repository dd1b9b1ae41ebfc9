"""One combatant, put together from the cells of a row or the details on a line."""

import re
from dataclasses import dataclass, field
from typing import TypeVar

from bot.rosters import values
from bot.rosters.roster import Findings, bad_line, quote
from bot.rosters.text import unguard_cells
from bot.rosters.vocabulary import SAVES, SHEET, STATS, TRAIT_LISTS, field_named
from bot.rules.core.recruit import Recruit
from bot.rules.core.state import Side

MAX_VALUE = 1_000

_Value = TypeVar("_Value", int, str)

_HEALTH_UNIT = r"hp\b|hit points?|health|hearts?|[♥❤]\ufe0f?"
# Each number's name in a refusal, and the unit that may stand beside it.
_NUMBERS = {
    "health": ("health", _HEALTH_UNIT),
    "current": ("health", _HEALTH_UNIT),
    "max": ("health", _HEALTH_UNIT),
    "count": ("count", "^[x×]|[x×]$"),
    "attacks": ("number of attacks", "attacks?$"),
}
_MODIFIERS = frozenset({"ac", "bonus", "points", *STATS, *SAVES})
_ABILITY_SCORES = range(8, 21)
_PAIR = re.compile(r"([^\W\d_]+) ?[=:]? ?([-+]?\d+(?:\.0+)?)(?:[,;/\s]+|$)")
_COUNT_FIRST = re.compile(r"(?P<count>\d{1,9}) ?(?:[xX] |× ?|x(?=[A-Z]))(?P<name>\S.*)")
_COUNT_LAST = re.compile(r"(?P<name>.*?\S)(?: \(?x ?| \(?X| ?\(?[×*] ?)(?P<count>\d{1,9})\)?")


def split_count(name: str) -> tuple[str, str]:
    """Take the count out of "3x Rat" or "Wolf x2"; it is empty if the name has none."""
    found = _COUNT_FIRST.fullmatch(name) or _COUNT_LAST.fullmatch(name)
    return (found["name"], found["count"]) if found else (name, "")


def tidy(name: str, text: str) -> str:
    """Return the usual spelling of a text field's value."""
    if values.is_blank(text):
        return ""
    if name == "type" or name in TRAIT_LISTS:
        return values.traits(text)
    flat = text.replace("\n", " ")
    if name in _MODIFIERS or name == "damage":
        whole = values.whole_number(flat)
        return values.plain_signs(flat) if whole is None else str(whole)
    return _pairs(values.plain_signs(flat)) if name in ("stats", "saves") else flat


def _pairs(text: str) -> str:
    """Respell "STR +3; Con: 1" as "str=3, con=1". Anything else is left for the rules to judge."""
    pairs = [(field_named(word), values.whole_number(amount)) for word, amount in _PAIR.findall(text)]
    if _PAIR.sub("", text) or any(name not in STATS + SAVES or amount is None for name, amount in pairs):
        return text
    return ", ".join(f"{name}={amount}" for name, amount in pairs)


@dataclass
class Draft:
    line: int
    name: str
    side: Side | None = None
    numbers: dict[str, int] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)

    @property
    def bare(self) -> bool:
        """Whether nothing but the name is known."""
        return not (self.side or self.numbers or self.texts)

    def take(self, name: str, text: str, line: int) -> None:
        """Read the value of one field. A leading apostrophe keeps a text as it is, as in a spreadsheet."""
        if len(text) > MAX_VALUE:
            raise bad_line(line, text, "is too long. Shorten it.")
        if values.is_blank(text):
            return
        verbatim = text.startswith("'")
        text = unguard_cells(text).removeprefix("'")
        if name == "side":
            self._take_side(text, line)
        elif name == "owner":
            if not values.is_game_master(text):
                self._keep(self.numbers, name, values.owner(text, line), text, line)
        elif name == "hidden":
            self._take_hidden(text, line)
        elif name in _NUMBERS:
            self._take_number(name, text, line)
        elif value := text if verbatim else tidy(name, text):
            if name in TRAIT_LISTS and name in self.texts:
                value = f"{self.texts.pop(name)}, {value}"
            self._keep(self.texts, name, value, text, line)
            if name in STATS and text.isdecimal() and int(text) in _ABILITY_SCORES:
                advice = f"looks like an ability score. Write its modifier instead, or +{text} if it is one."
                self.doubts.setdefault("stats", str(bad_line(line, text, advice)))

    def _take_side(self, text: str, line: int) -> None:
        """Read the side."""
        side = values.side(text, line)
        if self.side not in (None, side):
            raise bad_line(line, text, f"puts {quote(self.name)} on both sides. Keep one.")
        self.side = side

    def _take_hidden(self, text: str, line: int) -> None:
        """Read whether the combatant is hidden."""
        ticked = values.yes_or_no(text)
        if ticked is None:
            raise bad_line(line, text, "does not say whether the combatant is hidden. Write yes or no.")
        self._keep(self.numbers, "hidden", int(ticked), text, line)

    def _take_number(self, name: str, text: str, line: int) -> None:
        """Read a number, or the two of a health such as "3/4"."""
        what, unit = _NUMBERS[name]
        if name == "attacks" and text.startswith("+"):
            raise bad_line(line, text, "looks like a bonus to hit. Head that column Bonus, or drop the plus sign.")
        if what == "health" and (both := re.fullmatch(r"(\d+) ?/ ?(\d+[^/]*)", text)):
            self._take_number("current", both[1], line)
            self._take_number("max", both[2], line)
        else:
            self._keep(self.numbers, name, values.number(text, what, line, unit), text, line)

    def _keep(self, known: dict[str, _Value], name: str, value: _Value, text: str, line: int) -> None:
        """Store a value, unless another one was given for the same field."""
        if known.setdefault(name, value) != value:
            raise bad_line(line, text, f"disagrees with the {name} already given for {quote(self.name)}. Keep one.")

    def finish(self, findings: Findings, heading: Side | None) -> None:
        """Add the recruit, on the heading's side unless it has its own."""
        count = self.numbers.get("count")
        findings.doubts = self.doubts | findings.doubts
        findings.add(
            Recruit(
                name=self.name,
                side=self.side or heading,
                owner=self.numbers.get("owner"),
                health=self._health(findings),
                count=None if count == 1 else count,
                attacks=self.numbers.get("attacks"),
                type=self.texts.get("type"),
                weak=self.texts.get("weak"),
                resist=self.texts.get("resist"),
                immune=self.texts.get("immune"),
                hidden=bool(self.numbers.get("hidden")),
                sheet=self._sheet(),
                line=self.line,
            )
        )

    def _health(self, findings: Findings) -> int | None:
        """Return the full health, saying so where a lower present one was given too."""
        given = [self.numbers[name] for name in ("max", "health", "current") if name in self.numbers]
        if not given:
            return None
        if max(given) > given[0]:
            raise bad_line(self.line, str(max(given)), f"is above the full health of {given[0]}. Correct one of them.")
        if min(given) < given[0]:
            findings.notes.append(
                f"Line {self.line}: {quote(self.name)} starts at full health, {given[0]}, not {min(given)}. "
                "/combatant edit can lower it."
            )
        return given[0]

    def _sheet(self) -> dict[str, str]:
        """Return the sheet, with single stats and saves folded into their lists."""
        sheet = {name: self.texts[name] for name in SHEET if name in self.texts}
        for name, parts in (("stats", STATS), ("saves", SAVES)):
            if pairs := [f"{part}={self.texts[part]}" for part in parts if part in self.texts]:
                sheet[name] = ", ".join(filter(None, [sheet.get(name), *pairs]))
        return sheet
