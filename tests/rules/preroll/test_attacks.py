import pytest

from bot.rules.moves.actions import Act, Strike
from bot.rules.moves.edit_combatants import Edit
from tests.support.preroll_moves import defend, heal, vitals, ward, wolf_fight
from tests.support.scripted_fight import ScriptedFight

DAMAGE = [
    (9, {}, "extra", 0),
    (10, {}, "extra", 1),
    (19, {}, "extra", 1),
    (20, {}, "extra", 2),
    (20, {}, "double", 2),
    (10, {"weak": "Fire"}, "extra", 2),
    (10, {"weak": "ice"}, "extra", 1),
    (20, {"weak": "fire"}, "extra", 3),
    (20, {"weak": "fire"}, "double", 4),
    (10, {"resist": "fire"}, "extra", 0),
    (20, {"resist": "fire"}, "double", 1),
    (20, {"weak": "fire", "resist": "fire"}, "double", 3),
    (20, {"weak": "fire", "immune": "ice, fire"}, "extra", 0),
]


@pytest.mark.parametrize(("roll", "traits", "crit", "damage"), DAMAGE)
def test_damage_is_the_same_for_either_side(roll, traits, crit, damage):
    fields = {"health": 9, "type": "fire", **traits}
    table = ScriptedFight(crit=crit).players("Ana", **fields).enemies("Imp", **fields)
    table.roll(f"Ana={roll}, Imp={roll}").next().do(Strike("Imp"), "Ana")
    assert (table["Ana"].health, table["Imp"].health, table[1].damage) == (9 - damage, 9 - damage, damage)


@pytest.mark.parametrize(("kind", "health"), [(None, 2), ("none", 3), ("ICE", 4)])
def test_the_type_is_the_attackers_own_unless_another_is_named(kind, health):
    table = (
        ScriptedFight().players("Ana", type="fire").enemies("Imp", weak="fire", immune="ice", attacks=0).roll("Ana=10")
    )
    assert table.do(Strike("Imp", type=kind), "Ana")["Imp"].health == health


@pytest.mark.parametrize(("hit", "roll", "health"), [(12, 11, 4), (12, 12, 3), (20, 19, 4), (20, 20, 2), (1, 1, 3)])
def test_the_hit_setting(hit, roll, health):
    assert wolf_fight(0, hit=hit).roll(f"Ana={roll}").do(Strike("Wolf"), "Ana")["Wolf"].health == health


def test_health_stops_at_0_and_the_export_keeps_the_whole_damage():
    table = wolf_fight().do(Edit("Ana", health=1)).roll("Wolf=20>Ana")
    assert (vitals(table["Ana"]), table[1].damage) == ((0, "down"), 2)


@pytest.mark.parametrize("first", [Strike("Wolf"), Act("sings"), heal("Bo", "action"), ward("Bo", "action")])
@pytest.mark.parametrize("second", [Strike("Wolf"), Act("sings"), heal("Cy", "action"), defend("Cy", "action")])
def test_one_action_a_round_and_it_does_not_end_the_turn(first, second):
    table = wolf_fight(2).roll("Ana=3, Wolf=15>Bo, Wolf=15>Cy").next().do(first, "Ana")
    assert table.refuses(second, "used this round's action", "Ana").turn == "Ana"
    assert not table.roll()["Ana"].acted


@pytest.mark.parametrize("move", [Strike("Wolf"), Act("sings"), heal("Ana", "action")])
def test_the_action_opens_when_the_order_reaches_or_passes_and_stays_open(move):
    table = wolf_fight().roll("Wolf=12>Ana").next().refuses(move, "not Bo's turn yet", "Bo")
    assert table.next("Cy").next().do(move, "Bo")["Bo"].acted
    table.roll("Wolf=12>Ana").refuses(move, "not Cy's turn yet", "Cy")


def test_someone_passed_over_while_down_may_act_once_up():
    table = wolf_fight(0).do(Edit("Ana", health=0)).roll("Ana=12").refuses(Strike("Wolf"), "unconscious", "Ana")
    assert table.do(heal("Ana"), "Bo").do(Strike("Wolf"), "Ana")["Wolf"].health == 3


def test_only_one_enemy_that_is_up_can_be_attacked():
    table = wolf_fight(0).enemies("Rat", count=2, attacks=0).refuses(Strike("Wolf"), "not begun", "Ana")
    table.do(Edit("Wolf", health=0)).roll().refuses(Strike("Wolf"), "defeated already", "Ana")
    table.refuses(Strike("Bo"), "own side", "Ana").refuses(Strike("Rat 1, Rat 2"), "one enemy", "Ana")


def test_another_action_shows_the_roll_and_does_no_damage():
    table = wolf_fight(0).roll("Ana=17").do(Act("mounts a clannfear"), "Ana")
    assert "mounts a clannfear · Rolled 17" in table.said() and table["Wolf"].health == 4


def test_only_the_gm_sets_the_roll_or_the_damage():
    table = wolf_fight(0).roll("Ana=2").refuses(Strike("Wolf", roll="20"), "Only the GM", "Ana")
    table.refuses(Strike("Wolf", damage="3"), "Only the GM", "Ana").do(Strike("Wolf", roll="12", damage="3"))
    assert (table["Ana"].roll, table["Wolf"].health) == (12, 1) and "12 (set by the GM)" in table.said()


def test_a_new_enemy_can_be_hit_at_once_and_attacks_next_round():
    table = wolf_fight(0, enemies="last").roll("Ana=12").enemies("Bat").do(Strike("Bat"), "Ana")
    assert (table["Bat"].health, table.fight.attacks) == (3, [])
    assert len(table.roll().fight.attacks) == 1


def test_an_extra_attack_is_one_roll_and_lands_at_once_on_each_target():
    table = wolf_fight(enemies="last").do(Edit("Cy", health=0)).roll("Wolf=12>Ana")
    table.dice = [15]
    table.do(Strike("Bo, Cy", "Wolf"))
    assert [(a.number, a.roll, a.result) for a in table.fight.attacks[1:]] == [(2, 15, "hit"), (3, 15, "hit")]
    assert (table[1].result, table["Bo"].health, table.turn) == ("incoming", 3, "Ana")
