"""Recruits as a CSV file that a spreadsheet opens safely and an import reads back."""

import csv
import io
from collections.abc import Sequence

from bot.rosters.columns import EXPORTED
from bot.rosters.entry import tidy
from bot.rosters.table import needs_apostrophe
from bot.rosters.text import guard_cells, is_formula
from bot.rosters.words import SHEET
from bot.rules.core.recruit import Recruit

# Plain "Damage" is also a GM's word for the damage type.
_SHEET_HEADERS = {"ac": "AC", "damage": "Damage dice"}


def write_csv(recruits: Sequence[Recruit]) -> bytes:
    """Return the file, with the mark by which Excel knows UTF-8."""
    sheet = [name for name in SHEET if any(name in recruit.sheet for recruit in recruits)]
    file = io.StringIO()
    writer = csv.writer(file, quoting=csv.QUOTE_ALL)
    writer.writerow([*EXPORTED, *(_SHEET_HEADERS.get(name, name.capitalize()) for name in sheet)])
    writer.writerows(_row(recruit, sheet) for recruit in recruits)
    return file.getvalue().encode("utf-8-sig", errors="replace")


def _row(recruit: Recruit, sheet: list[str]) -> list[str | int | None]:
    return [
        guard_cells(f"'{recruit.name}" if needs_apostrophe(recruit.name) else recruit.name),
        "bystander" if recruit.bystander else recruit.side,
        # A spreadsheet keeps only 15 digits of a bare id.
        None if recruit.owner is None else f"<@{recruit.owner}>",
        recruit.health,
        # A count of 1 keeps the reader from finding one in a name such as "3x Rat".
        1 if recruit.count is None else recruit.count,
        recruit.attacks,
        _text("type", recruit.type),
        _text("weak", recruit.weak),
        _text("resist", recruit.resist),
        _text("immune", recruit.immune),
        "yes" if recruit.hidden else None,
        *(_text(name, recruit.sheet.get(name)) for name in sheet),
    ]


def _text(name: str, text: str | None) -> str | None:
    """Put an apostrophe before a text that a spreadsheet would run or the reader would respell."""
    if not text:
        return None
    fragile = is_formula(text) or text.startswith(("'", "#")) or tidy(name, text) != text
    return guard_cells(f"'{text}" if fragile else text)
