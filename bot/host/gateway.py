"""Wait out a gateway that cannot be reached, with one line when it goes and one when it is back.

Left alone, discord.py logs a traceback for each attempt. At the start it tries every 5 seconds, by a recursion that
overflows within two hours, and later it may wait 17 minutes. It has no hook for any of that, so three of its names
are replaced while the bot runs.
"""

import asyncio
import logging
import random
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import aiohttp
import discord
import yarl
from discord.gateway import DiscordWebSocket, ReconnectWebSocket

from bot.host.network import unreachable

log = logging.getLogger(__name__)

LONGEST_WAIT = 60.0
_SILENCE = 30.0  # seconds; less than discord.py's own limits, which would cancel an attempt unseen
_RETRY_LINES = ("Failed to connect for shard_id", "Attempting a reconnect", "An error occurred while stopping")


class Outage:
    """The shards that cannot connect, and how long to wait."""

    def __init__(self) -> None:
        self._down: set[int] = set()
        self._failures = 0
        self._said: set[str] = set()

    def failed(self, shard: int, error: BaseException) -> None:
        """Tell the host, unless this cause has been told."""
        self._down.add(shard)
        self._failures += 1
        if (cause := unreachable(error)) not in self._said:
            self._said.add(cause)
            log.warning("%s (the bot keeps trying).", cause)

    def connected(self, shard: int) -> None:
        """Tell the host once the last shard is back."""
        if self._down == {shard}:
            log.info("Discord can be reached again.")
            self._said.clear()
            self._failures = 0
        self._down.discard(shard)

    def delay(self) -> float:
        """Seconds until the next attempt, doubling up to a limit."""
        return min(2.0 ** min(self._failures, 16), LONGEST_WAIT) * random.uniform(0.5, 1)


@contextmanager
def patiently(bot: discord.AutoShardedClient) -> Iterator[None]:
    """Govern this bot's attempts to connect."""
    outage = Outage()
    connect, launch_shard = DiscordWebSocket.from_client, bot.launch_shard
    launching: set[int] = set()

    async def attempt(client: discord.Client, *, shard_id: int, **options: Any) -> DiscordWebSocket:
        try:
            async with asyncio.timeout(_SILENCE):
                socket = await connect(client, shard_id=shard_id, **options)
        except (OSError, aiohttp.ClientError, ReconnectWebSocket) as error:
            outage.failed(shard_id, error)
            raise ConnectionError from None  # some of the others would be retried with no wait, or not at all
        outage.connected(shard_id)
        return socket

    async def launch(gateway: yarl.URL, shard_id: int, *, initial: bool = False) -> None:
        if shard_id in launching:  # this is the recursion
            await asyncio.sleep(outage.delay())
            return
        launching.add(shard_id)
        while bot.get_shard(shard_id) is None:
            await launch_shard(gateway, shard_id, initial=initial)

    with ExitStack() as undo:
        for owner, name, value in (
            (DiscordWebSocket, "from_client", attempt),
            (discord.shard, "ExponentialBackoff", lambda: outage),
            (bot, "launch_shard", launch),
        ):
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        for logger in map(logging.getLogger, ("discord.shard", "discord.gateway")):
            logger.addFilter(_is_news)
            undo.callback(logger.removeFilter, _is_news)
        yield


def _is_news(record: logging.LogRecord) -> bool:
    error = record.exc_info[1] if record.exc_info else None
    expected = isinstance(error, OSError | aiohttp.ClientError | discord.ConnectionClosed)
    return not (expected and str(record.msg).startswith(_RETRY_LINES))
