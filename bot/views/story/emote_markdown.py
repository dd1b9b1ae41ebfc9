"""Parsing an emote's italics, bold, line breaks and paragraphs. Any other markup is treated as text."""

import re
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

_PARSER = MarkdownIt("zero").enable(["emphasis", "escape"])
_LONE_BACKSLASH = re.compile(r"\\(?![*_])")
_BREAKS = re.compile(r"(\n+)")


class TextRun(NamedTuple):
    kind: Literal["text", "break", "open", "close"]
    text: str = ""  # or the stars that opened or closed it
    tag: str = ""


Paragraph = list[TextRun]


def paragraphs(emote: str) -> list[Paragraph]:
    """Split an emote into paragraphs. As on Discord, emphasis may continue from one into the next."""
    text = "\n".join(line.strip() for line in emote.replace("\u200b", "").splitlines()).strip()
    if not text:
        return []
    found: list[Paragraph] = [[]]
    opened: list[TextRun] = []
    for token in _PARSER.parseInline(_LONE_BACKSLASH.sub(r"\\\\", text))[0].children or ():
        if token.nesting > 0:
            opened.append(TextRun("open", token.markup, token.tag))
            found[-1].append(opened[-1])
        elif token.nesting < 0:
            found[-1].append(opened.pop()._replace(kind="close"))
        else:
            for part in filter(None, _BREAKS.split(token.content)):
                if part.startswith("\n\n"):
                    found[-1] += [piece._replace(kind="close") for piece in reversed(opened)]
                    found.append([*opened])
                else:
                    found[-1].append(TextRun("break") if part == "\n" else TextRun("text", part))
    return found
