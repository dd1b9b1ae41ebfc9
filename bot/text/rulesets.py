"""The text that each rule set supplies."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from bot.rules.core.interfaces import Panel
from bot.rules.core.plans import ExpectedOutcome, Intent
from bot.rules.core.rulebook import Rulebook
from bot.rules.core.settings import Settings
from bot.text.lines import Line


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
    help: Callable[[Settings, Rulebook], Mapping[str, list[Line]]]  # by topic; a plain /help has the first, "rules"
    reacts: Callable[[Rulebook], bool] = lambda book: True  # whether React has anything to offer
    refusals: Mapping[str, str]
    formats: Mapping[str, Callable[..., str]]  # for the values in its refusals
    # Describes the outcome that a plan is written for.
    describe_outcome: Callable[[Intent, ExpectedOutcome, bool], str] = lambda intent, expected, several: ""
    suggest_with: Callable[[str], list[tuple[str, str]]] = lambda typed: []  # labels and values for /attack with
