"""The source of a fight's story, and who may read it."""

import asyncio
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace

from msgspec import structs

from bot.rules.core.errors import Refusal
from bot.rules.core.events import DiceRolled, Ended
from bot.rules.core.facts import Event
from bot.rules.core.interfaces import StoredStep
from bot.rules.core.recap import recap
from bot.rules.core.visibility import Reader
from bot.rules.scenes.events import RolledInSecret
from bot.rules.view import FightView
from bot.service.fights import Fights
from bot.service.steps import Caller, History, PastStep, SeenStep, Step
from bot.storage.records import EmoteRow


@dataclass(frozen=True, slots=True)
class StoryStep:
    seen: SeenStep  # as the channel saw it
    emote: str  # as it reads now
    events: list[tuple[Event, FightView]]  # as they turned out, each with the view that redacted it
    changes_roster: bool  # it may have added, renamed or revealed someone


@dataclass(frozen=True, slots=True)
class StorySource:
    """A fight without its secrets. Iterating decodes its steps, so do it on a thread."""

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
        # A recap that is stored as finished text has no event.
        return latest.view(Reader.EVERYONE).see(stored or recap(latest.fight, latest.rules, latest.at))

    def __iter__(self) -> Iterator[StoryStep]:
        """Iterate over the steps that have not been undone, round by round."""
        rounds, undone = defaultdict[tuple[int, int], list[PastStep]](list), set[int | None]()
        for step in self._history:
            rounds[step.header.round, step.header.rolled_at].append(step)
            undone.add(step.undid)
        latest, emotes = self._latest, {row.number: row.text for row in self.emotes}
        # Numbers that are secret now are secret throughout. But what someone did in plain sight stays if they hide
        # later, so once the fight has begun only the latest settings count, and not the latest roster.
        settings = replace(latest, fight=structs.replace(latest.fight, roster={}, departed={}, retired=[]))
        for round, rolled_at in list(rounds):
            stored = rounds.pop((round, rolled_at))  # frees the round's decoded states afterwards
            steps = [step for step in stored if step.undid is None and step.number not in undone and not step.drafts]
            seen = [step.seen_by(Reader.EVERYONE, and_later=settings if round else latest) for step in steps]
            for step, own, events in zip(steps, seen, _final_events(steps, stored[-1]), strict=True):
                shown = [(e, seen[at].view) for event, at in events if (e := seen[at].view.see(event)) is not None]
                yield StoryStep(own, emotes.get(step.number, ""), shown, step.changes_header)


def _final_events(steps: Sequence[PastStep], last: PastStep) -> list[list[tuple[Event, int]]]:
    if (final_events := last.rules.presentation.final_events) and last.header.round:
        return final_events(last.fight, [StoredStep(step.report.events, step.header.present) for step in steps])
    return [[(event, index) for event in step.report.events] for index, step in enumerate(steps)]


async def story_source(fights: Fights, caller: Caller) -> StorySource:
    """Return the channel's open or last fight, if the caller took part in it."""
    latest = await fights.current(caller)
    history = await fights.history(latest)
    if not (caller.member in latest.gms or await asyncio.to_thread(_took_part, caller.member, history)):
        raise Refusal("story_not_yours")
    return StorySource(latest, history, await fights.store.emotes.emotes(latest.encounter.id))


def _took_part(member: int, history: History) -> bool:
    """Return whether a member ever owned a character, or made a step other than a /roll."""
    return any(
        (step.actor == member and not step.has_event(DiceRolled, RolledInSecret))
        or (step.changes_header and any(each.owner == member for each in step.header.combatants))
        for step in history
    )
