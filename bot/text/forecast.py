"""The text of a forecast."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from math import ceil
from statistics import fmean, median_low

from bot.forecast import Forecast
from bot.forecast.pace import MIN_TIMED_TURNS, Timing
from bot.forecast.simulation import Advice
from bot.forecast.trial import MIN_TRIALS, MOST_ROUNDS, TARGET_MARGIN, Ending, Trial, WinChance
from bot.forecast.tuning import Obstacle
from bot.text.lines import Line
from bot.text.phrases import counted, duration, listed

_ROWS, _CELLS = 8, 10  # what a phone shows without wrapping or scrolling
_MOST_GROUPS = 8
_WORTH_SAVING = 600  # seconds
_OBSTACLES = {
    Obstacle.TOO_LONG: "Even with 1 health each, the enemies last longer. Use fewer, or check their defences.",
    Obstacle.PARTY_FALLS: "No health will do it: the party falls first. Use fewer enemies, or fewer attacks.",
    Obstacle.NO_TIME: "Time ran out before a fitting health was found. Change it by hand, and forecast again.",
}


def _length(seconds: float) -> str:
    return f"{seconds:.0f} seconds" if seconds < 180 else duration(seconds)


def _at_pace(timing: Timing) -> str:
    if timing.post_seconds:
        return f"By post, if each turn takes {duration(timing.post_seconds)}."
    pace, turn = timing.pace, _length(timing.pace.turn_seconds)
    if not pace.measured:
        return f"At a default of {turn} a turn, until this server has played {MIN_TIMED_TURNS}."
    if not pace.planned_turns:
        return f"At this server's pace of {turn} a turn."
    if timing.planned_turn is None:
        return f"At this server's pace of {turn} an unplanned turn, since these rules have no plans."
    share = f"{max(pace.planned_share, 0.01):.0%}"
    return f"This server plans {share} of its turns: {_length(timing.planned_turn)} each here, and {turn} for the rest."


def report(forecast: Forecast) -> list[Line]:
    trials, advice = forecast.findings.trials, forecast.findings.advice
    if len(trials) < MIN_TRIALS:
        return [Line("This fight is too large to forecast in time.", "Try fewer combatants, attacks or health.", "🔮")]
    lines = [Line(f"The players win {_chance(trials)}", f"in {counted(len(trials), 'trial')} from here.", "🔮")]
    if WinChance.of(trials).margin > TARGET_MARGIN:
        lines.append(Line(detail="There was no time for a narrower margin."))
    if undecided := [trial for trial in trials if trial.ending is Ending.UNDECIDED]:
        share = WinChance(len(undecided), len(trials)).percent
        lines.append(Line(f"Undecided after {MOST_ROUNDS} rounds:", f"{share}% of the trials.", "⏳"))
    lines += [_fallen(forecast.players, trials), *_goals(forecast), *_real_time(trials, forecast.timing)]
    lines += _histogram(trials)
    if advice is not None:
        lines += [Line(), *_advice(forecast, advice)]
    return [*lines, Line(), *_assumptions(forecast)]


def _chance(trials: list[Trial]) -> str:
    odds = WinChance.of(trials)
    return f"{odds.percent}% (±{odds.margin} points)"


def _percentiles(values: Iterable[int]) -> tuple[int, int, int]:
    """Return the 10th percentile, the median and the 90th percentile."""
    ordered = sorted(values)
    tenth = len(ordered) // 10
    return ordered[tenth], median_low(ordered), ordered[-1 - tenth]


def _fallen(players: int, trials: list[Trial]) -> Line:
    few, likely, many = _percentiles(trial.fallen for trial in trials)
    span = f", usually {few} to {many}" if few < many else ""
    return Line("Likely to fall:", f"{likely} of {players}{span}.", "💫")


def _goals(forecast: Forecast) -> Iterator[Line]:
    trials = forecast.findings.trials
    for goal in forecast.goals:
        share = WinChance(sum(goal.id in trial.done for trial in trials), len(trials)).percent
        yield Line(f"{goal.name}:", f"done in {share}% of the trials.", "🎯")


def _real_time(trials: list[Trial], timing: Timing) -> Iterator[Line]:
    seconds = _percentiles(timing.seconds(trial) for trial in trials)
    short, likely, long = map(duration, seconds)
    if sum(trial.ending is Ending.UNDECIDED for trial in trials) * 2 > len(trials):
        yield Line("Time to play:", f"more than {likely}. {_at_pace(timing)}", "⏱️")
        return
    span = f", usually {short} to {long}" if short != long else ""
    yield Line("Time to play:", f"{likely}{span}. {_at_pace(timing)}", "⏱️")
    planned = median_low(timing.seconds(trial, all_plan=True) for trial in trials)
    if not timing.pace.planned_turns and seconds[1] - planned >= _WORTH_SAVING:
        yield Line(detail=f"If everyone wrote ahead with Plan, it could take as little as {duration(planned)}.")


def _histogram(trials: list[Trial]) -> Iterator[Line]:
    """Yield a histogram of fight lengths. The bars come first and have one width, so they align in any font."""
    rounds = sorted(trial.round for trial in trials if trial.ending is not Ending.UNDECIDED)
    if not rounds:
        return
    # The rare very long fights share the last row, rather than widen every row.
    first, last = rounds[0], rounds[-1 - len(rounds) // 50]
    width = ceil((last - first + 1) / _ROWS)
    rows = Counter((min(number, last) - first) // width for number in rounds)
    yield from (Line(), Line("It ends in round…"))
    for row in range(max(rows) + 1):
        low = first + row * width
        high = rounds[-1] if row == max(rows) else low + width - 1
        cells = ceil(_CELLS * rows[row] / max(rows.values()))
        label = low if low == high else f"{low}–{high}"
        share = WinChance(rows[row], len(trials)).percent
        yield Line(detail=f"{'▰' * cells}{'▱' * (_CELLS - cells)} {label} · {share}%")


def _advice(forecast: Forecast, advice: Advice | Obstacle) -> Iterator[Line]:
    head = f"For about {counted(forecast.target_rounds or 0, 'round')}:"
    if isinstance(advice, Obstacle):
        yield Line(head, _OBSTACLES[advice], "🎯")
        return
    groups = defaultdict[tuple[int, int], list[str]](list)
    for name, old, new in forecast.advised:
        if old != new:
            groups[old, new].append(name)
    if not groups:
        yield Line(head, "keep the enemies' health as it is.", "🎯")
    else:
        yield Line(head, "press Apply to set this health.", "🎯")
        for (before, after), names in sorted(groups.items(), reverse=True)[:_MOST_GROUPS]:
            yield Line(detail=f"{listed(names, 3)}: {before:,} → {after:,} health")
        if len(groups) > _MOST_GROUPS:
            yield Line(detail="The others in the same proportion.")
        if forecast.set_off:
            cues = listed(f"cue {number}" for number in forecast.set_off)
            yield Line(
                detail=f"That health would trigger {cues} at once. A cue “at half” follows any health.", icon="⚠️"
            )
    rounds = fmean(trial.round for trial in advice.trials)
    time = duration(median_low(forecast.timing.seconds(trial) for trial in advice.trials))
    yield Line(detail=f"Then: {rounds:.1f} rounds on average, {time}, and the players win {_chance(advice.trials)}.")


def _assumptions(forecast: Forecast) -> Iterator[Line]:
    if forecast.absent:
        yield Line(detail=f"Left out, being hidden or away: {listed(forecast.absent, 4)}.")
        if not forecast.hidden:
            yield Line(detail="With hidden:true, the hidden count as if they came in now. Nobody is told of them.")
    if forecast.scene:
        left_out = "what you do by hand, hidden enemies that no cue reveals, and cues due after the last enemy falls"
        yield Line(detail=f"Effects, cues and goals were played. Not played: {left_out}.")
    if forecast.drafted:
        yield Line(detail="The drafted round's dice were not used.")
    yield Line(detail="The trials use plain tactics, so a clever party will do better. Nothing was changed.")
