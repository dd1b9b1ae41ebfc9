"""The story's lines: a short sentence for each result, without the arithmetic."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import singledispatch

from bot.rules.core.facts import Event
from bot.rules.view import FightView
from bot.text.lines import Line
from bot.text.phrases import given
from bot.text.registry import lines


@dataclass(frozen=True, slots=True)
class StoryLine:
    """Rules that keep no log of a round, and events stored as text, correct earlier lines by their keys."""

    text: str
    by: int | None = None  # who acted; None if it follows from the line before
    key: Hashable = None  # unique within its round
    replaces: Hashable = None  # the key of the line whose place it takes, if there is one
    reverses: tuple[Hashable, ...] = ()  # if its step has replaced a line, these lines are removed instead


@singledispatch
def story_lines(event: Event, view: FightView) -> list[StoryLine]:
    """Return an event's story lines. The default is its channel lines, so that no event is left out by accident."""
    shown = (line for line in lines(event, view) if not (line.react or line.act or line.menu))
    return [StoryLine(text) for line in shown if (text := sentence(line))]


def sentence(line: Line) -> str:
    """Return a line as a sentence: its head if that is one, and otherwise its head and detail."""
    text = line.head if line.head.endswith((".", "!")) else f"{line.head} {line.detail}"
    text = text.replace(given(True), "").replace(" The GM judges.", "").strip()
    return text if not text or text.endswith((".", "!", "?", "…")) else f"{text}."


def action_sentence(actor: str, verb: str, target: str, amount: int | None = None, aside: str = "") -> str:
    return f"{actor} {verb} {target}{'' if amount is None else f' for {amount}'}{aside}."


def leave_out(*kinds: type[Event]) -> None:
    """Register events that have no story lines: housekeeping, advice, or what another event reports too."""
    for kind in kinds:
        story_lines.register(kind, lambda event, view: [])
