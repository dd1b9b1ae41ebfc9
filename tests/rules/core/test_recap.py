import pytest

from bot.rules.core.state import Totals
from bot.rules.d20.actions.areas import Area
from bot.rules.d20.actions.checks import Check, SavingThrow
from bot.rules.d20.actions.healing import Rest, RestLength
from bot.rules.d20.model.state import Ability, Save
from bot.rules.moves.actions import Strike
from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.moves.encounter import End
from bot.rules.preroll.amendments import Amend
from tests.support.d20_fight import D20TestFight
from tests.support.preroll_moves import defend, heal, ward, wolf_fight


def tally(**fields):
    return Totals(start=4, **fields)


def recap(table, gm=False):
    return table.do(End()).said(gm).splitlines()


def test_a_stopped_hit_was_never_dealt_or_taken():
    table = wolf_fight().roll("Ana=2, Bo=2, Wolf=16>Ana").do(ward("Ana"), "Bo")
    assert [table.totals(name) for name in ("Ana", "Bo", "Wolf")] == [tally(), tally(stopped=1), tally()]


def test_a_guard_that_only_redirects_has_stopped_nothing():
    table = wolf_fight().roll("Ana=2, Bo=2, Wolf=16>Ana").do(defend("Ana", "action"), "Bo")
    assert [table.totals(name) for name in ("Ana", "Bo", "Wolf")] == [tally(), tally(taken=1), tally(dealt=1)]


def test_an_amended_roll_corrects_the_tallies_both_ways():
    table = wolf_fight().roll("Bo=4, Wolf=11>Ana").do(ward("Ana", "action"), "Bo").do(Amend(1, roll=15))
    assert (table.totals("Bo"), table.totals("Wolf")) == (tally(), tally(dealt=1))
    assert table.do(Amend(1, roll=10)).totals("Bo") == tally(stopped=1)
    assert table.do(Amend(1, roll=9)).totals("Bo") == tally()
    assert table.do(Amend(1, roll=20)).totals("Wolf") == tally(dealt=2, twenties=1)


def test_overkill_is_neither_dealt_nor_taken():
    table = wolf_fight(0).roll("Ana=12").do(Strike("Wolf", damage="9"))
    assert (table.totals("Ana").dealt, table.totals("Wolf").taken) == (4, 4)


def test_damage_to_an_ally_is_taken_but_not_dealt():
    arena = D20TestFight().do(Area("Bo, Orc", "4d1", Save.BREATH, 99, actor="Ana"))
    assert (arena.totals("Ana").dealt, arena.totals("Bo").taken) == (4, 4)


def test_healing_a_hit_that_is_then_stopped_healed_nothing():
    table = wolf_fight().roll("Ana=2, Bo=2, Wolf=16>Ana").do(heal("Ana"), "Bo").do(ward("Ana"), "Cy")
    assert (table.totals("Ana"), table.totals("Bo")) == (tally(), tally())


@pytest.mark.parametrize(("roll", "stopped"), [(14, 1), (15, 0), (9, 0)])
def test_a_passive_ward_earns_the_hits_that_it_turned(roll, stopped):
    assert wolf_fight().do(ward("Ana", "passive"), "Bo").roll(f"Wolf={roll}>Ana").totals("Bo").stopped == stopped


def test_a_cancelled_natural_20_does_not_count():
    assert wolf_fight().roll("Wolf=20>Ana").do(Amend(1, cancel=True)).totals("Wolf") == tally()
    table = wolf_fight(enemies="last").roll("Wolf=20>Ana").do(Edit("Wolf", health=0)).next("Cy").next()
    assert table.totals("Wolf").twenties == 0


def test_one_die_at_several_targets_is_one_natural_20_until_all_are_amended():
    table = wolf_fight(0).roll().do(Strike("Ana, Bo", "Wolf", roll="20"))
    counts = [table.totals("Wolf").twenties, *(table.do(Amend(n, roll=3)).totals("Wolf").twenties for n in (1, 2))]
    assert counts == [1, 1, 0]


def test_a_roll_that_can_be_repeated_at_will_earns_no_natural_20():
    arena = D20TestFight().do(Check(Ability.WISDOM, "Ana", roll="20")).do(SavingThrow(Save.POISON, "Ana", roll="20"))
    assert arena.totals("Ana").twenties == 0
    arena.attack(roll="20")
    assert arena.totals("Ana").twenties == 1


def test_the_recap_tells_rounds_time_and_each_characters_numbers():
    table = wolf_fight(2).roll("Ana=20, Bo=2, Cy=2, Wolf=12>Ana, Wolf=12>Cy").next().do(Strike("Wolf"), "Ana")
    table.do(heal("Ana"), "Bo").do(ward("Cy"), "Cy").now = 3900
    assert {
        "The fight is over. 1 round in 1 hour 5 minutes. 0 of 1 enemies defeated; 3 of 3 players standing.",
        "Ana ♥♥♥♥ · dealt 2 · took 1 · regained 1 · 1 natural 20",
        "Bo ♥♥♥♥ · dealt 0 · took 0 · healed 1 as a healer",
        "Cy ♥♥♥♥ · dealt 0 · took 0 · stopped 1 hit",
    } < set(recap(table))


def test_the_gms_edits_and_a_rest_are_in_the_row():
    table = wolf_fight().do(Edit("Ana", health=3)).roll("Ana=2, Wolf=12>Ana").do(Edit("Ana", health=1))
    assert "Ana ♥♡♡♡ · dealt 0 · began at 3 · took 1 · adjusted by −1" in recap(table)
    arena = D20TestFight()
    arena.attack("Bo")
    arena.do(Remove("Orc, Imp")).do(Rest(RestLength.LONG))
    assert "Bo ▰▰▰▰▰▰ 10/10 · dealt 0 · took 4 · regained 4" in recap(arena)


@pytest.mark.parametrize("rounds_later", [0, 2])
def test_whoever_was_in_the_fight_has_a_row(rounds_later):
    table = wolf_fight(0).enemies("Rat", "Typo", attacks=0).do(Remove("Typo")).roll().do(Remove("Rat"))
    for _ in range(rounds_later):
        table.roll()
    said = recap(table)
    assert "0 of 2 enemies defeated" in said[0] and "Rat ♥♥♥♥ · left · dealt 0 · took 0" in said
    assert "Typo" not in "".join(said)


def test_an_enemy_who_slipped_out_of_sight_is_shown_as_last_seen():
    table = wolf_fight(0).roll("Ana=12").do(Strike("Wolf")).do(Edit("Wolf", hidden=True))
    table.do(Edit("Wolf", health=1, rename="Werewolf")).do(Strike("Ana", "Werewolf", roll="12"))
    said = recap(table)
    assert {"Wolf ♥♥♥♡ · when last seen · dealt 0 · took 1", "Something unseen dealt 1"} < set(said)
    assert "Werewolf" not in "".join(said) and "Werewolf ♥♡♡♡ · dealt 1" in table.said(gm=True)


def test_one_who_struck_unseen_has_a_row_without_a_name_and_one_who_never_came_has_none():
    table = wolf_fight(0).enemies("Spy", "Lurker", hidden=True).roll().do(Strike("Ana", "Spy", roll="20"))
    said = recap(table.do(Remove("Spy")).roll())
    assert "Something unseen dealt 2" in said and "0 of 1 enemies" in said[0] and "Spy" not in "".join(said)
    assert "Lurker" not in table.said(gm=True)


def test_what_was_done_to_someone_never_seen_counts_for_nobody():
    table = wolf_fight(0).enemies("Bat", hidden=True).players("Spy", hidden=True).roll("Ana=12")
    table.do(Strike("Spy", "Wolf", roll="20")).do(Strike("Bat", "Ana"))
    assert [table.totals(name) for name in ("Wolf", "Ana")] == [tally(), tally()]


def test_a_player_who_left_is_no_casualty():
    assert "2 of 2 players standing, and 1 left." in recap(wolf_fight(0).roll().do(Remove("Cy")))[0]


def test_the_recap_keeps_secrets():
    table = wolf_fight(0, enemy_health="words").do(Edit("Wolf", 873, 873)).enemies("Spy", hidden=True).roll("Ana=12")
    table.do(Strike("Wolf", damage="555")).do(End())
    assert not any(secret in table.said() for secret in ("Spy", "873", "555", "318"))
    assert "555" in table.said(gm=True)
