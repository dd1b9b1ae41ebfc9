import pytest

from tests.databases import database_url  # noqa: F401
from tests.service.venue import opened


@pytest.fixture
async def venue(database_url):  # noqa: F811
    async with opened(database_url) as venue:
        yield venue
