"""The ways in which a fact is put into words. A module of wordings registers each fact with those that apply."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto
from functools import singledispatch

from msgspec import Struct

from bot.rules.core.facts import Event, Fact
from bot.rules.view import FightView
from bot.text.lines import Line


class Label(Struct, frozen=True):
    name: str
    outcome: str
    about: int | None = None  # whom its name is, so that the health it leads to need not repeat that
    chooser: int | None = None  # who is "you"


class Topic(Enum):
    NEWS = auto()
    HEALTH = auto()  # which a summary of everyone's health makes needless
    ADVICE = auto()  # on what someone can still do, which may not hold for long
    TURN = auto()  # which the next turn outdates


@dataclass(frozen=True, slots=True)
class ChatEntry:
    text: str
    attack: int | None = None  # a later entry on the same attack takes its place
    topic: Topic = Topic.NEWS


@singledispatch
def lines(fact: Fact, view: FightView) -> list[Line]:
    """For the channel, a card, a panel or the log."""
    raise TypeError(f"{type(fact).__name__} has no lines")


@singledispatch
def summary(fact: Fact, view: FightView) -> str:
    """What the log and an undo call a step that this event leads. Most events only follow another."""
    return ""


@singledispatch
def badge(fact: Fact, view: FightView) -> str:
    """Beside a combatant's health; empty if there is nothing to say."""
    raise TypeError(f"{type(fact).__name__} is no badge")


@singledispatch
def choice(fact: Fact, view: FightView) -> Label:
    """In a menu, for the move that has this outcome."""
    raise TypeError(f"{type(fact).__name__} is no outcome")


@singledispatch
def chat(fact: Fact, view: FightView) -> list[ChatEntry]:
    """To paste into a game's chat. An event has its own lines there unless it has shorter ones, so none is left out."""
    return [
        ChatEntry(text.removesuffix("."), topic=Topic.ADVICE if line.react or line.act or line.menu else Topic.NEWS)
        for line in (lines(fact, view) if isinstance(fact, Event) else [])
        if (text := f"{line.head} {line.detail.removeprefix('· ')}".strip())
    ]


@singledispatch
def chat_badge(fact: Fact, view: FightView, turn: bool) -> str:
    """A badge for a game's chat: as someone's `turn` starts, or else in a summary of everyone's health."""
    return badge(fact, view)


@singledispatch
def aside(fact: Fact, view: FightView) -> list[Line]:
    """For whoever made the step, in private."""
    return []


def lines_of(facts: Iterable[Fact], view: FightView) -> list[Line]:
    return [line for fact in facts for line in lines(fact, view)]


def summary_of(events: Iterable[Fact], view: FightView) -> str:
    return next(filter(None, (summary(event, view) for event in events)), "")


def silent(*kinds: type[Fact]) -> None:
    """These events have no lines."""
    for kind in kinds:
        lines.register(kind, lambda fact, view: [])


def summed_up_by_head(*kinds: type[Fact]) -> None:
    """These events lead a step, and the head of their first line says what it was."""
    for kind in kinds:
        summary.register(kind, lambda fact, view: lines(fact, view)[0].head)


def summed_up_by_line(*kinds: type[Fact]) -> None:
    """Likewise, but it takes their whole first line."""
    for kind in kinds:
        summary.register(kind, lambda fact, view: lines(fact, view)[0].text)
