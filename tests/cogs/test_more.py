"""More, and a GM's buttons in it: Add enemies, End fight and Correct."""

import pytest

ATTACKS = "Pick an attack"


async def buttons(guild, who):
    return (await guild.press(who, "More")).panel.buttons


async def wolf_bites_ana(guild):
    await guild.start("Ana", "Bo", enemies=["Wolf", {"name": "Rat", "attacks": 0}])
    await guild.run("gm", "preroll", rolls="Ana=12, Bo=15, Wolf=15>Ana")


async def correcting(guild, label):
    await guild.more("gm", "Correct")
    return (await guild.pick("gm", ATTACKS, label)).panel


async def health(guild, *names):
    return [(await guild.combatant(name))["health"] for name in names]


async def test_more_shows_only_what_the_member_can_use(guild):
    await wolf_bites_ana(guild)
    assert await buttons(guild, "cy") == ["Status", "Join"]
    assert await buttons(guild, "ana") == ["Status", "React", "Plan", "I'm away"]
    assert (await buttons(guild, "gm"))[-3:] == ["Add enemies", "Correct", "End fight"]
    await guild.press("gm", "Done")
    await guild.run("ana", "emote", text="Ana swings.")
    assert {"Undo", "Emotes"} <= set(await buttons(guild, "ana"))
    assert not {"Undo", "Emotes", "My texts"} & set(await buttons(guild, "bo"))


async def test_more_has_no_react_without_a_point(guild):
    await guild.start("Ana", enemies=["Wolf"], points=0)
    await guild.run("gm", "preroll", rolls="Ana=12, Wolf=15>Ana")
    assert "React" not in await buttons(guild, "ana") + await buttons(guild, "gm")


@pytest.mark.parametrize(
    ("typed", "added"),
    [
        ("2x Ghoul, 2 hp", {"Ghoul 1": 2, "Ghoul 2": 2}),
        ("Ghoul Lord", {"Ghoul Lord": 4}),
        ("Ogre, 10 hp, 2 attacks\r\n\r\nWolf\n", {"Ogre": 10, "Wolf": 4}),
    ],
)
async def test_a_list_with_no_headings_adds_enemies_at_once(guild, typed, added):
    await guild.start("Ana")
    await guild.more("gm", "Add enemies")
    await guild.submit("gm", typed)
    combatants = (await guild.export())["combatants"]
    assert {each["name"]: each["health"] for each in combatants if each["side"] == "enemies"} == added


async def test_a_refused_list_is_kept_and_names_no_command(guild):
    await guild.start()
    await guild.more("gm", "Add enemies")
    refusal = (await guild.submit("gm", "2 hp")).panel
    assert "no name" in refusal.text and "/" not in refusal.text and refusal.buttons == ["Edit"]


async def test_end_fight_asks_first(guild):
    await wolf_bites_ana(guild)
    assert "End this fight?" in await guild.refused(guild.more("gm", "End fight"))
    assert "Next fight" in (await guild.press("gm", "Yes, end")).posts[-1].buttons


async def test_correct_changes_an_attack_by_menus_and_forms(guild):
    await wolf_bites_ana(guild)
    assert "rolled 15 · hit for 1" in (await correcting(guild, "1. Wolf's attack on Ana")).text
    await guild.restart()
    await guild.pick("gm", "Change target", "Bo")
    assert await health(guild, "Ana", "Bo") == [4, 3]

    await correcting(guild, "1. Wolf's attack on Bo")
    await guild.press("gm", "Set damage")
    await guild.submit("gm", " 3 ")
    assert await health(guild, "Bo") == [1]

    await correcting(guild, "1.")
    await guild.press("gm", "Usual damage")
    assert await health(guild, "Bo") == [3]

    await correcting(guild, "1.")
    for typed, refusal in (("ten", "whole number"), ("21", "20")):
        await guild.press("gm", "Change roll")
        assert refusal in await guild.refused(guild.submit("gm", typed))
    await guild.press("gm", "Change roll")
    await guild.submit("gm", "4")
    assert await health(guild, "Bo") == [4]

    assert (await correcting(guild, "1.")).buttons == ["Change roll", "Cancel this attack", "Back"]
    await guild.press("gm", "Cancel this")
    assert "nothing to correct" in (await guild.more("gm", "Correct")).private


async def test_correct_changes_exactly_the_action_that_was_picked(guild):
    await wolf_bites_ana(guild)
    await guild.press("gm", "Done")
    await guild.run("ana", "heal", target="Ana", how="point")
    await guild.run("ana", "attack", target="Wolf")
    await correcting(guild, "Ana's attack on Wolf")
    await guild.pick("gm", "Change target", "Rat")
    assert await health(guild, "Ana", "Wolf", "Rat") == [4, 4, 3]
    assert "with a Defense Point" in (await correcting(guild, "Ana's heal")).text
    await guild.press("gm", "Cancel this")
    assert await health(guild, "Ana", "Rat") == [3, 3] and (await guild.combatant("Ana"))["points"] == 1


async def test_correct_takes_several_targets_for_an_action_that_has_them(guild):
    await guild.run("gm", "rulebook save", text="Name: Wide\nAttack:\nany: deal 1\nSweep (2 targets):\nany: deal 1")
    await guild.run("gm", "encounter start", rulebook="Wide")
    await guild.run("ana", "join", name="Ana")
    await guild.run("gm", "combatant add", name="Rat", count=3, attacks=0)
    await guild.run("gm", "preroll")
    await guild.run("ana", "use", action="Sweep", target="Rat 1, Rat 2")
    await correcting(guild, "Ana's Sweep")
    await guild.pick("gm", "Change targets", "Rat 2", "Rat 3")
    assert await health(guild, "Rat 1", "Rat 2", "Rat 3") == [4, 3, 3]


async def test_a_stale_pick_is_refused(guild):
    await wolf_bites_ana(guild)
    shown = await correcting(guild, "1.")
    await guild.run("gm", "amend", attack=1, target="Bo")
    assert "has changed" in await guild.refused(guild.press("gm", "Cancel this", shown))


async def test_correct_pages_in_a_large_fight(guild):
    await guild.start("Ana", enemies=[{"name": "Rat", "count": 60}], health=100)
    await guild.run("gm", "preroll")
    await guild.more("gm", "Correct")
    await guild.press("gm", "Page 2 of 3")
    assert "Rat 26's attack" in (await guild.pick("gm", ATTACKS, "26.")).panel.text


@pytest.mark.parametrize(("rules", "answer"), [("preroll", "nothing to correct yet"), ("d20", "These rules cannot")])
async def test_correct_says_when_it_can_do_nothing(guild, rules, answer):
    await guild.start("Ana", rules=rules)
    assert answer in await guild.refused(guild.more("gm", "Correct"))


async def test_a_former_assistant_cannot_use_a_gms_buttons(guild):
    await wolf_bites_ana(guild)
    await guild.run("gm", "encounter assistant", user="cy")
    panel = (await guild.press("cy", "More")).panel
    await guild.run("gm", "encounter assistant", user="cy", remove=True)
    for label in ("Add enemies", "Correct", "End fight"):
        assert "Only the GM" in await guild.refused(guild.press("cy", label, panel))


async def test_a_first_fight_needs_one_typed_command(guild):
    await guild.run("gm", "encounter start")
    await guild.press("ana", "Join")
    await guild.press("gm", "Add enemies")
    await guild.submit("gm", "Ghoul, 1 hp")
    guild.dice(15, 15, 1)
    await guild.press("gm", "Roll round 1")
    await guild.press("gm", "Done")
    await guild.pick("ana", "Attack", "Ghoul")
    await guild.press("gm", "End fight")
    await guild.press("gm", "Next fight")
    assert "Add enemies" in (await guild.press("gm", "Rested")).posts[-1].buttons
