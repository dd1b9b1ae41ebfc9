"""Measurements of work that reads a whole round or a whole fight. docs/development/performance.md gives the method."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median

from benchmarks.auto_fight import AutoFight
from benchmarks.guards import guard_choices, open_guards
from benchmarks.measures import PAUSE, SMALL, Figure, milliseconds
from benchmarks.rig import rig, settle
from tests.support.standin.members import GM, Members

_LARGEST = 500
_HISTORY_SIZES, _HISTORY_ROUNDS = (200, 20), 5
_SAMPLES = 3


async def react(checkout: Path) -> list[Figure]:
    """Time React and a late guard at the end of the largest round, alternating with an ordinary fight."""
    async with rig(checkout, [_LARGEST, SMALL]) as pair:
        large, small = pair.fights
        large.effects, small.pause = True, PAUSE
        for fight in pair.fights:
            await fight.begin()
        for _ in range(large.players):
            await large.attack_by_menu()
        await settle(pair.bot.discord)
        samples = []
        for seat in range(1, _SAMPLES + 1):
            for _ in range(15):
                await small.turn()
            samples.append(await late_guard(large, GM + seat))
    opening, guarding = map(median, zip(*samples, strict=True))
    return [_in_steps("react_ratio", opening, small), _in_steps("late_guard_ratio", guarding, small)]


async def late_guard(fight: AutoFight, player: int) -> tuple[float, float]:
    """Guard from React. Return the seconds until the guards were shown, and from the pick until its result."""
    table, began = fight.table, time.perf_counter()
    newest = next(each for each in reversed(table.channel.public) if each.button("React"))  # a card may have Block
    panel = await (await table.press(player, newest, "React")).reply()
    if not (choices := guard_choices(panel)):
        raise RuntimeError(f"React offers no guard: {panel.text}")
    panel, guards = await open_guards(table, player, panel, choices[0])
    opened = time.perf_counter()
    fight.steps.append(await table.pick(player, panel, *guards[0]))
    await table.news()
    return opened - began, time.perf_counter() - opened


async def history(checkout: Path) -> list[Figure]:
    """Time story, export and erasing in a large and a small fight, and then the wait that an erasure causes."""
    async with rig(checkout, [*_HISTORY_SIZES, SMALL], per_server=1) as pair:
        large, small, ordinary = pair.fights
        for fight in (large, small):
            await fight.begin()
            for _ in range(_HISTORY_ROUNDS * fight.players):
                await fight.turn()
        await settle(pair.bot.discord)
        figures = [
            await _growth("story_ratio", large, small, lambda table, _: download(table, "encounter story")),
            await _growth("export_ratio", large, small, lambda table, _: download(table, "encounter export")),
            await _growth("erase_ratio", large, small, erase),
        ]
        await settle(pair.bot.discord)
        ordinary.pause = PAUSE
        await ordinary.begin()
        for _ in range(75):
            await ordinary.turn()
        erasing = asyncio.create_task(erase(large.table, GM + _SAMPLES + 1))
        waits = await asyncio.gather(*(_longest_wait(fight, erasing) for fight in (large, ordinary)))
        await erasing
    where = f" ({milliseconds(waits[0])} in the member's own fight, {milliseconds(waits[1])} on another server)"
    return [*figures, _in_steps("erase_wait_ratio", max(waits), ordinary, where)]


async def download(table: Members, command: str) -> float:
    """Return the seconds until the command's files arrive."""
    began = time.perf_counter()
    reply = await (await table.command(GM, command)).reply()
    if not reply.files:
        raise RuntimeError(f"/{command} gave no file: {reply.text}")
    return time.perf_counter() - began


async def erase(table: Members, member: int) -> float:
    """Erase a member, and return the seconds from their confirmation until the bot says that it is done."""
    question = await (await table.command(member, "privacy", erase=True)).reply()
    began = time.perf_counter()
    pressed = await table.press(member, question, "Erase for good")
    await table.channel.until(
        lambda: any("server is erased" in message.text for message in (question, *pressed.visible_replies))
    )
    return time.perf_counter() - began


async def _growth(
    key: str, large: AutoFight, small: AutoFight, timed: Callable[[Members, int], Awaitable[float]]
) -> Figure:
    """Compare the median cost in the two fights. Each sample is given another player."""
    samples = [[await timed(fight.table, GM + seat) for fight in (large, small)] for seat in range(1, _SAMPLES + 1)]
    slow, fast = map(median, zip(*samples, strict=True))
    detail = f"{milliseconds(slow)} at {large.size} combatants to {milliseconds(fast)} at {small.size}"
    return Figure(key, slow / fast, f"{detail}, for {len(large.steps)} and {len(small.steps)} steps")


async def _longest_wait(fight: AutoFight, erasing: asyncio.Task[float]) -> float:
    """Make steps until the erasure ends. A deferral does not end a wait, since the player still has no result."""
    longest = 0.0
    while not erasing.done():
        step = await fight.table.command(GM, "roll", dice="d20")
        reply = await step.reply()
        if reply.private:
            raise RuntimeError(f"/roll was refused during an erasure: {reply.text}")
        longest = max(longest, time.perf_counter() - step.sent)
        await asyncio.sleep(PAUSE)
    return longest


def _in_steps(key: str, seconds: float, ordinary: AutoFight, note: str = "") -> Figure:
    step = median(each.seconds or 0.0 for each in ordinary.steps)
    return Figure(key, seconds / step, f"{milliseconds(seconds)}{note} to an ordinary step's {milliseconds(step)}")
