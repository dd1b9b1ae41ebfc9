"""Ways in which Discord is harder to please than a simulator."""

import asyncio
import signal
import sys

import pytest

from tests.support.standin.faults import Call
from tests.support.standin.fights import (
    ANA,
    BO,
    CY,
    card_for,
    expire_interactions,
    fail,
    gm_notices,
    turn,
    wait_for_message,
    wolf_health,
)
from tests.support.standin.members import GM, Members
from tests.support.standin.rate_limits import OLD
from tests.support.standin.records import MENU, TOKEN_LIFE
from tests.support.standin.server import until

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def board_says(table, words):
    await table.channel.until(lambda: any(words in board.text for board in table.channel.pinned))


async def test_a_global_rate_limit_that_outlasts_a_request_stops_nothing_for_good(table):
    limits = table.discord.limits
    refusals = limits.refusals
    limits.shut(3)  # the bot's patience is cut to 1.2 s
    await table.do(ANA, "next")
    await until(lambda: limits.refusals > refusals)
    await table.do(BO, "next")
    await board_says(table, "Cy is up")
    assert (await card_for(table, CY)).pings == [CY]


async def test_an_old_board_whose_edits_are_throttled_is_kept(table):
    [board] = table.channel.pinned
    table.discord.pass_time(OLD)
    throttled = fail(table, Call.EDIT, 429, 30046, times=6)  # one more than discord.py waits out
    await table.do(ANA, "next")
    await board_says(table, "Bo is up")
    assert (len(throttled.hits), table.channel.pinned) == (6, [board])


async def test_a_pin_and_an_unpin_are_tried_again_after_a_503(shared):
    table = Members(shared.discord, shared.discord.add_channel())
    faults = [fail(table, call, 503, times=1) for call in (Call.PIN, Call.UNPIN)]
    await table.do(GM, "encounter start")
    await table.channel.until(lambda: table.channel.pinned)
    await table.do(GM, "encounter end")
    await table.channel.until(lambda: not table.channel.pinned)
    assert [len(fault.hits) for fault in faults] == [1, 1]
    await until(lambda: f"channel {table.channel.id}: HTTP 503" in shared.output)


async def test_in_a_private_thread_the_gm_is_told_to_add_the_bot_and_the_board_follows(shared):
    table = Members(shared.discord, shared.discord.add_channel(thread=True, private=True))
    start = await table.do(GM, "encounter start")
    warning = (await table.channel.until(lambda: start.visible_replies[1:]))[0]
    assert warning.private and "@\u200bmention me here" in warning.text
    expired = expire_interactions(table)
    step = await table.command(ANA, "join", name="Ana")
    assert "private thread, @mention me" in (await until(lambda: gm_notices(table, step)))[0]
    expired.clear()
    await shared.discord.add_to(table.channel)
    await wait_for_message(table, "Ana")
    await board_says(table, "Ana")


async def test_closed_direct_messages_are_tried_once(shared):
    discord, gm = shared.discord, GM + 9
    table, discord.direct(gm).closed = Members(discord, discord.add_channel()), True
    await table.do(gm, "encounter start", enemies="last")
    await table.do(gm, "encounter set", game_chat=255)
    await table.do(ANA, "join", name="Ana")
    await table.do(gm, "combatant add", name="Wolf", attacks=1, health=9)
    for _ in range(3):
        await table.do(gm, "preroll", force=True, rolls="Wolf=1")
        await table.do(ANA, "next")
        await until(lambda: f"in channel {gm}:" in shared.output)
    assert await table.export(gm)
    assert discord.channel_calls[gm, Call.POST] == 1


async def test_a_token_that_expires_in_a_queue_leaves_the_step_to_the_channel(table):
    stuck = fail(table, Call.FOLLOW_UP, times=1, gate=asyncio.Event())
    await table.do(GM, "preroll", force=True)
    await until(lambda: stuck.hits)
    waiting = await table.command(ANA, "next")
    await waiting.tried()
    table.discord.pass_time(TOKEN_LIFE)
    stuck.clear()
    assert (await card_for(table, BO)).pings == [BO, CY]
    assert not waiting.visible_replies


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot pause a process")
async def test_a_command_that_a_stall_has_made_too_old_is_not_applied(table, shared):
    shared.process.send_signal(signal.SIGSTOP)
    try:
        late = await table.command(ANA, "attack", target="Wolf")
        await asyncio.sleep(3.1)
    finally:
        shared.process.send_signal(signal.SIGCONT)
    await late.tried()
    assert (late.response, await wolf_health(table)) == (None, 4)
    await table.do(ANA, "attack", target="Wolf")
    assert await wolf_health(table) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot pause a process")
async def test_a_stall_costs_no_saved_party_and_leaves_no_menu_dead(table, shared):
    await (await table.command(GM, "party save", name="Stalled")).reply()
    card = await card_for(table, ANA)
    menu = next(card.components(MENU))
    shared.process.send_signal(signal.SIGSTOP)
    try:
        await table.pick(ANA, card, menu, menu["options"][0])
        late = await table.command(GM, "party delete", name="Stalled")
        await asyncio.sleep(3.1)
    finally:
        shared.process.send_signal(signal.SIGCONT)
    await late.tried()
    await table.channel.until(lambda: not card.showing)
    assert "Stalled" in (await (await table.command(GM, "party list")).reply()).text


async def test_the_board_comes_with_the_first_step_after_its_permission(shared):
    table = Members(shared.discord, shared.discord.add_channel())
    table.channel.forbidden = True
    await table.do(GM, "encounter start")
    await until(lambda: f"in channel {table.channel.id}: HTTP 403" in shared.output)
    table.channel.forbidden = False
    await table.do(ANA, "join", name="Ana")
    await board_says(table, "Ana")


async def test_a_choice_can_be_picked_again_after_a_refusal_and_after_an_undo(table):
    card = await card_for(table, ANA)
    menu = next(card.components(MENU))
    for _ in range(2):
        assert (await (await table.pick(BO, card, menu, menu["options"][0])).reply()).private
    for _ in range(2):
        await (await table.pick(ANA, card, menu, menu["options"][0])).reply()
        assert await wolf_health(table) == 3
        await table.do(ANA, "undo")
        await table.channel.until(lambda: next(card.components(MENU), None))


async def test_autocomplete_a_form_and_a_file_work_on_the_wire(table):
    choices = await (await table.complete(ANA, "attack", "target", target="w")).panel()
    assert [choice["value"] for choice in choices["choices"]] == ["Wolf"]
    await table.submit(GM, await table.command(GM, "combatant import"), text="Enemies:\n- Rat (2 hp)")
    await wait_for_message(table, "Rat")
    await table.command(GM, "combatant import", file=("foes.csv", b"name,side,health\nBat,enemies,3\n"))
    await wait_for_message(table, "Bat")
    assert await turn(table) == "Ana"
