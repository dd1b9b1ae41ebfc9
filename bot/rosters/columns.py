"""Which row of a table is its header, and what each column holds."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from bot.rosters import values
from bot.rosters.roster import Findings, Row, bad_line, quote
from bot.rosters.vocabulary import SAVES, STATS, field_named, side_headed, side_named
from bot.rules.core.state import Side

TITLE_ROWS = 60

# The best header for the names comes first.
_NAMING = ("name", "creature", "player")
# These words can as well be values in a row, so they do not prove it a header.
_WEAK_SIGNS = frozenset({*_NAMING, *SAVES, "group", "hidden", None})


@dataclass(frozen=True)
class Layout:
    names: tuple[int, ...]
    fields: tuple[tuple[int, str], ...]  # each column in use, and the field it fills
    people: int | None  # a column of players' plain names
    side: Side | None  # the side told by a name column headed "Player" or "Monster"


def header_strength(row: Row) -> int:
    """Count a row's known headers, or return 0 if it could not be a header."""
    fields = [field_named(cell) for cell in row.filled]
    if not set(fields) & set(_NAMING) or any(cell.isdecimal() and len(fields) < 4 for cell in row.cells):
        return 0
    known = sum(field is not None for field in fields)
    return known if "name" in fields or set(fields) - _WEAK_SIGNS else 0


def find_header(rows: Iterable[Row]) -> Row | None:
    """Return the first row with two known headers, or failing that the first with one."""
    fallback = None
    for place, row in enumerate(islice(rows, TITLE_ROWS)):
        strength = header_strength(row)
        if strength > 1 and (fallback is None or starts_table(row)):
            return row
        if fallback is None and (strength or (place == 0 and _loose_header(row))):
            fallback = row
    return fallback


def _loose_header(row: Row) -> bool:
    """Tell whether a row reads like "Player, Race", which only at the very top is no list of names."""
    cells = row.filled
    return len(cells) > 1 and field_named(cells[0]) in _NAMING and all(c.replace(" ", "").isalpha() for c in cells)


def starts_table(row: Row) -> bool:
    """Tell whether a row among the combatants is surely a header again."""
    if any(values.whole_number(cell) is not None for cell in row.filled):
        return False
    return header_strength(row) > 1 and any(field_named(cell) not in _WEAK_SIGNS for cell in row.filled)


def lay_out(header: Row, body: list[Row], findings: Findings) -> Layout:
    """Decide what each column is for, and record those that are not used."""
    if {side_headed(cell, marked=False) for cell in header.filled} >= set(Side):
        raise bad_line(header.line, ", ".join(header.filled), "heads two lists. Put one below the other.")
    named = [field_named(cell) for cell in header.cells]
    naming = next(field for field in _NAMING if field in named)
    names = tuple(index for index, field in enumerate(named) if field == naming)
    fields, people = [], None
    for index in range(max(len(row.cells) for row in [header, *body])):
        if index in names:
            continue
        title = header.cell(index)
        cells = [row.cell(index) for row in body if not values.is_blank(row.cell(index))]
        if field := _meaning(field_named(title), cells, named):
            _refuse_row_numbers(header, index, field, cells)
            fields.append((index, field))
            continue
        if field_named(title) == "player" and cells:
            people = index
            findings.notes.append(
                f"The {quote(title)} column has no mentions or ids, so it gives nobody an owner. "
                "A player can claim a character with /join under its name."
            )
        _leave_out(title, index, cells, findings)
    side = side_headed(header.cells[names[0]].casefold().replace("name", ""), marked=True)
    return Layout(names, tuple(fields), people, side)


def _meaning(field: str | None, cells: list[str], named: list[str | None]) -> str | None:
    """Settle a header with several meanings by what stands under it."""
    sides = sum(len(cell) > 1 and side_named(cell) is not None for cell in cells)
    if "side" not in named and ((field == "kind" and sides) or (field == "group" and sides * 2 > len(cells))):
        return "side"
    if field == "kind":
        return None if "type" in named or (cells and all(map(side_named, cells))) else "type"
    if field == "player":
        return "owner" if not cells or any(map(values.points_at_member, cells)) else None
    wordy = bool(cells) and not any(character.isdigit() for cell in cells for character in cell)
    if field == "damage" and wordy and not {"type", "kind"} & set(named):
        return "type"
    if field in ("group", "creature") or (wordy and field in STATS + SAVES):
        return None
    return field


def _refuse_row_numbers(header: Row, index: int, field: str, cells: list[str]) -> None:
    """Refuse a leading "Number" column that runs 1, 2, 3, as it may only number the rows."""
    title = header.cells[index]
    leading = field == "count" and title.casefold().startswith("num") and not any(header.cells[:index])
    if leading and len(cells) > 2 and cells == [str(place + 1) for place in range(len(cells))]:
        raise bad_line(header.line, title, "may only number the rows. Rename it Count if it is one, or else Row.")


def _leave_out(title: str, index: int, cells: list[str], findings: Findings) -> None:
    """Report a column that is not used."""
    if title:
        findings.ignored.append(" ".join(title.split())[:100])
    elif cells:
        findings.notes.append(f"Column {index + 1} was skipped, as it has no header. It starts {quote(cells[0])}.")
