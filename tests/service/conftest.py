import pytest

from bot.storage.batch import Batch
from tests.support.databases import database_url  # noqa: F401
from tests.support.service_harness import opened


@pytest.fixture
async def venue(database_url):  # noqa: F811
    async with opened(database_url) as venue:
        yield venue


@pytest.fixture
def unsynced(monkeypatch):
    """For tests of thousands of steps: commit each without waiting for the disk."""
    monkeypatch.setattr(Batch, "durable", False)
