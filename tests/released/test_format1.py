"""A database as version 1.0 wrote it. Every later version must open it, so change the code and never the file."""

import json
import shutil
from pathlib import Path

import pytest
from msgspec import structs

from bot.rules.core import ledger
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.settings import Crit, Settings
from bot.rules.core.state import Side
from bot.rules.d20.model.state import ActionCost, ActiveCondition, Condition, LastingRow
from bot.rules.moves.actions import Strike
from bot.rules.moves.rounds import DraftRound, RollRound
from bot.rules.moves.turns import EndTurn
from bot.rules.preroll.amendments import Amend
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.state import Guard, GuardKind, Payment, ReadiedPoint
from bot.service import export
from bot.service.steps import step_from
from bot.storage.codec import ServerSettings
from bot.storage.records import PaceRow
from tests.support.invariants import check_recap
from tests.support.service_harness import ANA, BO, CHANNEL, GM, GUILD, STRANGER, health, named, said, summary, turn

FORD, CRYPT, MILL = CHANNEL, CHANNEL + 1, CHANNEL + 2


@pytest.fixture
def database_url(tmp_path):
    copy = shutil.copyfile(Path(__file__).with_name("format1.db"), tmp_path / "preroll.db")
    return f"sqlite:///{copy.as_posix()}"


@pytest.fixture
def venue(venue):
    venue.interactions = iter(range(1_600_000_000_000_000_000, 2**63))  # later than those in the file
    return venue


def exported(step, part, *keys):
    return [tuple(each[key] for key in keys) for each in json.loads(export.as_json(step))[part]]


@pytest.mark.parametrize(("channel", "steps"), [(FORD, 13), (CRYPT, 8), (MILL, 6)])
async def test_every_step_opens_and_is_in_the_log(venue, channel, steps):
    step = await venue.latest(channel)
    rows = await venue.store.steps(step.encounter.id)
    assert [(row.format, step_from(step.encounter, row).number) for row in rows] == [(3, n + 1) for n in range(steps)]
    assert (await venue.log(channel)).count("\nStep ") == steps


async def test_the_pre_roll_fight_is_whole(venue):
    step = await venue.latest(FORD)
    fight = step.fight
    assert (fight.title, fight.gms, fight.round, turn(step)) == ("The Ford", (GM, STRANGER), 1, "Ana")
    assert (fight.settings, step.encounter.board) == (Settings(points=2, remind=2), 1_500_000_000_000_000_777)
    assert exported(step, "combatants", "name", "health", "points", "roll", "acted", "hidden", "type", "weak") == [
        ("Ana", 4, 2, 14, True, False, "fire", []),
        ("Bo", 2, 2, 6, True, False, None, []),
        ("Zoë", 4, 1, 12, False, False, None, []),
        ("Lord", 4, 0, None, False, False, "necrotic", ["fire"]),
        ("Lurker", 4, 0, None, False, True, None, []),
    ]
    assert exported(step, "attacks", "attacker", "target", "taken_by", "roll", "final", "result", "damage") == [
        ("Lord", "Ana", "Bo", 15, 12, "hit", 1),
        ("Lord", "Zoë", "Zoë", 20, 20, "hit", 2),
        ("Rat", "Bo", "Bo", 18, 13, "hit", 1),
    ]
    assert fight.attacks[0].guards == (Guard(2, GuardKind.DEFEND, Payment.ACTION, 3),)
    assert (fight.readied, named(step, "Bo").wards) == ((ReadiedPoint(2, GuardKind.WARD, 1),), (2,))
    assert (named(step, "Lord").target, ledger.totals(fight, step.rules)[named(step, "Lord").id].dealt) == (1, 3)


async def test_the_pre_roll_fight_undoes_and_plays_on_with_its_button_timer_and_draft(venue):
    await venue.wait(165)
    assert [summary(step) for step in venue.timed] == ["Reminded Ana."]
    assert health(await venue.undo(ANA))["Lord"] == 6
    assert health(await venue.undo())["Rat"] == 1
    step = await venue.play(EndTurn(6), ANA)
    assert turn(step) == "Bo"
    venue.dice = [2, 1]
    await venue.play(DraftRound(again=True))  # the rat is back, and attacks
    step = await venue.play(RollRound(checksum=(await venue.latest()).fight.draft.checksum))
    assert exported(step, "attacks", "attacker", "target", "roll", "final") == [
        ("Lord", "Ana", 16, 8),
        ("Lord", "Bo", 11, 11),
        ("Rat", "Zoë", 2, 2),
    ]
    assert [(c.roll, c.health, c.points) for c in step.fight.side(Side.PLAYERS)] == [(3, 4, 2), (17, 1, 1), (9, 4, 1)]


async def test_the_old_round_is_guarded_and_amended_and_undo_crosses_the_formats(venue):
    old = await venue.latest(FORD)
    assert health(await venue.play(Protect(GuardKind.WARD, Payment.POINT, "Bo", 3), ANA))["Bo"] == 3
    step = await venue.play(Amend(1, roll=4))
    assert (health(step), named(step, "Bo").acted) == (health(old) | {"Bo": 4}, False)
    check_recap(step)
    await venue.restart()
    await venue.undo()
    assert structs.replace((await venue.undo()).fight, last_gm=None) == old.fight
    assert health(await venue.undo())["Lord"] == 6
    assert [row.format for row in await venue.store.steps(old.encounter.id, 12)] == [3] * 6


@pytest.mark.parametrize("channel", [FORD, CRYPT, MILL])
async def test_every_old_state_adds_up_and_no_old_line_gives_a_secret_away(venue, channel):
    for step in await venue.fights.history(await venue.latest(channel)):
        check_recap(step)
        assert "Lurker" not in said(step)
    assert channel != FORD or "Lurker joins the enemies, hidden" in await venue.log(channel)


async def test_the_d20_fight_is_whole(venue):
    step = await venue.latest(CRYPT)
    assert (step.fight.title, step.fight.round, turn(step), step.fight.scene) == ("The Crypt", 1, "Bo", ("dim",))
    assert exported(step, "combatants", "name", "health", "ac", "conditions", "effects") == [
        ("Ana", 12, 5, [], ["charge"]),
        ("Bo", 8, 8, [], ["half-cover", "brace"]),
        ("Ogre", 23, 7, ["poisoned"], []),
    ]
    assert exported(step, "attacks", "attacker", "target", "roll", "final", "needs", "result", "damage") == [
        ("Ana", "Ogre", 14, 18, 13, "hit", 7)
    ]
    assert named(step, "Ogre").conditions == {
        Condition.POISONED: ActiveCondition(Condition.POISONED, turns=2, penalty=2)
    }
    assert named(step, "Ana").lasting_rows == (LastingRow("charge", round=1),)
    assert named(step, "Bo").budget.spent == (ActionCost.MAJOR, ActionCost.MOVEMENT)


async def test_the_d20_fight_catches_up_undoes_and_plays_on(venue):
    [unposted] = await venue.restart()
    assert (unposted.encounter.channel, unposted.number, unposted.actor) == (CRYPT, 8, BO)
    assert "brace" in said(unposted)
    assert named(await venue.undo(BO, channel=CRYPT), "Bo").budget.spent == ()
    await venue.play(EndTurn(), BO, channel=CRYPT)
    venue.dice = [15, 1, 3]
    await venue.play(Strike("Bo"), channel=CRYPT)
    step = await venue.play(EndTurn(), channel=CRYPT)
    # 15, with 2 for the ogre's bonus, less 2 for poison and 1 for dim light, against AC 10 in half cover.
    assert exported(step, "attacks", "final", "needs", "damage")[-1] == (14, 12, 4)
    assert (health(step)["Bo"], named(step, "Ogre").conditions[Condition.POISONED].turns) == (4, 1)


async def test_the_ended_fight_counts_for_the_pace_and_reopens(venue):
    step = await venue.latest(MILL)
    assert (step.fight.title, step.fight.ended, health(step)) == ("The Mill", True, {"Ana": 3, "Bo": 4, "Wolf": 0})
    assert await venue.store.pace(GUILD) == PaceRow(1, 45)
    await venue.undo(channel=MILL)
    assert turn(await venue.play(EndTurn(), ANA, channel=MILL)) == "Bo"


async def test_the_party_and_the_servers_settings_are_whole(venue):
    settings = ServerSettings(Settings(health=6, crit=Crit.DOUBLE), gm_role=1_400_000_000_000_000_077)
    assert await venue.servers.settings(GUILD) == settings
    party = await venue.parties.find(venue.caller(), "wardens")
    sheet = {"class": "fighter", "stats": "str=3", "saves": "breath=2", "ac": "5", "damage": "1d8+2"}
    assert (party.name, party.saver) == ("Wardens", GM)
    assert party.shared and [member.sheet for member in party.under("preroll")] == [{}, {}]
    assert party.under("d20") == [
        CombatantSpec("Ana", Side.PLAYERS, ANA, 12, attacks=1, sheet=sheet),
        CombatantSpec("Bo", Side.PLAYERS, BO, 8, attacks=1, sheet={"weapon": "crossbow"}),
    ]
