"""Convert plain lines to Discord's Markdown. All text is escaped here, so that it cannot format, link or ping."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from msgspec import Struct

from bot.rules.core.state import FORMER_MEMBER
from bot.text.lines import COMMAND_SLASH, Line
from bot.text.phrases import shortened

_FORMATS = re.compile(r"[\\*_~|`\[\]<>#]|^[-+]|:(?=\w+:)")
_STRUCTURE = re.compile(r"(\\[*_|~])|[\\`\[\]<>#]|^[-+]|^\*(?= )|:(?=\w+:)")
SPOILER, STRIKE = "||", "~~"
_LIST = re.compile(r"^(\d+)\.")
# A zero-width space breaks a mention, a scheme or a bare domain, which a backslash does not.
_LINKS = re.compile(r"@|:(?=/)|\.(?=[^\W\d_]{2})")

COMMAND_MARK = "\x01"
"""Precedes a command until the message is sent. Members' text cannot have it, as control characters are removed."""
# As many as a mention adds to the name, so that a page is split in the same places whether or not the ids are known.
_MARKS = COMMAND_MARK * len(f"<:{2**64}>")
_COMMAND_MENTION = re.compile(r"<(/[\w ]+):\d+>")

CONTENT = (1900, 4000)
"""A page's characters and bytes. Discord allows 2,000 characters, and large payloads are reported to fail."""
EMBED = (3700, 6000)
"""The same for an embed, with room left for a heading."""
MOST_MESSAGES = 25
"""The limit for one reply, and for one step's public messages."""


class Text(Struct, frozen=True):
    """Markdown, and the members it pings."""

    markdown: str
    pings: tuple[int, ...] = ()


@lru_cache(maxsize=4096)  # names and health bars repeat often
def escape(text: str) -> str:
    return _unlinked(_FORMATS.sub(lambda found: f"\\{found[0]}", text))


def escape_prose(text: str) -> str:
    """Escape an emote, but keep its italics, bold, spoilers and strike-through, and its writer's own escapes."""
    lines = escape_unpaired(text).split("\n")
    return "\n".join(_unlinked(_STRUCTURE.sub(lambda found: found[1] or f"\\{found[0]}", line)) for line in lines)


def escape_unpaired(text: str) -> str:
    """Escape every bar and tilde that does not open or close a spoiler or a strike-through."""
    for mark in (SPOILER, STRIKE):
        lone = re.compile(rf"(?<!\\)[{mark[0]}]")
        text = mark.join(lone.sub(r"\\\g<0>", part) for part in _span(mark).split(text))
    return text


def without_spoilers(text: str) -> str:
    """Replace an emote's spoilers, for a preview that cannot hide them."""
    return _span(SPOILER).sub("[spoiler]", text)


def _span(mark: str) -> re.Pattern[str]:
    """Return the pattern of a text between two marks. As on Discord, it may span lines."""
    unescaped = rf"(?<!\\){re.escape(mark)}"
    return re.compile(f"{unescaped}(.+?){unescaped}", re.DOTALL)


def _unlinked(line: str) -> str:
    """Break anything that would become a link, a mention or a numbered list."""
    return _LIST.sub(lambda found: f"{found[1]}\\.", _LINKS.sub(lambda found: f"{found[0]}\u200b", line))


def tappable(markdown: str) -> str:
    """Mark the commands in the bot's own words. Each becomes a mention when the message is sent."""
    return COMMAND_SLASH.sub(f"{_MARKS}/", markdown)


def plain_commands(markdown: str) -> str:
    """Replace marked and mentioned commands with their names, to compare a message with what Discord has."""
    return _COMMAND_MENTION.sub(r"\1", markdown.replace(COMMAND_MARK, ""))


def plain(text: str, longest: int = 100) -> str:
    """Shorten text for a label. Labels show no Markdown, so nothing is escaped."""
    return shortened(text, longest)


def moment(at: float) -> str:
    """Return a timestamp that Discord shows as a live relative time, such as "in 2 minutes"."""
    return f"<t:{round(at)}:R>"


def mentions(members: Iterable[int]) -> str:
    return " ".join("(a former member)" if member == FORMER_MEMBER else f"<@{member}>" for member in members)


def mentioned(markdown: str) -> list[int]:
    """Return the members whom this Markdown mentions, each once."""
    return list(map(int, dict.fromkeys(re.findall(r"<@(\d+)>", markdown))))


def render(lines: Iterable[Line | Text]) -> list[Text]:
    """Convert lines to Markdown. A Text is Markdown already, and stays as it is."""
    return [_rendered(line) if isinstance(line, Line) else line for line in lines]


def _rendered(line: Line) -> Text:
    head, pings = escape(line.head.strip()), line.pings and tuple(dict.fromkeys(line.pings))
    named = (mentions(pings) if pings else "") if line.member is None else mentions((line.member, *pings))
    hint = line.hint and tappable(escape(line.hint))
    parts = (line.icon, head and f"**{head}**", escape(line.detail.strip()), hint, named)
    return Text(" ".join(filter(None, parts)), pings)


def fits(markdown: str, limit: tuple[int, int] = CONTENT) -> bool:
    return len(markdown) < limit[0] and len(markdown.encode()) < limit[1]


def paginate(texts: Iterable[Line | Text], most: int = MOST_MESSAGES) -> list[Text]:
    """Join lines into at most `most` messages. If there are more, replace those before the last with a note."""
    pages = all_pages(texts)
    if len(pages) <= most:
        return pages
    left_out = sum(page.markdown.count("\n") + 1 for page in pages[most - 2 : -1])
    note = f"✂️ Lines left out here: {left_out:,}. /status shows how things stand, and the GM's export has every step."
    return all_pages([*pages[: most - 2], Text(tappable(note)), pages[-1]])


def all_pages(texts: Iterable[Line | Text], limit: tuple[int, int] = CONTENT) -> list[Text]:
    """Join lines into as few pages as fit, dropping nothing."""
    pages: list[tuple[list[str], list[int]]] = []  # the lines and the pings of each
    characters = size = 0
    for whole in render(texts):
        for text in (whole,) if fits(whole.markdown, limit) else _pieces(whole, limit):
            length, nbytes = len(text.markdown) + 1, len(text.markdown.encode()) + 1
            if not pages or characters + length > limit[0] or size + nbytes > limit[1]:
                pages.append(([], []))
                characters = size = 0
            pages[-1][0].append(text.markdown)
            pages[-1][1].extend(text.pings)
            characters, size = characters + length, size + nbytes
    return [Text(page, tuple(dict.fromkeys(pings))) for lines, pings in pages if (page := "\n".join(lines).strip())]


def _pieces(text: Text, limit: tuple[int, int]) -> Iterator[Text]:
    """Split a line that is too long for a page, between words if possible."""
    rest, longest = text.markdown, min(limit[0], limit[1] // 4) - 1
    while rest:
        cut = rest.rfind(" ", 1, longest) if len(rest) > longest else len(rest)
        if cut < 0:  # never between a backslash and what it escapes
            cut = longest - (len(rest[:longest]) - len(rest[:longest].rstrip("\\"))) % 2
        piece, rest = rest[:cut], rest[cut:].lstrip()
        yield Text(piece, tuple(member for member in text.pings if f"<@{member}>" in piece))
