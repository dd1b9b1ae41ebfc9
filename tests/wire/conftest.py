import pytest

from scripts.wire.program import Program
from scripts.wire.standin import StandIn


@pytest.fixture
async def discord():
    async with StandIn() as standin:
        yield standin


@pytest.fixture
async def bot(discord, tmp_path):
    async with Program(discord, tmp_path / "bot") as program:
        yield program
        print(program.output)  # shown when the test fails
