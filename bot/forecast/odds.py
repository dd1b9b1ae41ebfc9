"""The players' chance, and how far it can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, sqrt

from bot.forecast.trial import Ending, Trial

_Z = 1.96  # 95% confidence


@dataclass(frozen=True, slots=True)
class Odds:
    wins: float
    trials: float

    @classmethod
    def of(cls, trials: Sequence[Trial]) -> "Odds":
        return cls(sum(trial.ending is Ending.WON for trial in trials), len(trials))

    @property
    def percent(self) -> int:
        """Only a clean sweep reads 100, or 0."""
        rounded = round(100 * self.wins / self.trials)
        return min(99, max(1, rounded)) if 0 < self.wins < self.trials else rounded

    @property
    def margin(self) -> int:
        """Percentage points to the farther end of Wilson's score interval, rounded up."""
        share, spread = self.wins / self.trials, _Z**2 / self.trials
        middle = (share + spread / 2) / (1 + spread)
        half = sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
        return ceil(100 * (abs(middle - share) + half))

    def times(self, factor: float) -> "Odds":
        """The odds if so many times the trials went the same way."""
        return Odds(self.wins * factor, self.trials * factor)
