"""The measurements. docs/development/performance.md gives the method of each."""

import asyncio
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from benchmarks import full_rulebook
from benchmarks.auto_fight import AutoFight
from benchmarks.rig import Rig, peak_memory, rig, settle
from tests.support.standin.members import GM
from tests.support.standin.records import Interaction
from tests.support.standin.rest import DEFER_UPDATE, THINK

SMALL, LARGE = 25, 250
BURST, OPEN = 200, 1000
PAUSE = 0.005  # seconds; lets the bot finish one step's work before the next is timed


@dataclass(frozen=True)
class Figure:
    """One result, and the numbers behind it."""

    key: str
    value: float | None
    detail: str


async def latency(checkout: Path) -> list[Figure]:
    """Compare the bot's median reply with the floor's. They alternate, so that a busy moment slows both."""
    async with rig(checkout, [SMALL], PAUSE) as pair:
        [fight] = pair.fights
        await fight.begin()
        replayed: list[Interaction] = []
        for _ in range(250):
            await fight.turn()
            replayed += await pair.replay(fight.steps[len(replayed) :], PAUSE)
    ours, floor = (median(_seconds([each]) for each in steps[50:]) for steps in (fight.steps, replayed))
    return [Figure("latency_ratio", ours / floor, f"{milliseconds(ours)} to the floor's {milliseconds(floor)}")]


async def throughput(checkout: Path) -> list[Figure]:
    """Compare steps per second with the floor's, and return the median of three runs."""
    async with rig(checkout, [SMALL] * BURST) as pair:
        await asyncio.gather(*(fight.begin() for fight in pair.fights))
        await asyncio.gather(*(pair.replay(fight.steps) for fight in pair.fights))
        runs = [await _throughput_run(pair) for _ in range(3)]
    return [sorted(runs, key=lambda run: run.value or 0)[1]]


async def _throughput_run(pair: Rig) -> Figure:
    await settle(pair.bot.discord)
    began = time.perf_counter()
    played = await asyncio.gather(*(_play(fight, turns=6) for fight in pair.fights))
    ours = time.perf_counter() - began
    await settle(pair.bot.discord)
    began, worked = time.perf_counter(), time.process_time()
    await asyncio.gather(*(pair.replay(steps) for steps in played))
    floor, worked = time.perf_counter() - began, time.process_time() - worked
    count = sum(map(len, played))
    detail = f"{count / ours:.0f} steps a second to the floor's {count / floor:.0f}"
    return Figure("throughput_ratio", floor / ours, f"{detail} (which kept the stand-in {worked / floor:.0%} busy)")


async def growth(checkout: Path) -> list[Figure]:
    """Compare the median turn of a large and a small fight, played alternately."""
    async with rig(checkout, [LARGE, SMALL], PAUSE) as pair:
        for fight in pair.fights:
            await fight.begin()
        turns = [[_seconds(await fight.turn()) for fight in pair.fights] for _ in range(160)]
    large, small = map(median, zip(*turns, strict=True))
    return [
        Figure(
            "growth_ratio",
            large / small,
            f"{milliseconds(large)} at {LARGE} combatants to {milliseconds(small)} at {SMALL}",
        )
    ]


async def rulebook(checkout: Path) -> list[Figure]:
    """Compare the median step under a full-sized rulebook and under Terath's rules, played alternately."""
    async with rig(checkout, [SMALL, SMALL], PAUSE) as pair:
        ours, teraths = pair.fights
        saved = await ours.table.command(GM, "rulebook save", file=("rules.txt", full_rulebook.full_sized().encode()))
        await saved.reply()
        await settle(pair.bot.discord)
        ours.rulebook = full_rulebook.NAME
        for fight in pair.fights:
            await fight.begin()
        for _ in range(300):
            await ours.turn()
            await teraths.turn()
    full, plain = (median(_seconds([step]) for step in fight.steps[50:]) for fight in (ours, teraths))
    return [
        Figure(
            "rulebook_ratio",
            full / plain,
            f"{milliseconds(full)} under a full-sized rulebook to Terath's {milliseconds(plain)}",
        )
    ]


async def requests(checkout: Path) -> list[Figure]:
    """Count the requests of one round of attacks, including delayed ones."""
    async with rig(checkout, [SMALL]) as pair:
        [fight] = pair.fights
        await fight.begin()
        before = await _requests_so_far(fight)
        for _ in range(fight.players):
            await fight.attack_by_menu()
        count = await _requests_so_far(fight) - before
    return [Figure("requests_per_turn", count / fight.players, f"{count} requests in {fight.players} turns")]


async def _requests_so_far(fight: AutoFight) -> int:
    await settle(fight.table.discord)
    return fight.table.discord.calls.total() - sum(board.edits for board in fight.table.channel.pinned)


async def crowd(checkout: Path) -> list[Figure]:
    """Open the encounters a burst at a time, then play two turns in each, again in bursts."""
    async with rig(checkout, [SMALL] * OPEN) as pair:
        groups = [pair.fights[first : first + BURST] for first in range(0, OPEN, BURST)]
        for group in groups:
            await asyncio.gather(*(fight.begin() for fight in group))
        for group in groups * 2:
            await asyncio.gather(*(fight.turn() for fight in group))
        await settle(pair.bot.discord)
        for group in groups:
            await asyncio.gather(*(pair.replay(fight.steps) for fight in group))
        ours, floor = peak_memory(pair.bot), peak_memory(pair.floor)
    memory = Figure("memory_ratio", None, "measured only on Linux")
    if ours and floor:
        memory = Figure("memory_ratio", ours / floor, f"{ours / 1e6:.0f} MB to the floor's {floor / 1e6:.0f} MB")
    return [_lateness(list(pair.bot.discord.interactions.values())), memory]


def _lateness(interactions: list[Interaction]) -> Figure:
    slowest = max(_seconds([each]) for each in interactions)
    deferred = sum(each.response in (THINK, DEFER_UPDATE) for each in interactions)
    detail = f"of {len(interactions)}; the slowest took {milliseconds(slowest)}, and {deferred} were deferred"
    return Figure("late_replies", sum(each.late for each in interactions), detail)


async def age(checkout: Path) -> list[Figure]:
    """Compare the 100 steps around the 5,000th with the first 100 of a new fight, played alternately."""
    async with rig(checkout, [SMALL, SMALL]) as pair:
        old, new = pair.fights
        await old.begin()
        await _play_to(old, 4950)
        await new.begin()
        old.pause = new.pause = PAUSE
        while len(new.steps) < 100:
            await old.turn()
            await new.turn()
    late, early = (median(_seconds([step]) for step in fight.steps[-100:]) for fight in (old, new))
    return [
        Figure(
            "age_ratio", late / early, f"{milliseconds(late)} around step 5,000 to {milliseconds(early)} around step 50"
        )
    ]


async def disk(checkout: Path) -> list[Figure]:
    """Measure the database's files while the bot runs, and again once it has stopped."""
    async with rig(checkout, [SMALL]) as pair:
        [fight] = pair.fights
        await fight.begin()
        await _play_to(fight, 500)
        running = _stored_bytes(pair)
        await pair.bot.stop()
        detail = f"for {len(fight.steps)} steps with the write-ahead log; {_stored_bytes(pair):,} once stopped"
    return [Figure("disk_bytes", running, detail)]


def _stored_bytes(pair: Rig) -> int:
    return sum(file.stat().st_size for file in pair.bot.folder.glob("preroll.db*"))


async def _play(fight: AutoFight, turns: int) -> list[Interaction]:
    before = len(fight.steps)
    for _ in range(turns):
        await fight.turn()
    return fight.steps[before:]


async def _play_to(fight: AutoFight, steps: int) -> None:
    while len(fight.steps) < steps:
        await fight.turn()


def _seconds(interactions: Iterable[Interaction]) -> float:
    return sum(each.seconds or 0.0 for each in interactions)


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:.2f} ms"
