"""Read workbooks. Each relevant worksheet is converted to tab-separated text."""

import io
import re
import zipfile
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from bot.rosters.builder import RosterBuilder
from bot.rosters.delimited import MAX_COLUMNS, find_table, read_lines
from bot.rosters.errors import SAVE_AS, RosterError, quote
from bot.rosters.words import Section, clean, section_headed

_HIDDEN_SHEET = "a hidden worksheet. Unhide it to have it read"
# Calamine reports neither hidden rows nor failed formulas, so search the XML for them.
_UNREPORTED = {
    rb'<row r="(\d+)"[^>]* hidden="(?:1|true)"': "A row is hidden in the workbook, which hides no combatant",
    rb'<c r="[A-Z]+(\d+)"[^>]*(?: t="e"|(?<!"str")><f[^>]*>[^<]*</f>(?:<v ?/>|<v></v>|</c>))': (
        "A formula has failed or has no saved result, so its cell was read as empty"
    ),
}


def read_workbook(data: bytes, builder: RosterBuilder) -> None:
    """Read the worksheets named after sides, or else the first that holds a roster."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: lines for name in book.sheet_names if (lines := _lines(book.get_sheet_by_name(name)))}
    except (CalamineError, OSError):
        raise RosterError(f"That file is no workbook, or is damaged or locked with a password. {SAVE_AS}") from None
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible and s.name in sheets]
    sections = {name: section_headed(name, marked=True) or Section() for name in sheets}
    tables = [name for name in sheets if find_table(sheets[name])]
    likely = [name for name in visible if name in tables] or visible
    chosen = [name for name in visible if sections[name].side] or likely[:1]
    for name, lines in sheets.items():
        headed = sections[name].side or sections[name].hidden
        if name in chosen:
            builder.place = f"Worksheet {quote(name)}: " * (len(sheets) > 1)
            builder.text += f"{name}:\n" * bool(headed) + "".join(f"{text}\n" for _, text in lines)
            builder.section = Section()
            builder.begin(sections[name] if headed else Section(), 0, name)
            read_lines(lines, builder)
        elif headed or name in tables:
            other = "another worksheet. Those named Players or Enemies are read"
            builder.leave_out_part(0, name, other if name in visible else _HIDDEN_SHEET)
        else:
            builder.notes.append(f"The worksheet {quote(name)} was not read.")
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            source = b"".join(archive.read(name) for name in archive.namelist() if name.startswith("xl/worksheets/"))
        for sign, why in _UNREPORTED.items():
            for row in re.findall(sign, source)[:10]:
                builder.guess(0, f"row {row.decode()}", why)


def _lines(sheet: CalamineSheet) -> list[tuple[int, str]]:
    """Return a sheet's numbered lines. A merged cell, such as "Players" beside a party, is repeated in each row."""
    rows = [row[:MAX_COLUMNS] for row in sheet.to_python(skip_empty_area=False)]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row) and any(row):
                row[column] = rows[top][column]
    texts = ("\t".join(map(_text, row)) if row.count("") < len(row) else "" for row in rows)
    return [(number, text) for number, text in enumerate(texts, 1) if text.strip()]


def _text(value: Any) -> str:
    # Fifteen digits are what Excel shows, and they hide the error in a sum such as 0.1 * 30.
    text = f"{value:.15G}" if isinstance(value, float) else clean(str(value).replace("_x000D_", ""))
    return '"{}"'.format(text.replace('"', '""')) if text.startswith('"') or "\n" in text else text
