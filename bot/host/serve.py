"""Running the bot on Discord until it is told to stop, and waiting out an unreachable gateway."""

import asyncio
import logging
import random
import re
from collections.abc import Callable
from contextlib import suppress

import discord

from bot.config import Config, TokenError
from bot.delivery.api import disable_voice_warnings, reconnect_with_backoff
from bot.host.errors import WRONG_TOKEN, describe_connection_error, explained_login_errors
from bot.signals import on_stop_signal
from bot.storage.instance_lock import claim
from bot.storage.lease import Lease
from bot.storage.store import Store
from bot.storage.urls import describe, parse_url

log = logging.getLogger(__name__)

LONGEST_WAIT = 60.0


class Outage:
    """Tracks the shards that cannot connect, and chooses the retry delay."""

    def __init__(self) -> None:
        self._down: set[int] = set()
        self._failures = 0
        self._logged: set[str] = set()

    def failed(self, shard: int, error: BaseException) -> None:
        """Record a failure. Each cause is logged once in an outage."""
        self._down.add(shard)
        self._failures += 1
        if (cause := describe_connection_error(error)) not in self._logged:
            self._logged.add(cause)
            log.warning("%s (the bot keeps trying).", cause)

    def connected(self, shard: int) -> None:
        """Record a connection, and log the end of the outage when the last shard is back."""
        if self._down == {shard}:
            log.info("Discord can be reached again.")
            self._logged.clear()
            self._failures = 0
        self._down.discard(shard)

    def delay(self) -> float:
        """Return the seconds until the next attempt: exponential backoff with jitter."""
        return min(2.0 ** min(self._failures, 16), LONGEST_WAIT) * random.uniform(0.5, 1)


_NO_TOKEN = "There is no bot token; put it in config.toml (copy config.example.toml) or set DISCORD_TOKEN."


async def serve(config: Config, create_bot: Callable[[Config], discord.AutoShardedClient]) -> None:
    """Claim and migrate the database, connect, and return after SIGTERM or Ctrl-C."""
    token = config.discord.token.get_secret_value()
    if not re.fullmatch(r"[!-~]+", token):
        raise TokenError(WRONG_TOKEN if token else _NO_TOKEN)
    url = parse_url(config.database.url)
    disable_voice_warnings()
    task = asyncio.current_task()
    assert task is not None
    with on_stop_signal(lambda: task.cancelling() or task.cancel()), suppress(asyncio.CancelledError):
        async with claim(url, config.discord.shards) as lease:
            await (await Store.open(config.database.url)).close()
            log.info("Using the database %s.", describe(url))
            while await lease.wait_until_valid() and await _run(create_bot(config), token, lease):
                if not lease.error:
                    log.warning("Left Discord until the database is back, as another process could take these shards.")
    log.info("Stopped.")


async def _run(bot: discord.AutoShardedClient, token: str, lease: Lease) -> bool:
    """Run the bot, and return whether it stopped because the lease was interrupted."""
    with reconnect_with_backoff(bot, Outage()):
        # Use a separate task, since discord.py swallows a cancellation while it reconnects.
        running = asyncio.create_task(_connect(bot, token))
        interrupted = asyncio.create_task(lease.interrupted.wait())
        try:
            done, _ = await asyncio.wait([running, interrupted], return_when=asyncio.FIRST_COMPLETED)
        finally:
            interrupted.cancel()
            running.cancel()
            closing = asyncio.create_task(bot.close())
            try:
                await asyncio.shield(closing)
            finally:
                await closing  # even if a signal came meanwhile
                running.cancel()
                await asyncio.wait([running])
    if running in done:
        running.result()
    return running not in done


async def _connect(bot: discord.Client, token: str) -> None:
    with explained_login_errors():
        await bot.start(token)
