"""The Block button."""

from tests.support.sample_fights import anas_turn, health


async def points(guild, name):
    return (await guild.combatant(name))["points"]


async def test_one_tap_turns_the_hit_into_a_miss_and_undo_brings_the_button_back(guild):
    card = await anas_turn(guild)
    assert "🛡️ Block makes Wolf's hit miss, for your only Defense Point." in card.text
    after = (await guild.press("ana", "Block")).card
    assert (after.id, after.buttons) == (card.id, ["Write", "Done", "Act", "More"])
    assert (await health(guild, "Ana"), await points(guild, "Ana")) == (4, 0)
    await guild.run("ana", "undo")
    assert (await health(guild, "Ana"), await points(guild, "Ana")) == (3, 1)
    await guild.press("ana", "Block")
    assert await health(guild, "Ana") == 4


async def test_it_is_absent_when_half_the_roll_still_hits(guild):
    card = await anas_turn(guild, hit=8)
    assert "Block" not in card.text and card.buttons == ["Write", "Done", "Act", "React", "More"]


async def test_it_stops_the_worst_hit_and_a_repeated_press_spends_no_second_point(guild):
    await guild.start("Ana", enemies=["Rat", {"name": "Ogre", "damage": "2"}], points=2)
    await guild.run("gm", "preroll", rolls="Ana=14, Rat=12>Ana, Ogre=15>Ana")
    card = (await guild.press("gm", "Done")).card
    assert "Block makes Ogre's hit miss, for 1 of your 2 Defense Points." in card.text
    assert len(card.text.splitlines()) == 6
    after = (await guild.press("ana", "Block", card)).card
    assert "Block makes Rat's hit miss" in after.text and await health(guild, "Ana") == 3
    assert "no point was spent" in await guild.refused(guild.press("ana", "Block", card))
    await guild.press("ana", "Block", after)
    assert (await health(guild, "Ana"), await points(guild, "Ana")) == (4, 0)


async def test_it_stops_a_hit_that_is_still_to_come(guild):
    await guild.start("Ana", enemies=["Wolf"])
    await guild.run("gm", "encounter set", enemies="last")
    await guild.run("gm", "preroll", rolls="Ana=14, Wolf=17>Ana")
    await guild.press("ana", "Block")
    await guild.press("ana", "Done")
    assert (await health(guild, "Ana"), await points(guild, "Ana")) == (4, 0)


async def test_another_player_gets_their_own_react_panel_and_the_gm_acts_for_the_character(guild):
    card = await anas_turn(guild)
    refusal = await guild.refused(guild.press("bo", "Block", card))
    assert "someone else's character" in refusal and "React as Bo" in refusal
    assert "no character" in (await guild.refused(guild.press("zed", "Block", card))).lower()
    assert "ana" in (await guild.press("gm", "Block", card)).pinged
    assert (await health(guild, "Ana"), await points(guild, "Bo")) == (4, 1)


async def test_a_press_from_an_ended_turn_spends_nothing(guild):
    card = await anas_turn(guild)
    await guild.press("ana", "Done")
    assert "out of date" in await guild.refused(guild.press("ana", "Block", card))


async def test_whoever_is_down_from_the_blow_has_it_on_the_enemies_card_and_at_the_rounds_end(guild):
    await guild.start("Ana", "Bo", enemies=["Wolf"], health=1)
    card = (await guild.run("gm", "preroll", rolls="Ana=14, Bo=5, Wolf=17>Ana")).card
    assert "Block makes Wolf's hit on Ana miss, for their only Defense Point." in card.text
    assert "Block" in card.buttons and "Press Block here, or React." in card.text
    assert "Block" not in (await guild.press("gm", "Done")).card.buttons
    last = (await guild.press("bo", "Done")).card
    await guild.press("ana", "Block", last)
    assert await health(guild, "Ana") == 1


async def test_in_a_shared_turn_it_acts_for_whoever_presses(guild):
    await guild.start("Ana", "Bo", "Cy", enemies=[{"name": "Wolf", "attacks": 2}], order="free")
    await guild.run("gm", "preroll", rolls="Ana=14, Bo=5, Cy=3, Wolf=17>Ana, Wolf=12>Bo")
    card = (await guild.press("gm", "Done")).card
    assert "for 1 Defense Point. Ana and Bo can use it." in card.text
    assert "Who blocks?" in await guild.refused(guild.press("gm", "Block", card))
    assert "someone else's" in await guild.refused(guild.press("cy", "Block", card))
    await guild.press("bo", "Block", card)
    assert (await health(guild, "Ana"), await health(guild, "Bo")) == (3, 4)
    await guild.press("ana", "Block", card)
    assert await health(guild, "Ana") == 4
