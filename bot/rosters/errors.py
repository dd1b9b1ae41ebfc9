"""A roster that cannot be read."""

from bot.rosters.listing import unmask

SAVE_AS = "Save the roster as .xlsx or CSV UTF-8, or paste it as text."
MOST_NAMED = 5


class RosterError(Exception):
    """Its message is plain, and tells the GM what is wrong and how to mend it: a line for each fault."""

    text = ""  # what was being read, for the GM to edit


def quote(text: str) -> str:
    """Put a value in quotes, on one line and short enough for a message."""
    flat = " ".join(unmask(text).split())
    return f'"{flat}"' if len(flat) <= 60 else f'"{flat[:59]}…"'


def bad_line(line: int, value: str, problem: str) -> RosterError:
    """Make the refusal for a value; `problem` finishes the sentence and gives the fix."""
    return RosterError(f"Line {line}: {quote(value)} {problem}")
