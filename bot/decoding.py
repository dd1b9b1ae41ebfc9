"""Decode roster and config files."""

import chardet

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def encoding_of(data: bytes) -> str:
    """Detect UTF-8, UTF-16 or Windows-1252, or raise UnicodeError. With more choices, chardet misjudges short files."""
    encoding = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise UnicodeError("not text")
    return encoding


def decode(data: bytes) -> str:
    return data.decode(encoding_of(data))
