"""Runs one forecast, and divides its time between the win chance and the advice."""

from dataclasses import dataclass

from bot.forecast.sampling import MIN_TRIALS, Clock, sample
from bot.forecast.trial import Trial
from bot.forecast.tuning import Obstacle, scaled, tune
from bot.rules.core.state import Fight

USUAL_SECONDS = 3.2
_MAX_SECONDS = 8.3
_MAX_COMBATANTS_FOR_LONG_RUN = 30  # combatants; a larger fight gets a wider margin instead
_ADVICE_SECONDS = 1.8
_SEARCH_SHARE = 0.65  # of the time for advice; the rest is for trials at the advised health


@dataclass(frozen=True, slots=True)
class Advice:
    toughest: int  # the health for the toughest enemy
    trials: list[Trial]  # at that health


@dataclass(frozen=True, slots=True)
class ForecastResult:
    trials: list[Trial]
    advice: Advice | Obstacle | None = None


def longest_seconds(fight: Fight) -> float:
    taking_part = sum(combatant.present for combatant in fight.roster.values())
    return _MAX_SECONDS if taking_part <= _MAX_COMBATANTS_FOR_LONG_RUN else USUAL_SECONDS


def simulate(fight: Fight, target_rounds: int | None, clock: Clock) -> ForecastResult:
    """Estimate the current win chance, then use the remaining time to find advice."""
    began = clock()
    kept = 0 if target_rounds is None else _ADVICE_SECONDS
    trials = sample(fight, clock, began + USUAL_SECONDS - kept, began + longest_seconds(fight) - kept)
    if target_rounds is None or len(trials) < MIN_TRIALS:
        return ForecastResult(trials)
    now = clock()
    left = max(kept, began + USUAL_SECONDS - now)
    found = tune(fight, target_rounds, clock, now + left * _SEARCH_SHARE)
    if isinstance(found, Obstacle):
        return ForecastResult(trials, found)
    checks = sample(scaled(fight, found), clock, now + left, now + left)
    return ForecastResult(trials, Advice(found, checks) if len(checks) >= MIN_TRIALS else Obstacle.NO_TIME)
