"""mode:post, the deadline on a card, and the reminder between rounds."""

import re

import discord
import pytest

from bot.demo.demo_fights import demo_fight
from bot.rules.core.settings import Mode
from bot.text.phrases import duration

HOUR = 3600
WOLF = {"name": "Wolf", "attacks": 0}


async def begun(guild, **settings):
    await guild.start("Ana", "Bo", enemies=[WOLF], **({"mode": "post"} | settings))
    return await guild.run("gm", "preroll", rolls="Ana=4, Bo=4")


async def timing(guild):
    settings = (await guild.export())["settings"]
    return settings["order"], settings["remind"], settings["skip"]


def hours_left(message):
    found = re.search(r"eadline <t:(\d+):R>", message.markdown)
    return found and round((int(found[1]) - discord.utils.snowflake_time(message.id).timestamp()) / HOUR)


@pytest.mark.parametrize("rules", ["preroll", "d20"])
async def test_the_mode_sets_the_order_and_timers_and_leaving_it_puts_them_back(guild, rules):
    await guild.run("gm", "encounter start", mode="post", rules=rules)
    assert await timing(guild) == ("free", 720, 1440)
    shown = (await guild.run("gm", "encounter set")).private
    assert "remind: 12 hours" in shown and "skip: 24 hours" in shown and "inutes" not in shown
    await guild.run("gm", "encounter set", mode="discord")
    assert await timing(guild) == ("roster", 0, 0)


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"order": "roll", "skip": 0}, ("roll", 720, 0)),
        ({"skip": 2880}, ("free", 720, 2880)),
        ({"skip": 360}, ("free", 180, 360)),
        ({"remind": 1440}, ("free", 1440, 2880)),
        ({"remind": 10080}, ("free", 10080, 0)),
    ],
)
async def test_options_given_with_the_mode_win(guild, given, expected):
    await guild.start(mode="post", **given)
    assert await timing(guild) == expected


async def test_other_modes_leave_a_tables_own_timers_alone(guild):
    await guild.start(order="free", remind=5)
    await guild.run("gm", "encounter set", mode="eso")
    assert await timing(guild) == ("free", 5, 0)
    await guild.run("gm", "encounter set", mode="post")
    settings = (await guild.export())["settings"]
    assert (settings["game_chat"], settings["advance"]) == (0, "done")


async def test_a_server_can_default_to_the_mode_and_a_fight_can_leave_it(guild):
    await guild.run("admin", "settings", mode="post")
    await guild.run("gm", "encounter start")
    assert await timing(guild) == ("free", 720, 1440)
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter start", mode="discord")
    assert await timing(guild) == ("roster", 0, 0)


@pytest.mark.parametrize(("options", "expected"), [({}, ("free", 720, 1440)), ({"mode": "eso"}, ("roster", 0, 0))])
async def test_a_saved_scene_remembers_the_mode(guild, options, expected):
    await guild.start("Ana", enemies=[WOLF], mode="post")
    await guild.run("gm", "party save", name="Den")
    await guild.run("gm", "encounter end")
    await guild.run("gm", "encounter start", party="Den", **options)
    assert await timing(guild) == expected


def test_the_demo_plays_its_usual_fights_by_post():
    for rules in ("preroll", "d20"):
        fight = demo_fight(rules, mode=Mode.POST)
        assert (fight.mode, fight.title) == (Mode.POST, demo_fight(rules).title)


async def test_after_round_1_the_mode_sets_only_the_timers_and_the_card_gets_its_deadline(guild):
    assert hours_left((await begun(guild, mode="discord")).card) is None
    seen = await guild.run("gm", "encounter set", mode="post")
    assert "Players keep their turn order" in seen.public and hours_left(seen.card) == 24
    assert await timing(guild) == ("roster", 720, 1440)


async def test_refusals_tell_times_in_hours_and_days(guild):
    await guild.start(mode="post")
    too_late = await guild.refused(guild.run("gm", "encounter set", skip=600))
    assert "after 10 hours" in too_late and "after 12 hours" in too_late
    assert "(7 days)" in await guild.refused(guild.run("gm", "encounter set", skip=10081))


async def test_the_deadline_holds_across_a_reminder_and_a_restart(guild):
    assert hours_left((await begun(guild)).card) == 24
    await guild.wait(6 * HOUR)
    await guild.restart()
    reminder = (await guild.wait(6 * HOUR + 5)).card
    assert "Still waiting after 12 hours" in reminder.text and hours_left(reminder) == 12
    assert hours_left((await guild.run("ana", "status")).panel) == 12
    assert "Moving on from Ana and Bo after 24 hours" in (await guild.wait(12 * HOUR)).public


async def test_a_hold_lifts_the_deadline_and_resuming_shows_the_new_one(guild):
    await begun(guild)
    await guild.wait(5 * HOUR)
    assert "deadline no longer counts" in (await guild.more("gm", "Hold")).public
    assert not (await guild.wait(30 * HOUR)).posts and hours_left(guild.board) is None
    assert hours_left((await guild.press("gm", "Resume")).card) == 24


async def test_a_changed_timer_and_its_undo_each_show_their_deadline(guild):
    await begun(guild)
    await guild.wait(5 * HOUR)
    assert hours_left((await guild.run("gm", "encounter set", skip=2880)).card) == 48
    assert hours_left((await guild.run("gm", "undo")).card) == 24
    lifted = (await guild.run("gm", "encounter set", skip=0)).card
    assert "Done" in lifted.buttons and hours_left(lifted) is None


async def test_an_undone_skip_gets_a_new_deadline(guild):
    await begun(guild)
    await guild.wait(24 * HOUR + 5)
    assert hours_left((await guild.run("gm", "undo")).card) == 24


async def test_a_finished_round_reminds_the_gm_once_and_its_buttons_last_for_weeks(guild):
    await begun(guild)
    await guild.press("ana", "Done")
    await guild.press("bo", "Done")
    await guild.restart()
    assert not (await guild.wait(11 * HOUR)).posts
    seen = await guild.wait(HOUR + 5)
    assert seen.pinged == {"gm"} and "Still waiting after 12 hours" in seen.card.text
    assert not (await guild.wait(21 * 24 * HOUR)).posts
    await guild.press("gm", "Next round")
    assert (await guild.export())["round"] == 2


async def test_nobody_is_reminded_before_round_1(guild):
    await guild.start("Ana", mode="post")
    assert not (await guild.wait(48 * HOUR)).posts


async def test_a_fight_by_post_is_not_counted_in_the_servers_pace(guild):
    await begun(guild)
    await guild.wait(24 * HOUR + 5)
    await guild.run("gm", "encounter end")
    assert (await guild.dispatcher.store.pace(guild.server.id)).turns == 0


@pytest.mark.parametrize(
    ("minutes", "words"),
    [
        (0.2, "under a minute"),
        (1, "1 minute"),
        (90, "1 hour 30 minutes"),
        (1440, "24 hours"),
        (2880, "2 days"),
        (4310, "3 days"),
        (4380, "3 days 1 hour"),
    ],
)
def test_a_length_of_time_is_told_in_its_largest_units(minutes, words):
    assert duration(60 * minutes) == words


async def test_a_late_joiner_is_told_the_deadline_and_is_not_taken_for_absent(guild):
    await begun(guild)
    await guild.wait(23 * HOUR)
    assert "This turn's deadline is" in (await guild.run("cy", "join", name="Cy")).public
    seen = await guild.wait(HOUR + 5)
    assert "Cy only joined during this turn." in seen.public
    marks = [label for post in seen.posts for label in post.buttons if label.startswith("GM: mark")]
    assert marks == ["GM: mark Ana away", "GM: mark Bo away"]
