"""Loading stored steps with everything that is needed to announce them."""

import logging
from dataclasses import replace

from bot.service.portraits import portrayed
from bot.service.steps import Step, step_from
from bot.storage.errors import Conflict, Unavailable
from bot.storage.records import EncounterRow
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
        raise Conflict("The encounter has been erased.")
    return step_from(step.encounter, row)
