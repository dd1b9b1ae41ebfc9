"""A roster as it is typed in a chat: headings, bullets and a combatant or a few on each line."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from bot.rosters import values, words
from bot.rosters.builder import RosterBuilder
from bot.rosters.chat_line import PLURAL, character_first, only_details, read_entries, share_secrecy
from bot.rosters.editable_list import MASKED
from bot.rosters.entry import MAY_BE_REMARK, RosterEntry, small_words
from bot.rosters.errors import quote
from bot.rosters.words import BRACKETED, NOTE, Section, clean, key, section_headed, without_markdown
from bot.rules.core.state import Side

_BULLET = re.compile(
    r"(?:[-*+–—] |[-–*](?=[^\W\d_]|\d+ ?[x×])|[•◦▪●‣·] ?|\(?\d{1,3}[.)](?!\d) ?|\d{1,3} - |#\d{1,3}[.:)]?(?: -)? )"
    r"(?:\[[ xX]\] )?"
)
_TABBED_BULLET = re.compile(r"^(\s*+(?:[-*•]|\d+[.)]))\t")
_EMPHASISED = re.compile(r"[*_]{1,5}[^*_ ][^*]*[*_]{1,5}|[-=~]{2}.+[-=]{2}|\[[^\[\]]+\]")
_DECORATION = re.compile(r"[-=_*~#>`|:─-╿\s]*")
_COUNT = r"\d ?[x×]\b|(?:\bx|×) ?\d"
_OCCASION = re.compile(r"(?i)\b(?:fight|battle|encounter|session)[ \d]*$")
_HEADING_WORDS = re.compile(r"[A-Z]\w+(?: \d+| wave| boss)?(?: \(.*\))?")
_DETAILED = re.compile(rf"(?i)<@|\d ?hp\b|\bhp:? ?\d|{_COUNT}")
_SIZE = rf"(?:tiny|small|medium|large|huge|gargantuan) (?:{'|'.join(words.CREATURES)})"
_STAT_BLOCK = re.compile(
    r"(?:cr|challenge|speed|size|alignment|xp|level|initiative|hd|hit dice|move|morale)(?: ?:| [-+]?\d)|"
    r"(?:attack|melee|ranged|special|saving throws) ?:|str\W+dex\W+con|\d+ \([-+−]\d|"
    r"(?:senses|languages|skills|condition immunities) |"
    rf"{_SIZE}\b.*, (?-i:[a-z]{{3}})",
    re.I,
)
_THEN = re.compile(rf"(?:^|[,;.]? )(?i:(?:and )?({words.THEN}))[,:]? (?:the |an? )?(?=[A-Z\d][^)]*(?:\(|$))")
_SENTENCE = re.compile(
    r"(?i)\b(?:please|pls|thanks|thank|bring|remember|let's|don't|see you|good luck|have fun|tonight|tomorrow|"
    r"everyone|(?-i:is|are|will|be|we|you|your|if|at|starts?))\b|^(?:we|i|i'm|i'll) |https?:|\d ?[ap]m\b|\d:\d\d|[!?]$|"
    r"^(?:the )?(?:last|first|rest|others?|these|those|both|all)\b.*\b(?:hidden|secret)$"
)


@dataclass(frozen=True)
class ChatLine:
    number: int
    text: str
    bullet: bool = False
    titled: bool = False  # it starts with # or ends with a colon
    emphasised: bool = False
    indent: int = 0
    spoiler: str = ""  # the text between ||bars||
    inline: bool = False  # it shares its line with a heading
    apart: bool = False  # it follows a blank line or a rule

    @cached_property
    def section(self) -> Section | None:
        """The section that the line starts, if it is a known heading."""
        if re.match(MASKED, self.text):
            return None
        bold = self.emphasised and not self.bullet and key(self.text) != "ally" and not words.is_secret(self.text)
        found = section_headed(self.text, marked=self.titled or bold)
        certain = found and (found.hidden or (found.side and found.sure))
        listed = self.inline or (self.bullet and not certain)
        return None if listed and not self.titled else found

    @property
    def plain(self) -> bool:
        """Whether the line has no bullet, count or detail to show that it is a combatant."""
        return not self.bullet and not _DETAILED.search(self.text)

    def is_under(self, above: "ChatLine") -> bool:
        """Tell whether the line above looks like its heading, by indent, bullet or emphasis."""
        return self.indent > above.indent or self.bullet > above.bullet or self.emphasised < above.emphasised

    def describes(self, above: "ChatLine") -> bool:
        """Tell whether the line adds details to one above, rather than being the next entry with no name."""
        beneath = self.indent > above.indent or self.number == above.number or self.bullet != above.bullet
        labelled = bool(re.match(r"[\w ]+:|[A-Za-z ]+ \d|\d+ ?(?!x)[A-Za-z]", self.text))
        return bool(_STAT_BLOCK.match(self.text)) or ((beneath or labelled) and only_details(self.text))


def is_sentence(text: str) -> bool:
    """Tell whether the words before any comma or bracket are prose rather than a name."""
    start = re.split(r"[,(\[]|: | [-–—] | \d+ ?hp", text)[0]
    return " " in start and bool(_SENTENCE.search(start) or (start.count(" ") > 2 and text.endswith(".")))


def starts_list(numbered: list[tuple[int, str]]) -> bool:
    """Tell whether the lines above a table hold combatants of their own, and not only titles."""
    lines = _parse(numbered)
    return any(not line.plain for line in lines) or any((s := line.section) and s.side for line in lines[:-1])


def read_chat(numbered: list[tuple[int, str]], builder: RosterBuilder) -> None:
    lines = _parse(numbered)
    first = key(lines[0].text) if len(lines) > 1 and lines[0].plain else ""
    if words.field_named(first) in ("name", "creature", "player") and first not in words.NAMES_TOO - {"monster"}:
        lines[0] = replace(lines[0], titled=True)
    reader = _ListReader(builder, _count_titles(lines))
    for place, line in enumerate(lines):
        with builder.collect_errors():
            reader.read(place, line, lines[place + 1] if place + 1 < len(lines) else ChatLine(0, ""))


def _parse(numbered: list[tuple[int, str]]) -> list[ChatLine]:
    """Strip each line's markup, and split "Players: Ana, Bo" into a heading and a list."""
    lines, in_spoiler = [], False
    for number, raw in numbered:
        spoiler = "".join(raw.split("||")[not in_spoiler :: 2])
        in_spoiler ^= raw.count("||") % 2 == 1
        text = "\t".join(filter(None, map(clean, _TABBED_BULLET.sub(r"\1 ", raw).replace("||", "").split("\t"))))
        if _DECORATION.fullmatch(text):
            continue
        text, hashed = re.subn(r"^(?:#{1,6}(?![\d#]) ?|-# |// ?)", "", text.lstrip("> ").replace("\n", " "))
        emphasised, text = bool(_EMPHASISED.fullmatch(text)), without_markdown(text)
        bullet = _BULLET.match(text)
        text = text[bullet.end() if bullet else 0 :].strip()
        indent, titled = len(raw) - len(raw.lstrip("> \t\xa0")), bool(hashed) or text.endswith(":")
        text, *waves = _THEN.split(text)  # "Boar, then Wyvern" holds a heading
        head, rest = _cut_heading(text)
        named = rest and not only_details(rest) and values.yes_or_no(rest) is None
        section = section_headed(head, marked=True) if named and not re.search(r"[,<]", head) else None
        group = re.search(PLURAL, head) or key(head) in words.CREATURES or section
        listing = re.search(_COUNT, rest.split(",")[0]) or (group and re.match(r"\d+ \w|[A-Z].*, [A-Z\d]", rest))
        if (named and listing and (section or head.replace(" ", "").isalpha()) and not _STAT_BLOCK.match(text)) or (
            section and (section.side or section.left_out or not head.endswith(")"))
        ):
            lines += [ChatLine(number, head, titled=True), ChatLine(number, rest, spoiler=spoiler, inline=True)]
        elif text.strip(":"):
            line = ChatLine(number, text.removesuffix(":"), bool(bullet), titled, emphasised, indent, spoiler)
            lines.append(replace(line, apart=bool(lines) and number > lines[-1].number + 1))
        for word, names in zip(waves[::2], waves[1::2], strict=True):
            lines += [ChatLine(number, word, titled=True), ChatLine(number, names, spoiler=spoiler, inline=True)]
    return lines


def _cut_heading(text: str) -> tuple[str, str]:
    """Cut a line at its first colon, or at a dash after an unmistakable heading such as "Wave 2"."""
    head, *rest = re.split(r" [-–—] ", text, maxsplit=1)
    if rest and ":" not in text and section_headed(head, marked=False) and not words.SECRET.match(rest[0]):
        return head, rest[0]
    head, _, after = text.partition(":")
    return head.strip(), after.strip()


def _count_titles(lines: list[ChatLine]) -> int:
    """Count the plain lines at the top that are titles, judging by the bullets or headings below."""
    start = next((place for place, line in enumerate(lines) if line.section or not line.plain), 0)
    if not start or lines[start].describes(lines[start - 1]):
        return 0
    if lines[start].section and any((later := line.section) and later.side is Side.PLAYERS for line in lines):
        return start
    wordy = lines[start].section and re.fullmatch(r"[^,]* [a-z][^,]*", lines[0].text)
    return int(bool((start == 1 and (lines[1].bullet or wordy)) or _OCCASION.search(lines[0].text)))


@dataclass
class _ListReader:
    builder: RosterBuilder
    titles: int
    previous: tuple[ChatLine, RosterEntry] | None = None  # the last one named in this section
    neighbours: list[RosterEntry] = field(default_factory=list)  # all those on its line
    secret_line: ChatLine | None = None  # the last that hid someone, for as long as lines are nested under it
    before_note: Section | None = None
    in_block: bool = False  # within a stat block, whose other lines name nobody

    def read(self, place: int, line: ChatLine, following: ChatLine) -> None:
        """Read one line; the next one tells a bold name from a bold heading."""
        builder, above = self.builder, self.previous
        described = following.describes(line) and not only_details(line.text)
        heads = (following.bullet or following.section) and (above is None or above[0].bullet)
        heading = not described and (line.titled or (line.emphasised and line.plain and heads))
        last = bool(following.section or not following.text)
        nested = above and above[0].bullet and line.indent > above[0].indent + 1
        secret = bool(line.spoiler) or words.is_secret(line.text)
        aside = secret and BRACKETED.fullmatch(line.text) and (line.text[1].islower() or is_sentence(line.text[1:-1]))
        prose = bool(aside) or is_sentence(character_first(line.text, builder.section.side))
        loose = line.section and line.section.hidden and not (line.section.sure or line.titled)
        if above and loose and not (last or line.apart or line.emphasised or _HEADING_WORDS.fullmatch(line.text)):
            for entry in self.neighbours:  # it may be a remark on the line above as well as a heading
                entry.hide(line.text)
        if described and builder.section.left_out == NOTE and self.before_note:
            builder.section = self.before_note
        if above and line.describes(above[0]):
            self._describe(line, above[1])
        elif above and above[1].bare and described and re.fullmatch(_SIZE, line.text, re.I):
            builder.leave_out(line.number, line.text, "a creature's size and type")
        elif above and loose and last:
            builder.leave_out(line.number, line.text, "a remark")
        elif heading and place == 0 and following.section and not (secret or line.section):
            builder.notes.append(f"Line {line.number} was skipped as a title: {quote(line.text)}.")
        elif line.section or heading or place < self.titles:
            self.before_note = self.before_note if builder.section.left_out else builder.section
            section = line.section or Section(hidden=secret, sure=False)
            builder.begin(replace(section, hidden=True) if line.spoiler else section, line.number, line.text)
            self.previous, self.secret_line, self.in_block = None, None, False
        elif builder.section.left_out:
            builder.leave_out(line.number, line.text, builder.section.left_out)
            builder.section = self.before_note if line.inline and self.before_note else builder.section
        elif only_details(line.text):
            builder.leave_out(line.number, line.text, "it has no name")
        elif not described and (self.in_block or prose or (nested and line.text[:1].islower())):
            builder.leave_out(line.number, line.text, "a remark", harmless=self.in_block and prose)
        else:
            if above and line.apart and builder.section.side is Side.PLAYERS:
                builder.guess(line.number, line.text, "It follows a gap, so check the sides from here on")
                if re.search(_COUNT, line.text):
                    builder.section = Section(Side.ENEMIES)
            self._add_entries(line, alone=line.inline or (above is None and last))

    def _describe(self, line: ChatLine, entry: RosterEntry) -> None:
        if _STAT_BLOCK.match(line.text):
            self.in_block = True
            self.builder.leave_out(line.number, line.text, "a part of a stat block", harmless=True)
        else:
            for other in read_entries(line.text, line.number, None, entry, single=True):
                self.builder.leave_out(line.number, other.name, "a remark")
        if line.spoiler:
            entry.hide(f"||{line.text}||")
        if line.spoiler or words.is_secret(line.text):
            share_secrecy(self.neighbours, line.text)

    def _spread_secrecy(self, line: ChatLine, entries: list[RosterEntry]) -> None:
        """Hide the others that a line's secret may cover: those listed with it, or nested under it."""
        share_secrecy(self.neighbours, line.text)
        if not entries[1:] and re.search(r"(?i)\b(?:all|both) (?:hidden|secret)", line.text):
            self.builder.secrets.append("")
        if self.secret_line and line.is_under(self.secret_line):
            for entry in entries:
                entry.hide(entry.name)
        else:
            self.secret_line = line if line.spoiler or any(entry.secret for entry in entries) else None

    def _add_entries(self, line: ChatLine, *, alone: bool) -> None:
        """Add a line's combatants. Two names are certainly a list only if the line is `alone` under its heading."""
        side, above = self.builder.section.side, self.previous[0] if self.previous else line
        out_of_line = (above.bullet and line.plain) or line.indent > above.indent + 1
        entries = read_entries(line.text, line.number, side, single=line.bullet, listing=alone)
        self.neighbours = [*self.neighbours, *entries] if self.previous and above.text.endswith(",") else entries
        self._spread_secrecy(line, entries)
        for entry in entries:
            self.builder.add(entry)
            self.previous, self.in_block = (line, entry), False
            entry.marks.update("*" * line.emphasised, re.findall(r"^[(\[]", line.text))
            ambiguous = (len(entries) == 2 and not alone) or key(entry.name) in words.CLASSES
            second = ambiguous and entry is not entries[0] and side is not Side.ENEMIES
            wordy = side is Side.PLAYERS and small_words(entry.name)
            if line.spoiler and (entry.name in line.spoiler or not any(e.name in line.spoiler for e in entries)):
                entry.hide(f"||{entry.name}||")
            elif entry.bare and not entry.exact and (out_of_line or second or wordy):
                entry.guess(entry.name, MAY_BE_REMARK)
        if above.inline and above.number < line.number and self.builder.section.hidden:
            self.builder.guess(line.number, line.text, "Hidden from here on, as the secret above may cover it too")
        if not entries:
            self.builder.leave_out(line.number, line.text, "it was not understood")
