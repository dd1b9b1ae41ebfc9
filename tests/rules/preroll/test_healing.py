import pytest

from bot.rules.moves.actions import Strike
from bot.rules.moves.edit_combatants import Edit
from tests.support.preroll_moves import heal, vitals, wolf_fight

# How, the healer's roll, and what becomes of someone who is up at 1, down, or waking at 1.
CHART = [
    ("action", 1, (1, "up"), (0, "down"), (1, "waking")),
    ("action", 9, (1, "up"), (0, "down"), (1, "waking")),
    ("action", 10, (2, "up"), (1, "waking"), (2, "waking")),
    ("action", 19, (2, "up"), (1, "waking"), (2, "waking")),
    ("action", 20, (3, "up"), (2, "waking"), (3, "waking")),
    ("point", 1, (3, "up"), (1, "up"), (2, "up")),
]


def patient(state, roll=10, **settings):
    """Cy in this state, on Bo's turn."""
    table = wolf_fight(0, **settings).do(Edit("Cy", health=int(state == "up"))).roll(f"Ana=10, Bo={roll}")
    return (table.do(heal("Cy", "action"), "Ana") if state == "waking" else table).next()


@pytest.mark.parametrize(("how", "roll", "up", "down", "waking"), CHART)
def test_the_healing_chart(how, roll, up, down, waking):
    for state, after in (("up", up), ("down", down), ("waking", waking)):
        table = patient(state, roll).do(heal("Cy", how), "Bo")
        assert vitals(table["Cy"]) == after
        assert (table["Bo"].acted, table["Bo"].points) == ((True, 1) if how == "action" else (False, 0))


@pytest.mark.parametrize(("heal_min", "roll", "health"), [(1, 1, 1), (1, 2, 2), (15, 14, 1), (15, 15, 2)])
def test_heal_min_moves_the_threshold_but_a_1_always_fails(heal_min, roll, health):
    assert patient("up", roll, heal_min=heal_min).do(heal("Cy", "action"), "Bo")["Cy"].health == health


def test_healing_oneself_is_capped_and_refused_at_full_health():
    table = wolf_fight().roll("Wolf=12>Ana").do(heal("Ana"), "Ana")
    assert table.refuses(heal("Ana"), "full health", "Bo")["Ana"].health == 4


def test_no_healing_of_enemies_or_before_round_1():
    table = wolf_fight(0).do(Edit("Ana, Wolf", health=1)).refuses(heal("Ana"), "round 1", "Bo")
    table.roll().refuses(heal("Wolf"), "enemy", "Bo")


def test_the_waking_get_up_as_their_turn_starts_and_may_act():
    table = patient("waking").refuses(heal("Cy"), "unconscious", "Cy").next()
    assert (table.turn, vitals(table["Cy"])) == ("Cy", (1, "up"))
    assert table.do(Strike("Wolf"), "Cy")["Cy"].acted


def test_someone_healed_after_their_turn_wakes_next_round():
    table = wolf_fight(0).do(Edit("Ana", health=0)).roll("Bo=10").do(heal("Ana", "action"), "Bo").next().next()
    assert (table["Ana"].state, table.roll()["Ana"].state) == ("waking", "up")


def test_nobody_jumped_over_or_away_wakes():
    table = wolf_fight(0).do(Edit("Bo", health=0)).roll("Ana=10").do(heal("Bo", "action"), "Ana")
    assert table.next("Cy").roll().roll().do(Edit("Bo", away=True)).next()["Bo"].state == "waking"


def test_in_free_order_the_waking_get_up_as_the_shared_turn_starts():
    table = wolf_fight(0, order="free").do(Edit("Bo", health=0)).roll("Ana=10").do(heal("Bo", "action"), "Ana")
    assert (table["Bo"].state, table.next().roll()["Bo"].state) == ("waking", "up")


def test_the_waking_are_not_picked_as_targets_but_can_be_hit_back_down():
    table = patient("waking").do(Edit("Wolf", attacks=2, sheet={"target": "Cy"})).roll("Wolf=1, Wolf=1")
    assert table["Cy"].id not in [attack.target for attack in table.fight.attacks]
    assert vitals(table.do(Strike("Cy", "Wolf", roll="9"))["Cy"]) == (1, "waking")
    assert vitals(table.do(Strike("Cy", "Wolf", roll="10"))["Cy"]) == (0, "down")


def test_nobody_dies():
    table = patient("down").do(Strike("Cy", "Wolf", roll="20", damage="100000"))
    assert vitals(table["Cy"]) == (0, "down")
