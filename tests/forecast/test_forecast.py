import asyncio
import subprocess
import threading

import pytest

from bot.forecast import Pace, forecast, forecast_from
from bot.forecast.simulation import Advice, ForecastResult
from bot.forecast.trial import Ending, Trial, play_out
from bot.rules.catalog import RULE_SETS
from bot.rules.core.errors import Refusal
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.encounter import ChangeSettings
from bot.text.forecast import report
from bot.text.refusals import explain
from tests.support.scripted_fight import ScriptedFight


def sparring(rules="preroll"):
    return ScriptedFight(rules).players("Ana", "Bo").enemies("Dummy", attacks=0)


async def ask(table, rounds=None):
    lines = report(await forecast(table.fight, rounds, Pace(0, 0)))
    return "\n".join(line.text for line in lines)


def worded(trials, advice=None, pace=(0, 0), table=None):
    found = forecast_from((table or sparring()).fight, ForecastResult(trials, advice), 4, Pace(*pace))
    return [line.text for line in report(found)]


def wins(*rounds):
    return [Trial(Ending.WON, number, 0, 10) for number in rounds]


@pytest.mark.parametrize("rules", RULE_SETS)
async def test_a_sure_win_reads_100_percent_from_any_folder(rules, tmp_path, monkeypatch):
    (tmp_path / "bot.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    assert "The players win 100% (±" in await ask(sparring(rules))


@pytest.mark.parametrize(
    ("table", "rounds", "words"),
    [
        (ScriptedFight().players("Ana"), None, "needs enemies"),
        (ScriptedFight().enemies("Rat"), None, "needs players"),
        (sparring().do(Edit("Dummy", hidden=True)), None, "needs enemies"),
        (sparring().do(Edit("Dummy", health=0)), None, "needs enemies"),
        (sparring(), 0, "from 1 to 50"),
        (sparring(), 51, "from 1 to 50"),
        (sparring().roll().roll().roll(), 2, "from 3 to 52"),
    ],
)
async def test_refusals(table, rounds, words):
    with pytest.raises(Refusal) as caught:
        await ask(table, rounds)
    assert words in explain(caught.value)


async def test_a_third_forecast_at_once_is_refused_and_an_overrun_reads_as_too_large(monkeypatch):
    release = threading.Event()

    def overrun(command, timeout, **_):
        release.wait(30)
        raise subprocess.TimeoutExpired(command, timeout)

    monkeypatch.setattr(subprocess, "run", overrun)
    tasks = [asyncio.create_task(ask(sparring())) for _ in range(3)]
    [refused], running = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    release.set()
    assert "busy" in explain(refused.exception())
    assert ["too large" in text for text in await asyncio.gather(*running)] == [True, True]
    assert "too large" in await ask(sparring())


def test_bars_show_each_rounds_share():
    bars = [line for line in worded(wins(*[3] * 10, *[4] * 5, *[6] * 5)) if " · " in line]
    assert bars == ["▰▰▰▰▰▰▰▰▰▰ 3 · 50%", "▰▰▰▰▰▱▱▱▱▱ 4 · 25%", "▱▱▱▱▱▱▱▱▱▱ 5 · 0%", "▰▰▰▰▰▱▱▱▱▱ 6 · 25%"]


def test_a_wide_spread_still_fits_a_phone():
    bars = [line for line in worded(wins(*range(1, 51))) if " · " in line]
    assert len(bars) <= 8 and max(map(len, bars)) <= 24


def test_time_uses_the_servers_pace_once_it_has_20_turns():
    assert "Time to play: 15 minutes. At a default of 90 seconds" in "".join(worded(wins(*[2] * 9), pace=(19, 570)))
    assert "Time to play: 5 minutes. At this server's pace of 30 seconds" in "".join(
        worded(wins(*[2] * 9), pace=(20, 600))
    )


def time_of(turns, plannable, pace, table=None):
    lines = worded([Trial(Ending.WON, 4, 0, turns, plannable)] * 9, pace=pace, table=table)
    return [line for line in lines if line.startswith(("Time to play", "If everyone"))]


PLANNERS = (100, 80 * 15 + 20 * 150, 80, 80 * 15)


@pytest.mark.parametrize(("players", "time"), [(1, "20 minutes"), (4, "23 minutes"), (12, "31 minutes")])
def test_a_planned_round_costs_one_spell_of_writing_and_a_beat_a_player(players, time):
    assert time_of(4 * (players + 1), 4 * (players - 1), PLANNERS) == [
        f"Time to play: {time}. This server plans 80% of its turns: 15 seconds each here, and 150 seconds for the rest."
    ]


def test_a_round_by_post_is_two_waits_whatever_the_servers_pace():
    [line] = time_of(12, 4, PLANNERS, sparring().do(ChangeSettings({"mode": "post"})))  # four rounds
    assert line == "Time to play: 4 days. By post, if each turn takes 12 hours."


def test_a_server_that_plans_less_has_fewer_turns_counted_as_planned():
    [line] = time_of(52, 44, (80, 30 * 10 + 50 * 100, 30, 30 * 10))
    assert line.startswith("Time to play: 54 minutes. This server plans 38%")  # 22 × 10 + 30 × 100 seconds


@pytest.mark.parametrize(
    ("settings", "time"), [({"beat": 60}, "1 hour 4 minutes"), ({"beat": 3, "emotes": "off"}, "22 minutes")]
)
def test_a_planned_turn_follows_this_fights_beat(settings, time):
    [line] = time_of(52, 44, PLANNERS, sparring().do(ChangeSettings(settings)))
    assert line.startswith(f"Time to play: {time}.")


def test_plans_do_not_make_a_d20_fight_look_quick():
    [line] = time_of(20, 12, PLANNERS, sparring("d20"))
    assert line.startswith("Time to play: 50 minutes. At this server's pace of 150 seconds an unplanned turn")


def test_a_server_that_never_plans_keeps_its_mean_and_hears_what_plans_would_save():
    plain = "Time to play: 52 minutes. At this server's pace of 60 seconds a turn."
    saving = "If everyone wrote ahead with Plan, it could take as little as 15 minutes."
    assert time_of(52, 44, (100, 6000)) == [plain, saving]
    assert time_of(52, 44, (100, 6000), sparring("d20")) == [plain]


@pytest.mark.parametrize("order", ["roster", "free"])
def test_a_trial_counts_the_characters_turns_after_each_rounds_first(order):
    table = ScriptedFight().players("Ana", "Bo", "Cy").enemies("Wall", attacks=0, health=99)
    assert play_out(table.do(ChangeSettings({"order": order})).fight, 1, most_rounds=4).plannable == 8


def test_undecided_trials_are_reported_and_are_not_wins():
    text = "\n".join(worded(wins(2, 2) + [Trial(Ending.UNDECIDED, 50, 1, 100)] * 6))
    assert "win 25%" in text and "Undecided after 50 rounds: 75%" in text and "more than 2 hours 30 minutes" in text
    assert "Likely to fall: 1 of 2" in text and "no time for a narrower margin" in text


def test_advice_names_each_group_and_the_absent_are_named():
    table = sparring().enemies("Rat", count=2, health=2).enemies("Spy", hidden=True)
    lines = worded(wins(*[2] * 9), Advice(8, wins(*[4] * 73)), table=table)
    assert {"Dummy: 4 → 8 health", "Rat 1 and Rat 2: 2 → 4 health", "Left out, being hidden or away: Spy."} < set(lines)
    assert "Then: 4.0 rounds on average, 15 minutes, and the players win 100% (±5 points)." in lines
