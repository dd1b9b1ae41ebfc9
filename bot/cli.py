"""The `preroll` program."""

import argparse
import asyncio
import gc
import logging
import os
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path

import discord
from sqlalchemy import URL

from bot.config import Config, ConfigError, DatabaseConfig, TokenError, load_config, token_is_overridden
from bot.host import maintenance
from bot.host.errors import HostError
from bot.host.logs import flush_log, set_up_logging
from bot.host.serve import serve
from bot.rules.core.settings import GAME_LINES, Mode
from bot.storage.errors import StorageError
from bot.storage.postgres import url_warning
from bot.storage.urls import parse_url
from bot.text.rulebooks.starters import STARTERS

log = logging.getLogger(__name__)

DEFAULT_CONFIG = Path("config.toml")
# Tells a supervisor not to restart: the settings will still be wrong, and Discord punishes endless logins.
EXIT_BAD_CONFIG = 78
EXIT_INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    args = _parser().parse_args(argv)
    try:
        if args.command == "demo":
            return _demo(args.rules, args.port, args.rulebook, Mode(args.mode))
        path = getattr(args, "config", None) or _default_config()
        if args.command:
            result = _maintain(args, _configure(path))
            flush_log()
            print(result)
        else:
            _host(path)
        return 0
    except (ConfigError, HostError, StorageError) as error:
        flush_log()
        print(error, file=sys.stderr)
        return EXIT_BAD_CONFIG if isinstance(error, ConfigError) else 1
    except KeyboardInterrupt:
        return 0 if args.command in (None, "demo") else EXIT_INTERRUPTED
    except Exception:
        log.exception("Preroll stopped on an unexpected error.")  # the log hides secrets; a bare traceback would not
        return 1
    finally:
        flush_log()


def _host(path: Path | None) -> None:
    """Run the bot. In a terminal, ask for a token whenever there is none that works."""
    from bot.host.first_start import can_ask, set_up_token  # the maintenance commands do not need the cogs

    if path and can_ask() and os.path.isdir(path.parent) and not os.path.exists(path):  # noqa: PTH110, PTH112
        set_up_token(path)
    while True:
        config = _configure(path)
        try:
            return asyncio.run(serve(config, _create_bot))
        except TokenError as error:
            if token_is_overridden():
                raise TokenError(f"{error} Put it in DISCORD_TOKEN, which overrides the config file.") from None
            if not can_ask():
                raise
        flush_log()
        if config.discord.token:
            print(f"The token in {path} is not valid. It may have been reset.\n")
        set_up_token(path := path or DEFAULT_CONFIG)


def _maintain(args: argparse.Namespace, config: Config) -> str:
    url = parse_url(config.database.url)
    match args.command:
        case "backup":
            return maintenance.backup(url, args.file)
        case "erase":
            if not args.yes:
                maintenance.confirm_erasing(url, args.server, args.member)
            return asyncio.run(maintenance.erase(url, args.server, config.discord.shard_count or 1, args.member))
        case _:
            target = parse_url(args.url)
            set_up_logging(config.model_copy(update={"database": DatabaseConfig(url=args.url)}))  # hides its password
            _warn_about(target)
            return asyncio.run(maintenance.move(url, target))


def _configure(path: Path | None) -> Config:
    config = load_config(path)
    set_up_logging(config)
    _warn_about(parse_url(config.database.url))
    return config


def _warn_about(url: URL) -> None:
    if message := url_warning(url):
        log.warning("%s", message)
        flush_log()


def _default_config() -> Path | None:
    # Notepad adds .txt to a new file's name, and Explorer then hides it.
    names = (DEFAULT_CONFIG, Path(f"{DEFAULT_CONFIG}.txt"))
    try:
        return next((name for name in names if name.exists()), None)
    except OSError as error:
        raise HostError(f"Cannot look in the current folder ({error.strerror}); run this in the bot's own.") from None


def _create_bot(config: Config) -> discord.AutoShardedClient:
    from bot.app import create_bot  # the maintenance commands do not need the cogs

    # Each step copies a fight. With the default threshold, garbage collection takes a third of the time under load.
    gc.freeze()
    gc.set_threshold(100_000)
    return create_bot(config)


def _demo(rules: str, port: int | None, starter: str | None, mode: Mode) -> int:
    if starter and rules != "preroll":
        raise HostError("A rulebook is for pre-roll fights; leave out --rules or --rulebook.")
    if mode in GAME_LINES and rules != "preroll":
        raise HostError("The demo of a game's mode is a pre-roll fight; leave out --rules or --mode.")
    if find_spec("simcord") is None:
        raise HostError("The demo needs Preroll's demo extra; in its folder, run: python3 scripts/run.py demo")
    from bot.demo.server import run

    set_up_logging(Config(), logging.WARNING)
    return run(rules, port, starter, mode)


def _parser() -> argparse.ArgumentParser:
    # Without a default, a subcommand does not overwrite a --config given before it.
    shared = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    shared.add_argument("--config", type=Path, metavar="FILE", help=f"the settings (default: {DEFAULT_CONFIG})")
    parser = argparse.ArgumentParser("preroll", description="With no command, run the bot.", parents=[shared])
    commands = parser.add_subparsers(dest="command", title="commands")

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=summary, description=summary, parents=[shared])

    demo = command("demo", "play a fight in your browser, with no token")
    demo.add_argument("--rules", choices=["preroll", "d20"], default="preroll", help="the rule set")
    demo.add_argument("--rulebook", choices=list(STARTERS), help="a pre-roll fight under this starter")
    modes = [mode.value for mode in Mode]
    demo.add_argument("--mode", choices=modes, default="discord", help="by post, or inside a game")
    demo.add_argument("--port", type=_number("a port from 1 to 65535", 2**16), metavar="N", help="the page's port")
    backup = command("backup", "copy the SQLite database, even while the bot runs")
    backup.add_argument("file", type=Path, metavar="FILE", help="a file that does not exist yet")
    erase = command("erase", "delete everything stored about one server, with the bot stopped")
    erase.add_argument("server", type=_number("a server's id", 2**63), metavar="SERVER_ID", help="from Copy Server ID")
    member = _number("a member's id", 2**63, least=2**50)  # a small number would be taken for a die or a health
    erase.add_argument("--member", type=member, metavar="ID", help="erase only this member, as /privacy does")
    erase.add_argument("--yes", action="store_true", help="do not ask first")
    move = command("move", "copy the SQLite database to an empty PostgreSQL one")
    move.add_argument("url", metavar="URL", help="postgresql://user:password@host/name")
    return parser


def _number(meaning: str, limit: int, least: int = 1) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if text.isdecimal() and least <= int(text) < limit:
            return int(text)
        raise argparse.ArgumentTypeError(f"must be {meaning}, in digits")

    return parse
