"""A roster as it is typed in a chat: headings, bullets and a combatant or a few on each line."""

import re
from dataclasses import dataclass, replace

from bot.rosters.details import only_details, read_entries
from bot.rosters.draft import Draft
from bot.rosters.errors import RosterError
from bot.rosters.roster import TOO_LONG, Findings, bad_line
from bot.rosters.text import clean, key, without_markdown
from bot.rosters.vocabulary import field_named, side_headed
from bot.rules.core import limits
from bot.rules.core.state import Side

MAX_LINE = 30_000

_BULLET = re.compile(
    r"(?:[-*+–—] |[-–*](?=[^\W\d_]|\d+ ?[x×])|[•◦▪●‣·] ?|\(?\d{1,3}[.)](?!\d) ?|\d{1,3} - )(?:\[[ xX]\] )?"
)
_TABBED_BULLET = re.compile(r"^(\s*+(?:[-*•]|\d+[.)]))\t")
_EMPHASISED = re.compile(r"[*_]{1,5}[^*_ ][^*]*[*_]{1,5}|[-=~]{2}.+[-=~]{2}|\[[^\[\]]+\]")
_DECORATION = re.compile(r"[-=_*~#>`─-╿\s]*")
_VERSUS = frozenset({"vs", "versus"})
_REMARKS = frozenset({"note", "notes", "loot", "reminder", "reminders", "rules"})


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    bullet: bool
    titled: bool  # it starts with # or ends with a colon
    emphasised: bool
    indent: int

    @property
    def side(self) -> Side | None:
        """The side that the line announces, if it is only a heading."""
        return side_headed(self.text, marked=self.titled or (self.emphasised and not self.bullet))

    @property
    def plain(self) -> bool:
        """Whether the line has no bullet, count or detail to show that it is a combatant."""
        return not self.bullet and not re.search(r"(?i)<@|\d ?(?:hp|[x×])\b|(?:\bhp:?|\bx|×) ?\d", self.text)

    def describes(self, above: "Line") -> bool:
        """Tell whether the line adds details to one above, rather than being the next entry with no name."""
        beneath = self.indent > above.indent or self.number == above.number or self.bullet != above.bullet
        labelled = not self.bullet and bool(re.match(r"[\w ]+:", self.text))
        return (beneath or labelled) and only_details(self.text)

    def remarks_on(self, above: "Line") -> bool:
        """Tell whether the line is a sub-bullet in lower case, below a name that is not."""
        nested = self.bullet and above.bullet and self.indent > above.indent + 1
        return nested and self.text[:1].islower() and not above.text[:1].islower()


def read_chat(numbered: list[tuple[int, str]], findings: Findings, side: Side | None = None) -> None:
    """Read numbered lines as a list. `side` holds until a heading names another."""
    lines = [part for number, text in numbered for part in _parse(number, text)]
    if len(lines) > 1 and lines[0].plain and field_named(lines[0].text) in ("name", "creature", "player"):
        lines[0] = replace(lines[0], titled=True)
    reader = _ListReader(findings, side)
    titles = _count_titles(lines)
    for line in lines[:titles]:
        findings.skip(line.number, line.text, "a title")
    for place in range(titles, len(lines)):
        reader.read(lines[place], lines[place + 1] if place + 1 < len(lines) else None)
    for draft, heading in reader.drafts:
        draft.finish(findings, heading)


def _parse(number: int, raw: str) -> list[Line]:
    """Take the marks off a line, and cut "Players: Ana, Bo" into its heading and the rest."""
    if len(raw) > MAX_LINE:
        raise bad_line(number, raw, "is too long. Put one combatant on each line.")
    text = "\t".join(filter(None, map(clean, re.split(r"\t+", _TABBED_BULLET.sub(r"\1 ", raw)))))
    if _DECORATION.fullmatch(text):
        return []
    indent = len(raw) - len(raw.lstrip("> \t\xa0"))
    text = text.lstrip("> ")
    hashed = re.match(r"#{1,6}(?!\d) ?|-# |// ?", text)
    text = text[hashed.end() :] if hashed else text
    emphasised = bool(_EMPHASISED.fullmatch(text))
    text = without_markdown(text)
    bullet = _BULLET.match(text)
    text = text[bullet.end() if bullet else 0 :].strip()
    head, _, rest = text.partition(":")
    if rest.strip() and (side_headed(head, marked=True) or key(head) in _REMARKS) and not only_details(rest.strip()):
        return [Line(number, head, False, True, False, 0), Line(number, rest.strip(), False, False, False, 0)]
    titled = bool(hashed) or text.endswith(":")
    return [Line(number, text.removesuffix(":"), bool(bullet), titled, emphasised, indent)] if text else []


def _count_titles(lines: list[Line]) -> int:
    """Count the plain lines at the top that the bullets or headings below show to be no combatants."""
    start = next((place for place, line in enumerate(lines) if line.side or not line.plain), len(lines))
    if start == len(lines) or only_details(lines[start].text) or not (lines[start].side or lines[start].bullet):
        return 0
    if any(line.side is Side.PLAYERS for line in lines) or (start == 1 and any(line.bullet for line in lines)):
        return start
    for line in lines[:start]:
        if not (line.titled or line.emphasised):
            raise bad_line(line.number, line.text, 'may be a title or a name. Put "Players:" above it, or # before it.')
    return start


def _refuse_shared_details(heading: Line) -> None:
    """Refuse "Enemies (hidden)", rather than lose what the brackets say."""
    if any(map(only_details, re.findall(r"[(\[]([^()\[\]]+)", heading.text))):
        raise bad_line(heading.number, heading.text, "has details in a heading. Write them after each name.")


class _ListReader:
    """Follows the headings down a list."""

    def __init__(self, findings: Findings, side: Side | None) -> None:
        self.findings = findings
        self.side = side
        self.drafts: list[tuple[Draft, Side | None]] = []
        self.previous: Draft | None = None
        self.named_on: Line | None = None
        self.bulleted = False
        self.in_remarks = False

    def read(self, line: Line, following: Line | None) -> None:
        """Read one line; the next one tells a bold name from a bold heading."""
        described = following is not None and following.describes(line)
        heads_list = following is not None and (following.bullet or bool(following.side)) and not described
        if line.side:
            _refuse_shared_details(line)
            self._begin(line.side)
        elif line.titled and key(line.text) in _REMARKS:
            self.in_remarks = True
        elif (line.titled and not described) or (
            line.emphasised and line.plain and heads_list and not self._bold_names
        ):
            self._other_heading(line)
        elif self.in_remarks:
            self.findings.skip(line.number, line.text, "a note")
        elif only_details(line.text):
            self._describe(line)
        else:
            self._enlist(line, described)

    @property
    def _bold_names(self) -> bool:
        """Whether this section's names stand without bullets, so that a bold line is one more of them."""
        return self.previous is not None and not self.bulleted

    def _begin(self, side: Side | None) -> None:
        """Start a section."""
        self.side, self.previous, self.bulleted, self.in_remarks = side, None, False, False

    def _other_heading(self, line: Line) -> None:
        """Pass a heading such as "Wave 2", unless it leaves the side in doubt."""
        if self.side is Side.PLAYERS:
            raise bad_line(line.number, line.text, 'does not say which side follows. Write "Players:" or "Enemies:".')
        self.findings.skip(line.number, line.text, "a heading")
        self._begin(self.side)

    def _describe(self, line: Line) -> None:
        """Give a line of details to the combatant above it."""
        if self.previous is None or self.named_on is None or not line.describes(self.named_on):
            raise bad_line(line.number, line.text, "has no name. Start the line with the combatant's name.")
        self._add(line, self.previous)

    def _enlist(self, line: Line, described: bool) -> None:
        """Read a line of names."""
        cells = re.split(r"[,;\t|]", line.text, maxsplit=20)
        if len(cells) > 1 and any(field_named(cell) in ("health", "max", "side") for cell in cells):
            raise bad_line(line.number, line.text, "looks like a header, but has no Name column. Add or rename one.")
        if line.plain and not described and (self.bulleted or line.text.endswith(("!", "?"))):
            raise bad_line(line.number, line.text, "may not be a combatant. Give it a bullet if it is, or delete it.")
        if key(line.text) in _VERSUS:
            raise bad_line(line.number, line.text, 'does not say which side is which. Write "Players:" and "Enemies:".')
        if self.named_on is not None and line.remarks_on(self.named_on):
            raise bad_line(line.number, line.text, "may be a remark on the line above. Delete it, or do not indent it.")
        self.bulleted, self.named_on = line.bullet, line
        self._add(line, None)

    def _add(self, line: Line, previous: Draft | None) -> None:
        """Keep the combatants on a line."""
        single = line.bullet or previous is not None
        for draft in read_entries(line.text, line.number, single=single, previous=previous):
            self.drafts.append((draft, self.side))
            self.previous = draft
            if len(self.drafts) > limits.COMBATANTS:
                raise RosterError(TOO_LONG)
