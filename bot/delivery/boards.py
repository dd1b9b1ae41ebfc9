"""Keeping each encounter's pinned board current. The fight never waits for it, and goes on without it."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

import discord

from bot.delivery.reply import SEND_ERRORS, describe
from bot.delivery.trouble import Trouble, trouble_of
from bot.rules.core.visibility import Reader
from bot.service.memory import Cache, Tasks
from bot.service.steps import Step
from bot.storage.errors import StorageError
from bot.storage.store import Store
from bot.views.posts import Post
from bot.views.status import board

log = logging.getLogger(__name__)

_MESSAGE_GONE, _TOO_MANY_EDITS = 10008, 30046
_DENIED_PAUSE = 300.0  # Discord bans an address that keeps earning 403s
_RETRIES = (6.0, 30.0)
_PATIENCE = 15.0
_EDITS_A_SECOND = 25  # Discord allows 50 requests a second in all, and a turn's post must not queue behind boards


@dataclass(slots=True)
class _Board:
    message: int | None
    shown: int | None = None  # a hash of what it says
    pin_due: bool = True  # until it is seen pinned, or pinning has been tried
    denied_at: float | None = None
    failures: int = 0


class Boards:
    def __init__(self, client: discord.Client, store: Store, delay: float) -> None:
        self._client, self._store, self._delay = client, store, delay
        self.waiting: dict[int, Step] = {}  # by encounter, from its first change until the board shows its last
        self.known, self.tasks = Cache[_Board](), Tasks()

    def touch(self, step: Step) -> None:
        """Have the board show this step, or a later one, after the delay."""
        key = step.encounter.id
        earlier = self.waiting.get(key)
        if earlier is None or earlier.number < step.number:
            self.waiting[key] = step
        if earlier is None:
            self.tasks.later(key, 0 if step.number == 1 else self._pause(), partial(self._update, key))

    async def close(self, patience: float) -> None:
        """Draw the boards whose delay has not run out, since nothing else would until their next step."""
        self.tasks.hurry()
        await self.tasks.close(patience)
        self.known.clear()

    def _pause(self) -> float:
        """The delay, or longer while many boards are waiting."""
        return max(self._delay, len(self.waiting) // _EDITS_A_SECOND)

    async def _update(self, key: int) -> None:
        step, retry = self.waiting[key], None
        try:
            retry = await self._attempt(step)
        except StorageError as error:
            log.warning("Cannot keep the board of encounter %d: %s", key, error)
        finally:
            if retry is None and self.waiting[key] is step:
                del self.waiting[key]
            else:
                self.tasks.later(key, self._pause() if retry is None else retry, partial(self._update, key))

    async def _attempt(self, step: Step) -> float | None:
        """Draw the board, and return how soon to try again, if at all."""
        key = step.encounter.id
        if (state := self.known.get(key)) is None:
            stored = step.encounter if step.number == 1 else await self._store.encounter(key)
            state = self.known.put(key, _Board(stored.board if stored else None))
        if state.denied_at is not None and step.at - state.denied_at < _DENIED_PAUSE:
            return None
        try:
            async with asyncio.timeout(_PATIENCE):
                await self._draw(step, state)
        except SEND_ERRORS as error:
            log.warning("Cannot draw the board in channel %d: %s", step.encounter.channel, describe(error))
            trouble = trouble_of(error)
            if trouble is Trouble.PASSING and state.failures < len(_RETRIES):
                state.failures += 1
                return _RETRIES[state.failures - 1]
            state.denied_at = step.at if trouble is Trouble.FORBIDDEN else None
        state.failures = 0
        if step.ended:
            self.known.drop(key)
        return None

    async def _draw(self, step: Step, state: _Board) -> None:
        post, ended = board(step.sight(Reader.EVERYONE)), step.ended
        channel = self._client.get_partial_messageable(step.encounter.channel)
        if state.message is not None and state.shown != hash(post.embed):
            await self._edit(channel, state, post)
        if state.message is None:
            if ended:
                return
            state.message, state.pin_due = (await channel.send(**post.arguments())).id, True
            await self._store.note_board(step.encounter.id, state.message)
        state.shown = hash(post.embed)
        # Pinning is tried once: without the permission, or at the channel's 250 pins, the board just stays unpinned.
        if ended or state.pin_due:
            state.pin_due, message = False, channel.get_partial_message(state.message)
            with suppress(discord.HTTPException):
                await (message.unpin() if ended else message.pin())

    async def _edit(self, channel: discord.PartialMessageable, state: _Board, post: Post) -> None:
        """Edit the board, or forget it if it has to be posted anew."""
        assert state.message is not None
        message = channel.get_partial_message(state.message)
        try:
            if (await message.edit(**post.arguments(editing=True))).pinned:
                state.pin_due = False
        except discord.HTTPException as error:
            if error.code not in (_MESSAGE_GONE, _TOO_MANY_EDITS):
                raise
            state.message = None
            if error.code == _TOO_MANY_EDITS:
                with suppress(discord.HTTPException):
                    await message.delete()
