import logging
import socket

import discord
import pytest

from bot.cli import main
from tests.support.databases import database_url, postgres_url  # noqa: F401


@pytest.fixture
def dead_port():
    """A loopback port that is ours and refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


@pytest.fixture(autouse=True)
def bare_host(tmp_path, monkeypatch, dead_port):
    """An empty folder, no settings in the environment, and no way to Discord."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("DISCORD_TOKEN", raising=False)
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{dead_port}")


@pytest.fixture
def preroll(capsys, monkeypatch):
    """Run the program and give its exit code with its one line of output, leaving logging as it was."""

    def run(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(logging.root, "handlers", [])
            patch.setattr(logging, "captureWarnings", lambda _: None)
            code = main([str(each) for each in arguments])
            for handler in logging.root.handlers:
                handler.close()
        logging.getLogger("bot").setLevel(logging.NOTSET)
        out, err = capsys.readouterr()
        [line] = (err if code else out).splitlines()
        return code, line

    return run
