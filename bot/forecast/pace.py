"""Converts a trial's turns to real time, using a server's measured pace."""

from dataclasses import dataclass
from typing import Self

from bot.forecast.trial import Trial
from bot.rules.catalog import RULE_SETS
from bot.rules.core.settings import EmoteMode, Mode, Order
from bot.rules.core.state import Fight

MIN_TIMED_TURNS = 20
_DEFAULT_TURN_SECONDS = 90
_DEFAULT_POST_SECONDS = 12 * 3600
_SHARE_IF_ALL_PLAN = 6 / 8  # in a round of seven characters and the enemies; the size of past fights is not known


@dataclass(frozen=True, slots=True)
class Pace:
    """The turns that a server has played, as `Fight.turns_taken` counts them, and how long they took."""

    turns: int
    seconds: float
    planned_turns: int = 0  # those that played automatically from a plan
    planned_seconds: float = 0.0

    @property
    def measured(self) -> bool:
        return self.turns >= MIN_TIMED_TURNS and self.turns > self.planned_turns

    @property
    def turn_seconds(self) -> float:
        """The mean length of an unplanned turn, which includes the time that players spend writing plans."""
        if not self.measured:
            return _DEFAULT_TURN_SECONDS
        return max(0.0, self.seconds - self.planned_seconds) / (self.turns - self.planned_turns)

    @property
    def planned_share(self) -> float:
        return self.planned_turns / self.turns if self.measured else 0.0


@dataclass(frozen=True, slots=True)
class Timing:
    """A server's pace, applied to one fight's rules and settings."""

    pace: Pace
    planned_turn: float | None  # seconds per planned turn; None if the rules have no plans
    post_seconds: int = 0  # by post, how long each wait for a turn is assumed to take
    waits_per_turn: float = 1.0

    @classmethod
    def of(cls, fight: Fight, pace: Pace) -> Self:
        if fight.settings.mode is Mode.POST:
            seconds = 60 * fight.settings.skip // 2 or _DEFAULT_POST_SECONDS
            # In free order a round is two waits, but it counts as a turn for each character and one for the enemies.
            share = 2 / (len(fight.party()) + 1) if fight.settings.order is Order.FREE else 1
            return cls(pace, None, seconds, share)
        if RULE_SETS[fight.rules].planning is None:
            return cls(pace, None)
        reads = pace.planned_turns and fight.settings.emotes is EmoteMode.ON
        return cls(pace, max(fight.settings.beat, pace.planned_seconds / pace.planned_turns if reads else 0))

    def seconds(self, trial: Trial, *, all_plan: bool = False) -> int:
        if self.post_seconds:
            return round(trial.turns * self.waits_per_turn) * self.post_seconds
        if self.planned_turn is None:
            return round(trial.turns * self.pace.turn_seconds)
        planned = trial.plannable * (1 if all_plan else min(1, self.pace.planned_share / _SHARE_IF_ALL_PLAN))
        return round(planned * self.planned_turn + (trial.turns - planned) * self.pace.turn_seconds)
