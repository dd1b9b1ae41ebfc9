"""Spoilers and strike-through, in the channel and in the story."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.views.emotes import as_plain_text, pieces
from bot.views.markup import escape_prose
from bot.views.posts import Post
from bot.views.story.emote_markdown import paragraphs
from tests.support.sample_fights import anas_turn


def in_the_open(markdown):
    """What Discord shows before a spoiler is tapped."""
    return re.sub(r"\|\|.+?\|\|", "", re.sub(r"\\.", "?", markdown), flags=re.DOTALL)


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("a ||b|| ~~c~~", "a ||b|| ~~c~~"),
        ("||a\n\nb||", "||a\n\nb||"),
        ("a | b || c ~ d ~~", r"a \| b \|\| c \~ d \~\~"),
        (r"\||a|| \~~b~~", r"\|\|a\|\| \~\~b\~\~"),
        ("||`a` | <@1>||", "||\\`a\\` \\| \\<@\u200b1\\>||"),
    ],
)
def test_only_paired_marks_are_kept(typed, sent):
    assert escape_prose(typed) == sent


@pytest.mark.parametrize(
    "filler", ["密" * 3000, "密 " * 1800, "密" * 1990 + "\n\n", "密\\|~" * 900, "密" + "\\" * 3900]
)
@pytest.mark.parametrize("before", ["", "2 * 3 ", "a" * 79])
def test_a_spoiler_stays_hidden_in_every_part_of_a_long_emote(before, filler):
    embeds = pieces(f"{before}||~~{filler} ~~|| open {'x' * 40} ||密||")
    plain = [post.content for post in as_plain_text([Post(embed=each, author="Ana") for each in embeds])]
    assert max(map(len, embeds)) <= 4096 and max(map(len, plain)) <= 2000 and len(plain) > 1
    for parts in (embeds, plain):
        shown = "".join(map(in_the_open, parts))
        assert "密" not in shown and "|" not in shown and "open" in shown


@given(st.lists(st.sampled_from(["||", "|", "~~", "~", "*", "**", "\\", "\n", "\n\n", " ", "x"])).map("".join))
def test_the_story_nests_its_marks_and_hides_what_the_channel_hides(typed):
    shown = ""
    for paragraph in paragraphs(typed):
        opened = []
        for run in paragraph:
            if run.kind == "open":
                opened.append(run.tag)
            elif run.kind == "close":
                assert opened.pop() == run.tag
            elif "spoiler" not in opened:
                shown += run.text
        assert not opened
    assert shown.count("x") == in_the_open(escape_prose(typed)).count("x")


async def test_the_story_keeps_both_and_no_preview_shows_a_spoiler(guild):
    await anas_turn(guild)
    await guild.run("ana", "emote", text="She ~~runs~~ stays, ||*<b>dying*||.")
    files = (await guild.run("bo", "encounter story")).panel.files
    assert "She ~~runs~~ stays, ||*&lt;b&gt;dying*||." in files["story.md"].decode()
    page = files["story.html"].decode()
    assert re.search(
        r'<s>runs</s> stays, <label class="spoiler"><input [^>]+><span><em>&lt;b&gt;dying</em></span>', page
    )
    previews = [(await guild.more("gm", "Emotes")).panel, (await guild.pick("gm", "Pick an emote", "Ana")).panel]
    assert all("[spoiler]" in str(each) and "dying" not in str(each) for each in previews)
