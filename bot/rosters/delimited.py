"""Tables in text: CSV and similar formats, cells pasted from a sheet, Markdown, and space-aligned columns."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from bot.rosters.builder import MAX_LINES, TOO_LONG, RosterBuilder
from bot.rosters.chat import read_chat, starts_list
from bot.rosters.editable_list import mask_quotes
from bot.rosters.errors import RosterError, bad_line
from bot.rosters.table import TITLE_ROWS, TableRow, find_header, header_strength, read_table
from bot.rosters.words import Section, clean, field_named, without_markdown

MAX_COLUMNS = 200

_SEPARATORS = (",", "\t", ";", "|", "  ", " ")
_DECLARED = re.compile(r'\s*"?sep=(\\t|[^\w"])"?[,;\s]*', re.I)
_RULE = re.compile(r"[-=+|:,;\s─-╿]*")
_ALONE = re.compile(r"(?i)name|character(?: name)?")
_BAR = re.compile(r"(?<!\\)[|│║┃]")
_FORCED_TEXT = re.compile(r'^="([^"]*)"$')  # as in ="007", which keeps it from becoming a number
_QUOTED = re.compile(r'^\s*"(.*)"\s*$')


def find_table(lines: list[tuple[int, str]]) -> tuple[str, TableRow] | None:
    separators: tuple[str, ...] = _SEPARATORS
    if lines and (declared := _DECLARED.fullmatch(lines[0][1])):
        separators = (declared[1].replace("\\t", "\t"), *separators)
    headers = [(separator, header) for separator in separators if (header := _header(lines, separator))]
    # Any header can be split at spaces, so they are the last choice.
    headers = [(mark, row) for mark, row in headers if row.cells[1:] and not mark.startswith(" ")] or headers
    return max(headers, key=lambda each: (header_strength(each[1]), len(each[1].filled)), default=None)


def read_lines(lines: list[tuple[int, str]], builder: RosterBuilder) -> None:
    """Read numbered lines as a table if there is a header, and otherwise as a list. A list may stand above a table."""
    if len(lines) > MAX_LINES:
        raise RosterError(TOO_LONG)
    table = find_table(lines)
    lines = [line for line in lines if not _DECLARED.fullmatch(line[1])]
    if table is None:
        return read_chat([(number, mask_quotes(text)) for number, text in lines], builder)
    separator, header = table
    above = [(number, text.strip(separator)) for number, text in lines if number < header.line]
    if starts_list(above):
        read_chat(above, builder)
        lines = lines[len(above) :]
        if not (builder.section_is_empty or builder.section.hidden):
            builder.section = Section()
    rows = list(_rows(lines, separator))
    for row in rows:
        if separator.startswith(" ") and row.line > header.line and 1 < len(row.cells) < len(header.cells):
            builder.guess(row.line, " ".join(row.cells), "Read from the left, though a column is empty")
    return read_table(rows, header, builder)


def _header(lines: list[tuple[int, str]], separator: str) -> TableRow | None:
    rows: list[TableRow] = []
    # Ignore errors: the separator may be wrong, and if it is right, the full read raises them again.
    with suppress(RosterError):
        for row in islice(_rows(lines, separator), TITLE_ROWS):
            rows.append(row)
    if separator == " ":
        rows = [row for row in rows if len(row.cells) > 1 and all(map(str.isalpha, row.cells))]
        rows = [row for row in rows[:3] if field_named(row.cells[0]) and header_strength(row) > 1]
    bullets = {number for number, text in lines if text.startswith("- ")}
    header = find_header([row for row in rows if row.line not in bullets])
    # "Characters:" over some bullets is a chat list's heading.
    return header if header and (header.cells[1:] or _ALONE.fullmatch(header.cells[0])) else None


def _rows(lines: list[tuple[int, str]], separator: str) -> Iterator[TableRow]:
    piped = separator == "|" and not any(re.search(r'(?:^|\|)"[^"]*\|', line) for _, line in lines)
    records = _split(lines, separator) if piped or separator.startswith(" ") else _records(lines, separator)
    for line, cells in records:
        kept = [clean(_FORCED_TEXT.sub(r"\1", cell)) for cell in cells[:MAX_COLUMNS]]
        while kept and not kept[-1]:
            kept.pop()
        if not _RULE.fullmatch("".join(kept)):
            yield TableRow(line, tuple(kept))


def _split(lines: list[tuple[int, str]], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Cut lines at bars or spaces, where Markdown may appear and a cell cannot span lines."""
    # Without a frame round the table, a leading bar follows an empty cell.
    framed = bool(_BAR.match(next((line.lstrip() for _, line in lines if _BAR.search(line)), "")))
    for number, line in lines:
        if separator == "|":
            cells = _BAR.split(line.strip())
            cells = cells[1:] if framed and not cells[0] else cells
        else:
            cells = re.split(rf"\s{{{len(separator)},}}", line.strip())
        yield number, [without_markdown(_QUOTED.sub(r"\1", cell).replace('""', '"')) for cell in cells[:MAX_COLUMNS]]


def _records(lines: list[tuple[int, str]], separator: str) -> Iterator[tuple[int, list[str]]]:
    # The extra empty line ends up inside a record only if a quote was left open.
    reader = csv.reader(chain((f"{line}\n" for _, line in lines), ["\n"]), delimiter=separator, skipinitialspace=True)
    while reader.line_num < len(lines):
        number, text = lines[reader.line_num]
        try:
            cells = next(reader)
        except csv.Error:
            raise bad_line(number, text, "holds a cell that is far too long. Look for a stray quote.") from None
        if reader.line_num > len(lines):
            raise bad_line(number, text, "opens a quote that is never closed. Close it or remove it.")
        yield number, cells
