"""Parse single values, as people and spreadsheets write them."""

import re
import unicodedata
from decimal import Decimal

from bot.rosters.errors import bad_line

_MINUS = str.maketrans(dict.fromkeys("−–—‐‑", "-"))
_BLANK = re.compile(r"[-−–—]*|n/a|none|null", re.I)
_DECIMAL = re.compile(r"[-+]?\d{1,12}(?:[.,]\d{0,20})?(?:e[-+]?0?\d)?", re.I)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}([., '’])\d{3}(?:\1\d{3})?(?:(?!\1)[.,]0+)?")
_TWO_READINGS = re.compile(r"[1-9]\d{0,2}[.,]000")
_LIST_BREAK = re.compile(r"[,;/|&+\n]|\band\b", re.I)
_MENTION = re.compile(r"<@!?([0-9]{1,19})>")
_ID = re.compile(r"@?([0-9]{15,19})")
_MANGLED_ID = re.compile(r"\d(?:[.,]\d+)?e\+?\d\d|\d{15}0{2,4}|\d{15,19}[.,]0+", re.I)
_YES = re.compile(r"y|yes|true|t|1|x|on|[✓✔✅☑]|wahr|vrai|ja|oui|s[ií]|verdadero")
_NO = re.compile(r"n|no|false|f|0|off|[☐❌✗]|falsch|faux|nein|non|falso")


def is_blank(text: str) -> bool:
    return bool(_BLANK.fullmatch(text))


def is_date(text: str) -> bool:
    return bool(re.fullmatch(r"\d{4}-\d\d-\d\d.*|\d\d?-[A-Za-z]{3}", text))


def plain_signs(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_MINUS)


def whole_number(text: str) -> int | None:
    """Return the one whole number that the text can mean, if there is one."""
    plain = re.sub(r"^([-+]) ", r"\1", plain_signs(text))
    if _TWO_READINGS.fullmatch(plain):
        return None
    if grouped := _THOUSANDS.fullmatch(plain):
        plain = plain.replace(grouped[1], "")
    if not _DECIMAL.fullmatch(plain):
        return None
    value = Decimal(plain.replace(",", "."))
    return int(value) if value == int(value) else None


def number(text: str, what: str, line: int, unit: str = "") -> int:
    """Read a whole number, with or without the unit that the pattern `unit` matches, or refuse it."""
    bare = re.sub(unit, "", text, flags=re.I).strip()
    value = whole_number(bare)
    if value is not None:
        return value
    if _TWO_READINGS.fullmatch(bare):
        raise bad_line(line, text, f"could mean {bare[:-4]} or {bare[:-4]}000. Write the {what} in plain digits.")
    if is_date(bare):
        raise bad_line(line, text, f"is a date, perhaps made by the spreadsheet. Write the {what} as one whole number.")
    raise bad_line(line, text, f"is not a whole number. Write the {what} in digits, or leave it out.")


def yes_or_no(text: str) -> bool | None:
    word = text.casefold().rstrip("\ufe0f")
    if (digit := whole_number(word)) is not None:
        word = str(digit)
    return True if _YES.fullmatch(word) else False if _NO.fullmatch(word) else None


def traits(text: str) -> str:
    items = _LIST_BREAK.split(unicodedata.normalize("NFKC", text))
    return ", ".join(filter(None, (item.strip(" .") for item in items)))


def points_at_member(text: str) -> bool:
    """Tell whether a cell tries to name a Discord account, rather than just a person."""
    return bool(re.search(r"@|\d{15}", text) or _MANGLED_ID.fullmatch(text))


def owner(text: str, line: int) -> int | None:
    if _MANGLED_ID.fullmatch(text):
        problem = "looks like a user id that a spreadsheet has rounded. Copy the id again and write it as <@id>."
        raise bad_line(line, text, problem)
    found = _MENTION.fullmatch(text) or _ID.fullmatch(text)
    return int(found[1]) if found and 0 < int(found[1]) < 2**63 else None
