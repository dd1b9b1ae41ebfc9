"""The crash test's check of a channel counts result lines, however they are divided into messages."""

import pytest

from benchmarks.crash_transcript import CheckFailed, Result, Transcript
from tests.support.standin.records import PRIVATE, Channel

EXPECTED = [Result("Bout 1 ·"), Result("Ana joins", True), Result("Bo joins", True), Result("Round 1"), Result("is up")]
BOARD = {"embeds": [{"description": "**Bout 1** · Round 1"}]}


def transcript_of(*posts):
    channel = Channel(1, 1)
    for post in ("**Bout 1** · pre-roll", *posts):
        channel.create({"content": post} if isinstance(post, str) else post)
    return Transcript(channel, list(EXPECTED))


@pytest.mark.parametrize(
    "posts",
    [
        ["**Ana** joins", "Bo joins", "Round 1\nother words", BOARD, "Ana is up"],
        ["⏳ Catching up…", "Ana joins\nBo joins\nRound 1\nAna is up"],
        ["Bo joins", "Ana joins", {"content": "Ana joins", "flags": PRIVATE}, "Round 1", "Ana is up"],
    ],
)
def test_results_may_share_a_message_and_joins_may_change_places(posts):
    assert transcript_of(*posts).missing() == []


@pytest.mark.parametrize(
    ("posts", "problem"),
    [
        (["Ana joins", "Ana joins"], "'Ana joins' was posted twice"),
        (["Ana joins", "Ana joins\nBo joins"], "'Ana joins' was posted twice"),
        (["Ana joins\nBo joins", "Round 1", "Ana is up", "Bo joins"], "'Bo joins' was posted twice"),
        ([BOARD, BOARD], "Board 1 was posted twice"),
        (["Ana joins", "Round 1"], "'Round 1' came when 'Bo joins' was due"),
        (["Ana joins\nBo joins", "Ana is up\nRound 1"], "'Ana is up' came when 'Round 1' was due"),
        (["Ana joins\nPlanned1x"], "'Planned1x' came when 'Bo joins' was due"),
        (["Saved."], "'Saved.' came when 'Ana joins' was due"),
    ],
)
def test_anything_doubled_skipped_or_out_of_place_fails(posts, problem):
    with pytest.raises(CheckFailed, match=problem):
        transcript_of(*posts).missing()


def test_an_edit_can_add_a_result_and_lose_it_again():
    transcript = transcript_of("Ana joins\nBo joins", "Round 1")
    last = transcript.channel.public[-1]
    last.edit({"content": "Round 1\n\nAna is up"})
    assert transcript.missing() == []
    last.edit({"content": "Round 1"})
    assert transcript.missing() == [Result("is up")]


def test_a_result_of_an_ended_fight_still_counts_as_doubled():
    transcript = transcript_of("Ana joins\nBo joins\nRound 1", "Ana is up", "Bout 2 · pre-roll")
    transcript.expected += [Result("Bout 2 ·"), Result("Cy joins")]
    transcript.forget_ended_fights()
    assert transcript.missing() == [Result("Cy joins")]
    transcript.channel.create({"content": "Cy joins\nAna joins"})
    with pytest.raises(CheckFailed, match="'Ana joins' was posted twice"):
        transcript.missing()
