"""The bot is no way around a server's moderators."""

from datetime import timedelta

import discord
import pytest


async def anas_turn(guild):
    await guild.start("Ana", "Bo", enemies=[{"name": "Wolf", "attacks": 0, "health": 9}])
    await guild.run("gm", "preroll", rolls="Ana=15, Bo=15")


async def silence(guild, who, how="denied"):
    http, member = guild.env.bot.http, guild.member(who).id
    if how == "denied":
        await http.edit_channel_permissions(guild.channel.id, member, "0", "2048", 1)
    elif how == "banned":
        await http.ban(member, guild.server.id)
    else:
        until = (discord.utils.utcnow() + timedelta(hours=1)).isoformat()
        await http.edit_member(guild.server.id, member, communication_disabled_until=until)
    await guild.env.settle()


async def story(guild):
    reply = (await guild.run("gm", "encounter story")).panel
    return reply.text, reply.files["story.md"].decode()


async def test_no_command_posts_the_words_of_someone_who_may_not_write(guild):
    await guild.run("cy", "character save", name="Rude")
    await silence(guild, "cy")
    for command, options in [("roll", {"dice": "d20 rude"}), ("encounter start", {"title": "Rude"})]:
        assert "cannot send messages" in await guild.refused(guild.run("cy", command, **options))
    await anas_turn(guild)
    await silence(guild, "ana")
    for who, command, options in [
        ("ana", "act", {"description": "rude"}),
        ("ana", "roll", {"dice": "d20 rude"}),
        ("ana", "attack", {"target": "Wolf", "type": "rude"}),
        ("cy", "join", {"name": "Ruder"}),
        ("cy", "join", {"name": "Rude"}),
    ]:
        assert "cannot send messages" in await guild.refused(guild.run(who, command, **options)), command


async def test_they_can_still_roll_attack_and_end_their_turn_and_nobody_can_read_their_options(guild):
    await anas_turn(guild)
    await silence(guild, "ana")
    assert "d20" in (await guild.run("ana", "roll", dice="d20")).public
    assert "Wolf" in (await guild.run("ana", "attack", target="Wolf · rude")).public
    assert (await guild.press("ana", "Done")).pinged == {"bo"}
    assert not any("rude" in str(options) for _, _, options in guild.readable)


@pytest.mark.parametrize("how", ["denied", "timed out", "banned"])
async def test_a_plan_sent_earlier_plays_without_its_emote_whose_text_is_kept(guild, how):
    await anas_turn(guild)
    await guild.run("bo", "plan", action="attack", target="Wolf", emote="Rude words.")
    await silence(guild, "bo", how)
    await guild.run("ana", "next")
    said = (await guild.wait(60)).public
    assert "Rude" not in said and "Round 1 is over" in said and (await guild.combatant("Wolf"))["health"] == 8
    [kept] = await guild.dispatcher.store.emotes.drafts(guild.channel.id, guild.member("bo").id)
    assert (kept.text, kept.plan) == ("Rude words.", None)


async def test_sending_an_earlier_plan_again_on_ones_own_turn_posts_no_words(guild):
    await anas_turn(guild)
    await guild.run("bo", "plan", action="attack", target="Wolf", emote="Rude words.")
    await silence(guild, "bo")
    await guild.run("ana", "next")
    said = (await guild.run("bo", "plan", action="attack", target="Wolf")).public
    assert "Wolf" in said and "Rude" not in said


async def test_a_plan_plays_whole_if_discord_cannot_say(guild):
    await anas_turn(guild)
    await guild.run("bo", "plan", action="attack", target="Wolf", emote="Kind words.")
    guild.fail("GET", "/guilds/*/members/*", 503)
    await guild.run("ana", "next")
    assert "Kind words." in (await guild.wait(60)).public


async def two_emotes(guild, first="Rude words."):
    await anas_turn(guild)
    posts = [post for post in (await guild.run("ana", "emote", text=first)).posts if post.author]
    await guild.run("bo", "emote", text="Kind words.")
    return posts


async def test_an_emote_whose_message_is_deleted_leaves_the_story(guild):
    [rude] = await two_emotes(guild)
    await guild.env.bot.http.delete_message(rude.channel, rude.id)
    await guild.restart()
    said, text = await story(guild)
    assert "Left out: 1 emote" in said and "Rude" not in text and "Kind words." in text


async def test_an_emote_that_its_writer_has_shortened_to_fewer_messages_stays(guild):
    first, _ = await two_emotes(guild, "\n\n".join(["語" * 1500] * 2))
    await guild.press("ana", "Edit", (await guild.on_message("ana", "Mend or take down", first)).panel)
    await guild.submit("ana", "Brief.")
    assert "Brief." in (await story(guild))[1]


async def test_clearing_the_whole_channel_does_not_empty_the_story(guild):
    await two_emotes(guild)
    guild.env.backend.messages[guild.channel.id].clear()
    assert "Kind words." in (await story(guild))[1]


async def test_the_story_says_so_if_the_channel_cannot_be_read(guild):
    await two_emotes(guild)
    guild.fail("GET", "/channels/*/messages", 403, 50001)
    said, text = await story(guild)
    assert "could not read" in said and "Kind words." in text


@pytest.mark.parametrize(("typed", "joined"), [(None, "cy"), ("cy", "cy"), ("Maren", "Maren")])
async def test_they_join_under_their_display_name_or_claim_a_character_without_their_saved_one(guild, typed, joined):
    await guild.run("cy", "character save", name="Maren", type="rude", stats="rude=1")
    await guild.start("Ana")
    if typed:
        await guild.run("gm", "combatant add", name="Maren", side="players")
    await silence(guild, "cy")
    seen = await guild.run("cy", "join", **({"name": typed} if typed else {}))
    assert "rude" not in seen.public and (await guild.combatant(joined))["owner"] is not None


async def test_an_action_that_the_gm_cancels_leaves_the_story(guild):
    await anas_turn(guild)
    await guild.run("ana", "act", description="juggles")
    assert "juggles" in (await story(guild))[1]
    await guild.run("gm", "amend", cancel=True, **{"as": "Ana"})
    assert "juggles" not in (await story(guild))[1]
