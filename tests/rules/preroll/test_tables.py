"""Characters' actions on a rulebook's tables."""

from collections import Counter

import pytest

from bot.rules.core.interfaces import Panel
from bot.rules.core.state import State
from bot.rules.moves.actions import Act, Strike, Use
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.encounter import ChangeSettings
from bot.rules.moves.rounds import DraftRound, RollRound
from bot.rules.moves.turns import MarkAway
from bot.rules.outcomes import seeded_dice
from bot.rules.preroll.amendments import Amend
from tests.support.preroll_moves import heal, ward
from tests.support.scripted_fight import ScriptedFight

PLAIN = "Health: 10\nAttack:\n1-9: miss\n10+: deal 1\n"
CLUMSY = 'Health: 10\nGuards: yes\nAttack:\n1-2: take 2 "Ouch"\n3-9: miss\n10+: deal 1\n'


def fight(book, *enemies, attacks=0, **settings):
    return (
        ScriptedFight(book=book, **settings)
        .players("Ana", "Bo")
        .enemies(*enemies or ["Ogre"], attacks=attacks, health=20)
    )


def sheet(name, **fields):
    return Edit(name, sheet=fields)


@pytest.mark.parametrize(
    ("roll", "bonus", "left"), [(1, 30, 20), (2, -5, 19), (10, 0, 19), (10, 1, 18), (19, 9, 17), (20, -15, 15)]
)
def test_rows_read_the_total_and_a_natural_row_the_die(roll, bonus, left):
    book = "Attack:\nnatural 1: miss\nnatural 20: deal 5\n1-10: deal 1\n11-19: deal 2\n20: deal 3"
    table = fight(book).do(sheet("Ana", bonus=str(bonus))).roll(f"Ana={roll}").do(Strike("Ogre"), "Ana")
    assert table["Ogre"].health == left


def test_the_bonus_the_stat_and_the_roles_add_up_and_the_card_shows_the_sum():
    book = PLAIN + "Bolt (adds magic):\n1-15: miss\n16+: deal the roll\nRole Mage: +2 on magic\nRole Old: -1 on rolls"
    table = fight(book).do(sheet("Ana", bonus="1", stats="magic=3, attack=9", role="Mage, Old")).roll("Ana=11")
    assert "You rolled 11 + 9 = 20: deal 1." in table.card()
    assert "Bolt 11 + 5 = 16: deal 16" in table.card()
    assert table.do(Use("bolt", "Ogre"), "Ana")["Ogre"].health == 4


def test_the_sheet_beats_the_role_and_the_role_the_rulebook():
    book = "Damage: 2\nAttack:\nany: deal damage x2\nRole Brute: damage 3, health 9\nRole Giant: damage 4, health 12"
    table = fight(book).players("Cy", sheet={"role": "Giant, Brute"}).players("Di", health=5, sheet={"role": "Giant"})
    table.do(sheet("Di", damage="1")).roll()
    for name, left in (("Ana", 16), ("Cy", 10), ("Di", 8)):
        assert table.next(name).do(Strike("Ogre"), name)["Ogre"].health == left
    assert table.health("Ana", "Cy", "Di") == (4, 9, 5)


def test_a_new_role_sets_the_maximum_health_and_keeps_the_wounds():
    table = fight(PLAIN + "Role Tank: health 14\nRole Scout: +1 on attack").do(Edit("Bo", health=3))
    table.do(sheet("Ana, Bo", role="tank"))
    assert [(table[n].health, table[n].max_health) for n in ("Ana", "Bo")] == [(14, 14), (3, 14)]
    assert table.do(sheet("Ana", role="Scout"))["Ana"].max_health == 10
    assert table.do(Edit("Ana", health=12, sheet={"role": "Tank"}))["Ana"].vitals.health == 12
    table.refuses(sheet("Ana", role="Tnak"), "Pick Tank")


def test_an_edit_changes_only_the_stats_that_it_names():
    table = (
        fight(PLAIN)
        .do(sheet("Ana", stats="attack=2, Defense=-1, stealth=d6"))
        .do(sheet("Ana", stats="attack 0, wit +3"))
    )
    assert table.view().sheet(table["Ana"].id) == {"stats": "defense=-1, stealth=1d6, wit=3"}
    table.refuses(sheet("Ana", stats="attack"), "is not a stat")


def test_a_stat_can_replace_the_die_or_always_be_the_same():
    book = "Attack:\nnatural 11: deal 9\n1-10: miss\n11-29: deal 1\n30+: deal 2"
    table = fight(book).do(sheet("Ana", stats="attack=d34")).do(sheet("Bo", stats="attack=always 11"))
    table.refuses(RollRound("Ana=35"), "from 1 to 34").roll("Ana=33").do(Strike("Ogre"), "Ana")
    assert table.next().do(Strike("Ogre"), "Bo")["Ogre"].health == 17


def test_a_set_roll_goes_to_each_die_that_can_show_it():
    book = "Attack:\nany: deal the roll\nJab (free):\nany: deal the roll"
    table = fight(book).do(sheet("Ana", stats="jab=d6")).roll("Ana=5")
    assert table.do(Use("Jab", "Ogre"), "Ana").do(Strike("Ogre"), "Ana")["Ogre"].health == 10
    assert 4 <= table.roll("Ana=17").do(Use("Jab", "Ogre"), "Ana")["Ogre"].health <= 9


def test_a_card_foretells_an_outcomes_dice_and_a_draft_keeps_them():
    dealt = set()
    for seed in range(12):
        table = fight("Attack:\nany: deal 2d6", seed=seed).do(DraftRound())
        drafted = table.view(gm=True).draft().events[0].entries[0].preview.outcomes[0].amount
        [(offer, label)] = table.roll().choices("Ana", Panel.CARD)["attack"]
        assert f"deal {drafted}." in table.card() and label.outcome == f"Deals {drafted}"
        assert table.do(offer.move, "Ana")["Ogre"].health == 20 - drafted
        dealt.add(drafted)
    assert len(dealt) > 3


def test_dice_that_follow_from_the_seed_are_fair():
    fight = ScriptedFight().fight
    faces = Counter(seeded_dice.roll(fight, (who,), "1d6") for who in range(6000))
    assert sorted(faces) == [1, 2, 3, 4, 5, 6] and all(900 < count < 1100 for count in faces.values())


@pytest.mark.parametrize(
    ("rolls", "ana", "ogre"), [("12/11", 10, 19), ("16/6", 10, 17), ("9/9", 9, 20), ("2/19", 7, 20), ("1/20", 5, 20)]
)
def test_opposed_rows_read_the_difference(rolls, ana, ogre):
    book = "Health: 10\nAttack (opposed):\nnatural 1 against 20: take 5\nwin: deal 1\nwin by 10+: deal 3\n"
    table = fight(book + "lose: take 1\nlose by 10+: take 3").roll(f"Ana={rolls}")
    if not table["Ana"].acted:
        table.do(Strike("Ogre"), "Ana")
    assert table.health("Ana", "Ogre") == (ana, ogre)


def test_one_roll_serves_all_targets_and_touches_the_roller_once():
    table = fight(PLAIN + "Blast (2 targets):\nany: deal 3, take 1", "Ogre", "Imp", "Elf").roll()
    table.refuses(Use("Blast", "Ogre, Imp, Elf"), "up to 2", "Ana").refuses(Use("Blast", "Bo"), "own side", "Ana")
    assert table.do(Use("Blast", "Ogre, Imp"), "Ana").health("Ana", "Ogre", "Imp", "Elf") == (9, 17, 17, 20)
    assert "Ogre and Imp each take 3; Ana takes 1" in table.said()


def test_everyone_leaves_out_the_hidden_and_the_downed_unless_it_heals():
    book = (
        PLAIN
        + "Quake (everyone):\nany: deal 2\nHymn (everyone, free):\nany: heal 3\n"
        + "Rally (everyone, free):\nany: grant Bold"
    )
    table = (
        fight(book + "\nEffect Bold: +1 on rolls", "Ogre", "Imp").do(Edit("Imp", hidden=True)).do(Edit("Bo", health=0))
    )
    table.roll().do(Use("Rally"), "Ana").do(Use("Quake"), "Ana").do(Use("Hymn"), "Ana")
    assert table.health("Ogre", "Imp", "Bo") == (18, 20, 3) and table["Bo"].up
    assert (table.effects("Ana"), table.effects("Bo")) == (["Bold"], [])


def test_a_groups_name_stands_for_those_who_still_stand():
    table = fight(PLAIN + "Blast (2 targets):\nany: deal 1").enemies("Rat", count=3, attacks=0)
    table.do(Edit("Rat 1", health=0)).roll().refuses(Use("Blast", "Rat 1, Rat 2"), "defeated already", "Ana")
    assert table.do(Use("Blast", "Rat"), "Ana").health("Rat 2", "Rat 3") == (9, 9)


def test_uses_come_back_as_the_table_says():
    table = fight(PLAIN + "Smite (every 3 rounds, 2 a fight):\nany: deal 1\nSip (free):\nany: regain 1")
    table.roll().do(Use("Smite", "Ogre"), "Ana").do(Use("Sip"), "Ana").refuses(Use("Sip"), "in round 2", "Ana")
    table.roll().roll().refuses(Use("Smite", "Ogre"), "in round 4", "Ana")
    table.roll().do(Use("Smite", "Ogre"), "Ana").do(Amend(actor="Ana", cancel=True)).do(Use("Smite", "Ogre"), "Ana")
    table.roll().roll().roll().refuses(Use("Smite", "Ogre"), "no uses of Smite left", "Ana")
    assert table["Ogre"].health == 18 and "Smite: no uses left" in table.card()


def test_a_table_for_a_role_takes_the_place_of_everyones():
    book = PLAIN + "Attack (only Mage):\nany: deal 4\nMend (only Mage):\nany: heal 1\nRole Mage: health 3"
    table = (
        fight(book).do(sheet("Bo", role="Mage")).roll("Ana=15, Bo=2").refuses(Use("Mend", "Bo"), "only for Mage", "Ana")
    )
    assert table.do(Strike("Ogre"), "Ana").next().do(Strike("Ogre"), "Bo")["Ogre"].health == 15


def test_what_a_rulebook_lacks_is_refused_by_name():
    table = fight(PLAIN).do(Edit("Bo", health=1)).roll("Ana=15")
    table.refuses(heal("Bo", "action"), "no Heal table", "Ana").refuses(heal("Bo"), "no guards or Defense", "Ana")
    table.refuses(Use("Fireball"), "Pick Attack", "Ana").refuses(Edit("Ana", sheet={"points": "1"}), "no guards")
    fight(PLAIN).refuses(ChangeSettings({"hit": 12}), "Ours does not use hit")
    assert table["Ana"].points == 0 and table.view().panels == (Panel.ACT,)


def test_a_rulebook_sets_its_own_settings_and_an_option_beats_them():
    book = "Health: 7\nEnemies: last\nOrder: free\nAttack:\nany: deal 1"
    settings = ScriptedFight(book=book, enemies="mixed").fight.settings
    assert (settings.health, settings.order, settings.enemies) == (7, "free", "mixed")


def test_teraths_tables_read_a_sheet_and_their_natural_rolls_the_die():
    table = (
        ScriptedFight(crit="double")
        .players("Ana", sheet={"bonus": "-15", "damage": "3"})
        .players("Bo", sheet={"bonus": "15"})
    )
    table.enemies("Ogre", health=20, attacks=0, weak="all").roll("Ana=20, Bo=1").do(Strike("Ogre"), "Ana")
    assert table["Ogre"].health == 12
    assert table.do(Edit("Ana", health=1)).next().do(heal("Ana", "action"), "Bo")["Ana"].health == 1


def test_based_on_terath_a_table_of_its_own_replaces_his_and_waking_stays():
    table = fight("Based on: Terath\nHeal:\nany: heal 3").do(Edit("Bo", health=0)).roll("Ana=2")
    assert table.do(heal("Bo", "action"), "Ana")["Bo"].vitals.state is State.WAKING
    assert (table["Bo"].health, table["Ana"].points) == (3, 1)


def test_something_else_is_judged_by_the_total():
    table = fight(PLAIN).do(sheet("Ana", bonus="2", stats="attack=5")).roll("Ana=9").do(Act("climbs"), "Ana")
    assert "+ 2 = 11; the GM judges" in table.said()


def test_a_fumble_plays_itself_and_whoever_it_fells_is_passed_over():
    table = fight(CLUMSY).do(Edit("Ana", health=2)).roll("Ana=1, Bo=2")
    assert table.health("Ana", "Bo") == (0, 8) and table.turn == "Bo" and table["Bo"].acted
    assert "Ana fumbles!" in table.said() and "Ouch" in table.said()


def test_a_fumble_cannot_be_ducked_by_guarding_or_going_away():
    table = fight(CLUMSY, attacks=1).roll("Ana=1, Bo=2, Ogre=12>Ana").do(ward("Ana", "action"), "Bo")
    assert table.health("Ana", "Bo") == (9, 8) and not table[1].guards
    assert table.do(MarkAway(), "Ana").next().health("Ana", "Bo") == (7, 8)


def test_no_fumble_plays_in_a_turn_that_is_jumped_or_with_nobody_to_attack():
    table = (
        fight(CLUMSY, attacks=1)
        .roll("Ana=1, Bo=1, Ogre=5>Ana")
        .do(Edit("Ana", away=True))
        .roll("Ana=1, Bo=1, Ogre=5>Bo")
    )
    assert table.do(Edit("Ogre", health=0)).next().health("Ana", "Bo") == (10, 10) and not table["Bo"].acted


def test_a_fumble_needs_every_target_to_give_one_and_takes_the_mildest():
    table = fight("Health: 10\nAttack (opposed):\nwin: deal 1\nlose: take damage", "Ogre", "Imp")
    table.do(sheet("Ogre", damage="5", stats="defence=3")).do(sheet("Imp", damage="2")).roll("Ana=10/8, Bo=3/9")
    assert not table["Ana"].acted and "depends on the target" in table.card()
    assert table.next().health("Ana", "Bo") == (10, 8)


def test_the_downed_miss_so_many_turns_and_the_revived_gain_an_effect():
    table = fight(PLAIN + "Down: 2 rounds\nRevived: gain Shaken\nEffect Shaken: -1 on rolls\nHeal:\nany: heal 1")
    table.do(Edit("Ana", health=0)).roll().roll()
    assert table.turn == "Bo"
    assert table.roll().turn == "Ana" and table["Ana"].health == 10 and table.effects("Ana") == []
    assert table.do(Edit("Bo", health=0)).do(heal("Bo", "action"), "Ana").effects("Bo") == ["Shaken"]


def test_an_action_is_retargeted_with_all_that_it_did():
    table = fight(PLAIN + "Hex (2 targets):\nany: deal 2, inflict Hexed\nEffect Hexed: takes +1", "Ogre", "Imp", "Elf")
    table.roll("Bo=15").do(Use("Hex", "Ogre"), "Ana").next().do(Strike("Ogre"), "Bo")
    assert table["Ogre"].health == 16
    table.do(Amend(actor="Ana", target="Imp, Elf"))
    assert table.health("Ogre", "Imp", "Elf") == (19, 18, 18)
    assert (table.effects("Ogre"), table.effects("Elf")) == ([], ["Hexed"])


def test_another_action_leads_on_to_its_targets():
    table = fight(PLAIN + "Blast (2 targets):\nany: deal 3\nSip (1 a fight):\nany: regain 1", "Ogre", "Imp").roll(
        "Ana=2"
    )
    assert len(table.choices("Ana", Panel.CARD)["use"]) == 1  # a sip would be wasted
    table.do(Edit("Ana", health=5))
    [(blast, label), (sip, _)] = table.choices("Ana", Panel.CARD)["use"]
    assert (label.name, label.outcome, sip.move.action) == ("Blast…", "Deal 3 · up to 2 targets", "sip")
    [menu] = table.view().menus(table["Ana"].id, Panel.ACT, blast.key)
    assert menu.most == 2
    assert table.do(menu.join([offer.move for offer in menu.offers]), "Ana").health("Ogre", "Imp") == (17, 17)


def test_a_heal_for_everyone_is_offered_only_while_someone_is_hurt():
    table = fight(PLAIN + "Hymn (everyone):\nany: heal 2").roll("Ana=15")
    assert not table.choices("Ana", Panel.ACT).get("use")
    assert len(table.do(Edit("Bo", health=3)).choices("Ana", Panel.ACT)["use"]) == 1


def test_getting_up_is_told_before_the_fumble_that_follows():
    table = fight(CLUMSY + "Down: 1 round").do(Edit("Ana", health=0)).roll()
    said = table.roll("Ana=1").said()
    assert said.index("Ana is back up") < said.index("Ana fumbles")


def test_a_heal_that_fails_on_its_natural_1_says_so():
    table = fight("Based on: Terath").do(sheet("Ana", bonus="15")).do(Edit("Bo", health=1)).roll("Ana=1")
    assert "natural 1, which always fails" in table.do(heal("Bo", "action"), "Ana").said()


@pytest.mark.parametrize(("row", "said"), [("defeat", "defeat the target"), ('"Parry"', "no damage “Parry”")])
def test_how_a_card_words_a_row_with_no_number(row, said):
    assert said in fight(f"Attack:\nany: {row}").roll().card()
