"""A quiet channel: results in the card, and no buttons on what is past."""

import asyncio
import gc
from types import SimpleNamespace
from unittest.mock import Mock
from weakref import WeakSet

import pytest

from bot.delivery.message_edits import Controls
from bot.delivery.pending_messages import MessageRole, PendingMessage
from bot.delivery.reply import ReplyContext
from bot.views import ids
from bot.views.posts import Button, Life, Post
from tests.support.sample_fights import anas_turn


def live(guild):
    return [message for message in guild.messages() if message.rows and not message.is_embed]


def now(guild, message):
    return next(each for each in guild.messages() if each.id == message.id)


@pytest.mark.parametrize(("rules", "most"), [("preroll", 15), ("d20", 16)])
async def test_a_round_of_twelve_against_eight_is_few_messages_of_which_two_have_controls(guild, rules, most):
    names = [f"Hero{chr(97 + n)}" for n in range(12)]
    await guild.start(*names, enemies=[{"name": "Ghoul", "count": 8, "health": 90}], rules=rules)
    rolls = ", ".join(f"{name}=15" for name in names) if rules == "preroll" else "players=20, enemies=1"
    posts = (await guild.run("gm", "preroll", rolls=rolls)).posts
    if rules == "preroll":
        posts += (await guild.press("gm", "Done")).posts
    for name in map(str.lower, names):
        posts += (await guild.pick(name, "Attack", "Ghoul 1")).posts + (await guild.press(name, "Done")).posts
    assert len(posts) <= most and [message.id for message in live(guild)] == [posts[0].id, posts[-1].id]
    await guild.run("gm", "encounter end")
    assert [message.buttons for message in live(guild)] == [["Next fight"]]


async def test_a_pick_is_written_into_the_card_and_an_undo_takes_it_out(guild):
    card = await anas_turn(guild)
    picked = await guild.pick("ana", "Attack", "Wolf")
    assert not picked.posts and picked.card.id == card.id and not picked.card.menus
    assert "have used your action" in picked.card.text and "Pick a target" not in picked.card.text
    assert picked.card.added.startswith("⚔️ Ana hits Wolf.")
    await guild.restart()
    await guild.run("ana", "undo")
    assert (now(guild, card).text, now(guild, card).menus) == (card.text, card.menus)
    assert (await guild.pick("ana", "Attack", "Wolf", on=now(guild, card))).card.text == picked.card.text


async def test_an_undo_corrects_a_card_that_is_past_and_gives_it_no_controls(guild):
    card = await anas_turn(guild)
    await guild.pick("ana", "Attack", "Wolf")
    await guild.restart()
    await guild.run("ana", "next")
    assert not now(guild, card).rows
    for _ in range(2):
        await guild.run("gm", "undo")
    assert "hits Wolf" not in now(guild, card).text and not now(guild, card).rows


async def test_picks_at_once_on_a_shared_card_are_all_written(guild):
    await anas_turn(guild, order="free")
    seen = await guild.together(guild.pick("ana", "Attack", "Wolf"), guild.pick("cy", "Attack", "Wolf"))
    assert "Ana hits Wolf" in seen.card.text and "Cy hits Wolf" in seen.card.text and not seen.posts


async def test_what_pings_is_a_new_message(guild):
    await anas_turn(guild)
    [post] = (await guild.pick("gm", "Attack", "Wolf")).posts
    assert post.pings == {"ana"}


async def test_a_failed_edit_holds_up_nothing_and_its_result_is_posted(guild):
    card = await anas_turn(guild)
    guild.fail("POST", "/interactions/*/callback", 404, 10062, times=1)
    guild.fail("PATCH", f"/channels/*/messages/{card.id}", 503)
    assert "Ana hits Wolf" in (await guild.pick("ana", "Attack", "Wolf")).posts[0].text
    assert "bo" in (await guild.run("ana", "next")).pinged
    guild.mend()
    await guild.run("bo", "next")
    assert not now(guild, card).rows


async def test_removals_that_wait_for_a_slow_edit_hold_no_message_and_do_not_pile_up():
    free, edited = asyncio.Event(), []

    async def edit(channel, message, changes):
        await free.wait()
        edited.append(message)

    controls = Controls(SimpleNamespace(edit=edit), SimpleNamespace(note=lambda *_: None), ReplyContext())
    replies = WeakSet()
    for number in range(1, 7):
        replies.add(reply := Mock())
        card = Post("Your turn", rows=[[Button("Done", ids.Done(1, number))]], is_card=True)
        pending = PendingMessage(1, number, 0.0, None, (), False, reply, card, 0, True, role=MessageRole(Life.TURN))
        pending.arrived, pending.message = True, 100 + number
        await controls.posted(9, pending, pending.message)
        await asyncio.sleep(0)
    del reply, pending
    gc.collect()
    assert len(controls.tasks) == 2 and not replies
    free.set()
    await controls.close(5)
    assert edited == [101, 102, 103, 104, 105]
