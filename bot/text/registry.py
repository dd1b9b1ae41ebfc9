"""The functions that turn a fact into text, which each text module registers with, and a rule set's vocabulary."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import singledispatch
from typing import TypeVar

from msgspec import Struct

from bot.rules.core.facts import Event, Fact
from bot.rules.core.interfaces import Panel
from bot.rules.core.plans import ExpectedOutcome, Intent
from bot.rules.core.rulebook import Rulebook
from bot.rules.core.settings import Settings
from bot.rules.view import FightView
from bot.text.lines import Line
from bot.text.phrases import given

F = TypeVar("F", bound=Fact)


class Label(Struct, frozen=True):
    name: str
    outcome: str
    about: int | None = None  # the combatant that `name` names, so that the resulting health need not repeat it
    chooser: int | None = None  # the combatant that is called "you"


class Topic(Enum):
    """What a chat entry is about, in the order in which a step's entries are given."""

    NEWS = auto()
    HEALTH = auto()
    ADVICE = auto()  # what someone can still do, which is soon outdated
    TURN = auto()  # outdated by the next turn


@dataclass(frozen=True, slots=True)
class ChatEntry:
    """One statement for a game's chat. Several with the same `heading` become one list of their `item`s."""

    text: str
    attack: int | None = None
    topic: Topic = Topic.NEWS
    heading: str = ""
    item: str = ""
    health_of: int | None = None

    @property
    def subject(self) -> tuple[int | None, int | None] | None:
        """The attack or the health that it reports. A later entry on the same subject replaces it."""
        return (self.attack, self.health_of) if self.attack or self.health_of else None


@singledispatch
def lines(fact: Fact, view: FightView) -> list[Line]:
    """Return the lines for the channel, a card, a panel or the log."""
    raise TypeError(f"{type(fact).__name__} has no lines")


@singledispatch
def summary(fact: Fact, view: FightView) -> str:
    """Return the name that the log and undo give a step that starts with this event. Most events have none."""
    return ""


@singledispatch
def badge(fact: Fact, view: FightView) -> str:
    """Return the text shown beside a combatant's health, which may be empty."""
    raise TypeError(f"{type(fact).__name__} is no badge")


@singledispatch
def choice(fact: Fact, view: FightView) -> Label:
    """Return the menu label for the move that has this outcome."""
    raise TypeError(f"{type(fact).__name__} is no outcome")


@singledispatch
def chat(fact: Fact, view: FightView) -> list[ChatEntry]:
    """Return entries to paste into a game's chat. By default an event uses its lines, so that none is omitted."""
    return chat_from_lines(fact, view) if isinstance(fact, Event) else []


def chat_from_lines(event: Event, view: FightView) -> list[ChatEntry]:
    return [
        ChatEntry(text.removesuffix("."), topic=Topic.ADVICE if line.react or line.act or line.menu else Topic.NEWS)
        for line in lines(event, view)
        if (text := f"{line.head} {line.detail.removeprefix('· ')}".replace(given(True), "").strip())
    ]


@singledispatch
def chat_badge(fact: Fact, view: FightView, turn: bool) -> str:
    """Return a badge for a game's chat, for the start of a `turn` or else for a summary of everyone's health."""
    return badge(fact, view)


@singledispatch
def aside(fact: Fact, view: FightView) -> list[Line]:
    """Return private lines for the member who made the step."""
    return []


def lines_of(facts: Iterable[Fact], view: FightView) -> list[Line]:
    return [line for fact in facts for line in lines(fact, view)]


def chat_of(facts: Iterable[Fact], view: FightView) -> list[ChatEntry]:
    return [entry for fact in facts for entry in chat(fact, view)]


def summary_of(events: Iterable[Fact], view: FightView) -> str:
    return next(filter(None, (summary(event, view) for event in events)), "")


def silent(*kinds: type[Fact]) -> None:
    """Register these events as having no lines."""
    for kind in kinds:
        lines.register(kind, lambda fact, view: [])


def not_in_chat(*kinds: type[Fact]) -> None:
    """Register these events as being of no use to players in a game."""
    for kind in kinds:
        chat.register(kind, lambda fact, view: [])


def summarize(kind: type[F], text: Callable[[F, FightView], str]) -> None:
    """Register a short summary. Unlike a lambda given to `summary.register`, this one is type-checked."""
    summary.register(kind, text)


def summarize_by_head(*kinds: type[Fact]) -> None:
    """Use the head of each event's first line as its summary."""
    for kind in kinds:
        summarize(kind, lambda fact, view: lines(fact, view)[0].head)


def summarize_by_line(*kinds: type[Fact]) -> None:
    """Use each event's whole first line as its summary."""
    for kind in kinds:
        summarize(kind, lambda fact, view: lines(fact, view)[0].text)


@dataclass(frozen=True, slots=True)
class Question:
    """The label and example of a form's only text box."""

    label: str
    example: str


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    title: str
    pointer: str  # what to use instead, for someone who tries another rule set's command
    menu_title: Callable[[str, Panel], str]
    questions: Mapping[str, Question]  # by the field of the move that they fill
    help: Callable[[Settings, Rulebook], Mapping[str, list[Line]]]  # by topic, starting with "rules"
    summary: Callable[[Settings, Rulebook], list[Line]]  # the rules in brief, for the first page of /help
    reacts: Callable[[Rulebook], bool] = lambda book: True  # whether React has anything to offer
    refusals: Mapping[str, str]
    formats: Mapping[str, Callable[..., str]]  # for the values in its refusals
    # Describes the outcome that a plan is written for.
    describe_outcome: Callable[[Intent, ExpectedOutcome, bool, FightView], str] = lambda *_: ""
    suggest_with: Callable[[str], list[tuple[str, str]]] = lambda typed: []  # labels and values for /attack with
