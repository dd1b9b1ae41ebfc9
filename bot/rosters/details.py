"""One line of a chat list: names, and details such as "6 hp", "x2" or "weak: silver"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.rosters import values
from bot.rosters import vocabulary as words
from bot.rosters.entry import DICE, Entry, split_count
from bot.rosters.text import key
from bot.rosters.vocabulary import LABELS, SAVES, STATS, TRAIT_LISTS, field_named, side_named
from bot.rules.core.state import Side

MAX_PIECE = 200

Details = list[tuple[str, str]]


def _labels(*fields: str) -> str:
    """Return a pattern for the labels of these fields, the longest first."""
    labels = sorted((word for word, field in LABELS.items() if field in fields), key=len, reverse=True)
    return f"(?:{'|'.join(labels)})"


_NUMBER = r"[-+−–]?\d+(?:[.,]\d+)?(?: ?/ ?\d+)?"
_UNITS = _labels("health", "max", "attacks", "ac", "bonus", "points", "damage", *STATS)
_NUMBERED = _labels("health", "max", "current", "count", "attacks", "ac", "bonus", "points", "damage", *STATS, *SAVES)
_WORDED = _labels(*TRAIT_LISTS, "type", "kind", "side", "owner", "player", "class", "weapon")
_END = r"(?: each| apiece)?(?:\.?$| (?:and |with )?)"
# Words run on until the next detail begins.
_WORDS = rf"(?P<value>[^\s:=][^:=]*?)(?= (?:{_WORDED}\b|hidden\b|{_NUMBERED}[ :=]+[-+−\d]|[-+x×]?\d|<@)|\.?$)"
# A field of None is named by the match's label.
_PATTERNS = tuple(
    (field, re.compile(pattern + _END, re.I))
    for field, pattern in (
        ("owner", r"(?:(?:played by|owner|player)[ :=]*)?(?P<value><@[!&]?\d+>|@\S+|\d{15,})"),
        ("count", r"[x×] ?(?P<value>\d+)"),
        ("count", r"(?P<value>\d+) ?[x×]"),
        ("attacks", r"(?P<value>\d+) (?:attack|atk)"),
        ("health", rf"(?P<value>{_NUMBER}) ?(?:[♥❤]\ufe0f?|hit point|heart)"),
        ("damage", rf"(?:{_labels('damage')}[ :=]*)?(?P<value>{DICE})(?: {_labels('damage')}(?! type))?"),
        (None, rf"(?P<value>{_NUMBER}) ?(?P<label>{_UNITS})"),
        (None, rf"(?:(?:stats|saves)[ :=]+)?(?P<label>{_NUMBERED})[ :=]*(?P<value>{_NUMBER})"),
        (None, rf"(?P<label>{_WORDED})(?: ?[:=] ?| ){_WORDS}"),
        (None, rf"(?P<label>{_labels('hidden', 'visible')})[ :=?]+(?P<value>yes|no|true|false|[yn01x])"),
        ("hidden", r"(?:both |all )?(?P<value>hidden|secret)"),
    )
)
# Straight after a name, only details that cannot be the rest of it: not those of "The Weak One" or "Black Death 2".
_AFTER_NAME = re.compile(
    rf"[-+−<@×\d]|(?-i:x ?\d|X\d)|(?:hp|pv|health|hit points|max hp|ac|armou?r class|attacks|dmg|damage|{'|'.join(STATS)})[ :=]*[-+−d]?\d"
    r"|[a-z ]{2,20}[:=]|(?:weak|immune|resistant|vulnerable) to |(?-i:weak|immune|resists?) |played by |damage (?:imm|res|vul)",
    re.I,
)
_NOT_IN_NAMES = re.compile(r"[=@()\[\]{}<>]|(?<![a-z])hp\b|(?-i:\bx\d|\b\d+x\b)|×|\s\d+[.)]\s|[•*]\s", re.I)
_AND = re.compile(r" (?:and|&|\+|plus) ")
_BREAK = re.compile(r"([()\[\]]|(?<!\d),|,(?!0+\b|\d{3}\b)|[;|\t·]| [-–—]+ |—)")


@dataclass(frozen=True)
class Piece:
    text: str
    may_name: bool  # it starts the line or follows a comma, outside any brackets
    opens: bool = False  # it comes straight after an opening bracket


def only_details(text: str) -> bool:
    """Tell whether a text describes a combatant without naming one."""
    first = next(_pieces(_name_first(text)), None)
    if first is None or not _details(first.text):
        return False
    # "Weak Goblin" and "Hidden" can be names.
    return not first.may_name or bool(_AFTER_NAME.match(first.text)) or first.text.islower()


def read_entries(text: str, line: int, side: Side | None, *, single: bool, current: Entry | None) -> list[Entry]:
    """Return the combatants on a line, which probably holds only one if `single`. Opening details go to `current`."""
    found: list[Entry] = []
    last, shares = "", {}
    for piece in _pieces(_name_first(text)):
        restates = {"ac": r"\d+", "health": DICE}.get(last) if piece.opens else None
        if current and restates and re.fullmatch(restates, piece.text):
            current.guess(piece.text, f"Not used, as another way to write the {last}", "ac")
        elif current and (details := _details(piece.text) or _plain_word(piece, current, last, single)):
            for last, value in details:
                current.take(last, value, line)
        elif current and piece.text.isdecimal() and not {"health", "max"} & set(current.numbers):
            current.take(last := "health", piece.text, line)
            current.guess(f"{current.name} {piece.text}", "The number was taken for health")
        elif current and not (piece.may_name and _starts_another(piece.text, current, last, side, single)):
            current.remark(piece.text)
        else:
            parts = _joined(piece.text)
            for part in parts:
                current, last = _named(part, line)
                if (single and found) or (len(parts) > 1 and len(found) < 2 and current.bare):
                    current.guess(part, "Taken for a combatant of its own")
                found.append(current)
        if shared := re.search(r"(?i)\b(?:(each|apiece)$|both |all )", piece.text):
            shares[len(found) - 1] = bool(shared[1])
    for place, each in shares.items():
        if place > 0 and not (each and found[place].count):
            _share(found[place], found[:place])
    return found


def _share(giver: Entry, before: list[Entry]) -> None:
    """Give the details of "Wolf, Bear (2 hp each)" to the names before it that have none."""
    for entry in reversed(before):
        if entry.texts or set(entry.numbers) - {"count"}:
            break
        entry.numbers |= {name: value for name, value in giver.numbers.items() if name not in ("count", "owner")}
        entry.texts, entry.secret = dict(giver.texts), entry.secret or giver.secret
        entry.guess(entry.name, "Given the details that follow it on the line")


def _joined(text: str) -> list[str]:
    """Cut "Ogre and 2x Wolf" in two, and spell out "Ghoul 4-6"."""
    name = _split_name(text)[0]
    if len(text) <= MAX_PIECE and (joint := _AND.search(name)):
        return [*_joined(text[: joint.start()]), *_joined(text[joint.end() :])]
    if (span := re.fullmatch(r"(.+) (\d\d?)[-–](\d\d?)", name)) and 1 < int(span[2]) < int(span[3]):
        return [f"{span[1]} {number}{text[len(name) :]}" for number in range(int(span[2]), int(span[3]) + 1)]
    return [text]


def _name_first(text: str) -> str:
    """Turn "@Sam as Ana" into "Ana (@Sam)", unless the line has several mentions, and "[tank] Ana" round."""
    text = re.sub(r"^([(\[][^()\[\]]*[)\]]) ?(\w.*)", r"\2 \1", text)
    found = re.fullmatch(r"(<@!?\d+>)(?: as | plays |[-–—:,|\s]++)([^<]+)", text)
    return f"{found[2]} ({found[1]})" if found else text


def _pieces(text: str) -> Iterator[Piece]:
    """Cut a line at its brackets and separators."""
    depth, may_name, opens = 0, True, False
    for place, part in enumerate(_BREAK.split(text)):
        if place % 2:
            depth = max(0, depth + (part in "([") - (part in ")]"))
            may_name, opens = not depth and part in (",", ";", "|"), part in "(["
        elif said := part.strip(" :") if not may_name else part.strip().removeprefix("and ").removesuffix(":"):
            yield Piece(said, may_name, opens)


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
    """Settle the two labels that have more than one meaning. A side that is none is passed over as a remark."""
    if field == "kind":
        return "side" if side_named(value) or key(value) in words.CREATURES else "type"
    return "owner" if field == "player" else field


def _plain_word(piece: Piece, current: Entry, last: str, single: bool) -> Details:
    """Read a word with no label, as a side or as one more item of the list before it."""
    text = piece.text
    sure = single or not piece.may_name
    if len(text) > 1 and side_named(text) and (sure or key(text) not in words.NAMES_TOO or text.islower()):
        return [("side", text)]
    if last not in TRAIT_LISTS or words.is_secret(text):
        return []
    word, rest = _split_name(text)
    alike = word[0].isupper() == current.texts.get(last, "x")[0].isupper()
    return (
        [(last, word), *rest] if not re.search(r"\d", word) and (sure or (alike and not rest) or word.islower()) else []
    )


def _starts_another(text: str, current: Entry, last: str, side: Side | None, single: bool) -> bool:
    """Tell whether the text after a comma is a new name, unlike that of "Ana, tank" or "Ana, Paladin"."""
    name, details = _split_name(text)
    if details or split_count(name)[1] or re.match(r"\d+ [A-Z]\w+s$", name):
        return True
    if last in TRAIT_LISTS or words.is_absent(text) or words.SECRET.match(text) or re.search(r"^\d|:|^CR \d", text):
        return False
    if side is not Side.ENEMIES and key(name.split()[-1]) in words.CLASSES and key(current.name) not in words.CLASSES:
        return False
    return not (single and side is Side.PLAYERS) and (not name[0].islower() or current.name[:1].islower())


def _split_name(text: str) -> tuple[str, Details]:
    """Cut a text at the first point from which the rest is all details."""
    for gap in re.finditer(r"(?<=\S)(?: ?: ?| )", text[:MAX_PIECE]):
        rest = text[gap.end() :]
        if (":" in gap[0] or _AFTER_NAME.match(rest)) and (details := _details(rest)):
            return text[: gap.start()], details
    return text, []


def _named(text: str, line: int) -> tuple[Entry, str]:
    """Start a combatant, and return it with the field of its last detail."""
    name, details = _split_name(re.sub(r"(?i)^(?:name|character) ?: ?", "", text))
    name, _, remark = name.partition(": ") if name.count(":") == 1 else (name, "", "")
    entry = Entry(line, name)
    for field, value in details:
        entry.take(field, value, line)
    entry.read_name()
    if remark:
        entry.remark(remark)
    if not entry.count and (counted := re.fullmatch(r"(\d{1,3}) (\D.*)", entry.name)):
        entry.guess(entry.name, "The number was taken for a count")
        entry.name, entry.numbers["count"] = counted[2], int(counted[1])
    if _NOT_IN_NAMES.search(entry.name) or ":" in entry.name or not any(map(str.isalpha, entry.name)):
        entry.left_out = entry.left_out or 'no clear name. Write one combatant a line, like "3x Rat, 2 hp"'
    return entry, details[-1][0] if details else ""
