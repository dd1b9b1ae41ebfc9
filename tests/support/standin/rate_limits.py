"""Discord's rate limits, and the headers that announce them. Calls with an interaction's token are outside them."""

import time
from dataclasses import dataclass, field

from tests.support.standin.faults import Call, Refused

OLD = 3600.0  # seconds after which a message's edits are throttled

_GLOBAL, _POSTS, _OLD_EDITS = (50, 1.0), (5, 5.0), (3, 6.0)  # requests, and seconds


@dataclass(eq=False)
class _Window:
    most: int
    ends: float
    used: int = 0

    @property
    def left(self) -> float:
        return max(0.001, self.ends - time.monotonic())


@dataclass(eq=False)
class Limits:
    """Fixed-window rate limits. A `pace` above 1 shortens every window, to speed up a test."""

    pace: float = 1.0
    refusals: int = 0
    _shut_until: float = 0.0
    _windows: dict[object, _Window] = field(default_factory=dict)

    def shut(self, seconds: float) -> None:
        """Refuse every request for this long, as a global rate limit does."""
        self._shut_until = time.monotonic() + seconds

    def admit(self, call: Call, channel: int | None, message_age: float = 0.0) -> None:
        if (wait := self._shut_until - time.monotonic()) > 0:
            self._refuse(wait, everywhere=True)
        if wait := self._wait("all", *_GLOBAL):
            self._refuse(wait, everywhere=True)
        if wait := self._wait((call, channel), *(_POSTS if call is Call.POST else _GLOBAL)):
            self._refuse(wait)
        if call is Call.EDIT and message_age > OLD and (wait := self._wait(("old edits", channel), *_OLD_EDITS)):
            self._refuse(wait, code=30046)

    def headers(self, call: Call, channel: int | None) -> dict[str, str]:
        """Describe the route's own limit. Discord's headers say nothing of the other two."""
        if (window := self._windows.get((call, channel))) is None:
            return {}
        return {
            "X-RateLimit-Bucket": call.name.lower(),
            "X-RateLimit-Limit": str(window.most),
            "X-RateLimit-Remaining": str(window.most - window.used),
            "X-RateLimit-Reset": f"{time.time() + window.left:.3f}",
            "X-RateLimit-Reset-After": f"{window.left:.3f}",
        }

    def _wait(self, bucket: object, most: int, seconds: float) -> float:
        window, now = self._windows.get(bucket), time.monotonic()
        if window is None or window.ends <= now:
            window = self._windows[bucket] = _Window(most, now + seconds / self.pace)
        if window.used >= most:
            return window.left
        window.used += 1
        return 0.0

    def _refuse(self, wait: float, *, code: int = 0, everywhere: bool = False) -> None:
        self.refusals += 1
        raise Refused(429, code, wait, everywhere)
