"""The forecast: how a fight is likely to go from here, found by playing copies of it on the real rules."""

from dataclasses import dataclass, replace

from bot.forecast.pace import Pace, Timing
from bot.forecast.process import study_apart
from bot.forecast.study import Advice, Findings
from bot.forecast.trial import MOST_ROUNDS, first_round, taking_part
from bot.forecast.tuning import scaled, standing_enemies
from bot.rules.core import limits
from bot.rules.core.copying import copy_of
from bot.rules.core.errors import Refusal
from bot.rules.core.state import Fight, Side

__all__ = ["Forecast", "Pace", "forecast", "forecast_from"]


@dataclass(frozen=True, slots=True)
class Forecast:
    """For the GM alone."""

    findings: Findings
    wished_rounds: int | None
    timing: Timing
    players: int  # who take part
    absent: list[str]  # the names of those who do not
    advised: list[tuple[str, int, int]]  # each standing enemy's name, its health, and the health to give it
    drafted: bool
    hidden: bool = False  # the hidden were counted as if they had come in


async def forecast(fight: Fight, wished_rounds: int | None, pace: Pace, *, hidden: bool = False) -> Forecast:
    if hidden:
        fight = copy_of(fight)
        for combatant in fight.roster.values():
            combatant.hidden = False
    if not any(player.health for player in taking_part(fight, Side.PLAYERS)):
        raise Refusal("forecast_needs_players")
    if not standing_enemies(fight):
        raise Refusal("forecast_needs_enemies")
    if wished_rounds is not None:
        first = first_round(fight)
        limits.within("fight_length", wished_rounds, first, first + MOST_ROUNDS - 1)
    return replace(forecast_from(fight, await study_apart(fight, wished_rounds), wished_rounds, pace), hidden=hidden)


def forecast_from(fight: Fight, findings: Findings, wished_rounds: int | None, pace: Pace) -> Forecast:
    advised = []
    if isinstance(findings.advice, Advice):
        pairs = zip(standing_enemies(fight), standing_enemies(scaled(fight, findings.advice.toughest)), strict=True)
        advised = [(old.name, old.health, new.health) for old, new in pairs]
    absent = [combatant.name for combatant in fight.roster.values() if not combatant.present]
    players = len(taking_part(fight, Side.PLAYERS))
    return Forecast(findings, wished_rounds, Timing.of(fight, pace), players, absent, advised, fight.draft is not None)
