"""Workbooks: each worksheet that matters is read as the text that copying its cells would give."""

import io
import re
import zipfile
from dataclasses import dataclass
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from bot.rosters.delimited import MAX_COLUMNS, find_table, read_lines
from bot.rosters.errors import SAVE_AS, RosterError, quote
from bot.rosters.findings import MAX_LINES, TOO_LONG, Findings
from bot.rosters.headings import Section, section_headed
from bot.rosters.text import clean

# Calamine tells neither of these, and gives such a cell as empty.
_UNTOLD = {
    rb'<row r="(\d+)"[^>]* hidden="(?:1|true)"': "A row is hidden in the workbook, which hides no combatant",
    rb'<c r="[A-Z]+(\d+)"[^>]*(?: t="e"|(?<!"str")><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>|</c>))': (
        "A formula has failed or has no saved result, so its cell was read as empty"
    ),
}


@dataclass(frozen=True)
class Worksheet:
    title: str
    visible: bool
    lines: list[tuple[int, str]]


def read_workbook(data: bytes, findings: Findings) -> None:
    """Read the worksheets named after sides, or else the first that holds a roster."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            Worksheet(clean(each.name), each.visible == SheetVisibleEnum.Visible, lines)
            for each in book.sheets_metadata
            if (lines := _lines(book.get_sheet_by_name(each.name)))
        ]
    except (CalamineError, OSError):
        raise RosterError(f"That file is no workbook, or is damaged or locked with a password. {SAVE_AS}") from None
    visible = [sheet for sheet in sheets if sheet.visible]
    tables = [sheet for sheet in visible if find_table(sheet.lines)] or visible
    sided = {sheet.title: section_headed(sheet.title, marked=True) or Section() for sheet in sheets}
    chosen = [sheet for sheet in visible if sided[sheet.title].side] or tables[:1]
    for sheet in sheets:
        if sheet in chosen:
            _read_sheet(sheet, sided[sheet.title], findings, several=len(sheets) > 1)
        elif find_table(sheet.lines) or sided[sheet.title].side or sided[sheet.title].hidden:
            findings.leave_out(0, sheet.title, "another worksheet. Name one Players or Enemies to have it read")
        else:
            findings.notes.append(f"The worksheet {quote(sheet.title)} was not read.")
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            source = b"".join(archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))
        for sign, why in _UNTOLD.items():
            for row in re.findall(sign, source)[:10]:
                findings.guess(0, f"row {row.decode()}", why)


def _read_sheet(sheet: Worksheet, section: Section, findings: Findings, *, several: bool) -> None:
    if len(sheet.lines) > MAX_LINES:
        raise RosterError(TOO_LONG)
    findings.place = f"Worksheet {quote(sheet.title)}: " if several else ""
    if section.side or section.hidden:
        findings.text += f"{sheet.title}:\n"
        findings.begin(section, 0, sheet.title)
    findings.text += "".join(f"{text}\n" for _, text in sheet.lines)
    read_lines(sheet.lines, findings)


def _lines(sheet: CalamineSheet) -> list[tuple[int, str]]:
    """A value is repeated down the rows that it is merged over, such as one "Players" beside a whole party."""
    rows = [row[:MAX_COLUMNS] for row in sheet.to_python(skip_empty_area=False)]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row) and any(row):
                row[column] = rows[top][column]
    texts = ("\t".join(map(_text, row)) for row in rows)
    return [(number, text) for number, text in enumerate(texts, 1) if text.strip()]


def _text(value: Any) -> str:
    # Fifteen digits are what Excel shows, and they hide the error in a sum such as 0.1 * 30.
    text = f"{value:.15G}" if isinstance(value, float) else value and clean(str(value).replace("_x000D_", ""))
    text = text or str(value)
    return '"{}"'.format(text.replace('"', '""')) if text.startswith('"') or "\n" in text else text
