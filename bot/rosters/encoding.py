"""From a file's bytes to its text, or to a sentence on why it has none."""

import codecs
import re

from bot.rosters.errors import RosterError

SAVE_AS = "Save the roster as .xlsx or CSV UTF-8, or paste it as text."

_OTHER_FORMATS = (
    (rb"\xd0\xcf\x11\xe0", "an old Office file (.xls or .doc), or one locked with a password"),
    (rb"%PDF", "a PDF"),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|....ftyp(?:hei|avif|mif)", "a picture"),
    (rb"\{\\rtf", "a rich-text document"),
    (rb"\x1f\x8b|Rar!\x1a|7z\xbc\xaf", "a packed archive"),
)
# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1b]")
# Western words hold no such run of accents, and no such symbol among their letters: this is another code page.
_NOT_WESTERN = re.compile(r"[^\x00-\x7f\xa0]{4}|[^\W\d_][ƒ„†‡ˆ‰˜¢-¨¬¯±³¶¸¹¼-¿][^\W\d_]|[ƒ‡ˆ‰˜][a-z]")


def decode(data: bytes, notes: list[str]) -> str:
    """Return the text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252."""
    for signature, kind in _OTHER_FORMATS:
        if re.match(signature, data, re.DOTALL):
            raise RosterError(f"That file is {kind}, which I cannot read. {SAVE_AS}")
    wide = _wide_encoding(data)
    try:
        text = data.decode(wide) if wide else _narrow(data.removeprefix(codecs.BOM_UTF8), notes)
    except UnicodeDecodeError:
        raise RosterError(f"That file is damaged, or in a text encoding that I cannot read. {SAVE_AS}") from None
    if _CONTROLS.search(text.rstrip("\x00\x1a")):
        raise RosterError(f"That file is not text or a workbook. {SAVE_AS}")
    return text


def _wide_encoding(data: bytes) -> str | None:
    """Recognise UTF-16 and UTF-32 by their mark, or UTF-16 by the zero half of each Latin letter."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    start = data[:2000].rstrip(b"\0")
    even, odd = start[0::2].count(0), start[1::2].count(0)
    if max(even, odd) * 10 <= len(start):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _narrow(data: bytes, notes: list[str]) -> str:
    """Decode UTF-8, or else line by line, since a file edited in two programs can mix both encodings."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        notes.append("The file was read as Windows-1252. If an accent looks wrong, save it as CSV UTF-8.")
        return "".join(_line(line, number) for number, line in enumerate(data.splitlines(keepends=True), 1))


def _line(data: bytes, number: int) -> str:
    """Decode one line as UTF-8 or Windows-1252."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        text = data.decode("cp1252")
    if _NOT_WESTERN.search(text):
        raise RosterError(f"Line {number} is in a text encoding that I cannot read. {SAVE_AS}")
    return text
