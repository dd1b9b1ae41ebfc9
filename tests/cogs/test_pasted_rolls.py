"""Paste rolls, and a game's chat in /preroll."""

CHAT = """[20:14] Maren-Silvermoon rolls 13 (1-20)
[20:14] [Raid] Tavi: my password is swordfish
[20:15] Oskel rolls 4 (1-20)
[20:15] Oskel rolls 19 (1-20)"""


async def start(guild):
    await guild.run("gm", "encounter start", mode="wow")
    await guild.run("gm", "combatant add", name="Maren, Oskel", side="players")
    await guild.run("gm", "combatant add", name="Ogre")


async def rolls(guild):
    return [(await guild.combatant(name))["roll"] for name in ("Maren", "Oskel")]


async def test_chat_in_the_option_is_neither_shown_nor_stored(guild, tmp_path):
    await start(guild)
    seen = await guild.run("gm", "preroll", rolls=CHAT.replace("\n", " "))
    assert "Second roll ignored: Oskel 19" in seen.private and "Round 1" in seen.public
    assert await rolls(guild) == [13, 4]
    assert "swordfish" not in str([guild.readable, guild.logged, guild.messages("gm")])
    stored = [path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()]
    assert stored and not any(b"swordfish" in data for data in stored)


async def test_the_form_gives_a_draft_until_everyone_has_a_roll(guild):
    await start(guild)
    await guild.press("gm", "Paste rolls")
    draft = await guild.submit("gm", "Maren rolls 13 (1-20)\nStranger rolls 7 (1-20)")
    assert not draft.posts
    assert "No roll from Oskel." in draft.private and "Fits nobody: Stranger 7." in draft.private
    await guild.press("gm", "Paste rolls", draft.panel)
    assert "Round 1" in (await guild.submit("gm", "Oskel 7")).public
    assert await rolls(guild) == [13, 7]


async def test_the_draft_can_be_published_as_it_is(guild):
    await start(guild)
    draft = await guild.run("gm", "preroll", rolls="Maren rolls 13 (1-20)")
    assert "Round 1" in (await guild.press("gm", "Publish", draft.panel)).public
    assert (await rolls(guild))[0] == 13


async def test_refusals(guild):
    await start(guild)
    assert "GM" in await guild.refused(guild.press("ana", "Paste rolls"))
    for text, words in [("Tavi: hello", "no roll"), ("Maren rolls 14 (1-100)", "1-100"), ("Maren 21", "21")]:
        await guild.press("gm", "Paste rolls")
        assert words in await guild.refused(guild.submit("gm", text))
    await guild.press("gm", "Paste rolls")
    await guild.run("gm", "preroll")
    assert "button" in await guild.refused(guild.submit("gm", CHAT))
