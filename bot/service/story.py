"""What a fight's story is made from, and who may have it."""

import asyncio
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from bot.rules.core.errors import Refusal
from bot.rules.core.events import Added, Claimed, DiceRolled, Edited, Ended, OldSummary
from bot.rules.core.recap import recap
from bot.rules.core.state import Fight
from bot.rules.core.visibility import Reader
from bot.service.fights import Fights
from bot.service.steps import Caller, History, SeenStep, Step, step_from
from bot.storage.records import EmoteRow
from bot.storage.snapshot import decode_fight, decode_report

_MAY_GIVE_AN_OWNER = (Added, Claimed, Edited, OldSummary)


@dataclass(frozen=True, slots=True)
class StorySource:
    """A fight as the channel saw it. Its steps are unpacked as they are reached, which is best done on a thread."""

    _latest: Step
    _history: History
    emotes: Sequence[EmoteRow]

    @property
    def encounter(self) -> int:
        return self._latest.encounter.id

    def without_emotes(self, steps: Container[int]) -> "StorySource":
        return replace(self, emotes=[row for row in self.emotes if row.number not in steps])

    def now(self) -> SeenStep:
        return self._latest.seen_by(Reader.EVERYONE)

    def recap(self) -> Ended | None:
        latest = self._latest
        if not latest.ended:
            return None
        stored = next((event for event in latest.report.events if isinstance(event, Ended)), None)
        # Format 1 kept only the recap's lines.
        return latest.view(Reader.EVERYONE).see(stored or recap(latest.fight, latest.rules, latest.at))

    def __iter__(self) -> Iterator[SeenStep]:
        """The steps that stand, each with its emote as that now reads."""
        undoings = {row.number: decode_report(row.report, row.format).undid for row in self._history.rows}
        undone, texts = set(undoings.values()), {row.number: row.text for row in self.emotes}
        for row in self._history.rows:
            if undoings[row.number] is None and row.number not in undone:
                step = replace(step_from(self._history.encounter, row), words=texts.get(row.number, ""))
                if not step.drafts:
                    yield step.seen_by(Reader.EVERYONE, and_later=self._later_secrets(step))

    def _later_secrets(self, step: Step) -> Step:
        """Numbers that are secret now are so throughout. What someone did in plain sight stays, if they hide later."""
        if not step.fight.round:
            return self._latest
        return replace(step, fight=structs.replace(step.fight, settings=self._latest.settings))


async def story_source(fights: Fights, caller: Caller) -> StorySource:
    """Of the channel's open or last fight, for someone who took part."""
    latest = await fights.current(caller)
    history = await fights.history(latest)
    takes_part = caller.member in latest.gms or _owns(caller.member, latest.fight)
    if not (takes_part or await asyncio.to_thread(_took_part, caller.member, history)):
        raise Refusal("story_not_yours")
    return StorySource(latest, history, await fights.store.emotes.emotes(latest.encounter.id))


def _owns(member: int, fight: Fight) -> bool:
    return any(combatant.owner == member for combatant in fight.of_the_round())


def _took_part(member: int, history: History) -> bool:
    """Only the few states in which a character may have got an owner are unpacked."""
    for row in history.rows:
        events = decode_report(row.report, row.format).events
        if row.actor == member and not any(isinstance(event, DiceRolled) for event in events):
            return True
        if any(isinstance(event, _MAY_GIVE_AN_OWNER) for event in events) and _owns(
            member, decode_fight(history.encounter.rules, row.state, row.format, history.encounter.book)
        ):
            return True
    return False
