"""Next fight: a new encounter with the party and settings of the channel's last."""

from collections.abc import AsyncIterator

from bot.rules.core.errors import Refusal
from bot.rules.moves.encounter import StartNext, party_of
from bot.service.fights import Fights
from bot.service.saved_items import called
from bot.service.steps import Caller, Step


async def untouched(fights: Fights, step: Step) -> bool:
    """Return whether the fight ended with nothing done in it, or everything undone."""
    before = await fights.store.step(step.encounter.id, step.number - 1) if step.ended else None
    return before is not None and not before.top


async def _back_to_one_played(fights: Fights, channel: int) -> AsyncIterator[tuple[Step, bool]]:
    async for step in fights.latest_first(channel):
        played = bool(party_of(step.rules, step.fight, wounds=False)) and not await untouched(fights, step)
        yield step, played
        if played:
            return


async def last_fight(fights: Fights, caller: Caller) -> Step:
    """Return the ended fight that this GM can continue. An unplayed one counts only if they have no other."""
    latest = await fights.latest(caller.channel)
    if latest is None or not latest.ended:
        step = await fights.current(caller)
        raise Refusal("next_too_soon") if caller.member in step.gms else Refusal("next_not_yours")
    recent = [each async for each in _back_to_one_played(fights, caller.channel)]
    if caller.encounter not in (None, *(step.encounter.id for step, _ in recent)):
        raise Refusal("old_encounter")
    if not (theirs := [(step, played) for step, played in recent if caller.member in step.gms]):
        raise Refusal("next_not_yours")
    return next((step for step, played in theirs if played), theirs[0][0])


async def start_next(fights: Fights, caller: Caller, title: str | None, *, wounds: bool) -> Step:
    """Start the next fight with the last one's rulebook, even if that has since been replaced or deleted."""
    last = await last_fight(fights, caller)
    move = StartNext(last.fight, title, wounds)
    return await fights.start(caller, last.fight.rules, last.settings, move, last.encounter.edition)


async def newer_rulebook(fights: Fights, step: Step) -> str | None:
    """Return the name of the fight's rulebook, if the server now has a different text under that name."""
    if (used := step.encounter.edition) is None:
        return None
    rows = called(await fights.store.rulebooks.listed(step.encounter.guild), used.book.name)
    editions = await fights.store.rulebooks.editions([row.id for row in rows])
    return next((each.book.name for each in editions.values() if each.text != used.text), None)
