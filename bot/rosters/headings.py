"""What a heading says of the lines under it."""

import re
from dataclasses import dataclass

from bot.rosters import words
from bot.rosters.text import BRACKETED, key
from bot.rules.core.state import Side

NOTE = "a note"
NOT_COMING = "someone who may not be coming"

_FILLER = re.compile(r"<a?:\w+:\d+>|\b(?:the|our|my|team|side|list|roster|members|wave|round|phase|\d+)\b", re.I)
_HIDING = re.compile(r"(?i)(?:hidden|secret) (?:until|boss|wave|for|from)\b[^,(]*")
_TALLY = re.compile(r" ?[(\[][\d/ ]+[)\]]| \d+/\d+")
_CONDITION = re.compile(rf"(?i)(?:{words.CONDITION})\b.* \w|(?:{words.THEN}|next$|summons$)\b")


@dataclass(frozen=True)
class Section:
    side: Side | None = None
    hidden: bool = False
    left_out: str = ""  # why its lines are no combatants
    sure: bool = True
    reserves: bool = False  # a waiting list among players, and a later wave among enemies


def section_headed(text: str, *, marked: bool) -> Section | None:
    """Read a heading that is known. One not marked as a heading has to name a group: "Boss" may be a name."""
    absent = bool(marked and words.NOT_COMING.search(text[:100]))
    later = words.is_later(text) or bool(marked and _CONDITION.match(text) and not absent)
    hidden = later or words.is_secret(text)
    plain = _TALLY.sub("", words.SECRET.sub("", text[:100]))
    word = key(_FILLER.sub("", BRACKETED.sub("", plain)))
    side = (words.side_named(word) if marked and len(word) > 1 else None) or words.GROUP_SIDES.get(word)
    understood = not key("".join(BRACKETED.findall(plain))) and not (hidden and side is Side.PLAYERS)
    if side and (marked or key(re.sub(r"(?i)^the ", "", plain)) == word):
        return Section(side, hidden, sure=understood and not later)
    if not (marked or understood):
        return None
    if absent or re.fullmatch(r"(?:on)?wait(?:ing)?(?:list)?", word):
        return Section(left_out=NOT_COMING)
    if word in words.ABSENT:
        waiting = Section(left_out=NOT_COMING, reserves=word in words.RESERVES)
        return Section(Side.ENEMIES, hidden, sure=False) if hidden else waiting
    if word in words.NOTES and not hidden and (marked or word.endswith(("s", "loot"))):
        return Section(left_out=NOTE)
    if word in words.SIGN_UPS or (word in words.ROLES and (marked or _TALLY.search(text))):
        return Section(Side.PLAYERS, hidden, sure=False)
    if (later and (marked or not word)) or re.fullmatch(r"(?i)(?:wave|round|phase) \d+\W*", plain):
        return Section(Side.ENEMIES, hidden, sure=False)
    return Section(hidden=True, sure=False) if hidden and (marked or not word or _HIDING.fullmatch(text)) else None
