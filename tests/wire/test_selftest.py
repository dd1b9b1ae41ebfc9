"""/selftest against a healthy stand-in, and with each fault injected."""

import asyncio
import re

import pytest
import pytest_asyncio

from bot.selftest import advice
from bot.views.markup import plain_commands
from tests.support.standin import payloads
from tests.support.standin.faults import RESET, Call, Fault
from tests.support.standin.members import Members
from tests.support.standin.payloads import MANAGER
from tests.support.standin.program import ROOT, Program
from tests.support.standin.rate_limits import Limits
from tests.support.standin.server import StandIn, until

pytestmark = pytest.mark.asyncio(loop_scope="module")

SAMPLES = {"Largest turn card", "Largest board", "Largest emote"}
POSTS = {"Ping", "No double posts", "Embed", "Many posts in a row", *SAMPLES}
IN_CHANNEL = {*POSTS, "Editing", "Pinning", "Reading history"}
REPLIES = {"Answering a command", "Follow-up message", "File upload"}


class Run:
    """One self-test in a channel of its own."""

    def __init__(self, program, **kind):
        self.program, self.discord = program, program.discord
        self.channel = self.discord.add_channel(**kind)
        self.channel.announces_pins = True
        self.members = Members(self.discord, self.channel)
        self.discord.channels.pop(MANAGER, None)
        self.direct = self.discord.direct(MANAGER)

    def fail(self, call, *args, **options):
        return self.discord.fail(Fault(call, self.channel.id, *args, **options))

    async def start(self):
        self.logged = len(self.program.output)
        return await self.members.command(MANAGER, "selftest")

    async def finish(self):
        """Wait for the result, and return the names of the checks that did not pass."""
        await until(lambda: "checks passed" in self.log)
        assert "Traceback" not in self.log
        told = [*(message for message in self.channel.messages.values() if message.private), *self.direct.public]
        self.summary = re.sub(r"[\\\u200b]", "", plain_commands("\n".join(message.text for message in told)))
        self.report = b"".join(message.files.get("selftest.txt", b"") for message in told).decode()
        print(self.summary, self.report)
        return set(re.findall(r"(?m)^(?:❌|⚠️|➖) ([^(\n]*\w)", self.summary))

    async def problems(self):
        await self.start()
        return await self.finish()

    @property
    def log(self):
        return self.program.output[self.logged :]


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared(tmp_path_factory):
    """The program with its real timeouts. The self-test retries nothing, so short ones would fail on a busy machine."""
    async with StandIn(Limits(pace=20)) as discord:
        discord.add_channel()
        async with Program(discord, tmp_path_factory.mktemp("bot")) as program:
            yield program


@pytest.fixture
def run(shared):
    return Run(shared)


async def test_a_healthy_server_passes_within_the_rate_limits_and_nothing_remains(tmp_path):
    async with StandIn(Limits(pace=4)) as discord:
        discord.add_channel()
        async with Program(discord, tmp_path) as program:
            discord.round_trip, run = 0.05, Run(program)
            tables = [name for (name,) in await program.query("SELECT name FROM sqlite_master WHERE type = 'table'")]
            before = [await program.query(f"SELECT * FROM {table}") for table in tables]
            assert await run.problems() == set()
            assert [await program.query(f"SELECT * FROM {table}") for table in tables] == before
    assert "19 of 19 checks passed" in run.summary and "WARNING" not in run.log
    assert discord.limits.refusals == 0
    assert run.channel.public == run.direct.public == []
    assert set(Call) - set(discord.calls) <= {Call.GATEWAY}
    assert re.search(r"preroll-bot \d.*discord\.py 2.*Python 3", run.report)
    assert len(re.findall(r"(?m)^PASSED +\d+\.\d\d s", run.report)) == 19
    for private in (payloads.TOKEN, "token-", str(MANAGER), payloads.user(MANAGER)["username"], tmp_path, ROOT):
        assert str(private) not in run.report


@pytest.mark.parametrize(
    ("state", "problems", "words"),
    [
        ({"forbidden": True}, {"Permissions", *IN_CHANNEL}, "I need View Channel, Send Messages, Embed Links"),
        ({"no_embeds": True}, {"Permissions", "Embed", "Largest board", "Largest emote"}, "I need Embed Links here"),
        ({"unreadable": True}, {"Embed", "Reading history", "Deleting the samples"}, "I need Read Message History"),
        ({"banned_word": "sample emote"}, {"Largest emote"}, "AutoMod blocked"),
        ({"no_nonces": True}, {"No double posts"}, advice.NONCE),
    ],
)
async def test_a_channels_settings_fail_only_the_checks_that_need_them(run, state, problems, words):
    vars(run.channel).update(state)
    assert await run.problems() == problems
    assert run.summary.count(words) == 1
    assert [message for message in run.channel.public if message.data["type"] == 0] == []


async def test_each_of_two_faults_gets_its_own_advice(run):
    run.channel.no_embeds = True
    run.fail(Call.PIN, 403, 50013)
    await run.problems()
    assert "👉 I need Embed Links here" in run.summary
    assert "👉 I need Pin Messages here" in run.summary


async def test_a_private_thread_needs_a_mention(shared):
    run = Run(shared, thread=True, private=True)
    assert await run.problems() == IN_CHANNEL
    assert "@mention me" in run.summary and run.channel.public == []


async def test_a_locked_thread_takes_no_post(shared):
    run = Run(shared, thread=True)
    run.channel.locked = True
    assert await run.problems() == {*IN_CHANNEL, "Follow-up message", "File upload"}
    assert "Unlock it" in run.summary and "not tried: nothing could be posted" in run.summary


@pytest.mark.parametrize(
    ("call", "fault", "problems", "words"),
    [
        (Call.POST, {"status": 503}, POSTS, "Discord itself had trouble"),
        (Call.POST, {"status": 403, "code": 50013}, POSTS, "I need Send Messages here"),
        (Call.POST, {"status": 401}, POSTS, "no longer accepts my token"),
        (Call.POST, {"status": 400, "code": 50006, "words": "embed"}, {"Embed"}, "I need Embed Links here"),
        (Call.POST, {"status": 429, "times": 2}, set(), "19 of 19"),
        (Call.POST, {"status": 503, "words": "ping", "applied": True}, {"Ping"}, "Discord itself"),
        (Call.POST, {"status": 503, "words": "Message 6"}, {"Many posts in a row"}, "Discord itself"),
        (Call.FETCH, {"status": 404, "code": 10008}, {"Ping", "Embed", "File upload"}, advice.VANISHED),
        (Call.EDIT, {"status": 400, "code": 50035}, {"Editing"}, advice.REPORT),
        (Call.PIN, {"status": 403, "code": 50013}, {"Pinning"}, "I need Pin Messages here"),
        (Call.PIN, {"status": 400, "code": 30003}, {"Pinning"}, "Unpin a few"),
        (Call.UNPIN, {"status": 503}, {"Pinning"}, "Discord itself"),
        (Call.HISTORY, {"status": 503, "times": 1}, {"Reading history"}, "Discord itself"),
        (Call.FOLLOW_UP, {"status": 413, "code": 40005, "words": "test file"}, {"File upload"}, advice.REPORT),
        (Call.FOLLOW_UP, {"status": RESET, "words": "running", "applied": True}, {"Follow-up message"}, "internet"),
        (Call.ANSWER, {"status": 404, "code": 10062}, REPLIES, "did not answer in time"),
        (Call.ANSWER, {"status": 400, "code": 40060}, REPLIES, "other copy of the bot"),
        (Call.EDIT_REPLY, {"status": 503}, REPLIES, "Discord itself"),
    ],
)
async def test_a_failed_request_is_explained_and_the_rest_goes_on(run, call, fault, problems, words):
    run.fail(call, **fault)
    assert await run.problems() == problems
    assert words in run.summary
    assert run.channel.public == []
    if problems and fault["status"] != RESET:
        assert f"HTTP {fault['status']}, code {fault.get('code', 0)}" in run.report


async def test_the_file_names_the_field_that_discord_refused(run):
    run.fail(Call.POST, 400, 50035, words="hits you", errors={"components.0.options": "Must be 25 or fewer."})
    assert await run.problems() == {"Largest turn card"}
    assert "In components.0.options: Must be 25 or fewer." in run.report


async def test_a_request_that_hangs_is_given_up(run):
    fault = run.fail(Call.EDIT, gate=asyncio.Event())
    assert await run.problems() == {"Editing"}
    fault.clear()
    assert "internet connection" in run.summary and "TimeoutError" in run.report


async def test_closed_direct_messages_are_a_warning(run):
    run.direct.closed = True
    assert await run.problems() == {"Direct message"}
    assert "⚠️ Direct message" in run.summary and advice.DIRECT_MESSAGES in run.summary


async def test_a_command_that_discord_lacks_is_named(run, monkeypatch):
    monkeypatch.setattr(run.discord, "commands", [each for each in run.discord.commands if each["name"] != "roll"])
    assert await run.problems() == {"Slash commands"}
    assert advice.COMMANDS in run.summary and "different: roll\n" in run.report


async def test_a_slow_clock_is_measured(tmp_path):
    async with StandIn() as discord:
        discord.add_channel()
        async with Program(discord, tmp_path, module="tests.support.standin.slow_clock") as program:
            run = Run(program)
            assert await run.problems() == {"Clock"}
    assert re.search(r"is 1[12]\d seconds slow.*Sync now", run.summary)


async def test_each_post_that_could_not_be_deleted_is_linked(run):
    run.fail(Call.DELETE, 403, 50013)
    assert await run.problems() == {"Deleting the samples"}
    linked = re.findall(rf"https://discord.com/channels/{run.channel.guild}/{run.channel.id}/(\d+)", run.summary)
    assert sorted(map(int, linked)) == sorted(message.id for message in run.channel.public) != []
    assert "notice of the pin: https" in run.summary


async def test_the_summary_arrives_although_no_file_can_and_the_log_gets_the_report(run):
    for words in ("A test file", "attach this file"):
        run.fail(Call.FOLLOW_UP, 413, 40005, words=words)
    run.direct.closed = True
    assert await run.problems() == {"File upload", "Direct message"}
    assert run.report == "" and re.search(r"FAILED .* File upload", run.log)
