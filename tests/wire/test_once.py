"""After a lost receipt, a kill or a SIGTERM, the channel shows each step once, and one board."""

import asyncio
import sys

import pytest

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
    messages_with,
)
from tests.support.standin.forks import Forked
from tests.support.standin.members import GM, Members
from tests.support.standin.records import MENU, NONCE_LIFE
from tests.support.standin.server import until


@pytest.fixture
async def bot(discord, tmp_path):
    async with Forked(
        discord, tmp_path, "[discord]\nboard_delay = 0.05", module="tests.support.standin.short_retries"
    ) as program:
        yield program
        print(program.output)


def boards(table):
    return [message for message in table.channel.public if not message.data["content"]]


async def die_after(bot, table, call, act):
    """Discord takes the call, and the bot is killed before it hears so. It comes back when nonces are forgotten."""
    held = fail(table, call, 503, times=1, applied=True, gate=asyncio.Event())
    await act
    await until(lambda: held.hits)
    bot.kill()
    before = len(table.channel.messages)
    held.clear()
    await until(lambda: len(table.channel.messages) > before)
    table.discord.pass_time(NONCE_LIFE)
    await bot.start()


@pytest.mark.parametrize("call", [Call.ANSWER, Call.FOLLOW_UP])
@pytest.mark.parametrize("status", [500, RESET])
async def test_a_lost_receipt_doubles_nothing(discord, bot, call, status):
    table = await begin(discord)
    lost = fail(table, call, status, times=1, applied=True)
    await table.do(GM, "preroll", force=True)
    await table.channel.until(lambda: len(cards_for(table, ANA)) > 1)
    await table.command(ANA, "next")
    await card_for(table, BO)
    assert (len(lost.hits), len(messages_with(table, "Round 2")), len(cards_for(table, ANA))) == (1, 1, 2)


@pytest.mark.parametrize("call", [Call.ANSWER, Call.FOLLOW_UP, Call.POST])
async def test_a_kill_before_the_receipt_doubles_nothing(discord, bot, call):
    table = await begin(discord)
    await table.channel.until(lambda: table.channel.pinned)
    expired = expire_interactions(table) if call is Call.POST else None
    await die_after(bot, table, call, table.command(GM, "preroll", force=True))
    if expired:
        expired.clear()
    await table.command(ANA, "next")
    await card_for(table, BO)
    assert (len(messages_with(table, "Round 2")), len(cards_for(table, ANA))) == (1, 2)


@pytest.mark.parametrize("killed", [False, True])
async def test_a_result_whose_receipt_is_lost_is_in_its_card_and_nowhere_else(discord, bot, killed):
    table = await begin(discord)
    card = await card_for(table, ANA)
    menu = next(card.components(MENU))
    held = fail(table, Call.ANSWER, 503, times=1, applied=True, gate=asyncio.Event())
    await table.pick(ANA, card, menu, menu["options"][0])
    await until(lambda: held.hits)
    if killed:
        bot.kill()
    held.clear()
    await until(lambda: "hits Wolf" in card.text)
    if killed:
        await bot.start()
    await table.command(ANA, "next")
    await card_for(table, BO)
    assert messages_with(table, "hits Wolf") == [card] and card.text.count("hits Wolf") == 1


async def test_an_earlier_message_with_the_same_words_is_not_taken_for_a_lost_one(discord, bot):
    table = await begin(discord)
    await table.do(ANA, "roll", dice="7d1")
    faults = [expire_interactions(table), fail(table, Call.POST, 503)]
    await table.command(ANA, "roll", dice="7d1")
    await until(lambda: faults[1].hits)
    bot.kill()
    discord.faults.clear()
    await bot.start()
    await table.command(ANA, "next")
    await card_for(table, BO)
    assert len(messages_with(table, "7d1")) == 2


async def test_without_its_history_a_doubtful_step_is_posted_again_rather_than_lost(discord, bot):
    table = await begin(discord)
    table.channel.unreadable = True
    await die_after(bot, table, Call.ANSWER, table.command(ANA, "next"))
    await table.command(BO, "next")
    await card_for(table, CY)
    assert len(cards_for(table, BO)) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
async def test_a_stop_in_the_middle_of_a_step_repeats_none_of_it(discord, bot):
    table = await begin(discord)
    down = [fail(table, call, 503) for call in (Call.FOLLOW_UP, Call.POST)]
    await table.do(GM, "preroll", force=True)
    await until(lambda: down[1].hits)
    assert await bot.stop() == 0
    discord.faults.clear()
    await bot.start()
    await table.channel.until(lambda: len(cards_for(table, ANA)) == 2)
    assert len(messages_with(table, "Round 2")) == 1


@pytest.mark.parametrize("killed", [False, True])
async def test_a_board_whose_receipt_is_lost_is_the_only_one(discord, bot, killed):
    table = Members(discord, discord.add_channel())
    if killed:
        await die_after(bot, table, Call.POST, table.command(GM, "encounter start"))
    else:
        fail(table, Call.POST, RESET, times=1, applied=True)
        await table.do(GM, "encounter start")
    assert await table.channel.until(lambda: table.channel.pinned) == boards(table)


async def test_a_kill_just_after_the_end_leaves_no_pinned_board(discord, bot):
    table = await begin(discord)
    [board] = await table.channel.until(lambda: table.channel.pinned)
    fail(table, Call.EDIT, 503)
    await table.do(GM, "encounter end")
    bot.kill()
    discord.faults.clear()
    await bot.start()
    await table.channel.until(lambda: not table.channel.pinned)
    assert "The fight is over" in board.text
