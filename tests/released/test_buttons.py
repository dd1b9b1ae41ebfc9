"""Messages that versions 1.0 and 2.0 posted, pressed on the databases that they left. Never change those files.

In "arena" it is Cy's turn under the pre-roll rules, and in "crypt" Bo's under d20. Both have a drafted round.
"yard", which only 1.0 has, has not begun.
"""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from tests.support.guild import simulated

FOLDER = Path(__file__).parent
FROZEN = {n: json.loads((FOLDER / f"format{n}-buttons.json").read_text(encoding="utf-8")) for n in (1, 2)}
FIGHTS = [("arena", "cy"), ("crypt", "bo")]
MESSAGES = [
    (n, channel, name) for n in FROZEN for channel in FROZEN[n] if channel != "ids" for name in FROZEN[n][channel]
]


@pytest.fixture(params=FROZEN)
def release(request):
    return request.param


@pytest.fixture
async def guild(tmp_path, release):
    shutil.copyfile(FOLDER / f"format{release}-buttons.db", tmp_path / "fight.db")
    async with simulated(tmp_path, ids=FROZEN[release]["ids"]) as guild:
        await guild.wait(3600)  # so that no new interaction has the id of a stored one
        yield guild


@pytest.fixture
def old(guild, release):
    async def message(channel, name):
        """Return a new message in the channel, with an old message's controls in place of its own."""
        if guild.channel.name != channel:
            guild.channel = guild.add_channel(channel)
        return replace((await guild.run("gm", "roll", dice="d6")).card, rows=FROZEN[release][channel][name])

    return message


@pytest.mark.parametrize(("channel", "player"), FIGHTS)
async def test_done_ends_the_turn_once(guild, old, channel, player):
    card = await old(channel, "card")
    assert "Round 1 is over" in (await guild.press(player, "Done", card)).public
    assert "earlier turn" in await guild.refused(guild.press(player, "Done", card))


@pytest.mark.parametrize("channel", ["arena", "crypt"])
async def test_an_earlier_turns_card_stays_dead(guild, old, channel):
    card = await old(channel, "old card")
    assert "earlier turn" in await guild.refused(guild.press("gm", "Done", card))


@pytest.mark.parametrize(("channel", "rolls"), [("arena", "1. Lord → Ana 16"), ("crypt", "players 18")])
async def test_publish_rolls_the_drafts_dice(guild, old, channel, rolls):
    seen = await guild.press("gm", "Publish", await old(channel, "draft"))
    assert rolls in seen.public and (await guild.export())["round"] == 2


async def test_a_control_that_is_no_longer_known_gives_a_private_card_that_works(guild, old):
    seen = await guild.pick("cy", "Aim it", "Bo", on=await old("arena", "aiming"))
    assert not seen.posts and "no longer works" in seen.private
    assert "Round 1 is over" in (await guild.press("cy", "Done", seen.panel)).public


@pytest.mark.parametrize("release", [1])
@pytest.mark.parametrize("channel", ["arena", "crypt"])
async def test_undo_walks_back_through_the_old_steps(guild, old, channel):
    await guild.press("gm", "Undo it", await old(channel, "undo"))
    assert (await guild.export())["turn"] == {"arena": "Bo", "crypt": "Ana"}[channel]
    while (await guild.run("gm", "undo")).posts or (await guild.export())["combatants"]:
        pass
    assert "nothing to undo" in await guild.refused(guild.run("gm", "undo"))


@pytest.mark.parametrize(("channel", "player", "enemy"), [("arena", "cy", "Lord"), ("crypt", "bo", "Ogre")])
@pytest.mark.parametrize("message", ["card", "act"])
async def test_an_old_pick_attacks_or_redraws_its_menu(guild, old, channel, player, enemy, message):
    seen = await guild.pick(player, "Attack…", enemy, on=await old(channel, message))
    if not seen.posts:
        seen = await guild.pick(player, "Attack…", enemy, on=seen.panel)
    assert enemy in seen.public


@pytest.mark.parametrize("release", [1])
async def test_the_opening_card_joins_and_rolls(guild, old):
    card = await old("yard", "card")
    assert "bo joins" in (await guild.press("bo", "Join", card)).public
    assert "ana: back" in (await guild.press("ana", "Back", await old("yard", "away"))).public
    assert "Round 1" in (await guild.press("gm", "Roll round 1", card)).public


@pytest.mark.parametrize(("release", "channel", "name"), MESSAGES)
async def test_every_old_control_works_or_gives_a_fresh_card(guild, old, channel, name):
    message = await old(channel, name)
    uses = [guild.pick("gm", title, "", on=message) for title in message.menus]
    for use in [*uses, *(guild.press("gm", label, message) for label in message.buttons)]:
        seen = await use
        assert seen.messages or seen.form
        if "no longer works" in seen.private:
            assert not seen.posts and "Status" in seen.panel.buttons
