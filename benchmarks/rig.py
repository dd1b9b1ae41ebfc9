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

_QUIET = 2.5  # seconds; longer than the default board_delay, and than discord.py waits for its servers


@dataclass(frozen=True)
class Rig:
    """Fresh processes and databases for one measure."""

    bot: Program
    floor: Program
    fights: list[AutoFight]

    async def replay(self, steps: Iterable[Interaction], pause: float = 0.0) -> list[Interaction]:
        """Send the floor the same events as the bot, each after the reply to the last."""
        replayed = []
        for step in steps:
            if pause:
                await asyncio.sleep(pause)
            replayed.append(await self.floor.discord.interact(step.event))
            await replayed[-1].tried()
        return replayed


@asynccontextmanager
async def rig(checkout: Path, sizes: Sequence[int], pause: float = 0.0, per_server: int = 10) -> AsyncIterator[Rig]:
    """Start the checkout's bot and the floor, with a channel for a fight of each size. No fight has begun."""
    with TemporaryDirectory() as folder:
        async with StandIn() as discord, StandIn() as floor_discord:
            fights = []
            for number, size in enumerate(sizes):
                floor_discord.add_channel(number // per_server)
                fights.append(AutoFight(Members(discord, discord.add_channel(number // per_server)), size, pause))
            async with (
                Program(discord, Path(folder, "bot"), checkout=checkout) as bot,
                Program(floor_discord, Path(folder), module=FLOOR) as floor,
            ):
                await settle(discord)
                try:
                    yield Rig(bot, floor, fights)
                except TimeoutError:
                    raise RuntimeError(f"The bot stopped answering. Its log ends:\n{bot.output[-4000:]}") from None
                await _check_steps(bot, fights)


async def settle(discord: StandIn) -> None:
    """Wait for the bot's delayed work to finish, so that it does not affect the next measurement."""
    calls = None
    while calls != discord.calls.total():
        calls = discord.calls.total()
        await asyncio.sleep(_QUIET)


def peak_memory(program: Program) -> int | None:
    """Return the process's peak resident memory in bytes, or None except on Linux."""
    status = Path(f"/proc/{program.process.pid}/status")
    found = re.search(r"VmHWM:\s*(\d+)", status.read_text()) if status.exists() else None
    return int(found[1]) * 1024 if found else None


async def _check_steps(bot: Program, fights: Sequence[AutoFight]) -> None:
    """Check that every timed event stored a step. A refusal is faster, and would flatter the figures."""
    stored = {id for (id,) in await bot.query("SELECT interaction FROM steps")}
    if missing := {step.id for fight in fights for step in fight.steps} - stored:
        raise RuntimeError(f"{len(missing)} of the measured events stored no step.")
