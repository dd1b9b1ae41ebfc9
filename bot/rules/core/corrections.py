"""The attacks and actions of this round that a GM can correct."""

import zlib

from bot.rules.core.facts import Fact, Subject
from bot.rules.core.state import AttackResult, Side


class Correctable(Fact, kw_only=True):
    """A numbered attack or an action. It is for the GM's eyes only."""

    round: int
    by: Subject
    name: str  # such as "attack", "heal", or the name of a table or a goal
    targets: tuple[int, ...]
    number: int | None = None  # of an attack
    position: int | None = None  # of an action, in the round's log
    die: int | None = None  # an attack's roll before bonuses and guards, if it has one
    total: int | None = None
    result: AttackResult | None = None
    damage: int | None = None  # None if it has none to set
    fixed: bool = False  # the GM has set its damage
    point: bool = False  # it cost a point
    sides: tuple[Side, ...] = ()  # where a new target can come from, the likeliest first
    most_targets: int = 1

    @property
    def key(self) -> str:
        """A checksum that identifies it for as long as it is unchanged."""
        return f"{self.number or self.position}-{zlib.crc32(repr(self).encode()):x}"
