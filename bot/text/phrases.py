"""Lists, counts and numbers within a sentence."""

from collections.abc import Iterable
from functools import lru_cache

from bot.rules.parsing.names import clean


def given(set_by_gm: bool) -> str:
    return " (set by the GM)" if set_by_gm else ""


def quoted(typed: str) -> str:
    """Clean, shorten and quote typed text, so that a refusal can repeat it."""
    return f"“{shortened(clean(typed), 60)}”"


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else f"{text[: longest - 1]}…"


def listed(items: Iterable[object], most: int = 12, last: str = "and") -> str:
    """Join items as "Ana, Bo and Cy" or "Ana, Bo and 9 more"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def dotted(*parts: str) -> str:
    """Join the non-empty parts with a middle dot."""
    return " · ".join(filter(None, parts))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def signed(value: int) -> str:
    """Format a term of a sum, such as "+ 3" or "− 2"."""
    return f"{'−' if value < 0 else '+'} {abs(value)}"


def number(value: int) -> str:
    """Format a number with a typographic minus sign."""
    return str(value).replace("-", "−")


def modifier(value: int) -> str:
    """Format a modifier, such as "+3" or "−2"."""
    return signed(value).replace(" ", "")


@lru_cache(maxsize=1024)
def progress_bar(value: int, total: int, cells: int) -> str:
    """Draw a bar with its numbers. Only the total fills it, and only 0 empties it."""
    filled = cells if value >= total else min(cells - 1, -(-value * cells // total))
    return f"{'▰' * filled}{'▱' * (cells - filled)} {value}/{total}"


def duration(seconds: float) -> str:
    """Word a length of time in at most two units, such as "12 hours" or "3 days 4 hours"."""
    minutes = round(seconds / 60)
    if minutes < 48 * 60:
        amounts = zip(divmod(minutes, 60), ("hour", "minute"), strict=True)
    else:
        amounts = zip(divmod(round(minutes / 60), 24), ("day", "hour"), strict=True)
    return " ".join(counted(count, unit) for count, unit in amounts if count) or "under a minute"


def timer(minutes: int) -> str:
    """Word the value of `remind` or `skip`."""
    return duration(60 * minutes)
