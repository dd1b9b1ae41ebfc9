"""Erasing a member from version 1.0's database."""

import json
import shutil
import zlib
from pathlib import Path

import pytest
from msgspec import structs

from bot.host import maintenance
from bot.rules.core.events import plain_text
from bot.service.privacy.erasing import Privacy
from bot.service.privacy.scrub import Renaming, Scrub
from bot.storage.codec import decode_old_report
from bot.storage.format1 import LineContext
from bot.storage.urls import parse_url
from bot.views.privacy import files
from tests.service.test_privacy import found
from tests.support.databases import sql
from tests.support.service_harness import ANA, BO, CHANNEL, GM, GUILD, opened

FIRST_FIGHT = "SELECT min(id) FROM encounters"


@pytest.fixture
def database_url(tmp_path):
    copy = shutil.copyfile(Path(__file__).with_name("format1.db"), tmp_path / "preroll.db")
    return f"sqlite:///{copy.as_posix()}"


@pytest.mark.parametrize(("member", "names"), [(ANA, ["Ash"]), (BO, ["Bryn"]), (GM, ["Mira"])])
async def test_the_host_erases_one_member_and_every_fight_still_reads(database_url, member, names):
    async with opened(database_url):
        assert await found(database_url, member, *names) == [member, *names]
    assert "encounters: 3" in await maintenance.erase(parse_url(database_url), GUILD, member=member)
    assert await found(database_url, member, *names) == []
    assert "Nothing is stored" in await maintenance.erase(parse_url(database_url), GUILD, member=member)
    async with opened(database_url) as venue:
        logs = [await venue.log(channel) for channel in range(CHANNEL, CHANNEL + 3)]
        assert "Zoë heals themself." in logs[0] and "Wolf is defeated." in logs[2]
        assert "Bo defends Ana" in logs[0]  # the GM named them
        for interaction in range(6 if member != GM else 0):
            await venue.undo(interaction=interaction + 1)
    assert await found(database_url, member, *names) == []


async def test_a_character_with_their_display_name_leaves_the_old_lines(database_url):
    async with opened(database_url) as venue:
        before = await venue.log()
        await Privacy(venue.fights).erase(GUILD, ANA, "ana")
        name = (await venue.latest()).fight.roster[1].name
        expected = before.replace(f"Ash ({ANA})", "A former member").replace(f" member {ANA}", "")
        assert name.startswith("Former player ") and (await venue.log()).startswith(expected.replace("Ana", name))
    assert await found(database_url, ANA, "Ash", "Ana") == []


async def test_a_character_that_joined_in_version_1_is_renamed(database_url):
    """Format 1 does not mark a join, so the step that added Ana is given to her player."""
    await sql(database_url, f"UPDATE steps SET actor = {ANA} WHERE number = 2 AND encounter = ({FIRST_FIGHT})")
    async with opened(database_url) as venue:
        await Privacy(venue.fights).erase(GUILD, ANA)
    assert await found(database_url, "Ana", "Bo") == ["Bo"]


async def test_the_file_has_their_old_steps_without_secrets(database_url):
    async with opened(database_url) as venue:
        [post] = files(await Privacy(venue.fights).download(GUILD, ANA))
    text = post.files["my-data.txt"].decode()
    assert "as Ash: Ana hits Lord." in text and "Lurker" not in text


@pytest.mark.parametrize("rest", ["Rolled 12 (set by the GM)", "Major action"])
async def test_an_old_line_loses_only_its_makers_description(database_url, rest):
    def line(head, detail):
        return {"event": "OldLine", "public": {"head": head, "detail": detail}, "whole": None} | unused

    unused = {"icon": "🎭", "pings": [], "member": None, "chat": "", "attack": None}
    lines = [line("Will:", f"Will · pulls · {rest}; the GM judges."), line("Last Will is over.", "")]
    async with opened(database_url) as venue:
        fight = structs.replace((await venue.latest()).fight, title="Last Will")
    fight.roster[1].name = "Will"
    stored = zlib.compress(json.dumps({"who": "Mira", "events": lines}).encode())
    report = decode_old_report(stored, 2, LineContext(fight, ["Will"]))
    scrub = Scrub(GM, Renaming({(1, "Will"): "Nobody"}, [(1, "Will")], {1: "Will"}, {}))
    for own, description in ((True, "(erased)"), (False, "Will · pulls")):
        action, title = scrub.of(report, own=own).events
        assert plain_text(action.public.head) == "Nobody:"
        assert plain_text(action.public.detail) == f"{description} · {rest}; the GM judges."
        assert plain_text(action.story).startswith(f"Nobody: {description} · ")
        assert plain_text(title.public.head) == "Last Will is over."
