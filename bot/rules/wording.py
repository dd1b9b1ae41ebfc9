"""What the rules say: plain lines, in which a secret is marked until `reveal` removes it for one reader.

The marks are control characters, and `clean` strips those from everything a member types, so none can be forged.
"""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

_OPEN, _ELSE, _CLOSE = "\x0e", "\x1a", "\x0f"
_SECRET = re.compile(f"{_OPEN}(.*?){_ELSE}(.*?){_CLOSE}", re.DOTALL)
_JOINERS = "\u200c\u200d"  # emoji and several scripts need them
GIVEN = " (set by the GM)"


@dataclass(frozen=True, slots=True)
class Line:
    """One line of plain text. Its head is shown bold."""

    head: str = ""
    detail: str = ""
    icon: str = ""
    tell: tuple[int, ...] = ()  # members to ping
    member: int | None = None  # a member to show at the end, without a ping
    private: bool = False  # for the GM alone
    react: bool = False  # worth a React button
    back: int | None = None  # a combatant gone away, worth a Back button
    menu: int | None = None  # a combatant with more to do, whose card's menu is worth repeating
    chat: str = ""  # the same news, as an entry for a game's chat
    attack: int | None = None  # the attack it tells of: a later word on it, or a card's briefing, takes its place

    @property
    def text(self) -> str:
        return f"{self.head} {self.detail}".strip()


def secret(text: str, instead: str = "") -> str:
    """Mark text that only the GM may read; everyone else reads `instead`."""
    return f"{_OPEN}{reveal(text, gm=True)}{_ELSE}{reveal(instead, gm=False)}{_CLOSE}"


def reveal(text: str, *, gm: bool) -> str:
    """The text as the GM, or anyone else, may read it. This is the one place where secrets are removed."""
    return _SECRET.sub(r"\1" if gm else r"\2", text) if _OPEN in text else text


def has_secret(line: Line) -> bool:
    return line.private or _OPEN in line.head or _OPEN in line.detail


def clean(typed: str) -> str:
    """Typed text as one composed line, without control, direction or other invisible characters."""
    spaced = " ".join(unicodedata.normalize("NFC", typed).split())
    kept = (char for char in spaced if char in _JOINERS or unicodedata.category(char) not in ("Cc", "Cf", "Cs"))
    return " ".join("".join(kept).split()).strip(_JOINERS + " ")


def quoted(typed: str) -> str:
    """Typed text, made safe and short enough to repeat in a refusal."""
    text = clean(typed)
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def listed(items: Iterable[object], most: int = 12, last: str = "and") -> str:
    """ "Ana, Bo and Cy", or "Ana, Bo and 9 more"."""
    words = [str(item) for item in items]
    if len(words) > most:
        words = [*words[:most], f"{len(words) - most} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def signed(value: int) -> str:
    """A term of a sum: "+ 3" or "− 2"."""
    return f"{'−' if value < 0 else '+'} {abs(value)}"


def number(value: int) -> str:
    """With a real minus sign."""
    return str(value).replace("-", "−")


def modifier(value: int) -> str:
    """ "+3" or "−2"."""
    return signed(value).replace(" ", "")
