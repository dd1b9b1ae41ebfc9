"""Reminders, skips and being away."""

import pytest

from tests.support.sample_fights import anas_turn, skirmish, turn


async def test_one_reminder_and_one_skip_over_restarts(guild):
    await anas_turn(guild, remind=5, skip=10)
    assert not (await guild.wait(290)).posts
    await guild.restart()
    reminder = await guild.wait(20)
    assert reminder.card.text.startswith("@ana ⏰ Still waiting after 5 minutes. You're up, Ana.")
    assert reminder.pinged == {"ana"} and "Done" in reminder.card.buttons
    assert not (await guild.restart()).posts and not (await guild.wait(280)).posts
    skipped = await guild.wait(20)
    assert "Moving on from Ana after 10 minutes." in skipped.public and skipped.pinged == {"ana", "bo", "cy"}
    ana = await guild.combatant("Ana")
    assert (ana["acted"], ana["points"]) == (False, 1)
    assert "Ana hits Wolf" in (await guild.pick("ana", "Attack", "Wolf", on=reminder.card)).public


async def test_a_reminder_goes_only_to_those_who_owe_the_turn(guild):
    await anas_turn(guild, order="free", remind=60)
    await guild.press("bo", "Done")
    reminder = await guild.wait(3601)
    assert reminder.pinged == {"ana", "cy"}
    assert not (await guild.wait(7200)).posts
    assert "Waiting for Cy" in (await guild.press("ana", "Done", reminder.card)).public


async def test_each_turn_has_its_own_timer_and_a_pause_has_none(guild):
    await anas_turn(guild, skip=2)
    await guild.wait(100)
    await guild.press("ana", "Done")
    assert not (await guild.wait(100)).posts
    await guild.wait(150)
    assert await turn(guild) is None and not (await guild.wait(3600)).posts
    await guild.press("gm", "Next round")
    await guild.run("gm", "encounter end")
    assert not (await guild.wait(3600)).posts


async def test_a_player_steps_away_and_comes_back_by_a_tap_or_by_acting(guild):
    await skirmish(guild)
    notice = (await guild.more("ana", "I'm away")).card
    assert notice.text == "🚪 Ana: away. Their turns are skipped until they act or press Back."
    assert "You are not away" in await guild.refused(guild.press("bo", "Back", notice))
    assert (await guild.press("gm", "Done")).pinged == {"bo", "cy"}
    assert (await guild.press("ana", "Back", notice)).public == "👋 Ana: back."
    await guild.run("cy", "status")
    await guild.press("cy", "I'm away")
    assert "Back" in (await guild.run("cy", "status")).panel.buttons and "Cy ♥♥♥♥ · away" in guild.board.text
    assert "Cy is back" in (await guild.run("cy", "ward", target="Ana", how="point")).public
    assert (await guild.run("bo", "away")).pinged == {"cy"}
    assert "Bo: back." in (await guild.run("bo", "away", back=True)).public


async def test_the_gms_away_marks_whoever_is_up(guild):
    await anas_turn(guild)
    seen = await guild.more("gm", "Away")
    assert seen.posts[0].buttons == ["Back"] and seen.pinged == {"bo", "cy"}
    assert (await guild.combatant("Ana"))["away"]


@pytest.mark.parametrize(("status", "code"), [(404, 10003), (403, 50001)])
async def test_timers_wait_while_nobody_can_be_pinged(guild, status, code):
    await guild.start("Ana", "Bo", "Cy", enemies=[{"name": "Wolf", "attacks": 0}], remind=1, skip=2)
    await guild.run("gm", "preroll")
    guild.fail("POST", f"/channels/{guild.channel.id}/messages", status, code)
    told = [message.reader for _ in range(8) for message in (await guild.wait(60)).messages]
    guild.mend()
    assert told == ["gm"] and (await guild.export())["turn"] == "Ana"
    await guild.run("ana", "next")
    assert (await guild.wait(61)).pinged == {"bo"}


async def test_in_a_shared_turn_the_gm_ends_one_part_and_marks_one_away(guild):
    await guild.start("Ana", "Bo", "Cy", enemies=[{"name": "Wolf", "attacks": 0}], order="free")
    await guild.run("gm", "join", name="Gus")
    await guild.run("gm", "preroll")
    result = (await guild.run("gm", "attack", target="Wolf", as_="Ana")).card
    assert "Ana: done. Waiting for Bo, Cy and Gus." in (await guild.press("gm", "Done", result)).public
    assert "Press Skip to end it" in await guild.refused(guild.press("gm", "Done", result))
    assert "Cy: done." in (await guild.press("cy", "Done", result)).public
    menu = (await guild.more("gm", "Away")).panel
    notice = (await guild.pick("gm", "Mark away", "Bo", on=menu)).card
    assert notice.text.startswith("🚪 Bo: away.")
    assert "Bo: back." in (await guild.press("gm", "Back", notice)).public
    assert await turn(guild) == "players"
