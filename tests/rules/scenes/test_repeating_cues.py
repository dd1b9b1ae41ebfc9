"""Cues that repeat, and cues that wait for a percentage of health."""

import pytest

from bot.forecast.trial import Ending, play_out
from bot.rules.core import limits
from bot.rules.core.state import Side
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.rounds import DraftRound
from bot.rules.scenes import saved_scenes
from bot.rules.scenes.cues import AddCue, RemoveCue
from bot.text.scenes.cues import described
from bot.text.scenes.suggestions import cue_conditions
from tests.support.scripted_fight import ScriptedFight


@pytest.fixture(params=["preroll", "d20"])
def table(request):
    return ScriptedFight(request.param).players("Ana", health=50).enemies("Ogre", health=20, attacks=0)


def rounds_fired(table, last):
    fired = []
    while table.fight.round < last:
        times = table.roll().said().count("Tick")
        fired += [table.fight.round] * times
    return fired


@pytest.mark.parametrize(
    ("when", "added_in", "rounds"),
    [
        ("every round", 0, [1, 2, 3, 4, 5, 6]),
        ("Each round.", 4, [5, 6]),
        ("every 2 rounds", 0, [2, 4, 6]),
        ("every 2 rounds", 2, [4, 6]),
        ("every other round", 3, [4, 6]),
        ("every 2 rounds from round 3", 0, [3, 5]),
    ],
)
def test_a_cue_fires_once_in_each_of_its_rounds(table, when, added_in, rounds):
    rounds_fired(table, added_in)
    table.do(AddCue(when, "say Tick"))
    assert f"first triggers in round {rounds[0]}" in table.said(gm=True) and "Tick" not in table.said()
    assert rounds_fired(table, 6) == rounds


def test_it_stays_listed_until_it_is_removed(table):
    table.do(AddCue("every round", "everyone takes 1")).roll().next().roll()
    assert [described(cue, table.view(gm=True)) for cue in table.fight.cues] == ["every round → everyone takes 1"]
    assert table.do(RemoveCue(1)).roll().health("Ana") == (48,)


def test_a_draft_does_not_fire_it(table):
    table.do(AddCue("every round", "everyone takes 1")).do(DraftRound()).do(DraftRound())
    assert table.health("Ana") == (50,) and table.roll().health("Ana") == (49,)


def test_cues_that_undo_each_other_do_not_loop(table):
    table.do(AddCue("every round", "Ogre takes 15")).do(AddCue("Ogre at 25%", "Ogre regains 15"))
    assert table.roll().health("Ogre") == (20,) and table.roll().health("Ogre") == (5,)


def test_its_attack_is_made_once_a_round(table):
    table.do(Edit("Ogre", attacks=1)).do(AddCue("every 2 rounds", "Ogre attacks everyone; say Tick"))
    assert rounds_fired(table, 4) == [2, 4]


def test_a_part_that_keeps_failing_is_listed_once_with_its_last_round(table):
    table.do(AddCue("every round", "Ogre regains 1")).roll().roll().roll()
    assert [each.round for each in table.fight.misfires] == [3]


def test_it_cannot_raise_the_attacks_past_the_limit_of_a_round(table):
    table.enemies("Rat", count=100).do(AddCue("every round", "Rat gains Rage: attacks +9"))
    table.do(Edit("Ana", away=True)).roll().roll()
    assert 590 < sum(each.attacks_made for each in table.fight.side(Side.ENEMIES)) <= limits.ROUND_ATTACKS


@pytest.mark.parametrize(("played", "saved"), [(0, [3, 6]), (1, [2, 5]), (3, [3, 6])])
def test_a_scene_saved_with_wounds_keeps_the_rhythm(table, played, saved):
    rounds_fired(table.do(AddCue("every 3 rounds", "say Tick")), played)
    while table.turn:
        table.next()
    later = ScriptedFight(table.fight.rules).players("Ana")
    later.fight.cues = saved_scenes.current_scene(table.fight).cues
    assert rounds_fired(later, 6) == saved


def test_the_forecast_counts_those_whom_it_reveals(table):
    table.do(Edit("Ogre", max_health=1)).enemies("Wall", health=limits.HEALTH, attacks=0, hidden=True)
    assert play_out(table.fight, 1).ending is Ending.WON
    assert play_out(table.do(AddCue("every round", "reveal Wall")).fight, 1).ending is Ending.UNDECIDED


@pytest.mark.parametrize(("maximum", "when", "health"), [(20, "25%", 5), (10, "25 %", 2), (100, "29 percent", 29)])
def test_a_percentage_is_not_rounded(table, maximum, when, health):
    table.do(Edit("Ogre", health=maximum, max_health=maximum)).do(AddCue(f"Ogre at {when}", "Ogre gains Beaten"))
    assert f"Ogre at {when[:2]}% →" in table.said(gm=True)
    assert table.do(Edit("Ogre", health=health + 1)).effects("Ogre") == []
    assert table.do(Edit("Ogre", health=health)).effects("Ogre") == ["Beaten"]


def test_a_group_reaches_a_percentage_with_its_most_hurt_member(table):
    table.enemies("Rat 1", health=2).enemies("Rat 2", health=40).do(AddCue("Rat at 25%", "say Tick"))
    assert "Tick" in table.do(Edit("Rat 2", health=10)).said()


@pytest.mark.parametrize(
    ("when", "words"),
    [
        ("every 0 rounds", "number of rounds must be from 1"),
        ("every few rounds", "must be a whole number"),
        ("every turn", "“every round”"),
        ("Ogre at 100%", "percentage must be from 0 to 99"),
        ("Ogre at 12.5%", "percentage must be a whole number"),
    ],
)
def test_a_bad_moment_is_refused(table, when, words):
    table.refuses(AddCue(when, "say Tick"), words)


def test_they_are_suggested(table):
    view = table.view(gm=True)
    assert {"every round", "every 2 rounds", "Ogre at 25%"} <= set(list(cue_conditions(view, ""))[:25])
    assert list(cue_conditions(view, "ev"))[:2] == ["every round", "every 2 rounds"]
