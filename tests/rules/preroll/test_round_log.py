"""Corrections that reach further than one attack's damage, and cues that wait for guards."""

from copy import copy

import pytest

from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.interfaces import Panel
from bot.rules.core.state import Side, State
from bot.rules.moves.actions import Strike
from bot.rules.moves.add_combatants import Add
from bot.rules.moves.edit_combatants import Edit
from bot.rules.preroll.action_moves import Heal
from bot.rules.preroll.amendments import Amend
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.state import GuardKind, Payment
from bot.rules.preroll.table_lookup import terath_text
from bot.rules.rulebooks.reader import read
from bot.rules.scenes.cues import AddCue
from bot.rules.scenes.gm_effects import AddEffect, DealDamage
from tests.support.preroll_moves import defend
from tests.support.scripted_fight import ScriptedFight

FUMBLES = "Attack:\n1-4: take 1\n5-9: miss\n10+: deal 1"


def ward(target, by, how=Payment.POINT, attack=None):
    return Protect(GuardKind.WARD, how, target, attack, by)


def test_a_late_ward_that_fails_ignores_an_immunity_given_since():
    table = ScriptedFight().players("Ana", "Bo").enemies("Wolf", type="fire").roll("Bo=4, Wolf=19>Ana")
    assert table.do(Edit("Ana", immune="fire")).do(ward("Ana", "Bo", Payment.ACTION)).health("Ana") == (3,)


def weakening_wolf():
    table = ScriptedFight(book=FUMBLES).players("Ana", "Bo").enemies("Wolf", sheet={"inflicts": "Weak: -4 on rolls"})
    return table.roll("Ana=8, Bo=12, Wolf=7>Ana").next()


def test_an_amendment_plays_the_fumble_that_it_causes_and_takes_it_back():
    table = weakening_wolf().do(Amend(1, roll=15))
    assert table.health("Ana") == (2,) and "Ana fumbles!" in table.said()
    assert table.do(Amend(1, roll=7)).health("Ana") == (4,) and not table["Ana"].acted


def test_an_action_that_was_taken_stands_in_place_of_a_new_fumble():
    table = weakening_wolf().do(Strike("Wolf", "Ana")).do(Amend(1, roll=15))
    assert table.health("Ana") == (3,) and not table["Ana"].fumbled


def test_a_cancelled_fumble_stays_cancelled_through_later_corrections():
    table = weakening_wolf().do(Amend(1, roll=15)).do(Amend(actor="Ana", cancel=True))
    assert table.do(Amend(1, roll=16)).health("Ana") == (3,) and not table["Ana"].acted


def test_someone_revealed_during_a_shared_turn_fumbles():
    table = ScriptedFight(book=FUMBLES, order="free").players("Kael").players("Fang", hidden=True)
    table.enemies("Wolf", attacks=0).roll("Kael=12, Fang=1")
    assert table.do(Edit("Fang", hidden=False)).health("Fang") == (3,)


def test_an_unrelated_amendment_refunds_no_heal_that_a_later_guard_made_needless():
    table = ScriptedFight().players("Ana", "Bo", "Cy").enemies("Wolf", attacks=2).roll("Wolf=15>Ana, Wolf=3>Cy")
    table.do(Heal(Payment.POINT, "Ana", "Bo")).do(ward("Ana", "Ana")).do(Amend(2, roll=4))
    assert (table["Bo"].points, table["Ana"].points, table["Ana"].health) == (0, 0, 4)


def test_an_attack_can_be_amended_to_someone_who_joined_later():
    table = ScriptedFight().players("Ana").enemies("Wolf").roll("Wolf=15>Ana").players("Bo")
    assert table.do(Amend(1, "Bo")).health("Ana", "Bo") == (4, 3)


def test_the_roll_list_counts_a_readied_point_and_warns_of_a_fall():
    table = ScriptedFight(enemies="mixed").enemies("Wolf", attacks=2).players("Ana", "Bo").players("Cy", health=1)
    said = table.do(ward("Ana", "Bo", Payment.READY)).roll("Cy=14, Wolf=15>Ana, Wolf=15>Cy").said()
    assert "halved by Bo = 7: will miss" in said
    assert "will be down by their turn" in said


@pytest.mark.parametrize(("enemy_health", "warned"), [("shown", False), ("words", True)])
def test_a_projection_does_not_give_away_that_a_poison_will_fell_an_enemy(enemy_health, warned):
    table = ScriptedFight(enemy_health=enemy_health).players("Ana", health=1).enemies("Wolf", health=1)
    table.do(AddEffect("Wolf", "Venom", "take 1 a round")).roll("Wolf=15>Ana")
    assert ("will be down by their turn" in table.said()) is warned


def test_several_attacks_are_guarded_in_two_steps():
    table = ScriptedFight().players("Ana", "Bo").enemies("Wolf", attacks=2).roll("Wolf=15>Bo, Wolf=12>Ana")
    first = table.choices("Ana", Panel.REACT)["guard"]
    assert [label.name for _, label in first] == ["Wolf → you (attack 2)", "Wolf → Bo (attack 1)"]
    [menu] = table.view().menus(table["Ana"].id, Panel.REACT, first[1][0].key)
    assert [offer.move.manner for offer in menu.offers] == [GuardKind.DEFEND, GuardKind.WARD]
    only = table.do(ward("Bo", "Bo")).choices("Ana", Panel.REACT)["guard"]
    assert [label.name for _, label in only] == ["Ward yourself (attack 2, Wolf)"]


def escort(**settings):
    table = ScriptedFight(**settings).players("Ana").enemies("Wolf")
    table.do(Add([CombatantSpec("Envoy", Side.PLAYERS, health=1, bystander=True)]))
    return table.do(AddCue("Envoy falls", "Ana takes 2"))


def test_a_cue_waits_for_the_turns_end_and_is_dropped_if_the_hit_is_blocked():
    table = escort().roll("Wolf=15>Envoy")
    assert table.health("Envoy", "Ana") == (0, 4)
    assert table.do(ward("Envoy", "Ana")).next().health("Envoy", "Ana") == (1, 4) and table.fight.cues


def test_a_cue_that_has_fired_closes_the_hits_that_set_it_off():
    table = escort().roll("Wolf=15>Envoy").next()
    assert table.health("Ana") == (2,)
    table.refuses(ward("Envoy", "Ana"), "Attack 1")


def test_between_rounds_a_cue_waits_for_the_next_roll():
    table = escort().roll("Wolf=3>Ana").next().next().do(Strike("Envoy", "Wolf", roll="15"))
    assert (table.fight.turn, table.health("Ana")) == (None, (4,))
    assert table.roll("Wolf=3>Ana").health("Ana") == (2,)


def test_a_hit_that_downs_whoever_is_up_can_be_blocked_before_its_cue_fires():
    table = escort().players("Bo", "Cy").do(Edit("Ana", health=1)).do(AddCue("Ana falls", "Cy takes 1"))
    table.roll("Wolf=3>Ana").next().do(Strike("Ana", "Wolf", roll="15"))
    assert (table.turn, table.health("Ana", "Cy")) == ("Bo", (0, 4))
    assert copy(table).next().health("Cy") == (3,)
    assert table.do(ward("Ana", "Bo")).next().health("Ana", "Cy") == (1, 4)


def test_a_hit_that_is_moved_in_a_later_turn_holds_its_cue_back_in_that_turn():
    table = escort().roll("Wolf=15>Ana").next().do(Amend(1, target="Envoy"))
    assert table.health("Envoy", "Ana") == (0, 4) and table.next().health("Ana") == (2,)
    table = escort().players("Bo", health=1).do(AddCue("Bo falls", "Ana takes 1")).roll("Bo=2, Wolf=19>Ana").next()
    assert table.do(defend("Ana", "action"), "Bo").health("Ana", "Bo") == (4, 0)
    assert table.next().health("Ana") == (3,)


def test_a_cue_that_the_gm_sets_off_fires_at_once():
    assert escort().roll("Wolf=15>Ana").do(DealDamage("Envoy", "1")).health("Ana") == (1,)


@pytest.mark.parametrize("crit", ["extra", "double"])
def test_teraths_text_saved_as_a_rulebook_plays_like_the_default(crit):
    def play(book):
        table = ScriptedFight(crit=crit)
        table.fight.book = book or table.fight.book
        table.players("Ana", health=2).players("Bo").enemies("Wolf", health=9, weak="all")
        table.do(Edit("Ana", type="fire")).roll("Ana=20, Bo=10, Wolf=20>Ana").next()
        assert table.do(Heal(Payment.ACTION, "Ana", "Bo"))["Ana"].state is State.WAKING
        return table.roll("Ana=20, Wolf=9>Bo").next().do(Strike("Wolf", "Ana")).health("Ana", "Bo", "Wolf")

    assert play(read(terath_text(10, 10))) == play(None) == (1, 4, {"extra": 6, "double": 5}[crit])


@pytest.mark.parametrize("number", range(1, 21))
def test_teraths_text_reads_with_any_settings(number):
    assert [table.rows[-1].total.low for table in read(terath_text(number, number)).tables] == [number, number]
