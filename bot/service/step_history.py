"""Reading stored steps back: to announce them, or as lines for a game's chat."""

import asyncio
import logging
from dataclasses import replace

from bot.rules.core.visibility import Reader
from bot.service.portraits import portrayed
from bot.service.steps import SeenStep, Step, step_from
from bot.storage.errors import Unavailable, WriteConflict
from bot.storage.records import EncounterRow, StepRow
from bot.storage.store import Store

log = logging.getLogger(__name__)


async def since(store: Store, encounter: EncounterRow, number: int) -> list[Step]:
    rows = await store.steps(encounter.id, number)
    try:
        return [await whole(store, step_from(encounter, row)) for row in rows]
    except Unavailable:
        raise
    except Exception:  # one unreadable fight must not keep the bot from starting
        log.exception("Cannot read encounter %d", encounter.id)
        return []


async def whole(store: Store, step: Step) -> Step:
    """Return the step with its emote, or with the step that it undid."""
    if step.emotes and (emote := await store.emotes.emote(step.encounter.id, step.number)):
        return await portrayed(store, replace(step, words=emote.text))
    return step if step.undid is None else replace(step, undone=await earlier(store, step, step.undid))


async def earlier(store: Store, step: Step, number: int) -> Step:
    row = await store.step(step.encounter.id, number)
    if row is None:
        raise WriteConflict("The encounter has been erased.")
    return step_from(step.encounter, row)


_MAX_STEPS = 400


class GameChatHistory:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def round_so_far(self, step: Step) -> list[SeenStep]:
        return [each for each in await self._seen_steps(step, step.fight.rolled_at, step.number) if each.undone is None]

    async def unpasted(self, step: Step) -> list[SeenStep]:
        """Return the steps before this one whose lines no GM has received."""
        return await self._seen_steps(step, step.report.unpasted, step.number - 1) if step.report.unpasted else []

    async def waiting_lines(self, step: Step) -> list[SeenStep]:
        """Return the steps, including this one, whose lines the next GM to act would receive."""
        return await self._seen_steps(step, step.unpasted, step.number) if step.unpasted else []

    async def _seen_steps(self, step: Step, first: int, last: int) -> list[SeenStep]:
        """Return the steps in this range, leaving out each undone step together with its undo."""
        rows = await self._store.steps(step.encounter.id, max(first - 1, last - _MAX_STEPS))
        standing = await asyncio.to_thread(_without_undone, step.encounter, [row for row in rows if row.number <= last])
        steps = [await whole(self._store, each) for each in standing]
        return await asyncio.to_thread(lambda: [each.seen_by(Reader.EVERYONE, and_later=step) for each in steps])


def _without_undone(encounter: EncounterRow, rows: list[StepRow]) -> list[Step]:
    steps = {row.number: step_from(encounter, row) for row in rows}
    for undoing in [each for each in steps.values() if each.report.undid in steps]:
        del steps[undoing.number], steps[undoing.report.undid or 0]
    return list(steps.values())
