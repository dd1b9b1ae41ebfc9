"""Searching for the enemy health that gives a fight a requested length."""

from dataclasses import dataclass
from enum import Enum, auto
from math import isqrt
from statistics import fmean

from bot.forecast.trial import MOST_ROUNDS, Clock, Ending, first_round, play_out, taking_part
from bot.rules.core import engine, health, limits
from bot.rules.core.copying import copy_of
from bot.rules.core.state import Combatant, Fight, HealthSet, Side
from bot.rules.moves.edit_combatants import in_proportion

_PROBE_TRIALS = 60
_PROBE_SHARE = 1 / 6  # of the search's time: it seldom needs more than six probes
_CLOSE = 0.2  # distance from the target, in rounds, at which the search stops
_NEAR = 1.0  # distance within which a health is still worth suggesting
_WORTH_CHANGING = 0.5  # how much closer to the target a new health must be than the current one
_FIRST_SEED = 10**6  # distinct from the seeds that later evaluate the suggestion


class Obstacle(Enum):
    """Why no health is suggested."""

    TOO_LONG = auto()  # even with 1 health
    PARTY_FALLS = auto()  # before that round, or every time
    NO_TIME = auto()


@dataclass(frozen=True, slots=True)
class _Probe:
    toughest: int
    rounds: float  # on average, from now on
    always_lost: bool  # the party always fell, so this health is too much whatever the length


def standing_enemies(fight: Fight) -> list[Combatant]:
    return [enemy for enemy in taking_part(fight, Side.ENEMIES) if enemy.health]


def scaled(fight: Fight, toughest: int) -> Fight:
    """Return a copy in which the toughest enemy has this health, and the others are scaled in proportion."""
    ctx = engine.simulation(copy_of(fight))
    enemies = standing_enemies(ctx.fight)
    for enemy, (now, most) in zip(enemies, in_proportion(enemies, toughest), strict=True):
        health.change(ctx, HealthSet(enemy.id, now, most))
    return ctx.fight


def tune(fight: Fight, last_round: int, clock: Clock, until: float) -> int | Obstacle:
    """Return the toughest enemy's health for an end near `last_round`, by a proportional search within bounds."""
    target, share = last_round - first_round(fight) + 1, (until - clock()) * _PROBE_SHARE
    low, high = 1, limits.HEALTH
    guess = max(enemy.health for enemy in standing_enemies(fight))
    probes: list[_Probe] = []
    while low <= high and (probe := _probe(fight, guess, target, clock, clock() + share, until)):
        probes.append(probe)
        if probe.always_lost or probe.rounds > target + _CLOSE:
            high = guess - 1
        elif probe.rounds < target - _CLOSE:
            low = guess + 1
        else:
            break
        guess = _next_guess(probe, target, low, high)
    best = min((p for p in probes if not p.always_lost), key=lambda p: abs(p.rounds - target), default=None)
    if best is not None and abs(best.rounds - target) <= _NEAR:
        # Keep the current health unless the gain is clear, so that applying the advice does not produce new advice.
        gain = abs(probes[0].rounds - target) - abs(best.rounds - target)
        return probes[0].toughest if gain < _WORTH_CHANGING and not probes[0].always_lost else best.toughest
    if any(probe.always_lost for probe in probes) and all(probe.rounds < target for probe in probes):
        return Obstacle.PARTY_FALLS
    if low <= high:
        return Obstacle.NO_TIME
    if best is None:
        return Obstacle.PARTY_FALLS
    return best.toughest if high else Obstacle.TOO_LONG


def _next_guess(probe: _Probe, target: int, low: int, high: int) -> int:
    # The last round is half played on average, so that half does not grow with health.
    guess = round(probe.toughest * (target - 0.5) / (probe.rounds - 0.5))
    if probe.always_lost or probe.rounds >= _cut_off(target):  # a win would have taken longer, perhaps far longer
        guess = min(guess, isqrt(low * high))
    return min(max(guess, low), high)


def _cut_off(target: int) -> int:
    """Return the number of rounds after which a trial is clearly too long and can stop."""
    return min(2 * target + 2, MOST_ROUNDS + 2)


def _probe(fight: Fight, toughest: int, target: int, clock: Clock, enough: float, until: float) -> _Probe | None:
    start, trials = scaled(fight, toughest), []
    for seed in range(_FIRST_SEED, _FIRST_SEED + _PROBE_TRIALS):
        trial = play_out(start, seed, _cut_off(target), lambda: clock() >= until)
        if trial is None:
            return None
        trials.append(trial)
        if len(trials) >= 3 and clock() >= enough:
            break
    rounds = fmean(trial.round for trial in trials) - first_round(fight) + 1
    return _Probe(toughest, rounds, all(trial.ending is Ending.LOST for trial in trials))
