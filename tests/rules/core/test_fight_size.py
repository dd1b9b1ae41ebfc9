"""The limits on a fight as a whole."""

import pytest

from bot.rules.core import limits
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.interfaces import Panel
from bot.rules.core.state import Side
from bot.rules.moves.actions import Strike
from bot.rules.moves.add_combatants import Add, JoinFight
from bot.rules.moves.edit_combatants import Edit, Remove
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.state import GuardKind, Payment
from tests.support.scripted_fight import ScriptedFight


@pytest.fixture
def full():
    return ScriptedFight().players("Ana").enemies("Rat", count=30, attacks=20)


def test_attacks_are_refused_as_they_are_added_edited_or_revealed(full):
    full.refuses(Add([CombatantSpec("Wolf")]), "up to 600 attacks a round, and that would make 601")
    full.enemies("Wolf", attacks=0).enemies("Bat", hidden=True).enemies("Imp", hidden=True)
    full.refuses(Edit("Wolf", attacks=1), "up to 600").refuses(Edit("Bat", hidden=False), "up to 600")
    full.do(Edit("Rat 1", health=0)).do(Edit("Bat", hidden=False)).refuses(Edit("Rat 1", health=1), "up to 600")


def test_under_d20_both_sides_attacks_count():
    table = ScriptedFight("d20").enemies("Rat", count=30, attacks=20)
    table.refuses(JoinFight("Ana", "Ana"), "up to 600", by=7)


def test_extra_attacks_have_a_limit_too(full):
    full.do(Add([CombatantSpec("Guard", Side.PLAYERS, count=150)])).roll().do(Strike("Guard", "Rat 1"))
    full.refuses(Strike("Ana", "Rat 1"), "up to 750 attacks").roll().do(Strike("Ana", "Rat 1"))


def test_those_who_left_count_until_the_next_roll():
    table = ScriptedFight().players("Ana")
    for _ in range(2):
        table.enemies("Rat", count=499).do(Remove("Rat"))
    table.refuses(Add([CombatantSpec("Rat", count=2)]), "up to 1,000 combatants").roll().enemies("Rat", count=2)


def test_traits_count_for_each_who_has_them():
    kinds = ", ".join(f"{number:032}" for number in range(limits.TRAITS))
    ScriptedFight().enemies("Rat", count=100).refuses(Edit("Rat", weak=kinds), "too much text for one fight")


def test_a_player_takes_only_so_many_seats_by_joining_or_claiming():
    table = ScriptedFight().do(Add([CombatantSpec("Spare", Side.PLAYERS)]))
    for number in range(limits.SEATS):
        table.do(JoinFight(f"Twin {number}", "Ana"), by=7)
    table.refuses(JoinFight("More", "Ana"), "up to 10 characters", by=7).refuses(
        JoinFight("Spare", "Ana"), "up to 10", by=7
    )
    table.do(Add([CombatantSpec("Gift", owner=7)])).do(JoinFight("Bo", "Bo"), by=8)


def test_only_so_many_stand_ready_for_one_character():
    table = ScriptedFight().players(*(f"Hero {number}" for number in range(1, limits.READIED + 2)))
    for who in range(2, limits.READIED + 2):
        table.do(Protect(GuardKind.WARD, Payment.READY, 1, actor=who))
    table.refuses(Protect(GuardKind.WARD, Payment.READY, 1, actor=1), "30 Defense Points are already")
    table.do(Protect(GuardKind.DEFEND, Payment.READY, 1, actor=2))
    assert "1" not in [offer.key for offer, _ in table.choices("Hero 1", Panel.REACT)["ready-ward"]]


def test_a_list_has_a_limit(full):
    full.do(Edit("Rat," * 999, health=1)).refuses(Edit("Rat," * 1400, health=1), "up to 1,000 items")
