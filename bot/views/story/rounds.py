"""One round of the story: its emotes in order, each with the results that it tells of, and the others between them."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field

from bot.rules.core.events import Emoted, TurnBegan
from bot.rules.core.facts import NOBODY, Event
from bot.rules.core.state import Side
from bot.rules.view import FightView
from bot.service.steps import SeenStep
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
    text: str  # which a later step may correct, or empty
    by: int | None
    side: Side | None


class Round:
    def __init__(self) -> None:
        self._parts: list[tuple[Passage, list[_Entry]]] = []
        self._loose: list[_Entry] = []  # since the last emote
        self._known: dict[Hashable, _Entry] = {}

    def add(self, step: SeenStep) -> None:
        """What someone does as the next turn begins is no result of this step's emote."""
        cut = next((at for at, event in enumerate(step.events) if isinstance(event, TurnBegan)), len(step.events))
        own = list(self._entries(step.events[:cut], step.view))
        later = list(self._entries(step.events[cut:], step.view))
        if own and all(entry.by is None for entry in later):
            own, later = own + later, []
        if (author := voice(step)) and (prose := paragraphs(step.words)):
            who = next(event.who for event in step.events if isinstance(event, Emoted))
            narration = who == NOBODY or step.view[who].side is Side.ENEMIES
            own[:0] = self._take_deeds(who)
            emote = Passage([], author, step.view.maker, narration, prose)
            self._parts += [(Passage([]), self._loose), (emote, own)]
            self._loose = []
        else:
            self._loose += own
        self._loose += later

    def passages(self) -> list[Passage]:
        whole = (
            Passage([entry.text for entry in entries if entry.text], p.voice, p.writer, p.narration, p.prose)
            for p, entries in (*self._parts, (Passage([]), self._loose))
        )
        return [passage for passage in whole if passage.prose or passage.results]

    def _take_deeds(self, who: int) -> list[_Entry]:
        """A character's emote gets their deeds of this round, and the GM's what the enemies have just done."""
        taken = []
        if who == NOBODY:
            while self._loose and (not self._loose[-1].text or self._loose[-1].side is Side.ENEMIES):
                taken.append(self._loose.pop())
            return taken[::-1]
        for untaken in (*(entries for passage, entries in self._parts if not passage.prose), self._loose):
            taken += (entry for entry in untaken if entry.by == who)
            untaken[:] = (entry for entry in untaken if entry.by != who)
        return taken

    def _entries(self, events: Iterable[Event], view: FightView) -> Iterator[_Entry]:
        by, correcting = None, False
        for result in (result for event in events for result in story_lines(event, view)):
            by, correcting = result.by or by, correcting or result.corrects
            outdated = [self._known.pop(key) for key in result.reverses if key in self._known]
            if correcting and outdated:
                for mistaken in outdated:
                    mistaken.text = ""
            elif correcting and result.key in self._known:
                self._known[result.key].text = result.text
            elif result.text:
                entry = _Entry(result.text, by, view[by].side if by else None)
                if result.key is not None:
                    self._known[result.key] = entry
                yield entry
