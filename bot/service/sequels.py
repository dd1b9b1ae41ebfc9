"""Next fight: a new encounter at the table of the channel's last."""

from bot.rules.core.errors import Refusal
from bot.rules.moves.sequels import StartNext
from bot.service.fights import Fights
from bot.service.steps import Caller, Step


async def last_fight(fights: Fights, caller: Caller) -> Step:
    """For one of its GMs, once it has ended."""
    step = await fights.current(caller)
    if caller.member not in step.gms:
        raise Refusal("next_not_yours")
    if not step.ended:
        raise Refusal("next_too_soon")
    return step


async def start_next(fights: Fights, caller: Caller, title: str | None, *, wounds: bool) -> Step:
    """It keeps the rulebook as that fight had it, even one that has been replaced or deleted since."""
    last = await last_fight(fights, caller)
    move = StartNext(last.fight, title, wounds)
    return await fights.start(caller, last.fight.rules, last.settings, move, last.encounter.edition)
