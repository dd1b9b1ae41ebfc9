import pytest

from bot.rules.moves.actions import Act, Strike
from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.preroll.amendments import Amend
from tests.support.preroll_moves import defend, heal, vitals, ward, wolf_fight


def healths(table):
    return [table[name].health for name in ("Ana", "Bo", "Cy")]


def thralls(rolls="Ana=15, Bo=15, Cy=15", **settings):
    return wolf_fight(0, **settings).enemies("Thrall", count=2, health=2, attacks=0).roll(rolls)


@pytest.mark.parametrize(
    ("amend", "result", "health"),
    [
        (Amend(1, roll=9), "miss", 3),
        (Amend(1, roll=20), "hit", 1),
        (Amend(1, damage=0), "hit", 3),
        (Amend(1, damage=3), "hit", 0),
        (Amend(1, cancel=True), "cancelled", 3),
        (Amend(1, target="Bo"), "hit", 3),
    ],
)
def test_amending_one_attack_keeps_what_came_after(amend, result, health):
    table = wolf_fight(2).roll("Ana=12, Wolf=12>Ana, Wolf=12>Ana").next().do(Strike("Wolf"), "Ana").do(amend)
    assert (table[1].result, table["Ana"].health, table["Wolf"].health, table.turn) == (
        result,
        health,
        3,
        "Ana" if health else "Bo",
    )


def test_a_miss_amended_to_a_hit_lands_in_its_old_place():
    table = wolf_fight().do(Edit("Ana", health=3)).roll("Wolf=2>Ana").do(heal("Ana"), "Bo").do(Amend(1, roll=12))
    assert table["Ana"].health == 4


def test_a_retargeted_blow_lands_before_later_heals_and_pings_both():
    table = wolf_fight(2).roll("Wolf=12>Cy, Wolf=20>Bo").do(heal("Cy"), "Bo").do(Amend(2, target="Cy"))
    assert (healths(table), table.pinged()) == ([4, 4, 3], {"Bo", "Cy"})


def test_a_blow_that_a_defender_took_over_still_lands_when_they_stepped_in():
    table = wolf_fight().do(Edit("Bo", health=3)).roll("Bo=2, Wolf=16>Ana").do(heal("Bo"), "Cy")
    assert healths(table.do(defend("Ana", "action"), "Bo").do(Amend(1, damage=2))) == [4, 2, 4]


@pytest.mark.parametrize("enemies", ["first", "last"])
@pytest.mark.parametrize(("amend", "taker"), [(Amend(1, target="Cy"), "Cy"), (Amend(1, roll=20, damage=1), "Ana")])
def test_a_new_target_or_a_natural_20_drops_the_guards_and_gives_their_cost_back(amend, taker, enemies):
    table = wolf_fight(enemies=enemies).roll("Bo=4, Wolf=19>Ana").do(defend("Ana", "action"), "Bo")
    table.do(ward("Bo"), "Cy").do(amend).next("Cy").next()
    assert (table[1].guards, table["Bo"].acted, table["Cy"].points, table.totals("Cy").stopped) == ((), False, 1, 0)
    assert [c.name for c in table.fight.roster.values() if c.health < 4] == [taker]


def test_only_the_guards_that_are_no_longer_needed_come_off():
    table = wolf_fight().roll("Bo=6, Wolf=19>Ana").do(ward("Ana", "action"), "Bo").do(ward("Ana"), "Cy")
    table.do(Amend(1, roll=12))
    assert (table[1].final, table["Bo"].acted, table["Cy"].points) == (9, True, 1)
    assert "Cy gets their Defense Point back." in table.said() and "Cy" in table.pinged()
    assert not table.do(Amend(1, roll=5))["Bo"].acted


def test_naming_the_unchanged_target_keeps_the_guards_even_a_defenders():
    table = wolf_fight().roll("Wolf=12>Ana").do(defend("Ana"), "Bo").refuses(Amend(1, target="Ana"), "nothing changed")
    table.do(Amend(1, target="Ana", roll=18))
    assert (table[1].final, table[1].taken_by, table["Bo"].points) == (9, table["Bo"].id, 0)


@pytest.mark.parametrize("how", ["point", "action"])
def test_a_heal_that_would_have_found_full_health_gives_its_cost_back(how):
    table = wolf_fight().roll("Ana=12, Wolf=12>Bo").next().do(heal("Bo", how), "Ana").do(Amend(1, roll=2))
    assert (table["Ana"].points, table["Ana"].acted, table.totals("Ana").healed) == (1, False, 0)
    assert "Bo would have been at full health" in table.said()


def test_the_hit_that_downed_someone_can_be_amended_after_their_heal_but_not_guarded():
    table = wolf_fight(2).do(Edit("Ana", health=2)).roll("Wolf=12>Ana, Wolf=13>Ana").do(heal("Ana"), "Bo")
    table.refuses(ward("Ana", attack=2), "no longer be blocked", "Cy")
    assert vitals(table.do(Amend(2, roll=2))["Ana"]) == (3, "up")


def test_a_heal_that_now_finds_them_down_wakes_them_at_their_turn():
    table = wolf_fight().do(Edit("Bo", health=1)).roll("Ana=12, Wolf=2>Bo").next().do(heal("Bo", "action"), "Ana")
    assert vitals(table.do(Amend(1, roll=12))["Bo"]) == (1, "waking")
    assert vitals(table.next().do(Amend(1, roll=13))["Bo"]) == (1, "up")


def test_an_amended_hit_fires_a_readied_point_and_a_cancelled_one_readies_it_again():
    table = wolf_fight().do(ward("Ana", "ready"), "Bo").roll("Wolf=6>Ana").do(Amend(1, roll=16))
    assert (table[1].final, table["Bo"].points) == (8, 0) and "Bo's readied Defense Point is used" in table.said()
    assert "It is readied again." in table.do(Amend(1, cancel=True)).said()
    assert table.roll("Wolf=16>Ana")[1].final == 8


def test_a_point_that_was_readied_later_or_spent_since_does_not_fire():
    table = wolf_fight().roll("Wolf=6>Ana").do(ward("Ana", "ready"), "Bo").do(Amend(1, roll=16))
    assert (table["Ana"].health, table["Bo"].points) == (3, 1)
    table = wolf_fight(2).do(ward("Ana", "ready"), "Bo").roll("Wolf=6>Ana, Wolf=12>Cy").do(heal("Cy"), "Bo")
    assert (healths(table.do(Amend(1, roll=16))), table["Bo"].points) == ([3, 4, 4], 0)


def test_nobody_revives_themself_but_their_other_steps_stand_and_the_gm_is_told():
    table = wolf_fight().roll("Ana=12, Wolf=12>Ana").next().do(heal("Ana"), "Ana").do(Strike("Wolf"), "Ana")
    table.do(Amend(1, damage=4))
    assert (vitals(table["Ana"]), table["Ana"].points, table["Wolf"].health) == ((0, "down"), 1, 3)
    assert "Ana's attack now comes while Ana is down" in table.said(gm=True)
    assert "later results" not in table.said() and "Ana is down." in table.said()


def test_a_set_damage_is_cleared_by_asking_or_by_a_miss_and_never_set_on_one():
    table = wolf_fight().roll("Wolf=12>Ana").do(Amend(1, damage=3))
    assert table.do(Amend(1, reset_damage=True))["Ana"].health == 3
    table.do(Amend(1, damage=3)).do(Amend(1, roll=2)).refuses(Amend(1, damage=2), "misses")
    assert table.do(Amend(1, roll=12))["Ana"].health == 3


def test_what_the_gm_set_afterwards_stays_as_set():
    table = wolf_fight().roll("Wolf=12>Ana").do(ward("Ana"), "Bo").do(Edit("Bo", sheet={"points": "3"}))
    table.do(Edit("Ana", health=2, weak="fire")).do(Amend(1, roll=20))
    assert (table["Ana"].health, table["Bo"].points) == (2, 3) and "stays as it was set" in table.said(gm=True)


def test_a_trait_changed_afterwards_does_not_change_the_blow():
    table = wolf_fight(2).do(Edit("Wolf", type="fire")).roll("Wolf=12>Ana, Wolf=12>Bo").do(Edit("Ana", immune="fire"))
    assert healths(table.do(Amend(2, roll=2))) == [3, 4, 4] and table["Ana"].traits.immune == ("fire",)


@pytest.mark.parametrize("enemies", ["first", "last"])
def test_an_attack_on_someone_since_removed_can_be_given_to_another(enemies):
    table = wolf_fight(enemies=enemies).roll("Wolf=12>Ana").do(Remove("Ana")).next("Cy").next()
    assert table.do(Amend(1, target="Bo"))["Bo"].health == 3


def test_what_cannot_be_amended():
    table = wolf_fight(2).roll("Wolf=12>Ana, Wolf=12>Bo").refuses(Amend(1, roll=3), "Only the GM", "Ana")
    table.refuses(Amend(3, roll=3), "no attack 3").refuses(Amend(1), "Give a new").refuses(Amend(1, roll=21), "1 to 20")
    table.refuses(Amend(1, target="Wolf"), "Pick a character").refuses(Amend(1, roll=3, cancel=True), "alone")
    table.refuses(Amend(roll=3), "Say what to correct").refuses(
        Amend(1, actor="Ana", cancel=True), "Say what to correct"
    )
    table.refuses(Amend(1, damage=2, reset_damage=True), "not both").refuses(Amend(1, damage=-1), "from 0")
    table.do(Amend(1, cancel=True)).refuses(Amend(1, roll=3), "cancelled").refuses(Amend(1, cancel=True), "cancelled")


def test_a_players_wrong_target_is_put_right_two_turns_later():
    table = thralls().do(Strike("Thrall 1"), "Ana").next().do(Strike("Thrall 1"), "Bo").next()
    table.do(Amend(actor="Ana", target="Thrall 2"))
    assert (vitals(table["Thrall 1"]), table["Thrall 2"].health, table.turn) == ((1, "up"), 1, "Cy")
    assert table.said().splitlines()[:2] == [
        "The GM corrects Ana's attack on Thrall 1:",
        "Ana hits Thrall 2. Rolled 15 (set by the GM), needed 10: damage 1.",
    ]


def test_the_new_target_is_judged_as_it_stood_then():
    table = thralls("Ana=15, Bo=20, Cy=15").do(Strike("Wolf"), "Ana").next().do(Strike("Thrall 1"), "Bo").next()
    table.do(Strike("Wolf"), "Cy").refuses(Amend(actor="Cy", target="Thrall 1"), "defeated already when")
    assert table.do(Amend(actor="Ana", target="Thrall 1")).totals("Bo").dealt == 1


def test_a_later_attack_on_an_enemy_now_defeated_stands_and_the_gm_is_told():
    table = thralls("Ana=20, Bo=15").do(Strike("Wolf"), "Ana").next().do(Strike("Thrall 1"), "Bo")
    assert "Bo's attack now targets someone who is" in table.do(Amend(actor="Ana", target="Thrall 1")).said(gm=True)
    assert table["Bo"].acted and table.do(Amend(actor="Bo", target="Wolf"))["Wolf"].health == 3


def test_an_enemy_that_was_not_defeated_after_all_makes_its_attack():
    table = wolf_fight(enemies="last").do(Edit("Wolf", health=1)).enemies("Bat", attacks=0).roll("Ana=12, Wolf=12>Bo")
    table.do(Strike("Wolf"), "Ana").next("Cy").next().do(Amend(actor="Ana", target="Bat"))
    assert (table[1].result, table["Bo"].health) == ("hit", 3) and "Bo" in table.pinged()
    table.do(Amend(actor="Ana", target="Wolf"))
    assert (table[1].result, table["Bo"].health) == ("cancelled", 4)


@pytest.mark.parametrize("deed", [Strike("Wolf"), heal("Bo", "action"), Act("sings"), ward("Bo", "action")])
def test_cancelling_hands_the_action_back_with_its_roll(deed):
    table = wolf_fight().roll("Ana=12, Wolf=12>Bo").next().do(deed, "Ana").next().do(Amend(actor="Ana", cancel=True))
    assert (table["Wolf"].health, table["Bo"].health, table.turn) == (4, 3, "Bo") and "Ana" in table.pinged()
    assert table.do(Strike("Wolf"), "Ana")["Wolf"].health == 3


def test_the_new_targets_side_says_whether_the_attack_or_the_heal_is_meant():
    table = wolf_fight(2).enemies("Bat", attacks=0).roll("Ana=12, Wolf=12>Bo, Wolf=12>Cy").next()
    table.do(Strike("Wolf"), "Ana").do(heal("Bo"), "Ana")
    table.do(Amend(actor="Ana", target="Cy")).do(Amend(actor="Ana", target="Bat"))
    assert (healths(table), table["Wolf"].health, table["Bat"].health) == ([4, 3, 4], 4, 3)
    table.refuses(Amend(actor="Ana", target="Ana"), "at full health")


@pytest.mark.parametrize("deed", [heal("Bo"), ward("Bo")])
def test_what_a_point_was_spent_on_can_be_cancelled_without_the_action(deed):
    table = wolf_fight().roll("Ana=12, Wolf=12>Bo").next().do(deed, "Ana").do(Strike("Wolf"), "Ana")
    table.do(Amend(actor="Ana", cancel=True, point=True))
    assert (table["Ana"].points, table["Bo"].health, table["Wolf"].health) == (1, 3, 3)
    table.refuses(Amend(actor="Ana", cancel=True, point=True), "no point")


def test_a_guard_that_comes_off_is_named_with_the_reason():
    table = (
        wolf_fight()
        .roll("Wolf=14>Bo")
        .do(ward("Bo", "action"), "Ana")
        .refuses(Amend(actor="Ana", target="Cy"), "cancel")
    )
    said = table.do(Amend(1, target="Cy")).said()
    assert "It was 14 at Bo." in said and "Ana's guard on Bo is undone. The attack now targets someone else." in said


def test_an_amended_attack_of_a_defeated_enemy_is_not_said_to_be_coming():
    table = wolf_fight(enemies="last").roll("Wolf=12>Bo").do(Edit("Wolf", health=0))
    assert "will not happen" in table.do(Amend(1, roll=20)).said()


def test_what_cannot_be_amended_of_a_character():
    table = thralls().refuses(Amend(actor="Ana", cancel=True), "no attack or heal").do(Strike("Wolf"), "Ana")
    table.refuses(Amend(actor="Ana", cancel=True), "Only the GM", "Ana").refuses(Amend(actor="Ana"), "Give a new")
    table.refuses(Amend(actor="Ana", roll=3), "keeps its roll")
    table.refuses(Amend(actor="Ana", target="Wolf"), "already").refuses(Amend(actor="Wolf", cancel=True), "numbers")
    table.roll().refuses(Amend(actor="Ana", cancel=True), "this round")
