"""Excel workbooks, read within bounds on their size."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from bot.rosters.chat import read_chat
from bot.rosters.columns import find_header
from bot.rosters.delimited import make_row, read_delimited
from bot.rosters.encoding import SAVE_AS
from bot.rosters.errors import RosterError
from bot.rosters.roster import MAX_LINES, TOO_LONG, Findings, Row, quote
from bot.rosters.table import UNSAVED_FORMULA, read_table
from bot.rosters.text import clean
from bot.rosters.vocabulary import side_headed

MAX_UNPACKED = 20 * 2**20

# Reading time follows these two, not the bytes: 20 MB of tiny tags or of far-flung cells would take minutes.
_MAX_TAGS = 400_000
_MAX_PLACES = 3_000_000
_MAX_SHEETS = 100
_TOO_BIG = "That workbook holds far more than a roster. Copy the roster into a new workbook, or save it as CSV."
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,2})(\d{1,7}):[A-Z]{1,3}(\d{1,7})"')


@dataclass(frozen=True)
class Worksheet:
    title: str
    rows: list[Row]


def read_workbook(data: bytes, findings: Findings) -> None:
    """Read the worksheets named after sides, or else the first that holds a roster."""
    sheets = _load(data)
    tables = [sheet for sheet in sheets if find_header(sheet.rows)] or sheets
    chosen = [sheet for sheet in tables if side_headed(sheet.title, marked=True)] or tables[:1]
    if len(sheets) > 1:
        left = ", ".join(quote(sheet.title) for sheet in sheets if sheet not in chosen)[:300]
        read = ", ".join(quote(sheet.title) for sheet in chosen)[:300]
        findings.notes.append(f"Worksheets read: {read}." + (f" Not read: {left}." if left else ""))
    for sheet in chosen:
        try:
            _read_sheet(sheet, findings)
        except RosterError as refusal:
            if len(sheets) == 1:
                raise
            raise RosterError(f"Worksheet {quote(sheet.title)}: {refusal}") from None


def _read_sheet(sheet: Worksheet, findings: Findings) -> None:
    """Read one worksheet: a table, or text that was pasted into its cells."""
    if len(sheet.rows) > MAX_LINES:
        raise RosterError(TOO_LONG)
    side = side_headed(sheet.title, marked=True)
    if header := find_header(sheet.rows):
        read_table(sheet.rows, header, findings, side)
        return
    lines = [(row.line, "\t".join(row.filled).replace("\n", " ")) for row in sheet.rows]
    if not read_delimited(lines, findings):
        read_chat(lines, findings, side)


def _load(data: bytes) -> list[Worksheet]:
    """Return the visible worksheets that hold something."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            _inspect(archive)
            return [sheet for sheet in _Loader(data, archive).worksheets() if sheet.rows]
    except RosterError:
        raise
    except Exception:
        # On a damaged file, zipfile and openpyxl raise nearly every kind of error there is.
        raise RosterError(f"That workbook is damaged, or locked with a password. {SAVE_AS}") from None


def _inspect(archive: zipfile.ZipFile) -> None:
    """Refuse an archive that is no workbook or would take long to read, before any of it is parsed."""
    parts = archive.infolist()
    if sum(part.file_size for part in parts) > MAX_UNPACKED:
        raise RosterError(
            "That workbook unpacks to over 20 MB. Copy the roster into a new workbook, or save it as CSV."
        )
    if not any(re.fullmatch(r"xl/workbook\d*\.xml", part.filename) for part in parts):
        kind = "an OpenDocument file (.ods or .odt)" if "mimetype" in archive.namelist() else "not an .xlsx workbook"
        raise RosterError(f"That file is {kind}, so I cannot read it. {SAVE_AS}")
    tags = 0
    for part in parts:
        if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile
        # Asking for no more than the declared size keeps a false one from filling the memory.
        with archive.open(part) as file:
            content = file.read(part.file_size + 1)
        tags += content.count(b"<")
        sheets = len(re.findall(rb"[<:]sheet\s", content))
        if tags > _MAX_TAGS or sheets > _MAX_SHEETS or b"<!ENTITY" in content.replace(b"\0", b""):
            raise RosterError(_TOO_BIG)


class _Loader:
    """Copies a workbook's cells out as text."""

    def __init__(self, data: bytes, archive: zipfile.ZipFile) -> None:
        # Imported here because it is slow to load and most hosts never see a workbook.
        from openpyxl import load_workbook

        # openpyxl gives a cell's result or its formula, never both.
        self.results = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        self.formulas = load_workbook(io.BytesIO(data), read_only=True, keep_links=False)
        self.archive = archive
        self.places = 0

    def worksheets(self) -> Iterator[Worksheet]:
        """Yield the visible worksheets, in the order of their tabs."""
        sheets: list[Any] = self.results.worksheets
        for sheet, twin in zip(sheets, self.formulas.worksheets, strict=True):
            if sheet.sheet_state == "visible":
                # A read-only worksheet does not tell its merged cells, so they are taken from its source.
                source = self.archive.read(sheet._worksheet_path)
                yield Worksheet(clean(sheet.title), self._unmerged(self._rows(sheet, twin), source))

    def _rows(self, sheet: Any, twin: Any) -> list[Row]:
        """Return a worksheet's rows, stopping once there are too many for a roster."""
        # The declared size is often wrong, and may be a million rows.
        sheet.reset_dimensions()
        twin.reset_dimensions()
        rows: list[Row] = []
        for line, (cells, formulas) in enumerate(zip(sheet.rows, twin.values, strict=True), 1):
            self._spend(1 + len(cells))
            if any(formula is not None for formula in formulas):
                row = make_row(line, map(self._text, cells, formulas))
                rows += [row] if row.cells else []
            if len(rows) > MAX_LINES:
                break
        return rows

    def _spend(self, places: int) -> None:
        """Count the work done, and refuse past its bound."""
        self.places += places
        if self.places > _MAX_PLACES:
            raise RosterError(_TOO_BIG)

    def _text(self, cell: Any, formula: object) -> str:
        """Return a cell as the GM sees it."""
        value = cell.value
        if value is None:
            unsaved = formula is not None and cell.data_type == "n"
            return f"{UNSAVED_FORMULA}{formula if isinstance(formula, str) else '='}" if unsaved else ""
        if isinstance(value, datetime):
            return value.date().isoformat()
        # Fifteen digits are what Excel shows, and they hide the error in a sum such as 0.1 * 30.
        text = f"{value:.15G}" if isinstance(value, float) else str(value)
        # One long text can be shared by any number of cells.
        self._spend(len(text))
        return clean(text.replace("_x000D_", ""))

    def _unmerged(self, rows: list[Row], source: bytes) -> list[Row]:
        """Repeat a value down the rows it is merged over, such as one "Players" beside a whole party."""
        from openpyxl.utils import column_index_from_string

        places = {row.line: place for place, row in enumerate(rows)}
        for letters, top, bottom in _MERGED.findall(source):
            first, column = places.get(int(top)), column_index_from_string(letters.decode()) - 1
            if first is None or not (value := rows[first].cell(column)):
                continue
            for place in range(first + 1, len(rows)):
                row = rows[place]
                if row.line > int(bottom):
                    break
                self._spend(len(row.cells) + column + len(value))
                before = [row.cell(index) for index in range(column)]
                rows[place] = replace(row, cells=(*before, value, *row.cells[column + 1 :]))
        return rows
