"""Use as my emote: a member's own message becomes their emote, and the bot never changes it."""

import pytest

from tests.support.sample_fights import anas_turn, skirmish, turn

USE = "Use as my emote"


async def say(guild, who, text, **options):
    return await guild.member(who).send(guild.channel, text, **options)


async def use(guild, who, message, command=USE):
    return await guild._look(await guild.member(who).context_menu(guild.channel, command, message))


async def story(guild):
    return (await guild.run("gm", "encounter story")).panel.files["story.md"].decode()


def content(guild, message):
    return guild.env.backend.get_message(guild.channel.id, message.id).content


async def test_it_ends_the_turn_and_is_in_the_story_without_being_posted_again(guild):
    await anas_turn(guild)
    seen = await use(guild, "ana", await say(guild, "ana", "She *waits*."))
    [card] = seen.posts
    assert "bo" in card.pings and "waits" not in card.text and "in the story, as Ana" in seen.private
    assert not (await guild.restart()).posts
    assert "**Ana** · written by ana\n\nShe *waits*." in await story(guild)


async def test_an_unused_hit_is_offered_in_private(guild):
    await anas_turn(guild)
    seen = await use(guild, "ana", await say(guild, "ana", "She strikes."))
    assert any(message.reader == "ana" and message.menus for message in seen.messages)
    assert "Ana hits Wolf" in (await guild.pick("ana", "Attack", "Wolf")).public


async def test_what_cannot_be_an_emote_is_refused(guild):
    early = await say(guild, "ana", "Good evening.")
    card = await anas_turn(guild)
    assert "before this fight" in await guild.refused(use(guild, "ana", early))
    assert "not yours" in await guild.refused(guild.on_message("ana", USE, card))
    bos = await say(guild, "bo", "Bo hums.")
    for who in ("ana", "gm"):
        assert "not yours" in await guild.refused(use(guild, who, bos))
    assert "not Bo's turn yet" in await guild.refused(use(guild, "bo", bos))
    picture = await say(guild, "ana", "", attachments=[("map.png", b"x")])
    assert "no text" in await guild.refused(use(guild, "ana", picture))
    await guild.run("ana", "emote", text="Ana waits.")
    assert "turn is over" in await guild.refused(use(guild, "ana", await say(guild, "ana", "Late.")))
    await guild.run("gm", "encounter set", emotes="off")
    assert "Emotes are off" in await guild.refused(use(guild, "bo", bos))


async def test_a_skipped_player_may_use_one_late(guild):
    await anas_turn(guild)
    await guild.run("gm", "next")
    seen = await use(guild, "ana", await say(guild, "ana", "Late."))
    assert not seen.posts and "in the story" in seen.panel.text and await turn(guild) == "Bo"


async def test_using_it_again_ends_no_turn_and_takes_over_an_edit(guild):
    await anas_turn(guild)
    message = await say(guild, "ana", "She stirkes.")
    await use(guild, "ana", message)
    await guild.run("gm", "next", to="Ana")
    assert "in the story already" in await guild.refused(use(guild, "ana", message))
    await guild.member("ana").edit(message, "She strikes.")
    assert "as you edited it" in await guild.refused(use(guild, "ana", message))
    assert "She strikes." in (text := await story(guild)) and "stirkes" not in text


async def test_ids_become_names_and_a_long_message_stays_whole(guild):
    await anas_turn(guild)
    typed = f"<@{guild.member('bo').id}> <#{guild.channel.id}> <a:fire:123456789012345678> <t:0:R> {'word ' * 370}end"
    await use(guild, "ana", await say(guild, "ana", typed))
    assert f"@bo #arena :fire: 1970-01-01 00:00 UTC {'word ' * 370}end" in (await story(guild)).replace("\\", "")


async def test_a_player_with_two_characters_is_asked_whose_it_is(guild):
    await guild.start("Ana", enemies=[{"name": "Pip", "player": "ana"}, {"name": "Wolf", "attacks": 0}], order="free")
    await guild.run("gm", "preroll", rolls="Ana=4, Pip=4")
    assert "Whose emote" in await guild.refused(use(guild, "ana", await say(guild, "ana", "Squeak.")))
    await guild.restart()
    assert "as Pip" in (await guild.pick("ana", "Pick a character", "Pip")).private
    assert await guild.dispatcher.store.emotes.drafts(guild.channel.id, guild.member("ana").id) == []
    assert "as Ana" in (await use(guild, "ana", await say(guild, "ana", "Hush."))).private
    assert "**Pip** · written by ana\n\nSqueak." in await story(guild)


async def test_the_gms_message_ends_the_enemies_turn_but_never_a_players(guild):
    await skirmish(guild)
    for text in ("The wolf leaps.", "Rain falls."):
        assert "as The GM" in (await use(guild, "gm", await say(guild, "gm", text))).private
        assert await turn(guild) == "Ana"


@pytest.mark.parametrize("how", ["undo", "remove", "delete", "erase"])
async def test_it_leaves_the_story_and_the_bot_does_not_touch_the_message(guild, how):
    await anas_turn(guild)
    message = await say(guild, "ana", "Rude words.")
    await use(guild, "ana", message)
    if how == "undo":
        await guild.run("ana", "undo")
    elif how == "remove":
        assert (await use(guild, "ana", message, "Mend or take down")).panel.buttons == ["Remove from the story"]
        assert "stays in the channel" in (await guild.press("ana", "Remove from")).private
    elif how == "delete":
        await guild.member("ana").delete(message)
    else:
        await guild.run("ana", "privacy", erase=True)
        await guild.press("ana", "Erase for good")
        assert await guild.dispatcher.store.emotes.emotes((await guild._step())[0]) == []
    assert "Rude" not in await story(guild)
    assert not any(str(message.id) in request.path for request in guild.env.http_requests)
    assert how == "delete" or content(guild, message) == "Rude words."


async def test_it_can_be_used_again_after_an_undo(guild):
    await anas_turn(guild)
    message = await say(guild, "ana", "She waits.")
    await use(guild, "ana", message)
    await guild.run("ana", "undo")
    await use(guild, "ana", message)
    assert await turn(guild) == "Bo" and (await story(guild)).count("She waits.") == 1
