"""One step being played: the fight it changes, who asked, the dice, and what has happened so far."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from msgspec import Struct
from typing_extensions import TypeVar

from bot.rules.core.errors import Refusal
from bot.rules.core.events import HealthShown
from bot.rules.core.facts import Event, Fact, gauge_of
from bot.rules.core.state import Combatant, Fight, State
from bot.rules.core.visibility import Reader, Secrets, secrets_from

if TYPE_CHECKING:
    from bot.rules.core.choices import Preview
    from bot.rules.core.ruleset import AnyRules

F = TypeVar("F", bound=Fight, covariant=True, default=Fight)
T = TypeVar("T")

Roller = Callable[[int], int]
"""Rolls one die with this many sides."""

Ref = str | int
"""A combatant as someone typed it, or its id, from a menu."""


class Actor(Struct, frozen=True):
    """Who makes a move, and apart from that, with what authority."""

    member: int | None
    gm: bool = False
    manager: bool = False
    sure: bool = True  # they typed it, or have confirmed a tap

    @property
    def reader(self) -> Reader:
        return Reader.GM if self.gm else Reader.EVERYONE


TIMER = Actor(None)
REHEARSAL = Actor(None, gm=True)
"""Plays for anyone, on a copy that is thrown away: a preview, a draft or a forecast."""


@dataclass(slots=True)
class Play(Generic[F]):
    """The fight here is a working copy: on a refusal it is thrown away, so a move may refuse at any point."""

    fight: F
    rules: "AnyRules"
    roller: Roller
    actor: Actor
    step: int = 0
    now: float = 0.0
    events: list[Event] = field(default_factory=list)
    entropy: int = 0  # the seed of a round, should this step roll one
    live: bool = False  # cues fire, as they never do in a preview: they are secret
    unread: bool = False  # as in a forecast: events that are costly to make, and change nothing, are left out
    outcome: Fact | None = None  # what a preview of the move gives
    concerned: tuple[int, ...] = ()  # whose health a preview ends with
    doer: int | None = None  # the combatant that the move was made for
    dice: list[tuple[int, int]] = field(default_factory=list)  # sides and face
    given: bool = False  # the GM set a die
    acted: Combatant | None = None  # who has now used up their action, for advance:action
    shaken: dict[int, State] = field(default_factory=dict)  # earlier states, until the change is announced

    @property
    def secrets(self) -> Secrets:
        """What the actor may not know."""
        return secrets_from(self.actor.reader, self.fight)

    @property
    def seated(self) -> bool:
        """Whether the actor is a GM or has a character, even a hidden one."""
        return self.actor.gm or any(c.owner == self.actor.member for c in self.fight.roster.values())

    def require_gm(self, deed: str) -> None:
        if not self.actor.gm:
            raise Refusal("gm_only", deed=deed)

    def require_seat_or_gm(self, deed: str) -> None:
        """Turn away a member with no character, before any name is looked up for them."""
        if not self.seated:
            self.require_gm(deed)

    def require_round(self) -> None:
        if not self.fight.round:
            raise Refusal("not_begun")

    def catch_up(self) -> None:
        """Fire the cues that are due."""
        if self.live and self.fight.cues and not self.fight.ended:
            self.rules.mechanics.fire_cues(self)

    def roll(self, sides: int = 20) -> int:
        face = self.roller(sides)
        self.dice.append((sides, face))
        return face

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.roller(len(choices)) - 1] if len(choices) > 1 else choices[0]

    def tell(self, event: Event) -> None:
        self.events.append(event)

    def foretell(self, outcome: Fact, *concerned: int) -> None:
        """Say how the move will turn out, as far as is known before it rolls a die."""
        if self.outcome is None:
            self.outcome, self.concerned = outcome, tuple(dict.fromkeys(concerned))

    def conclude(self, event: Event, *concerned: int) -> None:
        """Tell the result of a move that rolls no die, which is therefore its preview too."""
        self.foretell(event, *concerned)
        self.tell(event)

    def show_health(self, *combatants: Combatant, alert: bool = False) -> None:
        self.tell(HealthShown(tuple({c.id: gauge_of(c) for c in combatants}.values()), alert))


P = TypeVar("P", bound=Fight, default=Fight)


class Move(ABC, Generic[P]):
    """Something a member asks for. A command and its button make the same move."""

    rules: ClassVar[str | None] = None  # the rule set it belongs to, unless it serves them all
    undoable: ClassVar[bool] = True
    enlarges: ClassVar[bool] = False  # it can add combatants, their texts or their attacks a round

    @abstractmethod
    def apply(self, play: Play[P]) -> None:
        """Change `play.fight` and tell what happened, or raise a Refusal."""

    def foresee(self, fight: P) -> "Preview | None":
        """Its preview, if that can be had without playing it."""
        return None


AnyMove = Move[Any]
