"""Reading the lines that ESO appends to its chat log. These functions block, so run them on a thread."""

import codecs
import os
import re
import zlib
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from bot.rules.parsing.names import clean
from bot.storage.codec import LogPosition

SAY, EMOTE = 0, 6  # the game's channel numbers
MOST_BYTES = 64 * 1024  # of one read; a longer line is skipped

_CHECKED_BYTES = 1024
_LINE = re.compile(r"([0-9]{4}-\S+) ([0-9]{1,9}),([^,]+),(.*)")


@dataclass(frozen=True, slots=True)
class ChatLine:
    """A line of any channel, which may be a whisper. Never store or log it."""

    channel: int
    name: str = field(repr=False)
    text: str = field(repr=False)
    end: LogPosition


def _before(data: bytes, index: int) -> bytes:
    return data[max(0, index - _CHECKED_BYTES) : index]


def _time(stamp: str) -> float | None:
    try:
        return datetime.fromisoformat(stamp).timestamp()
    except (ValueError, OSError, OverflowError):
        return None


def end_of(path: Path) -> LogPosition:
    with path.open("rb") as file:
        start = file.seek(max(0, file.seek(0, os.SEEK_END) - _CHECKED_BYTES))
        data = file.read(_CHECKED_BYTES)
    times = (_time(found[1]) for found in map(_LINE.match, data.decode("utf-8-sig", "replace").split("\n")) if found)
    return LogPosition(start + len(data), zlib.crc32(data), max(filter(None, times), default=0.0))


def read(path: Path, position: LogPosition) -> tuple[list[ChatLine], LogPosition]:
    """Return the whole lines after a position, and where to go on. A replaced file is read from its start."""
    with path.open("rb") as file:
        start = file.seek(max(0, position.offset - _CHECKED_BYTES))
        data = file.read(position.offset - start + MOST_BYTES)
    index = position.offset - start
    if len(data) < index or zlib.crc32(data[:index]) != position.checksum:
        return read(path, LogPosition(latest=position.latest, not_before=position.latest))
    latest = position.latest

    def position_at(index: int) -> LogPosition:
        return LogPosition(start + index, zlib.crc32(_before(data, index)), latest, position.not_before)

    if len(data) - index == MOST_BYTES and b"\n" not in data[index:]:
        return [], position_at(len(data))
    lines = []
    while end := data.find(b"\n", index) + 1:
        starts_a_line = data[index - 1 : index] == b"\n" or data[:index] in (b"", codecs.BOM_UTF8)
        found = _LINE.match(data[index:end].decode("utf-8-sig", "replace")) if starts_a_line else None
        if found and (time := _time(found[1]) or latest) >= position.not_before:
            latest = max(latest, time)
            lines.append(ChatLine(int(found[2]), clean(found[3]), clean(found[4]), position_at(end)))
        index = end
    return lines, position_at(index)
