import pytest

from bot.rosters import RosterError, read_text
from bot.rules.core.combatant_spec import CombatantSpec
from tests.support.sample_rosters import ENEMIES, ID, PLAYERS, recruits

FIGHT = [
    CombatantSpec("Ana", PLAYERS),
    CombatantSpec("Bo", PLAYERS, health=6),
    CombatantSpec("Rat", ENEMIES, health=1, count=3),
    CombatantSpec("Wolf", ENEMIES, count=2),
]


@pytest.mark.parametrize(
    "text",
    [
        "Players:\n- Ana\n- Bo (6 hp)\n\nEnemies:\n1. 3x Rat, 1 hp\n2. Wolf x2",
        "Crypt night\n**Players**\n• Ana\n• Bo – 6 HP\n---\n__**Enemies:**__\n* Rat ×3 (HP: 1)\n* 2 x Wolf",
        "# Crypt\n## 🛡️ The party (2)\nAna\nBo 6hp\n## Monsters\nRat x3 [1 hp]\n### Wave 1\nWolf (x2)",
        "```\nPCs\nAna x1\nBo: 6 hp\nFoes\n3× Rat | hp 1\nWolf X2\n```",
        "Players: Ana, Bo (6 hp)\n**Enemies:** 3x Rat, 1 hp, Wolf x2",
        "> Players\n> - **Ana**\n> - **Bo**\n>   - HP: 6\n> Enemies\n> 1) Rat x3 1 hp\n> 2) Wolf x2\nNotes: be kind",
        "Ana, player\nBo (PC, 6 hp)\nRat, enemy, x3, 1 hp\nWolf x2 - enemy",
        "Player\n1 - Ana\n2 - Bo, 6 hp\nEnemies\n1 - Rat*3 (1 hp each)\n2 - Wolf 2x",
        "Players: - Ana - Bo (6 hp)  Enemies: 1. 3x Rat, 1 hp 2. Wolf x2",
        "**Players:** Ana, Bo (6 hp) **Enemies:** 3x Rat (1 hp), Wolf x2",
        r"Players:\nAna\nBo (6 hp)\nEnemies:\n3x Rat, 1 hp\nWolf x2",
    ],
)
def test_every_way_to_type_a_list_gives_the_same_roster(text):
    assert recruits(read_text(text)) == FIGHT


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (f"Ana <@{ID}>", CombatantSpec("Ana", owner=ID)),
        (f"<@{ID}> as Ana, 5 hp", CombatantSpec("Ana", owner=ID, health=5)),
        (f"<@{ID}> - Ana", CombatantSpec("Ana", owner=ID)),
        (f"Ana (<@!{ID}>)", CombatantSpec("Ana", owner=ID)),
        (
            "Ghoul, weak: silver, fire, immune to poison, hidden",
            CombatantSpec("Ghoul", weak="silver, fire", immune="poison", hidden=True),
        ),
        ("Orc 6 hp ac 7 2 attacks", CombatantSpec("Orc", health=6, attacks=2, sheet={"ac": "7"})),
        (
            "Orc (1d8+2, +3 to hit, str 2)",
            CombatantSpec("Orc", sheet={"damage": "1d8+2", "bonus": "3", "stats": "str=2"}),
        ),
        ("Ana, type: silver", CombatantSpec("Ana", type="silver")),
        ("Guard 2 hp 5", CombatantSpec("Guard 2", health=5)),
        ("Rat 1", CombatantSpec("Rat 1")),
        ("Boss: 10 hp", CombatantSpec("Boss", health=10)),
        *(
            (name, CombatantSpec(name))
            for name in ("Boss", "Weak Goblin", "The Hidden One", "Black Death 2", "Rex 2", "Ra-Ho")
        ),
    ],
)
@pytest.mark.parametrize("bullet", ["", "- "])
def test_details_are_told_from_the_name(bullet, line, expected):
    assert recruits(read_text(f"{bullet}Cy\n{bullet}{line}")) == [CombatantSpec("Cy"), expected]


def test_a_list_of_names_may_end_with_and():
    assert recruits(read_text("Ana, Bo and Cy")) == [CombatantSpec("Ana"), CombatantSpec("Bo"), CombatantSpec("Cy")]


def test_lines_are_numbered_and_skipped_ones_are_reported():
    roster = read_text("Crypt night\n\nPlayers: Ana, Bo and Cy's dog\n\nEnemies:\nWave 1:\n- Rat")
    assert [recruit.line for recruit in roster.specs][-2:] == [3, 7]
    assert {guess.line for guess in roster.guesses} == {1, 3, 6}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ana\n2x Rat, x3", "Line 2: .* disagrees"),
        ("Ana\nBo, 4.5 hp", "Line 2: .* not a whole number"),
        (f"Players:\n- <@{ID}>", "Line 2: .* has no name"),
        ("Ana 4 hp Bo 6 hp", "with no option"),
        ("3x Rat 2x Wolf", "with no option"),
    ],
)
def test_a_wrong_value_or_a_list_of_nobody_is_refused(text, message):
    with pytest.raises(RosterError, match=message):
        read_text(text)
