import pytest

from bot.rules.rulebooks.reader import read
from bot.rules.rulebooks.warnings import find_warnings
from bot.text.registry import lines
from bot.text.rulebooks.starters import STARTERS

BASE = "Name: Ours\nAttack:\n1-10: take 1\n11+: deal 1\n"


def warnings(text):
    return [line.text for doubt in find_warnings(read(text)) for line in lines(doubt, None)]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (BASE + "Smite:\n1-5: take 1\n6+: deal 2", "nobody will use Smite"),
        (BASE + "Heal:\n1-5: gain Tired\n6+: heal 2\nEffect Tired: no Heal", "nobody will use Heal"),
        (BASE + "Smite:\n1-5: miss\n6+: take 2", "For a target, write “deal”"),
        (BASE + "Healing:\nany: heal 1", "“Heal”"),
        (BASE + "Defnce:\nany: deal 1", "“Defence”"),
        (BASE + "Enemy attacks:\nany: deal 1", "“Enemy attack”"),
        (BASE + "Role Knight: +1 on atack", "Did you mean “attack”"),
        (BASE + "Zap (adds magic):\nany: deal 1\nRole Mage: +1 on Zap", "Put the bonus on magic"),
        (BASE + "Effect Tired: no Atack", "“no Attack”"),
        (BASE + "Effect Dazed: no action, next roll", "changes none"),
        (BASE + "Damage: 2", "deal damage"),
        (BASE + "natural 100: deal 2", "cannot show"),
        (BASE + "natural 18+: deal 2\nnatural 20: deal 3", "“natural 20” never"),
        ("Name: Ours\nBased on: Terath\nDie: d100", "Attack and Heal"),
    ],
)
def test_each_doubt(text, said):
    [warning] = warnings(text)
    assert said in warning


@pytest.mark.parametrize(
    "text",
    [
        *(starter.text for starter in STARTERS.values()),
        BASE + "Role Scout: +5 on stealth\nReckless:\n1-5: miss\n6+: deal 3, take 1",
        "Name: Ours\nRole Mage:\nAttack (only Mage):\nany: deal 1\nPunch:\n1-5: take 1\n6+: deal 1",
        "Name: Ours\nBased on: Terath\nDamage: 2\nEffect Tired: no Heal, -1 on defence",
    ],
)
def test_no_doubt(text):
    assert warnings(text) == []


@pytest.mark.parametrize(
    ("lines_", "said"),
    [
        ("Attack:\n1-40: miss\n41-90: deal 1\n91-100: deal 2", "Add “Die: d100”"),
        ("Attack:\n1-50: miss\n51+: deal 1\nDefence:\n1-50: take 1\n51+: nothing", "Add “Die: d100”"),
        ("Die: d6\nAttack:\n1-9: miss\n10-17: deal 1\n18+: deal 2", "Change its line to “Die: d20”"),
        ("Attack:\n1-20: miss\n21-100: deal 1", "Add “Die: d100”"),
        ("Attack:\n1-20: deal 1\n21-99: deal 2", None),
        ("Attack:\n1-10: miss\n11-100: deal 1", None),
        ("Attack:\n1-10: miss\n11-27: deal 1\n28+: deal 2", None),
        ("Attack:\n1-40: miss\n41+: deal 1\nRole Hero: +25 on attack", None),
        ("Attack:\n1-40: miss\n41+: deal 1\nRole Hero: die d100", None),
    ],
)
def test_rows_beyond_the_die_are_warned_of_first_and_once(lines_, said):
    *found, last = warnings(f"Name: Ours\n{lines_}\nHealing:\nany: heal 1")
    assert "“Heal”" in last and [said in each for each in found] == ([True] if said else [])


@pytest.mark.parametrize("name", ["Dodge", "Block", "Parry", "Defending"])
def test_a_table_for_being_attacked_is_told_its_name(name):
    [warning] = warnings(f"{BASE}{name}:\n1-9: take 1\n10+: nothing")
    assert "called “Defence”" in warning
