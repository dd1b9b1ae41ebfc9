"""Plans in the corners that random fights seldom reach."""

import pytest

from bot.rules.core.visibility import Reader
from bot.rules.moves.add_combatants import JoinFight
from bot.rules.moves.edit_combatants import Edit
from bot.rules.moves.rounds import RollRound
from bot.rules.moves.turns import EndTurn
from bot.service.drafts import Written
from bot.service.emotes import Emotes
from bot.service.plans import Plans, Typed
from bot.storage.errors import Repeated
from bot.views import steps
from tests.support.service_harness import ANA, BO, STRANGER, WOLF_FIGHT, named, until


def pinged(step):
    return [member for post in steps.public(step.seen_by(Reader.EVERYONE)) if post.is_card for member in post.pings]


@pytest.fixture
async def all_planned(venue):
    """A shared turn that has had no card, since it is to play by itself."""
    await venue.wolf_fight(order="free")
    for member in (ANA, BO):
        await Plans(venue.fights).send(venue.caller(member), None, Typed("none"), Written(f"Waits, {member}."))
    step = await venue.play(EndTurn())
    assert len(step.fight.clock.playing) == 2 and not pinged(step)
    return step


async def test_someone_who_joins_a_turn_that_plays_itself_is_called(venue, all_planned):
    assert STRANGER in pinged(await venue.play(JoinFight("Cy", "Cy"), STRANGER))


async def test_someone_who_comes_back_to_such_a_turn_without_a_plan_is_called(venue, all_planned):
    await venue.play(Edit("Bo", away=True))
    await Plans(venue.fights).withdraw(venue.caller(BO), None)
    assert BO in pinged(await venue.play(Edit("Bo", away=False)))


async def test_a_plan_still_plays_when_an_undo_gives_back_its_part_of_the_turn(venue, all_planned):
    await venue.play(EndTurn(part=named(all_planned, "Bo").id))
    assert not pinged(await venue.undo())
    for _ in range(2):
        await venue.wait(10)
    assert [step.words for step in venue.timed] == [f"Waits, {ANA}.", f"Waits, {BO}."]


async def test_a_plan_in_line_in_a_shared_turn_is_judged_after_those_ahead_of_it(venue):
    await venue.start(party=WOLF_FIGHT, order="free")
    await venue.play(Edit("Wolf", health=2))
    await venue.play(RollRound("Ana=14, Bo=14, Wolf=2>Ana"))
    plans = Plans(venue.fights)
    for member in (ANA, BO):
        await plans.send(venue.caller(member), None, Typed("attack"), None)
    await venue.play(EndTurn())
    outlook = await plans.outlook(venue.caller(BO), None)
    assert outlook.plan.stake.falls and outlook.blocker is None


async def test_an_overdue_plan_waits_until_a_restart_has_the_steps_before_it(venue, all_planned):
    venue.now += 60
    unposted = await venue.restart()
    assert unposted[-1].number == all_planned.number and not venue.fights.locks and not venue.timed
    await until(lambda: venue.timed)
    assert venue.timed[0].words == f"Waits, {ANA}."


async def test_a_plan_outlasts_its_own_event_coming_again_and_being_refused(venue):
    await venue.wolf_fight()
    caller, written = venue.caller(ANA), Written("Lunges.")
    await Plans(venue.fights).send(caller, None, Typed("attack", "Wolf"), written)
    await venue.restart()
    with pytest.raises(Repeated):
        await Emotes(venue.fights).keep(caller, written)
    await venue.restart()
    await venue.play(EndTurn())
    await venue.wait(10)
    assert [step.words for step in venue.timed] == ["Lunges."]
