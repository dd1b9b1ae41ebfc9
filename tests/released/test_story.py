import shutil
from pathlib import Path

import pytest

from bot.service.steps import Caller
from bot.service.story import story_source
from bot.views.story import story_post
from tests.support.service_harness import CHANNEL, GM, GUILD


@pytest.fixture
def database_url(tmp_path):
    copy = shutil.copyfile(Path(__file__).with_name("format1.db"), tmp_path / "preroll.db")
    return f"sqlite:///{copy.as_posix()}"


async def story(venue, channel):
    found = await story_source(venue.fights, Caller(GUILD, channel, GM, "Mira", 1))
    return story_post(found).files["story.md"].decode()


async def test_an_ended_fight_has_its_recap(venue):
    text = await story(venue, CHANNEL + 2)
    assert "> Wolf hits Ana for 1. Ana hits Wolf for 4. Wolf is defeated. No enemy is left standing.\n" in text
    assert "**The Mill is over.** 1 round in 1 minute." in text and "- **Ana** ♥♥♥♡ · dealt 4 · took 1" in text


async def test_an_open_fight_keeps_its_secrets(venue):
    text = await story(venue, CHANNEL)
    assert "**Enemies:** Lord, Rat\n" in text and "Lurker" not in text and "Assistant" not in text
    assert "Lord hits Bo for 1 (stepping in for Ana)." in text and "Lord hits Ana" not in text
