"""A database as version 2.0 wrote it, and the exports that it gave. Change the code and never the two files.

In "arena" it is Bo's turn under a rulebook, with a scene, effects and Cy's plan. "crypt" is a d20 fight in which a
sweep has met a shield. The fight in "yard" is over. The server has a rulebook, two parties and two characters.
"""

import json
import shutil
from pathlib import Path

import pytest

from tests.support.guild import simulated

FROZEN = json.loads(Path(__file__).with_name("format2.json").read_text(encoding="utf-8"))


@pytest.fixture
async def guild(tmp_path):
    shutil.copyfile(Path(__file__).with_name("format2.db"), tmp_path / "fight.db")
    async with simulated(tmp_path, ids=FROZEN["ids"]) as guild:
        await guild.wait(3600)  # so that no new interaction has the id of a stored one
        yield guild


def go_to(guild, channel):
    if guild.channel.name != channel:
        guild.channel = guild.add_channel(channel)


def as_far_as(known, found):
    """What was found, without the keys that later versions may add."""
    if isinstance(known, dict):
        return {key: as_far_as(value, found[key]) for key, value in known.items()}
    return [as_far_as(*pair) for pair in zip(known, found, strict=True)] if isinstance(known, list) else found


@pytest.mark.parametrize("channel", FROZEN["exports"])
async def test_every_step_opens_and_the_export_is_what_it_was(guild, channel):
    go_to(guild, channel)
    files, known = (await guild.run("gm", "encounter export")).panel.files, FROZEN["exports"][channel]
    assert as_far_as(known, json.loads(files["encounter.json"])) == known
    assert "Rolled round 1" in files["log.txt"].decode()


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


async def test_its_story_has_its_emotes(guild):
    files = (await guild.run("ana", "encounter story")).panel.files
    assert all("calls the wind" in file.decode() and "Mist rises" in file.decode() for file in files.values())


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
