"""From the rows of a table, whatever file they came from, to entries."""

import re
from itertools import pairwise

from bot.rosters import values, words
from bot.rosters.chat import is_sentence
from bot.rosters.columns import Layout, Row, lay_out, starts_table
from bot.rosters.entry import MAX_VALUE, Entry
from bot.rosters.errors import bad_line, quote
from bot.rosters.findings import Findings
from bot.rosters.headings import NOT_COMING, Section, section_headed
from bot.rosters.text import is_formula, key, unguard_cells
from bot.rules.core.state import Side

_SHEET_ERROR = re.compile(r"#(?:REF!|VALUE!|DIV/0!|NAME\?|N/A|NUM!|NULL!|ERROR!|SPILL!)")


def read_table(rows: list[Row], header: Row, findings: Findings) -> None:
    """Read the rows under a header, and under any later header."""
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


def needs_apostrophe(name: str) -> bool:
    """Tell whether a name would pass for a formula, a comment, a sum or a secret. 'Arry keeps its own."""
    marked = name.lstrip("'").startswith(("#", "//")) or key(name) in words.TOTALS
    return marked or is_formula(name) or words.is_secret(name)


def _heading(row: Row) -> Section | None:
    """Read a row that says only "Enemies" or the like."""
    if len(row.filled) != 1:
        return None
    known = section_headed(row.filled[0], marked=bool(re.search(r":$|^#|^[-=]{2}", row.filled[0])))
    return known or (Section(sure=False) if row.filled[0].endswith(":") else None)


def _read_row(row: Row, layout: Layout, findings: Findings) -> None:
    name, whole = _name(row, layout), " ".join(row.filled)
    if section := _heading(row):
        findings.begin(section, row.line, whole)
    elif why := _aside(row, name, layout):
        findings.leave_out(row.line, whole, why)
    elif name:
        entry = _entry(row, name, layout)
        findings.add(entry)
        entry.side = entry.side if entry.stated_side else layout.side
        if "side" in layout.fields.values() and not entry.stated_side:
            entry.guess(entry.name, "Taken for enemies, as they have no side or owner")
        elif whole == name and layout.width > 1 and (re.search(r"[,;|]| .* ", name) or name.isupper()):
            entry.guess(entry.name, "Taken for a name, though it stands alone in its row")
        if len(row.cells) > layout.width:
            entry.guess(whole, "There are more cells than headers. A cell with a comma needs quotes")
    elif any(not values.is_blank(cell) and values.yes_or_no(cell) is not False for cell in row.cells):
        findings.leave_out(row.line, whole, "a row with no name")


def _name(row: Row, layout: Layout) -> str:
    for index in (*layout.names, *layout.fields):
        if _SHEET_ERROR.fullmatch(row.cell(index)):
            raise bad_line(row.line, row.cell(index), "is a spreadsheet error. Mend the formula, or type the value.")
    names = list(dict.fromkeys(filter(None, map(row.cell, layout.names))))
    if len(names) > 1:
        raise bad_line(row.line, names[1], f"is a second name beside {quote(names[0])}. Keep one column of names.")
    name = unguard_cells("".join(names).replace("\n", " "))[:MAX_VALUE]
    if not layout.fields and words.field_named(name) in ("health", "side"):
        raise bad_line(row.line, name, "looks like a header. Put the headers in one row, and a combatant in each next.")
    return name


def _aside(row: Row, name: str, layout: Layout) -> str | None:
    """Say what a row is, if it is no combatant."""
    first, alone = row.filled[0], len(row.filled) == 1
    if (re.match(r"#(?!\d)|//", first) and (alone or first == name)) or (alone and re.match(r"[-=]{2}", first)):
        return "a comment"
    if alone and is_sentence(first):
        return "a remark"
    sided = any(field == "side" and row.cell(index) for index, field in layout.fields.items()) and name
    return "a total" if key(name or first) in words.TOTALS and not sided and not name.startswith("'") else None


def _entry(row: Row, name: str, layout: Layout) -> Entry:
    entry = Entry(row.line, name.removeprefix("'") if needs_apostrophe(name) else name, exported=layout.exported)
    for index, field in layout.fields.items():
        entry.take(field, row.cell(index), row.line)
    if not (layout.exported and "count" in entry.numbers) or (entry.name == name and words.is_secret(name)):
        if re.search(r"<@!?\d+>", name):
            raise bad_line(row.line, name, "is a mention, not a name. Give names and owners a column each.")
        entry.read_name()
    for index, meaning in layout.unused.items():
        cell = row.cell(index)
        if words.is_absent(cell) or (meaning == "coming" and values.yes_or_no(cell) is False):
            entry.left_out = NOT_COMING
        elif words.is_secret(cell) and not entry.secret:
            entry.secret = Side.PLAYERS not in (entry.stated_side, layout.side)
            entry.guess(cell, f"{'Hidden, as' if entry.secret else 'Not hidden, though'} this may mark a secret")
        elif meaning == "player" and not values.is_blank(cell) and key(cell) not in words.GAME_MASTER:
            entry.person = True
    return entry
