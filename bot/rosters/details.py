"""One line of a chat list: names, and details such as "6 hp", "x2" or "weak: silver"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from bot.rosters import words
from bot.rosters.entry import DICE, Entry, split_count
from bot.rosters.text import key
from bot.rosters.words import LABELS, SAVES, STATS, TRAIT_LISTS, field_named, side_named
from bot.rules.core.state import Side

MAX_PIECE = 200
Details = list[tuple[str, str]]


def _labels(*fields: str) -> str:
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
    r"(?i)[-+−<@×\d]|(?-i:x ?\d|X\d)|[a-z ]{2,20}[:=]|(?:weak|immune|resistant|vulnerable) to |damage (?:imm|res|vul)|"
    rf"(?:hp|pv|health|hit points|max hp|ac|armou?r class|attacks|dmg|damage|{'|'.join(STATS)})[ :=]*[-+−d]?\d|"
    r"(?-i:weak|immune|resists?) |played by "
)
_NOT_IN_NAMES = re.compile(r"[=@()\[\]{}<>]|(?<![a-z])hp\b|(?-i:\bx\d|\b\d+x\b)|×|\s\d+[.)]\s|[•*]\s", re.I)
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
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
    if first is None or first.text.startswith("@") or not _details(first.text):
        return False
    # "Weak Goblin" and "Hidden" can be names.
    return not first.may_name or bool(_AFTER_NAME.match(first.text)) or first.text.islower()


def read_entries(
    text: str, line: int, side: Side | None, current: Entry | None = None, *, single: bool, listing: bool = False
) -> list[Entry]:
    """Return a line's combatants: probably one if `single`, and several if `listing`. Details may go to `current`."""
    found: list[Entry] = []
    one_player = single and side is Side.PLAYERS
    last, classes = "", side is not Side.ENEMIES and not (listing and text.count(",") > 1)
    for piece in _pieces(_name_first(text)):
        restates = {"ac": r"\d+", "health": DICE}.get(last) if piece.opens else None
        if current and restates and re.fullmatch(restates, piece.text):
            current.guess(piece.text, f"Not used, as another way to write the {last}", "ac")
        elif current and (details := _details(piece.text) or _plain_word(piece, current, last, single)):
            for last, value in details:
                current.take(last, value, line)
        elif current and piece.text.isdecimal() and not {"health", "max"} & set(current.numbers):
            last = "count" if side is not Side.PLAYERS and re.search(r"[^uis]s$", current.name) else "health"
            current.take(last, piece.text, line)
            current.guess(f"{current.name} {piece.text}", f"The number was taken for the {last}")
        elif current and not (piece.may_name and _is_name(piece.text, current, last, classes, one_player)):
            current.remark(piece.text)
        else:
            parts, first = _joined(piece.text), not found
            for part in parts:
                current, last = _named(part, line, side)
                if (single and found) or (len(parts) > 1 and first and current.bare):
                    current.guess(part, "Taken for a combatant of its own")
                found.append(current)
        shared = found and re.search(r"(?i)\b(?:(each|apiece)$|both |all )", piece.text)
        if shared and not (shared[1] and found[-1].count):
            _share(found[-1], found[:-1])
    return found


def _share(giver: Entry, before: list[Entry]) -> None:
    """Give the details of "Wolf, Bear (2 hp each)" to the names before it that have none."""
    for entry in takewhile(lambda entry: not entry.texts and set(entry.numbers) <= {"count"}, reversed(before)):
        entry.numbers |= {name: value for name, value in giver.numbers.items() if name not in ("count", "owner")}
        entry.texts, entry.secret = dict(giver.texts), entry.secret or giver.secret
        entry.guess(entry.name, "Given the details that follow it on the line")


def _joined(text: str) -> list[str]:
    """Cut "Ogre and 2x Wolf" in two, but not "Ogre weak to fire and ice"."""
    joint = _AND.search(_split_name(text)[0]) if len(text) <= MAX_PIECE else None
    return [text[: joint.start()], *_joined(text[joint.end() :])] if joint else [text]


def _name_first(text: str) -> str:
    """Turn "@Sam as Ana" into "Ana (@Sam)", unless the line has several mentions, and "[tank] Ana" round."""
    text = re.sub(r"^([(\[][^()\[\]]*[)\]]) ?(\w.*)", r"\2 \1", text)
    found = re.fullmatch(r"(<@!?\d+>)(?: as | plays |[-–—:,|\s]++)([^<]+)", text)
    return f"{found[2]} ({found[1]})" if found else text


def _pieces(text: str) -> Iterator[Piece]:
    depth, may_name, opens = 0, True, False
    for place, part in enumerate(_BREAK.split(text)):
        if place % 2:
            depth = max(0, depth + (part in "([") - (part in ")]"))
            may_name, opens = not depth and part in (",", ";", "|"), part in "(["
        elif said := part.strip().removesuffix(":") if may_name else part.strip(" :"):
            joint = None if depth else re.match(r"and |[&+] (?=\d+ ?x|[A-Z])", said)
            yield Piece(said[joint.end() :] if joint else said, may_name or bool(joint), opens)


def _details(text: str) -> Details:
    """Return the fields and values of a text made of nothing else, or no details at all."""
    found, at = [], 0
    while at < len(text) <= MAX_PIECE:
        for field, pattern in _PATTERNS:
            if match := pattern.match(text, at):
                name = field or field_named(match["label"]) or ""
                if name == "kind":  # a side that is none, such as "undead", is passed over as a remark
                    name = "side" if side_named(match["value"]) or key(match["value"]) in words.CREATURES else "type"
                found.append(("owner" if name == "player" else name, match["value"]))
                at = match.end()
                break
        else:
            return []
    return found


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
    listed = not re.search(r"\d", word) and (sure or (alike and not rest) or word.islower())
    return [(last, word), *rest] if listed else []


def _is_name(text: str, current: Entry, last: str, classes: bool, single: bool) -> bool:
    """Tell whether the text after a comma is a new name, unlike that of "Ana, tank" or "Ana, Paladin"."""
    name, details = _split_name(text)
    stat = re.match(r"(?:[A-Z]{2,5}0?|Att) [-+\d]", text)  # of another game, such as CR 2
    if stat or details or split_count(name)[1] or re.match(r"\d+ [A-Z]\w+s$", name):
        return not stat
    if last in TRAIT_LISTS or words.is_absent(text) or words.SECRET.match(text) or re.search(r"^\d|:", text):
        return False
    if classes and key(name.split()[-1]) in words.CLASSES and key(current.name) not in words.CLASSES:
        return False
    return not single and (not name[0].islower() or current.name[:1].islower())


def _split_name(text: str) -> tuple[str, Details]:
    """Cut a text at the first point from which the rest is all details."""
    for gap in re.finditer(r"(?<=\S)(?: ?: ?| )", text[:MAX_PIECE]):
        rest = text[gap.end() :]
        if (":" in gap[0] or _AFTER_NAME.match(rest)) and (details := _details(rest)):
            return text[: gap.start()], details
    return text, []


def _named(text: str, line: int, side: Side | None) -> tuple[Entry, str]:
    """Start a combatant, and return it with the field of its last detail."""
    name, details = _split_name(re.sub(r"(?i)^(?:name|character) ?: ?", "", text))
    name, _, remark = name.partition(": ") if name.count(":") == 1 else (name, "", "")
    entry = Entry(line, name)
    for field, value in details:
        entry.take(field, value, line)
    entry.read_name()
    if remark:
        entry.remark(remark)
    first, _, rest = entry.name.partition(" ")
    if not entry.count and rest and (count := int(first[:9]) if first.isdecimal() else _COUNTS.get(first.lower())):
        entry.guess(entry.name, f"The number was taken for a {'place' if side is Side.PLAYERS else 'count'}")
        entry.name, entry.numbers["count"] = rest, 1 if side is Side.PLAYERS else count
    if _NOT_IN_NAMES.search(entry.name) or ":" in entry.name or not any(map(str.isalpha, entry.name)):
        entry.left_out = entry.left_out or 'no clear name. Write one combatant a line, like "3x Rat, 2 hp"'
    return entry, details[-1][0] if details else ""
