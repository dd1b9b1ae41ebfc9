import logging
import random
from contextlib import asynccontextmanager
from functools import partial

import pytest

from bot.demo.server import open_demo
from tests.support.browser import find_chromium, open_viewer


@pytest.fixture
def demo(caplog):
    """Open the demo in a browser, with seeded dice. Nothing may be logged, or fail in the page."""
    if find_chromium() is None:
        pytest.skip("there is no chromium on PATH to drive the demo with")

    @asynccontextmanager
    async def opened(rules):
        faults = []
        roller = partial(random.Random(1).randint, 1)
        async with open_demo(rules, roller=roller) as preview, open_viewer(preview.url) as viewer:
            viewer.page.on("pageerror", lambda error: faults.append(error))
            yield preview, viewer
        logged = [record.getMessage() for record in caplog.records if record.levelno >= logging.WARNING]
        assert [*faults, *preview.env.errors, *logged] == []

    return opened
