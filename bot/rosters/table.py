"""From the rows of a table, whatever file they came from, to recruits."""

import re
from itertools import pairwise

from bot.rosters import values
from bot.rosters.columns import Layout, lay_out, starts_table
from bot.rosters.draft import MAX_VALUE, Draft, split_count
from bot.rosters.roster import Findings, Row, bad_line, quote
from bot.rosters.text import is_formula, unguard_cells
from bot.rosters.vocabulary import field_named, is_total, side_headed
from bot.rules.core.state import Side

# No cleaned cell starts with a space, so nothing that a GM types can be taken for this mark.
UNSAVED_FORMULA = " formula "

_SHEET_ERROR = re.compile(r"#(?:REF!|VALUE!|DIV/0!|NAME\?|N/A|NUM!|NULL!|ERROR!|SPILL!)")


def read_table(rows: list[Row], header: Row, findings: Findings, side: Side | None = None) -> None:
    """Read the rows under a header, and under any later header. `side` holds until a heading names another."""
    first = rows.index(header)
    for row in rows[:first]:
        if heading := _heading(row):
            side = heading
        else:
            findings.skip(row.line, " ".join(row.filled), "a title above the header")
    starts = [first, *(at for at in range(first + 1, len(rows)) if _is_header(rows[at], header)), len(rows)]
    for start, end in pairwise(starts):
        if rows[start].cells != header.cells:
            findings.notes.append(f"Line {rows[start].line} was read as the header of another table.")
        side = _read_part(rows[start], rows[start + 1 : end], findings, side)


def needs_apostrophe(name: str) -> bool:
    """Tell whether a name would pass for a formula, a comment or a sum. Others, such as 'Arry, keep their own."""
    return is_formula(name) or name.lstrip("'").startswith(("#", "//")) or is_total(name)


def _is_header(row: Row, header: Row) -> bool:
    """Tell whether a row starts the table anew."""
    return starts_table(row) or row.cells == header.cells


def _read_part(header: Row, body: list[Row], findings: Findings, side: Side | None) -> Side | None:
    """Read the rows between two headers, and return the side in force at their end."""
    layout = lay_out(header, [row for row in body if not _heading(row)], findings)
    for row in body:
        name = _name(row, layout)
        _refuse_errors(row, layout)
        if heading := _heading(row):
            side = heading
        elif why := _aside(row, name, layout):
            findings.skip(row.line, " ".join(row.filled), why)
        elif name:
            draft = _draft(row, name, layout)
            _finish(draft, row, layout, findings, side or layout.side)
        else:
            _pass_nameless(row, layout, findings)
    return side


def _heading(row: Row) -> Side | None:
    """Return the side of a row that says only "Enemies" or the like."""
    if len(row.filled) != 1:
        return None
    text = row.filled[0]
    return side_headed(text, marked=text.endswith(":") or text.startswith("#"))


def _name(row: Row, layout: Layout) -> str:
    """Return a row's name as it is written."""
    names = list(dict.fromkeys(filter(None, map(row.cell, layout.names))))
    if len(names) > 1:
        raise bad_line(row.line, names[1], f"is a second name beside {quote(names[0])}. Keep one column of names.")
    name = unguard_cells("".join(names).replace("\n", " "))
    if len(name) > MAX_VALUE:
        raise bad_line(row.line, name, "is too long for a name. Shorten it.")
    return name


def _aside(row: Row, name: str, layout: Layout) -> str | None:
    """Say what a row is, if it is a comment or a sum rather than a combatant."""
    if re.match(r"#(?!\d)|//", row.filled[0]) and (len(row.filled) == 1 or row.filled[0] == name):
        return "a comment"
    sided = any(field == "side" and row.cell(index) for index, field in layout.fields) and name
    return "a total" if is_total(name or row.filled[0]) and not sided and not name.startswith("'") else None


def _refuse_errors(row: Row, layout: Layout) -> None:
    """Refuse a formula that failed or was never worked out, in a column that is used."""
    for index in (*layout.names, *(index for index, _ in layout.fields)):
        cell = row.cell(index)
        if cell.startswith(UNSAVED_FORMULA):
            raise bad_line(
                row.line,
                cell.removeprefix(UNSAVED_FORMULA),
                "is a formula with no saved result. Open the workbook and save it again, or type the value.",
            )
        if _SHEET_ERROR.fullmatch(cell):
            raise bad_line(row.line, cell, "is a spreadsheet error. Mend the formula, or type the value.")


def _draft(row: Row, name: str, layout: Layout) -> Draft:
    """Read a row's cells."""
    if not layout.fields and field_named(name) in ("health", "max", "side"):
        raise bad_line(row.line, name, "looks like a header. Put the headers in one row, and a combatant in each next.")
    draft = Draft(row.line, name.removeprefix("'") if needs_apostrophe(name) else name)
    for index, field in layout.fields:
        draft.take(field, row.cell(index), row.line)
    if "count" not in draft.numbers:
        if re.search(r"<@!?\d+>", name):
            raise bad_line(row.line, name, "is a mention, not a name. Give names and owners a column each.")
        draft.name, count = split_count(draft.name)
        draft.take("count", count, row.line)
    return draft


def _finish(draft: Draft, row: Row, layout: Layout, findings: Findings, side: Side | None) -> None:
    """Add a row's recruit, on the side that the table gives it."""
    person = "" if layout.people is None else row.cell(layout.people)
    if side is None and not values.is_blank(person) and not values.is_game_master(person):
        side = Side.PLAYERS
    undecided = not (side or draft.side or "owner" in draft.numbers)
    if undecided and any(field == "side" for _, field in layout.fields):
        findings.notes.append(f"Line {row.line}: {quote(draft.name)} has no side or owner, so it is an enemy.")
    elif undecided and layout.fields and len(row.filled) == 1 and len(draft.name.split()) > 1:
        findings.notes.append(f"Line {row.line}: {quote(draft.name)} stands alone, and was taken for a name.")
    draft.finish(findings, side)


def _pass_nameless(row: Row, layout: Layout, findings: Findings) -> None:
    """Refuse a row that describes a combatant without naming it, and skip any other row with no name."""
    used = {index for index, _ in layout.fields}
    for index, field in layout.fields:
        cell = row.cell(index)
        if not values.is_blank(cell) and not (field == "hidden" and values.yes_or_no(cell) is False):
            raise bad_line(row.line, ", ".join(row.filled), "has no name. Give it one, or delete the row.")
    if rest := [cell for index, cell in enumerate(row.cells) if index not in used and not values.is_blank(cell)]:
        findings.skip(row.line, " ".join(rest), "a row with no name")
