from itertools import count

import pytest

from bot.forecast.simulation import longest_seconds, simulate
from bot.forecast.trial import WinChance, sample
from bot.forecast.tuning import Obstacle, scaled
from tests.support.scripted_fight import ScriptedFight


def stopped():
    return 0.0


def ticking(step):
    """A clock that moves on whenever it is read."""
    return count(step=step).__next__


def even_duel():
    return ScriptedFight(points=0).players("Ana").enemies("Rat").fight


@pytest.mark.parametrize(
    ("wins", "trials", "percent", "margin"),
    [(73, 73, 100, 5), (72, 72, 100, 6), (0, 10, 0, 28), (50, 100, 50, 10), (191, 382, 50, 5), (999, 1000, 99, 1)],
)
def test_the_margin_reaches_the_far_end_of_wilsons_interval(wins, trials, percent, margin):
    assert (WinChance(wins, trials).percent, WinChance(wins, trials).margin) == (percent, margin)


def test_sampling_stops_as_soon_as_the_margin_is_5():
    trials = sample(even_duel(), stopped, 1, 1)
    assert (WinChance.of(trials[:-1]).margin, WinChance.of(trials).margin) == (6, 5)


def test_time_is_stretched_only_when_that_reaches_the_margin():
    fight, clock = even_duel(), ticking(1)
    sample(fight, clock, 10**6, 10**6)
    needed = clock()
    assert WinChance.of(sample(fight, ticking(1), needed / 2, needed * 1.3)).margin == 5
    clock = ticking(1)
    assert WinChance.of(sample(fight, clock, needed / 4, needed * 0.7)).margin > 5
    assert clock() < needed / 4 + 5


def test_a_trial_cut_short_does_not_count():
    assert sample(even_duel(), ticking(1), 3, 3) == []


def test_only_a_fight_of_up_to_30_may_take_longer():
    table = ScriptedFight().players("Ana").enemies("Rat", count=29)
    assert longest_seconds(table.fight) > longest_seconds(table.enemies("Bat").fight)


@pytest.mark.parametrize("health", [1, 100_000])
def test_the_suggested_health_is_what_the_party_deals_in_that_time(health):
    # Two attackers deal 2 × 0.6 a round: 6 health takes 5.3 rounds, and 7 takes 6.2.
    fight = ScriptedFight().players("Ana", "Bo").enemies("Dummy", health=health, attacks=0).fight
    advice = simulate(fight, 6, stopped).advice
    assert advice.toughest == 7
    assert sum(trial.round for trial in advice.trials) / len(advice.trials) == pytest.approx(6.2, abs=0.5)


def test_a_sure_loss_of_the_right_length_is_never_suggested():
    advice = simulate(ScriptedFight(points=0).players("Ana").enemies("Ogre", health=1000).fight, 6, stopped).advice
    assert advice.toughest < 10 and WinChance.of(advice.trials).wins


def test_enemies_keep_their_proportions_and_at_least_1_health():
    table = (
        ScriptedFight().players("Ana").enemies("Lord", health=20).enemies("Ghoul", health=8).enemies("Rat", health=1)
    )
    assert [c.health for c in scaled(table.fight, 5).roster.values()] == [4, 5, 2, 1]


def test_a_wish_that_no_health_fulfils_says_why():
    horde = ScriptedFight().players("Ana").enemies("Dummy", count=5, attacks=0).fight
    assert simulate(horde, 2, stopped).advice is Obstacle.TOO_LONG
    assert simulate(even_duel(), 30, stopped).advice is Obstacle.PARTY_FALLS
