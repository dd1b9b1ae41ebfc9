"""Lists as people type them."""

from bot.rules.parsing.names import LABEL_BREAK, clean


def separator(text: str) -> str:
    return ";" if ";" in text else ","


def split_list(typed: str) -> list[str]:
    """Split at commas, or at semicolons when there are any."""
    return [part for part in map(clean, typed.split(separator(typed))) if part]


def after_last_item(typed: str) -> tuple[str, str]:
    """A half-typed list: what is settled, ready to be added to, and the rest."""
    settled, mark, rest = typed.rpartition(separator(typed))
    # Typing on after a choice sends its whole label, of which only the name is wanted.
    items = [item.partition(LABEL_BREAK)[0].strip() for item in settled.split(mark)] if mark else []
    return "".join(f"{item}{mark} " for item in items if item), rest
