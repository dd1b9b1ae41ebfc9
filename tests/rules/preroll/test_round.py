from collections import Counter

import pytest

from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.moves.rounds import RollRound
from bot.rules.preroll.amendments import Amend
from tests.support.preroll_moves import defend, ward, wolf_fight
from tests.support.scripted_fight import ScriptedFight


def targets(table):
    return [table.fight.get(attack.target).name for attack in table.fight.attacks]


def test_a_character_starts_with_4_health_and_a_point_and_an_enemy_with_no_point():
    table = wolf_fight()
    assert [(table[name].health, table[name].points) for name in ("Ana", "Wolf")] == [(4, 1), (4, 0)]
    table.refuses(Edit("Wolf", sheet={"points": "1"}), "no Defense Points")


def test_one_die_for_each_character_the_downed_too_and_each_enemy_attack():
    table = wolf_fight(2).do(Edit("Bo", health=0))
    table.dice = [3, 4, 5, 6, 7]
    table.roll()
    assert [table[key].roll for key in ("Ana", "Bo", "Cy", 1, 2)] == [3, 4, 5, 6, 7]


@pytest.mark.parametrize("change", [{"health": 0}, {"away": True}, {"hidden": True}, {"attacks": 0}])
def test_an_enemy_that_is_out_makes_no_attack_and_the_empty_turn_is_passed_over(change):
    table = wolf_fight().do(Edit("Wolf", **change)).roll()
    assert (table.fight.attacks, table.turn) == ([], "Ana")


def test_the_list_is_in_turn_order_with_each_rolls_meaning():
    table = wolf_fight(order="roll", enemies="last").roll("Ana=9, Bo=20, Cy=10, Wolf=12>Ana")
    assert table.said().replace(" (set by the GM)", "").splitlines()[1:] == [
        "Bo 20: critical hit",
        "Cy 10: hit",
        "Ana 9: miss",
        "",
        "1. Wolf → Ana 12: will hit for 1",
    ]


def test_only_the_dice_that_the_gm_set_are_marked():
    assert wolf_fight().roll("Ana=9").said().count("set by the GM") == 1


def test_attacks_are_numbered_from_1_each_round_in_roster_order():
    table = wolf_fight(2).enemies("Bat").roll().roll("Bat=3, Wolf=1, Wolf=2")
    assert [(attack.number, attack.roll) for attack in table.fight.attacks] == [(1, 1), (2, 2), (3, 3)]


@pytest.mark.parametrize("seed", range(5))
def test_attacks_go_to_whoever_has_been_attacked_least(seed):
    table = wolf_fight(7, seed=seed, enemies="last").roll("Wolf=>Ana, Wolf=>Ana")
    assert Counter(targets(table)[:6]) == {"Ana": 2, "Bo": 2, "Cy": 2}


def test_the_pick_among_them_is_random():
    assert {targets(wolf_fight(seed=seed).roll())[0] for seed in range(20)} == {"Ana", "Bo", "Cy"}


@pytest.mark.parametrize("change", [{"health": 0}, {"away": True}, {"hidden": True}])
def test_a_standing_target_holds_while_it_is_up_and_present(change):
    table = wolf_fight(2, enemies="last").do(Edit("Wolf", sheet={"target": "Bo"})).roll()
    assert targets(table) == ["Bo", "Bo"]
    assert sorted(targets(table.do(Edit("Bo", **change)).roll())) == ["Ana", "Cy"]


def test_none_clears_a_standing_target():
    table = wolf_fight(3).do(Edit("Wolf", sheet={"target": "Bo"})).do(Edit("Wolf", sheet={"target": "None"}))
    assert sorted(targets(table.roll())) == ["Ana", "Bo", "Cy"]


def test_with_nobody_to_attack_only_a_named_target_is_attacked():
    table = wolf_fight(2).do(Edit("Ana, Bo, Cy", health=0))
    assert targets(table.roll()) == []
    assert targets(table.roll("Wolf=12>Bo")) == ["Bo"]


@pytest.mark.parametrize(
    "rolls",
    [
        "Aldric, the Bold=14, Wolf=3>Aldric, the Bold, Ana=2",
        "Ana = 2; aldric, the bold=14; wolf = 3 -> Ald",
        "Ana=2,Wolf=3→Aldric,Aldric=14,",
    ],
)
def test_rolls_take_names_as_any_list_does(rolls):
    table = wolf_fight().players("Aldric, the Bold").roll(rolls)
    assert [table[key].roll for key in ("Aldric, the Bold", "Ana", 1)] == [14, 2, 3]
    assert targets(table) == ["Aldric, the Bold"]


@pytest.mark.parametrize(
    ("rolls", "words"),
    [
        ("Ana", "not a roll"),
        ("Ana=", "not a roll"),
        ("Ana=0", "from 1 to 20"),
        ("Ana=21", "from 1 to 20"),
        ("Ana=high", "whole number"),
        ("Zed=5", "Nobody here"),
        ("Ana=5, Ana=6", "has 1 roll"),
        ("Wolf=5, Wolf=6", "has 1 roll"),
        ("Ana=5>Wolf", "their own turn"),
        ("Wolf=5>Wolf", "Pick a character"),
    ],
)
def test_bad_rolls_are_refused(rolls, words):
    wolf_fight().refuses(RollRound(rolls), words)


def test_an_attack_is_incoming_until_its_attackers_turn():
    table = wolf_fight(2, enemies="last").roll("Wolf=10>Ana, Wolf=9>Ana").next().next()
    assert (table[1].result, table[1].damage, table["Ana"].health) == ("incoming", 0, 4)
    table.next()
    assert (table[1].result, table[2].result, table["Ana"].health) == ("hit", "miss", 3)


@pytest.mark.parametrize("move", [Edit("Wolf", health=0), Remove("Wolf"), Remove("Ana"), Amend(1, cancel=True)])
def test_a_cancelled_attack_gives_the_point_back(move):
    table = wolf_fight(enemies="last").roll("Wolf=16>Ana").do(ward("Ana"), "Bo").do(move).next("Cy").next()
    assert (table[1].result, table["Bo"].points, table.turn) == ("cancelled", 1, None)


def test_an_action_spent_on_a_defeated_enemys_attack_stays_spent():
    table = wolf_fight(enemies="last").roll("Wolf=16>Ana").do(defend("Ana", "action"), "Bo")
    assert table.do(Edit("Wolf", health=0)).next("Cy").next()["Bo"].acted


@pytest.mark.parametrize("move", [Edit("Wolf", health=0), Remove("Wolf")])
def test_a_landed_attack_outlives_its_attacker_and_can_still_be_guarded(move):
    table = wolf_fight().roll("Wolf=16>Ana").do(move)
    assert (table[1].result, table["Ana"].health) == ("hit", 3)
    assert table.do(ward("Ana"), "Bo")["Ana"].health == 4


def test_an_early_round_needs_force_which_cancels_what_is_incoming():
    table = wolf_fight(2, enemies="last").roll("Wolf=16>Ana, Wolf=16>Bo").do(ward("Ana"), "Cy")
    table.refuses(RollRound(), "force:true").roll()
    assert (table.fight.round, table["Bo"].health, table["Cy"].points) == (2, 4, 1)


def test_a_late_character_rolls_at_once_and_no_other_roll_changes():
    table = wolf_fight(0).roll("Ana=7")
    table.dice = [13]
    assert (table.players("Di")["Di"].roll, table["Ana"].roll, table.turn) == (13, 7, "Ana")


def test_a_character_who_joins_between_rounds_waits_for_the_next():
    table = ScriptedFight().players("Ana").roll().next().players("Di")
    assert (table["Di"].roll, table.turn) == (None, None)


@pytest.mark.parametrize(("change", "named"), [({"away": True}, True), ({"hidden": True}, False)])
def test_a_rolled_attack_lands_even_if_its_attacker_slips_away(change, named):
    table = (
        ScriptedFight(enemies="last").players("Ana").enemies("Wolf").roll("Wolf=15").do(Edit("Wolf", **change)).next()
    )
    assert (table[1].result, table["Ana"].health, "Wolf" in table.said()) == ("hit", 3, named)
