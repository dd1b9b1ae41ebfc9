"""From the rows of a table, whatever file they came from, to entries."""

import re
from itertools import pairwise

from bot.rosters import values, words
from bot.rosters.builder import RosterBuilder
from bot.rosters.chat import is_sentence
from bot.rosters.columns import Layout, TableRow, lay_out, starts_table
from bot.rosters.entry import MAX_VALUE, RosterEntry
from bot.rosters.errors import bad_line, quote
from bot.rosters.headings import NOT_COMING, Section, section_headed
from bot.rosters.text import is_formula, key, long_words, unguard_cells
from bot.rules.core.state import Side

_ABOUT_EVENT = ("name", "title", "event", "date", "time")
_FROM_THE_START = re.compile(r"(?i)(?:(?:wave|round|phase|turn) ?)?(?:[01](?:\.0)?|1st|first|start|now|no|n|false)?")
_CONDITION = re.compile(rf"(?i)(?:{words.CONDITION})\b")


def read_table(rows: list[TableRow], header: TableRow, findings: RosterBuilder) -> None:
    """Read the rows under a header, and under any later header."""
    rows = _without_events(rows, header, findings)
    first = rows.index(header)
    for row in rows[:first]:
        text = " ".join(row.filled)
        section = section_headed(text, marked=True)
        if section and not section.left_out:
            findings.begin(section, row.line, text)
        elif first > 5 or len(row.filled) >= max(3, len(header.filled)):
            findings.leave_out(row.line, text, "it stands above the header")
        else:
            findings.notes.append(f"Line {row.line} was skipped as a title: {quote(text)}.")
    again = (at for at in range(first + 1, len(rows)) if starts_table(rows[at]) or rows[at].cells == header.cells)
    for start, end in pairwise([first, *again, len(rows)]):
        body = rows[start + 1 : end]
        layout = lay_out(rows[start], [row for row in body if not _heading(row)], findings)
        for row in body:
            with findings.carrying_on():
                _read_row(row, layout, findings)


def _without_events(rows: list[TableRow], header: TableRow, findings: RosterBuilder) -> list[TableRow]:
    """Take out the two rows that name and date each event of a sign-up export, and note each other row's event."""
    kept, title, skip = [], "", 0
    for place, row in enumerate(rows):
        keys, after = [key(cell) for cell in row.cells], rows[place + 1 : place + 3]
        if row != header and "date" in keys and after[1:] and after[1].cells == header.cells:
            about = (after[0].cell(index) for index, word in enumerate(keys) if word in _ABOUT_EVENT)
            title, skip = " ".join(filter(None, about)) or f"Line {row.line}", 2
        if skip:
            skip -= 1
        elif not (len(row.cells) == 1 and re.fullmatch(r"-- (?:start|end) --", row.cells[0])):
            kept.append(row)
            findings.events |= {row.line: title} if title else {}
    return kept


def needs_apostrophe(name: str) -> bool:
    """Tell whether a name would pass for a formula, a comment, a sum or a secret. 'Arry keeps its own."""
    marked = name.lstrip("'").startswith(("#", "//")) or key(name) in words.TOTALS
    return marked or is_formula(name) or words.is_secret(name)


def _heading(row: TableRow) -> Section | None:
    """Read a row that says only "Enemies" or the like."""
    if len(row.filled) != 1:
        return None
    known = section_headed(row.filled[0], marked=bool(re.search(r":$|^#|^[-=]{2}", row.filled[0])))
    return known or (Section(sure=False) if row.filled[0].endswith(":") else None)


def _read_row(row: TableRow, layout: Layout, findings: RosterBuilder) -> None:
    name, whole = unguard_cells(row.cell(layout.names).replace("\n", " "))[:MAX_VALUE], " ".join(row.filled)
    if section := _heading(row):
        findings.begin(section, row.line, whole)
    elif why := _aside(row, name, layout):
        findings.leave_out(row.line, whole, why)
    elif not layout.fields and words.field_named(name) in ("health", "side"):
        raise bad_line(row.line, name, "looks like a header. Put the headers in one row, and a combatant in each next.")
    elif name:
        entry = _entry(row, name, layout)
        findings.add(entry)
        entry.side = entry.side if entry.stated_side else layout.side
        if whole == name and layout.width > 1 and (re.search(r"[,;|]| .* ", name) or name.isupper()):
            entry.guess(entry.name, "Taken for a name, though it stands alone in its row")
    elif any(not values.is_blank(cell) and values.yes_or_no(cell) is not False for cell in row.cells):
        findings.leave_out(row.line, whole, "a row with no name")


def _aside(row: TableRow, name: str, layout: Layout) -> str | None:
    """Say what a row is, if it is no combatant."""
    first, alone = row.filled[0], len(row.filled) == 1
    if (re.match(r"#(?!\d)|//", first) and (alone or first == name)) or (alone and re.match(r"[-=]{2}", first)):
        return "a comment"
    if re.search(r"<@!?\d+>", name) and not layout.exported:
        return "a mention, not a name. Give names and owners a column each"
    if alone and is_sentence(first):
        return "a remark"
    sided = any(field == "side" and row.cell(index) for index, field in layout.fields.items()) and name
    return "a total" if key(name or first) in words.TOTALS and not sided and not name.startswith("'") else None


def _entry(row: TableRow, name: str, layout: Layout) -> RosterEntry:
    entry = RosterEntry(row.line, name.removeprefix("'") if needs_apostrophe(name) else name, exported=layout.exported)
    for index, field in layout.fields.items():
        entry.take(field, row.cell(index), row.line)
    for index in layout.roles:
        if index in layout.fields:  # a Boss or a Minion is on a side, and may have a role of that name too
            entry.calling = row.cell(index)
        else:
            entry.take("role", row.cell(index)[:MAX_VALUE], row.line)
    if not (layout.exported and "count" in entry.numbers) or (entry.name == name and words.is_secret(name)):
        entry.read_name()
    else:
        entry.exact = entry.visible = True
    for index, meaning in layout.unused.items():
        cell = "" if layout.exported and index in layout.roles else row.cell(index)
        later = index in layout.waves and not (values.is_blank(cell) or _FROM_THE_START.fullmatch(cell))
        if meaning is None and " " in cell and Side.PLAYERS not in (entry.stated_side, layout.side):
            others = layout.nouns.intersection(long_words(cell)).difference(long_words(name))
            later |= bool(others or _CONDITION.match(cell))  # such a note may say when it enters
        if words.is_absent(cell) or (meaning == "coming" and values.yes_or_no(cell) is False):
            entry.left_out = NOT_COMING
        elif (later or words.is_secret(cell)) and not entry.secret:
            entry.secret = Side.PLAYERS not in (entry.stated_side, layout.side)
            sign = f"{entry.name}: {cell}"
            entry.guess(sign, f"{'Hidden, as' if entry.secret else 'Not hidden, though'} this may mark a secret")
        elif meaning == "player" and not values.is_blank(cell) and key(cell) not in words.GAME_MASTER:
            entry.person = True
    return entry
