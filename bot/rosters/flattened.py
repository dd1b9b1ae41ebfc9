"""Pasted text that lost its line breaks in a slash command's option."""

import re
from collections.abc import Sequence
from itertools import pairwise

from bot.rosters.roster import bad_line
from bot.rosters.vocabulary import side_headed
from bot.rules.core.recruit import Recruit

USE_THE_FORM = "Text in a command loses its line breaks: run /combatant import with no option to paste it into a form."

_TABLE_RULE = re.compile(r"\|(?: ?:?-+:? ?\|)+")
_HEADING = re.compile(
    r"(?<!\S)(?:#{1,3} (?P<hashed>\w+)(?= )|[*_]{2}(?P<bold>\w+):?[*_]{2}:?|(?:[Tt]he )?(?P<plain>\w+):(?! ?<@))"
)
_NUMBERED = re.compile(r"(?<!\S)(\d{1,3})[.)] ")


def restore_lines(text: str) -> list[str]:
    """Put back the line breaks that a Markdown table, headings or bullets make certain."""
    if "\\n" in text:
        return text.split("\\n")
    if rule := _TABLE_RULE.search(text):
        return _table_rows(text, rule)
    headings = [found for found in _HEADING.finditer(text) if _is_side(found)]
    cuts = [0, *(edge for found in headings for edge in found.span()), len(text)]
    return [item for start, end in pairwise(cuts) for item in _items(text[start:end].strip(" ,;.")) if item]


def refuse_run_together(recruits: Sequence[Recruit], lines: list[str]) -> None:
    """Refuse "Ana Bo Cy", which could be one name or three, where no comma or bullet shows where names end."""
    entries = [line for line in lines if not _HEADING.fullmatch(line)]
    if len(recruits) > len(entries) or any(re.match(r"[-*•]|\d+[.)]", line) for line in entries):
        return
    for recruit in recruits:
        alone = recruit.name in entries or len(entries) > 1
        if alone and recruit.count is None and re.search(r" \D", recruit.name):
            raise bad_line(1, recruit.name, "could be one name or several. Put commas or bullets between names.")


def _is_side(found: re.Match[str]) -> bool:
    """Tell whether a possible heading names a side."""
    return bool(side_headed(found["hashed"] or found["bold"] or found["plain"], marked=False))


def _table_rows(text: str, rule: re.Match[str]) -> list[str]:
    """Cut a Markdown table into rows, each with as many bars as its rule."""
    bars = rule[0].count("|")
    rest = text[rule.end() :]
    row = re.compile(rf"\s*+\|(?:[^|]*\|){{{bars - 1}}}")
    rows, at = [], 0
    while found := row.match(rest, at):
        rows.append(found[0].strip())
        at = found.end()
    if rest[at:].strip():
        raise bad_line(1, rest[at:], "does not fit the table's columns.")
    return [text[: rule.start()], *rows]


def _items(text: str) -> list[str]:
    """Cut a section that starts with a bullet or a number at each next one."""
    if text[:2] in ("- ", "* ", "• "):
        return [f"- {item.strip()}" for item in text[2:].split(f" {text[:2]}")]
    marks = list(_NUMBERED.finditer(text))
    if marks and marks[0].start() == 0 and all(int(b[1]) == int(a[1]) + 1 for a, b in pairwise(marks)):
        return [text[start:end].strip() for start, end in pairwise([*(mark.start() for mark in marks), len(text)])]
    return [text]
