"""Messages that version 1.0 posted, pressed on the database that it left. Change the code and never the two files.

In "arena" it is Cy's turn under the pre-roll rules, and in "crypt" Bo's under d20. Both have a drafted round and an
undo behind them. "yard" has not begun.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.guild import simulated

FROZEN = json.loads(Path(__file__).with_name("format1-buttons.json").read_text(encoding="utf-8"))
FIGHTS = [("arena", "cy"), ("crypt", "bo")]


@pytest.fixture
async def guild(tmp_path):
    shutil.copyfile(Path(__file__).with_name("format1-buttons.db"), tmp_path / "fight.db")
    async with simulated(tmp_path, ids=FROZEN["ids"]) as guild:
        await guild.wait(3600)  # so that no new interaction has the id of a stored one
        yield guild


async def old(guild, channel, name):
    """One of 1.0's messages in its channel: a message of today's, with the old controls in place of its own."""
    if guild.channel.name != channel:
        guild.channel = guild.add_channel(channel)
    return replace((await guild.run("gm", "roll", dice="d6")).card, rows=FROZEN[channel][name])


@pytest.mark.parametrize(("channel", "player"), FIGHTS)
async def test_done_ends_the_turn_once(guild, channel, player):
    card = await old(guild, channel, "card")
    assert "Round 1 is over" in (await guild.press(player, "Done", card)).public
    assert "earlier turn" in await guild.refused(guild.press(player, "Done", card))


@pytest.mark.parametrize("channel", ["arena", "crypt"])
async def test_an_earlier_turns_card_stays_dead(guild, channel):
    card = await old(guild, channel, "old card")
    assert "earlier turn" in await guild.refused(guild.press("gm", "Done", card))


@pytest.mark.parametrize(("channel", "told"), [("arena", "1. Lord → Ana 16"), ("crypt", "players 18")])
async def test_publish_rolls_the_drafts_dice(guild, channel, told):
    seen = await guild.press("gm", "Publish", await old(guild, channel, "draft"))
    assert told in seen.public and (await guild.export())["round"] == 2


async def test_a_drafted_attack_is_retargeted(guild):
    seen = await guild.pick("gm", "Retarget", "1.", on=await old(guild, "arena", "draft"))
    assert "rolled 16 at Ana" in seen.panel.text
    await guild.pick("gm", "Aim it", "Bo", on=await old(guild, "arena", "aiming"))
    assert "1. Lord → Bo 16" in (await guild.press("gm", "Publish")).public


@pytest.mark.parametrize(("channel", "player"), FIGHTS)
async def test_undo_walks_back_through_the_old_steps(guild, channel, player):
    await guild.press("gm", "Undo it", await old(guild, channel, "undo"))
    assert (await guild.export())["turn"] == {"arena": "Bo", "crypt": "Ana"}[channel]
    while (await guild.run("gm", "undo")).posts or (await guild.export())["combatants"]:
        pass
    assert "nothing to undo" in await guild.refused(guild.run("gm", "undo"))


@pytest.mark.parametrize(("channel", "player", "enemy"), [("arena", "cy", "Lord"), ("crypt", "bo", "Ogre")])
@pytest.mark.parametrize("message", ["card", "act"])
async def test_an_old_pick_attacks_or_redraws_its_menu(guild, channel, player, enemy, message):
    seen = await guild.pick(player, "Attack…", enemy, on=await old(guild, channel, message))
    if not seen.posts:
        seen = await guild.pick(player, "Attack…", enemy, on=seen.panel)
    assert enemy in seen.public


async def test_the_opening_card_joins_and_rolls(guild):
    card = await old(guild, "yard", "card")
    assert "bo joins" in (await guild.press("bo", "Join", card)).public
    assert "ana: back" in (await guild.press("ana", "Back", await old(guild, "yard", "away"))).public
    assert "Round 1" in (await guild.press("gm", "Roll round 1", card)).public


@pytest.mark.parametrize(
    ("channel", "name"), [(channel, name) for channel in ("arena", "crypt", "yard") for name in FROZEN[channel]]
)
async def test_every_old_button_is_still_understood(guild, channel, name):
    message = await old(guild, channel, name)
    for label in message.buttons:
        seen = await guild.press("gm", label, message)
        assert seen.messages or seen.form
        assert "no longer works" not in seen.private
