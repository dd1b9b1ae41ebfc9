"""The simulator's browser page, made to behave like a live channel.

It was built for inspecting a finished test, so this leans on its private parts. That is why its version is pinned.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress

import simcord
from aiohttp import web
from simcord.preview._server import PreviewServer

_TICK = 0.5
_STYLE = """
/* When the board grows, the browser scrolls to make up for it. The page would take that for the reader scrolling
   away, and stop following new messages. */
.channel-timeline { overflow-anchor: none; }
/* Discord keeps an empty line. */
.markdown-paragraph + .markdown-paragraph { margin-top: 1.375em; }
"""


class PortRefused(Exception):
    """The page cannot be served on the port that was asked for."""


@asynccontextmanager
async def serve_page(
    env: simcord.Env, channel: simcord.ChannelHandle, viewers: Sequence[simcord.MemberActor], port: int | None
) -> AsyncIterator[simcord.Preview]:
    """Serve the channel on loopback, at first as the first viewer sees it."""
    preview = env.preview(channel, viewers=viewers, layout="channel")
    server = preview._server = _Server(preview, port or 0)
    async with preview:
        clock = asyncio.create_task(server.keep_time())
        try:
            yield preview
        finally:
            clock.cancel()
            await asyncio.wait([clock])


class _Server(PreviewServer):
    _shown = 0  # how many of the bot's requests the page has caught up with

    async def start(self) -> None:
        self._shown = self._requests()
        try:
            await super().start()
        except simcord.SetupError as error:
            raise PortRefused from error

    async def keep_time(self) -> None:
        """Move the simulator's clock with the real one, and show what the bot posts between clicks."""
        before = time.monotonic()
        while True:
            await asyncio.sleep(_TICK)
            now = time.monotonic()
            self.preview.env.backend.advance_clock(now - before)  # `advance_time` would turn away a click meanwhile
            before = now
            if self._shown != self._requests():
                with suppress(simcord.SetupError, TimeoutError):  # the bot is busy, and the next tick tries again
                    await self.preview.refresh()
                    self._shown = self._requests()

    async def _action(self, request: web.Request) -> web.Response:
        """A click redraws the page by itself. A second redraw would make the next click stale, and lose it."""
        current = self._shown == self._requests()
        response: web.Response = await super()._action(request)
        if current:
            self._shown = self._requests()
        return response

    async def _static(self, request: web.Request) -> web.Response:
        response: web.Response = await super()._static(request)
        if response.content_type == "text/css":
            response.text = f"{response.text}{_STYLE}"
        return response

    def _requests(self) -> int:
        return len(self.preview.env.http_requests)
