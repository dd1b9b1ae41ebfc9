"""Import rosters from files and pasted text, and export them as CSV or as an editable list."""

from bot.rosters.errors import RosterError
from bot.rosters.reader import MAX_BYTES, read_file, read_in_subprocess, read_text
from bot.rosters.roster import Guess, Roster
from bot.rosters.writer import write_csv, write_list

__all__ = [
    "MAX_BYTES",
    "Guess",
    "Roster",
    "RosterError",
    "read_file",
    "read_in_subprocess",
    "read_text",
    "write_csv",
    "write_list",
]
