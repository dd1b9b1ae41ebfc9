import asyncio

import pytest

from bot.rules.moves.actions import Strike
from bot.rules.moves.encounter import ChangeSettings, End
from bot.rules.moves.turns import EndTurn
from bot.storage.errors import Unavailable, Uncertain
from tests.support.service_harness import ANA, NOON, named, refused, reminds, summary, turn, until


@pytest.fixture
async def venue(venue):
    """Ana's turn has just begun, with a reminder after two minutes and a skip after five."""
    await venue.wolf_fight(remind=2, skip=5)
    await venue.play(EndTurn())
    return venue


def fired(venue):
    return [(step.at - NOON, summary(step)) for step in venue.timed]


async def test_one_reminder_and_then_a_skip_that_spends_nothing(venue):
    for seconds in (119, 1, 120, 59, 1):
        await venue.wait(seconds)
    assert fired(venue) == [
        (120, "Reminded Ana."),
        (300, "Moving on from Ana after 5 minutes. An unused action can still be used until the next round."),
    ]
    step = await venue.latest()
    assert [(each.actor, reminds(each)) for each in venue.timed] == [(None, True), (None, False)]
    assert (turn(step), named(step, "Ana").acted, named(step, "Ana").points) == ("Bo", False, 1)


async def test_a_timer_wakes_by_itself_and_outlives_a_restart(venue):
    venue.now += 119.95
    await venue.restart()
    await until(lambda: venue.timed)
    await venue.restart()
    await venue.wait(60)
    assert [summary(step) for step in venue.timed] == ["Reminded Ana."]


async def test_a_long_outage_skips_one_turn_and_reminds_nobody(venue):
    venue.now += 86_400
    await venue.restart()
    await until(lambda: venue.timed)
    await venue.wait(119)
    assert [(turn(step), reminds(step)) for step in venue.timed] == [("Bo", False)]


async def test_each_turn_has_its_own_time_which_acting_does_not_extend(venue):
    venue.now += 100
    await venue.play(EndTurn(), ANA)
    await venue.wait(100)
    await venue.play(Strike("Wolf", "Ana"))
    await venue.wait(20)
    assert fired(venue) == [(220, "Reminded Bo.")]


async def test_done_at_the_moment_of_the_skip_ends_one_turn(venue):
    token = (await venue.latest()).fight.clock.token
    venue.now += 300
    await asyncio.gather(venue.wait(0), venue.play(EndTurn(token), ANA))
    assert (turn(await venue.latest()), venue.timed) == ("Bo", [])


async def test_a_reminder_does_not_stand_in_the_way_of_an_undo_or_come_again(venue):
    await venue.play(Strike("Wolf"), ANA)
    await venue.wait(120)
    assert not named(await venue.undo(ANA), "Ana").acted
    await venue.wait(60)
    assert fired(venue) == [(120, "Reminded Ana.")]


async def test_an_undone_skip_gives_the_turn_its_whole_time_again(venue):
    await venue.wait(300)
    with refused("not yours"):
        await venue.undo(ANA)
    await venue.undo()
    await venue.wait(119)
    assert (turn(await venue.latest()), len(venue.timed)) == ("Ana", 1)


async def test_timers_that_an_undo_turns_back_on_start_afresh(venue):
    await venue.play(ChangeSettings({"remind": 0, "skip": 0}))
    assert len(venue.fights.timers) == 0
    venue.now += 1000
    await venue.undo()
    await venue.wait(119)
    await venue.wait(1)
    assert fired(venue) == [(1120, "Reminded Ana.")]


async def test_only_one_reminder_runs_between_rounds_and_no_timer_after_the_end(venue):
    await venue.play(End())
    assert len(venue.fights.timers) == 0
    await venue.undo()
    assert len(venue.fights.timers) == 1
    for _ in range(3):
        await venue.wait(300)
    assert [turn(step) for step in venue.timed] == ["Bo", None, None] and reminds(venue.timed[-1])
    await venue.restart()
    assert len(venue.fights.timers) == 0


async def test_a_timer_that_cannot_be_saved_tries_again(venue, monkeypatch):
    async def full(*_):
        raise Unavailable("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(venue.store, "append", full)
        await venue.wait(300)
    assert (turn(await venue.latest()), venue.timed) == ("Ana", [])
    await venue.wait(60)
    assert [turn(step) for step in venue.timed] == ["Bo"]


async def test_a_step_that_was_saved_unbeknown_is_announced_and_gets_its_timer(venue, monkeypatch):
    await venue.play(ChangeSettings({"remind": 0, "skip": 0}))
    append = venue.store.append

    async def unanswered(*arguments):
        await append(*arguments)
        raise Uncertain("The connection was lost while saving.")

    with monkeypatch.context() as patch, pytest.raises(Uncertain):
        patch.setattr(venue.store, "append", unanswered)
        await venue.play(ChangeSettings({"remind": 2}))
    await venue.wait(120)
    assert fired(venue) == [(0, "Changed remind."), (120, "Reminded Ana.")]
