"""Commands in the bot's own words are mentions that can be tapped, and nothing else is."""

import ast
import re
from pathlib import Path

import discord
import pytest

import bot
from bot.app import sync_commands
from bot.delivery.api import registered_commands
from bot.delivery.command_mentions import mention_commands, remember_commands
from bot.text.lines import COMMAND_SLASH, Line, literal
from bot.views.posts import posts_of

LONGEST_ID = str(2**64 - 1)
REGISTERED = [
    {"type": 1, "id": LONGEST_ID, "name": "status", "options": [{"type": 3, "name": "page"}]},
    {"type": 1, "id": "2", "name": "d20", "options": [{"type": 1, "name": "sheet"}]},
    {"type": 3, "id": "3", "name": "mend"},
]


def sent(lines, registered=REGISTERED):
    client, messages = discord.Client(intents=discord.Intents.none()), [post.payload() for post in posts_of(lines)]
    remember_commands(client, registered)
    for message in messages:
        mention_commands(client, message)
    return [message["content"] for message in messages]


def mentioned(message):
    return re.findall(r"</([\w ]+):\d+>", message.markdown)


@pytest.mark.parametrize(
    ("hint", "expected"),
    [
        ("Use /status.", f"Use </status:{LONGEST_ID}>."),
        ("/status page:2 shows more", f"</status:{LONGEST_ID}> page:2 shows more"),
        ("(/d20 sheet ac:5)", "(</d20 sheet:2> ac:5)"),
        ("a /d20 command, or /d20", "a /d20 command, or /d20"),
        ("/statuses, /mend, /chatlog", "/statuses, /mend, /chatlog"),
        ("and/status, /status/log", "and/status, /status/log"),
        (f"Ask {literal('/status')}", "Ask /\u200bstatus"),
    ],
)
def test_only_a_full_command_is_mentioned(hint, expected):
    assert sent([Line(hint=hint)]) == [expected]


def test_each_bot_has_its_own_ids():
    first, second = (discord.Client(intents=discord.Intents.none()) for _ in range(2))
    remember_commands(first, REGISTERED)
    [post] = posts_of([Line(hint="See /d20 sheet.")])
    for client, expected in ((first, "See </d20 sheet:2>."), (second, "See /d20 sheet.")):
        mention_commands(client, message := post.payload())
        assert message["content"] == expected


@pytest.mark.parametrize("lines", [[Line(hint="/status")] * 400, [Line(hint="/status " * 400)]])
def test_pages_have_room_for_the_mentions(lines):
    pages = sent(lines)
    assert max(map(len, pages)) <= 2000
    assert "".join(pages).count(f"</status:{LONGEST_ID}>") == 400
    assert len(sent(lines, registered=[])) == len(pages)


def test_no_fixed_wording_names_a_command_outside_a_hint():
    misplaced = [
        (path.name, text.value)
        for path in Path(bot.__file__).parent.rglob("*.py")
        for call in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Line"
        for argument in (*call.args, *(each.value for each in call.keywords if each.arg != "hint"))
        for text in ast.walk(argument)
        if isinstance(text, ast.Constant) and COMMAND_SLASH.search(str(text.value).replace("/chatlog", ""))
    ]
    assert misplaced == []


async def test_a_refusal_has_the_id_that_discord_gave_before_and_after_a_restart(guild):
    ids = {each["name"]: each["id"] for each in await registered_commands(guild.env.bot)}
    for _ in range(2):
        refusal = (await guild.run("ana", "join")).panel
        assert refusal.markdown.endswith(f"Start one with </encounter start:{ids['encounter']}>.")
        await guild.restart()


async def test_a_process_without_shard_0_fetches_the_ids(guild, monkeypatch):
    remember_commands(guild.env.bot, [])
    with monkeypatch.context() as patch:
        patch.setattr(guild.env.bot, "shard_ids", [1])
        await sync_commands(guild.env.bot)
    assert mentioned((await guild.run("ana", "join")).panel) == ["encounter start"]


async def test_the_status_has_mentions(guild):
    await guild.run("gm", "encounter start")
    await guild.run("gm", "combatant add", name="Wolf")
    await guild.run("gm", "cue add", when="round 3", then="say It howls")
    assert mentioned((await guild.run("gm", "status")).panel) == ["cue list"]


async def test_every_command_in_the_help_can_be_tapped(guild):
    for topic in (await guild.complete("ana", "help", "topic")).values():
        for page in (await guild.run("ana", "help", topic=topic)).messages:
            assert not COMMAND_SLASH.search(page.markdown), topic


async def test_members_text_is_never_a_mention(guild):
    await guild.start(enemies=["Wolf /status"])
    before = len(guild.log)
    await guild.run("ana", "join", name="/status")
    refusal = (await guild.run("ana", "join")).panel
    await guild.run("gm", "preroll")
    await guild.run("gm", "emote", text="Try /status, or </status:1>.")
    await guild.press("gm", "Done")
    await guild.run("ana", "act", description="shouts /status")
    await guild.run("ana", "attack", target="the /status troll")
    await guild.run("ana", "status")
    assert "Try /status, or </status:1>." in [message.text for message in guild.log]
    assert not [message for message in guild.log[before:] if "status" in mentioned(message)]
    assert "You are already in this fight as /status." in refusal.text
    assert mentioned(refusal) == ["join"]


@pytest.mark.parametrize("run_without_ids", [None, "first", "second"])
async def test_a_post_is_recognised_after_a_restart_whether_or_not_the_ids_are_known(guild, run_without_ids):
    await guild.start("Ana", enemies=["Wolf"])
    await guild.run("gm", "preroll")
    if run_without_ids == "first":
        remember_commands(guild.env.bot, [])
    # The recap goes to the channel and not as a reply, so only its text identifies it. Its arrival is not stored.
    guild.dispatcher.store.note = lambda *_: None
    guild.fail("POST", "/interactions/*/callback", 400)
    guild.fail("POST", "/webhooks/*", 400)
    await guild.run("gm", "encounter end")
    guild.mend()
    if run_without_ids == "second":
        guild.fail("GET", "/applications/*/commands", 403)
    await guild.restart()
    [recap] = [message for message in guild.messages() if "/encounter export has the full log" in message.text]
    assert mentioned(recap) == ([] if run_without_ids == "first" else ["encounter export", "undo"])
    assert ("Start one with /encounter" in (await _refusal(guild)).markdown) == (run_without_ids == "second")


async def _refusal(guild):
    guild.channel = guild.add_channel("empty")
    return (await guild.run("ana", "join")).panel
