"""One step being played: the fight it changes, who asked, the dice, and what there is to say."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from typing_extensions import TypeVar

from bot.rules.dice import Roller
from bot.rules.errors import Refusal
from bot.rules.health import gauge
from bot.rules.model import Combatant, Fight, State
from bot.rules.names import split_list, whole_number
from bot.rules.wording import Line

if TYPE_CHECKING:
    from bot.rules.ruleset import RuleSet

F = TypeVar("F", bound=Fight, covariant=True, default=Fight)
T = TypeVar("T")

Ref = str | int
"""A combatant as someone typed it, or its id, from a menu."""


@dataclass(slots=True)
class Play(Generic[F]):
    """The fight here is a working copy: on a refusal it is thrown away, so a move may refuse at any point."""

    fight: F
    rules: "RuleSet[Any]"
    roller: Roller
    member: int | None = None  # None is the bot itself, for timers and forecasts
    manager: bool = False
    step: int = 0
    now: float = 0.0
    quiet: bool = False  # nobody will read the lines, so the costly ones need not be worded

    lines: list[Line] = field(default_factory=list)
    summary: str = ""  # for the log and the undo notice; by default the first line's head
    card_from: int | None = None  # set when the turn changed: the lines from here on belong on its card
    dice: list[tuple[int, int]] = field(default_factory=list)  # sides and face
    given: bool = False  # the GM set a die
    acted: Combatant | None = None  # who has now used up their action, for advance:action
    shaken: dict[int, State] = field(default_factory=dict)  # earlier states, until the change is announced

    @property
    def gm(self) -> bool:
        return self.member is None or self.member in self.fight.gms

    def require_gm(self, what: str = "do that") -> None:
        if not self.gm:
            raise Refusal(f"Only the GM and assistants can {what}. Ask them, or see /help for what you can do.")

    def require_round(self) -> None:
        if not self.fight.round:
            raise Refusal("The fight has not begun. Wait for the GM to roll round 1 with /preroll.")

    def roll(self, sides: int = 20) -> int:
        face = self.roller(sides)
        self.dice.append((sides, face))
        return face

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.roller(len(choices)) - 1] if len(choices) > 1 else choices[0]

    def given_d20s(self, typed: str | None) -> list[int]:
        """The d20s that the GM supplies in a `roll` option."""
        if typed is None:
            return []
        self.require_gm("set dice")
        self.given = True
        parts = [word for part in split_list(typed) for word in part.split()] or [typed]
        return [whole_number("A d20", part, 1, 20) for part in parts]

    def say(
        self,
        head: str,
        detail: str = "",
        *,
        icon: str = "",
        about: Combatant | None = None,
        tell: Iterable[Combatant] = (),
        react: bool = False,
        chat: str = "",
    ) -> None:
        """Add a line, which pings the owners in `tell`. A line `about` a hidden combatant goes to the GM alone."""
        if not self.quiet:
            owners = tuple(c.owner for c in tell if c.owner is not None and not c.hidden)
            private = about is not None and about.hidden
            self.lines.append(Line(head, detail, icon, owners, private=private, react=react, chat=chat))

    def say_health(self, combatant: Combatant) -> None:
        """On a line of its own, which a phone does not break."""
        if not self.quiet:
            self.say("", f"{combatant}: {gauge(self.fight, combatant)}", about=combatant)


P = TypeVar("P", bound=Fight, default=Fight)


class Move(ABC, Generic[P]):
    """Something a member asks for. A command and its button make the same move."""

    rules: ClassVar[str | None] = None  # the rule set it belongs to, unless it serves them all
    undoable: ClassVar[bool] = True

    @abstractmethod
    def apply(self, play: Play[P]) -> None:
        """Change `play.fight` and say what happened, or raise a Refusal."""
