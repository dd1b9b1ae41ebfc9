"""Reply to an interaction within Discord's three-second deadline."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum, auto
from math import inf
from typing import Any

import discord
from discord import InteractionResponseType as Kind

from bot.delivery.api import Channels, InteractionApi, Json
from bot.delivery.failures import SEND_ERRORS, code_of, may_have_arrived
from bot.views.posts import Post

_DEADLINE = 3.0
_DEFER_AFTER = 1.7
_MIN_DEFER_DELAY = 0.25  # enough to open a form, even if clock skew makes every interaction look late
_LATEST_START = 2.6  # a step that starts later might be saved although Discord shows a failure
_RACE_WINDOW = 1.0  # seconds in which a menu selection can race with an edit of its message
_EDIT_MEMORY = 60.0  # seconds; a menu is reset when its handler ends, which may be well after the deadline
_RETRY_PAUSES = (0.0, 0.5)
_ALREADY_ANSWERED = 40060
_PRIVATE = {"flags": discord.MessageFlags(ephemeral=True).value}
_SAVED, _IN_CHANNEL = "✅ Saved.", "✅ Done. The result is in the channel."
_UPLOAD_FAILED = "⚠️ I could not upload the file. Please try again."
_REPLY_FAILED = "⚠️ Discord would not take my answer. Look at the channel, and try again if nothing changed."


class _State(Enum):
    FRESH = auto()
    DEFERRED = auto()
    ANSWERED = auto()
    LOST = auto()


class ReplyContext:
    """State shared between replies."""

    def __init__(self) -> None:
        self.skew = 0.0  # seconds that the host's clock is ahead of Discord's
        self.rewritten: dict[int, float] = {}  # when each recently edited card was edited, by message id

    def rewrite(self, card: int) -> None:
        now = asyncio.get_running_loop().time()
        self.rewritten.pop(card, None)
        self.rewritten[card] = now  # so the oldest is first
        while self.rewritten[oldest := next(iter(self.rewritten))] < now - _EDIT_MEMORY:
            del self.rewritten[oldest]


class Reply:
    """Replies directly if possible, which takes one request and can ping. Near the deadline it defers."""

    def __init__(self, interaction: discord.Interaction, context: ReplyContext) -> None:
        self.id, self._interaction, self._token = interaction.id, interaction, InteractionApi(interaction)
        self._state, self._lock, self._loop = _State.FRESH, asyncio.Lock(), asyncio.get_running_loop()
        self._lag = (discord.utils.utcnow() - interaction.created_at).total_seconds()
        self._context, self._arrived = context, self._loop.time()
        context.skew = min(context.skew, self._lag)
        self._deadline = self._loop.call_later(max(_MIN_DEFER_DELAY, _DEFER_AFTER - self._age), self._near_deadline)
        self._deferring: asyncio.Task[None] | None = None
        self.default_text = ""  # sent if there is no other reply
        self.last_error: BaseException | None = None  # for /selftest to report
        self._answered = False
        self._may_edit = False  # the response left the pressed message as it was, so that can still be replaced
        self.result_shown = False  # in another interaction's message, so a press needs no reply of its own
        self.discreet = False  # the initial response must be private, since it shows the command's options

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
        """The bot's permissions in this channel."""
        return self._interaction.app_permissions.value

    @property
    def pressed_text(self) -> str | None:
        return self._interaction.message.content if self._interaction.message else None

    async def update(self, post: Post) -> bool:
        """Edit the pressed message if there has been no response yet. Raises one of SEND_ERRORS on failure."""
        async with self._lock:
            if fresh := self._state is _State.FRESH:
                await self._answer(Kind.message_update, post.payload(editing=True))
        return fresh

    async def awaited(self) -> bool:
        """Return whether the interaction is still alive. If not, the member has seen a failure and will try again."""
        if self._state is _State.FRESH and self._age < _LATEST_START:
            return True
        await self._acknowledge()  # succeeds only if the interaction has not expired
        return self._state in (_State.DEFERRED, _State.ANSWERED)

    async def public(self, post: Post) -> int | None:
        """Send a public message and return its id, if known. Raises one of SEND_ERRORS on failure."""
        if post.files:
            await self._acknowledge()
        async with self._lock:
            if self._state is _State.DEFERRED or (self.discreet and self._state is _State.FRESH):
                # A deferred response is private and pings nobody, so fill it and post a follow-up.
                await self._send(Post(_IN_CHANNEL), private=True)
            return await self._send(post, private=False)

    async def private(self, posts: Iterable[Post]) -> bool:
        """Send private messages, and return whether they arrived."""
        async with self._lock:
            try:
                for post in posts:
                    await self._send_private(post)
            except SEND_ERRORS:
                self.default_text = _UPLOAD_FAILED if post.files else _REPLY_FAILED
                return False
        return True

    async def show(self, post: Post, *more: Post) -> None:
        """Show a panel in place of the private one that was pressed, or else as a new private message, then `more`."""
        if not (self.on_panel and await self._replace_panel(post)):
            await self.private([post])
        if more:
            await self.private(more)

    async def ask(self, form: discord.ui.Modal) -> None:
        """Open a form, which Discord allows only as a first answer."""
        if not await self._try_answer(Kind.modal, form.to_dict()):
            await self.private([Post("The form did not open, and nothing changed. Please try again.")])

    async def defer(self) -> None:
        """Show the member that the bot is working, until the next private message takes that notice's place."""
        await self._try_answer(*self._deferral(visible=True))

    async def finish(self, channels: Channels) -> None:
        """Reply if nothing has yet, and reset a public menu so that it can be used again."""
        if self.result_shown and self._interaction.message is not None:
            await self._acknowledge()
        if self._state in (_State.FRESH, _State.DEFERRED) or (self._may_edit and not self.result_shown):
            await self.private([Post(self.default_text or (_IN_CHANNEL if self.result_shown else _SAVED))])
        self._deadline.cancel()
        message = self._interaction.message
        if not self._answered and message and not self.on_panel and (menus := self._menus()):
            with suppress(*SEND_ERRORS):
                await channels.edit(message.channel.id, message.id, menus)
        # The outbox may keep this object for a while, so free the large message.
        self._interaction.message = None

    @property
    def _age(self) -> float:
        return self._lag - self._context.skew + self._loop.time() - self._arrived

    def _near_deadline(self) -> None:
        self._deferring = asyncio.create_task(self._acknowledge())

    async def _acknowledge(self) -> None:
        """Meet Discord's deadline. For a press this shows nothing, so it leaves no notice to be filled in."""
        await self._try_answer(*self._deferral(visible=self._interaction.message is None))

    def _deferral(self, *, visible: bool) -> tuple[Kind, Json]:
        if (menus := self._menus()) is not None:
            return Kind.message_update, menus
        return (Kind.deferred_channel_message, _PRIVATE) if visible else (Kind.deferred_message_update, {})

    async def _replace_panel(self, post: Post) -> bool:
        if post.files:
            await self._acknowledge()
        elif await self._try_answer(Kind.message_update, post.payload(editing=True)):
            return True
        async with self._lock:
            if self._may_edit:
                with suppress(*SEND_ERRORS):
                    await self._token.fill(post.payload(editing=True), post)
                    self._may_edit = False
                    return True
        return False

    def _menus(self) -> Json | None:
        """Return an edit that resets the menu used, if any. Discord does not resend a choice that is still selected."""
        data: Any = self._interaction.data
        if (message := self._interaction.message) is None or "values" not in data:
            return None
        if self._context.rewritten.get(message.id, -inf) > self._arrived - _RACE_WINDOW:
            return {}  # an empty edit, since this interaction's copy of the controls may be stale
        return {"components": [row.to_dict() for row in message.components]}

    async def _try_answer(self, kind: Kind, data: Json) -> bool:
        """Send a response that is only valid as the initial one, and return whether that succeeded."""
        async with self._lock:
            if self._state is _State.FRESH:
                with suppress(*SEND_ERRORS):
                    await self._answer(kind, data)
                    return True
        return False

    async def _send_private(self, post: Post) -> None:
        """Send a private message, with one retry: there is no other route, and a duplicate is better than a loss."""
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
                # An upload can outlast the deadline, and a menu has to be reset, so neither is the initial response.
                if not post.files and self._menus() is None:
                    return await self._answer(Kind.channel_message, data)
                await self._answer(*self._deferral(visible=True))
            except discord.HTTPException as error:
                if error.code != _ALREADY_ANSWERED:
                    raise
        try:
            send = self._token.fill if self._state is _State.DEFERRED else self._token.follow_up
            message = await send(post.payload(editing=True) if self._state is _State.DEFERRED else data, post)
        except SEND_ERRORS as error:
            if not (post.files and isinstance(error, TimeoutError)):  # the member must still be told that it failed
                self._record_error(error)
            raise
        self._state, self._may_edit = _State.ANSWERED, False
        return message

    async def _answer(self, kind: Kind, data: Json) -> int | None:
        """Send the initial response. Discord accepts only one, so a retry is safe and "already answered" is success."""
        pauses, uncertain_error, age = iter(_RETRY_PAUSES), None, self._age
        while True:
            try:
                message = await self._token.answer(kind, data)
                break
            except SEND_ERRORS as error:
                if uncertain_error and code_of(error) == _ALREADY_ANSWERED:
                    message = None
                    break
                self._record_error(error)
                if not (self.usable and may_have_arrived(error)) or (pause := next(pauses, None)) is None:
                    if uncertain_error:
                        self._state = _State.LOST  # the interaction's state is unknown
                    raise uncertain_error or error from None
                uncertain_error = error
                await asyncio.sleep(pause)
        if age > _DEADLINE:  # Discord accepted it, so the host's clock must be ahead
            self._context.skew = self._lag
        self._state = _State.DEFERRED if kind is Kind.deferred_channel_message else _State.ANSWERED
        self._answered = True
        self._may_edit = kind in (Kind.deferred_message_update, Kind.message_update) and "content" not in data
        self._deadline.cancel()
        return message

    def _record_error(self, error: BaseException) -> None:
        """Update the state after an error. Only an expired token or a timeout makes the interaction unusable."""
        self.last_error = error
        if isinstance(error, TimeoutError) or (isinstance(error, discord.HTTPException) and error.status in (401, 404)):
            self._state = _State.LOST
        elif code_of(error) == _ALREADY_ANSWERED:
            self._state, self._answered = _State.ANSWERED, True
