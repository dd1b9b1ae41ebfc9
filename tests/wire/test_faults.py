"""Discord fails, and the fight carries on or the GM is told why not. One process serves every case."""

import asyncio
import sqlite3
import sys
from contextlib import closing
from itertools import pairwise

import pytest

from benchmarks.auto_fight import AutoFight
from bot.delivery.outbox import BACKOFF
from tests.support.standin.faults import RESET, Call
from tests.support.standin.fights import (
    ANA,
    BO,
    CY,
    begin,
    card_for,
    cards_for,
    expire_interactions,
    fail,
    gm_notices,
    messages_with,
    turn,
    wait_for_message,
    wolf_health,
)
from tests.support.standin.members import GM, Members
from tests.support.standin.records import MENU
from tests.support.standin.rest import THINK
from tests.support.standin.server import until

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_turn_is_a_pick_into_its_card_and_one_new_card_that_pings_the_next_two(table):
    card = await card_for(table, ANA)
    menu = next(card.components(MENU))
    attack = await table.pick(ANA, card, menu, menu["options"][0])
    assert "Wolf" in (await attack.reply()).text
    done = await table.press(ANA, card, "Done")
    assert (await card_for(table, BO)).pings == [BO, CY]
    assert attack.replies == [card] and len(done.replies) == 1
    await table.channel.until(lambda: not card.data["components"])
    assert await wolf_health(table) == 3


async def test_the_fight_of_the_bench_stores_every_step_that_it_counts(shared):
    fight = AutoFight(Members(shared.discord, shared.discord.add_channel()))
    await fight.begin()
    for _ in range(2 * fight.players):
        await fight.turn()
    stored = await shared.query("SELECT interaction FROM steps WHERE encounter = ? ORDER BY number", fight.steps[0].id)
    assert stored == [(step.id,) for step in fight.steps]


@pytest.mark.parametrize("status", [429, 500, 503, RESET])
async def test_a_reply_that_fails_once_is_announced_once(table, status):
    fault = fail(table, Call.ANSWER, status, times=1)
    await table.command(ANA, "next")
    await card_for(table, BO)
    assert await turn(table) == "Bo"
    assert len(fault.hits) == len(cards_for(table, BO)) == 1


@pytest.mark.parametrize("status", [429, 500, 503, RESET])
async def test_a_post_whose_answer_is_lost_is_not_doubled(table, status):
    expired = expire_interactions(table)
    lost = fail(table, Call.POST, status, times=1, applied=status != 429)
    await table.command(ANA, "next")
    await until(lambda: lost.hits)
    expired.clear()
    await table.do(BO, "next")
    await card_for(table, CY)
    assert len(cards_for(table, BO)) == 1


async def test_an_expired_interaction_still_pings(table):
    expire_interactions(table)
    await table.command(ANA, "next")
    assert (await card_for(table, BO)).pings == [BO, CY]


@pytest.mark.parametrize("receipt_lost", [False, True])
async def test_a_turn_that_had_to_be_deferred_still_pings(table, receipt_lost):
    stuck = fail(table, Call.ANSWER, times=1, gate=asyncio.Event())
    fail(table, Call.ANSWER, 500, times=int(receipt_lost), applied=True)
    await table.command(ANA, "attack", target="Wolf")
    await until(lambda: stuck.hits)
    waiting = await table.command(ANA, "next")
    await waiting.tried()
    stuck.clear()
    assert (await card_for(table, BO)).pings == [BO, CY]
    assert waiting.response == THINK


async def test_retries_back_off_and_end_and_the_next_step_catches_up(table):
    expired, down = expire_interactions(table), fail(table, Call.POST, 503)
    step = await table.command(ANA, "act", description="rings the bell")
    assert "keeps failing" in (await until(lambda: gm_notices(table, step)))[0]
    waits = [later - earlier for earlier, later in pairwise(down.hits)]
    assert all(waited >= planned / 100 for waited, planned in zip(waits, BACKOFF, strict=True))
    expired.clear()
    down.clear()
    await table.command(ANA, "next")
    assert (await wait_for_message(table, "rings the bell")).id <= (await card_for(table, BO)).id


async def test_a_repeated_event_applies_once(table):
    first = await table.command(GM, "next")
    await table.discord.deliver(first)
    await card_for(table, BO)
    await table.discord.deliver(first)
    assert await turn(table) == "Bo"
    assert len(first.replies) == 1


async def test_a_dropped_gateway_resumes_with_the_press_it_missed(table):
    session = table.discord.gateway.session(table.channel.guild)
    resumes, logins = session.resumes, len(table.discord.gateway.sessions)
    await session.socket.close(code=4000)
    await table.press(ANA, await card_for(table, ANA), "Done")
    await card_for(table, BO)
    assert (session.resumes, len(table.discord.gateway.sessions)) == (resumes + 1, logins)


async def test_a_stuck_channel_holds_up_no_other(table):
    other = await begin(table.discord)
    expire_interactions(table)
    stuck = fail(table, Call.POST, gate=asyncio.Event())
    await table.command(ANA, "next")
    await until(lambda: stuck.hits)
    await other.command(ANA, "next")
    await card_for(other, BO)
    assert not cards_for(table, BO)
    stuck.clear()
    await card_for(table, BO)


async def test_a_message_that_discord_never_takes_holds_up_no_other(table):
    expire_interactions(table)
    stuck = fail(table, Call.POST, 503, words="rings the bell")
    step = await table.command(ANA, "act", description="rings the bell")
    await until(lambda: stuck.hits)
    await table.command(ANA, "next")
    await card_for(table, BO)
    await until(lambda: any("would not take" in text for text in gm_notices(table, step)))


async def test_a_stuck_board_holds_up_no_turn(table):
    stuck = fail(table, Call.EDIT, gate=asyncio.Event())
    await table.do(ANA, "attack", target="Wolf")
    await until(lambda: stuck.hits)
    await table.command(ANA, "next")
    assert (await card_for(table, BO)).pings == [BO, CY]
    stuck.clear()


async def test_a_deleted_board_is_posted_and_pinned_again(table):
    [board] = table.channel.pinned
    del table.channel.messages[board.id]
    await table.do(ANA, "attack", target="Wolf")
    [new] = await table.channel.until(lambda: table.channel.pinned)
    assert "Wolf" in new.text


async def test_a_deleted_channel_is_told_to_the_gm_and_left_alone(table):
    channel, calls = table.channel, table.discord.channel_calls
    before = calls[channel.id, Call.POST]
    channel.deleted = True
    step = await table.command(ANA, "next")
    assert "deleted" in (await until(lambda: gm_notices(table, step)))[0]
    assert await turn(await begin(table.discord)) == "Ana"
    assert calls[channel.id, Call.POST] - before == 1


async def test_without_permissions_replies_carry_the_fight(table):
    table.channel.forbidden = True
    await table.do(ANA, "attack", target="Wolf")
    await table.do(ANA, "next")
    assert (await card_for(table, BO)).pings == [BO, CY]


async def test_lost_permissions_are_told_to_the_gm_and_not_retried(table):
    expired, refused = expire_interactions(table), fail(table, Call.POST, 403, 50013)
    step = await table.command(ANA, "act", description="rings the bell")
    assert "permission" in (await until(lambda: gm_notices(table, step)))[0].lower()
    assert len(refused.hits) == 1
    expired.clear()
    refused.clear()
    await table.command(ANA, "next")
    assert (await wait_for_message(table, "rings the bell")).id <= (await card_for(table, BO)).id


async def test_an_archived_thread_is_reopened_by_the_next_post(table):
    table.channel.thread = table.channel.archived = True
    expire_interactions(table)
    await table.command(ANA, "next")
    await card_for(table, BO)
    assert not table.channel.archived


async def test_a_locked_thread_is_told_to_the_gm_and_catches_up_when_unlocked(table):
    table.channel.thread = table.channel.archived = table.channel.locked = True
    step = await table.command(ANA, "act", description="rings the bell")
    assert "locked" in (await until(lambda: gm_notices(table, step)))[0]
    table.channel.locked = False
    await table.command(ANA, "next")
    assert (await wait_for_message(table, "rings the bell")).id <= (await card_for(table, BO)).id


async def test_automod_is_told_to_the_gm_and_holds_up_nothing(table):
    table.channel.banned_word = "grue"
    step = await table.command(GM, "act", description="feeds the grue")
    assert "AutoMod" in (await until(lambda: gm_notices(table, step)))[0]
    await table.command(ANA, "next")
    await card_for(table, BO)
    assert not messages_with(table, "grue")


async def assert_nothing_changed(table, reply):
    assert reply.private
    assert "nothing" in reply.text.lower()
    assert await wolf_health(table) == 4
    await table.do(ANA, "attack", target="Wolf")
    assert await wolf_health(table) == 3


async def test_a_locked_database_changes_nothing_and_says_so(table, shared):
    with closing(sqlite3.connect(shared.folder / "preroll.db", timeout=30, isolation_level=None)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        reply = await (await table.command(ANA, "attack", target="Wolf")).reply()
    await assert_nothing_changed(table, reply)


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's file size, as only Linux can")
async def test_a_full_disk_changes_nothing_and_says_so(table, shared):
    import resource

    before = resource.prlimit(shared.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(shared.process.pid, resource.RLIMIT_FSIZE, (0, before[1]))
    try:
        reply = await (await table.command(ANA, "attack", target="Wolf")).reply()
    finally:
        resource.prlimit(shared.process.pid, resource.RLIMIT_FSIZE, before)
    await assert_nothing_changed(table, reply)
    assert await shared.query("PRAGMA integrity_check") == [("ok",)]


@pytest.mark.parametrize("times", [2, 3, 4])
async def test_a_short_outage_keeps_the_cards_in_order(table, times):
    expire_interactions(table)
    fail(table, Call.POST, 503, times=times)
    await (await table.command(ANA, "next")).tried()
    await table.command(BO, "next")
    assert (await card_for(table, BO)).id < (await card_for(table, CY)).id


@pytest.mark.parametrize(("status", "words"), [(403, "would not take my answer"), (RESET, "Nobody here")])
async def test_a_refusal_that_fails_once_never_reads_as_saved(table, status, words):
    fail(table, Call.ANSWER, status, times=1)
    assert words in (await (await table.command(ANA, "attack", target="Nobody")).reply()).text


async def test_a_roll_whose_interaction_expired_goes_to_the_channel(table):
    expire_interactions(table)
    await table.command(ANA, "roll", dice="7d1")
    assert "7d1" in (await wait_for_message(table, "rolls 7")).text
