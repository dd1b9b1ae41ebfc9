"""The stand-in is as strict as the other tests need it to be."""

import pytest

from tests.support.standin.faults import Call, Refused
from tests.support.standin.rate_limits import Limits
from tests.support.standin.records import PRIVATE, Channel, Interaction
from tests.support.standin.rest import REPLY, THINK, Request, on_channel, on_interaction

HELLO = {"content": "<@1> <@2>", "allowed_mentions": {"parse": [], "users": [2]}}


@pytest.fixture
def interaction():
    return Interaction({"id": "1", "type": 2, "member": {"user": {"id": "3"}}}, Channel(1, 1))


def answer(interaction, type, data, waited=0.0):
    on_interaction(Request(Call.ANSWER, {}, {"type": type, "data": data}, waited), interaction)


@pytest.mark.parametrize(("flags", "pings"), [(0, [2]), (PRIVATE, [])])
def test_only_allowed_mentions_in_a_public_reply_ping(interaction, flags, pings):
    answer(interaction, REPLY, HELLO | {"flags": flags})
    assert interaction.original.pings == pings


def test_the_first_follow_up_after_thinking_does_not_ping(interaction):
    answer(interaction, THINK, {})
    for _ in range(2):
        on_interaction(Request(Call.FOLLOW_UP, {}, HELLO), interaction)
    assert [message.pings for message in interaction.channel.public] == [[], [2]]


def test_an_answer_after_three_seconds_is_refused(interaction):
    with pytest.raises(Refused, match="10062"):
        answer(interaction, REPLY, HELLO, waited=3.01)


def test_only_a_repeated_nonce_is_posted_once():
    channel = Channel(1, 1)
    for nonce in ("a", "a", "b"):
        on_channel(Request(Call.POST, {}, HELLO | {"nonce": nonce, "enforce_nonce": True}), channel)
    assert len(channel.public) == 2


def test_the_headers_count_down_to_the_rate_limit():
    limits, left = Limits(pace=0.01), []
    for _ in range(5):
        limits.admit(Call.POST, 1)
        left.append(limits.headers(Call.POST, 1)["X-RateLimit-Remaining"])
    assert left == ["4", "3", "2", "1", "0"] and float(limits.headers(Call.POST, 1)["X-RateLimit-Reset-After"]) > 0
    limits.admit(Call.POST, 2)
    with pytest.raises(Refused, match="429"):
        limits.admit(Call.POST, 1)
