"""/settings, /encounter set and /help."""

import discord

from bot.rules.core.settings import SETTINGS

HOUSE = {"health": 6, "points": 2, "hit": 12, "heal_min": 2, "crit": "double", "order": "roll", "enemies": "last"}
HOUSE |= {"advance": "action", "enemy_health": "words", "remind": 5, "skip": 9, "game_chat": 350}
HOUSE |= {"beat": 30, "emotes": "off", "sheets": "players", "mode": "wow", "duel": "on"}


async def test_every_server_default_is_shown_and_copied_into_a_new_fight(guild):
    assert set(HOUSE) == set(SETTINGS)
    await guild.run("admin", "settings", **HOUSE)
    await guild.restart()
    shown = (await guild.run("admin", "settings")).panel.text
    worded = HOUSE | {name: f"{HOUSE[name]} minutes" for name in ("remind", "skip")}
    assert all(f"{name}: {value} · " in shown for name, value in worded.items()) and "gm_role: anyone" in shown
    await guild.start()
    await guild.run("admin", "settings", hit=5)
    assert (await guild.export())["settings"] == HOUSE


async def test_a_fights_settings_are_announced_and_help_shows_them(guild):
    await guild.start()
    assert "hit: 12 · Lowest roll that hits" in (await guild.run("gm", "encounter set", **HOUSE)).public
    assert (await guild.export())["settings"] == HOUSE
    assert "skip: 9" in (await guild.run("ana", "encounter set")).panel.text
    assert "Only the GM" in await guild.refused(guild.run("ana", "encounter set", skip=0))
    shown = (await guild.run("ana", "help", topic="rules")).private
    assert "12 or more hits" in shown and "double damage" in shown and "House rules in force\nmode: wow" in shown


async def test_a_setting_out_of_range_is_refused_with_its_range(guild):
    await guild.start()
    assert "from 1 to 20, not 21" in await guild.refused(guild.run("gm", "encounter set", hit=21, remind=3))
    assert "from 40 to 1,900, or 0 for off" in await guild.refused(guild.run("admin", "settings", game_chat=5, hit=3))
    assert "hit: 10" in (await guild.run("admin", "settings")).private


async def test_settings_need_manage_server_even_if_the_command_is_opened_to_all(guild):
    guild.env.backend.find_command("settings", guild.server.id)["default_member_permissions"] = None
    assert "need the Manage Server" in await guild.refused(guild.run("ana", "settings", health=9))


async def test_gm_role_limits_who_starts_until_it_is_set_to_everyone(guild):
    role = guild.server.create_role("Storytellers", permissions=discord.Permissions.none())
    guild.member("teller", role)
    assert f"<@&{role.id}>" in (await guild.run("admin", "settings", gm_role=role)).private
    assert "GM role" in await guild.refused(guild.run("ana", "encounter start"))
    assert (await guild.run("teller", "encounter start")).posts
    await guild.run("teller", "encounter end")
    await guild.run("admin", "settings", gm_role=guild.server.default_role)
    assert (await guild.run("ana", "encounter start")).posts


async def test_help_is_one_private_message_and_every_topic_opens(guild):
    seen = await guild.run("ana", "help")
    assert "10 or more hits" in seen.panel.text and "House rules" not in seen.private and not seen.posts
    topics = await guild.complete("ana", "help", "topic")
    assert {"playing", "guarding", "healing", "settings", "gm"} <= set(topics)
    for topic in topics.values():
        assert (await guild.run("ana", "help", topic=topic)).private.lower().startswith(f"{topic}\n")
    assert "halves the roll" in (await guild.run("ana", "help", topic="Guard")).private
