"""Entry points: read a file or pasted text into a Roster, or raise RosterError."""

import logging
import pickle
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

from bot.decoding import encoding_of
from bot.rosters.builder import RosterBuilder
from bot.rosters.delimited import read_lines
from bot.rosters.entry import MAX_COMMENT
from bot.rosters.errors import SAVE_AS, RosterError, quote
from bot.rosters.roster import Roster
from bot.rosters.words import SECRET, is_secret, section_headed, split_lines
from bot.rules.core.state import Side

log = logging.getLogger(__name__)

MAX_BYTES = 2**20
MAX_SECONDS = 5.0
MAX_MEMORY = 500 * 2**20
USE_THE_FORM = "Text in a command loses its line breaks: run /combatant import with no option to paste it into a form."

_CODE = re.compile(r'\s*+(?:<[?!]?[a-zA-Z]{3}|\{\s*+["\\]|\[\s*+[{"])')
_COMMENTS_RULE = re.compile(r"//\s---.*//.*---\s*")
# Another legacy encoding, decoded as Windows-1252, gives symbols or runs of accented letters.
_GARBLED = re.compile(r"[^ -~À-ÿ]|[À-ÿ]{2}|[a-z][À-Þ]")
_TABLE_RULE = re.compile(r"\|(?: ?:?-+:? ?\|)+")
# Each place where a heading of up to four words may start, and that heading with its marks.
_HEADING = re.compile(
    r"(?<!\S)(?=(#{1,3} \w+(?= )|[*_]{2}\w[\w ()]{1,30}:?[*_]{2}:?|"
    r"(?:[A-Z][\w'’-]*(?: [\w'’()]+){0,3}|[a-z]+):(?! ?(?:<@|\d+ ?hp|yes\b|no\b))))"
)
_NUMBERED = re.compile(r"(?<!\S)(\d{1,3})[.)] ")


def read_file(filename: str, data: bytes) -> Roster:
    """Read an attachment. The format is detected from its content, since CSV files are often misnamed."""
    if len(data) > MAX_BYTES:
        raise RosterError("A roster can be at most 1 MB. Keep only the combatants and try again.")
    with _reading() as builder:
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            from bot.rosters.workbook import read_workbook  # only the subprocess needs its library in memory

            read_workbook(data, builder)
        else:
            _read_encoded(data.removesuffix(b"\x1a"), builder)
        if is_secret(re.sub(r"_|(?<=[a-z])(?=[A-Z\d])", " ", filename)):
            for entry in builder.entries:
                if entry.stated_side is not Side.PLAYERS and not (entry.hidden or entry.exported):
                    entry.hide(filename)
        return builder.roster()


def _read_encoded(data: bytes, builder: RosterBuilder) -> None:
    try:
        encoding = encoding_of(data)
        _read(data.decode(encoding), builder)
    except UnicodeError:
        raise RosterError(f"That file is not text or a workbook, or it is damaged. {SAVE_AS}") from None
    for entry in builder.entries:
        if not encoding.lower().startswith("utf") and _GARBLED.search(entry.name):
            entry.guess(entry.name, "The letters may be garbled. If so, save the file as CSV UTF-8")


def read_text(text: str, *, from_form: bool = False) -> Roster:
    """Read pasted text. Unless it comes from a form, it may have lost its line breaks."""
    flat = len(split_lines(text.strip())) == 1
    flattened = flat and not from_form
    with _reading(text, f"\n{USE_THE_FORM}" if flattened else "") as builder:
        lines = restore_lines(text.strip()) if flat else [text]
        _read("\n".join(lines), builder)
        for entry in builder.entries if flattened and "\\n" not in text else ():
            if re.search(r" \D", entry.name) and not re.search(r"[,|]|^[-*•\d]", lines[entry.line - 1]):
                entry.guess(entry.name, "Taken for one name. Put commas between names")
        return builder.roster()


@contextmanager
def _reading(text: str = "", advice: str = "") -> Iterator[RosterBuilder]:
    """Yield a builder, and attach the source text to any RosterError."""
    builder = RosterBuilder(text)
    try:
        yield builder
    except RosterError as error:
        error.args, error.text = (f"{error}{advice}",), builder.text
        raise


def _read(text: str, builder: RosterBuilder) -> None:
    if _CODE.match(text):
        raise RosterError(f"{quote(text[:200])} is a web page, XML, RTF or JSON, which I cannot read. {SAVE_AS}")
    every = split_lines(text)
    builder.text = "\n".join(every).rstrip()
    lines = [(number, line) for number, line in enumerate(every, 1) if line.strip(" \t\xa0,;")]
    read_lines(_without_comments(lines, builder), builder)


def _without_comments(lines: list[tuple[int, str]], builder: RosterBuilder) -> list[tuple[int, str]]:
    """Set aside the comments that end an edited list, from the line that `COMMENTS_RULE` wrote."""
    rule = next((place for place, (_, line) in enumerate(lines) if _COMMENTS_RULE.fullmatch(line)), len(lines))
    kept = lines[:rule]
    for number, line in lines[rule + 1 :]:
        if line.lstrip().startswith("//"):
            builder.comments.append(line.lstrip().removeprefix("//").strip()[:MAX_COMMENT])
        else:
            kept.append((number, line))
            builder.guess(number, line, "It stands among the comments, so check its side")
    return kept


def read_in_subprocess(filename: str, data: bytes) -> Roster:
    """Run `read_file` in a subprocess with time and memory limits, and block until it ends.

    Even a small workbook can take minutes or gigabytes to read.
    """
    # Run from this package's parent, so that nothing named "bot" in the host's folder is imported instead.
    command, home = [sys.executable, "-m", "bot.rosters"], Path(__file__).parents[2]
    job = pickle.dumps((filename, data))
    try:
        done = subprocess.run(command, input=job, capture_output=True, cwd=home, timeout=MAX_SECONDS, check=True)
    except subprocess.SubprocessError as error:
        log.warning("A roster file was not read: %s", error)
        raise RosterError(
            "That file takes too much time or memory to read, or is damaged. Copy just the roster into a new file."
        ) from None
    result: Roster | RosterError = pickle.loads(done.stdout)
    if isinstance(result, RosterError):
        raise result
    return result


def restore_lines(text: str) -> list[str]:
    """Restore the line breaks that a slash command's option removed, from a Markdown table, headings or bullets."""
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
