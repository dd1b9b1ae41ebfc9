import pytest

from bot.rules.moves.actions import Strike
from bot.rules.moves.edit_combatants import Edit, Remove
from tests.support.preroll_moves import defend, heal, vitals, ward, wolf_fight


def healths(table):
    return [table[name].health for name in ("Ana", "Bo", "Cy")]


@pytest.mark.parametrize("enemies", ["first", "last"])
@pytest.mark.parametrize(("guard", "after"), [(defend, [4, 3, 4]), (ward, [3, 4, 4])])
def test_an_action_takes_off_half_its_roll_and_only_a_defender_takes_the_hit(guard, after, enemies):
    table = wolf_fight(enemies=enemies).roll("Bo=5, Wolf=16>Ana").do(guard("Ana", "action"), "Bo").next("Cy").next()
    assert (table[1].final, healths(table), table["Bo"].points, table["Bo"].acted) == (14, after, 1, True)


@pytest.mark.parametrize("guard", [defend, ward])
@pytest.mark.parametrize(("roll", "final"), [(16, 8), (19, 9)])
def test_a_point_halves_the_roll_and_leaves_the_action(guard, roll, final):
    table = wolf_fight().roll(f"Wolf={roll}>Ana").do(guard("Ana"), "Ana")
    assert (table[1].final, table[1].result, healths(table)) == (final, "miss", [4, 4, 4])
    assert (table["Ana"].points, table["Ana"].acted) == (0, False)


def test_one_point_serves_defending_warding_and_healing_for_the_whole_encounter():
    table = wolf_fight().roll("Wolf=16>Ana").do(ward("Ana"), "Bo").roll("Wolf=16>Ana")
    for move in (ward("Ana"), defend("Ana"), heal("Ana"), ward("Ana", "ready")):
        table.refuses(move, "no Defense Point", "Bo")


def test_the_passive_ward_then_actions_then_the_halving_whatever_came_first():
    table = wolf_fight(hit=2).do(ward("Ana", "passive"), "Cy").roll("Bo=7, Cy=4, Wolf=19>Ana")
    table.do(ward("Ana"), "Ana").do(defend("Ana", "action"), "Bo").do(ward("Bo", "action"), "Cy")
    assert (table[1].final, healths(table)) == ((19 - 5 - 3 - 2) // 2, [4, 3, 4])


def test_a_roll_never_goes_below_0():
    assert wolf_fight(hit=2).roll("Bo=20, Wolf=3>Ana").do(ward("Ana", "action"), "Bo")[1].final == 0


def test_the_weaknesses_are_those_of_whoever_takes_it():
    table = wolf_fight().do(Edit("Wolf", type="fire")).do(Edit("Ana", immune="fire")).do(Edit("Bo", weak="fire"))
    assert healths(table.roll("Bo=2, Wolf=16>Ana").do(defend("Ana", "action"), "Bo")) == [4, 2, 4]


def test_one_defender_and_one_point_and_the_target_is_whoever_takes_it_now():
    table = wolf_fight(hit=5).roll("Wolf=19>Ana").do(defend("Ana"), "Bo")
    table.refuses(ward("Bo"), "halved by a Defense Point", "Cy").refuses(defend("Bo", "action"), "has a defender", "Cy")
    table.refuses(ward("Ana", "action"), "No attack is aimed at Ana", "Cy")
    table.refuses(ward("Ana", "action", 1), "aimed at Bo", "Cy")


def test_with_several_candidates_the_bot_asks_which():
    table = wolf_fight(4).do(Edit("Ana", max_health=9, health=9))
    table.roll("Wolf=12>Ana, Wolf=20>Ana, Wolf=3>Ana, Wolf=14>Ana")
    table.refuses(ward("Ana"), "1 (Wolf, 12) or 4 (Wolf, 14)", "Bo").do(ward("Ana", attack=4), "Bo")
    assert [attack.final for attack in table.do(ward("Ana"), "Cy").fight.attacks] == [6, 20, 3, 7]


@pytest.mark.parametrize("move", [ward("Ana"), defend("Ana"), ward("Ana", "action"), defend("Ana", "action", 1)])
@pytest.mark.parametrize(("roll", "words"), [(20, "natural 20"), (9, "misses already")])
def test_a_natural_20_or_a_miss_cannot_be_guarded(move, roll, words):
    wolf_fight().roll(f"Wolf={roll}>Ana").refuses(move, words, "Bo")


def test_of_two_who_block_at_once_the_second_is_refused():
    wolf_fight().roll("Wolf=16>Ana").do(defend("Ana"), "Bo").refuses(defend("Ana"), "nothing was spent", "Cy")


def test_an_attack_is_open_until_the_next_round_is_rolled():
    table = wolf_fight(2).roll("Wolf=16>Ana, Wolf=16>Ana").next("Cy").next().do(ward("Ana", attack=1), "Bo")
    table.roll("Wolf=1>Bo, Wolf=1>Bo").refuses(ward("Ana"), "No attack is aimed", "Cy")
    assert table["Ana"].health == 3


def test_a_block_is_not_a_heal():
    table = wolf_fight(2).do(Edit("Ana", health=1)).roll("Wolf=12>Ana, Wolf=13>Ana")
    table.refuses(ward("Ana", attack=1), "unconscious", "Ana").do(ward("Ana", attack=1), "Bo")
    assert vitals(table["Ana"]) == (0, "down")
    assert vitals(table.do(ward("Ana"), "Ana")["Ana"]) == (1, "up")


def test_health_is_worked_out_again_in_order():
    table = wolf_fight(2).roll("Wolf=12>Ana, Wolf=12>Ana").do(heal("Ana"), "Bo").do(Strike("Ana", "Wolf", roll="12"))
    assert table.do(ward("Ana", attack=1), "Cy")["Ana"].health == 3  # 4, hit, healed to the cap, hit


def test_a_redirected_hit_lands_at_the_moment_of_the_defence():
    table = wolf_fight().do(Edit("Bo", health=3)).roll("Bo=2, Wolf=16>Ana").do(heal("Bo"), "Cy")
    assert healths(table.do(defend("Ana", "action"), "Bo")) == [4, 3, 4]


def test_a_lowered_maximum_does_not_swallow_a_later_hit():
    table = wolf_fight().roll("Wolf=12>Ana").do(Edit("Ana", max_health=3)).do(Strike("Ana", "Wolf", roll="12"))
    assert table.do(ward("Ana", attack=1), "Bo")["Ana"].health == 2


@pytest.mark.parametrize(("move", "by"), [(heal("Ana"), "Bo"), (heal("Ana", "action"), "Bo"), (Edit("Ana", 1), 1)])
def test_raising_the_fallen_or_setting_health_closes_what_has_landed(move, by):
    table = wolf_fight().do(Edit("Ana", health=1)).roll("Bo=12, Wolf=12>Ana").next().do(move, by)
    table.refuses(ward("Ana"), "no longer be blocked", "Cy")


def test_a_failed_heal_closes_nothing_and_nor_is_an_incoming_attack_closed():
    table = wolf_fight().do(Edit("Ana", health=1)).roll("Bo=2, Wolf=12>Ana").next().do(heal("Ana", "action"), "Bo")
    assert table.do(ward("Ana"), "Cy")["Ana"].up
    assert wolf_fight(enemies="last").roll("Wolf=12>Ana").do(Edit("Ana", 1)).do(ward("Ana"), "Cy")[1].final == 6


def test_the_unconscious_can_only_save_themselves():
    table = wolf_fight(2).do(Edit("Ana", health=1)).roll("Ana=8, Wolf=13>Ana, Wolf=12>Bo")
    for move in (ward("Bo"), defend("Bo"), heal("Ana"), ward("Ana", "ready")):
        table.refuses(move, "unconscious", "Ana")
    assert table.do(defend("Ana", "action"), "Ana")["Ana"].up and "is back up" in table.said()


def test_enemies_neither_guard_nor_are_guarded():
    wolf_fight().roll("Wolf=12>Ana").refuses(ward("Ana"), "enemies cannot guard").refuses(ward("Wolf"), "enemy", "Bo")


def test_a_readied_point_waits_through_misses_20s_and_hits_on_others():
    table = wolf_fight(3).do(defend("Ana", "ready"), "Bo").roll("Wolf=9>Ana, Wolf=20>Ana, Wolf=15>Cy")
    assert table["Bo"].points == 1
    table.roll("Wolf=16>Ana, Wolf=16>Ana, Wolf=1>Cy")
    assert (table[1].final, table[1].taken_by, table[2].final, table["Bo"].points) == (8, table["Bo"].id, 16, 0)


def test_a_readied_point_fires_only_as_an_attack_lands():
    table = wolf_fight(enemies="last").roll("Wolf=16>Ana").do(ward("Ana", "ready"), "Bo")
    assert (table[1].final, table.next("Cy").next()[1].final) == (16, 8)
    assert wolf_fight().roll("Wolf=16>Ana").do(ward("Ana", "ready"), "Bo")[1].final == 16


def test_the_oldest_readied_point_fires_if_its_guard_is_up():
    table = wolf_fight(points=2).do(ward("Ana", "ready"), "Cy").do(ward("Ana", "ready"), "Bo")
    table.do(ward("Ana", "ready"), "Ana").do(Edit("Cy", health=0)).roll("Wolf=16>Ana")
    assert [table[name].points for name in ("Ana", "Bo", "Cy")] == [2, 1, 2]


@pytest.mark.parametrize(("move", "by"), [(heal("Cy"), "Bo"), (ward("Cy", "ready"), "Bo"), (Remove("Bo"), 1)])
def test_spending_the_point_or_readying_again_withdraws_it(move, by):
    table = wolf_fight(points=2).do(ward("Ana", "ready"), "Bo").roll("Wolf=12>Cy").do(move, by)
    assert table.roll("Wolf=16>Ana")[1].final == 16


def test_a_passive_ward_is_free_and_takes_5_off_every_attack_of_round_1_once():
    table = wolf_fight(3).do(ward("Ana, Bo", "passive"), "Cy").do(ward("Ana", "passive"), "Bo")
    table.roll("Wolf=15>Ana, Wolf=20>Bo, Wolf=14>Cy").do(Strike("Bo", "Wolf", roll="3"))
    assert [attack.final for attack in table.fight.attacks] == [10, 20, 14, 0]
    assert (table["Cy"].points, table["Cy"].acted, table.roll("Wolf=15>Ana")[1].final) == (1, False, 15)


def test_a_passive_ward_covers_five_and_casting_again_replaces_the_list():
    table = wolf_fight(2).players("Di", "Ed", "Flo").do(ward("Ana, Bo, Cy, Di, Ed", "passive"), "Cy")
    table.refuses(ward("Ana, Bo, Cy, Di, Ed, Flo", "passive"), "up to 5", "Cy").do(ward("Flo", "passive"), "Cy")
    assert [attack.final for attack in table.roll("Wolf=15>Ana, Wolf=15>Flo").fight.attacks] == [15, 10]


def test_the_defenders_own_passive_ward_does_not_count():
    table = wolf_fight().do(ward("Bo", "passive"), "Cy").roll("Bo=2, Wolf=15>Ana")
    assert table.do(defend("Ana", "action"), "Bo")[1].final == 14


def test_a_passive_defence_is_shown_and_changes_nothing():
    table = wolf_fight().do(defend("Ana", "passive"), "Bo")
    assert "Bo stands guard over Ana" in table.said()
    assert (table.roll("Wolf=15>Ana")[1].final, healths(table)) == (15, [3, 4, 4])


@pytest.mark.parametrize("guard", [ward, defend])
def test_passives_come_before_round_1_and_paid_guards_after(guard):
    table = wolf_fight().refuses(guard("Ana"), "No attack is coming", "Bo")
    table.roll().refuses(guard("Ana", "passive"), "before round 1", "Bo")
