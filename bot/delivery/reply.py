"""Answering one interaction within Discord's three seconds, whatever else is slow."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum, auto
from math import inf
from typing import Any

import discord
from discord import InteractionResponseType as Kind

from bot.delivery.api import SEND_ERRORS, Channels, Json, Token, code_of, describe, may_have_arrived
from bot.views.posts import Post

log = logging.getLogger(__name__)

_DEADLINE = 3.0
_DEFER_AFTER = 1.7
_LEAST_GRACE = 0.25  # time enough to open a form, even if the host's clock makes every interaction look late
_TOO_CLOSE = 2.6  # a step that began now might be stored, and yet be shown as failed
_CROSSING = 1.0  # seconds in which a pick and an edit of its message may cross on the way
_RETRY_PAUSES = (0.0, 0.5)
_ALREADY_ANSWERED = 40060
_PRIVATE = {"flags": discord.MessageFlags(ephemeral=True).value}
_SAVED = "✅ Saved."
_UNHEARD = "⚠️ Discord would not take my answer. Check /status, and try again if nothing changed."


class _State(Enum):
    FRESH = auto()
    DEFERRED = auto()
    ANSWERED = auto()
    LOST = auto()


class Lately:
    """What one reply has to know of the others."""

    def __init__(self) -> None:
        self.skew = 0.0  # seconds that the host's clock is ahead of Discord's, which dates each interaction by its id
        self.rewritten: dict[int, float] = {}  # cards that are being written into, and since when

    def rewrite(self, card: int) -> None:
        now = asyncio.get_running_loop().time()
        self.rewritten.pop(card, None)
        self.rewritten[card] = now  # so the oldest is first
        while self.rewritten[oldest := next(iter(self.rewritten))] < now - _DEADLINE:
            del self.rewritten[oldest]


class Reply:
    """Answers at once if it can, since that is one request and it pings. Near the deadline it defers, privately."""

    def __init__(self, interaction: discord.Interaction, lately: Lately) -> None:
        self.id, self._interaction, self._token = interaction.id, interaction, Token(interaction)
        self._state, self._turn, self._loop = _State.FRESH, asyncio.Lock(), asyncio.get_running_loop()
        self._lag = (discord.utils.utcnow() - interaction.created_at).total_seconds()
        self._lately, self._arrived = lately, self._loop.time()
        lately.skew = min(lately.skew, self._lag)
        self._deadline = self._loop.call_later(max(_LEAST_GRACE, _DEFER_AFTER - self._age), self._near_deadline)
        self._deferring: asyncio.Task[None] | None = None
        self.last_word = _SAVED  # if nothing else is said
        self._answered = False
        self.discreet = False  # the first answer must be private, since it shows the command's options

    @property
    def usable(self) -> bool:
        return self._state is not _State.LOST

    @property
    def answered(self) -> bool:
        return self._state is _State.ANSWERED

    @property
    def on_panel(self) -> bool:
        """Whether this answers a control on a private message."""
        return self._interaction.message is not None and self._interaction.message.flags.ephemeral

    @property
    def permissions(self) -> int:
        """The bot's own, in this channel."""
        return self._interaction.app_permissions.value

    @property
    def pressed_text(self) -> str | None:
        return self._interaction.message.content if self._interaction.message else None

    async def update(self, post: Post) -> bool:
        """Change the message that was pressed, if no answer has been given yet; or raise one of SEND_ERRORS."""
        async with self._turn:
            if fresh := self._state is _State.FRESH:
                await self._answer(Kind.message_update, post.payload(editing=True))
        return fresh

    async def awaited(self) -> bool:
        """Whether the member still waits for an answer. If not, they have been shown a failure, and will try again."""
        if self._state is _State.FRESH and self._age < _TOO_CLOSE:
            return True
        await self.defer()  # only Discord knows for sure
        return self._state in (_State.DEFERRED, _State.ANSWERED)

    async def public(self, post: Post) -> int | None:
        """Say something to the channel, and return its id if Discord gave one; or raise one of SEND_ERRORS."""
        async with self._turn:
            if self._state is _State.DEFERRED or (self.discreet and self._state is _State.FRESH):
                # What fills a deferred reply is private and pings nobody, so it must not be the news itself.
                await self._send(Post(_SAVED), private=True)
            return await self._send(post, private=False)

    async def private(self, posts: Iterable[Post]) -> bool:
        """Say something to this member alone, and return whether it arrived."""
        async with self._turn:
            try:
                for post in posts:
                    await self._tell(post)
            except SEND_ERRORS as error:
                self.last_word = _UNHEARD
                log.warning("A private reply was lost: %s", describe(error))
                return False
        return True

    async def show(self, post: Post) -> None:
        """Show a panel in place of the private one that was pressed, or else as a new private message."""
        if not (self.on_panel and await self._first(Kind.message_update, post.payload(editing=True), post)):
            await self.private([post])

    async def ask(self, form: discord.ui.Modal) -> None:
        """Open a form, which Discord allows only as a first answer."""
        if not await self._first(Kind.modal, form.to_dict()):
            await self.private([Post("The form did not open, and nothing changed. Please try again.")])

    async def defer(self) -> None:
        if (menus := self._menus()) is not None:
            await self._first(Kind.message_update, menus)
        else:
            await self._first(Kind.deferred_channel_message, _PRIVATE)

    async def finish(self, channels: Channels) -> None:
        """Make sure that the member has had some answer, and that a public menu can be picked from again."""
        if self._state in (_State.FRESH, _State.DEFERRED):
            await self.private([Post(self.last_word)])
        self._deadline.cancel()
        message = self._interaction.message
        if not self._answered and message and not self.on_panel and (menus := self._menus()):
            with suppress(*SEND_ERRORS):
                await channels.edit(message.channel.id, message.id, menus)
        # The outbox may keep this reply for a while, and has no use for the large message that was pressed.
        self._interaction.message = None

    @property
    def _age(self) -> float:
        return self._lag - self._lately.skew + self._loop.time() - self._arrived

    def _near_deadline(self) -> None:
        self._deferring = asyncio.create_task(self.defer())

    def _menus(self) -> Json | None:
        """The message of a pick, to draw it again: a menu that goes on showing a choice will not send it twice."""
        data: Any = self._interaction.data
        if (message := self._interaction.message) is None or "values" not in data:
            return None
        if self._lately.rewritten.get(message.id, -inf) > self._arrived - _CROSSING:
            return {}  # an edit that changes nothing, since the controls that came with this pick may be out of date
        return {"components": [row.to_dict() for row in message.components]}

    async def _first(self, kind: Kind, data: Json, post: Post | None = None) -> bool:
        """Give what can only be a first answer, if there is still time for one."""
        async with self._turn:
            if self._state is _State.FRESH:
                with suppress(*SEND_ERRORS):
                    await self._answer(kind, data, post)
                    return True
        return False

    async def _tell(self, post: Post) -> None:
        """A private message has no other way to go, and is better doubled than lost."""
        try:
            await self._send(post, private=True)
        except SEND_ERRORS as error:
            if not (self.usable and may_have_arrived(error)):
                raise
            await self._send(post, private=True)

    async def _send(self, post: Post, *, private: bool) -> int | None:
        if self._state is _State.LOST:
            raise TimeoutError("the interaction has expired")
        data = post.payload() | (_PRIVATE if private else {})
        if self._state is _State.FRESH:
            try:
                if (menus := self._menus()) is None:
                    return await self._answer(Kind.channel_message, data, post)
                await self._answer(Kind.message_update, menus)
            except discord.HTTPException as error:
                if error.code != _ALREADY_ANSWERED:
                    raise
        try:
            send = self._token.fill if self._state is _State.DEFERRED else self._token.follow_up
            message = await send(post.payload(editing=True) if self._state is _State.DEFERRED else data, post)
        except SEND_ERRORS as error:
            self._note(error)
            raise
        self._state = _State.ANSWERED
        return message

    async def _answer(self, kind: Kind, data: Json, post: Post | None = None) -> int | None:
        """Only one first answer is ever taken, so a retry is safe, and "already answered" proves that it arrived."""
        pauses, doubt, age = iter(_RETRY_PAUSES), None, self._age
        while True:
            try:
                message = await self._token.answer(kind, data, post)
                break
            except SEND_ERRORS as error:
                if doubt and code_of(error) == _ALREADY_ANSWERED:
                    message = None
                    break
                self._note(error)
                if not (self.usable and may_have_arrived(error)) or (pause := next(pauses, None)) is None:
                    if doubt:
                        self._state = _State.LOST  # nobody knows what a further answer would follow
                    raise doubt or error from None
                doubt = error
                await asyncio.sleep(pause)
        if age > _DEADLINE:  # it cannot have been that old
            self._lately.skew = self._lag
        self._state = _State.DEFERRED if kind is Kind.deferred_channel_message else _State.ANSWERED
        self._answered = True
        self._deadline.cancel()
        return message

    def _note(self, error: BaseException) -> None:
        """Only after an expired token or a silence is there no point in trying this interaction again."""
        if isinstance(error, TimeoutError) or (isinstance(error, discord.HTTPException) and error.status in (401, 404)):
            self._state = _State.LOST
        elif code_of(error) == _ALREADY_ANSWERED:
            self._state = _State.ANSWERED
