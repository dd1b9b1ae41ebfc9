"""Run the bot on Discord until it is told to stop."""

import asyncio
import logging
import re
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import aiohttp
import discord

from bot.config import Config, ConfigError
from bot.host.errors import HostError
from bot.storage.claims import claim
from bot.storage.store import Store
from bot.storage.urls import describe, parse_url

log = logging.getLogger(__name__)

_NO_TOKEN = "There is no bot token; put it in config.toml (copy config.example.toml) or set DISCORD_TOKEN."
_WRONG_TOKEN = "The bot token is not valid; press Reset Token on the Developer Portal's Bot page and copy the new one."
_NO_NETWORK = "Cannot reach Discord; check this machine's internet connection and try again."
_FATAL_CLOSES = {
    4004: _WRONG_TOKEN,
    4010: "Discord refused these shards; check shard_count and shard_ids.",
    4011: "The bot is in too many servers for its shards; raise shard_count.",
}


async def serve(config: Config, create_bot: Callable[[Config], discord.Client]) -> None:
    """Claim and migrate the database, connect, and return after SIGTERM or Ctrl-C."""
    token = config.discord.token.get_secret_value()
    if not re.fullmatch(r"[!-~]+", token):
        raise ConfigError(_WRONG_TOKEN if token else _NO_TOKEN)
    url = parse_url(config.database.url)
    # The bot has no use for voice, and a host should not be sent looking for its libraries.
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    with _cancelled_by_signals(), suppress(asyncio.CancelledError):
        async with claim(url, config.discord.shards):
            await (await Store.open(config.database.url)).close()
            log.info("Using the database %s.", describe(url))
            await _run(create_bot(config), token)
    log.info("Stopped.")


async def _run(bot: discord.Client, token: str) -> None:
    try:
        await bot.start(token)
    except discord.LoginFailure:
        raise ConfigError(_WRONG_TOKEN) from None
    except discord.ConnectionClosed as error:
        if error.code in _FATAL_CLOSES:
            raise ConfigError(_FATAL_CLOSES[error.code]) from None
        raise HostError(f"Discord closed the connection with code {error.code}; start the bot again.") from None
    except discord.HTTPException as error:
        raise HostError(f"Discord answered with error {error.status}; try again in a few minutes.") from None
    except (aiohttp.ClientError, discord.GatewayNotFound, OSError):
        raise HostError(_NO_NETWORK) from None
    except AttributeError as error:
        # When its very first gateway connection fails, discord.py tries to resume a socket it never had.
        if error.name == "sequence" and bot.ws is None:
            raise HostError(_NO_NETWORK) from None
        raise
    finally:
        await bot.close()


@contextmanager
def _cancelled_by_signals() -> Iterator[None]:
    """Cancel this task once. The event loop's own signal handlers do not exist on Windows."""
    task = asyncio.current_task()
    assert task is not None

    def cancel() -> None:
        if not task.cancelling():
            task.cancel()

    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # another Ctrl-C does not wait
        task.get_loop().call_soon_threadsafe(cancel)

    numbers = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGBREAK")]
    before = {number: signal.signal(number, stop) for number in numbers}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
