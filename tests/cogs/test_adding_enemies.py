"""Add enemies as a first-time GM uses it: reinforcements, Reveal, and a list that was never added."""

import pytest

WAVE = "Reinforcements: 6 more bog cultists, 1 hp\n2x Thrall 2hp"


async def send(guild, text):
    await guild.more("gm", "Add enemies")
    return await guild.submit("gm", text)


async def hidden(guild, *names):
    return [(await guild.combatant(name))["hidden"] for name in names]


async def test_hidden_reinforcements_are_revealed_by_group_or_all(guild):
    await guild.start("Ana", enemies=["Wolf", {"name": "Lurker", "hidden": True}])
    await guild.run("gm", "preroll", rolls="Ana=12, Wolf=5")
    assert "does nothing until you reveal them" in (await send(guild, WAVE)).private
    added = await guild.press("gm", "Add")
    assert "do nothing until you reveal them" in added.private and "Thrall 1 and Thrall 2:" in added.private
    assert "Reveal" not in (await guild.press("ana", "More")).panel.buttons
    menu = (await guild.press("gm", "Reveal")).panel
    seen = await guild.pick("gm", "Reveal", "bog cultists x6", on=menu)
    assert "bog cultists" in seen.public and "Thrall" not in seen.public
    assert await hidden(guild, "bog cultists 6", "Thrall 1", "Lurker") == [False, True, True]
    await guild.more("gm", "Reveal")
    await guild.pick("gm", "Reveal", "Everyone")
    assert await hidden(guild, "Thrall 2", "Lurker") == [False, False]
    assert "Reveal" not in (await guild.press("gm", "More")).panel.buttons


async def test_one_enemy_is_reported_in_the_singular_without_swap_sides(guild):
    await guild.start("Ana", enemies=["Wolf"])
    seen = await send(guild, "Ogre, 4 hp")
    assert "Added 1 combatant. Undo, under More, takes that back." in seen.private
    assert not any("Swap sides" in each.buttons for each in seen.messages)


@pytest.mark.parametrize("text", ["3 more ghouls", "another 3 ghouls", "three more Ghouls"])
async def test_more_of_a_kind_continue_it(guild, text):
    await guild.start("Ana", enemies=[{"name": "Ghoul", "count": 2, "health": 1}])
    assert "Ghoul 3 to Ghoul 5: enemies · 1 health" in (await send(guild, text)).private


@pytest.mark.parametrize("words", ["attacks twice", "attacks 2 times a round"])
async def test_attacks_twice(guild, words):
    await guild.start("Ana", enemies=["Wolf"])
    assert "6 health · 2 attacks" in (await send(guild, f"Mother Silt (6 HP) - boss, {words}")).private


@pytest.mark.parametrize(("add", "question"), [(False, "has not been added yet"), (True, "Every enemy is hidden")])
async def test_roll_round_1_asks_if_the_enemies_would_not_take_part(guild, add, question):
    await guild.run("gm", "encounter start")
    await guild.press("ana", "Join")
    await guild.press("gm", "Add enemies")
    draft = (await guild.submit("gm", WAVE)).panel
    if add:
        await guild.press("gm", "Add", draft)
    assert question not in await guild.refused(guild.press("ana", "Roll round 1"))
    assert question in await guild.refused(guild.press("gm", "Roll round 1"))
    assert "Round 1" in (await guild.press("gm", "Roll anyway")).public


async def test_a_list_from_an_earlier_fight_does_not_hold_up_round_1(guild):
    await guild.start("Ana", enemies=["Wolf"])
    await send(guild, WAVE)
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter start")
    await guild.press("ana", "Join")
    assert "Round 1" in (await guild.press("gm", "Roll round 1")).public


async def test_skip_and_away_name_whoever_is_up(guild):
    await guild.start("Ana", enemies=["Wolf"])
    await guild.run("gm", "preroll", rolls="Ana=12, Wolf=5")
    await guild.press("gm", "Done")
    panel = (await guild.press("gm", "More")).panel
    assert {"Skip Ana", "Away (Ana)"} <= set(panel.buttons) and "Speak as" in panel.text
