"""Write: posting an emote, keeping what is refused, and mending it or taking it down."""

import logging
from datetime import timedelta

import discord
import pytest

from bot.storage.errors import Unavailable
from tests.support.sample_fights import anas_turn, skirmish
from tests.support.screen import fields


async def opens_with(guild, who):
    return fields((await guild.press(who, "Write")).form)["text"].get("value")


async def test_write_posts_under_the_characters_name_and_ends_the_turn(guild):
    await anas_turn(guild)
    assert (await guild.press("ana", "Write")).form["title"] == "Write as Ana"
    emote, card = (await guild.submit("ana", "She *waits*.")).posts
    [embed] = guild.env.backend.get_message(emote.channel, emote.id).embeds
    assert (emote.author, emote.markdown, embed["footer"]["text"]) == ("Ana", "She *waits*.", "Written by ana")
    assert card.pings == {"bo", "cy"}


async def test_the_gm_narrates_the_enemies_turn_which_ends_it(guild):
    await skirmish(guild)
    emote, card = (await guild.run("gm", "emote", text="The wolf leaps.")).posts
    assert emote.author == "The GM" and "You're up, Ana" in card.text


async def test_an_emote_keeps_its_emphasis_and_nothing_else(guild):
    await anas_turn(guild)
    await guild.press("ana", "Write")
    typed = (
        "# Big\r\n-# small\n> quote\n- item\n\n\n\n**b** _i_ \\* `c` ||s|| [a](https://x.org) <@1> @everyone \u202eevil"
    )
    emote = (await guild.submit("ana", typed)).posts[0]
    assert emote.markdown.replace("\u200b", "¦").splitlines() == [
        "\\# Big",
        "\\-\\# small",
        "\\> quote",
        "\\- item",
        "",
        "**b** _i_ \\* \\`c\\` ||s|| \\[a\\](https:¦//x.¦org) \\<@¦1\\> @¦everyone evil",
    ]


@pytest.mark.parametrize("paragraphs", [["狼" * 1300] * 3, ["<" * 4000], ["word " * 799 + "end"]])
async def test_a_long_emote_is_split_and_never_cut(guild, paragraphs):
    await anas_turn(guild)
    await guild.press("ana", "Write")
    *parts, _ = (await guild.submit("ana", "\n\n".join(paragraphs))).posts
    texts = [part.text for part in parts]
    assert texts == paragraphs or "".join(texts) == paragraphs[0]


async def test_a_refused_text_is_there_when_write_next_opens_even_after_a_restart(guild):
    await anas_turn(guild)
    assert "Your text is kept" in await guild.refused(guild.run("bo", "emote", text="Too soon."))
    await guild.restart()
    await guild.press("ana", "Done")
    assert await opens_with(guild, "bo") == "Too soon."
    await guild.submit("bo", "Now.")
    await guild.run("gm", "next", to="Bo")
    assert await opens_with(guild, "bo") is None


async def test_a_text_that_is_too_long_comes_back_whole(guild):
    await anas_turn(guild)
    text = "a" * 4000 + "b" * 500
    assert "4000 characters, and that one has 4500" in await guild.refused(guild.run("ana", "emote", text=text))
    form = fields((await guild.press("ana", "Write")).form)
    assert form["text"]["value"] + form["rest"]["value"] == text
    assert (await guild.submit("ana", "aaa", rest="bbb")).posts[0].text == "aaabbb"


async def test_a_form_from_an_earlier_round_ends_no_turn(guild):
    await anas_turn(guild)
    await guild.press("ana", "Write")
    await guild.run("gm", "preroll", force=True, rolls="Wolf=1")
    await guild.press("gm", "Done")
    assert "That was for round 1" in await guild.refused(guild.submit("ana", "Stale."))
    assert await opens_with(guild, "ana") == "Stale."


@pytest.mark.parametrize("how", ["denied", "timed out"])
async def test_whoever_may_not_write_in_the_channel_cannot_through_the_bot(guild, how):
    await anas_turn(guild)
    await guild.press("ana", "Write")
    if how == "denied":
        await guild.env.bot.http.edit_channel_permissions(guild.channel.id, guild.member("ana").id, "0", "2048", 1)
    else:
        until = (discord.utils.utcnow() + timedelta(hours=1)).isoformat()
        await guild.env.bot.http.edit_member(
            guild.server.id, guild.member("ana").id, communication_disabled_until=until
        )
    assert "cannot send messages" in await guild.refused(guild.submit("ana", "Muted."))


async def test_with_advance_action_one_emote_follows_the_action(guild):
    await anas_turn(guild, advance="action")
    await guild.pick("ana", "Attack", "Wolf")
    await guild.press("ana", "Write")
    [emote] = (await guild.submit("ana", "Her blade bites.")).posts
    assert emote.author == "Ana" and (await guild.export())["turn"] == "Bo"
    assert "turn is over" in await guild.refused(guild.run("ana", "emote", text="Twice."))


async def test_an_emote_that_automod_blocks_is_given_back(guild):
    await anas_turn(guild)
    guild.fail("POST", f"/channels/{guild.channel.id}/messages", 400, 200000, times=1)
    notice = (await guild.run("ana", "plan", action="attack", target="Wolf", emote="Grue.")).posts[0]
    assert "Ana hits Wolf" in notice.text and "blocked your emote" in notice.text and notice.pings == {"ana"}
    assert (await guild.press("ana", "My texts", notice)).panel.files == {"your-texts.txt": b"Grue."}
    assert not (await guild.press("bo", "My texts", notice)).panel.files


async def test_a_text_that_is_replaced_opens_no_form_but_can_be_fetched_even_after_the_end(guild):
    await anas_turn(guild)
    for text in ("First.", "Second."):
        await guild.run("bo", "plan", emote=text)
    await guild.press("bo", "Write")
    await guild.submit("bo", "Third.")
    await guild.run("bo", "plan", cancel=True)
    await guild.press("ana", "Done")
    await guild.press("bo", "Write")
    await guild.submit("bo", "Third. And more.")
    await guild.run("gm", "next", to="Bo")
    assert await opens_with(guild, "bo") is None
    await guild.run("gm", "encounter end")
    await guild.run("bo", "emote", text="Last.")
    [file] = (await guild.press("bo", "My texts")).panel.files.values()
    assert file.decode().split("\n\n----------\n\n") == ["Last.", "Second.", "First."]


async def test_emphasis_that_spans_a_split_is_closed_and_opened_again(guild):
    await anas_turn(guild)
    await guild.press("ana", "Write")
    first, second, _ = (await guild.submit("ana", f"*{'я' * 1900}\n\n**{'ю' * 1900}** я*")).posts
    assert (first.markdown, second.markdown) == (f"*{'я' * 1900}*", f"***{'ю' * 1900}** я*")


async def test_if_the_database_fails_the_text_is_handed_back(guild, monkeypatch):
    async def full(write):
        raise Unavailable("full")

    await anas_turn(guild)
    guild.tolerated = logging.ERROR
    monkeypatch.setattr(guild.dispatcher.store._writer, "write", full)
    assert (await guild.run("ana", "emote", text="Precious.")).panel.files == {"your-text.txt": b"Precious."}


async def test_its_writer_mends_an_emote_and_the_result_stays(guild):
    await anas_turn(guild)
    emote = (await guild.run("ana", "plan", action="attack", target="Wolf", emote="She stirkes.")).posts[0]
    await guild.restart()
    assert "Only its writer, a GM" in await guild.refused(guild.on_message("bo", "Mend or take down", emote))
    assert (await guild.on_message("gm", "Mend or take down", emote)).panel.buttons == ["Delete"]
    await guild.more("ana", "Emotes")
    await guild.pick("ana", "Pick an emote", "Ana, round 1")
    assert fields((await guild.press("ana", "Edit")).form)["text"]["value"] == "She stirkes."
    [mended] = [m for m in (await guild.submit("ana", "She strikes.")).messages if m.author]
    assert (mended.id, mended.text) == (emote.id, emote.text.replace("stirkes", "strikes"))


@pytest.mark.parametrize("who", ["ana", "gm", "mod"])
async def test_an_emote_is_taken_down_for_good_even_after_the_end(guild, who):
    guild.member("mod", guild.server.create_role("Mods", permissions=discord.Permissions(manage_messages=True)))
    await anas_turn(guild)
    await guild.press("ana", "Write")
    emote = (await guild.submit("ana", "\n\n".join(["狼" * 1500] * 2))).posts[1]
    await guild.run("gm", "encounter end")
    await guild.on_message(who, "Mend or take down", emote)
    await guild.press(who, "Delete")
    assert not any("狼" in message.text for message in guild.messages())
    assert [row.text for row in await guild.dispatcher.store.emotes.emotes((await guild._step())[0])] == [""]
