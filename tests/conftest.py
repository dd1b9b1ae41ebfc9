import pytest

from tests.support.guild import simulated


@pytest.fixture
async def guild(tmp_path):
    async with simulated(tmp_path) as server:
        yield server
