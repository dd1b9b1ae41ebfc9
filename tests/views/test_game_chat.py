"""Lines for the GM to paste into a game. That every public event has one is a promise of every random fight."""

import re

import pytest

from tests.support.sample_fights import skirmish


def lines(seen):
    return re.findall("```\n(.*)\n```", seen.private)


def entries(seen):
    return [entry for line in lines(seen) for entry in line.split(" | ")]


async def test_the_gm_gets_each_round_privately(guild):
    seen = await skirmish(guild, game_chat=350)
    assert lines(seen) == [
        "Round 1: 10+ hits | #1 Wolf > Ana 17: hits for 1 | Your own rolls: | Ana 14: hit | Bo 5: miss | Cy 12: hit"
        " | Ana 3/4 | Up: the enemies | Next: Ana"
    ]
    assert seen.panel.reader == "gm"
    assert "Only the GM" in await guild.refused(guild.press("ana", "Game chat"))


async def test_a_turn_says_who_is_up_and_a_rounds_end_says_everyones_health_and_points(guild):
    await skirmish(guild, game_chat=350)
    assert entries(await guild.press("gm", "Done"))[-2:] == ["Up: Ana 3/4, 1 point, rolled 14: hit", "Next: Bo"]
    await guild.run("gm", "next", to="Cy")
    assert entries(await guild.run("gm", "next"))[-6:] == [
        "Round 1 is over",
        "Ana 3/4, 1 point",
        "Bo 4/4, 1 point",
        "Cy 4/4, 1 point",
        "Wolf 4/4",
        "Unused hits: Ana and Cy.",
    ]


async def test_what_players_and_timers_did_comes_once_with_the_gms_next_lines(guild):
    await skirmish(guild, game_chat=350, skip=5)
    await guild.press("gm", "Done")
    assert not lines(await guild.run("bo", "heal", target="Ana", how="point"))
    await guild.wait(310)
    await guild.restart()
    pasted = " | ".join(entries(await guild.run("gm", "combatant add", name="Bat")))
    assert re.search("Bo heals Ana.*Moving on from Ana.*Up: Bo.*Bat", pasted)
    assert "heals" not in " ".join(entries(await guild.run("gm", "combatant add", name="Rat")))


async def test_the_button_gives_the_round_so_far_and_health_as_it_stands(guild):
    await skirmish(guild, game_chat=350)
    await guild.press("gm", "Done")
    await guild.run("bo", "defend", target="Ana", how="point")
    await guild.run("gm", "combatant edit", name="Cy", health=0)
    round_, standing = lines(await guild.press("gm", "Game chat"))
    assert round_.startswith("Round 1: 10+ hits | #1 Wolf > Bo 8: misses | Your own rolls: | Ana 14: hit")
    assert "Bo defends Ana with a point (0 left)" in round_ and "Cy is down" in round_
    assert standing.startswith("As it stands | Ana 4/4, 1 point | Bo 4/4, 0 points | Cy 0/4")


async def test_the_button_ends_with_what_is_new_and_repeats_no_stale_advice(guild):
    await skirmish(guild, "Ana=14, Bo=15, Wolf=17>Ana", game_chat=350, health=1)
    await guild.run("gm", "combatant edit", name="Wolf", weak="silver")
    await guild.press("gm", "Done")
    await guild.run("bo", "heal", target="Ana", how="action")
    *whole, new = lines(await guild.press("gm", "Game chat"))
    assert new.startswith("Bo heals Ana") and "can still" not in " ".join(whole) and "weak to silver" in whole[-1]


async def test_an_assistant_at_their_own_character_leaves_the_lines_to_the_gm(guild):
    await skirmish(guild, game_chat=350)
    await guild.run("gm", "encounter assistant", user="ana")
    await guild.press("gm", "Done")
    assert not lines(await guild.pick("ana", "Attack", "Wolf")) and not lines(await guild.press("ana", "Done"))
    assert "Ana hits Wolf for 1 (rolled 14)" in entries(await guild.run("gm", "next"))


@pytest.mark.parametrize("enemies", ["first", "last", "mixed"])
async def test_every_roll_and_every_attack_has_its_entry(guild, enemies):
    await guild.start("Ana", "Bo", "Cy", "Di", enemies=[{"name": "Rat", "count": 3}], game_chat=255, health=9)
    await guild.run("gm", "encounter set", enemies=enemies)
    pasted = entries(await guild.run("gm", "preroll"))
    assert sum(bool(re.match(r"(#\d Rat \d > )?(Ana|Bo|Cy|Di) \d+: ", entry)) for entry in pasted) == 7
    pasted = entries(await guild.run("gm", "attack", as_="Rat 1", target="Ana, Bo, Cy", roll="15"))
    assert sum("Rat 1 > " in entry for entry in pasted) == 3


async def test_when_a_player_starts_the_enemies_turn_the_gm_gets_a_direct_message(guild):
    await guild.run("gm", "encounter start", enemies="last")
    await guild.run("gm", "encounter set", game_chat=350)
    await guild.run("ana", "join", name="Ana")
    await guild.run("gm", "combatant add", name="Wolf")
    await guild.run("gm", "preroll", rolls="Ana=3, Wolf=17")
    seen = await guild.press("ana", "Done")
    assert lines(seen) == ["#1 Wolf > Ana 17: hits for 1 | Ana 3/4 | Up: the enemies | Next: the end of the round"]
    assert seen.panel.reader == "gm" and seen.panel.channel != guild.channel.id


@pytest.mark.parametrize(("actor", "readers"), [("gm", ["gm"]), ("ivy", ["gm", "ivy"]), ("ana", ["gm"])])
async def test_the_gm_gets_a_cues_lines_whoever_set_it_off(guild, actor, readers):
    await skirmish(guild, game_chat=350)
    for assistant in ("ivy", "ana"):
        await guild.run("gm", "encounter assistant", user=assistant)
    await guild.run("gm", "cue add", when="Wolf at half", then="say It howls")
    await guild.run("gm", "damage", target="Wolf", amount="1")
    await guild.press("gm", "Done")
    seen = await guild.run(actor, "attack", target="Wolf")
    assert sorted(each.reader for each in seen.messages if each.reader and "It howls" in each.text) == readers


async def test_no_line_is_too_long_and_no_roll_is_cut_or_lost(guild):
    knights = {"name": "Ser Aldric of the `Western` Reach", "side": "players", "count": 12}
    await guild.start(enemies=[knights, {"name": "Bloodfiend of the Hollow Crypts", "count": 12}], game_chat=60)
    seen = await guild.run("gm", "preroll")
    assert max(map(len, lines(seen))) <= 60
    assert sum(bool(re.search(r"\d: (hit|miss|misses|critical hit|hits for \d)$", e)) for e in entries(seen)) == 24


async def test_a_d20_fight_has_its_lines_too(guild):
    await guild.start("Ana", enemies=[{"name": "Orc", "damage": "3d1"}], rules="d20", game_chat=350)
    await guild.run("gm", "preroll", rolls="players=2, enemies=9")
    pasted = entries(await guild.run("gm", "attack", target="Ana", roll="12"))
    assert pasted == ["Orc hits Ana for 3 (rolled 12)", "Ana 7/10", "Ana can still dodge or parry"]


async def test_an_unowned_character_pings_the_gm_who_acted_last_unless_they_brought_it_up(guild):
    await guild.start("Ana", enemies=[{"name": "Bo, Cy", "side": "players"}, {"name": "Wolf", "attacks": 0}])
    await guild.run("gm", "encounter assistant", user="ivy")
    await guild.run("ivy", "preroll", rolls="Ana=3, Bo=3, Cy=3")
    assert (await guild.press("ana", "Done")).pinged == {"ivy"}
    assert not (await guild.press("gm", "Done")).pinged
    assert (await guild.press("gm", "Done")).pinged == {"gm", "ivy"}


async def test_nothing_is_sent_unless_it_is_set(guild):
    seen = await skirmish(guild)
    assert not seen.private and "Game chat" not in seen.card.buttons
