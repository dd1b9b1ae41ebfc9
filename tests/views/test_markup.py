"""Typed text never pings, links or formats."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.views.markup import CONTENT, Text, escape, paginate

NAMES = [
    "@everyone",
    "<@&1> <#2> <t:3:R>",
    "[a](https://x.org) [b](https://y.org)",
    "discord.gg/abc",
    "# big",
    "- item",
]
NAMES += ["**b** __u__ ~~s~~ ||x|| `c`", "> quote", "1. list", ":fire:", "tail\\", "-# small"]


def live(markdown):
    """What Discord would act on, but for the bot's own bold text and mentions of members and commands."""
    bare = re.sub(r"\*\*|<(?:@|/[\w ]+:)\d{15,}>", "", re.sub(r"\\.", "\0", markdown))
    return re.findall(r"[*_~|`\[\]<>]|@(?!\u200b)|://|\w\.[a-z]{2}|:\w+:|^\s*(?:[#-]|\d+\. )", bare, re.MULTILINE)


@pytest.mark.parametrize("name", NAMES)
def test_an_escaped_name_is_inert_and_reads_the_same(name):
    assert live(name.replace("**", "*")) or name == "tail\\"
    assert not live(escape(name))
    assert re.sub(r"\\(.)|\u200b", r"\1", escape(name)) == name


async def test_no_message_of_a_fight_lets_a_name_through(guild):
    await guild.run("gm", "encounter start", title=NAMES[2])
    await guild.run("gm", "combatant add", name="; ".join(NAMES[6:]), weak="*fire*", type="_ice_")
    for number, name in enumerate(NAMES[:6]):
        await guild.run(f"p{number}", "join", name=name, type="*fire*")
    await guild.run("gm", "party save", name=NAMES[2])
    await guild.run("gm", "party list")
    await guild.run("gm", "party export", name=NAMES[2])
    await guild.run("gm", "preroll", review=True)
    await guild.pick("gm", "Retarget", "1.")
    await guild.run("gm", "preroll")
    for number in range(6):
        await guild.press("gm", "Done")
        await guild.press(f"p{number}", "Act")
        await guild.run(f"p{number}", "attack", target=NAMES[6 + number])
        await guild.run(f"p{number}", "act", description=NAMES[number])
        await guild.run("gm", "undo")
        await guild.run(f"p{number}", "act", description=NAMES[number])
        await guild.run("gm", "combatant remove", name=NAMES[number] + "?")
    await guild.run("@everyone", "roll", dice="d6")
    await guild.run("gm", "encounter end")
    said = (message.markdown.replace("\n-# No need to wait", "") for message in guild.log)  # the bot's own small print
    assert [(markdown, found) for markdown in said if (found := live(markdown))] == []


@given(st.lists(st.text("a \\界🐺", min_size=1, max_size=30).map(lambda text: escape(text) * 150), max_size=4))
def test_pages_fit_and_drop_nothing(texts):
    pages = [page.markdown for page in paginate(map(Text, texts))]
    assert all(len(page) <= CONTENT[0] and len(page.encode()) <= CONTENT[1] for page in pages)
    assert "".join("".join(pages).split()) == "".join("".join(texts).split())
