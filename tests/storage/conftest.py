import pytest

from bot.storage.store import Store
from tests.support.databases import database_url, postgres_url  # noqa: F401
from tests.support.sample_rows import encounter, step


@pytest.fixture
async def store(database_url):  # noqa: F811
    """A store that holds encounter 1, in channel 1, with its first step."""
    store = await Store.open(database_url)
    await store.start(encounter(), step())
    yield store
    await store.close()
