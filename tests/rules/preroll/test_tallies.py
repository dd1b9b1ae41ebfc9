from bot.rules.actions import Strike
from bot.rules.encounter import End
from bot.rules.model import Tally
from bot.rules.preroll.attacking import Amend
from bot.rules.roster import Edit
from tests.rules.preroll.moves import defend, heal, ward, wolf_fight


def test_a_stopped_hit_was_never_dealt_or_taken():
    table = wolf_fight().roll("Ana=2, Bo=2, Wolf=16>Ana").do(ward("Ana"), "Bo")
    assert [table[name].tally for name in ("Ana", "Bo")] == [Tally(), Tally(stopped=1)]
    assert table["Wolf"].tally == Tally()


def test_a_guard_that_only_redirects_has_stopped_nothing():
    table = wolf_fight().roll("Ana=2, Bo=2, Wolf=16>Ana").do(defend("Ana", "action"), "Bo")
    assert [table[name].tally for name in ("Ana", "Bo", "Wolf")] == [Tally(), Tally(taken=1), Tally(dealt=1)]


def test_an_amended_roll_corrects_the_tallies_both_ways():
    table = wolf_fight().roll("Bo=4, Wolf=11>Ana").do(ward("Ana", "action"), "Bo").do(Amend(1, roll=15))
    assert (table["Bo"].tally, table["Wolf"].tally) == (Tally(), Tally(dealt=1))
    assert table.do(Amend(1, roll=10))["Bo"].tally == Tally(stopped=1)
    assert table.do(Amend(1, roll=9))["Bo"].tally == Tally()
    assert table.do(Amend(1, roll=20))["Wolf"].tally == Tally(dealt=2, twenties=1)


def test_the_recap_tells_rounds_time_and_each_characters_numbers():
    table = wolf_fight(2).roll("Ana=20, Bo=2, Cy=2, Wolf=12>Ana, Wolf=12>Cy").next().do(Strike("Wolf"), "Ana")
    table.do(heal("Ana"), "Bo").do(ward("Cy"), "Cy").now = 3900
    assert {
        "The fight is over. 1 round in 1 h 05 min. 0 of 1 enemies defeated; 3 of 3 players standing.",
        "Ana ♥♥♥♥ · dealt 2 · took 1 · 1 natural 20",
        "Bo ♥♥♥♥ · dealt 0 · took 0 · healed 1",
        "Cy ♥♥♥♥ · dealt 0 · took 0 · stopped 1 hit",
    } < set(table.do(End()).said().splitlines())


def test_the_recap_keeps_secrets():
    table = wolf_fight(0, enemy_health="words").do(Edit("Wolf", 873, 873)).enemies("Spy", hidden=True).roll("Ana=12")
    table.do(Strike("Wolf", damage="555")).do(End())
    assert not any(secret in table.said() for secret in ("Spy", "873", "555", "318"))
    assert "555" in table.said(gm=True)
