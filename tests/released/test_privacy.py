"""Erasing a member from version 1.0's database."""

import shutil
from pathlib import Path

import pytest

from bot.host import upkeep
from bot.rules.core.events import OldLine, OldWords
from bot.service.privacy.cast import Cast
from bot.service.privacy.scrub import Scrub
from bot.storage.snapshot import Report
from bot.storage.urls import parse_url
from tests.service.test_privacy import found
from tests.service.venue import ANA, BO, CHANNEL, GM, GUILD, opened


@pytest.fixture
def database_url(tmp_path):
    copy = shutil.copyfile(Path(__file__).with_name("format1.db"), tmp_path / "preroll.db")
    return f"sqlite:///{copy.as_posix()}"


@pytest.mark.parametrize(("member", "names"), [(ANA, ["Ash", "Ana"]), (BO, ["Bryn", "Bo"]), (GM, ["Mira"])])
async def test_the_host_erases_one_member_and_every_fight_still_reads(database_url, member, names):
    async with opened(database_url):
        assert await found(database_url, member, *names) == [member, *names]
    assert "encounters: 3" in await upkeep.erase(parse_url(database_url), GUILD, member=member)
    assert await found(database_url, member, *names) == []
    assert "Nothing is stored" in await upkeep.erase(parse_url(database_url), GUILD, member=member)
    async with opened(database_url) as venue:
        logs = [await venue.log(channel) for channel in range(CHANNEL, CHANNEL + 3)]
        assert "Zoë heals themself." in logs[0] and "Wolf is defeated." in logs[2]
        for interaction in range(6 if member != GM else 0):
            await venue.undo(interaction=interaction + 1)
    assert await found(database_url, member, *names) == []


@pytest.mark.parametrize("rest", ["Rolled 12 (set by the GM)", "Major action"])
def test_an_old_line_loses_its_makers_description(rest):
    def line(said):
        return OldLine(public=OldWords("Rat:", f"{said} · {rest}; the GM judges."), whole=None)

    scrub, report = Scrub(ANA, Cast(1)), Report(events=(line("pulls · the lever"),))
    assert scrub.report(report, ANA).events == (line("(erased)"),) and scrub.report(report, BO) is report
