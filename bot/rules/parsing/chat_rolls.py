"""Finds the rolls in a stretch of a game's chat, and drops everything else."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from bot.rules.core import limits
from bot.rules.parsing.dice import Dice, Pool
from bot.rules.parsing.names import clean
from bot.rules.parsing.roll_formats import DEFAULT_RANGE, FORMATS, ICON, SPEAKER, SYSTEM_CHANNEL, TIME, RollFormat

_PATTERNS = [(each, each.pattern) for each in FORMATS]
_LEAD = re.compile("|".join(each.lead.pattern for each in FORMATS if each.before), re.IGNORECASE)
_BRACKETED_TIME = rf"[\[(<]{TIME}[\])>]"
_PREFIX = re.compile(rf"(?:{_BRACKETED_TIME}|{TIME}|{SYSTEM_CHANNEL}|\[(?P<channel>[^\[\]]*)\](?=.)|[^\w@\[(<:>]) ?")
_SPEAKER = re.compile(SPEAKER)
_ENDS_IN_SPEAKER = re.compile(rf"(?:{SPEAKER}) ?(?:\[[^\[\]]*\] ?|[^\x00-\x7f\w] ?)*$")
_PLAIN = re.compile(rf"([^\W\d][^=>→:]{{0,{limits.NAME}}}?|@\S+) (-?[0-9]{{1,9}})(?: ?[,;] ?|\.?$|\.? (?=\D))")
_PARTICLES = ("the", "of", "de", "du", "la", "le", "von", "van", "der", "al", "at", "af")
_NAME_WORDS = 4

IsName = Callable[[str], bool]
"""Whether a text is a combatant's exact name."""


@dataclass(frozen=True)
class ChatRoll:
    name: str
    face: int
    dice: Dice | None = None  # None for a plain "Maren 13"
    realms: bool = False
    doubtful: bool = False  # it may be the end of something that a player wrote


@dataclass
class Chat:
    rolls: list[ChatRoll] = field(default_factory=list)
    entries: list[str] = field(default_factory=list)  # lines such as "Ogre=16>Bo"
    has_roll_text: bool = False  # a game's roll line was seen, even if only quoted by a player


def read_chat(text: str, is_name: IsName) -> Chat:
    """Read chat with line breaks, or with its lines run together as a command's option gives them."""
    lines = [line for line in (clean(re.sub(ICON, " ", line)) for line in text.splitlines()) if line]
    chat = Chat()
    if run_together := len(lines) == 1:
        lines = _split_at_times(lines[0])
    if len(lines) == 1:  # no time stamps either
        _read_unbroken(lines[0], chat, is_name)
        return chat
    for line in lines:
        if (first := next(_roll_texts(line), None)) is None:
            _read_plain(line, chat, is_name)
            continue
        (form, found), chat.has_roll_text = first, True
        roll, rest = _roll(line[: found.start()], form, found, is_name), line[found.end() :]
        place = len(chat.rolls)
        if roll and (not rest or (run_together and _read_plain(rest, chat, is_name))):
            chat.rolls.insert(place, roll)
    return chat


def _read_unbroken(text: str, chat: Chat, is_name: IsName) -> None:
    """Read text in which only a roll shows where a line ends."""
    start, after_chat = 0, False
    for form, found in _roll_texts(text):
        before, head = _split_before_name(text[start : found.start()], is_name)
        after_chat |= not _read_plain(f"{before} ", chat, is_name)
        if roll := _roll(head, form, found, is_name):
            chat.rolls.append(replace(roll, doubtful=after_chat))
        start, after_chat, chat.has_roll_text = found.end(), roll is None, True
    _read_plain(text[start:], chat, is_name)


def looks_like_name(text: str) -> bool:
    """Return whether this could be a name in a game, unlike the start of an emote such as "Tavi laughs as Oskel"."""
    words = [word for word in text.split() if word not in _PARTICLES]
    return len(text) <= limits.NAME and 0 < len(words) <= _NAME_WORDS and all(map(_is_name_word, words))


def _is_name_word(word: str) -> bool:
    return bool(re.fullmatch(r"@\S+|[^\W\d][\w'’@-]*", word)) and (not word[0].islower() or "-" in word)


def _split_at_times(text: str) -> list[str]:
    """Split before each time stamp, even a first one. One that a player says, as in "Tavi: [20:15]", is left."""
    stamps = re.finditer(rf"(?<!\S){TIME}" if re.match(TIME, text) else _BRACKETED_TIME, text)
    starts = [0]
    for stamp in stamps:
        if not text[: stamp.start()].endswith((": ", ">> ")):
            starts.append(stamp.start())
    return [text[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _roll_texts(line: str) -> Iterator[tuple[RollFormat, re.Match[str]]]:
    """Yield what follows the name in each roll of a line, in order."""
    matches = [(form, found) for form, pattern in _PATTERNS for found in pattern.finditer(line)]
    end = 0
    for form, found in sorted(matches, key=lambda each: (each[1].start(), -each[1].end())):
        if found.start() >= end:
            end = found.end()
            yield form, found


def _strip_prefix(text: str, is_name: IsName) -> str:
    """Drop the time stamp, channel and icons in front. A combatant's name in brackets is not a channel."""
    start = 0
    while (found := _PREFIX.match(text, start)) and not is_name(found["channel"] or ""):
        start = found.end()
    return text[start:].strip()


def _split_before_name(head: str, is_name: IsName) -> tuple[str, str]:
    """Guess where a roll's line starts, in text that has neither line breaks nor time stamps."""
    if looks_like_name(_strip_prefix(head, is_name)):
        return "", head
    starts = [word.start() for word in re.finditer(r"\S+", head)][-2 * _NAME_WORDS :]
    leads = [lead.start() for lead in _LEAD.finditer(head)][-1:]
    known = [start for start in starts if is_name(head[start:].partition("-")[0]) or is_name(head[start:])]
    start = next(iter(leads or known or [each for each in starts if looks_like_name(head[each:])] or starts[-1:]), 0)
    before = _strip_prefix(head[:start] + " ", is_name)
    said = _ENDS_IN_SPEAKER.search(before) or (before.endswith("]") and is_name(before[:-1].rpartition("[")[2]))
    return ("", head) if said else (head[:start].strip(), head[start:])


def _roll(head: str, form: RollFormat, found: re.Match[str], is_name: IsName) -> ChatRoll | None:
    """Return the roll, unless the text before it shows that a player wrote it."""
    name, fields = _strip_prefix(head, is_name), found.groupdict()
    if lead := form.lead.match(name):
        name, fields = name[lead.end() :], fields | lead.groupdict()
    if not is_name(name):
        name = re.sub(r"^\[([^\[\]]+)\]$", r"\1", name)
        if _SPEAKER.search(name) or not (looks_like_name(name) or is_name(name) or len(name.split()) == 1):
            return None
    numbers = {key: int(value.replace(" ", "")) for key, value in fields.items() if value}
    if "sides" in numbers:
        dice = Dice((Pool(numbers.get("count", 1), numbers["sides"]),), numbers.get("bonus", 0))
    else:
        low, high = (numbers["low"], numbers["high"]) if "low" in numbers else DEFAULT_RANGE
        dice = Dice((Pool(1, high - low + 1),), low - 1)
    return ChatRoll(name, numbers["face"], dice, form.realms)


def _read_plain(line: str, chat: Chat, is_name: IsName) -> bool:
    """Read a line that holds only "Maren 13, Oskel 4" or "Ogre=16>Bo", and return whether it is one."""
    if "=" in line and is_name(line.partition("=")[0]):
        chat.entries.append(line.strip())
        return True
    text, start, rolls = _strip_prefix(line, is_name), 0, []
    while found := _PLAIN.match(text, start):
        rolls.append(ChatRoll(found[1], int(found[2])))
        start = found.end()
    named = all(is_name(roll.name) or looks_like_name(roll.name) or " " not in roll.name for roll in rolls)
    if plain := start == len(text) and named and not is_name(text):
        chat.rolls += rolls
    return plain
