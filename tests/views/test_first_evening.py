"""What a first-time player meets: two characters, a late emote, blocks, and the card's warnings."""

WOLVES = [{"name": "Wolf", "count": 3}]


async def two_characters(guild):
    await guild.start("Ana", "Bo", enemies=WOLVES, order="free")
    await guild.run("ana", "join", name="Cat")
    await guild.run("gm", "preroll", rolls="Ana=14, Cat=12, Bo=6, Wolf 1=15>Ana, Wolf 2=16>Cat, Wolf 3=4>Bo")
    return (await guild.press("gm", "Done")).card


async def test_a_shared_pick_asks_who_attacks_and_write_under_the_result_is_theirs(guild):
    card = await two_characters(guild)
    assert "Who attacks Wolf 1?" in await guild.refused(guild.pick("ana", "Attack", "Wolf 1", on=card))
    assert "Cat hits Wolf 1" in (await guild.pick("ana", "Attack as", "Cat")).public
    assert (await guild.press("ana", "Write")).form["title"] == "Write as Cat"


async def test_write_on_a_shared_card_asks_whose_emote_it_is(guild):
    card = await two_characters(guild)
    assert "Whose emote is it?" in await guild.refused(guild.press("ana", "Write", card))
    assert (await guild.pick("ana", "Pick a character", "Cat")).form["title"] == "Write as Cat"


async def test_block_asks_who_and_then_blocks(guild):
    card = await two_characters(guild)
    assert "Who blocks?" in await guild.refused(guild.press("ana", "Block", card))
    said = (await guild.press("ana", "Cat")).public
    assert "Cat blocks Wolf 2's attack with their Defense Point" in said and said.count("halved") == 1


async def test_one_emote_can_follow_done(guild):
    await guild.start("Ana", "Bo", enemies=WOLVES)
    await guild.run("gm", "preroll", rolls="Ana=4, Bo=12, Wolf 1=2>Ana, Wolf 2=2>Bo, Wolf 3=4>Ana")
    await guild.press("gm", "Done")
    await guild.press("ana", "Done")
    assert "Write" in (await guild.more("ana", "Status")).panel.buttons
    assert "Late." in (await guild.run("ana", "emote", text="Late.")).public
    assert "Write" not in (await guild.more("ana", "Status")).panel.buttons
    assert "emote is posted" in await guild.refused(guild.run("ana", "emote", text="Again."))


async def test_a_heal_warns_that_it_ends_the_chance_to_block(guild):
    await guild.start("Ana", "Bo", enemies=WOLVES)
    seen = await guild.run("gm", "preroll", rolls="Ana=14, Bo=12, Wolf 1=15>Ana, Wolf 2=16>Ana, Wolf 3=20>Ana")
    assert "Ana can still block Wolf 1's hit and get back up, until the next roll." in seen.public
    await guild.press("gm", "Done")
    [heal] = (await guild.press("bo", "Act")).panel.menus["Heal with your action…"]
    assert "they can no longer block" in heal


async def test_the_card_warns_of_hits_to_come_that_will_take_the_player_down(guild):
    await guild.start("Ana", "Bo", enemies=WOLVES)
    await guild.run("gm", "encounter set", enemies="last")
    seen = await guild.run("gm", "preroll", rolls="Ana=14, Bo=12, Wolf 1=15>Ana, Wolf 2=16>Ana, Wolf 3=20>Ana")
    assert seen.card.text.count("That will take you down.") == 1 and len(seen.card.text.splitlines()) <= 6
    assert "take you down" not in (await guild.press("ana", "Block")).public


async def test_a_card_suggests_neither_a_useless_guard_nor_react_without_a_point(guild):
    await guild.start("Ana", "Bo", enemies=WOLVES)
    await guild.run("gm", "preroll", rolls="Ana=2, Bo=12, Wolf 1=15>Ana, Wolf 2=19>Bo, Wolf 3=4>Ana")
    await guild.press("gm", "Done")
    card = (await guild.press("ana", "Block")).card
    assert "defend or ward" not in card.text and card.buttons == ["Write", "Done", "Act", "More"]
