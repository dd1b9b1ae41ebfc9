"""Remove the markup and invisible characters that editors, spreadsheets and chat add to text."""

import re
import unicodedata

BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")

_INVISIBLE = re.compile(
    r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ud800-\udfff\ufeff]"
)
_LINE_END = re.compile(r"\r\r\n|\r\n|[\r\n\x0b\x85\u2028\u2029]")
_FENCE = re.compile(r"^[ \t]*(?:```|~~~)(?:\w*[ \t]*$)?|```[ \t]*$")
_EMPHASIS = re.compile(r"(?<![^\W_])(\*{1,3}|_{1,3}|`)(?=[^\s*_])([^*`]{1,200}?)(?<=\S)\1(?![^\W_])")
_MARKDOWN_ESCAPE = re.compile(r"\\([\\`*_|~#.()\[\]<>-])")

# A spreadsheet evaluates a cell that starts with one of these. Leading quotes match too, so escaping is reversible.
_FORMULA = r"(?=['\"]*+ ?[-=+@＝＋－＠])"


def split_lines(text: str) -> list[str]:
    """Split at any line ending, keeping the numbering but not code fences or invisible marks."""
    lines = _LINE_END.split(_INVISIBLE.sub("", text))
    return [_FENCE.sub("", line) if "```" in line or "~~~" in line else line for line in lines]


def clean(text: str) -> str:
    """Compose accents and leave single plain spaces, keeping the line breaks inside a cell."""
    composed = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return "\n".join(" ".join(words) for line in composed.splitlines() if (words := line.split()))


def key(text: str) -> str:
    """Reduce a header or a keyword to its letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text[:100]).casefold()))


def long_words(text: str) -> list[str]:
    """Return the words of three letters or more, without case or a final s."""
    return [word.removesuffix("s") for word in re.findall(r"[^\W\d]{3,}", text[:300].casefold())]


def without_markdown(text: str) -> str:
    return _MARKDOWN_ESCAPE.sub(r"\1", _EMPHASIS.sub(r"\2", _EMPHASIS.sub(r"\2", text)))


def is_formula(text: str) -> bool:
    """Tell whether a spreadsheet would evaluate the text, ignoring leading apostrophes."""
    return bool(re.match(_FORMULA, text))


def guard_cells(text: str) -> str:
    """Escape a formula after a semicolon, where a spreadsheet with a European locale starts a new cell."""
    return re.sub(f";{_FORMULA}", ";'", text)


def unguard_cells(text: str) -> str:
    """Undo `guard_cells`."""
    return re.sub(f";'{_FORMULA}", ";", text)
