"""`preroll demo`, from its greeting to Ctrl-C."""

import asyncio
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from bot.demo.demo_fights import scene_of
from bot.demo.page import PortRefused
from bot.demo.server import open_stage

_GREETING = """\
The demo is ready. Open this whole address in your browser:

    {url}

{advice}
"Viewing as" switches to a player, and / in the message box lists the commands.
Nothing is kept, and nothing reaches Discord. Ctrl-C stops it."""


def run(rules: str, port: int | None, starter: str | None = None) -> int:
    """Serve the demo until it is told to stop, and give the exit code."""
    try:
        asyncio.run(_serve(rules, port, starter))
    except PortRefused:
        print(f"Port {port} is in use or not allowed; choose another, or leave out --port.", file=sys.stderr)
        return 1
    return 0


async def _serve(rules: str, port: int | None, starter: str | None) -> None:
    with _stop_signals() as stop:
        async with open_stage(rules, port, starter=starter) as preview:
            if stop.is_set():
                return
            print(_GREETING.format(url=preview.url, advice=scene_of(rules, starter).advice), flush=True)
            # The page has a button of its own to end the session.
            endings = [asyncio.create_task(stop.wait()), asyncio.create_task(preview.wait_closed())]
            for waiting in (await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED))[1]:
                waiting.cancel()


@contextmanager
def _stop_signals() -> Iterator[asyncio.Event]:
    """An event that a signal sets. The event loop's own signal handlers do not exist on Windows."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()

    def handle(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # another Ctrl-C does not wait
        loop.call_soon_threadsafe(stop.set)

    numbers = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGBREAK")]
    before = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
