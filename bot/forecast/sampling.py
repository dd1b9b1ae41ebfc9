"""Runs trials until the players' chance of winning is precise enough or the time is up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import ceil, sqrt

from bot.forecast.trial import Ending, Trial, play_out
from bot.rules.core.state import Fight

_Z = 1.96  # 95% confidence


@dataclass(frozen=True, slots=True)
class WinChance:
    wins: float
    trials: float

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "WinChance":
        return cls(sum(trial.ending is Ending.WON for trial in trials), len(trials))

    @property
    def percent(self) -> int:
        """The rounded percentage. It is 100 or 0 only if every trial agrees."""
        rounded = round(100 * self.wins / self.trials)
        return min(99, max(1, rounded)) if 0 < self.wins < self.trials else rounded

    @property
    def margin(self) -> int:
        """Percentage points to the farther end of Wilson's score interval, rounded up."""
        share, spread = self.wins / self.trials, _Z**2 / self.trials
        middle = (share + spread / 2) / (1 + spread)
        half = sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
        return ceil(100 * (abs(middle - share) + half))

    def times(self, factor: float) -> "WinChance":
        """Extrapolate to `factor` times as many trials, with the same share of wins."""
        return WinChance(self.wins * factor, self.trials * factor)


TARGET_MARGIN = 5  # stop at this margin of error, in percentage points
MIN_TRIALS = 5  # fewer trials than this give no useful result

Clock = Callable[[], float]


def sample(fight: Fight, clock: Clock, until: float, at_most: float) -> list[Trial]:
    """Run trials until the margin is met or `until` passes. Go on to `at_most` only if that would meet the margin."""
    trials: list[Trial] = []
    began, wins, deadline = clock(), 0, until

    def expired() -> bool:
        return clock() >= deadline

    while trial := play_out(fight, len(trials), expired=expired):
        trials.append(trial)
        wins += trial.ending is Ending.WON
        odds = WinChance(wins, len(trials))
        if odds.margin <= TARGET_MARGIN:
            break
        spent = clock() - began
        deadline = at_most if spent and odds.times((at_most - began) / spent).margin <= TARGET_MARGIN else until
    return trials
