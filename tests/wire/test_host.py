"""What a host does to the folder of a running program."""

import sys
from dataclasses import replace

import pytest

from tests.support.standin.fights import ANA, begin, wolf_health


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not let an open file be removed")
async def test_a_deleted_database_is_put_back_and_the_fight_goes_on(discord, bot):
    table = await begin(discord)
    await table.do(ANA, "attack", target="Wolf")
    for file in bot.folder.glob("preroll.db*"):
        file.unlink()
    assert await bot.ended() == 1
    [sentence] = [line for line in bot.output.splitlines() if " INFO " not in line]
    assert "nothing lost" in sentence
    await bot.start()
    assert await wolf_health(table) == 3


async def test_erasing_is_refused_while_the_bot_runs(discord, bot):
    table = await begin(discord)
    erase = replace(bot, arguments=("erase", str(table.channel.guild), "--yes"), name="erase")
    assert (await erase.run(), erase.output.startswith("Another Preroll is already running")) == (1, True)
    bot.kill()
    assert (await erase.run(), await bot.query("SELECT * FROM steps")) == (0, [])
