"""One round of the story: its emotes in order, each with its results, and the other results between them."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace

from bot.rules.core.events import Emoted, TurnBegan, TurnEnded
from bot.rules.core.facts import NOBODY, Event
from bot.rules.core.state import Side
from bot.rules.view import FightView
from bot.service.story import StoryStep
from bot.text.story.results import story_lines
from bot.views.emotes import voice
from bot.views.story.emote_markdown import Paragraph, paragraphs


@dataclass(frozen=True, slots=True)
class Passage:
    """An emote with its results, or results alone."""

    results: list[str]
    voice: str = ""
    writer: str = ""
    narration: bool = False
    prose: list[Paragraph] = field(default_factory=list)


@dataclass(slots=True)
class _Entry:
    text: str  # empty once a later line has reversed it
    by: int | None
    by_enemy: bool


class Round:
    def __init__(self) -> None:
        self._parts: list[tuple[Passage, list[_Entry]]] = []
        self._pending: list[_Entry] = []  # since the last emote
        self._by_key: dict[Hashable, _Entry] = {}

    def add(self, step: StoryStep) -> None:
        """Add a step. What someone does as the next turn begins is not put under this step's emote."""
        seen, events = step.seen, step.events
        cut = next((at for at, (event, _) in enumerate(events) if isinstance(event, TurnBegan)), len(events))
        own, later = list(self._entries(events[:cut])), list(self._entries(events[cut:]))
        if own and all(entry.by is None for entry in later):
            own, later = own + later, []
        if (author := voice(seen)) and (prose := paragraphs(step.emote)):
            who, in_game = next((event.who, event.in_game) for event in seen.events if isinstance(event, Emoted))
            narration = who == NOBODY or seen.view[who].is_gm_enemy
            ends_turn = any(isinstance(event, TurnEnded) for event in seen.events)
            # An enemy that speaks outside its turn is not describing its attacks, so they stay where they happened.
            if who == NOBODY or not narration or ends_turn or seen.view.turn is Side.ENEMIES:
                own[:0] = self._take_results(who)
            emote = Passage([], author, "" if in_game else seen.view.maker, narration, prose)
            self._parts += [(Passage([]), self._pending), (emote, own)]
            self._pending = []
        else:
            self._pending += own
        self._pending += later

    def passages(self) -> list[Passage]:
        filled = (
            replace(passage, results=[entry.text for entry in entries if entry.text])
            for passage, entries in (*self._parts, (Passage([]), self._pending))
        )
        return [passage for passage in filled if passage.prose or passage.results]

    def _take_results(self, who: int) -> list[_Entry]:
        """Remove and return an emote's results: a character's of this round, or for the GM the enemies' latest."""
        taken = []
        if who == NOBODY:
            while self._pending and (not self._pending[-1].text or self._pending[-1].by_enemy):
                taken.append(self._pending.pop())
            return taken[::-1]
        for entries in (*(entries for passage, entries in self._parts if entries and not passage.prose), self._pending):
            taken += (entry for entry in entries if entry.by == who)
            entries[:] = (entry for entry in entries if entry.by != who)
        return taken

    def _entries(self, events: Iterable[tuple[Event, FightView]]) -> Iterator[_Entry]:
        """Yield an entry for each new line, and apply the lines that correct earlier ones."""
        by, correcting = None, False
        for event, view in events:
            for line in story_lines(event, view):
                by = line.by or by
                if line.replaces in self._by_key:
                    self._by_key[line.replaces].text, correcting = line.text, True
                elif correcting and (keys := [key for key in line.reverses if key in self._by_key]):
                    for key in keys:
                        self._by_key.pop(key).text = ""
                elif line.text:
                    entry = _Entry(line.text, by, by is not None and view[by].is_gm_enemy)
                    if line.key is not None:
                        self._by_key[line.key] = entry
                    yield entry
