"""The rows that the store takes and returns."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

from bot.rules.core.rulebook import TERATH, Rulebook
from bot.storage.codec import decode_rulebook


@dataclass(frozen=True, slots=True)
class RulebookRow:
    """A rulebook in a server's list."""

    id: int  # of its edition
    guild: int
    name: str
    saver: int
    by_default: bool = False


@dataclass(frozen=True)
class Edition:
    """A rulebook's text and its parsed form. Both are kept, so that a later parser never changes a fight."""

    id: int
    text: str
    format: int
    parsed: bytes

    @cached_property
    def book(self) -> Rulebook:
        return decode_rulebook(self.parsed, self.format)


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
    controls: bytes | None = None  # which of its messages still have buttons or menus
    rulebook: int | None = None  # its edition's id
    edition: Edition | None = field(default=None, compare=False, repr=False)  # no column: the store fills it in

    @property
    def book(self) -> Rulebook:
        return self.edition.book if self.edition else TERATH

    def under(self, edition: Edition | None) -> Self:
        return replace(self, rulebook=edition.id, edition=edition) if edition else self

    def noted(self, note: "Progress") -> Self:
        return replace(self, **note.after(self)._asdict())


class Progress(NamedTuple):
    """How much of an encounter has been posted and drawn. The numbers only increase."""

    posted: int = 0
    message: int = 0
    drawn: int = 0
    controls: bytes | None = None

    def after(self, earlier: "Progress | EncounterRow") -> "Progress":
        posted, message = max(self.posted, earlier.posted), max(self.message, earlier.message)
        return Progress(posted, message, max(self.drawn, earlier.drawn), self.controls or earlier.controls)


PART_KINDS = ("header", "opening")


class StepPart(NamedTuple):
    """A part of a fight's state that is stored only when it changes."""

    number: int  # of the step that stored it
    data: bytes


@dataclass(frozen=True, slots=True)
class StepRow:
    """One change to a fight, with the state after it."""

    encounter: int
    number: int  # from 1
    interaction: int | None
    actor: int | None
    at: float
    top: int  # the step that an undo would take back
    due: float | None  # when this state's next timer fires
    format: int
    report: bytes
    state: bytes  # without the two parts below
    # These are rows of step_parts. A step that is read has the latest of each; a new one has only those it changes.
    header: StepPart | None = field(default=None, compare=False)
    opening: StepPart | None = field(default=None, compare=False)

    @property
    def new_parts(self) -> dict[str, bytes]:
        """The parts that this step changed, by kind."""
        parts = zip(PART_KINDS, (self.header, self.opening), strict=True)
        return {kind: part.data for kind, part in parts if part and part.number == self.number}


class StepUpdate(NamedTuple):
    """New values for some of a stored step's columns and parts."""

    encounter: int
    number: int
    columns: dict[str, object]
    parts: dict[str, bytes]


@dataclass(frozen=True, slots=True)
class PaceRow:
    """How long some turns took in real time."""

    turns: int = 0
    seconds: float = 0.0
    planned_turns: int = 0  # of those, the ones that played by themselves
    planned_seconds: float = 0.0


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


REFUSED = ""
"""The key of a special row that holds the member's last refused form, instead of a character."""


@dataclass(frozen=True, slots=True)
class CharacterRow:
    """A member's own character, saved on a server."""

    guild: int
    member: int
    key: str
    name: str
    format: int
    sheet: bytes
    portrait: str = ""  # a link


@dataclass(frozen=True, slots=True)
class ImportRow:
    """A member's unfinished import in a channel."""

    channel: int
    member: int
    guild: int
    token: int  # what its buttons carry
    roster: bytes


SET_ASIDE = -1
"""Marks a text that its writer has replaced. No form opens with it, but they can still fetch it."""
ROUND_TEXT, ROUND_REST = -2, -3
"""Mark the lines of Enter round: all that a GM sent, and those that were left when play stopped."""


@dataclass(frozen=True, slots=True)
class DraftRow:
    """A text that the bot has not posted: a plan's emote, or one that is kept for its writer."""

    channel: int
    member: int
    token: int  # rises with time
    guild: int
    encounter: int  # 0 if there was none
    who: int  # the combatant; 0 for any; or one of the marks above
    name: str  # the member's, at the time
    text: str
    plan: bytes | None = None


@dataclass(frozen=True, slots=True)
class EmoteRow:
    """The text of a step's emote."""

    encounter: int
    number: int
    member: int
    text: str  # empty once it is taken down
    messages: str = ""  # the ids of the bot's messages that show it
    source: int | None = None  # the member's own message that it was taken from, which the bot never changes

    @property
    def message_ids(self) -> list[int]:
        return [int(each) for each in self.messages.split()]


@dataclass(frozen=True, slots=True)
class FollowRow:
    """The fight that follows the game's chat log, and the GM who started that."""

    encounter: int
    guild: int
    channel: int
    member: int
    name: str  # the member's, at the time
    state: bytes  # a FollowState


@dataclass(frozen=True, slots=True)
class Waiting:
    """An encounter with steps to announce, a board to draw or a timer to set."""

    encounter: EncounterRow
    newest: int
    due: float | None
