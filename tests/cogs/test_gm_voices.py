"""The GM speaks as an enemy or a bystander."""

import pytest

from tests.support.sample_fights import turn
from tests.support.screen import fields

CAST = ["Wolf", "Bat", {"name": "Envoy", "bystander": True}, {"name": "Lich", "hidden": True}]


async def enemies_turn(guild, enemies=CAST):
    await guild.start("Ana", "Bo", enemies=enemies)
    await guild.run("gm", "preroll", rolls="Ana=15, Bo=15, Wolf=17>Ana")


async def narrate(guild):
    """Open Narrate, and return its menu's values by label."""
    form = (await guild.more("gm", "Narrate")).form
    return {option["label"]: option["value"] for option in fields(form)["speaker"]["options"]}


async def story(guild):
    return (await guild.run("gm", "encounter story")).panel.files["story.md"].decode()


async def test_several_speak_in_a_row_in_the_enemies_turn_and_narration_ends_it(guild):
    await enemies_turn(guild)
    for name in ("Wolf", "Envoy", "Bat", "Wolf"):
        [emote] = (await guild.run("gm", "emote", as_=name, text=f"{name} speaks.")).posts
        assert emote.author == name and await turn(guild) == "enemies"
    await guild.press("gm", "Write")
    assert (await guild.submit("gm", "They circle.")).pinged == {"ana", "bo"}
    assert "**Envoy** · written by gm\n\nEnvoy speaks." in await story(guild)


async def test_an_enemy_that_has_the_turn_to_itself_ends_it(guild):
    await enemies_turn(guild, ["Wolf", *CAST[2:]])
    voices = await narrate(guild)
    assert list(voices) == ["The GM", "Envoy", "Wolf (ends the turn)"]
    emote, card = (await guild.submit("gm", "Grr.", speaker=[voices["Wolf (ends the turn)"]])).posts
    assert emote.author == "Wolf" and card.pings == {"ana", "bo"}


async def test_a_form_from_an_earlier_turn_does_not_end_the_enemys(guild):
    await guild.start("Ana", enemies=["Wolf"])
    voices = await narrate(guild)
    await guild.run("gm", "preroll")
    assert (await guild.submit("gm", "Grr.", speaker=[voices["Wolf"]])).posts[0].author == "Wolf"
    assert await turn(guild) == "enemies"


@pytest.mark.parametrize("name", ["The GM", "Wolf", "Envoy"])
async def test_speaking_in_a_players_turn_ends_nothing_and_moves_no_result(guild, name):
    await enemies_turn(guild)
    await guild.press("gm", "Done")
    await guild.run("ana", "emote", text="Ana bleeds.")
    voices = await narrate(guild)
    [emote] = (await guild.submit("gm", "Too late.", speaker=[voices[name]])).posts
    assert emote.author == name and await turn(guild) == "Bo"
    assert "Wolf" in (await story(guild)).partition("## Round 1")[2].partition("Ana bleeds.")[0]


async def test_a_hidden_enemy_is_not_revealed_and_the_text_is_kept(guild):
    await enemies_turn(guild)
    assert "Lich is hidden" in await guild.refused(guild.run("gm", "emote", as_="Li", text="Boo."))
    voices = await narrate(guild)
    assert list(voices) == ["The GM", "Envoy", "Wolf", "Bat"]
    await guild.run("gm", "combatant edit", name="Bat", hidden=True)
    assert "Your text is kept" in await guild.refused(guild.submit("gm", "Eek.", speaker=[voices["Bat"]]))
    assert not any("Lich" in message.text for message in guild.messages())


async def test_a_player_speaks_as_neither(guild):
    await enemies_turn(guild)
    for name in ("Wolf", "Envoy"):
        assert name in await guild.refused(guild.run("ana", "emote", as_=name, text="I yield."))


async def test_an_undone_speech_is_there_when_narrate_opens(guild):
    await enemies_turn(guild)
    await guild.run("gm", "emote", as_="Wolf", text="Grr.")
    await guild.run("gm", "undo")
    assert fields((await guild.more("gm", "Narrate")).form)["text"]["value"] == "Grr."


async def test_the_menu_of_a_horde_fits(guild):
    await guild.start("Ana", enemies=[{"name": "Rat", "count": 40}])
    assert len(await narrate(guild)) == 25
