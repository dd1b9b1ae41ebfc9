"""Stopping on SIGTERM or Ctrl-C, for the bot and the demo."""

import asyncio
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def on_stop_signal(callback: Callable[[], object]) -> Iterator[None]:
    """Run `callback` in the event loop on a stop signal. The loop's own signal handlers do not exist on Windows."""
    loop = asyncio.get_running_loop()

    def handle(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a second Ctrl-C exits at once
        loop.call_soon_threadsafe(callback)

    numbers = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGBREAK")]
    previous = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
