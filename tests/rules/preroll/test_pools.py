"""Pools such as mana, and the limits that an enemy keeps to."""

import pytest
from msgspec.structs import replace

from bot.rules.core.interfaces import Panel
from bot.rules.moves.actions import Use
from bot.rules.moves.add_combatants import Add, spec_of
from bot.rules.moves.carry_over import with_carried_state
from bot.rules.moves.edit_combatants import Edit
from bot.rules.preroll import resources
from bot.rules.preroll.amendments import Amend
from bot.text.registry import badge
from tests.support.invariants import check_fold
from tests.support.preroll_moves import ward
from tests.support.scripted_fight import ScriptedFight

MAGES = """Based on: Terath
Pool Mana: 5
Pool Rage: 3, starts at 0, regain 2 a round
Role Adept: Mana 8
Role Novice: Mana 2
Bolt (costs 3 Mana, 2 targets):
1-9: miss
10+: deal 2
Focus (free):
any: regain 4 Mana, lose 1 Rage
Breath (only Adept, everyone, every 2 rounds):
any: deal 1
"""


def fight(book=MAGES, **settings):
    return ScriptedFight(book=book, **settings).players("Ana", "Bo").enemies("Ogre", attacks=0, health=20)


def pools(table, name):
    return {each.name: each.left for each in resources.levels(table.fight, table[name])}


def edit(name, **sheet):
    return Edit(name, sheet=sheet)


def test_a_cost_is_paid_even_for_a_miss_and_too_little_is_refused():
    table = fight().roll("Ana=3").do(Use("Bolt", "Ogre"), "Ana")
    assert pools(table, "Ana")["Mana"] == 2
    assert "Costs 3 Mana (2 Mana left)." in table.said()
    table.roll("Ana=15").refuses(Use("Bolt", "Ogre"), "Bolt costs 3 Mana, and Ana has 2.", "Ana")
    assert "Bolt: needs 3 Mana" in table.card()
    assert "Mana 2/5 · Rage 3/3" in table.card()


def test_a_pool_stays_between_0_and_its_maximum():
    table = fight()
    assert pools(table, "Ana") == {"Mana": 5, "Rage": 0}
    assert pools(table.roll(), "Ana") == {"Mana": 5, "Rage": 2}
    table.do(edit("Ana", pools="mana 3, Rage=0")).do(Use("Focus"), "Ana")
    assert pools(table, "Ana") == {"Mana": 5, "Rage": 0}
    assert "regains 2 Mana" in table.said()
    assert pools(table.roll().roll(), "Ana")["Rage"] == 3


@pytest.mark.parametrize(("left", "role", "now"), [(5, "Adept", 8), (4, "Adept", 4), (4, "Novice", 2), (0, "Adept", 0)])
def test_a_new_maximum_fills_a_pool_as_it_would_health(left, role, now):
    table = fight().roll().do(edit("Ana", pools=f"Mana={left}")).do(edit("Ana", role=role))
    assert pools(table, "Ana") == {"Mana": now, "Rage": 2}
    check_fold(table)


@pytest.mark.parametrize(
    ("who", "typed", "words"),
    [
        ("Ana", "Mana=6", "up to 5 Mana"),
        ("Ana", "Mana=-1", "not -1"),
        ("Ana", "Faith=1", "This fight has Mana and Rage"),
        ("Ana", "3", "Write it like Mana=3"),
        ("Ogre", "Mana=1", "Ogre has no Mana"),
    ],
)
def test_a_wrong_amount_is_refused(who, typed, words):
    fight().refuses(edit(who, pools=typed), words)


def test_there_are_no_pools_under_teraths_rules():
    fight(None).refuses(edit("Ana", pools="Mana=1"), "no pools")


def test_an_amendment_refunds_the_cost_and_names_an_action_that_it_leaves_unpaid():
    table = (
        fight().roll("Ana=15").do(edit("Ana", pools="Mana=0")).do(Use("Focus"), "Ana").do(Use("Bolt", "Ogre"), "Ana")
    )
    assert pools(table, "Ana")["Mana"] == 1
    table.do(Amend(actor="Ana", cancel=True, point=True))
    assert pools(table, "Ana")["Mana"] == 0
    assert "costs more than Ana had left" in table.said(gm=True)
    assert pools(table.do(edit("Ana", pools="Mana=5")).do(Amend(actor="Ana", cancel=True)), "Ana")["Mana"] == 5


def test_the_menu_gives_the_cost():
    table = fight().roll("Ana=15")
    assert any("costs 3 Mana" in label.outcome for _, label in table.choices("Ana", Panel.ACT)["use"])


def test_pools_carry_over_within_the_new_maximum():
    old = fight().roll().do(edit("Ana", pools="Mana=4"))
    spec = with_carried_state(spec_of(old.rules, old.fight, old["Ana"]), old.rules, old.fight, old["Ana"])
    assert pools(ScriptedFight(book=MAGES).do(Add([spec])), "Ana") == {"Mana": 4, "Rage": 2}
    novice = replace(spec, sheet={"role": "Novice"})
    assert pools(ScriptedFight(book=MAGES).do(Add([novice])), "Ana")["Mana"] == 2


def test_an_enemy_pays_once_for_all_its_targets_and_only_from_a_role():
    table = fight().roll().refuses(Use("Bolt", "Ana", "Ogre"), "Ogre has 0")
    table.dice = [15]
    table.do(edit("Ogre", role="Adept")).do(Use("Bolt", "Ana, Bo", "Ogre"))
    assert pools(table, "Ogre") == {"Mana": 5}
    assert pools(table.do(ward("Bo"), "Bo").do(Amend(1, cancel=True)), "Ogre") == {"Mana": 5}
    assert pools(table.do(Amend(2, cancel=True)), "Ogre") == {"Mana": 8}


def test_an_enemy_waits_for_its_table_and_the_gms_card_says_so():
    table = fight().do(edit("Ogre", role="Adept")).do(Edit("Ogre", attacks=1)).roll("Ogre=2>Ana")
    assert "Bolt: ready · Breath: ready" in table.card()
    table.do(Use("Breath", None, "Ogre")).roll("Ogre=2>Ana")
    assert "Breath: back in round 3" in table.card()
    table.refuses(Use("Breath", None, "Ogre"), "again in round 3").roll("Ogre=2>Ana").do(Use("Breath", None, "Ogre"))
    assert table.health("Ana") == (2,)


def test_an_enemys_pools_are_as_secret_as_its_health():
    table = fight(enemy_health="words").do(edit("Ogre", role="Adept")).do(Edit("Ogre", attacks=1)).roll("Ogre=2>Ana")
    assert "Breath" not in table.card()
    assert "Mana" not in table.do(edit("Ogre", pools="Mana=3")).said()
    for gm, shown in ((False, False), (True, True)):
        view = table.view(gm)
        assert ("Mana 3/8" in [badge(each, view) for each in view.badges(table["Ogre"].id)]) is shown


def test_enemies_with_the_same_tables_share_a_line():
    table = (
        fight().enemies("Imp", count=9, sheet={"role": "Adept"}).do(Edit("Ana, Bo", max_health=99, health=99)).roll()
    )
    assert table.card().count("Breath: ready") == 1
