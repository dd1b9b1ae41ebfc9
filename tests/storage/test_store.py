import asyncio

import pytest

from bot.storage.errors import Repeated, Unavailable, WriteConflict
from bot.storage.records import PaceRow, Progress, Waiting
from bot.storage.store import Store
from tests.support.sample_rows import GUILD, encounter, party, step


async def written():
    """Wait for the writer's task, which must end by itself."""
    await asyncio.gather(*(task for task in asyncio.all_tasks() if task.get_name() == "database writer"))


async def test_steps_come_back_exactly_and_in_order(store):
    later = [step(2, interaction=None, actor=None, due=5.5), step(3, interaction=None)]
    for each in later:
        await store.append(each)
    assert await store.steps(1) == [step(), *later]
    assert await store.steps(1, after=2) == [step(3, interaction=None)]
    assert await store.step(1, 2) == later[0]
    assert await store.latest(1) == (encounter(), later[1])


async def test_what_is_missing_reads_as_nothing(store):
    assert [await store.latest(9), await store.encounter(9), await store.step(1, 9)] == [None] * 3
    assert [await store.server_settings(9), await store.kept_import(9, 9)] == [None] * 2
    assert await store.pace(9) == PaceRow()


async def test_a_channel_has_one_open_encounter(store):
    with pytest.raises(WriteConflict):
        await store.start(encounter(2, channel=1), step(of=2))
    assert await store.steps(2) == []
    await store.append(step(2), ended=True)
    await store.start(encounter(2, channel=1), step(of=2))
    with pytest.raises(WriteConflict):
        await store.append(step(3), ended=False)
    assert await store.step(1, 3) is None


async def test_latest_prefers_the_open_encounter_then_the_newest(store):
    await store.start(encounter(2, channel=1, ended=True), step(of=2))
    assert (await store.latest(1))[0].id == 1
    await store.append(step(2), ended=True)
    assert await store.latest(1) == (encounter(2, channel=1, ended=True), step(of=2))


async def test_a_repeated_start_is_repeated_and_leaves_no_encounter(store):
    with pytest.raises(Repeated):
        await store.start(encounter(), step())
    with pytest.raises(Repeated):
        await store.start(encounter(2), step(of=2, interaction=step().interaction))
    assert await store.encounter(2) is None


async def test_refusals_do_not_fail_the_rest_of_their_batch(store):
    outcomes = await asyncio.gather(
        store.append(step(2)),
        store.append(step(2, interaction=5), ended=True),
        store.append(step(3, interaction=step(2).interaction)),
        store.append(step(of=404)),
        store.append(step(3, actor=2**70)),
        store.append(step(3)),
        return_exceptions=True,
    )
    assert [each and type(each) for each in outcomes] == [
        None,
        WriteConflict,
        Repeated,
        WriteConflict,
        Unavailable,
        None,
    ]
    assert await store.steps(1) == [step(1), step(2), step(3)]
    assert await store.encounter(1) == encounter()


async def test_different_changes_to_encounters_share_a_batch(store):
    await store.start(encounter(2), step(of=2))
    await asyncio.gather(store.append(step(2), ended=True), store.note_board(2, GUILD))
    assert [await store.encounter(1), await store.encounter(2)] == [encounter(ended=True), encounter(2, board=GUILD)]


async def test_a_cancelled_caller_spoils_nothing(store):
    first, second = (asyncio.create_task(store.append(step(number))) for number in (2, 3))
    await asyncio.sleep(0)
    first.cancel()
    await second
    assert await store.steps(1) == [step(1), step(2), step(3)]


async def test_posted_never_goes_backwards(store):
    for numbers in ([3, 2], [1]):
        for number in numbers:
            store.note(1, Progress(number))
        await written()
        assert (await store.encounter(1)).posted == 3


async def test_closing_finishes_waiting_writes_and_then_refuses(store, database_url):
    pending = asyncio.create_task(store.append(step(2)))
    await asyncio.sleep(0)
    store.note(1, Progress(1))
    await asyncio.gather(store.close(), store.close(), pending)
    for late in (store.append(step(3)), store.latest(1)):
        with pytest.raises(Unavailable):
            await late
    again = await Store.open(database_url)
    assert await again.latest(1) == (encounter(posted=1), step(2))
    await again.close()


async def test_waiting_lists_unposted_steps_stale_boards_and_live_timers(store):
    await store.start(encounter(2, posted=1, drawn=1), step(of=2, due=9.0))
    await store.start(encounter(3, posted=1, drawn=1, ended=True), step(of=3, due=9.0))
    await store.start(encounter(4, posted=2, drawn=2), step(of=4, due=9.0))
    await store.append(step(2, of=4))
    await store.start(encounter(5, ended=True), step(of=5))
    await store.start(encounter(6, posted=1, ended=True), step(of=6))
    assert await store.waiting() == [
        Waiting(encounter(), 1, None),
        Waiting(encounter(2, posted=1, drawn=1), 1, 9.0),
        Waiting(encounter(5, ended=True), 1, None),
        Waiting(encounter(6, posted=1, ended=True), 1, None),
    ]


async def test_each_process_waits_for_its_own_shards(database_url):
    store = await Store.open(database_url, (4, [1, 2]))
    for id in range(1, 7):
        await store.start(encounter(id, guild=id << 22 | 3), step(of=id))
    assert [each.encounter.id for each in await store.waiting()] == [1, 2, 5, 6]
    await store.close()


async def test_pace_sums_a_servers_ended_encounters(store):
    await store.append(step(2), pace=PaceRow(100, 100.0))
    for id, guild in ((2, GUILD), (3, GUILD), (4, 5)):
        await store.start(encounter(id, guild=guild), step(of=id))
        await store.append(step(2, of=id), ended=True, pace=PaceRow(id, 1.25))
    assert await store.pace(GUILD) == PaceRow(5, 2.5)


async def test_settings_are_replaced(store):
    await store.save_server_settings(GUILD, 1, b"old")
    await store.save_server_settings(GUILD, 2, b"new")
    assert await store.server_settings(GUILD) == (2, b"new")


async def test_parties_are_kept_per_server(store):
    odd = "'; drop table parties; -- 狼 %s :key"
    for row in (party(), party(odd), party(guild=5), party(members=b"new")):
        await store.save_party(row)
    assert await store.parties(GUILD) == [party(odd), party(members=b"new")]
    await store.delete_party(GUILD, "wolves")
    assert "wolves" not in [each.key for each in await store.parties(GUILD)]
    assert await store.parties(5) == [party(guild=5)]
