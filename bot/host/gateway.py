"""Gateway outages: the retry delay, one log line when an outage starts and one when it ends."""

import logging
import random

from bot.host.errors import unreachable

log = logging.getLogger(__name__)

LONGEST_WAIT = 60.0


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
