"""A roster as it is typed in a chat: headings, bullets and a combatant or a few on each line."""

import re
from dataclasses import dataclass, replace

from bot.rosters import values
from bot.rosters import vocabulary as words
from bot.rosters.details import only_details, read_entries
from bot.rosters.entry import Entry
from bot.rosters.errors import bad_line, quote
from bot.rosters.findings import Findings
from bot.rosters.headings import Section, section_headed
from bot.rosters.text import clean, key, without_markdown
from bot.rules.core.state import Side

MAX_LINE = 30_000

_BULLET = re.compile(
    r"(?:[-*+–—] |[-–*](?=[^\W\d_]|\d+ ?[x×])|[•◦▪●‣·] ?|\(?\d{1,3}[.)](?!\d) ?|\d{1,3} - |#\d{1,3}[.:)]?(?: -)? )"
    r"(?:\[[ xX]\] )?"
)
_TABBED_BULLET = re.compile(r"^(\s*+(?:[-*•]|\d+[.)]))\t")
_EMPHASISED = re.compile(r"[*_]{1,5}[^*_ ][^*]*[*_]{1,5}|[-=~]{2}.+[-=]{2}|\[[^\[\]]+\]")
_DECORATION = re.compile(r"[-=_*~#>`|:─-╿\s]*")
_COUNT = r"\d ?[x×]\b|(?:\bx|×) ?\d"
_STAT_BLOCK = re.compile(
    r"(?:cr|challenge|speed|size|alignment|xp|level|initiative|hd|hit dice|move|morale)(?: ?:| [-+]?\d)|senses\b|"
    rf"languages\b|(?:tiny|small|medium|large|huge|gargantuan) (?:{'|'.join(words.CREATURES)})\b.*, (?-i:[a-z]{{3}})",
    re.I,
)
_SENTENCE = re.compile(
    r"(?i)\b(?:please|pls|thanks|thank|bring|remember|let's|don't|see you|good luck|have fun|tonight|tomorrow|"
    r"everyone|(?-i:is|are|will|be|we|you|your|if|at|starts?))\b|^(?:we|i|i'm|i'll) |https?:|\d ?[ap]m\b|\d:\d\d|[!?]$"
)


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    bullet: bool = False
    titled: bool = False  # it starts with # or ends with a colon
    emphasised: bool = False
    indent: int = 0
    spoiler: bool = False
    inline: bool = False  # it shares its line with a heading

    @property
    def section(self) -> Section | None:
        """What the line announces, if it is a known heading."""
        bold = self.emphasised and not self.bullet and key(self.text) != "ally" and not words.is_secret(self.text)
        found = section_headed(self.text, marked=self.titled or bold)
        listed = not self.titled and (self.inline or (self.bullet and found and not (found.side and found.sure)))
        return None if listed else found

    @property
    def plain(self) -> bool:
        """Whether the line has no bullet, count or detail to show that it is a combatant."""
        return not self.bullet and not re.search(rf"(?i)<@|\d ?hp\b|\bhp:? ?\d|{_COUNT}", self.text)

    def describes(self, above: "Line") -> bool:
        """Tell whether the line adds details to one above, rather than being the next entry with no name."""
        beneath = self.indent > above.indent or self.number == above.number or self.bullet != above.bullet
        labelled = not self.bullet and bool(re.match(r"[\w ]+:|[A-Za-z ]+ \d", self.text))
        return bool(_STAT_BLOCK.match(self.text)) or ((beneath or labelled) and only_details(self.text))


def is_sentence(text: str) -> bool:
    """Tell whether the words before any comma or bracket are prose rather than a name."""
    start = re.split(r"[,(\[]|: | [-–—] ", text)[0]
    return len(start.split()) > 1 and bool(_SENTENCE.search(start) or (start.count(" ") > 2 and text.endswith(".")))


def starts_list(numbered: list[tuple[int, str]]) -> bool:
    """Tell whether the lines above a table hold combatants of their own, and not only titles."""
    lines = _parse(numbered)
    return any(not line.plain for line in lines) or any((s := line.section) and s.side for line in lines[:-1])


def read_chat(numbered: list[tuple[int, str]], findings: Findings) -> None:
    """Read numbered lines as a list."""
    lines = _parse(numbered)
    first = key(lines[0].text) if len(lines) > 1 and lines[0].plain else ""
    if words.field_named(first) in ("name", "creature", "player") and first not in words.NAMES_TOO - {"monster"}:
        lines[0] = replace(lines[0], titled=True)
    reader = _ListReader(findings, _count_titles(lines))
    for place, line in enumerate(lines):
        with findings.carrying_on():
            reader.read(place, line, lines[place + 1] if place + 1 < len(lines) else None)


def _parse(numbered: list[tuple[int, str]]) -> list[Line]:
    """Take the marks off each line, and cut "Players: Ana, Bo" into its heading and the rest."""
    lines, in_spoiler = [], False
    for number, raw in numbered:
        if len(raw) > MAX_LINE:
            raise bad_line(number, raw, "is too long. Put one combatant on each line.")
        spoiler, in_spoiler = in_spoiler or "||" in raw, in_spoiler != bool(raw.count("||") % 2)
        text = "\t".join(filter(None, map(clean, _TABBED_BULLET.sub(r"\1 ", raw).replace("||", "").split("\t"))))
        if _DECORATION.fullmatch(text):
            continue
        text, hashed = re.subn(r"^(?:#{1,6}(?![\d#]) ?|-# |// ?)", "", text.lstrip("> ").replace("\n", " "))
        emphasised, text = bool(_EMPHASISED.fullmatch(text)), without_markdown(text)
        bullet = _BULLET.match(text)
        text = text[bullet.end() if bullet else 0 :].strip()
        indent, titled = len(raw) - len(raw.lstrip("> \t\xa0")), bool(hashed) or text.endswith(":")
        head, _, rest = (part.strip() for part in text.partition(":"))
        named = rest and not only_details(rest) and values.yes_or_no(rest) is None and not only_details(head + ": 1")
        section = section_headed(head, marked=True) if named and not re.search(r"[,<]|\w \(\D", head) else None
        if section or (named and head.replace(" ", "").isalpha() and re.search(_COUNT, rest.split(",")[0])):
            lines += [Line(number, head, titled=True, inline=True), Line(number, rest, spoiler=spoiler, inline=True)]
        elif text.strip(":"):
            lines.append(Line(number, text.removesuffix(":"), bool(bullet), titled, emphasised, indent, spoiler))
    return lines


def _count_titles(lines: list[Line]) -> int:
    """Count the plain lines at the top that the bullets or headings below show to be no combatants."""
    start = next((place for place, line in enumerate(lines) if line.section or not line.plain), len(lines))
    if start in (0, len(lines)) or lines[start].describes(lines[start - 1]):
        return 0
    if (section := lines[start].section) is None:
        return int(start == 1 and lines[start].bullet)
    if any((later := line.section) and later.side is Side.PLAYERS for line in lines):
        return start
    title = lines[0].titled or lines[0].emphasised or re.search(r" [a-z]", lines[0].text)
    return int(bool(title and section.side and "," not in lines[0].text))


class _ListReader:
    """Follows the headings down a list."""

    def __init__(self, findings: Findings, titles: int) -> None:
        self.findings, self.titles = findings, titles
        self.previous: tuple[Line, Entry] | None = None  # the last one named in this section
        self.resumed: Section | None = None  # what holds again after a note
        self.in_block = False  # within a stat block, whose other lines name nobody

    def read(self, place: int, line: Line, following: Line | None) -> None:
        """Read one line; the next one tells a bold name from a bold heading."""
        findings, above = self.findings, self.previous
        described = following is not None and following.describes(line) and not only_details(line.text)
        heads = following is not None and (following.bullet or bool(following.section)) and not described
        bold_heading = line.emphasised and line.plain and heads and (above is None or above[0].bullet)
        if above and line.describes(above[0]) and not findings.section.left_out:
            self._describe(line, above[1])
        elif section := line.section:
            self._begin(replace(section, hidden=True, sure=False) if line.spoiler else section, line)
        elif place < self.titles and (line.titled or line.emphasised) and following and following.section:
            findings.notes.append(f"Line {line.number} was skipped as a title: {quote(line.text)}.")
        elif place < self.titles and not words.is_secret(line.text):
            findings.leave_out(line.number, line.text, "a title")
        elif place < self.titles or (line.titled and not described) or bold_heading:
            self._begin(Section(hidden=line.spoiler or words.is_secret(line.text), sure=False), line)
        elif findings.section.left_out and not (described and self.resumed):
            findings.leave_out(line.number, line.text, findings.section.left_out)
            if line.inline and self.resumed:
                findings.section = self.resumed
        elif not described and self._is_remark(line):
            findings.leave_out(line.number, line.text, "a remark" + ", or details with no name" * (not line.plain))
        else:
            if findings.section.left_out and self.resumed:
                findings.section = self.resumed
            self._enlist(line)

    def _begin(self, section: Section, line: Line) -> None:
        if not self.findings.section.left_out:
            self.resumed = self.findings.section
        self.findings.begin(section, line.number, line.text)
        self.previous, self.in_block = None, False

    def _is_remark(self, line: Line) -> bool:
        if self.in_block or only_details(line.text) or (is_sentence(line.text) and "hp" not in line.text.lower()):
            return True
        if self.previous is None or not self.previous[0].bullet:
            return False
        above = self.previous[0]
        nested = line.indent > above.indent + 1 and line.text[:1].islower() and not above.text[:1].islower()
        return line.plain or nested

    def _describe(self, line: Line, entry: Entry) -> None:
        if _STAT_BLOCK.match(line.text):
            self.in_block = True
            self.findings.leave_out(line.number, line.text, "a part of a stat block")
        else:
            for other in read_entries(line.text, line.number, None, single=True, current=entry):
                self.findings.leave_out(line.number, other.name, "a remark")
        if line.spoiler:
            entry.hide(f"||{line.text}||")

    def _enlist(self, line: Line) -> None:
        side = self.findings.section.side
        entries = read_entries(line.text, line.number, side, single=line.bullet, current=None)
        for entry in entries:
            self.findings.add(entry)
            lower = len(re.findall(r" (?!(?:of|the|de|la|le|von|van|der)\b)[a-z]", entry.name))
            if line.spoiler:
                entry.hide(f"||{entry.name}||")
            if entry.bare and entry.name[:1].isupper() and lower > (0 if side is Side.PLAYERS else 2):
                entry.guess(entry.name, "Taken for a name, though it may be a remark")
            elif len(entries) == 2 and entry is entries[1] and entry.bare and side is not Side.ENEMIES:
                if not line.inline and (self.previous or len(self.findings.text.splitlines()) > 2):
                    entry.guess(entry.name, "Taken for a combatant of its own")
        if words.is_secret(line.text) and not any(entry.hidden or entry.guesses for entry in entries):
            self.findings.guess(line.number, line.text, "Not hidden, though this may mark a secret")
        if entries:
            self.previous, self.in_block = (line, entries[-1]), False
