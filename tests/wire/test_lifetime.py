"""Starting, stopping, dying and coming back."""

import asyncio
import sys
from dataclasses import replace

import pytest

from tests.support.standin.faults import Call
from tests.support.standin.fights import ANA, BO, begin, card_for, cards_for, fail, turn, wolf_health
from tests.support.standin.forks import Forked
from tests.support.standin.members import GM
from tests.support.standin.program import Program
from tests.support.standin.server import until


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM to catch")
async def test_sigterm_finishes_the_steps_in_flight(discord, bot):
    tables = await asyncio.gather(*(begin(discord) for _ in range(5)))
    held = [fail(table, Call.ANSWER, 404, 10062, times=1, gate=asyncio.Event()) for table in tables]
    for table in tables:
        await table.command(ANA, "next")
    await until(lambda: all(fault.hits for fault in held))
    bot.process.terminate()
    await asyncio.sleep(0.3)  # time enough to drop them, if it would
    for fault in held:
        fault.clear()
    assert await bot.ended() == 0
    assert [len(cards_for(table, BO)) for table in tables] == [1] * 5
    assert await bot.query("SELECT DISTINCT posted FROM encounters") == await bot.query("SELECT max(number) FROM steps")
    assert "Traceback" not in bot.output


async def test_a_second_bot_on_the_same_file_is_refused(discord, bot):
    second = replace(bot, name="second")
    assert await second.run() != 0
    assert second.output.startswith("Another Preroll is already running")
    assert len(second.output.splitlines()) == discord.calls[Call.ME] == 1
    assert await turn(await begin(discord)) == "Ana"


async def test_a_wrong_token_is_one_sentence_and_one_attempt(discord, tmp_path):
    bot = Program(discord, tmp_path, environment={"DISCORD_TOKEN": "a-mistyped-secret"})
    assert await bot.run() != 0
    [sentence] = [line for line in bot.output.splitlines() if " INFO " not in line]
    assert sentence.startswith("The bot token is not valid")
    assert "mistyped" not in bot.output
    assert discord.calls.total() == 1


async def test_a_token_reset_while_running_stops_the_bot(discord, bot):
    await discord.gateway.sessions[0].socket.close(code=4004)
    assert await bot.ended() != 0
    assert bot.output.splitlines()[-1].startswith("The bot token is not valid")
    assert "Traceback" not in bot.output
    assert len(discord.gateway.sessions) == 1


async def test_a_backup_taken_in_play_restores_the_fight_and_its_buttons(discord, bot, tmp_path):
    table = await begin(discord)
    await table.do(ANA, "attack", target="Wolf")
    restored = Program(discord, tmp_path / "restored")
    restored.folder.mkdir()
    backup = replace(bot, arguments=("backup", str(restored.folder / "preroll.db")), name="backup")
    assert await backup.run() == 0
    await table.do(GM, "combatant edit", name="Wolf", health=1)
    bot.kill()
    async with restored:
        assert await wolf_health(table) == 3
        await table.press(ANA, await card_for(table, ANA), "Done")
        await card_for(table, BO)


async def test_commands_are_for_servers_alone_and_synced_only_when_they_changed(discord, tmp_path):
    async with Forked(discord, tmp_path) as bot:
        assert {(*each["integration_types"], *each["contexts"]) for each in discord.commands} == {(0, 0)}
        changes = [{}, {"description": "Older."}, {"integration_types": [0, 1]}, {"min_value": 0}, {"max_length": 9}]
        for syncs, change in enumerate(changes, 1):
            roll = next(command for command in discord.commands if command["name"] == "roll")
            (roll if syncs < 4 else roll["options"][0]).update(change)
            bot.kill()
            await bot.start()
            assert discord.calls[Call.SYNC] == syncs, change
