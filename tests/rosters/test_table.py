import pytest

from bot.rosters import RosterError, read_text, words
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.d20.model.state import Class, D20Sheet, Weapon
from tests.support.sample_rosters import CLEAN, ENEMIES, EXPECTED, ID, PLAYERS, recruits, separated

MARKDOWN = """| **Name** | Side | HP | Qty | Weak |
|:--|---|--:|---|---|
| **Zoë d'Arc** | PC | 4 | | |
| Ghoul | Enemy | 3 | 2 | silver, fire |
"""
FORMS = {
    "title": '"Crypt, part 2",,\n,,\nDate,2031\n' + CLEAN,
    "other words": "qty;TEAM;Max HP;Character;Weakness\n1;PC;4,0;Zoë d'Arc;-\n\n2.0;Enemy;3;Ghoul;silver / fire",
    "pasted cells": separated("\t"),
    "padded tabs": separated("\t").replace("Weak", " Weak to \tDamage type").replace("fire", "ｆｉｒｅ."),
    "code fence": f"```csv\n{CLEAN}```",
    "markdown": MARKDOWN,
    "markdown under a title": "# Crypt\n" + MARKDOWN,
    "markdown on one line": MARKDOWN.replace("\n", " "),
    "lined up": "Name       Side     HP  Qty  Weak\nZoë d'Arc  players  4   1    -\nGhoul  foe  3  2  silver, fire",
    "type as side": "Name;Type;HP;Weak\nZoë d'Arc;PC;4\nGhoul x2;Monster;3 hp;silver and fire",
    "sections": "Name;HP;Number;Weak\nPlayers;;;\nZoë d'Arc;4\nEnemies:\nGhoul;3;2;silver, fire\nTotal;7;3",
    "two tables": "Party\nName;HP\nZoë d'Arc;4\n\nEnemies\nQty;Monster;Weak;HP\n2;Ghoul;silver, fire;3",
    "repeated header": CLEAN.replace("Ghoul", "Name,Side,Health,Count,Weak\nGhoul"),
    "list in a cell": CLEAN.replace("silver, fire", "silver\nfire"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_layout_gives_the_same_roster(form):
    assert recruits(read_text(FORMS[form])) == EXPECTED


def test_lines_count_titles_blanks_and_tall_cells_and_nothing_is_dropped_unsaid():
    roster = read_text('Crypt night\n\nName,HP,GM Notes\nAna,4,"one\n\ntwo"\n,,\nBo,5,\n,,bring dice')
    assert [recruit.line for recruit in roster.specs] == [4, 8]
    assert "Crypt night" in roster.notes[0]
    assert (roster.ignored, [guess.text for guess in roster.guesses]) == (("GM Notes",), ['"bring dice"'])


def test_sheet_columns_are_tidied_and_merged():
    text = (
        "Name;AC;To hit;Damage;Class;Stats;CON;Dexterity;Breath;Poison save;Weapon;DP;Hidden;Attacks;Type\n"
        "Ana;7.0;+2;1d8−1;fighter;STR +3;1,0;−1;2;'-1;melee;2;yes;2;silver"
    )
    sheet = {"ac": "7", "bonus": "2", "damage": "1d8-1", "class": "fighter", "weapon": "melee", "points": "2"}
    sheet |= {"stats": "STR +3, dex=-1, con=1", "saves": "breath=2, poison=-1"}
    assert recruits(read_text(text)) == [CombatantSpec("Ana", attacks=2, type="silver", hidden=True, sheet=sheet)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Character,Player\nAna,<@!{ID}>", CombatantSpec("Ana", owner=ID)),
        (f"Name,Player,Discord ID\nAna,Sam,{ID}", CombatantSpec("Ana", PLAYERS, owner=ID)),
        ("Player,HP\nAna,4", CombatantSpec("Ana", PLAYERS, health=4)),
        ("Character,Player\nAna,Sam", CombatantSpec("Ana", PLAYERS)),
        ("Character,Player\nRat,GM", CombatantSpec("Rat")),
        ("Name,HP,Max HP\nAna,3,4", CombatantSpec("Ana", health=4)),
        ("Name,HP,Max HP\nAna,3,", CombatantSpec("Ana", health=3)),
        ("Name,Hit points\nAna,3/4", CombatantSpec("Ana", health=4)),
        ('Name,HP\nTitan,"1,500"', CombatantSpec("Titan", health=1500)),
        ("Name,Damage,Spells\nAna,fire,Sleep", CombatantSpec("Ana", type="fire")),
        ("Name,Side\nMonster,Enemy", CombatantSpec("Monster", ENEMIES)),
        ("Name,Side\n'Arry,", CombatantSpec("'Arry")),
        ("Player,Race\nAna,Elf", CombatantSpec("Ana", PLAYERS)),
        ("Name,Role\nAna,Tank", CombatantSpec("Ana", PLAYERS, sheet={"role": "Tank"})),
        ("Name HP\nAna 4", CombatantSpec("Ana", health=4)),
        ("Name\nAna", CombatantSpec("Ana")),
    ],
)
def test_a_column_is_understood_from_its_table(text, expected):
    assert recruits(read_text(text)) == [expected]


def test_plain_player_names_and_lower_health_are_reported():
    roster = read_text("Name,Player,HP\nAna,Sam,3/4")
    assert roster.ignored == ("Player",)
    assert "4, not 3" in roster.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Name,HP\nAna,4\nBo,lots", 'Line 3: "lots" is not a whole number'),
        ("Name,HP\nBo,4.5", 'Line 2: "4.5" is not a whole number'),
        ("Name;HP\nBo;1.000", "could mean 1 or 1000"),
        ("Name,HP\nBo,04-Mar", "is a date"),
        ("Name,HP\nBo,#REF!", "not a whole number"),
        ("Name,HP,Max HP\nBo,5,4", "above the full health"),
        ("Name,HP,Health\nBo,5,4", "disagrees"),
        ("Name,Player\nBo,1.23E+17", 'Line 2: "1.23E.17" .* rounded'),
        ("Name,Owner\nBo,412345678901234000", "rounded"),
        ('Name,HP\n"Ana,4\nBo,4', "Line 2: .* never closed"),
        ("Name,HP,Name,HP\nAna,4,Rat,1", "disagrees"),
        ("Name,Ana,Bo\nHP,4,5", "looks like a header"),
        ("Players,Enemies\nAna,Rat", "two lists"),
        ("Side,HP\nplayers,4", "no Name column"),
    ],
)
def test_a_bad_or_unclear_row_is_refused_with_its_cause(text, message):
    with pytest.raises(RosterError, match=message):
        read_text(text)


def test_the_vocabulary_agrees_with_the_d20_rules():
    assert ({"class": set(Class), "weapon": set(Weapon)}, D20Sheet().ac) == (words.CHOICES, words.UNARMOURED_AC)
