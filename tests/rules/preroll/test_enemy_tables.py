"""What enemies roll on, and what guards and amendments make of it."""

import pytest

from bot.rules.core.state import AttackResult
from bot.rules.moves.actions import Strike, Use
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.rounds import RollRound
from bot.rules.preroll.amendments import Amend
from tests.rules.preroll.test_tables import PLAIN, fight, sheet
from tests.support.preroll_moves import defend, ward

DEFENCE = (
    PLAIN
    + "Defence:\n1-5: take damage + 1\n6-10: gain Dazed\n11-19: nothing\n"
    + "20: deal 2, regain 1\nEffect Dazed: -5 on defence\n"
)
TIERS = "Health: 10\nGuards: yes\nAttack:\nnatural 19-20: deal 4\n1-3: take 1\n4-9: miss\n10-14: deal 1\n15+: deal 2\n"


def outcome(attack):
    return attack.roll, attack.final, attack.result, attack.damage


def test_the_target_rolls_on_defence_and_takes_the_enemys_damage():
    table = fight(DEFENCE, attacks=2).do(sheet("Ogre", damage="2", bonus="9")).do(sheet("Ana", stats="defence=2"))
    table.do(Edit("Ogre", type="fire")).do(Edit("Ana", weak="fire")).roll("Ogre=>Ana/3, Ogre=>Bo/20")
    assert outcome(table[1]) == (3, 5, AttackResult.HIT, 4) and outcome(table[2]) == (20, 20, AttackResult.MISS, 0)
    assert table.health("Ana", "Ogre") == (6, 18)
    table.refuses(RollRound("Ogre=15>Ana", force=True), "its target rolls")


def test_amending_a_roll_takes_back_all_that_the_old_row_did_and_reworks_the_later_hits():
    table = fight(DEFENCE, attacks=2).roll("Ogre=>Ana/8, Ogre=>Ana/9")
    assert outcome(table[2]) == (9, 4, AttackResult.HIT, 2) and table.effects("Ana") == ["Dazed"]
    table.do(Amend(1, roll=20))
    assert outcome(table[2]) == (9, 9, AttackResult.HIT, 0) and table.health("Ana", "Ogre") == (10, 18)
    assert table.do(Amend(2, roll=15)).effects("Ana") == []


def test_an_enemy_that_a_riposte_fells_makes_no_more_attacks():
    table = fight(DEFENCE, attacks=2).do(Edit("Ogre", health=2)).roll("Ogre=>Ana/20, Ogre=>Bo/1")
    assert table[2].result is AttackResult.CANCELLED and table["Bo"].health == 10


def test_an_added_attack_has_each_target_roll_its_own_defence():
    table = fight(DEFENCE).roll()
    table.dice = [2, 15]
    assert table.do(Strike("Ana, Bo", "Ogre")).health("Ana", "Bo") == (8, 10)
    assert table.do(Strike("Bo", "Ogre", roll="1"))["Bo"].health == 8


def test_enemies_that_never_attack_roll_nothing():
    table = fight(PLAIN + "Enemy attack: none", attacks=2).roll()
    assert table.fight.attacks == [] and table.turn == "Ana"
    table.refuses(Strike("Ana", "Ogre"), "never attacks")


def test_enemies_roll_on_attack_whoever_it_is_for_and_however_often():
    table = fight("Health: 10\nAttack (only Knight, 1 a fight):\nany: deal 2\nRole Knight: health 5", attacks=2)
    assert table.roll("Ogre=>Ana, Ogre=>Ana")["Ana"].health == 6


def test_an_attack_on_everyone_is_one_roll_that_touches_the_enemy_once():
    table = fight(PLAIN + "Enemy attack (everyone):\n1-9: miss\n10+: deal 2, take 1", attacks=1).roll("Ogre=12>Bo")
    assert table.health("Ana", "Bo", "Ogre") == (8, 8, 19)


@pytest.mark.parametrize(("own", "health", "ogre"), [(2, 8, 20), (8, 9, 20), (17, 10, 20)])
def test_a_guard_takes_half_its_total_off_the_enemys(own, health, ogre):
    table = fight(TIERS.replace("1-3: take 1", "1-3: miss"), attacks=1).do(sheet("Ogre, Bo", bonus="1"))
    table.roll(f"Bo={own}, Ogre=16>Ana").do(ward("Ana", "action"), "Bo")
    assert table[1].final == 17 - (own + 1) // 2 and table.health("Ana", "Ogre") == (health, ogre)


def test_a_guard_can_drive_an_attack_into_the_enemys_own_mishap():
    table = fight(TIERS, attacks=1).roll("Ana=9, Bo=9, Ogre=10>Ana").do(Edit("Bo", sheet={"bonus": "5"}))
    assert table.do(ward("Ana", "action"), "Bo").health("Ana", "Ogre") == (10, 19)
    assert table.totals("Bo").stopped == 1


def test_a_natural_row_cannot_be_guarded():
    fight(TIERS, attacks=1).roll("Ana=9, Bo=9, Ogre=19>Ana").refuses(ward("Ana"), "natural 19", "Ana")


def test_a_defender_meets_an_opposed_attack_with_their_own_defence():
    table = fight("Health: 10\nGuards: yes\nAttack (opposed):\nwin: deal 1\nwin by 5+: deal 3", attacks=1)
    table.do(sheet("Bo", stats="defence=4")).roll("Bo=2, Ogre=18>Ana/10")
    assert table["Ana"].health == 7
    assert table.do(defend("Ana", "action"), "Bo").health("Ana", "Bo") == (10, 9)


def test_an_attack_that_is_still_to_come_follows_the_bonuses_of_the_moment():
    book = PLAIN + "Dust:\nany: inflict Blind\nEffect Blind: -5 on rolls, next roll"
    table = fight(book, attacks=2, enemies="last").roll("Ogre=12>Ana, Ogre=12>Bo")
    table.do(Use("Dust", "Ogre"), "Ana")
    assert [attack.final for attack in table.fight.attacks] == [7, 12]
    assert table.next().next().health("Ana", "Bo") == (10, 9) and table.effects("Ogre") == []


def test_an_enemys_bonus_is_secret_where_its_numbers_are():
    table = fight(PLAIN, attacks=1, enemy_health="words").do(sheet("Ogre", bonus="3"))
    assert "+3" not in table.said() and "+3" in table.said(gm=True)
    table.roll("Ogre=8>Ana")
    assert "Ana 11 (set" in table.said() and "+ 3" not in table.said() and "+ 3 = 11" in table.said(gm=True)
