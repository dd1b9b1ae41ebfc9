"""The list that Edit opens: one combatant a line, quotes around text to keep as written, and comments below."""

import re

from bot.rosters.text import clean
from bot.rosters.words import is_secret
from bot.rules.core.recruit import Recruit
from bot.rules.core.state import Side

COMMENTS_RULE = "// --- Left out. To add a line, move it up and remove its // ---"
MASKED = r'"[\ue000-\ue0ff]+"'

_QUOTED = re.compile(r'(?:(?<=^- )|(?<=: ))"((?:[^"]|"")++)"(?=$|[, ])')
_MASK = 0xE000  # the start of Unicode's private use area


def side_of(recruit: Recruit) -> Side:
    return recruit.side or (Side.ENEMIES if recruit.owner is None and not recruit.bystander else Side.PLAYERS)


def list_line(recruit: Recruit, *, quote_name: bool = False, quote_values: bool = False) -> str:
    """Describe a recruit as a bullet under its side's heading."""
    name = _in_quotes(recruit.name) if quote_name else recruit.name
    texts = {"damage type": recruit.type, "weak": recruit.weak, "resist": recruit.resist, "immune": recruit.immune}
    texts |= sorted(recruit.sheet.items())
    several = (recruit.count or 1) > 1
    parts = [
        f"{name} x{recruit.count}" if several else name,
        recruit.count == 1 and "numbered",
        recruit.owner is not None and f"<@{recruit.owner}>",
        recruit.health is not None and f"{recruit.health} hp",
        recruit.attacks is not None and f"attacks: {recruit.attacks}",
        *(f"{label}: {_in_quotes(text) if quote_values else text}" for label, text in texts.items() if text),
        "side: bystander" if recruit.bystander else several and side_of(recruit) is Side.PLAYERS and "side: players",
        "hidden" if recruit.hidden else is_secret(recruit.name) and "hidden: no",
    ]
    return "- " + ", ".join(part for part in parts if isinstance(part, str))


def _in_quotes(text: str) -> str:
    return '"{}"'.format(clean(text).replace("\n", " ").replace('"', '""'))


def mask_quotes(line: str) -> str:
    """Encode a bullet's quoted name and values as private characters, so that no rule of the reader matches them."""

    def masked(found: re.Match[str]) -> str:
        return '"{}"'.format("".join(chr(_MASK + byte) for byte in clean(found[1].replace('""', '"')).encode()))

    return _QUOTED.sub(masked, line) if line.startswith("- ") else line


def unmask(text: str) -> str:
    """Undo `mask_quotes`, without putting the quotes back."""
    return re.sub(MASKED, lambda found: bytes(ord(c) - _MASK for c in found[0][1:-1]).decode(errors="replace"), text)


def is_masked(text: str) -> bool:
    return bool(re.fullmatch(MASKED, text))
