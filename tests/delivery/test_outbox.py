"""Steps that cannot be posted or drawn, and commands that come late. The wire tests have the lost receipts."""

import logging
from datetime import timedelta

import discord

from bot.service.channel_state import IDLE_SECONDS
from bot.views import steps
from tests.support.sample_fights import anas_turn


def cut_off(guild, status=403):
    guild.fail("POST", "/interactions/*/callback", 404, 10062)
    guild.fail("POST", f"/channels/{guild.channel.id}/messages", status, 50013)


async def test_a_closed_channel_keeps_nothing_in_memory_and_still_catches_up(guild):
    await anas_turn(guild)
    cut_off(guild)
    await guild.run("ana", "act", description="rings the bell")
    await guild.wait(IDLE_SECONDS + 1)
    assert not guild.dispatcher.outbox.queues
    guild.mend()
    bell, card = (await guild.run("ana", "next")).posts
    assert "rings the bell" in bell.text and "You're up, Bo" in card.text


async def test_a_step_that_cannot_be_drawn_holds_up_neither_the_start_nor_the_fight(guild, monkeypatch):
    await anas_turn(guild)
    cut_off(guild)
    await guild.run("ana", "act", description="rings the bell")
    guild.mend()
    guild.tolerated = logging.ERROR
    with monkeypatch.context() as patch:
        patch.setattr(steps, "public", lambda step: 1 / 0)
        assert "cannot show. Use /status" in (await guild.restart()).public
    assert "bo" in (await guild.run("ana", "next")).pinged


async def test_a_host_whose_clock_is_ahead_loses_no_command_and_soon_answers_at_once(guild, monkeypatch):
    await anas_turn(guild)
    now = discord.utils.utcnow
    with monkeypatch.context() as patch:
        patch.setattr(discord.utils, "utcnow", lambda: now() + timedelta(seconds=40))
        first, second = await guild.run("ana", "next"), await guild.run("bo", "next")
    assert "bo" in first.pinged and "cy" in second.pinged and not second.private
