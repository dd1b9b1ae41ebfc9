"""What goes into the store and comes out of it."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class EncounterRow:
    """Where a fight takes place, and how far it has been announced."""

    id: int
    guild: int
    channel: int
    rules: str
    ended: bool = False
    posted: int = 0  # the highest step number announced
    board: int | None = None  # the pinned message
    message: int = 0  # the last one of the steps announced, as far as is known
    drawn: int = 0  # the highest step number that the board has shown


class Progress(NamedTuple):
    """How far an encounter has been shown. These figures of its row only ever rise."""

    posted: int = 0
    message: int = 0
    drawn: int = 0

    def __or__(self, other: "Progress") -> "Progress":
        return Progress(*map(max, self, other))


@dataclass(frozen=True, slots=True)
class StepRow:
    """One change to a fight, with the whole state after it."""

    encounter: int
    number: int  # from 1
    interaction: int | None
    actor: int | None
    at: float
    top: int  # the step that an undo would take back
    due: float | None  # when this state's next timer fires
    format: int
    report: bytes
    state: bytes


@dataclass(frozen=True, slots=True)
class Pace:
    """How long some turns took in real time."""

    turns: int = 0
    seconds: float = 0.0


@dataclass(frozen=True, slots=True)
class PartyRow:
    """A roster saved on a server."""

    guild: int
    key: str
    name: str
    saver: int
    format: int
    members: bytes
    shared: bool = False  # its enemies and hidden members are open to all


@dataclass(frozen=True, slots=True)
class ImportRow:
    """A member's unfinished import in a channel."""

    channel: int
    member: int
    guild: int
    token: int  # what its buttons carry
    roster: bytes


@dataclass(frozen=True, slots=True)
class Waiting:
    """An encounter with steps to announce, a board to draw or a timer to set."""

    encounter: EncounterRow
    newest: int
    due: float | None
