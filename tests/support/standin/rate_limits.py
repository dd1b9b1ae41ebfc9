"""Discord's rate limits. Calls with an interaction's token are outside them."""

import time
from collections import defaultdict, deque
from dataclasses import dataclass, field

from tests.support.standin.faults import Call, Refused

OLD = 3600.0  # seconds after which a message's edits are throttled


@dataclass(eq=False)
class Limits:
    """Sliding-window rate limits. A `pace` above 1 shortens every window, to speed up a test."""

    pace: float = 1.0
    refusals: int = 0
    _shut_until: float = 0.0
    _recent: defaultdict[object, deque[float]] = field(default_factory=lambda: defaultdict(deque))

    def shut(self, seconds: float) -> None:
        """Refuse every request for this long, as a global rate limit does."""
        self._shut_until = time.monotonic() + seconds

    def admit(self, call: Call, channel: int | None, message_age: float = 0.0) -> None:
        if (wait := self._shut_until - time.monotonic()) > 0:
            self._refuse(wait, everywhere=True)
        if wait := self._wait("all", 50, 1.0):
            self._refuse(wait, everywhere=True)
        if call is Call.POST and (wait := self._wait(("posts", channel), 5, 5.0)):
            self._refuse(wait)
        if call is Call.EDIT and message_age > OLD and (wait := self._wait(("old edits", channel), 3, 6.0)):
            self._refuse(wait, code=30046)

    def _wait(self, bucket: object, most: int, seconds: float) -> float:
        recent, now, window = self._recent[bucket], time.monotonic(), seconds / self.pace
        while recent and recent[0] <= now - window:
            recent.popleft()
        if len(recent) >= most:
            return recent[0] + window - now
        recent.append(now)
        return 0.0

    def _refuse(self, wait: float, *, code: int = 0, everywhere: bool = False) -> None:
        self.refusals += 1
        raise Refused(429, code, wait, everywhere)
