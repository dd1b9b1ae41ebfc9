"""The real program in a pseudo-terminal, against the stand-in."""

# ruff: noqa: ASYNC240

import os
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

from tests.support.standin import launch, payloads
from tests.support.standin.fights import begin
from tests.support.standin.program import ROOT
from tests.support.standin.server import StandIn, until

termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminal in Python")

PROMPT = "Token (hidden): "
CTRL_C, CTRL_D = "\x03", "\x04"
IN_TERMINAL = "import os, sys; os.login_tty(0); os.execv(sys.executable, [sys.executable, *sys.argv[1:]])"


class Terminal:
    def __init__(self, keyboard, device, process):
        self.keyboard, self.device, self.process = keyboard, device, process
        self.seen, self._shown = 0, b""

    @property
    def screen(self):
        with suppress(OSError):
            while data := os.read(self.keyboard, 65536):
                self._shown += data
        return self._shown.decode(errors="replace")

    async def shows(self, text):
        """Wait for this text to follow what was last waited for."""
        await until(lambda: text in self.screen[self.seen :])
        self.seen = self.screen.index(text, self.seen) + len(text)

    async def answer(self, keys):
        await self.shows(PROMPT)
        os.write(self.keyboard, keys.encode())

    async def ended(self):
        await until(lambda: self.screen and self.process.poll() is not None)
        return self.process.returncode


@pytest.fixture
async def api():
    async with StandIn() as standin:
        yield standin


@contextmanager
def started(api, *arguments):
    keyboard, device = os.openpty()
    os.set_blocking(keyboard, False)
    command = [sys.executable, "-c", IN_TERMINAL, "-P", launch.__file__, str(api.port), "bot", *arguments]
    process = subprocess.Popen(command, stdin=device, env=os.environ | {"PYTHONPATH": str(ROOT)})
    terminal = Terminal(keyboard, device, process)
    try:
        yield terminal
        assert [text for text in (payloads.TOKEN, "Traceback", "WARNING") if text in terminal.screen] == []
    finally:
        print(terminal.screen)  # shown when the test fails
        process.kill()
        os.close(keyboard)
        os.close(device)
        process.wait()


async def test_a_first_start_with_mistakes_ends_online_and_the_second_asks_nothing(api):
    with started(api) as terminal:
        await terminal.shows("https://discord.com/developers/applications")
        for keys, words in [("", "Nothing was pasted"), ("an.old.token-that-was-reset", "not valid")]:
            await terminal.answer(f"{keys}\r")
            await terminal.shows(words)
        assert list(Path().iterdir()) == []
        await terminal.answer(f' "Bot {payloads.TOKEN}" \r')
        await terminal.shows(f"https://discord.com/oauth2/authorize?client_id={payloads.APPLICATION}")
        await terminal.shows("online in 0 servers. Open the invite link")
        guild = api.add_channel().guild
        await api.gateway.session(guild).dispatch("GUILD_CREATE", payloads.guild(guild, []) | {"unavailable": None})
        await terminal.shows("online in 1 server.")
        os.write(terminal.keyboard, CTRL_C.encode())
        assert await terminal.ended() == 0
        await terminal.shows("Stopped.")
    assert Path("config.toml").stat().st_mode & 0o777 == 0o600
    api.add_channel(guild=1)
    with started(api) as terminal:
        await terminal.shows("online in 2 servers.")
        assert PROMPT not in terminal.screen


@pytest.mark.parametrize(
    ("name", "old", "arguments"),
    [("config.toml", "since.reset", ()), ("config.toml.txt", "", ()), ("my bot.toml", "", ("--config", "my bot.toml"))],
)
async def test_an_existing_file_gets_the_token_and_keeps_its_settings(api, name, old, arguments):
    text = '# Mine\n[discord]\ntoken = "{}"\n\n[database]\nurl = "sqlite:///guild.db"  # kept\n'
    Path(name).write_text(text.format(old))
    with started(api, *arguments) as terminal:
        await terminal.answer(f"{payloads.TOKEN}\r")
        await until(lambda: api.gateway.sessions)
        assert ("It may have been reset" in terminal.screen) == bool(old)
    assert Path(name).read_text() == text.format(payloads.TOKEN)
    assert (list(Path().glob("*.toml*")), Path("guild.db").exists()) == ([Path(name)], True)


async def test_a_named_file_that_is_missing_is_created(api):
    with started(api, "--config", "new.toml") as terminal:
        await terminal.shows("new.toml (a new file)")
        await terminal.answer(f"{payloads.TOKEN}\r")
        await until(lambda: api.gateway.sessions)
    assert list(Path().glob("*.toml*")) == [Path("new.toml")]


@pytest.mark.parametrize("key", [CTRL_C, CTRL_D])
async def test_giving_up_saves_nothing(api, key):
    with started(api) as terminal:
        await terminal.answer(key)
        await terminal.shows("No token was saved")
        assert (await terminal.ended(), list(Path().iterdir())) == (78, [])


async def test_a_wrong_token_in_the_environment_is_not_asked_for_again(api, monkeypatch):
    monkeypatch.setenv("DISCORD_TOKEN", "since.reset")
    with started(api) as terminal:
        await terminal.shows("DISCORD_TOKEN, which overrides")
        assert (await terminal.ended(), PROMPT in terminal.screen) == (78, False)


async def test_the_bot_plays_on_while_the_terminal_is_blocked(api):
    api.add_channel()
    Path("config.toml").write_text(f'[discord]\ntoken = "{payloads.TOKEN}"')
    with started(api) as terminal:
        termios.tcflow(terminal.device, termios.TCOOFF)
        await until(lambda: api.gateway.sessions)  # it has logged by now
        table = await begin(api)
        await table.channel.until(lambda: table.channel.pinned)
        terminal.process.terminate()
        await until(lambda: api.gateway.sessions[0].socket.closed)
        assert terminal.screen == ""
        termios.tcflow(terminal.device, termios.TCOON)
        await terminal.shows("Using the database")
        await terminal.shows("Stopped.")
        assert await terminal.ended() == 0
