"""Tables in text: CSV and its kin, cells pasted from a sheet, Markdown, and columns lined up with spaces."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice

from bot.rosters.chat import read_chat, starts_list
from bot.rosters.columns import TITLE_ROWS, Row, find_header, header_strength, starts_table
from bot.rosters.errors import RosterError, bad_line
from bot.rosters.findings import Findings
from bot.rosters.table import read_table
from bot.rosters.text import clean, without_markdown
from bot.rosters.vocabulary import field_named

MAX_COLUMNS = 200

_ALIGNED = "  "
_SPACE = " "
_SEPARATORS = (",", "\t", ";", "|", _ALIGNED, _SPACE)
_DECLARED = re.compile(r'\s*"?sep=(\\t|[^\w"])"?[,;\s]*', re.I)
_RULE = re.compile(r"[-=+|:,;\s─-╿]*")
_BAR = re.compile(r"(?<!\\)[|│║┃]")
_FORCED_TEXT = re.compile(r'="([^"]*)"')


def find_table(lines: list[tuple[int, str]]) -> tuple[str, Row] | None:
    """Return the separator and the header, if the lines hold a table."""
    separators: tuple[str, ...] = _SEPARATORS
    if lines and (declared := _DECLARED.fullmatch(lines[0][1])):
        separators = (declared[1].replace("\\t", "\t"), *separators)
    headers = [(separator, header) for separator in separators if (header := _header(lines, separator))]
    return max(headers, key=lambda each: _merit(each[1], each[0]), default=None)


def read_lines(lines: list[tuple[int, str]], findings: Findings) -> None:
    """Read numbered lines as a table if there is a header, and otherwise as a list. A list may stand above a table."""
    table = find_table(lines)
    lines = [line for line in lines if not _DECLARED.fullmatch(line[1])]
    if table is None:
        return read_chat(lines, findings)
    separator, header = table
    above = [(number, text.strip(separator)) for number, text in lines if number < header.line]
    if starts_list(above):
        read_chat(above, findings)
        lines = lines[len(above) :]
    rows = _fitting(list(_rows(lines, separator)), header, separator, dict(lines), findings)
    return read_table(list(rows), header, findings)


def _merit(header: Row, separator: str) -> tuple[bool, int, int]:
    """Rank a separator by the header it finds. Spaces cut up any header, so they come last."""
    return len(header.cells) > 1 and not separator.startswith(" "), header_strength(header), len(header.filled)


def _header(lines: list[tuple[int, str]], separator: str) -> Row | None:
    """Return the header that this separator finds, if any."""
    rows: list[Row] = []
    # A fault under the wrong separator means nothing. Under the right one, the full reading meets it again.
    with suppress(RosterError):
        for row in islice(_rows(lines, separator), TITLE_ROWS):
            rows.append(row)
    if separator == _SPACE:
        rows = [row for row in rows if len(row.cells) > 1 and all(map(str.isalpha, row.cells))]
        rows = [row for row in rows[:3] if field_named(row.cells[0]) and header_strength(row) > 1]
    header = find_header(rows)
    # "Characters:" over some bullets is a chat list's heading.
    if header and len(header.cells) == 1 and not re.fullmatch(r"(?i)(?:character )?name", header.cells[0]):
        return None
    return header


def _rows(lines: list[tuple[int, str]], separator: str) -> Iterator[Row]:
    """Yield the rows that hold something."""
    piped = separator == "|" and not any(re.search(r'(?:^|\|)"[^"]*\|', line) for _, line in lines)
    records = _split(lines, separator) if piped or separator.startswith(" ") else _records(lines, separator)
    for line, cells in records:
        kept = [_cell(cell) for cell in cells[:MAX_COLUMNS]]
        while kept and not kept[-1]:
            kept.pop()
        if not _RULE.fullmatch("".join(kept)):
            yield Row(line, tuple(kept))


def _cell(text: str) -> str:
    """Clean a cell, unwrapping the ="007" by which some programs keep it from becoming a number."""
    forced = _FORCED_TEXT.fullmatch(text)
    return clean(forced[1] if forced else text)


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
        yield number, [without_markdown(_unquoted(cell)) for cell in cells[: MAX_COLUMNS + 1]]


def _unquoted(cell: str) -> str:
    """Drop the quotes round a whole cell."""
    text = cell.strip()
    return text[1:-1].replace('""', '"') if len(text) > 1 and text[0] == text[-1] == '"' else text


def _records(lines: list[tuple[int, str]], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each CSV record with the line it starts on."""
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


def _fitting(rows: list[Row], header: Row, separator: str, texts: dict[int, str], findings: Findings) -> Iterator[Row]:
    """Yield the rows but for those whose cells may have slipped into the wrong columns."""
    width = _width(header, texts, separator)
    for row in rows:
        text = texts[row.line]
        with findings.carrying_on():
            if row.line <= header.line or text.startswith(("#", "//")):
                pass
            elif starts_table(row):
                width = _width(row, texts, separator)
            elif separator.startswith(" ") and len(row.cells) not in (1, width):
                raise bad_line(row.line, text, "does not fit the columns. Fill each one, or separate them with commas.")
            elif len(row.cells) > width:
                raise bad_line(row.line, text, "has more cells than the header. Put quotes round a cell with a comma.")
            elif len(row.cells) == 1 < width and separator not in text and re.search(r"[,;\t|]|\S  +\S", text):
                findings.leave_out(row.line, text, "it is not separated like the header")
                continue
            elif len(row.cells) == 1 < width and separator == "|" and not _BAR.search(text):
                row = Row(row.line, row.cells, outside=True)
            yield row


def _width(header: Row, texts: dict[int, str], separator: str) -> int:
    """Count a header's columns, with the unnamed ones at its end."""
    if separator in (_ALIGNED, _SPACE, "|"):
        return len(header.cells)
    text = texts[header.line]
    return len(header.cells) + text[len(text.rstrip(separator + '" ')) :].count(separator)
