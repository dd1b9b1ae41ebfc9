"""Lines for the GM to paste into a game."""

import re

from tests.cogs.scenes import skirmish


def lines(seen):
    return re.findall("```\n(.*)\n```", seen.private)


async def test_the_gm_gets_each_round_privately(guild):
    seen = await skirmish(guild, game_chat=350)
    assert lines(seen) == ["Round 1 | Wolf > Ana 17: hits for 1 | Ana 14: hit | Bo 5: miss | Cy 12: hit"]
    assert seen.panel.reader == "gm"
    assert "Only the GM" in await guild.refused(guild.press("ana", "Game chat"))


async def test_the_button_follows_a_guard_made_since(guild):
    await skirmish(guild, game_chat=350)
    await guild.press("gm", "Done")
    await guild.run("bo", "defend", target="Ana", how="point")
    assert lines(await guild.press("gm", "Game chat")) == [
        "Round 1 | Wolf > Bo 8: misses | Ana 14: hit | Bo 5: miss | Cy 12: hit"
    ]


async def test_when_a_player_starts_the_enemies_turn_the_gm_gets_a_direct_message(guild):
    await guild.run("gm", "encounter start", enemies="last")
    await guild.run("gm", "encounter set", game_chat=350)
    await guild.run("ana", "join", name="Ana")
    await guild.run("gm", "combatant add", name="Wolf")
    await guild.run("gm", "preroll", rolls="Ana=3, Wolf=17")
    seen = await guild.press("ana", "Done")
    assert lines(seen) == ["Wolf > Ana 17: hits for 1"]
    assert seen.panel.reader == "gm" and seen.panel.channel != guild.channel.id


async def test_no_line_is_too_long_or_cut_inside_an_entry(guild):
    knights = {"name": "Ser Aldric of the `Western` Reach", "side": "players", "count": 12}
    await guild.start(enemies=[knights, {"name": "Bloodfiend of the Hollow Crypts", "count": 12}], game_chat=60)
    pasted = lines(await guild.run("gm", "preroll"))
    assert max(map(len, pasted)) <= 60
    entries = [entry for line in pasted for entry in line.split(" | ")][1:]
    assert len(entries) == 24
    assert all(re.search(r"\d: (hit|miss|misses|critical hit|hits for \d)$", entry) for entry in entries)


async def test_nothing_is_sent_unless_it_is_set(guild):
    seen = await skirmish(guild)
    assert not seen.private and "Game chat" not in seen.card.buttons
