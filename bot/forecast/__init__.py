"""The forecast: how a fight is likely to go from here, found by playing copies of it on the real rules."""

from bot.forecast.process import study_apart
from bot.forecast.report import Pace, report
from bot.forecast.trial import MOST_ROUNDS, first_round, taking_part
from bot.rules import limits
from bot.rules.errors import Refusal
from bot.rules.model import Fight
from bot.rules.recruit import Side
from bot.rules.wording import Line


async def forecast(fight: Fight, *, wished_rounds: int | None, turns_timed: int, seconds_timed: float) -> list[Line]:
    """Lines for the GM alone. The turns and seconds are the server's pace, as `Fight.turns_taken` counts it."""
    for side, remedy in ((Side.PLAYERS, "Let players /join"), (Side.ENEMIES, "Add some with /combatant add")):
        if not any(combatant.health for combatant in taking_part(fight, side)):
            raise Refusal(
                f"A forecast needs {side} who are standing, and neither hidden nor away. "
                f"{remedy}, or bring some in with /combatant edit."
            )
    if wished_rounds is not None:
        first = first_round(fight)
        limits.within("The whole fight's length in rounds", wished_rounds, first, first + MOST_ROUNDS - 1)
    return report(fight, await study_apart(fight, wished_rounds), wished_rounds, Pace(turns_timed, seconds_timed))
