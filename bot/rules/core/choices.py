"""What a rule set offers a combatant to pick from. How each choice would turn out comes from `engine.preview`."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from bot.rules.core.facts import Fact
from bot.rules.core.play import AnyMove


class Panel(StrEnum):
    """Where choices are offered."""

    CARD = "card"  # the public turn card: at most one menu, and one of buttons
    ACT = "act"
    REACT = "react"


@dataclass(frozen=True, slots=True)
class Offer:
    key: str  # short, made of letters, digits and hyphens, and the same for as long as the choice is
    move: AnyMove
    asks: str | None = None  # a field of the move that a form fills in; until then it holds a stand-in
    obstacle: Fact | None = None  # in place of a preview, for a move that is shown only to say why it is refused


@dataclass(frozen=True, slots=True)
class Menu:
    key: str
    offers: Iterable[Offer]  # may be lazy: a card takes only what it can show
    most: int = 1  # above 1, the moves' `target` tuples are joined into one move
    buttons: bool = False
