"""One whole forecast, how its time is shared out, and running it in a process of its own."""

import asyncio
import pickle
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

from bot.forecast.trial import MIN_TRIALS, Clock, Trial, sample
from bot.forecast.tuning import Obstacle, scaled, tune
from bot.rules.core.errors import Refusal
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


_GRACE_SECONDS = 1.2  # for Python to start, and for the current simulated turn to end
_process_slots = threading.BoundedSemaphore(2)


async def simulate_in_subprocess(fight: Fight, target_rounds: int | None) -> ForecastResult:
    """Run the simulation in a subprocess. On a timeout, kill it and return an empty result."""
    job = pickle.dumps((fight, target_rounds))
    return await asyncio.to_thread(_run, job, longest_seconds(fight) + _GRACE_SECONDS)


def _run(job: bytes, timeout: float) -> ForecastResult:
    if not _process_slots.acquire(blocking=False):
        raise Refusal("forecasts_busy")
    try:
        # Run from the package's parent folder, so that another "bot" in the working directory is not imported instead.
        command, home = [sys.executable, "-m", "bot.forecast"], Path(__file__).parents[2]
        done = subprocess.run(command, input=job, capture_output=True, cwd=home, timeout=timeout, check=False)
    except subprocess.TimeoutExpired:
        return ForecastResult([])
    finally:
        _process_slots.release()
    if done.returncode:
        raise RuntimeError(f"The forecast's process failed:\n{done.stderr.decode(errors='replace')}")
    result: ForecastResult = pickle.loads(done.stdout)
    return result
