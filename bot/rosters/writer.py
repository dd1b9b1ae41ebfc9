"""Recruits as a CSV file that a spreadsheet opens safely, or as a list to edit. An import reads both back."""

import csv
import io
from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby

from msgspec.structs import replace

from bot.rosters.chat import read_chat
from bot.rosters.columns import EXPORTED
from bot.rosters.entry import tidy
from bot.rosters.errors import RosterError
from bot.rosters.findings import Findings
from bot.rosters.headings import Section
from bot.rosters.listing import COMMENTS_RULE, list_line, mask_quotes, side_of
from bot.rosters.roster import Roster
from bot.rosters.table import needs_apostrophe
from bot.rosters.text import guard_cells, is_formula, split_lines
from bot.rosters.words import SHEET
from bot.rules.core.recruit import Recruit

# Plain "Damage" is also a GM's word for the damage type.
_SHEET_HEADERS = {"ac": "AC", "damage": "Damage dice"}


def write_list(roster: Roster) -> str:
    """Return the roster as it was understood, one combatant a line, with what was left out below as comments."""
    blocks = [
        [f"{side.capitalize()}:", *map(_exact_line, recruits)] for side, recruits in groupby(roster.recruits, side_of)
    ]
    omitted = [guess.omitted for guess in sorted(roster.guesses, key=lambda guess: guess.harmless) if guess.omitted]
    if comments := dict.fromkeys([*omitted, *roster.comments]):
        blocks.append([COMMENTS_RULE, *(f"// {' '.join(comment.split())}" for comment in comments)])
    return "\n\n".join("\n".join(block) for block in blocks)


def _exact_line(recruit: Recruit) -> str:
    """Use quotes only if the line would not read back the same without them."""
    side = side_of(recruit)
    for quote_name, quote_values in ((False, False), (True, False), (False, True)):
        line = list_line(recruit, quote_name=quote_name, quote_values=quote_values)
        with suppress(RosterError):
            # The line above shows whether this one would be taken for a detail of another combatant.
            findings = Findings(section=Section(side))
            read_chat(list(enumerate(map(mask_quotes, split_lines(f'- "-"\n{line}')), 1)), findings)
            read = findings.roster()
            if read.recruits[1:] == (replace(recruit, side=side, line=2),) and not read.guesses:
                return line
    return list_line(recruit, quote_name=True, quote_values=True)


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
