"""The state of a fight, as far as every rule set shares it. Each rule set adds its own fields in subclasses.

These classes are the stored format. A new field needs a default; any other change needs a new format version.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Generic

from typing_extensions import TypeVar

from bot.rules.recruit import Side
from bot.rules.settings import Settings
from bot.rules.wording import secret

Slot = int | Side
"""A place in the turn order: one combatant's id, or a side that shares a turn."""


class State(StrEnum):
    UP = "up"
    WAKING = "waking"
    DOWN = "down"
    DEAD = "dead"


class Result(StrEnum):
    INCOMING = "incoming"
    HIT = "hit"
    MISS = "miss"
    CANCELLED = "cancelled"


@dataclass(slots=True)
class Blow:
    """Damage that landed. A miss is a blow of 0, so that it keeps its place if it is corrected."""

    damage: int
    source: int | None = None
    attack: int | None = None
    deadly: bool = False  # it kills someone at 0 health if it reaches their maximum


@dataclass(slots=True)
class Mending:
    """Healing, or waking up."""

    amount: int
    if_unconscious: int
    wakes: bool
    ceiling: int


@dataclass(slots=True)
class Ledger:
    """Where a combatant stood, and all that has happened to it since and may still be taken back."""

    health: int
    state: State
    entries: list[Blow | Mending] = field(default_factory=list)


@dataclass(slots=True)
class Tally:
    """For the recap."""

    dealt: int = 0
    taken: int = 0
    healed: int = 0
    stopped: int = 0
    twenties: int = 0


@dataclass(slots=True, kw_only=True)
class Combatant:
    id: int
    name: str
    side: Side
    health: int
    max_health: int
    state: State = State.UP
    owner: int | None = None
    attacks: int = 1
    type: str | None = None
    weak: list[str] = field(default_factory=list)
    resist: list[str] = field(default_factory=list)
    immune: list[str] = field(default_factory=list)
    hidden: bool = False
    away: bool = False
    reached: bool = False  # this round's turn order has come to it, or passed it
    ledger: Ledger | None = None
    tally: Tally = field(default_factory=Tally)

    def __str__(self) -> str:
        """The name, veiled while it is hidden, so that no sentence gives it away by accident."""
        return secret(self.name, "Something unseen") if self.hidden else self.name

    @property
    def up(self) -> bool:
        return self.state is State.UP

    @property
    def present(self) -> bool:
        return not (self.away or self.hidden)


@dataclass(slots=True, kw_only=True)
class Attack:
    number: int
    attacker: int
    target: int
    taken_by: int
    roll: int
    final: int
    result: Result = Result.INCOMING
    damage: int = 0
    closed: bool = False

    @property
    def open(self) -> bool:
        return not self.closed and self.result is not Result.CANCELLED


@dataclass(slots=True)
class Cast:
    """One die rolled for a round, before the round is published."""

    who: Slot
    face: int
    given: bool = False  # the GM set the die
    target: int | None = None
    aimed: bool = False  # the GM chose the target


@dataclass(slots=True)
class Draft:
    casts: list[Cast]
    forced: bool = False
    spare: list[Cast] = field(default_factory=list)  # dice of those who are out for now, kept in case they return


@dataclass(slots=True)
class Clock:
    """The identity and timers of the present turn, or of the pause between rounds."""

    began: int = 0  # the step that began it
    token: int = 0  # what its buttons carry: the same step, unless an undo brought the turn back
    since: float = 0.0
    reminded: bool = False


C = TypeVar("C", bound=Combatant, covariant=True, default=Combatant)
A = TypeVar("A", bound=Attack, covariant=True, default=Attack)


@dataclass(slots=True, kw_only=True)
class Fight(Generic[C, A]):
    rules: str
    title: str = ""
    settings: Settings = field(default_factory=Settings)
    gms: list[int] = field(default_factory=list)
    started: float = 0.0  # when round 1 was rolled; until then, when the encounter was opened
    ended: bool = False
    roster: dict[int, C] = field(default_factory=dict)  # by id, in roster order
    departed: dict[int, C] = field(default_factory=dict)  # removed this round; its attacks still name them
    retired: list[Combatant] = field(default_factory=list)  # removed in earlier rounds, and kept for the recap
    last_id: int = 0
    numbers: dict[str, int] = field(default_factory=dict)  # the highest number each folded stem has had
    round: int = 0
    rolled_at: int = 0  # the step that rolled this round
    attacks: list[A] = field(default_factory=list)
    order: list[Slot] = field(default_factory=list)
    turn: Slot | None = None
    done: list[int] = field(default_factory=list)  # who has ended their part of a shared turn
    clock: Clock = field(default_factory=Clock)
    draft: Draft | None = None
    turns_taken: int = 0
    turn_seconds: float = 0.0

    def get(self, combatant_id: int) -> C:
        """A combatant of this round, even one since removed."""
        return self.roster.get(combatant_id) or self.departed[combatant_id]

    def side(self, side: Side) -> list[C]:
        return [combatant for combatant in self.roster.values() if combatant.side is side]

    def members(self, slot: Slot | None) -> list[C]:
        """Whom a place in the turn order belongs to."""
        if isinstance(slot, Side):
            return self.side(slot)
        return [self.roster[slot]] if slot in self.roster else []

    def visible(self, *, gm: bool = False) -> Iterator[C]:
        return (combatant for combatant in self.roster.values() if gm or not combatant.hidden)

    def owned_by(self, member: int | None) -> list[C]:
        return [c for c in self.visible() if c.owner == member] if member is not None else []
