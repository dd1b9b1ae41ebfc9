"""What a rule set must provide. Everything else (roster, turns, wounds, undo, secrets) is shared."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from bot.rules.model import Cast, Fight, State
from bot.rules.play import Move, Play
from bot.rules.settings import Changes, Settings
from bot.rules.wording import Line

if TYPE_CHECKING:
    from bot.rules.actions import Act, Strike


class Panel(StrEnum):
    """Where choices are offered."""

    CARD = "card"  # the public turn card: at most one menu, and one of buttons
    ACT = "act"
    REACT = "react"


@dataclass(frozen=True, slots=True)
class Ask:
    """One text that a form asks for before an offer's move is made."""

    field: str  # the move's field that it fills
    label: str
    example: str


@dataclass(frozen=True, slots=True)
class Offer:
    """One choice, with what would come of it. Picking it does nothing once that outcome has changed."""

    key: str  # short, made of letters, digits and hyphens, and the same for as long as the choice is
    label: str
    outcome: str
    move: Move[Any] | None  # None for a choice that is shown only to say why it cannot be taken
    ask: Ask | None = None


@dataclass(frozen=True, slots=True)
class Menu:
    key: str
    title: str
    offers: Iterable[Offer]  # may be lazy: a card takes only what it can show
    most: int = 1  # above 1, the moves' `target` tuples are joined into one move
    buttons: bool = False


F = TypeVar("F", bound=Fight)


class RuleSet(Protocol[F]):
    """A combatant passed to any of these is of the rule set's own class."""

    key: str
    title: str
    fight_type: type[F]
    pointer: str  # what to use instead, for someone who tries another rule set's command
    sheet_fields: tuple[str, ...]
    unused_settings: tuple[str, ...]

    # Setting up
    def adopt(self, defaults: Settings) -> Settings:
        """A server's defaults, as they apply to a new fight."""

    def check_settings(self, changes: Changes) -> None:
        """Refuse a value that has no meaning here."""

    def new_combatant(self, fight: F, **shared: Any) -> Any:
        """Make a combatant from the fields that all rule sets share."""

    def write_sheet(self, play: Play[F], combatant: Any, name: str, typed: str) -> str:
        """Set one of the `sheet_fields`, and say what it now is."""

    def read_sheet(self, combatant: Any) -> dict[str, str]:
        """The lasting `sheet_fields`, as `write_sheet` takes them."""

    def arrive(self, play: Play[F], combatant: Any) -> None:
        """A character has joined during a round's turns."""

    def depart(self, play: Play[F], combatant: Any) -> None:
        """A combatant is about to be removed."""

    # Rounds and turns
    def cast(self, play: Play[F], rolls: str | None, earlier: list[Cast]) -> list[Cast]:
        """Roll what the next round needs: the GM's `rolls` first, then the `earlier` dice, then new ones."""

    def abandon_round(self, play: Play[F]) -> None:
        """The GM cuts the round short; its remaining turns are about to be jumped."""

    def open_round(self, play: Play[F], casts: list[Cast]) -> None:
        """Reset what lasts a round, set `fight.order`, and say the roll list."""

    def takers(self, fight: F, members: Sequence[Any]) -> list[Any]:
        """Those of a turn's members who are not passed over."""

    def begin_turn(self, play: Play[F], members: Sequence[Any], *, taken: bool) -> None:
        """A turn starts, even one that is passed over or jumped. The GM can make it start twice in a round."""

    def end_turn(self, play: Play[F], members: Sequence[Any]) -> None:
        """A turn, or these members' part of it, ends. This too can come twice."""

    # Acting
    def strike(self, play: Play[F], move: "Strike") -> None: ...

    def act(self, play: Play[F], move: "Act") -> None: ...

    def state_changed(self, play: Play[F], combatant: Any, before: State) -> None:
        """Wounds or healing have changed a combatant's state."""

    def autoplay(self, play: Play[F]) -> None:
        """Play the present turn, short of ending it, by the forecast's policy."""

    # Showing
    def badges(self, fight: F, combatant: Any) -> list[str]:
        """What a status line shows beside health."""

    def briefing(self, fight: F, holders: Sequence[Any]) -> list[Line]:
        """What the present turn's card tells those who hold it."""

    def scene(self, fight: F) -> list[Line]:
        """What the status shows below the roster, such as open attacks."""

    def standing(self, fight: F, combatant: Any, panel: Panel) -> list[Line]:
        """What a panel says above its menus: what is left to spend, or why there is nothing to do."""

    def menus(self, fight: F, combatant: Any, panel: Panel) -> list[Menu]:
        """Up to four menus of what this combatant can do now. Empty ones are not shown."""

    def suggest_with(self, typed: str) -> list[tuple[str, str]]:
        """Labels and values that complete the `with` option of /attack."""

    def help(self, settings: Settings) -> Mapping[str, list[Line]]:
        """Help pages by topic. "rules" comes first, and is shown by a plain /help."""

    def export_combatant(self, fight: F, combatant: Any) -> dict[str, Any]: ...

    def export_attack(self, attack: Any) -> dict[str, Any]: ...
