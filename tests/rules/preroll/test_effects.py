"""Effects under the pre-roll rules: what they do, how long they last, and taking them back."""

import pytest

from bot.rules.core import limits
from bot.rules.core.interfaces import Panel
from bot.rules.core.state import AttackResult
from bot.rules.moves.actions import Strike, Use
from bot.rules.moves.edit_combatants import Edit
from bot.rules.preroll.amendments import Amend
from bot.rules.scenes.gm_effects import AddEffect, RemoveEffect
from bot.text.registry import lines_of
from tests.rules.preroll.test_tables import PLAIN, fight, sheet
from tests.support.preroll_moves import defend, heal, ward
from tests.support.scripted_fight import GM, ScriptedFight


def with_effect(parts, attacks=0, **settings):
    """Ana can put it on an enemy, an ally or herself, for free."""
    tables = "".join(
        f"{name} (free):\nany: {verb} It\n" for name, verb in (("Hex", "inflict"), ("Gift", "grant"), ("Own", "gain"))
    )
    book = f"Based on: Terath\nHealth: 10\nDamage: 3\n{tables}Slay (free):\nany: defeat\nEffect It: {parts}"
    return fight(book, attacks=attacks, **settings)


def venom(parts, attacks=1, **settings):
    table = ScriptedFight(**settings).players("Ana", "Bo", "Cy")
    return table.enemies("Spider", attacks=attacks, sheet={"inflicts": f"Venom: {parts}"})


@pytest.mark.parametrize(
    ("parts", "left"),
    [
        ("takes +2", 15),
        ("takes -9", 20),
        ("weak to fire", 16),
        ("resists fire, absorbs 1", 19),
        ("immune to fire, takes +5", 20),
        ("untouchable", 20),
    ],
)
def test_what_an_effect_makes_of_damage(parts, left):
    table = with_effect(parts).roll("Ana=15").do(Use("Hex", "Ogre"), "Ana")
    assert table.do(Strike("Ogre", type="fire"), "Ana")["Ogre"].health == left


@pytest.mark.parametrize(("parts", "left"), [("absorbs 99", 0), ("untouchable", 20)])
def test_defeat_passes_shields_but_not_the_untouchable(parts, left):
    table = with_effect(parts).roll().do(Use("Hex", "Ogre"), "Ana").do(Use("Slay", "Ogre"), "Ana")
    assert table["Ogre"].health == left


def test_a_damage_of_0_stays_0_and_a_mishap_knows_no_traits():
    table = fight("Health: 10\nAttack:\nany: deal 0, take 2\nRole Big: deals +2, takes -1").do(sheet("Ana", role="Big"))
    assert table.do(Edit("Ana", immune="all")).roll().do(Strike("Ogre"), "Ana").health("Ana", "Ogre") == (9, 20)


def test_a_shield_ends_when_it_is_used_up():
    table = with_effect("absorbs 4").roll("Ana=15, Bo=15").do(Use("Hex", "Ogre"), "Ana").do(Strike("Ogre"), "Ana")
    assert table["Ogre"].effects[0].shield == 1
    assert table.next().do(Strike("Ogre"), "Bo")["Ogre"].health == 18 and table.effects("Ogre") == []


def test_rounds_do_not_count_a_turn_under_way_and_a_gift_counts_from_the_next_round():
    table = with_effect("heal 1 a round, 1 round").do(Edit("players", health=5)).roll()
    table.do(Use("Own"), "Ana").do(Use("Gift", "Bo"), "Ana").next().next()
    assert table.health("Ana", "Bo") == (5, 6) and table.effects("Ana") == table.effects("Bo") == ["It"]
    table.roll().next().next()
    assert table.health("Ana", "Bo") == (6, 7) and table.effects("Ana") == table.effects("Bo") == []


def test_a_turn_starts_only_once_a_round_however_it_is_reached():
    table = venom("take 1 a round, 2 rounds").roll("Spider=12>Ana").next("Cy").next("Ana").next("Ana")
    assert table["Ana"].health == 2 and table["Ana"].effects[0].left == 1


def test_whoever_a_poison_fells_is_passed_over_and_the_downed_are_spared():
    table = venom("take 3 a round").roll("Spider=12>Ana").next()
    assert table.turn == "Bo" and table["Ana"].health == 0
    assert "Venom" not in table.roll("Spider=2>Bo").next().said()


def test_the_same_effect_starts_afresh():
    table = venom("-1 on rolls, 2 rounds").roll("Spider=12>Ana").roll("Spider=12>Ana")
    assert [borne.left for borne in table["Ana"].effects] == [2]


def test_no_action_costs_the_turn_and_bars_guards():
    table = venom("no action, 1 round").roll("Ana=15, Spider=12>Ana").refuses(ward("Ana"), "while Venom lasts", "Ana")
    assert table.next().turn == "Bo" and "Ana loses this turn" in table.said()
    table.refuses(Strike("Spider"), "cost Ana this round's turn", "Ana")
    table.do(ward("Ana"), "Bo").do(Strike("Spider"), "Ana")
    assert table.health("Ana", "Spider") == (4, 3)


def test_a_stunned_enemys_attacks_are_cancelled():
    table = (
        with_effect("no action, 1 round", attacks=1, enemies="last").roll("Ogre=15>Ana").do(Use("Hex", "Ogre"), "Ana")
    )
    assert table.next().next()[1].result is AttackResult.CANCELLED and table.effects("Ogre") == []


def test_a_barred_heal_is_barred_for_the_point_too():
    table = venom("no Heal").roll("Ana=15, Spider=12>Ana").next()
    table.refuses(heal("Ana", "action"), "cannot use Heal", "Ana").refuses(heal("Ana"), "cannot use Heal", "Ana")


def test_attacks_count_from_the_next_roll():
    table = with_effect("attacks +2", attacks=1, enemies="last").roll().do(Use("Hex", "Ogre"), "Ana")
    assert len(table.fight.attacks) == 1 and len(table.roll().fight.attacks) == 3


def test_next_roll_waits_for_a_roll_that_it_changes():
    table = with_effect("+5 on attack, next roll").do(Edit("Bo", health=1)).roll("Ana=12").do(Use("Own"), "Ana")
    assert table.do(Use("Slay", "Ogre"), "Ana").do(heal("Bo", "action"), "Ana").effects("Ana") == ["It"]
    table.do(Edit("Ogre", health=20)).roll("Ana=5").do(Strike("Ogre"), "Ana")
    assert table["Ogre"].health == 17 and table.effects("Ana") == []


def test_a_late_guard_takes_back_the_poison_and_its_sting():
    table = venom("take 3 a round").roll("Spider=12>Ana").next()
    assert table["Ana"].health == 0 and "can still block" in table.said()
    table.do(ward("Ana"), "Ana")
    assert table["Ana"].health == 4 and table.effects("Ana") == [] and table.totals("Ana").taken == 0
    assert "effects are gone" in table.said() and "is back up" in table.said()


def test_a_late_guard_works_the_later_hits_out_afresh():
    table = venom("takes +1", attacks=2).roll("Spider=12>Ana, Spider=12>Ana")
    assert table["Ana"].health == 1
    table.do(ward("Ana", attack=1), "Bo")
    assert (table["Ana"].health, table[2].damage, table.effects("Ana")) == (3, 1, ["Venom"])


def test_a_defender_takes_the_effect_with_the_hit():
    table = venom("-1 on rolls").roll("Bo=2, Spider=18>Ana").do(defend("Ana", "action"), "Bo")
    assert (table.effects("Ana"), table.effects("Bo"), table.health("Ana", "Bo")) == ([], ["Venom"], (4, 3))


def test_a_stopped_hit_gives_its_part_of_a_shield_to_the_next():
    table = with_effect("absorbs 4", attacks=2, enemies="last").roll("Ogre=12>Ana, Ogre=12>Ana")
    assert table.do(Use("Own"), "Ana").next().next()["Ana"].health == 8
    assert table.do(ward("Ana", attack=1), "Bo")["Ana"].health == 10 and table["Ana"].effects[0].shield == 1
    assert table.do(Amend(2, cancel=True))["Ana"].effects[0].shield == 4


def test_an_amendment_that_makes_a_hit_brings_its_effect_back_in_time():
    table = venom("take 1 a round, 1 round").roll("Spider=5>Ana").next().next().do(Amend(1, roll=15))
    assert table["Ana"].health == 2 and table.effects("Ana") == []


def test_one_effect_too_many_is_told_of_and_left_off():
    table = ScriptedFight(health=50).players("Ana")
    for number in range(limits.EFFECTS + 1):
        table.enemies(f"Imp {number + 1}", sheet={"inflicts": f"Mark {'x' * (number + 1)}:"})
    table.roll("; ".join(f"Imp {number + 1}=15" for number in range(limits.EFFECTS + 1)))
    assert len(table["Ana"].effects) == limits.EFFECTS and "too many effects" in table.said()


def test_the_card_shows_an_effect_with_what_it_does_and_how_long_it_lasts():
    table = venom("take 1 a round, -2 on attack, 2 rounds").roll("Ana=11, Spider=12>Ana").next()
    assert "Venom: −2 on attack, takes 1 a round, 2 rounds left" in table.card()
    assert "− 2 = 9: a miss." in table.card()


def test_what_is_foretold_of_an_attack_knows_that_a_shield_will_have_worn_off():
    table = with_effect("absorbs 5, 1 round", attacks=1, enemies="last").roll("Ogre=2>Ana").do(Use("Own"), "Ana")
    table.roll("Ogre=15>Ana")
    assert "will hit for 3" in table.said() and "will hit you for 3" in table.card()
    assert table.next().next()["Ana"].health == 7


def test_an_attacker_that_a_poison_will_kill_is_not_said_to_hit():
    table = with_effect("take 99 a round", attacks=1, enemies="last").roll("Ogre=15>Bo").do(Use("Hex", "Ogre"), "Ana")
    assert "will not happen" in table.next().card()
    assert table.next()["Bo"].health == 10 and table.totals("Ana").dealt == 20


def test_the_roll_list_knows_what_the_enemies_hits_will_do_to_a_roll():
    assert "Ana 12 − 5 = 7: miss" in venom("-5 on rolls").roll("Ana=12, Spider=15>Ana").said()
    assert "will be down by their turn" in venom("take 3 a round").roll("Ana=12, Spider=15>Ana").said()
    assert "loses the turn to Venom" in venom("no action").roll("Ana=12, Spider=15>Ana").said()


def test_the_board_keeps_the_total_that_was_used():
    table = with_effect("+5 on rolls, next roll").roll("Ana=6").do(Use("Own"), "Ana").do(Strike("Ogre"), "Ana")
    assert table.view().badges(table["Ana"].id)[0].roll == 11 and "which came to 11" in table.card()


def after_her_turn(parts, roll=12):
    table = fight("Based on: Terath\nDamage: 3").do(AddEffect("Ana", "Weary", f"{parts}, 1 round"))
    assert table.roll(f"Ana={roll}").next().effects("Ana") == []
    return table


@pytest.mark.parametrize(("parts", "left"), [("-5 on attack", 20), ("deals -2", 19), ("deals +2", 17)])
def test_a_penalty_is_not_shed_by_acting_after_the_turn(parts, left):
    table = after_her_turn(parts).do(Strike("Ogre"), "Ana")
    assert table["Ogre"].health == left
    assert table.roll("Ana=12").do(Strike("Ogre"), "Ana")["Ogre"].health == left - 3


def test_nor_is_a_bar_and_the_panel_says_why():
    table = after_her_turn("no Attack").refuses(Strike("Ogre"), "Weary", "Ana")
    sight = table.view()
    said = [line.text for line in lines_of(sight.standing(table["Ana"].id, Panel.ACT), sight)]
    assert any("Weary: ended, but it still counts" in each for each in said)
    assert any("Attack is prevented by Weary" in each for each in said)


def test_a_penalty_that_has_worn_off_and_is_put_on_again_counts_once():
    table = after_her_turn("deals -1").do(AddEffect("Ana", "Weary", "deals -1"))
    assert table.do(Strike("Ogre"), "Ana")["Ogre"].health == 18


DAZING = """Health: 10
Guards: yes
Enemies: first
Attack:
1-2: take 2
3-9: miss
10+: deal 1
Enemy attack:
1-9: miss
10+: deal 1, inflict Dazed
Effect Dazed: -9 on rolls"""


@pytest.mark.parametrize(("move", "by"), [(ward("Ana"), "Bo"), (Amend(attack=1, roll="3"), GM)])
def test_a_fumble_comes_off_with_the_hit_that_caused_it(move, by):
    table = fight(DAZING, attacks=1).roll("Ana=11, Bo=5, Ogre=12>Ana").next()
    assert table["Ana"].health == 7
    table.refuses(Strike("Ogre"), "has fumbled", "Ana")
    assert "Ana's fumble is undone" in table.do(move, by).said() and "gets their action back" in table.said()
    assert table.do(Strike("Ogre"), "Ana").health("Ana", "Ogre") == (10, 19)


def test_a_roll_that_is_still_a_fumble_stays_one():
    table = fight(DAZING, attacks=1).roll("Ana=2, Bo=5, Ogre=12>Ana").next().do(ward("Ana"), "Bo")
    assert table["Ana"].health == 8 and table["Ana"].acted


def test_an_enemy_that_a_late_guard_fells_loses_its_later_attacks():
    book = PLAIN + "Guards: yes\nEnemies: first\nEnemy attack:\n1-6: take 30\n7-9: miss\n10+: deal 1"
    table = fight(book, attacks=2).roll("Ogre=12>Ana, Ogre=15>Bo")
    assert table.health("Ana", "Bo") == (9, 9)
    assert "the attacker is down" in table.do(ward("Ana"), "Bo").said()
    assert table.health("Ana", "Bo", "Ogre") == (10, 10, 0) and table[2].result is AttackResult.CANCELLED


def test_the_channel_is_told_that_a_penalty_lingers_and_the_gm_can_lift_it():
    table = after_her_turn("-5 on attack")
    assert "still counts for a late action" in table.said()
    assert "Ana loses Weary" in table.do(RemoveEffect("Ana", "Weary")).said()
    assert table.do(Strike("Ogre"), "Ana")["Ogre"].health == 17
    table.do(AddEffect("Bo", "Weary", "-1 on rolls, 1 round")).roll().next().do(Strike("Ogre"), "Bo")
    assert "wears off Bo" in table.next().said() and "still counts" not in table.said()


def test_a_menu_does_not_tell_which_secret_shield_would_break():
    table = fight(PLAIN, "Imp", "Elf", enemy_health="words")
    table.do(AddEffect("Imp", "Shell", "absorbs 1")).do(AddEffect("Elf", "Shell", "absorbs 5")).roll("Ana=15")
    assert len({label.outcome for _, label in table.choices("Ana", Panel.ACT)["attack"]}) == 1


def test_an_amendment_tells_neither_a_secret_bonus_nor_a_hidden_target():
    table = fight(PLAIN, attacks=2, enemy_health="words").players("Shade", hidden=True).do(sheet("Ogre", bonus="4"))
    table.roll("Ogre=12>Ana, Ogre=13>Shade")
    assert "It was 16 at Ana" in table.do(Amend(attack=1, target="Bo")).said()
    assert "It was" not in table.do(Amend(attack=2, target="Bo")).said() and "at Shade" in table.said(gm=True)
