"""Every example in docs/reference/rulebooks.md, put where a GM would put it."""

import re
from pathlib import Path

import pytest

from bot.rules.rulebooks.reader import read

PAGE = (Path(__file__).parents[1] / "docs/reference/rulebooks.md").read_text(encoding="utf-8")
EXAMPLE, ROWS = re.findall(r"(?s)```\n(.+?)```", PAGE)
MORE = EXAMPLE[EXAMPLE.index("Role ") :]  # the role, table and effect that the other examples name
ATTACK = "Attack:\nany: deal 1\n"
PLAIN = f"Name: Plain\n{ATTACK}{MORE}Pool Mana: 5\n"


def examples(heading):
    """What is in the first column of that section's table."""
    section = re.split(r"\n#+ ", PAGE.partition(f"# {heading}\n")[2])[0]
    found = [each for cell in re.findall(r"(?m)^\| (`.+?) \|", section) for each in re.findall("`(.+?)`", cell)]
    assert found
    return found


@pytest.mark.parametrize("line", examples("Lines"))
def test_a_line_changes_the_rulebook(line):
    named = "" if line.startswith("Name") else "Name: Plain\n"
    assert read(f"{named}{line}\n{ATTACK}{MORE}Pool Mana: 5") != read(PLAIN)


@pytest.mark.parametrize("heading", examples("Tables"))
def test_a_special_table_is_no_action(heading):
    assert read(f"{PLAIN}{heading}\nany: deal 1").tables[-1].kind != "action"


@pytest.mark.parametrize("option", examples("Options"))
def test_an_option_changes_its_table(option):
    row, needed = "win" if option == "opposed" else "any", "3 targets" * (option == "split")
    assert read(f"{PLAIN}Feint ({option}, {needed}):\n{row}: heal 1") != read(f"{PLAIN}Feint ({needed}):\nany: heal 1")


@pytest.mark.parametrize("outcome", examples("Outcomes"))
def test_an_outcome_is_read(outcome):
    row = read(f"{PLAIN}Feint (opposed):\nwin: {outcome}\nlose: regain 1").tables[-1].rows[-1]
    verb = {"regain 2 Mana": "refill", "lose 1 Mana": "drain"}.get(outcome, outcome.split()[0])
    assert [each.verb for each in row.outcomes] == ([] if outcome in ("nothing", "miss") else [verb])


@pytest.mark.parametrize("part", examples("Effects"))
def test_a_part_changes_its_effect(part):
    assert read(f"{PLAIN}Effect Odd: +1 on lore, {part}") != read(f"{PLAIN}Effect Odd: +1 on lore")


def test_the_kinds_of_row_are_read():
    taunt, rest, duel = read(PLAIN + ROWS).tables[-3:]
    assert [taunt.row_for(total, 2).outcomes[0].amount.dice for total in (5, 14, 30)] == ["1", "2", "3"]
    assert (rest.rolls, duel.row_for(8, 10, 2).outcomes[0].amount.dice, len(duel.naturals)) == (False, "2", 2)


async def start(guild, text):
    await guild.run("gm", "rulebook save")
    seen = await guild.submit("gm", text)
    await guild.run("gm", "encounter start", rulebook=read(text).name)
    await guild.run("gm", "combatant add", name="Wren", player="wren")
    await guild.run("gm", "combatant add", name="Troll")
    return seen


async def test_the_example_attacks_and_defends(guild):
    seen = await start(guild, EXAMPLE)
    assert re.search("chance, such as `(.+?)`", PAGE)[1] in seen.private
    await guild.run("gm", "preroll", rolls="Wren=17, Troll=>Wren/7")
    await guild.run("gm", "next")
    await guild.run("wren", "attack", target="Troll")
    assert [(await guild.combatant(name))["health"] for name in ("Wren", "Troll")] == [5, 4]


async def test_the_examples_spell_is_cast(guild):
    await start(guild, EXAMPLE)
    await guild.run("gm", "preroll", rolls="Wren=15")
    await guild.run("gm", "next")
    await guild.run("wren", "use", action="Lamp oil", target="Troll")
    assert (await guild.combatant("Troll"))["effects"] == ["Alight"]


async def test_the_opposing_die_is_set(guild):
    await start(guild, PLAIN + ROWS)
    await guild.run("gm", "preroll", rolls=re.search(r"`(\S+)` \| her roll and the opposing die", PAGE)[1])
    await guild.run("gm", "next")
    await guild.run("wren", "use", action="Duel", target="Troll")
    assert (await guild.combatant("Troll"))["health"] == 2


async def test_each_option_of_a_sheet_is_taken(guild):
    await start(guild, EXAMPLE)
    for option, _, value in (each.partition(":") for each in examples("Sheets")):
        typed = int(value) if option == "bonus" else value
        assert (await guild.run("gm", "combatant edit", name="Wren", **{option: typed})).posts, value
