"""Runs the simulation in a subprocess, because a CPU-bound thread would slow every other channel."""

import asyncio
import pickle
import subprocess
import sys
import threading
from pathlib import Path

from bot.forecast.simulation import ForecastResult, longest_seconds
from bot.rules.core.errors import Refusal
from bot.rules.core.state import Fight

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
