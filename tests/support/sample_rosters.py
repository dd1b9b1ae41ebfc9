"""One roster that every form must give, and ways to compare and build rosters."""

import io

from msgspec.structs import replace
from openpyxl import Workbook

from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.state import Side

PLAYERS, ENEMIES = Side.PLAYERS, Side.ENEMIES
ID = 412345678901234567

ROWS = [
    ["Name", "Side", "Health", "Count", "Weak"],
    ["Zoë d'Arc", "players", 4, None, None],
    ["Ghoul", "enemies", 3, 2, "silver, fire"],
]
CLEAN = 'Name,Side,Health,Count,Weak\nZoë d\'Arc,players,4,,\nGhoul,enemies,3,2,"silver, fire"\n'
EXPECTED = [
    CombatantSpec("Zoë d'Arc", PLAYERS, health=4),
    CombatantSpec("Ghoul", ENEMIES, health=3, count=2, weak="silver, fire"),
]


def recruits(roster):
    return [replace(recruit, line=None) for recruit in roster.specs]


def separated(separator):
    return "".join(separator.join("" if cell is None else str(cell) for cell in row) + "\n" for row in ROWS)


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
