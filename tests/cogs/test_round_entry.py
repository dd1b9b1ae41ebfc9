"""Modes, /round and the Enter round form."""

import pytest

from tests.support.screen import fields

ROLLS = "Ana=15, Bo=12, Cy=3, Ogre=16>Ana"


async def in_game(guild, mode="eso"):
    await guild.run("gm", "encounter start", mode=mode)
    await guild.run("gm", "combatant add", name="Ana, Bo, Cy", side="players")
    await guild.run("gm", "combatant add", name="Ogre", health=9)
    return await guild.run("gm", "preroll", rolls=ROLLS)


async def opens_with(guild, who="gm"):
    return (fields((await guild.press(who, "Enter round")).form)["text"].get("value") or "").splitlines()


async def chosen(guild):
    settings = (await guild.export())["settings"]
    return settings["mode"], settings["game_chat"], settings["advance"]


@pytest.mark.parametrize(("mode", "line"), [("eso", 350), ("wow", 255), ("ffxiv", 500), ("swtor", 255), ("gw2", 199)])
async def test_a_mode_sets_its_games_line_and_advance(guild, mode, line):
    await guild.run("gm", "encounter start", mode=mode)
    assert await chosen(guild) == (mode, line, "action")


async def test_a_modes_settings_can_be_changed_and_the_next_fight_keeps_them(guild):
    await guild.run("admin", "settings", mode="wow", game_chat=200)
    await guild.run("gm", "encounter start")
    assert await chosen(guild) == ("wow", 200, "action")
    await guild.run("gm", "encounter set", advance="done")
    await guild.run("ana", "join")
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter next")
    assert await chosen(guild) == ("wow", 200, "done")
    await guild.run("gm", "encounter set", mode="discord")
    assert await chosen(guild) == ("discord", 0, "done")


async def test_cards_speak_to_the_gm_and_offer_no_plan(guild):
    rolled = await in_game(guild)
    assert "Plan" not in rolled.public and not any("Plan" in post.buttons for post in rolled.posts)
    card = (await guild.press("gm", "Done")).card
    assert "Ana rolled 15" in card.text and "Ogre hits Ana" in card.text and "you" not in str(card).lower()
    await guild.run("gm", "combatant add", name="Di", player="di")
    assert "Plan" in (await guild.run("gm", "preroll", force=True)).posts[0].buttons


async def test_a_round_is_one_message_and_one_undo_that_gives_the_text_back(guild):
    await in_game(guild)
    assert await opens_with(guild) == ["Ana (15) > Ogre", "Bo (12) > Ogre"]
    [post] = (await guild.fill("gm", text="Ana > Ogre\nBo heals Ana")).posts
    assert "Ana hits Ogre" in post.text and "Round 1 is over" in post.text and "Next round" in post.buttons
    await guild.run("gm", "undo")
    assert [(await guild.combatant(name))["health"] for name in ("Ana", "Ogre")] == [3, 9]
    assert await opens_with(guild) == ["Ana > Ogre", "Bo heals Ana"]


async def test_a_pick_updates_a_card_that_stands_under_the_results(guild):
    await in_game(guild)
    await guild.run("gm", "encounter set", advance="done")
    card = (await guild.run("gm", "round", text="Ana > Ogre")).card
    await guild.pick("gm", "Attack", "Ogre", on=card)
    text = next(message.text for message in guild.messages() if message.id == card.id)
    assert text.index("Ana hits Ogre") < text.index("Bo is up") < text.index("has used their action")


async def test_unreadable_text_is_kept_through_a_restart_but_not_into_the_next_round(guild):
    await in_game(guild)
    assert "“Bo > Dragon”" in await guild.refused(guild.run("gm", "round", text="Bo > Dragon"))
    await guild.restart()
    await guild.run("gm", "encounter assistant", user="helper")
    assert await opens_with(guild, "helper") == ["Bo > Dragon", "Ana (15) > "]
    assert not fields((await guild.press("gm", "Write")).form)["text"].get("value")
    await guild.run("gm", "preroll", rolls=ROLLS, force=True)
    assert await opens_with(guild) == ["Ana (15) > Ogre", "Bo (12) > Ogre"]


async def test_a_form_from_the_last_round_plays_nothing_and_returns_its_text(guild):
    await in_game(guild)
    await opens_with(guild)
    await guild.run("gm", "preroll", rolls=ROLLS, force=True)
    seen = await guild.fill("gm", text="Ana > Ogre")
    assert "another round" in seen.private and seen.panel.files["your-text.txt"] == b"Ana > Ogre" and not seen.posts


async def test_the_reply_names_who_keeps_their_action(guild):
    await in_game(guild, "discord")
    reply = (await guild.run("gm", "round", text="Bo heals Cy")).private
    assert "Not played: Bo heals Cy" in reply and "full health" in reply and "Ana had no line" in reply


async def test_it_is_refused_to_players_under_d20_and_past_its_limit(guild):
    await in_game(guild)
    assert "Only the GM" in await guild.refused(guild.press("ana", "Enter round"))
    assert "in parts" in (await guild.run("gm", "round", text="Ana > Ogre|" * 500)).private
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter start", rules="d20", mode="eso")
    assert "d20" in await guild.refused(guild.run("gm", "round"))


async def stopped_by_a_cue(guild, who="gm"):
    await in_game(guild)
    await guild.run("gm", "encounter assistant", user="helper")
    await guild.run("gm", "cue add", when="Ogre at 8", then="say It roars.")
    await guild.run(who, "round", text="Ana > Ogre | Bo heals Ana")


async def test_the_command_keeps_the_lines_that_wait_for_others(guild):
    await stopped_by_a_cue(guild)
    await guild.refused(guild.run("gm", "round", text="Cy heals Nobody"))
    await guild.run("gm", "round", text="Cy wards Ana with point")
    assert await opens_with(guild) == ["Bo heals Ana"]


async def test_undoing_both_halves_of_a_round_gives_the_first_text_back(guild):
    await stopped_by_a_cue(guild)
    await guild.run("gm", "round", text="Bo > Ogre")
    for _ in range(2):
        await guild.run("gm", "undo")
    assert await opens_with(guild) == ["Ana > Ogre", "Bo heals Ana"]


async def test_a_cue_that_an_assistant_set_off_comes_with_the_gms_next_lines(guild):
    await stopped_by_a_cue(guild, "helper")
    assert "It roars" in (await guild.run("gm", "round", text="Bo > Ogre")).private
    assert "It roars" not in (await guild.run("gm", "preroll")).private
