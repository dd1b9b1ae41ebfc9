"""The way in: a file or pasted text gives a roster or a refusal."""

import re
from pathlib import PurePath

from bot.rosters.chat import MAX_LINE, read_chat
from bot.rosters.delimited import read_delimited
from bot.rosters.encoding import SAVE_AS, decode
from bot.rosters.errors import RosterError
from bot.rosters.flattened import USE_THE_FORM, refuse_run_together, restore_lines
from bot.rosters.roster import MAX_LINES, TOO_LONG, Findings, Roster, bad_line, quote
from bot.rosters.text import split_lines
from bot.rosters.workbook import read_workbook

MAX_BYTES = 2**20

_TOO_BIG = "A roster can be at most 1 MB. Keep only the combatants and try again."
_OTHER_SUFFIXES = frozenset(
    {".pdf", ".doc", ".docx", ".odt", ".ods", ".numbers", ".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".bmp"}
)
_CODE = re.compile(r'\s*+(?:<[?!]?[a-zA-Z]{3}|\{\s*+"|\[\s*+[{"])')


def read_file(filename: str, data: bytes) -> Roster:
    """Read an attachment by what it holds, since CSV files are often misnamed."""
    if len(data) > MAX_BYTES:
        raise RosterError(_TOO_BIG)
    suffix = PurePath(filename).suffix.lower()
    if suffix in _OTHER_SUFFIXES:
        raise RosterError(f"I cannot read a {suffix} file. {SAVE_AS}")
    findings = Findings()
    if data.startswith(b"PK\x03\x04"):
        read_workbook(data, findings)
    else:
        _read_lines(_numbered(decode(data, findings.notes)), findings)
    return findings.roster()


def read_text(text: str) -> Roster:
    """Read pasted text, which may have lost its line breaks."""
    if len(text) > MAX_BYTES:
        raise RosterError(_TOO_BIG)
    lines = _numbered(text)
    if len(lines) != 1:
        return _read_lines(lines, Findings()).roster()
    try:
        return _read_flattened(*lines[0])
    except RosterError as refusal:
        raise RosterError(f"{refusal} {USE_THE_FORM}") from None


def _numbered(text: str) -> list[tuple[int, str]]:
    """Return the lines that hold something, with their numbers."""
    if _CODE.match(text):
        raise RosterError(f"{quote(text[:200])} is a web page, XML or JSON, which I cannot read. {SAVE_AS}")
    lines = [(number, line) for number, line in enumerate(split_lines(text), 1) if line.strip(" \t\xa0,;")]
    if len(lines) > MAX_LINES:
        raise RosterError(TOO_LONG)
    return lines


def _read_lines(lines: list[tuple[int, str]], findings: Findings) -> Findings:
    """Read a table if there is a header, and otherwise a list."""
    if not read_delimited(lines, findings):
        read_chat(lines, findings)
    return findings


def _read_flattened(number: int, text: str) -> Roster:
    """Read a whole roster from one line."""
    if len(text) > MAX_LINE:
        raise bad_line(number, text, "is too long for one line.")
    lines = [line for line in restore_lines(text.strip()) if line.strip()]
    if len(lines) > MAX_LINES:
        raise RosterError(TOO_LONG)
    roster = _read_lines([(number, line) for line in lines], Findings()).roster()
    if "\\n" not in text and "|" not in text:
        refuse_run_together(roster.recruits, lines)
    return roster
