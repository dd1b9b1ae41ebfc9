"""One line of a chat list: names, and details such as "6 hp", "x2" or "weak: silver"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.rosters import values
from bot.rosters.draft import Draft, split_count
from bot.rosters.errors import RosterError
from bot.rosters.roster import bad_line
from bot.rosters.vocabulary import LABELS, SAVES, STATS, TRAIT_LISTS, field_named, side_named

MAX_PIECE = 200

Details = list[tuple[str, str]]


def _labels(*fields: str) -> str:
    """Return a pattern for the labels of these fields, the longest first."""
    words = sorted((word for word, field in LABELS.items() if field in fields), key=len, reverse=True)
    return f"(?:{'|'.join(words)})"


_NUMBER = r"[-+−–]?\d+(?:[.,]\d+)?(?: ?/ ?\d+)?"
_DICE = r"\d*d\d+(?: ?[-+−] ?\d*d?\d+)*"
_UNITS = _labels("health", "max", "attacks", "ac", "bonus", "points", "damage", *STATS)
_NUMBERED = _labels("health", "max", "current", "count", "attacks", "ac", "bonus", "points", "damage", *STATS, *SAVES)
_WORDED = _labels(*TRAIT_LISTS, "type", "kind", "side", "owner", "player", "class", "weapon", "hidden")
_END = r"(?: each)?(?:\.?$| (?:and |with )?)"
# Words run on until the next detail begins.
_WORDS = rf"(?P<value>[^\s:=][^:=]*?)(?= (?:{_WORDED}\b|{_NUMBERED}[ :=]+[-+−\d]|[-+x×]?\d|<@)|\.?$)"
# A field of None is named by the match's label.
_PATTERNS = tuple(
    (field, re.compile(pattern + _END, re.I))
    for field, pattern in (
        ("owner", r"(?:(?:played by|owner|player)[ :=]*)?(?P<value><@[!&]?\d+>|@\S+|\d{15,})"),
        ("count", r"[x×] ?(?P<value>\d+)"),
        ("count", r"(?P<value>\d+) ?[x×]"),
        ("attacks", r"(?P<value>\d+) (?:attack|atk)"),
        ("health", rf"(?P<value>{_NUMBER}) ?(?:[♥❤]\ufe0f?|hit point|heart)"),
        ("damage", rf"(?:{_labels('damage')}[ :=]*)?(?P<value>{_DICE})(?: {_labels('damage')}(?! type))?"),
        (None, rf"(?P<value>{_NUMBER}) ?(?P<label>{_UNITS})"),
        (None, rf"(?:(?:stats|saves)[ :=]+)?(?P<label>{_NUMBERED})[ :=]*(?P<value>{_NUMBER})"),
        (None, rf"(?P<label>{_WORDED})(?: ?[:=] ?| ){_WORDS}"),
        ("hidden", r"(?P<value>hidden)"),
    )
)
# Straight after a name, only details that cannot be the rest of it: not those of "The Weak One" or "Black Death 2".
_AFTER_NAME = re.compile(
    rf"[-+−<@×\d]|(?-i:x ?\d|X\d)|(?:hp|health|max hp|ac|attacks|dmg|damage|{'|'.join(STATS)})[ :=]*[-+−d]?\d"
    r"|[a-z ]{2,20}[:=]|(?:weak|immune|resistant|vulnerable) to |(?-i:weak|immune|resists?) |played by ",
    re.I,
)
_NOT_IN_NAMES = re.compile(r"[:=@()\[\]{}<>]|~~|(?<![a-z])hp\b|(?-i:\bx\d|\b\d+x\b)|×|\s\d+[.)]\s|[•*]\s", re.I)
_LAST_AND = re.compile(r"(, [^,()]{1,60}) (?:and|&) (?=[^,()]+$)")
_BREAK = re.compile(r"([()\[\]]|(?<!\d),|,(?!0+\b|\d{3}\b)|[;|\t·]| [-–—]+ |—)")


@dataclass(frozen=True)
class Piece:
    text: str
    may_name: bool  # it starts the line or follows a comma, outside any brackets


def only_details(text: str) -> bool:
    """Tell whether a text describes a combatant without naming one."""
    first = next(_pieces(_owner_last(text)), None)
    if first is None or not _details(first.text):
        return False
    # "Weak Goblin" and "Hidden" can be names.
    return not first.may_name or bool(_AFTER_NAME.match(first.text)) or first.text.islower()


def read_entries(text: str, line: int, *, single: bool, previous: Draft | None = None) -> Iterator[Draft]:
    """Yield the combatants on a line, which holds only one if `single`. Opening details go to `previous`."""
    current, last = previous, ""
    if not single:
        text = _LAST_AND.sub(r"\1, ", text)
    for piece in _pieces(_owner_last(text)):
        if len(piece.text) > MAX_PIECE:
            raise bad_line(line, piece.text, "is too long for a combatant. Put one on each line.")
        if current and (details := _details(piece.text) or _plain_word(piece, current, last, single)):
            for last, value in details:
                current.take(last, value, line)
            continue
        if not piece.may_name or (current and (single or not _starts_another(piece.text, current, last))):
            raise _unclear(piece.text, line)
        current, last = _named(piece.text, line)
        yield current


def _owner_last(text: str) -> str:
    """Turn "@Sam as Ana" into "Ana (@Sam)", unless the line has several mentions."""
    found = re.fullmatch(r"(<@!?\d+>)(?: as | plays |[-–—:,|\s]++)([^<]+)", text)
    return f"{found[2]} ({found[1]})" if found else text


def _pieces(text: str) -> Iterator[Piece]:
    """Cut a line at its brackets and separators."""
    depth, may_name = 0, True
    for place, part in enumerate(_BREAK.split(text)):
        if place % 2:
            depth = max(0, depth + (part in "([") - (part in ")]"))
            may_name = not depth and part in (",", ";", "|")
        elif words := part.strip(" :") if not may_name else part.strip().removeprefix("and ").removesuffix(":"):
            yield Piece(words, may_name)


def _details(text: str) -> Details:
    """Return the fields and values of a text made of nothing else, or no details at all."""
    found, at = [], 0
    while at < len(text) <= MAX_PIECE:
        for field, pattern in _PATTERNS:
            if match := pattern.match(text, at):
                name = field or field_named(match["label"]) or ""
                found.append((_settled(name, match["value"]), match["value"]))
                at = match.end()
                break
        else:
            return []
    return found


def _settled(field: str, value: str) -> str:
    """Settle the two labels that have more than one meaning."""
    if field == "kind":
        return "side" if side_named(value) else "type"
    return "owner" if field == "player" else field


def _plain_word(piece: Piece, current: Draft, last: str, single: bool) -> Details:
    """Read a word with no label, as a side or as one more item of the list before it."""
    text = piece.text
    sure = single or not piece.may_name
    if len(text) > 1 and side_named(text) and (sure or text.casefold() not in ("boss", "hero", "minion", "monster")):
        return [("side", text)]
    if last not in TRAIT_LISTS:
        return []
    word, rest = _split_name(text)
    alike = word[0].isupper() == current.texts.get(last, "x")[0].isupper()
    return (
        [(last, word), *rest] if not re.search(r"\d", word) and (sure or (alike and not rest) or word.islower()) else []
    )


def _starts_another(text: str, current: Draft, last: str) -> bool:
    """Tell whether the text after a comma is surely a new name, unlike that of "Ana, tank" or "Ana, 4"."""
    name, details = _split_name(text)
    if details or split_count(name)[1]:
        return True
    return last not in TRAIT_LISTS and not name[0].isdigit() and (not name[0].islower() or current.name[0].islower())


def _split_name(text: str) -> tuple[str, Details]:
    """Cut a text at the first point from which the rest is all details."""
    for gap in re.finditer(r"(?<=\S)(?: ?: ?| )", text):
        rest = text[gap.end() :]
        if (":" in gap[0] or _AFTER_NAME.match(rest)) and (details := _details(rest)):
            return text[: gap.start()], details
    return text, []


def _named(text: str, line: int) -> tuple[Draft, str]:
    """Start a combatant, and return it with the field of its last detail."""
    name, details = _split_name(re.sub(r"(?i)^(?:name|character) ?: ?", "", text))
    name, count = split_count(name)
    if values.whole_number(name) is not None or _NOT_IN_NAMES.search(name) or not any(map(str.isalnum, name)):
        raise _unclear(text, line)
    if not count and re.match(r"\d+ \D", name):
        number, _, rest = name.partition(" ")
        raise bad_line(line, name, f"may start with a count. Write {number}x {rest}, or leave the number out.")
    draft = Draft(line, name)
    for field, value in [("count", count), *details]:
        draft.take(field, value, line)
    return draft, details[-1][0] if details else ""


def _unclear(text: str, line: int) -> RosterError:
    """Make the refusal for a piece that is neither a name nor a detail."""
    if values.whole_number(text) is not None:
        return bad_line(line, text, f"could be a health or a count. Write {text} hp or x{text}, or add a header row.")
    return bad_line(
        line,
        text,
        'is not clearly a name or a detail. Write one combatant a line, like "3x Rat, 2 hp, weak: fire", '
        "or give a table a header row with a Name column.",
    )
