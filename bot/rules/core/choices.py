"""What a rule set offers a combatant to pick from. How each choice would turn out comes from `engine.preview`."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from enum import StrEnum
from typing import Annotated, Any

from msgspec import Struct

from bot.rules.core.facts import Fact, Gauge, NumbersOf, Subject
from bot.rules.core.play import AnyMove
from bot.rules.core.rulebook import Aim


class Panel(StrEnum):
    """Where choices are offered."""

    CARD = "card"  # the public turn card: at most one menu, and one of buttons
    ACT = "act"
    REACT = "react"


class Offer(Struct, frozen=True):
    """With no move, picking it leads on: the panel is drawn again at the stage that the picked keys name."""

    key: str  # short, made of letters, digits and hyphens, and the same for as long as the choice is
    move: AnyMove | None
    asks: str | None = None  # a field of the move that a form fills in; until then it holds a stand-in
    shown: Fact | None = None  # in place of a preview: what it leads on to, or why its move would be refused
    blocked: bool = False  # it is listed only to say why it cannot be taken


def _at_all_targets(moves: Sequence[Any]) -> Any:
    return replace(moves[0], target=tuple(target for move in moves for target in move.target))


class Menu(Struct, frozen=True):
    key: str
    offers: Iterable[Offer]  # may be lazy: a card takes only what it can show
    most: int = 1
    buttons: bool = False
    require: Callable[[], object] = lambda: None  # raises the reason, if the menu is empty for one
    join: Callable[[Sequence[Any]], AnyMove] = _at_all_targets  # makes one move of several that are picked together
    about: int | None = None  # a combatant that its title names
    action: str | None = None  # the one whose targets it offers, if its title is to say so


class Action(Fact):
    """Something that a character can do by its name."""

    code: str  # short, for a plan and its buttons
    name: str
    aim: Aim
    targets: int | None  # the most; None for the whole side


class Foreseen(Fact):
    """Where a choice would leave someone. Even in words, that would tell of a secret number."""

    who: Subject
    gauge: Annotated[Gauge | None, NumbersOf("who")]


class Preview(Struct, frozen=True):
    outcome: Fact
    after: tuple[Foreseen, ...] = ()
