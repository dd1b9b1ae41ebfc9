"""The guided first start, with scripted typing. test_terminal.py runs the whole program in a terminal."""

# ruff: noqa: ASYNC240

import asyncio
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import discord
import pytest

from bot.config import ConfigError, TokenError, load_config, text_with_token
from bot.host import first_start
from bot.host.first_start import find_token, set_up_token
from bot.host.private_file import write_private
from tests.support.standin import payloads
from tests.support.standin.server import StandIn

TOKEN = f"M{'T' * 25}.Gab-c_.{'z' * 37}9"
CONFIG = Path("config.toml")
EXAMPLE = (Path(__file__).parents[2] / "config.example.toml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "pasted",
    [
        *("@", "  @\t", '"@"', "'@'", "“@”", "`@`", "<@>", "\ufeff@\u200b\u00a0", "\x16@", "\x1b[200~@\x1b[201~"),
        *("Bot @", "bot  @", '"Bot @"', 'token = "@"', "DISCORD_TOKEN=@", "Token\r\n@\r\nCopy"),
        *("@@", "@@@", "@ @ ", '"@""@"', "Bot @Bot @", "Bot @@", "\x16@@ @"),
    ],
)
def test_the_token_is_found_however_it_is_pasted(pasted):
    assert find_token(pasted.replace("@", TOKEN)) == TOKEN


@pytest.mark.parametrize(
    ("pasted", "words"),
    [
        ("", "Nothing was pasted"),
        (" \x16\x1b[A", "Nothing was pasted"),
        ("1234567890123456789", "Application ID"),
        ("1234567890123456789" * 2, "Application ID"),
        (f"{'0a' * 31}ff", "Public Key"),
        (f' "{"aB_-" * 7}wxyz" ', "Client Secret"),
        ("hunter2", "not a bot token"),
        ("https://discord.com/developers/applications", "not a bot token"),
    ],
)
def test_a_wrong_paste_is_named_and_not_quoted(pasted, words):
    with pytest.raises(TokenError, match=words) as refusal:
        find_token(pasted)
    assert not pasted or pasted not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_only_the_token_changes_in_a_config_file(encoding, line_end):
    text = f"# Zoë’s bot, for the café guild\n{EXAMPLE}".replace('token = ""', 'token = "old"  # mine')
    text = text.replace("\n", line_end)
    CONFIG.write_bytes(text.encode(encoding))
    assert text_with_token(CONFIG, TOKEN) == text.replace('"old"', f'"{TOKEN}"')


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# only a comment",
        "[discord]",
        "[game]\npoll_seconds = 1",
        "[discord]\n# token = 'old'\nboard_delay = 1\n[game]\npoll_seconds = 1",
        "discord.board_delay = 1\n[game]\npoll_seconds = 1",
        "discord.board_delay = 1\ngame.poll_seconds = 1\ndiscord.shard_count = 2",
        "game.poll_seconds = 1",
        "discord = { board_delay = 1 }",
        "discord = { token = '', board_delay = 1 }",
    ],
)
def test_the_token_is_added_to_any_layout(text):
    CONFIG.write_text(text)
    expected = tomllib.loads(text)
    expected.setdefault("discord", {})["token"] = TOKEN
    assert tomllib.loads(text_with_token(CONFIG, TOKEN)) == expected


def test_a_file_that_others_could_read_becomes_private():
    CONFIG.write_text("old")
    CONFIG.chmod(0o666)
    assert write_private(CONFIG, b"new")
    assert (CONFIG.read_text(), list(Path().iterdir())) == ("new", [CONFIG])
    if sys.platform == "win32":
        entries = subprocess.check_output(["icacls", CONFIG])
        assert (b"(I)" in entries, entries.count(b":(") <= 1) == (False, True)
    else:
        assert CONFIG.stat().st_mode & 0o777 == 0o600


def test_a_failed_write_leaves_the_old_file_and_no_copy_of_the_token(monkeypatch):
    CONFIG.write_text("old")
    monkeypatch.setattr(os, "fsync", lambda _: os.close(-1))
    with pytest.raises(OSError):
        write_private(CONFIG, b"new")
    assert (CONFIG.read_text(), list(Path().iterdir())) == ("old", [CONFIG])


@pytest.fixture
async def api(monkeypatch):
    async with StandIn() as standin:
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{standin.port}/api")
        yield standin


@pytest.fixture
def answer(api, monkeypatch, capsys):
    """Go through the guide and return what it printed. An answer is text, or a function to call before Enter."""

    async def run(*answers):
        left = list(answers)

        def typed(prompt):
            print(prompt)
            each = left.pop(0)
            return each if isinstance(each, str) else each()

        monkeypatch.setattr(first_start, "getpass", typed)
        await asyncio.to_thread(set_up_token, CONFIG)
        assert (left, load_config(CONFIG).discord.token.get_secret_value()) == ([], payloads.TOKEN)
        return capsys.readouterr().out

    return run


async def test_ctrl_v_pastes_in_a_console_that_only_types_a_control_character(answer, monkeypatch):
    monkeypatch.setattr(first_start.pyperclip, "paste", lambda: f"{payloads.TOKEN}\r\n")
    assert payloads.TOKEN not in await answer("\x16\x16")


async def test_without_internet_the_token_is_kept_for_another_try(answer, monkeypatch, dead_port):
    online = discord.http.Route.BASE
    monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{dead_port}")

    def reconnect():
        assert not CONFIG.exists()
        discord.http.Route.BASE = online

    assert "Cannot reach Discord" in await answer(payloads.TOKEN, reconnect)


async def test_a_file_that_cannot_be_saved_can_be_put_right_without_a_new_token(answer):
    CONFIG.mkdir()
    assert "Cannot read the config file" in await answer(payloads.TOKEN, CONFIG.rmdir)


async def test_a_refused_token_does_not_replace_the_saved_one(answer):
    def interrupt():
        raise KeyboardInterrupt

    CONFIG.write_text(text := '[discord]\ntoken = "old"')
    with pytest.raises(ConfigError, match="No token was saved"):
        await answer(TOKEN, interrupt)
    assert CONFIG.read_text() == text
