"""Resetting a menu after a pick that was not answered must not give an ended turn's card its controls back."""

import asyncio

from tests.support.standin.faults import Call
from tests.support.standin.fights import ANA, BO, begin, card_for, fail
from tests.support.standin.records import MENU
from tests.support.standin.server import until


async def pick_first(table, player, card):
    menu = next(card.components(MENU))
    return await table.pick(player, card, menu, menu["options"][0])


async def end_turn(table, card):
    await table.do(ANA, "next")
    await table.channel.until(lambda: not card.data["components"])


async def test_a_refused_pick_that_expires_after_the_turn_has_ended(discord, bot):
    table = await begin(discord)
    card = await card_for(table, ANA)
    held = fail(table, Call.ANSWER, 404, 10062, times=1, gate=asyncio.Event())
    await pick_first(table, BO, card)
    await until(lambda: held.hits)
    await end_turn(table, card)
    held.clear()
    await table.do(BO, "attack", target="Wolf")
    await bot.stop()  # which waits for the pick's handler
    assert card.data["components"] == []


async def test_a_pick_that_is_delivered_again_after_a_restart(discord, bot):
    table = await begin(discord)
    card = await card_for(table, ANA)
    pick = await pick_first(table, ANA, card)
    await pick.reply()
    await end_turn(table, card)
    await table.do(BO, "attack", target="Wolf")  # stores that the card has lost its controls
    await bot.stop()
    await bot.start()
    await discord.deliver(pick)
    await table.channel.until(lambda: pick.replies[-1].private)
    await bot.stop()
    assert card.data["components"] == []
