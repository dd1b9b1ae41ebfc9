"""The bot and the floor side by side, each on a stand-in of its own."""

import asyncio
import re
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.auto_fight import AutoFight
from tests.support.standin.members import Members
from tests.support.standin.program import FLOOR, Program
from tests.support.standin.records import Interaction
from tests.support.standin.server import StandIn

_CHANNELS_PER_GUILD = 10
_QUIET = 2.5  # seconds; longer than the default board_delay, and than discord.py waits for its servers


@dataclass(frozen=True)
class Rig:
    """Fresh processes and databases for one measure."""

    bot: Program
    floor: Program
    fights: list[AutoFight]

    async def replay(self, steps: Iterable[Interaction], pause: float = 0.0) -> list[Interaction]:
        """Feed the floor the events that the bot had, each after the answer to the last."""
        echoes = []
        for step in steps:
            if pause:
                await asyncio.sleep(pause)
            echoes.append(await self.floor.discord.interact(step.event))
            await echoes[-1].tried()
        return echoes


@asynccontextmanager
async def rig(sizes: Sequence[int], pause: float = 0.0) -> AsyncIterator[Rig]:
    """A channel for each fight of these sizes, none of them begun."""
    with TemporaryDirectory() as folder:
        async with StandIn() as discord, StandIn() as twin:
            fights = []
            for number, size in enumerate(sizes):
                twin.add_channel(number // _CHANNELS_PER_GUILD)
                fights.append(
                    AutoFight(Members(discord, discord.add_channel(number // _CHANNELS_PER_GUILD)), size, pause)
                )
            async with Program(discord, Path(folder, "bot")) as bot, Program(twin, Path(folder), module=FLOOR) as floor:
                await settle(discord)
                try:
                    yield Rig(bot, floor, fights)
                except TimeoutError:
                    raise RuntimeError(f"The bot stopped answering. Its log ends:\n{bot.output[-4000:]}") from None
                await _check_steps(bot, fights)


async def settle(discord: StandIn) -> None:
    """Let work that was put off finish, so that it does not fall into the next measurement."""
    calls = None
    while calls != discord.calls.total():
        calls = discord.calls.total()
        await asyncio.sleep(_QUIET)


def peak_memory(program: Program) -> int | None:
    """The most bytes it has held in memory. Only Linux tells."""
    status = Path(f"/proc/{program.process.pid}/status")
    found = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(found[1]) * 1024 if found else None


async def _check_steps(bot: Program, fights: Sequence[AutoFight]) -> None:
    """A refusal is quicker than a step, and must not pass for one."""
    stored = {id for (id,) in await bot.query("SELECT interaction FROM steps")}
    if missing := {step.id for fight in fights for step in fight.steps} - stored:
        raise RuntimeError(f"{len(missing)} of the measured events stored no step.")
