"""Errors in reading a roster."""

from bot.rosters.editable_list import unmask

SAVE_AS = "Save the roster as .xlsx or CSV UTF-8, or paste it as text."
MAX_PROBLEMS = 5


class RosterError(Exception):
    """A roster cannot be read. The message is plain text, with one line for each problem and its fix."""

    text = ""  # what was being read, for the GM to edit


def quote(text: str) -> str:
    """Put a value in quotes, on one line and short enough for a message."""
    flat = " ".join(unmask(text).split())
    return f'"{flat}"' if len(flat) <= 60 else f'"{flat[:59]}…"'


def bad_line(line: int, value: str, problem: str) -> RosterError:
    """Build the error for a value; `problem` completes the sentence and gives the fix."""
    return RosterError(f"Line {line}: {quote(value)} {problem}")
