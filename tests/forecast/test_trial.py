"""Trials against fights small enough to solve exactly. Of 20 faces, 9 miss, 10 deal 1, and one deals 2."""

from functools import cache
from math import sqrt

import pytest

from bot.forecast.trial import Ending, Trial, WinChance, play_out
from bot.rules.core.copying import copy_of
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.rounds import DraftRound
from tests.support.scripted_fight import ScriptedFight

TRIALS = 1500
MISS, HIT, CRIT = 9 / 20, 10 / 20, 1 / 20


def trials(table, count=TRIALS):
    return [play_out(table.fight, seed) for seed in range(count)]


def about(share):
    return pytest.approx(share, abs=3 * sqrt(share * (1 - share) / TRIALS))


def chance(table):
    return WinChance.of(trials(table)).wins / TRIALS


@cache
def duel(hero, foe, point):
    """The hero's chance when the foe strikes first, and a point blocks the plain hit that would be the last."""

    def answer(hero, point, on_a_miss):
        if hero <= 0:
            return 0
        return MISS * on_a_miss() + HIT * duel(hero, foe - 1, point) + CRIT * duel(hero, foe - 2, point)

    def after(hero, point):
        return answer(hero, point, lambda: duel(hero, foe, point))

    if foe <= 0:
        return 1
    hit = after(1, False) if hero == 1 and point else after(hero - 1, point)
    # When both miss the round repeats, so that case is divided out.
    return (MISS * answer(hero, point, lambda: 0) + HIT * hit + CRIT * after(hero - 2, point)) / (1 - MISS**2)


@pytest.mark.parametrize(("hero", "foe", "points"), [(1, 1, 0), (1, 1, 1), (4, 3, 0), (3, 4, 1)])
def test_a_duel_is_won_as_often_as_the_exact_sum_says(hero, foe, points):
    table = ScriptedFight(points=points).players("Ana", health=hero).enemies("Rat", health=foe)
    assert chance(table) == about(duel(hero, foe, bool(points)))


def test_striking_first_wins_20_duels_in_29():
    assert chance(ScriptedFight(points=0, enemies="last", health=1).players("Ana").enemies("Rat")) == about(20 / 29)


@pytest.mark.parametrize("order", ["roster", "roll", "free"])
def test_two_players_fell_a_dummy_in_a_geometric_number_of_rounds(order):
    played = trials(ScriptedFight(order=order).players("Ana", "Bo").enemies("Dummy", health=1, attacks=0))
    for number in (1, 2):
        share = sum(trial.round == number for trial in played) / TRIALS
        assert share == about(MISS ** (2 * number - 2) * (1 - MISS**2))


def test_a_round_under_way_keeps_its_rolls():
    table = ScriptedFight().players("Ana", "Bo").enemies("Rat", health=2).roll("Ana=12, Bo=15, Rat=3")
    assert set(trials(table, 20)) == {Trial(Ending.WON, round=1, fallen=0, turns=3, plannable=1)}


def test_a_natural_20_that_has_landed_is_a_sure_loss():
    table = ScriptedFight().players("Ana", health=2).enemies("Rat").roll("Rat=20")
    assert set(trials(table, 20)) == {Trial(Ending.LOST, round=1, fallen=1, turns=1)}


def test_an_allys_point_raises_whom_no_block_can_save():
    table = ScriptedFight().players("Ana", "Bo", health=2).enemies("Rat", health=1).roll("Ana=12, Rat=20>Ana")
    assert set(trials(table, 20)) == {Trial(Ending.WON, round=1, fallen=0, turns=2)}


def test_a_fight_that_nobody_can_win_stops_after_50_rounds():
    table = ScriptedFight().players("Ana", type="fire").enemies("Imp", immune="fire", attacks=0)
    assert set(trials(table, 3)) == {Trial(Ending.UNDECIDED, round=50, fallen=0, turns=50)}


def test_the_hidden_and_the_away_take_no_part():
    table = (
        ScriptedFight(points=0, health=1).players("Ana", "Bo").enemies("Rat").enemies("Dragon", hidden=True, health=99)
    )
    assert chance(table.do(Edit("Bo", away=True))) == about(9 / 29)


def test_a_drafts_dice_are_not_used():
    table = ScriptedFight().players("Ana").enemies("Rat")
    before = trials(table, 20)
    assert trials(table.do(DraftRound("Ana=20, Rat=1")), 20) == before


def test_a_trial_depends_on_its_seed_alone_and_leaves_the_fight_as_it_was():
    table = ScriptedFight().players("Ana", "Bo").enemies("Rat", count=2).roll()
    before = copy_of(table.fight)
    assert trials(table, 20) == trials(table, 20)
    assert table.fight == before
