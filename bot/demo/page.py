"""Adapt the simulator's browser page to behave like a live channel.

The page was built for inspecting a finished test, so this uses simcord's private API and its version is pinned.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any

import simcord
from aiohttp import web
from simcord.preview._markdown import _FIELD_POLICIES
from simcord.preview._server import PreviewServer

_TICK = 0.5
_TIMER_HORIZON = 1.0  # a click's answer is held back for any of the bot's timers that is due within this long
_STYLE = """
/* When the board grows, the browser scrolls to make up for it. The page would take that for the reader scrolling
   away, and stop following new messages. */
.channel-timeline { overflow-anchor: none; }
/* A command's description is one unbroken line. Left to size the column, it pushes Send off a narrow screen. */
.channel-composer { grid-template-columns: minmax(0, 1fr); }
/* Discord keeps an empty line. */
.markdown-paragraph + .markdown-paragraph { margin-top: 1.375em; }
/* A command in a message would get the margins of an option in the composer, which has the same class. */
span.command-mention { margin: 0; }
/* On a message with no heading, this is drawn over the time, and half off a narrow screen. */
.message-edited-compact { display: none; }
"""
# The page follows new messages only from the very bottom, and loses that place when a card sheds its buttons. Turns
# that play by themselves would go unseen, so it scrolls to every new message.
_STAY = ": state.scrollIntent || captureScrollIntent();"
_FOLLOW = f": hasNewTail ? (ui.timeline.scrollTop = ui.timeline.scrollHeight, captureScrollIntent()) {_STAY}"


class PortRefused(Exception):
    """The page cannot be served on the port that was asked for."""


@asynccontextmanager
async def serve_page(
    env: simcord.Env, channel: simcord.ChannelHandle, viewers: Sequence[simcord.MemberActor], port: int | None
) -> AsyncIterator[simcord.Preview]:
    """Serve the channel on loopback, at first as the first viewer sees it."""
    preview = env.preview(channel, viewers=viewers, layout="channel")
    server = preview._server = _Server(preview, port or 0)
    _FIELD_POLICIES["embed_description"]["commands"] = True  # Discord shows mentions there too
    _wait_for_work_only(env)
    _update_time_on_redraw(preview)
    async with preview:
        clock = asyncio.create_task(server.keep_time())
        try:
            yield preview
        finally:
            clock.cancel()
            await asyncio.wait([clock])


def _wait_for_work_only(env: simcord.Env) -> None:
    """Wait up to `settle_timeout` for running work, such as a forecast, but not for distant timers.

    The simulator has one deadline for both, so a long one would delay a click until the next reminder. Repeated short
    waits separate them: running work times out and is awaited again, while a later timer is ignored.
    """
    settle, clock = env._settle_internal, asyncio.get_running_loop().time

    async def settle_in_steps(
        *,
        timeout: float | None = None,  # noqa: ASYNC109
        idle: float = 0.05,
        dispatch: str | None = None,
        _deadline: float | None = None,
    ) -> None:
        if _deadline is None:
            _deadline = clock() + (env.settle_timeout if timeout is None else timeout)
        while clock() + _TIMER_HORIZON < _deadline:
            with suppress(TimeoutError):
                return await settle(timeout=_TIMER_HORIZON, idle=idle, dispatch=dispatch)
        return await settle(timeout=timeout, idle=idle, dispatch=dispatch, _deadline=_deadline)

    env._settle_internal = settle_in_steps  # type: ignore[method-assign]


def _update_time_on_redraw(preview: simcord.Preview) -> None:
    """Update the page's clock at each redraw, so that relative times such as "in 5 seconds" are correct."""
    publish = preview._publish

    def dated(*arguments: Any, **options: Any) -> None:
        preview._advance_presentation_time()
        publish(*arguments, **options)

    preview._publish = dated  # type: ignore[method-assign]


class _Server(PreviewServer):
    def __init__(self, preview: simcord.Preview, port: int) -> None:
        super().__init__(preview, port)
        self._shown = 0  # how many of the bot's requests the page has caught up with
        self._lock = asyncio.Lock()  # the simulator rejects concurrent actions
        self._perform = preview._action
        preview._action = self._act  # type: ignore[method-assign]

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
            self.preview.env.backend.advance_clock(now - before)  # `advance_time` would reject a concurrent click
            before = now
            if self._shown != self._requests() and not self._lock.locked():
                with suppress(simcord.SetupError, TimeoutError):  # the bot is busy, and the next tick tries again
                    async with self._lock:
                        await self.preview.refresh()
                        self._shown = self._requests()

    async def _pages(self, request: web.Request) -> web.Response:
        """Open a new page at the newest message. The simulator chooses the scroll target only once, at the start."""
        template = self.preview._pages.get("python")
        if template is not None and (messages := self.preview.channel.history(viewer=template.viewer)):
            template.target_id, template.window_end_id = messages[-1].id, None
        response: web.Response = await super()._pages(request)
        return response

    async def _act(self, context_id: str | None, body: Mapping[str, Any]) -> dict[str, Any]:
        """Accept an action from a page that is one redraw behind, as it is after each planned turn.

        The simulator would reject it, but Discord does not. A control that no longer exists is still rejected.
        """
        async with self._lock:
            page = self.preview._get_page(context_id)
            current, revision = self._shown == self._requests(), page.revision
            if isinstance(body, Mapping):
                body = {**body, "published_revision": revision}
            receipt: dict[str, Any] = await self._perform(context_id, body)
            if current and page.revision != revision:  # it has redrawn the page by itself
                self._shown = self._requests()
        return receipt

    async def _static(self, request: web.Request) -> web.Response:
        response: web.Response = await super()._static(request)
        if response.content_type == "text/css":
            response.text = f"{response.text}{_STYLE}"
        elif request.path.endswith("/timeline.js") and response.text:
            response.text = response.text.replace(_STAY, _FOLLOW)
        return response

    def _requests(self) -> int:
        return len(self.preview.env.http_requests)
