"""The way in: a file or pasted text gives a roster or a refusal."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from bot.decoding import encoding_of
from bot.rosters.builder import RosterBuilder
from bot.rosters.delimited import read_lines
from bot.rosters.entry import MAX_COMMENT
from bot.rosters.errors import SAVE_AS, RosterError, quote
from bot.rosters.flattened import USE_THE_FORM, restore_lines
from bot.rosters.roster import Roster
from bot.rosters.text import split_lines
from bot.rosters.words import is_secret
from bot.rosters.workbook import read_workbook
from bot.rules.core.state import Side

MAX_BYTES = 2**20

_CODE = re.compile(r'\s*+(?:<[?!]?[a-zA-Z]{3}|\{\s*+["\\]|\[\s*+[{"])')
_COMMENTS_RULE = re.compile(r"//\s---.*//.*---\s*")
# Another old encoding, read as Windows-1252, gives more than the lone accented letters of a Western name.
_GARBLED = re.compile(r"[^ -~À-ÿ]|[À-ÿ]{2}|[a-z][À-Þ]")


def read_file(filename: str, data: bytes) -> Roster:
    """Read an attachment by what it holds, since CSV files are often misnamed."""
    if len(data) > MAX_BYTES:
        raise RosterError("A roster can be at most 1 MB. Keep only the combatants and try again.")
    with _reading() as findings:
        if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            read_workbook(data, findings)
        else:
            _read_encoded(data.removesuffix(b"\x1a"), findings)
        if is_secret(re.sub(r"_|(?<=[a-z])(?=[A-Z\d])", " ", filename)):
            for entry in findings.entries:
                if entry.stated_side is not Side.PLAYERS and not (entry.hidden or entry.exported):
                    entry.hide(filename)
        return findings.roster()


def _read_encoded(data: bytes, findings: RosterBuilder) -> None:
    try:
        encoding = encoding_of(data)
        _read(data.decode(encoding), findings)
    except UnicodeError:
        raise RosterError(f"That file is not text or a workbook, or it is damaged. {SAVE_AS}") from None
    for entry in findings.entries:
        if not encoding.lower().startswith("utf") and _GARBLED.search(entry.name):
            entry.guess(entry.name, "The letters may be garbled. If so, save the file as CSV UTF-8")


def read_text(text: str) -> Roster:
    """Read pasted text, which may have lost its line breaks."""
    flat = len(split_lines(text.strip())) == 1
    with _reading(text, f"\n{USE_THE_FORM}" if flat else "") as findings:
        lines = restore_lines(text.strip()) if flat else [text]
        _read("\n".join(lines), findings)
        for entry in findings.entries if flat and "\\n" not in text else ():
            if re.search(r" \D", entry.name) and not re.search(r"[,|]|^[-*•\d]", lines[entry.line - 1]):
                entry.guess(entry.name, "Taken for one name. Put commas between names")
        return findings.roster()


@contextmanager
def _reading(text: str = "", advice: str = "") -> Iterator[RosterBuilder]:
    """Give any refusal the text that was being read."""
    findings = RosterBuilder(text)
    try:
        yield findings
    except RosterError as error:
        error.args, error.text = (f"{error}{advice}",), findings.text
        raise


def _read(text: str, findings: RosterBuilder) -> None:
    if _CODE.match(text):
        raise RosterError(f"{quote(text[:200])} is a web page, XML, RTF or JSON, which I cannot read. {SAVE_AS}")
    every = split_lines(text)
    findings.text = "\n".join(every).rstrip()
    lines = [(number, line) for number, line in enumerate(every, 1) if line.strip(" \t\xa0,;")]
    read_lines(_without_comments(lines, findings), findings)


def _without_comments(lines: list[tuple[int, str]], findings: RosterBuilder) -> list[tuple[int, str]]:
    """Set aside the comments that end an edited list, from the line that `COMMENTS_RULE` wrote."""
    rule = next((place for place, (_, line) in enumerate(lines) if _COMMENTS_RULE.fullmatch(line)), len(lines))
    kept = lines[:rule]
    for number, line in lines[rule + 1 :]:
        if line.lstrip().startswith("//"):
            findings.comments.append(line.lstrip().removeprefix("//").strip()[:MAX_COMMENT])
        else:
            kept.append((number, line))
            findings.guess(number, line, "It stands among the comments, so check its side")
    return kept
