"""Playing trials until the chance is known well enough, or the time is up."""

from collections.abc import Callable

from bot.forecast.odds import Odds
from bot.forecast.trial import Ending, Trial, play_out
from bot.rules.core.state import Fight

GOAL = 5  # the margin worth stopping at, in percentage points
FEWEST = 5  # fewer trials than this say nothing

Clock = Callable[[], float]


def sample(fight: Fight, clock: Clock, until: float, at_most: float) -> list[Trial]:
    """Go on past `until` only while the goal is within reach by `at_most`."""
    trials: list[Trial] = []
    began, wins, deadline = clock(), 0, until

    def expired() -> bool:
        return clock() >= deadline

    while trial := play_out(fight, len(trials), expired=expired):
        trials.append(trial)
        wins += trial.ending is Ending.WON
        odds = Odds(wins, len(trials))
        if odds.margin <= GOAL:
            break
        spent = clock() - began
        deadline = at_most if spent and odds.times((at_most - began) / spent).margin <= GOAL else until
    return trials
