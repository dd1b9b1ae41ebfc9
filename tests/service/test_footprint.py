"""What a fight costs in memory, work and disk, however long it runs."""

import asyncio
import sys
from collections import Counter
from contextlib import contextmanager

import pytest
from sqlalchemy import Engine, event

from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.state import Side
from bot.rules.moves.actions import Strike
from bot.rules.moves.encounter import End
from bot.rules.moves.rounds import RollRound
from bot.rules.moves.turns import EndTurn
from bot.service import channel_state
from bot.storage.records import Progress
from tests.support.service_harness import CHANNEL, STRANGER, refused, turn, until

HEROES = ["Aldric the Bold", "Bryn Ashwood", "Cora", "Dagný Ormsdóttir", "Eilif", "Fenwick Thorne", "Gale"]
HEROES += ["Hesper Vane", "Isolde", "Jorunn", "Kestrel Mayhew", "Lio", "Maren of the Ford", "Nuala", "Osric Pell"]
CROWD = [
    *(CombatantSpec(name, owner=STRANGER + 7_919_003_571_113 * n, health=9000) for n, name in enumerate(HEROES)),
    CombatantSpec("Vampire", count=10, health=9000, type="necrotic", weak="fire, holy"),
]
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


def held(venue):
    fights = venue.fights
    return {"locks": len(fights.locks), "cached": len(fights.cache), "timers": len(fights.timers)}


def next_move(venue, fight):
    if fight.turn is None:
        return RollRound()
    if fight.turn is Side.ENEMIES or fight.get(fight.turn).acted:
        return EndTurn()
    return Strike(venue.random.choice(fight.side(Side.ENEMIES)).id)


async def play_to(venue, number):
    step = await venue.latest()
    while step.number < number:
        venue.now += venue.random.uniform(5, 90)
        step = await venue.play(next_move(venue, step.fight))
        venue.store.note(step.encounter.id, Progress(step.number))
    return step


@contextmanager
def counting():
    """Count the statements that read or add rows, and the calls of the bot's own functions."""
    work = Counter()

    def statement(_connection, _cursor, text, *_):
        work["statements"] += text.startswith(("SELECT", "INSERT"))

    def call(frame, kind, _):
        work["calls"] += kind == "call" and frame.f_globals["__name__"].startswith(("bot.rules", "bot.service"))

    event.listen(Engine, "before_cursor_execute", statement)
    sys.setprofile(call)
    try:
        yield work
    finally:
        sys.setprofile(None)
        event.remove(Engine, "before_cursor_execute", statement)


async def test_an_ended_fight_leaves_nothing_in_memory(venue):
    await venue.wolf_fight(remind=2)
    assert held(venue) == {"locks": 0, "cached": 1, "timers": 1}
    await venue.play(End())
    await venue.latest()
    with refused("no fight in this channel"):
        await venue.play(End(), channel=CHANNEL + 1)
    assert held(venue) == {"locks": 0, "cached": 0, "timers": 0}


async def test_an_idle_fight_is_let_go_and_comes_back_with_its_timer(venue, monkeypatch):
    monkeypatch.setattr(channel_state, "IDLE_SECONDS", 0.01)
    await asyncio.gather(venue.wolf_fight(skip=60), venue.wolf_fight(CHANNEL + 1))
    await until(lambda: not len(venue.fights.cache))
    assert held(venue) == {"locks": 0, "cached": 0, "timers": 1}
    await venue.wait(3600)
    assert [turn(step) for step in venue.timed] == ["Ana"]
    assert turn(await venue.play(EndTurn(), channel=CHANNEL + 1)) == "Ana"


async def test_closing_leaves_no_task_or_timer(venue):
    await venue.wolf_fight(remind=2)
    await venue.close()
    assert held(venue) == {"locks": 0, "cached": 0, "timers": 0}
    assert asyncio.all_tasks() == {asyncio.current_task()}


@on_sqlite
async def test_the_5000th_step_takes_no_more_work_or_room_than_the_50th(venue, unsynced):
    async def cost_of(number):
        """A step on a fight that is not in memory and its undo, at the same point of a round with the same dice."""
        await play_to(venue, number - 2)
        venue.random.seed(1)
        await venue.play(RollRound(force=True))
        venue.fights.cache.clear()
        with counting() as work:
            step = await venue.play(EndTurn())
            await venue.undo()
        row = await venue.store.step(step.encounter.id, number)
        return work, len(row.state) + len(row.report)

    await venue.start(party=[*CROWD[:3], CombatantSpec("Vampire", count=2, health=9000)])
    early_work, early_bytes = await cost_of(50)
    late_work, late_bytes = await cost_of(5000)
    assert late_work == early_work
    assert late_work["statements"] == 3  # the newest step, its plans and the step before; adding bypasses SQLAlchemy
    assert late_bytes < early_bytes + 80  # the totals have more digits


@on_sqlite
async def test_500_steps_of_25_combatants_take_under_two_megabytes(venue, tmp_path, unsynced):
    await venue.start(party=CROWD)
    step = await play_to(venue, 500)
    assert (len(step.fight.roster), step.fight.round) == (25, 16)
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) < 2_000_000
