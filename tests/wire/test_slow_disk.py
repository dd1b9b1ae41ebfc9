"""Discord's three seconds, on a disk where 200 syncs in a row would take four."""

import asyncio
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.standin.fights import ANA, BO, card_for
from tests.support.standin.members import GM, Members
from tests.support.standin.program import Program


@pytest.fixture
def slow_sync(tmp_path):
    compiler = shutil.which("cc")
    if sys.platform != "linux" or compiler is None:
        pytest.skip("needs Linux and a C compiler, to slow the disk down with LD_PRELOAD")
    library = tmp_path / "slow_sync.so"
    subprocess.run([compiler, "-shared", "-fPIC", "-o", library, Path(__file__).with_name("slow_sync.c")], check=True)
    return {"LD_PRELOAD": str(library)}


async def reach_first_card(table):
    await table.do(GM, "encounter start", enemies="last")
    await table.command(GM, "combatant import", text=f"Players: - Ana <@{ANA}> - Bo <@{BO}> Enemies: - Wolf")
    await table.news(lambda message: "Wolf" in message.text)
    await table.command(GM, "preroll")
    return await card_for(table, ANA)


async def test_200_channels_at_once_are_answered_in_time_and_pinged(discord, tmp_path, slow_sync):
    tables = [Members(discord, discord.add_channel(number // 10)) for number in range(200)]
    async with Program(discord, tmp_path, environment=slow_sync):
        cards = await asyncio.gather(*map(reach_first_card, tables))
        await asyncio.gather(*(table.channel.until(lambda table=table: table.channel.pinned) for table in tables))
        syncs = (tmp_path / "syncs").stat().st_size
        presses = [await table.press(ANA, card, "Done") for table, card in zip(tables, cards, strict=True)]
        await asyncio.gather(*(card_for(table, BO) for table in tables))
    assert [press.seconds for press in presses if press.late] == []
    assert (tmp_path / "syncs").stat().st_size > syncs
