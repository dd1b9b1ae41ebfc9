import asyncio

import pytest

from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.errors import Refusal
from bot.rules.core.settings import Settings
from bot.rules.moves.actions import Strike
from bot.rules.moves.add_combatants import Add, JoinFight
from bot.rules.moves.encounter import End, Start
from bot.rules.moves.turns import EndTurn
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.state import GuardKind, Payment
from bot.service.fights import MOST_OPEN
from bot.storage.errors import Repeated, StorageError, Unavailable, Uncertain, WriteConflict
from bot.storage.records import Progress
from bot.text.refusals import explain
from tests.support.databases import sql
from tests.support.service_harness import (
    ANA,
    BO,
    CHANNEL,
    GM,
    NOON,
    STRANGER,
    WOLF_FIGHT,
    health,
    named,
    opened,
    refused,
    summary,
    turn,
)


def together(*requests):
    return asyncio.gather(*requests, return_exceptions=True)


async def test_a_fight_is_the_same_after_a_restart(venue):
    await venue.wolf_fight(title="The Ford")
    played = await venue.play(EndTurn())
    await venue.restart()
    step = await venue.latest()
    assert step == played
    assert (step.number, step.actor, step.at, step.fight.title, step.fight.gms) == (4, GM, NOON, "The Ford", (GM,))
    assert (turn(step), health(step)) == ("Ana", {"Ana": 3, "Bo": 4, "Wolf": 4})


async def test_a_channel_without_a_fight_says_so(venue):
    await venue.start(channel=CHANNEL + 1)
    assert await venue.latest() is None
    for request in (venue.play(EndTurn()), venue.undo(), venue.fights.current(venue.caller())):
        with refused("There is no fight in this channel"):
            await request


async def test_a_refused_start_leaves_the_channel_free(venue):
    with refused("hit must be from 1 to 20"):
        await venue.start(hit=21)
    assert await venue.latest() is None
    assert (await venue.start(hit=20)).number == 1


async def test_of_simultaneous_starts_one_opens(venue):
    first, *rest = await together(*(venue.start(by=member) for member in (GM, ANA, BO)))
    [winner] = [each for each in (first, *rest) if not isinstance(each, Refusal)]
    assert await venue.latest() == winner
    with refused("has a fight already"):
        await venue.start()
    assert await sql(venue.url, "SELECT count(*) FROM encounters") == [(1,)]


async def test_an_ended_fight_can_be_read_and_reopened_but_not_played(venue):
    await venue.wolf_fight()
    await venue.play(End())
    await venue.restart()
    assert (await venue.latest()).fight.ended
    with refused("This fight is over"):
        await venue.play(EndTurn())
    await venue.undo()
    await venue.restart()
    with refused("has a fight already"):
        await venue.start()
    assert turn(await venue.play(EndTurn())) == "Ana"


async def test_the_next_fight_replaces_the_last_and_its_buttons(venue):
    old = await venue.wolf_fight()
    await venue.play(End())
    await venue.start(by=ANA)
    with refused("from an earlier fight"):
        await venue.play(JoinFight(None, "Bryn"), BO, encounter=old.encounter.id)
    with refused("from an earlier fight"):
        await venue.undo(encounter=old.encounter.id)
    with refused("nothing to undo"):
        await venue.undo(ANA)
    step = await venue.latest()
    assert (step.number, step.fight.gms, step.fight.roster) == (1, (ANA,), {})


async def test_the_last_fight_is_the_last_started_even_if_its_interaction_is_older(venue):
    await venue.start(title="First")
    await venue.play(End())
    await venue.fights.start(venue.caller(interaction=5), "preroll", Settings(), Start("Second"))
    await venue.play(End())
    assert (await venue.latest()).fight.title == "Second"


async def test_a_repeated_interaction_applies_once_even_after_a_restart(venue):
    await venue.wolf_fight()
    caller = venue.caller()
    step, again = await together(venue.fights.play(caller, EndTurn()), venue.fights.play(caller, EndTurn()))
    assert isinstance(again, Repeated)
    await venue.restart()
    with pytest.raises(Repeated):
        await venue.fights.play(caller, EndTurn())
    assert await venue.latest() == step
    assert turn(await venue.play(EndTurn())) == "Bo"


async def test_a_repeated_undo_takes_back_one_step(venue):
    await venue.wolf_fight()
    await venue.play(EndTurn())
    caller = venue.caller()
    await venue.fights.undo(caller)
    with pytest.raises(Repeated):
        await venue.fights.undo(caller)
    assert turn(await venue.latest()) == "the enemies"


async def test_a_repeated_start_opens_nothing_once_its_fight_is_over(venue):
    caller = venue.caller()
    await venue.fights.start(caller, "preroll", Settings(), Start())
    await venue.play(End())
    with pytest.raises(Repeated):
        await venue.fights.start(caller, "preroll", Settings(), Start())
    assert (await venue.latest()).fight.ended


async def test_twenty_who_join_at_once_all_get_in(venue):
    await venue.start()
    venue.fights.cache.clear()
    steps = await asyncio.gather(*(venue.play(JoinFight(None, f"Hero {n}"), STRANGER + n) for n in range(20)))
    assert [step.number for step in steps] == list(range(2, 22))
    await venue.restart()
    assert list(health(await venue.latest())) == [f"Hero {n}" for n in range(20)]


async def test_simultaneous_presses_of_done_end_one_turn(venue):
    await venue.wolf_fight()
    done = EndTurn((await venue.play(EndTurn())).fight.clock.token)
    _, *late = await together(venue.play(done, ANA), venue.play(done, ANA), venue.play(done, GM))
    assert ["from an earlier turn" in explain(refusal) for refusal in late] == [True, True]
    assert turn(await venue.latest()) == "Bo"


async def test_of_two_points_on_one_attack_at_once_one_is_spent(venue):
    await venue.wolf_fight()
    ward = Protect(GuardKind.WARD, Payment.POINT, "Ana")
    step, late = await together(venue.play(ward, BO), venue.play(ward, ANA))
    assert "misses already" in explain(late)
    assert await venue.latest() == step
    assert (named(step, "Ana").points, named(step, "Bo").points, named(step, "Ana").health) == (1, 0, 4)


async def test_a_move_refused_halfway_changes_nothing(venue):
    await venue.wolf_fight()
    with refused("Wolf is in this fight already"):
        await venue.play(Add([CombatantSpec("Rat"), CombatantSpec("Wolf")]))
    step = await venue.latest()
    assert (step.number, list(health(step))) == (3, ["Ana", "Bo", "Wolf"])


async def test_a_refusal_names_the_hidden_only_to_a_gm(venue):
    await venue.start(party=[*WOLF_FIGHT, CombatantSpec("Ghost", hidden=True)])
    for member, choices in ((GM, "Pick from Ghost."), (ANA, "Pick from Ana, Bo or Wolf.")):
        with refused(choices):
            await venue.play(Strike("Wolf", actor="Gost"), member)


async def test_a_second_writer_is_caught_and_then_catches_up(venue):
    await venue.wolf_fight()
    async with opened(venue.url) as other:
        await other.play(EndTurn(), interaction=1)
    with pytest.raises(WriteConflict):
        await venue.play(Add([CombatantSpec("Rat")]))
    step = await venue.play(Add([CombatantSpec("Rat")]))
    assert (step.number, turn(step), list(health(step))) == (5, "Ana", ["Ana", "Bo", "Wolf", "Rat"])


@pytest.mark.parametrize(("error", "up"), [(Unavailable, "the enemies"), (Uncertain, "Ana")])
async def test_after_a_failed_write_the_database_decides(venue, monkeypatch, error, up):
    await venue.wolf_fight()
    append = venue.store.append

    async def failing(*arguments):
        if error is Uncertain:
            await append(*arguments)
        raise error("The disk failed.")

    monkeypatch.setattr(venue.store, "append", failing)
    with pytest.raises(error):
        await venue.play(EndTurn())
    assert turn(await venue.latest()) == up


async def test_a_restart_returns_the_unannounced_steps_in_order(venue):
    old = await venue.wolf_fight()
    await venue.play(End())
    new = await venue.start()
    venue.store.note(old.encounter.id, Progress(2))
    unposted = [(step.encounter.id, summary(step)) for step in await venue.restart()]
    assert unposted == [
        (old.encounter.id, "Rolled round 1."),
        (old.encounter.id, "Ended the fight."),
        (new.encounter.id, "Started the fight."),
    ]


async def test_a_fight_in_a_newer_format_is_refused_and_holds_up_no_other(venue):
    newer = await venue.start()
    await venue.start(channel=CHANNEL + 1)
    await sql(venue.url, f"UPDATE steps SET format = 99 WHERE encounter = {newer.encounter.id}")
    assert [step.encounter.channel for step in await venue.restart()] == [CHANNEL + 1]
    with pytest.raises(StorageError, match="format 99 by a newer Preroll"):
        await venue.play(EndTurn())


async def test_one_member_can_open_only_so_many_fights_on_a_server_even_at_once(venue):
    results = await together(*(venue.start(channel=CHANNEL + n) for n in range(MOST_OPEN + 2)))
    assert [explain(each) for each in results if isinstance(each, Refusal)] == [
        "You have 50 fights open on this server, which is the limit. End one with /encounter end."
    ] * 2
    assert await venue.start(by=ANA, channel=CHANNEL - 1)
    await venue.play(End())
    assert await venue.start(channel=CHANNEL - 2)
