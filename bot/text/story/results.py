"""A result as the story tells it: a short sentence, without the arithmetic."""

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
    text: str = ""  # empty if it only takes back an earlier one
    by: int | None = None  # whose deed it is; None if it follows from the one before
    key: Hashable = None  # what it tells of, within its round
    corrects: bool = False  # it takes the place of the last one with that key, and so do the rest of its step
    reverses: tuple[Hashable, ...] = ()  # after a correction these never happened, so neither they nor it are told


@singledispatch
def story_lines(event: Event, view: FightView) -> list[StoryLine]:
    """An event has its own lines unless it has shorter ones, so none is left out by oversight."""
    news = (line for line in lines(event, view) if not (line.react or line.act or line.menu))
    return [StoryLine(text) for line in news if (text := sentence(line))]


def sentence(line: Line) -> str:
    """A head that is a sentence says enough."""
    text = line.head if line.head.endswith((".", "!")) else f"{line.head} {line.detail}"
    text = text.replace(given(True), "").replace(" The GM judges.", "").strip()
    return text if not text or text.endswith((".", "!", "?", "…")) else f"{text}."


def blow(attacker: str, verb: str, target: str, damage: int | str | None = None, aside: str = "") -> str:
    return f"{attacker} {verb} {target}{'' if damage is None else f' for {damage}'}{aside}."


def leave_out(*kinds: type[Event]) -> None:
    """These events are house-keeping, advice, or news that another event gives too."""
    for kind in kinds:
        story_lines.register(kind, lambda event, view: [])
