"""A database that version 2.0 wrote, and the exports that it gave. Change the code and never the two files.

- "arena": Bo's turn in round 1 under a rulebook, with a scene, effects and Cy's plan.
- "marsh": Cy's turn in round 2 under that rulebook. The round has a shield, a fumble, a late ward and Defend, one
  readied point that fired and one that waits, an amendment, an added attack, a joiner, a removal, an edit, a fired
  and a waiting cue, and two plans.
- "bridge": Bo's turn in round 2 under Terath's rules with enemies last, after an early Defend.
- "crypt": a d20 fight with effects, a charge, a sweep that met a shield, and hits that can be dodged.
- "yard": an ended fight.

The server also has two parties and two saved characters. Each of the JSON's "continuations" lists further commands,
with what each changed in version 2.0's export.
"""

import json
import shutil
from itertools import takewhile
from pathlib import Path

import pytest

from tests.service.test_privacy import found as stored_words
from tests.support.guild import simulated

FROZEN = json.loads(Path(__file__).with_name("format2.json").read_text(encoding="utf-8"))
PLAYERS = ("ana", "bo", "cy", "di", "ed", "fay")
EMOTES = {
    "arena": ["Mist rises", "The hag shrieks.", "calls the wind"],
    "marsh": ["Ana wades in.", "The marsh heaves.", "Ana slips in the mud.", "Bo swings low.", "The troll roars"],
    "bridge": ["Ana holds the bridge."],
    "crypt": ["Ana hits Ghoul"],
    "yard": ["is over"],
}


@pytest.fixture
async def guild(tmp_path):
    shutil.copyfile(Path(__file__).with_name("format2.db"), tmp_path / "fight.db")
    async with simulated(tmp_path, ids=FROZEN["ids"]) as guild:
        guild.channels = {name: guild.add_channel(name) for name in FROZEN["exports"] if name != "arena"}
        guild.channels["arena"] = guild.channel
        await guild.wait(3600)  # so that no new interaction has the id of a stored one
        yield guild


def go_to(guild, channel):
    guild.channel = guild.channels[channel]


def flattened(value, path=""):
    """Return each value of an export by its path, such as "/combatants/0/health", and each list's length."""
    if not isinstance(value, dict | list):
        return {path: value}
    found, items = ({}, value.items()) if isinstance(value, dict) else ({path: len(value)}, enumerate(value))
    for key, item in items:
        found |= flattened(item, f"{path}/{key}")
    return found


def restricted_to(known, export):
    """Return the export's values at the known paths, since later versions may add keys."""
    return {path: value for path, value in flattened(export).items() if path in known}


async def play(guild, channel, steps):
    """Play a continuation, and yield each step with the flattened export that version 2.0 gave after it."""
    go_to(guild, channel)
    for player in PLAYERS:
        guild.member(player)  # the emote of someone who has left the server is not posted
    known = flattened(FROZEN["exports"][channel])
    for step in steps:
        if step["command"] == "wait":
            await guild.wait(**step["options"])
        else:
            await guild.run(step["who"], step["command"], **step["options"])
        known = {path: value for path, value in known.items() if path not in step["removed"]} | step["changed"]
        yield step, known


@pytest.mark.parametrize("channel", FROZEN["exports"])
async def test_every_step_opens_and_the_export_is_what_it_was(guild, channel):
    go_to(guild, channel)
    files, known = (await guild.run("gm", "encounter export")).panel.files, flattened(FROZEN["exports"][channel])
    assert restricted_to(known, json.loads(files["encounter.json"])) == known
    assert "Rolled round 1" in files["log.txt"].decode()


@pytest.mark.parametrize("name", FROZEN["continuations"])
async def test_further_commands_give_the_exports_that_version_2_gave(guild, name):
    async for step, known in play(guild, **FROZEN["continuations"][name]):
        assert restricted_to(known, await guild.export()) == known, (step["command"], step["options"])


async def test_the_rulebook_the_cue_and_the_plan_play_on(guild):
    guild.member("cy")  # the emote of someone who has left the server is not posted
    said = (await guild.run("bo", "attack", target="Hag")).public
    assert "Hag takes 1" in said and "The water boils" in said and "Toad 1 appears" in said
    await guild.run("bo", "next")
    said = (await guild.wait(60)).public
    assert "Cy strikes a spark." in said and "Cy advances Beacon" in said


async def test_its_round_can_be_amended_and_undone_to_the_start(guild):
    await guild.run("gm", "amend", attack=1, cancel=True)
    ana = await guild.combatant("Ana")
    assert (ana["health"], ana["max_health"], ana["effects"]) == (11, 11, [])
    while "nothing to undo" not in (await guild.run("gm", "undo")).private:
        pass
    assert (await guild.export())["combatants"] == []


@pytest.mark.parametrize("channel", EMOTES)
async def test_the_story_has_the_emotes_in_order_and_no_waiting_plan_or_cue(guild, channel):
    go_to(guild, channel)
    files = (await guild.run("bo", "encounter story")).panel.files
    assert set(files) == {"story.md", "story.html"}
    for text in map(bytes.decode, files.values()):
        positions = [text.index(words) for words in EMOTES[channel]]
        assert positions == sorted(positions)
        assert not any(secret in text for secret in ("strikes a spark", "stamps on the leech", "The pool drains"))


@pytest.mark.parametrize("name", ["amendments", "plans and the next round"])
async def test_erasing_a_member_removes_their_words_and_changes_no_result(guild, tmp_path, name):
    url, traces = f"sqlite:///{tmp_path / 'fight.db'}", [FROZEN["ids"]["fay"], "Fay"]
    assert await stored_words(url, *traces) == traces
    await guild.run("fay", "privacy", erase=True)
    assert "is erased" in (await guild.press("fay", "Erase for good")).private
    assert await stored_words(url, *traces) == []
    continuation = FROZEN["continuations"][name]
    steps = takewhile(lambda step: step["who"] != "fay", continuation["steps"])
    async for _, known in play(guild, continuation["channel"], steps):
        health = {path: value for path, value in known.items() if path.endswith("/health")}
        assert restricted_to(health, await guild.export()) == health


async def test_every_fight_opens_after_a_member_of_most_of_them_is_erased(guild, tmp_path):
    await guild.run("ana", "privacy", erase=True)
    assert "is erased" in (await guild.press("ana", "Erase for good")).private
    traces = FROZEN["ids"]["ana"], "calls the wind", "wades in", "holds the bridge", "ana.png"
    assert await stored_words(f"sqlite:///{tmp_path / 'fight.db'}", *traces) == []
    for channel, export in FROZEN["exports"].items():
        go_to(guild, channel)
        found = await guild.export()
        assert [each["health"] for each in found["combatants"]] == [each["health"] for each in export["combatants"]]
        assert (await guild.run("gm", "encounter story")).panel.files


async def test_a_dodge_gives_back_the_shield(guild):
    go_to(guild, "crypt")
    await guild.run("gm", "d20 react", how="dodge", as_="Bo", roll="19")
    bo = await guild.combatant("Bo")
    assert (bo["health"], bo["effects"]) == (10, ["Aegis"])


async def test_the_servers_rulebook_scene_and_characters_start_a_new_fight(guild):
    go_to(guild, "yard")
    await guild.run("gm", "encounter start", party="The Fen")
    await guild.run("gm", "party load", name="Wounded")
    await guild.press("ana", "Join")
    await guild.press("gm", "Accept")
    state = await guild.export()
    found = {each["name"]: (each["health"], each["effects"]) for each in state["combatants"]}
    assert (state["rulebook"], state["goals"][0]["name"]) == ("Fen Rules", "Beacon")
    assert (found["Hag"], found["Bo"], found["Ana"]) == ((10, ["Bark"]), (3, ["Limp"]), (11, []))
    assert "Mist rises" in (await guild.run("gm", "preroll")).public
    assert "stats gust=3" in (await guild.run("ana", "character show")).private
