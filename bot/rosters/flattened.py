"""Pasted text that lost its line breaks in a slash command's option."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bot.rosters.headings import section_headed
from bot.rosters.words import SECRET

USE_THE_FORM = "Text in a command loses its line breaks: run /combatant import with no option to paste it into a form."

_TABLE_RULE = re.compile(r"\|(?: ?:?-+:? ?\|)+")
# Each place where a heading of up to four words may start, and that heading with its marks.
_HEADING = re.compile(
    r"(?<!\S)(?=(#{1,3} \w+(?= )|[*_]{2}\w[\w ()]{1,30}:?[*_]{2}:?|"
    r"(?:[A-Z][\w'’-]*(?: [\w'’()]+){0,3}|[a-z]+):(?! ?(?:<@|\d+ ?hp|yes\b|no\b))))"
)
_NUMBERED = re.compile(r"(?<!\S)(\d{1,3})[.)] ")


def restore_lines(text: str) -> list[str]:
    """Put back the line breaks that a Markdown table, headings or bullets make certain."""
    if "\\n" in text:
        return text.split("\\n")
    if rule := _TABLE_RULE.search(text):
        rows = re.sub(rf"\|(?:[^|]*\|){{{rule[0].count('|') - 1}}}", "\\g<0>\n", text[rule.end() :])
        return [text[: rule.start()], *(row.strip() for row in rows.splitlines())]
    cuts = [0, *_heading_edges(text), len(text)]
    return [item for start, end in pairwise(cuts) for item in _items(text[start:end].strip(" ,;.")) if item]


def _heading_edges(text: str) -> Iterator[int]:
    """Yield where each known heading starts and ends. In "Bo Hidden enemies:" it starts at the second word."""
    end = 0
    for found in _HEADING.finditer(text):
        section = section_headed(found[1], marked=True)
        plain = section_headed(found[1].rstrip(":"), marked=False) or not re.search(r"\w \S", found[1])
        if found.start() >= end and section and (plain or SECRET.match(found[1]) or found[1].startswith("Can")):
            end = found.end(1)
            yield from found.span(1)


def _items(text: str) -> list[str]:
    """Cut a section that starts with a bullet or a number at each next one."""
    if text[:2] in ("- ", "* ", "• "):
        return [f"- {item.strip()}" for item in text[2:].split(f" {text[:2]}")]
    marks = list(_NUMBERED.finditer(text))
    if marks and marks[0].start() == 0 and all(int(b[1]) == int(a[1]) + 1 for a, b in pairwise(marks)):
        return [text[start:end].strip() for start, end in pairwise([*(mark.start() for mark in marks), len(text)])]
    return [text]
