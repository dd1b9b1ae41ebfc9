"""Parsing an emote's italics, bold, spoilers, strike-through, line breaks and paragraphs. The rest is text."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

from bot.views.markup import SPOILER, STRIKE, escape_unpaired

# Without `text_join`, an escaped character stays a token of its own, so it cannot be taken for a mark.
_PARSER = MarkdownIt("zero").enable(["emphasis", "escape"]).disable("text_join")
_LONE_BACKSLASH = re.compile(r"\\(?![*_|~])")
_BREAKS_AND_MARKS = re.compile(r"(\n+|\|\||~~)")
_TAGS = {SPOILER: "spoiler", STRIKE: "s"}


class TextRun(NamedTuple):
    kind: Literal["text", "break", "paragraph", "open", "close"]
    text: str = ""  # or the mark that opened or closed it
    tag: str = ""


Paragraph = list[TextRun]


def paragraphs(emote: str) -> list[Paragraph]:
    """Split an emote into paragraphs whose marks nest. As on Discord, a mark may continue from one into the next."""
    text = "\n".join(line.strip() for line in emote.replace("\u200b", "").splitlines()).strip()
    found: list[Paragraph] = [[]]
    opened: list[TextRun] = []
    for run in _runs(text):
        if run.kind == "paragraph":
            _close(found[-1], opened)
            found.append([*opened])
        elif run.kind == "close":
            place = max(place for place, each in enumerate(opened) if each.text == run.text)
            _close(found[-1], opened[place:])
            del opened[place]
            found[-1] += opened[place:]  # marks that overlap this one go on
        elif run.kind == "text" and found[-1] and found[-1][-1].kind == "text":
            found[-1][-1] = TextRun("text", found[-1][-1].text + run.text)
        else:
            found[-1].append(run)
            opened += [run] if run.kind == "open" else []
    return [paragraph for paragraph in found if paragraph]


def _close(paragraph: Paragraph, opened: list[TextRun]) -> None:
    """Close these marks, innermost first, and drop any that holds nothing."""
    for run in reversed(opened):
        if paragraph[-1] == run:
            paragraph.pop()
        else:
            paragraph.append(run._replace(kind="close"))


def _runs(text: str) -> Iterator[TextRun]:
    inside: set[str] = set()
    for token in _PARSER.parseInline(_LONE_BACKSLASH.sub(r"\\\\", escape_unpaired(text)))[0].children or ():
        if token.nesting:
            yield TextRun("open" if token.nesting > 0 else "close", token.markup, token.tag)
        for part in filter(None, _BREAKS_AND_MARKS.split(token.content)):
            if part in _TAGS:
                inside ^= {part}
                yield TextRun("open" if part in inside else "close", part, _TAGS[part])
            elif part.startswith("\n"):
                yield TextRun("break" if part == "\n" else "paragraph")
            else:
                yield TextRun("text", part)
