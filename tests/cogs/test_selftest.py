"""/selftest in the simulator that the demo uses: who may run it, and that it touches no fight."""

import logging

import msgspec

from bot.rules.core import limits
from bot.selftest import samples
from bot.service.steps import Caller
from bot.views.markup import CONTENT, EMBED
from tests.support.screen import BUTTON


def stored(guild):
    return [each for each in guild.env.backend.messages[guild.channel.id].values() if not each.is_ephemeral]


async def test_all_passes_but_the_nonce_which_the_simulator_ignores(guild):
    seen = await guild.run("admin", "selftest")
    started, summary, file = seen.messages
    assert all(message.reader == "admin" for message in seen.messages) and "up to a minute" in started.text
    assert "18 of 19 checks passed" in summary.text and "⚠️ No double posts" in summary.text
    assert list(file.files) == ["selftest.txt"]
    assert stored(guild) == []
    assert await guild.dispatcher.fights.latest(guild.channel.id) is None


async def test_only_a_manager_may_run_it_even_if_the_server_offers_it_to_all(guild):
    for command in guild.env.backend.commands[None].values():
        command["default_member_permissions"] = None
    assert "Manage Server" in await guild.refused(guild.run("ana", "selftest"))


async def test_it_is_refused_during_a_fight_and_afterwards_leaves_the_fights_messages(guild):
    await guild.start("Ana")
    assert "spare channel" in await guild.refused(guild.run("admin", "selftest"))
    await guild.run("gm", "encounter end")
    before = stored(guild)
    assert "checks passed" in (await guild.run("admin", "selftest")).private
    assert stored(guild) == before


async def test_a_server_runs_one_at_a_time(guild):
    async def elsewhere():
        guild.channel = other
        await guild.run("admin", "selftest")

    other = guild.add_channel("spare")
    both = (await guild.together(guild.run("admin", "selftest"), elsewhere())).private
    assert both.count("checks passed") == both.count("already running") == 1
    assert "checks passed" in (await guild.run("admin", "selftest")).private


async def test_the_buttons_of_a_sample_that_stays_change_no_later_fight(guild):
    guild.fail("DELETE", "/channels/*/messages/*", 403, 50013)
    left = [message for message in (await guild.run("admin", "selftest")).messages if message.rows]
    guild.mend()
    await guild.start("Admin", enemies=["Wolf"])
    await guild.run("gm", "preroll")
    await guild.press("gm", "Done")
    card, board = left
    for message in (card, board):
        for button in message.controls(BUTTON):
            assert "earlier fight" in await guild.refused(guild.press("admin", button["label"], message))
    [title] = card.menus
    assert "earlier fight" in await guild.refused(guild.pick("admin", title, "", on=card))


async def test_requests_outside_the_channel_fail_by_themselves(guild):
    guild.fail("GET", "/applications/*/commands", 503)
    guild.fail("GET", "/guilds/*/members/*", 404, 10004)
    guild.fail("POST", "/users/@me/channels", 503)
    _, summary, _ = (await guild.run("admin", "selftest")).messages
    failed = [line for line in summary.text.splitlines() if line.startswith("❌")]
    assert failed == ["❌ Slash commands", "❌ Looking up a member", "❌ Direct message"]
    assert "invite link" in summary.text and summary.text.count("Discord itself") == 1


async def test_a_check_that_crashes_is_reported_without_its_message_and_the_posts_are_deleted(guild, monkeypatch):
    def broken(*_):
        raise ValueError("C:/Users/Ana/preroll")

    guild.tolerated = logging.ERROR
    monkeypatch.setattr(samples, "largest", broken)
    _, summary, file = (await guild.run("admin", "selftest")).messages
    assert "❌ Largest board" in summary.text and "✅ Direct message" in summary.text
    assert b"ValueError" in file.files["selftest.txt"] and b"Users" not in file.files["selftest.txt"]
    assert stored(guild) == []


def test_the_samples_are_as_large_as_the_views_allow_and_ping_nobody_but_the_caller():
    largest = samples.largest(Caller(1, 2, 7 * 10**17, "Ana", 14 * 10**17), "https://example.org/portrait.png")
    assert len(largest.card.content) > 0.9 * CONTENT[0] and len(msgspec.json.encode(largest.card.payload())) > 6500
    assert len(largest.board.embed.encode()) > 0.95 * EMBED[1]
    assert sum(len(part.embed) for part in largest.emote) > 0.99 * limits.EMOTE and largest.emote[0].icon
    assert {member for post in (largest.card, largest.board, *largest.emote) for member in post.pings} <= {7 * 10**17}
