"""Answering one interaction within Discord's three seconds, whatever else is slow."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from enum import Enum, auto

import aiohttp
import discord

from bot.views.posts import Post

log = logging.getLogger(__name__)

SEND_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError, TimeoutError)
"""All the ways in which a request to Discord fails."""

_DEFER_AFTER = 1.7
_PATIENCE = 6.0  # discord.py would go on retrying a 500 for 25 s
_ALREADY_ANSWERED = 40060
_SAVED = "✅ Saved."
_DISCREET = "✅ Done. Nobody can read your options."
_UNHEARD = "⚠️ Discord would not take my answer. Check /status, and try again if nothing changed."


class _State(Enum):
    FRESH = auto()
    DEFERRED = auto()
    ANSWERED = auto()
    LOST = auto()


class Reply:
    """Answers at once if it can, since that is one request and it pings. Near the deadline it defers, privately."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._interaction, self._state, self._turn = interaction, _State.FRESH, asyncio.Lock()
        self._deadline = asyncio.get_running_loop().call_later(_DEFER_AFTER, self._near_deadline)
        self._deferring: asyncio.Task[None] | None = None
        self._last_word = _SAVED
        self.discreet = False  # the first answer must be private, since it shows the command's options

    @property
    def usable(self) -> bool:
        return self._state is not _State.LOST

    @property
    def on_panel(self) -> bool:
        """Whether this answers a control on a private message."""
        return self._interaction.message is not None and self._interaction.message.flags.ephemeral

    async def public(self, post: Post) -> None:
        """Say something to the channel, or raise one of SEND_ERRORS."""
        async with self._turn:
            if self._state is _State.DEFERRED or (self.discreet and self._state is _State.FRESH):
                # What fills a deferred reply is private and pings nobody, so it must not be the news itself.
                await self._send(Post(_SAVED), private=True)
            await self._send(post, private=False)

    async def private(self, posts: Iterable[Post]) -> bool:
        """Say something to this member alone, and return whether it arrived."""
        async with self._turn:
            try:
                for post in posts:
                    await self._tell(post)
            except SEND_ERRORS as error:
                self._last_word = _UNHEARD
                log.warning("A private reply was lost: %s", describe(error))
                return False
        return True

    async def answer_discreetly(self, posts: Sequence[Post]) -> None:
        await self.private(posts or [Post(_DISCREET)])

    async def show(self, post: Post) -> None:
        """Show a panel in place of the private one that was pressed, or else as a new private message."""
        async with self._turn:
            if self._state is _State.FRESH and self.on_panel:
                with suppress(*SEND_ERRORS):
                    async with self._request():
                        await self._interaction.response.edit_message(**post.arguments(editing=True))
                    return
        await self.private([post])

    async def ask(self, form: discord.ui.Modal) -> None:
        """Open a form, which Discord allows only as a first answer."""
        async with self._turn:
            if self._state is _State.FRESH:
                with suppress(*SEND_ERRORS):
                    async with self._request():
                        await self._interaction.response.send_modal(form)
                    return
        await self.private([Post("The form did not open, and nothing changed. Please try again.")])

    async def defer(self) -> None:
        async with self._turn:
            if self._state is _State.FRESH:
                try:
                    async with self._request(then=_State.DEFERRED):
                        await self._interaction.response.defer(ephemeral=True, thinking=True)
                except SEND_ERRORS as error:
                    # discord.py retried a deferral that had arrived, so a private placeholder is waiting.
                    if isinstance(error, discord.HTTPException) and error.code == _ALREADY_ANSWERED:
                        self._state = _State.DEFERRED

    async def finish(self) -> None:
        """Make sure that the member has had some answer."""
        if self._state in (_State.FRESH, _State.DEFERRED):
            await self.private([Post(self._last_word)])
        self._deadline.cancel()
        # An answered interaction is a cycle, so its large message would otherwise wait for the garbage collector.
        self._interaction.message = None

    def _near_deadline(self) -> None:
        self._deferring = asyncio.create_task(self.defer())

    async def _tell(self, post: Post) -> None:
        """discord.py does not retry a broken connection, and a private message has no other way to go."""
        before = self._state
        try:
            await self._send(post, private=True)
        except (aiohttp.ClientError, ConnectionError):
            self._state = before
            await self._send(post, private=True)

    async def _send(self, post: Post, *, private: bool) -> None:
        interaction, state = self._interaction, self._state
        if state is _State.LOST:
            raise TimeoutError("the interaction has expired")
        try:
            async with self._request():
                if state is _State.FRESH:
                    await interaction.response.send_message(**post.arguments(), ephemeral=private)
                elif state is _State.DEFERRED:
                    await interaction.edit_original_response(**post.arguments(editing=True))
                else:
                    await interaction.followup.send(**post.arguments(), ephemeral=private)
        except discord.HTTPException as error:
            if error.code != _ALREADY_ANSWERED or state is not _State.FRESH:
                raise
            self._state = _State.ANSWERED
            await self._send(post, private=private)

    @asynccontextmanager
    async def _request(self, then: _State = _State.ANSWERED) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(_PATIENCE):
                yield
        except SEND_ERRORS as error:
            # Only after an expired token or a silence is there no point in trying this interaction again.
            if not isinstance(error, discord.HTTPException) or error.status in (401, 404):
                self._state = _State.LOST
            raise
        self._state = then
        self._deadline.cancel()


def describe(error: BaseException) -> str:
    """An error for the log, without the address, which may hold an interaction's token."""
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}, code {error.code}"
    return type(error).__name__
