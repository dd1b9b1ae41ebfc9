"""The pinned board."""

import logging

import discord
import pytest

from tests.support.guild import simulated
from tests.support.sample_fights import anas_turn, skirmish

EDITS, PINS = "/channels/*/messages/*", "/channels/*/pins/*"


def pinned(guild):
    return [message.id for message in guild.channel.pinned_messages()]


def requests(guild, method):
    board = f"/{guild.board.id}"
    return sum(each.method == method and each.path.endswith(board) for each in guild.env.http_requests)


async def test_one_pinned_board_follows_the_fight(guild):
    await anas_turn(guild)
    await guild.restart()
    await guild.pick("ana", "Attack", "Wolf")
    assert guild.board.text.splitlines() == [
        "⚔️ Round 1: Ana is up",
        "",
        "Players · 3 of 3 standing",
        "▶️ Ana ♥♥♥♡ · 🛡️1 · 🎲14 used",
        "Bo ♥♥♥♥ · 🛡️1 · 🎲5",
        "Cy ♥♥♥♥ · 🛡️1 · 🎲12",
        "",
        "Enemies · 1 of 1 standing",
        "Wolf ♥♥♥♡",
        "",
        "Open attacks",
        "🩸 1. Wolf → Ana 17 (set by the GM): hits for 1",
    ]
    assert pinned(guild) == [message.id for message in guild.messages() if message.is_embed] == [guild.board.id]
    assert requests(guild, "PUT") == 1
    assert (await guild.press("bo", "React", guild.board)).panel.text.startswith("React as Bo")


async def test_it_is_unpinned_at_the_end_and_pinned_again_by_an_undo(guild):
    await skirmish(guild)
    await guild.run("gm", "encounter end")
    assert guild.board.text.startswith("⚔️ The fight is over") and not guild.board.buttons and not pinned(guild)
    await guild.run("gm", "undo")
    assert pinned(guild) == [guild.board.id] and guild.board.buttons == [
        "Join",
        "Plan",
        "Act",
        "React",
        "Status",
        "Hold",
    ]


async def test_edits_are_gathered_and_a_shutdown_loses_none(tmp_path):
    async with simulated(tmp_path, board_delay=30) as guild:
        await skirmish(guild)
        assert "Nobody has joined yet." in guild.board.text
        await guild.wait(30)
        assert "Round 1: the enemies are up" in guild.board.text and requests(guild, "PATCH") == 1
        await guild.press("gm", "Done")
        await guild.restart()
        assert "Ana is up" in guild.board.text and requests(guild, "PATCH") == 2


async def test_a_deleted_board_comes_back(guild):
    await skirmish(guild)
    guild.env.backend.delete_message(guild.channel.id, guild.board.id)
    await guild.press("gm", "Done")
    assert "Ana is up" in guild.board.text and pinned(guild) == [guild.board.id]


async def test_denied_pins_and_edits_are_not_tried_again_and_again(guild):
    guild.fail("PUT", PINS, 403, 50013)
    await skirmish(guild)
    guild.fail("PATCH", EDITS, 403, 50013)
    edits = requests(guild, "PATCH")
    for who, follower in [("gm", "ana"), ("ana", "bo"), ("bo", "cy")]:
        assert follower in (await guild.press(who, "Done")).pinged
    assert (pinned(guild), requests(guild, "PUT"), requests(guild, "PATCH")) == ([], 1, edits + 1)
    guild.mend()
    await guild.wait(301)
    await guild.press("cy", "Done")
    assert "Round 1 is over" in guild.board.text


async def test_a_failed_edit_is_tried_again(guild):
    await skirmish(guild)
    guild.fail("PATCH", EDITS, 503, times=1)
    await guild.press("gm", "Done")
    await guild.wait(7)
    assert "Ana is up" in guild.board.text


async def test_later_pages_open_privately(guild):
    await guild.start(enemies=[{"name": "Bloodfiend of the Hollow Crypts", "count": 120}])
    first = guild.board
    second = (await guild.press("ana", "Page 2", first)).panel
    assert second.text.startswith("⚔️ Getting ready") and "Crypts 120 " in second.text and guild.board == first


@pytest.mark.parametrize(
    ("denied", "named"),
    [
        ({}, None),
        ({"pin_messages": False}, "I lack Pin Messages here."),
        ({"send_messages": False, "embed_links": False}, "I lack Send Messages"),
    ],
)
async def test_the_gm_is_told_at_the_start_which_permission_is_missing(guild, denied, named):
    guild.tolerated = logging.WARNING
    overwrites = {guild.env.bot.user: discord.PermissionOverwrite(**denied)}
    guild.channel = guild.server.create_text_channel("cellar", overwrites=overwrites)
    seen = await guild.run("gm", "encounter start")
    assert named in seen.private if named else not seen.private
    assert "Ana joins" in (await guild.press("Ana", "Join")).public
