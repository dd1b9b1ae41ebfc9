"""The forecast, the recap and the export."""

import re

from tests.support.sample_fights import anas_turn


async def test_the_recap_and_the_log_tell_the_story_without_what_was_undone(guild):
    await anas_turn(guild, rolls="Ana=20, Bo=5, Cy=12, Wolf=17>Ana")
    await guild.run("cy", "heal", target="Ana", how="point")
    await guild.run("cy", "undo")
    await guild.run("bo", "ward", target="Ana", how="point")
    await guild.pick("ana", "Attack", "Wolf")
    await guild.wait(25 * 60)
    recap = (await guild.run("gm", "encounter end")).public.splitlines()
    assert recap[0] == "🏁 The fight is over. 1 round in 25 minutes. 0 of 1 enemies defeated; 3 of 3 players standing."
    assert "Ana ♥♥♥♥ · dealt 2 · took 0 · 1 natural 20" in recap
    assert "Bo ♥♥♥♥ · dealt 0 · took 0 · stopped 1 hit" in recap
    assert "Cy ♥♥♥♥ · dealt 0 · took 0" in recap
    await guild.restart()
    seen = await guild.run("gm", "encounter export")
    log = seen.panel.files["log.txt"].decode()
    assert re.search(r"gm \(\d+\): Rolled round 1. \[dice set by the GM]", log)
    assert re.search(r"Step 8, .* cy \(\d+\): Cy heals Ana. \[undone in step 9]", log)
    assert not seen.posts and (await guild.export())["ended"]


async def test_a_forecast_is_private_and_touches_neither_the_fight_nor_its_dice(guild):
    guild.env.settle_timeout = 50
    await guild.start("Ana", enemies=[{"name": "Straw man", "attacks": 0, "health": 1}])
    guild.dice(13)
    assert "from" in await guild.refused(guild.run("gm", "encounter forecast", rounds=0))
    assert "100%" in await guild.refused(guild.run("gm", "encounter forecast"))
    assert "Ana 13: hit" in (await guild.press("gm", "Roll round 1")).public


async def test_the_story_says_what_a_check_needed(guild):
    await anas_turn(guild, rolls="Ana=20, Bo=5, Cy=12, Wolf=17>Ana")
    guild.dice(10, 12)
    await guild.run("gm", "check", what="Spot", dc=12, who="Ana, Bo")
    files = (await guild.run("gm", "encounter story")).panel.files
    told = "A check (Spot), needing 12 or more: Ana rolled 10 (failed) and Bo rolled 12 (passed)."
    assert any(told in data.decode() for data in files.values())
