"""What the trials make of effects, cues, goals and a rulebook's tables."""

import pytest

from bot.forecast import Pace, forecast_from
from bot.forecast.simulation import Advice, ForecastResult
from bot.forecast.trial import Ending, play_out
from bot.forecast.tuning import scaled
from bot.rules.catalog import RULE_SETS
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.moves.add_combatants import Add
from bot.rules.moves.edit_combatants import Edit
from bot.rules.scenes.cues import AddCue
from bot.rules.scenes.gm_effects import AddEffect
from bot.rules.scenes.goals import AddGoal
from bot.text.forecast import report
from tests.support.scripted_fight import ScriptedFight

each_rule_set = pytest.mark.parametrize("rules", RULE_SETS)


def sparring(rules, health=2, book=None):
    return ScriptedFight(rules, book=book).players("Ana", "Bo").enemies("Dummy", attacks=0, health=health)


def trials(fight):
    return [play_out(fight, seed, 30) for seed in range(20)]


def endings(table):
    return {trial.ending for trial in trials(table.fight)}


def worded(table, toughest=None):
    found = trials(table.fight)
    findings = ForecastResult(found, toughest and Advice(toughest, found))
    return "\n".join(line.text for line in report(forecast_from(table.fight, findings, 3, Pace(0, 0))))


@each_rule_set
def test_a_poison_is_played(rules):
    assert endings(sparring(rules, 999).do(AddEffect("everyone", "Gas", "take 2 a round"))) == {Ending.LOST}


@each_rule_set
def test_reinforcements_count_once_a_cue_reveals_them(rules):
    table = sparring(rules).enemies("Golem", "Spy", hidden=True, attacks=0, health=999)
    assert endings(table) == {Ending.WON}
    assert endings(table.do(AddCue("Dummy falls", "reveal Golem"))) == {Ending.UNDECIDED}
    assert "hidden or away: Spy." in worded(table) and "Not played: what you do by hand" in worded(table)


@each_rule_set
def test_a_bystander_who_is_left_standing_saves_no_party(rules):
    table = sparring(rules, 999).do(Add([CombatantSpec("Clerk", bystander=True)]))
    assert endings(table.do(AddCue("round 2", "Ana takes 99; Bo takes 99"))) == {Ending.LOST}
    assert "2 of 2" in worded(table)


@each_rule_set
def test_a_goal_that_a_cue_waits_on_is_worked_on(rules):
    table = sparring(rules).do(AddEffect("Dummy", "Veil", "untouchable")).do(AddGoal("Chant", 3))
    table.do(AddGoal("Riddle", 1, 99, 2)).do(AddCue("Chant done", "Dummy loses Veil"))
    assert endings(table) == {Ending.WON}
    assert "Chant: done in 100%" in worded(table) and "Riddle: done in 0%" in worded(table)


@pytest.mark.parametrize(("rules", "rounds", "done"), [("preroll", None, 100), ("d20", None, 0), ("d20", 3, 100)])
def test_under_d20_a_goal_that_nothing_hangs_on_is_left(rules, rounds, done):
    assert f"Chant: done in {done}%" in worded(sparring(rules).do(AddGoal("Chant", 2, 0, rounds)))


@each_rule_set
def test_half_follows_the_scaled_health_and_a_number_is_warned_of(rules):
    table = sparring(rules, 40).do(AddCue("Dummy at half", "Dummy takes 999"))
    small, large = (trials(scaled(table.fight, health)) for health in (10, 30))
    assert 20 < sum(trial.round for trial in small) < sum(trial.round for trial in large)
    assert "would trigger" not in worded(table, 10)
    assert "would trigger cue 2 at once" in worded(table.do(AddCue("Dummy at 15", "say Ouch")), 10)


def test_a_fight_with_no_scene_is_told_nothing_of_scenes():
    assert "cues" not in worded(sparring("preroll"))


def test_free_actions_come_first_and_then_the_table_that_deals_most():
    book = "Jab (free):\nany: deal 1\nAttack:\nany: deal 3\nSmite (1 a fight):\nany: deal 9"
    assert {trial.round for trial in trials(sparring("preroll", 28, book).fight)} == {2}


def test_raising_an_ally_comes_before_damage():
    table = sparring("preroll", 18, "Attack:\nany: deal 9\nMend:\nany: heal 1")
    assert {trial.fallen for trial in trials(table.do(Edit("Bo", health=0)).fight)} == {0}
