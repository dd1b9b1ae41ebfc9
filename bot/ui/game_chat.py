"""A round as plain lines for the GM to paste into a game's chat."""

from collections.abc import Iterable, Iterator

from bot.rules import limits
from bot.rules.model import Fight
from bot.rules.wording import Line, reveal
from bot.ui.posts import Post

_BREAK = " | "
_MESSAGE = 2000


def pasteable(fight: Fight, lines: Iterable[Line]) -> list[Post]:
    """Each line in a code block, which shows it as it is and is easy to copy. Players will read it: no secrets."""
    # An attack is listed as it is rolled and again as it lands; only the later word on it is kept.
    told = (line for line in lines if line.chat and not line.private)
    entries = {line.attack or line.head: reveal(line.chat, gm=False) for line in told}
    longest = fight.settings.game_chat
    chat = _packed((_fitted(fight, entry.replace("`", "'"), longest) for entry in entries.values()), _BREAK, longest)
    return [Post(message) for message in _packed((f"```\n{line}\n```" for line in chat), "\n", _MESSAGE)]


def _packed(entries: Iterable[str], between: str, longest: int) -> Iterator[str]:
    line = ""
    for entry in entries:
        if line and len(line) + len(between) + len(entry) > longest:
            yield line
            line = ""
        line += between * bool(line) + entry
    if line:
        yield line


def _fitted(fight: Fight, entry: str, longest: int) -> str:
    """An entry that is too long by itself has its names shortened, keeping the end that numbers a group."""
    if len(entry) <= longest:
        return entry
    names = sorted((c.name.replace("`", "'") for c in fight.visible()), key=len, reverse=True)
    names = [name for name in names if name in entry]
    for room in range(limits.NAME, 4, -1):
        short = entry
        for name in names:
            short = short.replace(name, name if len(name) <= room else f"{name[: room - 4]}~{name[-3:]}")
        if len(short) <= longest:
            break
    return short[:longest]
