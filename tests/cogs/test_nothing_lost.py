"""Parties, exports and last time's players outlive a slip, and nothing is stored that can have no effect."""

import json

import pytest

from tests.support.sample_fights import health


async def names(guild):
    return [combatant["name"] for combatant in (await guild.export())["combatants"]]


async def test_overwriting_a_party_hands_back_the_old_one_with_its_points(guild):
    await guild.start("Ana", "Quill")
    await guild.run("gm", "combatant edit", name="Quill", points=3)
    await guild.run("gm", "party save", name="Crew")
    await guild.run("gm", "combatant remove", name="Quill")
    await guild.run("gm", "party save", name="crew")
    saved = await guild.press("gm", "Replace")
    [(name, old)] = (file for message in saved.messages for file in message.files.items())
    await guild.run("gm", "combatant import", file=(name, old))
    assert (await guild.combatant("Quill"))["points"] == 3


async def test_an_early_join_is_the_same_character_as_the_partys(guild):
    await guild.start("Ana", "Bo", health=6)
    await guild.run("gm", "party save", name="Crew")
    await guild.run("gm", "encounter end")
    await guild.start()
    await guild.run("ana", "join", name="ana")
    await guild.run("gm", "party load", name="Crew")
    assert len(await names(guild)) == 2 and [c["health"] for c in (await guild.export())["combatants"]] == [6, 6]


async def test_the_last_fights_export_outlives_the_next_start_and_holds_the_removed_and_the_rolls(guild):
    await guild.start("Ana", enemies=["Wolf"])
    await guild.run("gm", "preroll")
    guild.dice(7)
    await guild.run("ana", "roll", dice="d20+2 climbing")
    await guild.run("gm", "combatant remove", name="Wolf")
    await guild.run("gm", "encounter end")
    await guild.run("cy", "encounter start", title="Picnic")
    export = await guild.export()
    assert [each["name"] for each in export["removed"]] == ["Wolf"]
    assert "climbing" in json.dumps(export["rolls"]) and export["rolls"][0]["total"] == 9


async def test_a_false_start_does_not_lose_last_times_players(guild):
    await guild.start("Ana", "Bo")
    for _ in range(2):
        await guild.run("gm", "encounter end")
        await guild.start()
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter start", party="last")
    assert await names(guild) == ["Ana", "Bo"]


async def test_a_players_name_cannot_use_up_the_numbers(guild):
    await guild.start()
    await guild.run("ana", "join", name="Rat 999999999")
    await guild.run("gm", "combatant add", name="Rat", count=2)
    assert (await names(guild))[1:] == ["Rat 1", "Rat 2"]


async def test_a_combatant_changes_sides_and_takes_the_next_rounds_turn_there(guild):
    await guild.start("Ana", enemies=["Guard", "Wolf"])
    await guild.run("gm", "preroll")
    await guild.run("gm", "combatant edit", name="Guard", side="players")
    await guild.run("gm", "preroll", force=True, rolls="Guard=15")
    guard = await guild.combatant("Guard")
    assert (guard["side"], guard["roll"]) == ("players", 15)


@pytest.mark.parametrize(
    ("traits", "kind"),
    [
        ({"immune": "cold, piercing, and slashing"}, "slashing"),
        ({"immune": "all"}, "fire"),
        ({"immune": "cold & slashing"}, "cold"),
    ],
)
async def test_damage_types_as_people_list_them(guild, traits, kind):
    await guild.start("Ana", enemies=[{"name": "Shade", "attacks": 0, **traits}])
    await guild.run("gm", "preroll", rolls="Ana=15")
    assert "Ana hits Shade" in (await guild.run("ana", "attack", target="Shade", type=kind)).public
    assert await health(guild, "Shade") == 4


async def test_a_trait_that_can_never_match_is_doubted(guild):
    await guild.start()
    assert (
        "Name each type" in (await guild.run("gm", "combatant add", name="Shade", resist="nonmagical weapons")).private
    )


@pytest.mark.parametrize(("name", "typed"), [("Łukasz", "lukasz"), ("Søren Æther", "soren aether"), ('"Red"', "“Red”")])
async def test_a_name_in_plain_letters_is_the_same_name(guild, name, typed):
    await guild.start(enemies=[{"name": name, "side": "players"}])
    await guild.run("ana", "join", name=typed)
    assert await names(guild) == [name]


@pytest.mark.parametrize(
    ("who", "command", "options", "words"),
    [
        ("gm", "combatant edit", {"name": "Wolf", "health": -3}, "health:1"),
        ("gm", "combatant edit", {"name": "Ana", "attacks": 2}, "attack"),
        ("gm", "encounter set", {"remind": 10, "skip": 5}, "remind"),
        ("gm", "combatant edit", {"name": "Ana", "type": "cold & slashing"}, "Pick cold or slashing"),
        ("ana", "heal", {"target": "Ana, Bo", "how": "point"}, "one"),
    ],
)
async def test_what_can_have_no_effect_is_refused_with_what_would_be_right(guild, who, command, options, words):
    await guild.start("Ana", "Bo", enemies=["Wolf"])
    await guild.run("gm", "preroll")
    assert words in await guild.refused(guild.run(who, command, **options))
