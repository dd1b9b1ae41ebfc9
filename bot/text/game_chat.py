"""Plain lines for the GM to paste into a game's chat."""

from collections.abc import Iterable, Iterator

from bot.rules.core import limits
from bot.rules.sight import Sight
from bot.text.combatants import name_of
from bot.text.facts import ChatEntry

_BREAK = " | "


def chat_lines(entries: Iterable[ChatEntry], sight: Sight) -> Iterator[str]:
    """As few as the setting's length allows."""
    # An attack is listed as it is rolled and again as it lands; only the later word on it is kept.
    latest = {entry.attack or entry.text: entry.text.replace("`", "'") for entry in entries}
    longest = sight.settings.game_chat
    return packed((_fitted(sight, text, longest) for text in latest.values()), _BREAK, longest)


def packed(parts: Iterable[str], between: str, longest: int) -> Iterator[str]:
    line = ""
    for part in parts:
        if line and len(line) + len(between) + len(part) > longest:
            yield line
            line = ""
        line = f"{line}{between}{part}" if line else part
    if line:
        yield line


def _fitted(sight: Sight, entry: str, longest: int) -> str:
    """An entry that is too long by itself has its names shortened, keeping the end that numbers a group."""
    if len(entry) <= longest:
        return entry
    names = sorted((name_of(figure).replace("`", "'") for figure in sight.roster()), key=len, reverse=True)
    names = [name for name in names if name in entry]
    for room in range(limits.NAME, 4, -1):
        short = entry
        for name in names:
            short = short.replace(name, name if len(name) <= room else f"{name[: room - 4]}~{name[-3:]}")
        if len(short) <= longest:
            break
    return short[:longest]
