"""One line of a chat list: names, and details such as "6 hp", "x2" or "weak: silver"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile

from bot.rosters import words
from bot.rosters.editable_list import MASKED, is_masked, unmask
from bot.rosters.entry import DICE, RosterEntry, small_words, split_count
from bot.rosters.words import BRACKETED, LABELS, SAVES, SHEET, STATS, TRAIT_LISTS, field_named, key, side_named
from bot.rules.core.state import Side

MAX_PIECE = 200
PLURAL = r"[^uis]s$"
Details = list[tuple[str, str]]


def _labels(*fields: str) -> str:
    labels = sorted((word for word, field in LABELS.items() if field in fields), key=len, reverse=True)
    return f"(?:{'|'.join(labels)})"


_NUMBER = r"[-+−–]?\d+(?:[.,]\d+)?(?: ?/ ?\d+)?"
_UNITS = _labels("health", "max", "attacks", "ac", "bonus", "points", "damage", *STATS)
_NUMBERED = _labels("health", "max", "current", "count", "attacks", "ac", "bonus", "points", "damage", *STATS, *SAVES)
_WORDED = _labels(*TRAIT_LISTS, "type", "kind", "side", "owner", "player", "class", "weapon")
_END = r"(?: each| apiece)?(?:\.?$| (?:and |with )?)"
_TIMES = {"once": "1", "twice": "2", "thrice": "3", "two times": "2", "three times": "3", "four times": "4"}
_EACH_ROUND = r"(?: (?:a|per|each|every) (?:round|turn))?"
# Words run on until the next detail begins.
_WORDS = rf"(?P<value>[^\s:=][^:=]*?)(?= (?:{_WORDED}\b|hidden\b|{_NUMBERED}[ :=]+[-+−\d]|[-+x×]?\d|<@)|\.?$)"
# A field of None is named by the match's label.
_PATTERNS = tuple(
    (field, re.compile(pattern + _END, re.I))
    for field, pattern in (
        ("owner", r"(?:(?:played by|owner|player)[ :=]*)?(?P<value><@[!&]?\d+>|@\S+|\d{15,})"),
        ("numbered", r"(?P<value>numbered)"),
        ("count", r"[x×] ?(?P<value>\d+)"),
        ("count", r"(?P<value>\d+) ?[x×]"),
        ("attacks", r"(?P<value>\d+) (?:attack|atk)"),
        ("attacks", rf"(?:attacks|hits|strikes) (?P<value>{'|'.join(_TIMES)}|\d+(?= times))(?: times)?{_EACH_ROUND}"),
        ("health", rf"(?P<value>{_NUMBER}) ?(?:[♥❤]\ufe0f?|hit point|heart)"),
        ("damage", rf"(?:{_labels('damage')}[ :=]*)?(?P<value>{DICE})(?: {_labels('damage')}(?! type))?"),
        (None, rf"(?P<value>{_NUMBER}) ?(?P<label>{_UNITS})"),
        ("fraction", r"(?!1/[248]\b)(?P<value>\d{1,6} ?/ ?\d{1,6})"),  # but for a challenge rating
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
_COUNTS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10}
_COUNTS |= {"eleven": 11, "twelve": 12, "pair": 2, "couple": 2, "trio": 3, "dozen": 12}
_MEASURES = r"ft|feet|gp|gold|xp|hd|rounds?|turns?|claws|slots|levels?"
_COUNTED = re.compile(rf"(?i)(?:a )?(?:\d+|{DICE}|{'|'.join(_COUNTS)}) (?!(?:{_MEASURES})\b)[^\W\d]{{2}}")
_PLAYING = re.compile(
    r"(?P<start>^|[,;] )(?P<player><@!?\d+>|@?\w[\w .'’-]{0,40}?)(?: [-–—])? (?P<bracket>[(\[])?"
    r"(?P<verb>(?i:as|plays|(?:is )?playing(?: as)?)):? (?P<name>[^\W\d_](?:(?! [-–—] )[^,;()\[\]])*)"
)
_RANK = re.compile(r"(?i)[a-z -]{0,20}(?:boss|leader|bbeg|big bad|villain|lieutenant|commander|elite|champion)")
_HIDDEN = re.compile(r"(?i)(?:hidden|secret) ")
_AND = re.compile(r" (?:and|&|\+|plus) |(?<!\d) / | / (?=\D)|(?<=[a-z]{2})/(?=[A-Z])")
_BREAK = re.compile(r"([()\[\]]|(?<!\d),|,(?!0+\b|\d{3}\b)|[;|\t·]| [-–—]+ |—)")


@dataclass(frozen=True)
class Detail:
    text: str
    may_name: bool  # it starts the line or follows a comma, outside any brackets
    opens: bool = False  # it comes straight after an opening bracket
    bracketed: bool = False
    listed: bool = False  # it follows a comma


def only_details(text: str) -> bool:
    """Tell whether a text describes a combatant without naming one."""
    first = next(_pieces(_name_first(text)), None)
    if first is None or first.text.startswith("@") or not _details(first.text):
        return False
    # "Weak Goblin" and "Hidden" can be names.
    return not first.may_name or bool(_AFTER_NAME.match(first.text)) or first.text.islower()


def read_entries(
    text: str, line: int, side: Side | None, current: RosterEntry | None = None, *, single: bool, listing: bool = False
) -> list[RosterEntry]:
    """Return a line's combatants: probably one if `single`, and several if `listing`. Details may go to `current`."""
    found: list[RosterEntry] = []
    one_player = single and side is Side.PLAYERS
    last, classes = "", side is not Side.ENEMIES and not (listing and text.count(",") > 1)
    in_brackets = False
    for piece in _pieces(_name_first(character_first(text, side))):
        last = "" if in_brackets and not piece.bracketed else last
        restates = {"ac": r"\d+", "health": DICE}.get(last) if piece.opens else None
        if current and current.bare and re.fullmatch(DICE, piece.text) and re.search(PLURAL, current.name):
            current.guess(f"{current.name} {piece.text}", "The dice were taken for damage, not for a count")
        if current and restates and re.fullmatch(restates, piece.text):
            current.guess(piece.text, f"Not used, as another way to write the {last}", "ac")
        elif current and (details := _details(piece.text) or _plain_word(piece, current, last, single)):
            last, in_brackets = _take_details(current, details, last), piece.bracketed
        elif current and piece.text.isdecimal() and not {"health", "max"} & set(current.numbers):
            last = "count" if side is not Side.PLAYERS and re.search(PLURAL, current.name) else "health"
            current.take(last, piece.text)
            current.guess(f"{current.name} {piece.text}", f"The number was taken for the {last}")
        elif current and not (piece.may_name and _is_name(piece.text, current, last, classes, one_player)):
            current.remark(piece.text, may_name=piece.may_name)
        else:
            parts, first = _joined(piece.text), not found
            for part in parts:
                (current, last), in_brackets = _named(part, line, side), False
                if (single and found) or (len(parts) > 1 and first and current.bare):
                    current.guess(part, "Taken for a combatant of its own")
                found.append(current)
        shared = found and re.search(r"(?i)\b(?:(each|apiece)$|both |all )", piece.text)
        if shared and not (shared[1] and found[-1].count):
            _share(found[-1], found[:-1])
    return found


def _take_details(entry: RosterEntry, details: Details, last: str = "") -> str:
    """Give an entry its details, and return the field of the last."""
    for field, value in details:
        if field == "fraction":
            field, (current, full) = "health", map(int, value.split("/"))
            if current > full:
                entry.remark(value)
                continue
            if current < full:
                entry.guess(f"{entry.name} {value}", "The number was taken for the health")
        elif field == "count" and last in TRAIT_LISTS:
            entry.guess(f"{entry.name} x{value}", "The number was taken for the count")
        entry.take(last := field, value)
    return last


def share_secrecy(entries: list[RosterEntry], text: str) -> None:
    """Hide the names before a secrecy marker on its line, and those after it unless brackets tie it to one."""
    secret = [at for at, entry in enumerate(entries) if entry.secret or (entries[1:] and _HIDDEN.match(entry.name))]
    tied = not words.is_secret(text[:1] + BRACKETED.sub("", text[1:]))
    for entry in entries[: secret[-1] if tied else None] if secret else ():
        if not (entry.secret or entry.visible):
            entry.secret = True
            entry.guess(entry.name, "Hidden, as a secret on its line may cover it too")


def _share(source: RosterEntry, before: list[RosterEntry]) -> None:
    """Give the details of "Wolf, Bear (2 hp each)" to the names before it that have none."""
    for entry in takewhile(lambda entry: not entry.texts and set(entry.numbers) <= {"count"}, reversed(before)):
        entry.numbers |= {name: value for name, value in source.numbers.items() if name not in ("count", "owner")}
        entry.texts, entry.secret = dict(source.texts), entry.secret or source.secret
        entry.guess(entry.name, "Given the details that follow it on the line")


def _joined(text: str) -> list[str]:
    """Cut "Ogre and 2x Wolf" in two, but not "Ogre weak to fire and ice"."""
    joint = _AND.search(_split_name(text)[0]) if len(text) <= MAX_PIECE else None
    if joint and ": " in text[: joint.start()] and text[joint.end() :].islower():  # a remark: "Troll: Big and slow"
        return [text]
    return [text[: joint.start()], *_joined(text[joint.end() :])] if joint else [text]


def character_first(text: str, side: Side | None) -> str:
    """Turn "@Ash as Maren" and "Ash (playing Maren)" into "Maren (played by Ash)"."""

    def turned(found: re.Match[str]) -> str:
        player, name = found["player"], found["name"].strip()
        person = "@" in player or side is Side.PLAYERS or (side is None and found["verb"].lower() != "as")
        if not person or words.is_secret(player) or name.startswith(("a ", "an ")) or key(name) in words.CLASSES:
            return found[0]
        return f"{found['start']}{name} (played by {player.lstrip('@')}{'' if found['bracket'] else ')'}"

    return _PLAYING.sub(turned, text)


def _name_first(text: str) -> str:
    """Put the name first: "@Sam - Ana" becomes "Ana (@Sam)" if it has one mention, and "[tank] Ana" "Ana [tank]"."""
    text = re.sub(r"^([(\[][^()\[\]]*[)\]]) ?(\w.*)", r"\2 \1", text)
    found = re.fullmatch(r"(<@!?\d+>)(?: as | plays |[-–—:,|\s]++)([^<]+)", text)
    return f"{found[2]} ({found[1]})" if found else text


def _pieces(text: str) -> Iterator[Detail]:
    depth, may_name, opens, listed = 0, True, False, False
    for place, part in enumerate(_BREAK.split(text)):
        if place % 2:
            depth = max(0, depth + (part in "([") - (part in ")]"))
            may_name, opens = not depth and part in (",", ";", "|"), part in "(["
            listed = part in ",;"
        elif content := part.strip().removesuffix(":") if may_name else part.strip(" :"):
            joint = None if depth else re.match(r"and |[&+/] (?=\d+ ?x|[A-Z])", content)
            content = content[joint.end() :] if joint else content
            yield Detail(content, may_name or bool(joint), opens, depth > 0, listed)


def _details(text: str) -> Details:
    """Return the fields and values of a text made of nothing else, or no details at all."""
    if quoted := re.fullmatch(rf"([a-z ]+): ({MASKED})", text):
        known = quoted[1] if quoted[1] in ("type", *SHEET) else field_named(quoted[1])
        return [(known, quoted[2])] if known in ("type", "health", *TRAIT_LISTS, *SHEET) else []
    found, at = [], 0
    while at < len(text) <= MAX_PIECE:
        for field, pattern in _PATTERNS:
            if match := pattern.match(text, at):
                name = field or field_named(match["label"]) or ""
                if name == "kind":  # a side that is none, such as "undead", is passed over as a remark
                    name = "side" if side_named(match["value"]) or key(match["value"]) in words.CREATURES else "type"
                value = match["value"]
                found.append(
                    (
                        "owner" if name == "player" else name,
                        _TIMES.get(value.lower(), value) if name == "attacks" else value,
                    )
                )
                at = match.end()
                break
        else:
            return []
    return found


def _plain_word(piece: Detail, current: RosterEntry, last: str, single: bool) -> Details:
    """Read a word with no label, as a side or as one more item of the list before it."""
    text = piece.text
    sure = single or not piece.may_name
    if len(text) > 1 and side_named(text) and (sure or key(text) not in words.NAMES_TOO or text.islower()):
        return [("side", text)]
    if last not in TRAIT_LISTS or not piece.listed or words.is_secret(text):
        return []
    word, rest = _split_name(text)
    alike = word[0].isupper() == current.texts.get(last, "x")[0].isupper()
    listed = not (re.search(r"\d", word) or _COUNTED.match(word)) and (sure or (alike and not rest) or word.islower())
    return [(last, word), *rest] if listed else []


def _is_name(text: str, current: RosterEntry, last: str, classes: bool, single: bool) -> bool:
    """Tell whether the text after a comma is a new name, unlike that of "Ana, tank" or "Ana, Paladin"."""
    name, details = _split_name(text)
    stat = re.match(r"(?:[A-Z]{2,5}0?|Att) [-+\d]", text)  # of another game, such as CR 2
    if stat or details or split_count(name)[1] or _COUNTED.match(name):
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


def _named(text: str, line: int, side: Side | None) -> tuple[RosterEntry, str]:
    """Start a combatant, and return it with the field of its last detail."""
    name, details = _split_name(re.sub(r"(?i)^(?:name|character) ?: ?", "", text))
    name, _, remark = name.partition(": ") if name.count(":") == 1 else (name, "", "")
    named = remark[:1].isupper() and not (small_words(remark) or words.is_secret(remark) or words.is_absent(remark))
    if named and side is not Side.PLAYERS and _RANK.fullmatch(name) and key(remark) not in words.CLASSES:
        name, remark = remark, name  # as in "Leader: Troll"
    entry = RosterEntry(line, unmask(name), exact=is_masked(name))
    last = _take_details(entry, details)
    if not entry.exact:
        entry.read_name()
    if remark:
        entry.remark(remark, may_name=side is not Side.PLAYERS and remark[0].isupper())
    if entry.exact:
        return entry, last
    first, _, rest = re.sub(r"(?i)^(?:a |another )?(\w+) (?:of )?", r"\1 ", entry.name).partition(" ")
    if not entry.count and rest and (count := int(first[:9]) if first.isdecimal() else _COUNTS.get(first.lower())):
        entry.guess(entry.name, f"The number was taken for a {'place' if side is Side.PLAYERS else 'count'}")
        entry.name, entry.numbers["count"] = rest, 1 if side is Side.PLAYERS else count
    if "count" in entry.numbers and (more := re.fullmatch(r"(?:more|another) (.+)", entry.name)):
        entry.name, entry.numbered = more[1], side is not Side.PLAYERS
    if _NOT_IN_NAMES.search(entry.name) or ":" in entry.name or not any(map(str.isalpha, entry.name)):
        entry.left_out = entry.left_out or 'no clear name. Write one combatant a line, like "3x Rat, 2 hp"'
    return entry, last
