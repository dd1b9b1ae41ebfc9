"""A rulebook's text, from a file, a command's option or a form."""

import re
from pathlib import PurePath

from bot.decoding import decode
from bot.rules.core import limits
from bot.rules.core.errors import Refusal

_MOST_BYTES = 4 * (limits.RULEBOOK + 1)  # at four bytes a character, with a byte order mark
_DOCUMENTS = {".doc", ".docx", ".odt", ".pages", ".pdf", ".rtf", ".xls", ".xlsx", ".ods", ".zip"}
_PICTURES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".heic", ".bmp"}
_DOCUMENT_STARTS = (b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0")
_PICTURE_STARTS = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF")
_QUOTE_OR_BAR = re.compile(r'(["“”„][^"“”„\n]*["“”])| ?\| ?')
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def require_readable(filename: str, size: int, start: bytes = b"") -> None:
    """Refuse a file that is not a small text. This can be called before it is downloaded."""
    suffix = PurePath(filename).suffix.lower()
    if suffix in _PICTURES or start.startswith(_PICTURE_STARTS):
        raise Refusal("rulebook_picture")
    if suffix in _DOCUMENTS or start.startswith(_DOCUMENT_STARTS):
        raise Refusal("rulebook_not_text")
    if size > _MOST_BYTES:
        raise Refusal("rulebook_file_too_large", most=limits.RULEBOOK)


def of_file(filename: str, data: bytes) -> str:
    require_readable(filename, len(data), data)
    try:
        return of_form(decode(data))
    except UnicodeError:
        raise Refusal("rulebook_not_text") from None


def of_option(typed: str) -> str:
    """Read a command option, in which a vertical bar stands for a line break."""
    return _QUOTE_OR_BAR.sub(lambda found: found[1] or "\n", of_form(typed))


def of_form(typed: str) -> str:
    return _UNSTORABLE.sub("", typed).replace("\r\n", "\n")
