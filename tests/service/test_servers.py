import asyncio

from bot.rules.core.settings import Crit, Settings
from bot.rules.moves.encounter import ChangeSettings, End
from bot.rules.moves.turns import EndTurn
from bot.storage.codec import ServerSettings
from bot.storage.records import PaceRow
from tests.support.service_harness import CHANNEL, GUILD, STRANGER, WOLF_FIGHT, health, refused, turn

ROLE = 1_400_000_000_000_000_077


def change(venue, gm_role=None, **changes):
    return venue.servers.change(venue.caller(STRANGER, manager=True), changes, gm_role)


async def test_only_a_manager_changes_settings_and_only_within_their_range(venue):
    with refused("need the Manage Server"):
        await venue.servers.change(venue.caller(), {"health": 6}, None)
    with refused("hit must be from 1 to 20, not 0"):
        await change(venue, ROLE, health=6, hit=0)
    assert await venue.servers.settings(GUILD) == ServerSettings()


async def test_simultaneous_changes_all_last_and_stay_on_their_server(venue):
    await asyncio.gather(change(venue, health=6), change(venue, crit="double"), change(venue, ROLE))
    await venue.restart()
    assert await venue.servers.settings(GUILD) == ServerSettings(Settings(health=6, crit=Crit.DOUBLE), ROLE)
    assert await venue.servers.settings(GUILD + 1) == ServerSettings()


async def test_defaults_are_copied_into_a_new_fight_and_go_their_own_way(venue):
    await change(venue, health=6, hit=12)
    assert health(await venue.start(party=WOLF_FIGHT)) == {"Ana": 6, "Bo": 6, "Wolf": 6}
    await change(venue, health=9)
    step = await venue.play(ChangeSettings({"hit": 8}))
    assert step.fight.settings == Settings(health=6, hit=8)
    assert (await venue.start(channel=CHANNEL + 1)).fight.settings == Settings(health=9, hit=12)


async def test_a_gm_role_admits_its_members_and_managers(venue):
    await change(venue, ROLE)
    with refused("only members with the GM role"):
        await venue.servers.admit_gm(venue.caller(roles=frozenset({ROLE + 1})))
    for caller in (venue.caller(roles=frozenset({ROLE})), venue.caller(manager=True)):
        assert (await venue.servers.admit_gm(caller)).gm_role == ROLE


async def test_everyone_as_the_gm_role_admits_anyone_again(venue):
    await change(venue, ROLE)
    await change(venue, GUILD)
    assert (await venue.servers.admit_gm(venue.caller())).gm_role is None


async def test_a_new_gm_role_leaves_a_running_fight_to_its_gm(venue):
    await venue.wolf_fight()
    await change(venue, ROLE)
    assert turn(await venue.play(EndTurn())) == "Ana"


async def test_pace_counts_each_ended_fight_once_and_no_overnight_break(venue):
    await venue.wolf_fight()
    for seconds in (30, 90):
        venue.now += seconds
        await venue.play(EndTurn())
    assert await venue.store.pace(GUILD) == PaceRow()
    await venue.play(End())
    assert await venue.store.pace(GUILD) == PaceRow(2, 120)
    await venue.undo()
    assert await venue.store.pace(GUILD) == PaceRow()
    venue.now += 40_000
    await venue.play(EndTurn())
    await venue.play(End())
    assert await venue.store.pace(GUILD) == PaceRow(3, 3720)
