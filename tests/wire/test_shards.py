"""Two processes, a shard each, on one PostgreSQL."""

import asyncio
from contextlib import ExitStack
from dataclasses import replace

from tests.support.databases import postgres_url, sql  # noqa: F401
from tests.support.standin.faults import Call
from tests.support.standin.fights import (
    ANA,
    BO,
    begin,
    card_for,
    expire_interactions,
    fail,
    messages_with,
    wait_for_message,
    wolf_health,
)
from tests.support.standin.members import GM
from tests.support.standin.program import Program
from tests.support.standin.server import until


def shard(discord, folder, url, number):
    config = f"[discord]\nshard_count = 2\nshard_ids = [{number}]"
    return Program(discord, folder / str(number), config, {"DATABASE_URL": url})


async def leave_a_timer_and_an_unposted_step(discord, channel):
    table = await begin(discord, channel)
    await table.do(ANA, "attack", target="Wolf")
    await table.press(ANA, await card_for(table, ANA), "Done")
    await card_for(table, BO)
    await table.do(GM, "encounter set", remind=1)
    expire_interactions(table)
    down = fail(table, Call.POST, 503)
    await table.command(BO, "act", description="rings the bell")
    await until(lambda: down.hits)
    return table


def reminders(table):
    return [message for message in table.channel.public if message.id > table.mark and BO in message.pings]


async def test_each_process_plays_times_and_catches_up_only_its_own_servers(discord, tmp_path, postgres_url):  # noqa: F811
    channels = [discord.add_channel(guild) for guild in (0, 1)]
    bots = [shard(discord, tmp_path, postgres_url, number) for number in (0, 1)]
    with ExitStack() as running:
        for bot in (replace(bot, module="tests.support.standin.slow_clock") for bot in bots):
            bot.launch()  # both find an empty database
            running.callback(bot.kill)
        await until(lambda: len(discord.gateway.sessions) == 2 and discord.commands)
        first, second = await asyncio.gather(*(leave_a_timer_and_an_unposted_step(discord, each) for each in channels))
    assert len(await sql(postgres_url, "SELECT * FROM alembic_version")) == 1
    discord.faults.clear()

    async with bots[0]:
        await wait_for_message(first, "rings the bell")
        await first.channel.until(lambda: reminders(first))
        assert await wolf_health(first) == 3
        assert messages_with(second, "rings the bell") == reminders(second) == []
        async with bots[1]:
            await wait_for_message(second, "rings the bell")
            assert len(await second.channel.until(lambda: reminders(second))) == 1
            assert await wolf_health(second) == 3
    assert [len(messages_with(table, "rings the bell")) for table in (first, second)] == [1, 1]
