import pytest
import pytest_asyncio

from tests.support.standin.fights import begin
from tests.support.standin.program import Program
from tests.support.standin.rate_limits import Limits
from tests.support.standin.server import StandIn


@pytest.fixture
async def discord():
    async with StandIn(Limits()) as standin:
        yield standin


@pytest.fixture
async def bot(discord, tmp_path):
    async with Program(discord, tmp_path / "bot") as program:
        yield program
        print(program.output)  # shown when the test fails


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared(tmp_path_factory):
    async with StandIn(Limits(pace=20)) as discord:
        discord.add_channel()
        folder, config = tmp_path_factory.mktemp("bot"), "[discord]\nboard_delay = 0.05"
        async with Program(discord, folder, config, module="tests.support.standin.short_retries") as program:
            yield program


@pytest_asyncio.fixture(loop_scope="module")
async def table(shared):
    """A fight in a channel of its own. No fault may reach the log as an unexpected error."""
    before = len(shared.output)
    table = await begin(shared.discord)
    await table.channel.until(lambda: table.channel.pinned)
    yield table
    log = shared.output[before:]
    print(log)
    assert "Traceback" not in log
