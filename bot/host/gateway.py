"""Gateway outages: the retry delay, one log line when an outage starts and one when it ends."""

import logging
import random

from bot.host.errors import describe_connection_error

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
