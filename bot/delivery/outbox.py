"""Post committed steps exactly once and in order. Each channel has its own queue."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial

import discord

from bot.delivery.api import Channels
from bot.delivery.failures import SEND_ERRORS, code_of, may_have_arrived
from bot.delivery.message_edits import Controls
from bot.delivery.pending_messages import (
    PROBE,
    PendingMessage,
    join_results,
    pending_messages_of,
    plain_text_of,
    recognise,
    stand_in,
)
from bot.delivery.reply import Reply, ReplyContext
from bot.delivery.send_errors import DirectMessages, SendError, classify_error, explanation
from bot.service.channel_state import IDLE_SECONDS, Tasks
from bot.service.emotes import Emotes
from bot.service.fights import Fights
from bot.service.steps import Step
from bot.storage.errors import StorageError
from bot.storage.records import Progress
from bot.views.posts import Post

log = logging.getLogger(__name__)

BACKOFF = (1.0, 6.0, 20.0, 60.0, 120.0)
"""Seconds before each retry. After the last, the queue waits for the channel's next step or a restart."""
_REPLACEMENTS, _PROBE = (1000, 3000), 2000  # nonce variants for replacement and probe messages
_MESSAGE_ERRORS = (SendError.FILTERED, SendError.REJECTED)
_MAX_HISTORY_RETRIES = 3  # retries while the history is unreadable; after that, risk a duplicate
_EMPTY_MESSAGE = 50006
_CLOCK_SLACK = 600.0
_MAX_NOTICE_AGE = 86_400.0

_Route = Callable[[Post], Awaitable[int | None]]


@dataclass(slots=True)
class _Queue:
    messages: deque[PendingMessage] = field(default_factory=deque)
    busy: asyncio.Lock = field(default_factory=asyncio.Lock)
    retries: int = 0
    newest: int = 0  # the id of the last message posted from this queue
    emote: list[int] = field(default_factory=list)  # the ids of the messages posted so far for the step's emote
    reported: set[SendError] = field(default_factory=set)


class Outbox:
    def __init__(
        self, channels: Channels, direct: DirectMessages, fights: Fights, emotes: Emotes, replies: ReplyContext
    ) -> None:
        self._channels, self._direct, self._fights, self._store = channels, direct, fights, fights.store
        self._emotes, self.controls = emotes, Controls(channels, fights.store, replies)
        self.queues: dict[int, _Queue] = {}
        self._evicted: set[int] = set()  # channels whose unposted steps are only in the database
        self.tasks = Tasks()

    def enqueue(self, channel: int, messages: Sequence[PendingMessage]) -> None:
        """Queue a step's messages. To keep the order, there must be no await between the commit and this call."""
        queue = self._queue(channel)
        queue.retries = 0
        queue.messages += messages

    def skip(self, step: Step) -> None:
        """Mark a step that has no messages as posted, unless earlier steps are still waiting."""
        if step.encounter.channel not in self.queues and step.encounter.channel not in self._evicted:
            self._store.note(step.encounter.id, Progress(posted=step.number))

    async def flush(self, channel: int) -> None:
        """Try to post the messages that are waiting now. Whoever queues a later one flushes that."""
        if channel not in self.queues and channel not in self._evicted:
            return
        queue = self._queue(channel)
        newest = _position(queue.messages[-1]) if queue.messages else None
        async with queue.busy:
            self.tasks.cancel(channel)
            if channel in self._evicted and not await self._reload(channel, queue):
                return
            while queue.messages and (newest is None or _position(queue.messages[0].steps[0]) <= newest):
                if not await self._advance(channel, queue):
                    break
                queue.retries = 0
            if not queue.messages and self.queues.get(channel) is queue:
                del self.queues[channel]

    async def say(self, channel: int, reply: Reply, post: Post) -> None:
        """Post a message that belongs to no step. It is not stored or retried later."""
        pending = PendingMessage(reply.id, 0, self._fights.clock(), reply.id, (), False, reply, post, 0, True)
        if await self._post(channel, _Queue(deque([pending]), newest=reply.id), pending) is not None:
            await reply.private([Post("⚠️ Discord would not take that message. Please try again.")])

    def _queue(self, channel: int) -> _Queue:
        return self.queues.get(channel) or self.queues.setdefault(channel, _Queue())

    async def _advance(self, channel: int, queue: _Queue) -> bool:
        """Try to post the first queued message, and return whether to continue with the next."""
        join_results(queue.messages)
        pending = queue.messages[0]
        picked_on_card = pending.role.card and pending.part == 0 and not pending.failures
        if picked_on_card and await self.controls.write_into_card(channel, pending):
            pending.post = None
        failure = await self._post(channel, queue, pending)
        if failure is SendError.TRANSIENT and pending.failures > 1 and await self._probe_succeeds(channel, queue):
            still_stuck = await self._post(channel, queue, pending) is not None
            failure = SendError.REJECTED if still_stuck else None
        if failure is SendError.TRANSIENT and queue.retries < len(BACKOFF):
            self.tasks.later(channel, BACKOFF[queue.retries], partial(self.flush, channel))
            queue.retries += 1
            return False
        if failure in _MESSAGE_ERRORS and pending.joined:  # find out which of them Discord objects to
            queue.messages.popleft()
            queue.messages.extendleft(replace(each, failures=1) for each in reversed(pending.joined))
            return True
        if failure in _MESSAGE_ERRORS and pending.post is not None and pending.post.icon:
            pending.post = replace(pending.post, icon="")  # Discord may only object to the icon's URL
            return True
        if failure in _MESSAGE_ERRORS and pending.post is not None:
            if pending.post.author:
                with suppress(StorageError):
                    await self._emotes.give_back(pending.encounter, pending.number)
            for variant in _REPLACEMENTS[: 1 if pending.post.fallback is None else 2]:
                pending.post, pending.variant = stand_in(pending.post), variant
                if await self._post(channel, queue, pending) not in _MESSAGE_ERRORS:
                    break
        if failure is not None:
            if failure not in _MESSAGE_ERRORS:
                # Timers must not skip players who cannot be pinged. The channel's next step restarts them.
                self._fights.timers.cancel(channel)
            await self._notify_gms(channel, queue, pending, failure)
            if failure is not SendError.GONE and failure not in _MESSAGE_ERRORS:
                self.tasks.later(channel, IDLE_SECONDS, partial(self._evict, channel))
                return False
        plain = await self._replace_embed(channel, pending) if pending.embed_dropped else []
        await self._record_posted(channel, queue, pending)
        queue.messages.popleft()
        queue.messages.extendleft(reversed(plain))
        return True

    async def _replace_embed(self, channel: int, pending: PendingMessage) -> list[PendingMessage]:
        """Return the plain messages that must follow one whose embed was dropped. They are the emote from now on."""
        assert pending.post is not None
        plain = plain_text_of(pending)
        if pending.message and not (pending.post.content or any(pending.post.rows)):
            with suppress(*SEND_ERRORS):
                await self._channels.delete(channel, pending.message)
        pending.post, pending.last = replace(pending.post, author=""), False
        return plain

    async def _record_posted(self, channel: int, queue: _Queue, pending: PendingMessage) -> None:
        for each in pending.steps if pending.arrived or pending.joined else ():
            if each.reply is not None:
                each.reply.result_shown = True
        if (
            pending.arrived and pending.message is None and not pending.embed_dropped
        ):  # Discord's response was lost, so look up the id
            pending.doubted, pending.arrived = True, False
            await self._check_history(channel, queue, pending)
            pending.arrived = True
        queue.newest = pending.message or queue.newest
        if pending.message and pending.post and pending.post.author:
            queue.emote.append(pending.message)
            with suppress(StorageError):
                await self._store.emotes.set_messages(pending.encounter, pending.number, queue.emote)
        await self.controls.posted(channel, pending, queue.newest)
        if pending.last:
            queue.emote = []

    async def _post(self, channel: int, queue: _Queue, pending: PendingMessage) -> SendError | None:
        """Try each route in turn. If an attempt may have arrived, check the channel before the next."""
        if pending.post is None or pending.arrived:
            return None
        if SendError.GONE in queue.reported:
            return SendError.GONE
        failure = SendError.TRANSIENT
        for route, direct in self._routes(channel, queue, pending):
            if pending.doubted and not await self._check_history(channel, queue, pending):
                break
            if pending.arrived:
                return None
            try:
                pending.message, pending.arrived = await route(pending.post), True
            except SEND_ERRORS as error:
                pending.doubted = may_have_arrived(error)
                if direct or classify_error(error) is SendError.FILTERED:
                    failure = classify_error(error)
                if failure in _MESSAGE_ERRORS:
                    break
            else:
                return None
        pending.failures += 1
        return failure

    def _routes(self, channel: int, queue: _Queue, pending: PendingMessage) -> Iterator[tuple[_Route, bool]]:
        """Yield the routes: the step's interaction, the channel itself (marked True), and a later step's interaction.

        A discreet command's step uses an interaction only if sending to the channel fails.
        """
        own = pending.reply if pending.reply is not None and not pending.reply.discreet else None
        if own is not None and own.usable:
            yield own.public, False
        yield partial(self._send, channel, pending), True
        later = queue.messages[-1].reply
        if later is not None and later is not own and later.usable:
            yield later.public, False

    async def _send(self, channel: int, pending: PendingMessage, post: Post) -> int | None:
        """Post with the bot's own permissions. Without Embed Links the embed is dropped, which may leave nothing."""
        try:
            sent = await self._channels.send(channel, post, pending.nonce)
        except SEND_ERRORS as error:
            if not (post.embed and code_of(error) == _EMPTY_MESSAGE):
                raise
            pending.embed_dropped = True
            return None
        pending.embed_dropped = bool(post.embed) and not sent.has_embed
        return sent.id

    async def _check_history(self, channel: int, queue: _Queue, pending: PendingMessage) -> bool:
        """Read the channel's history to find which messages arrived. Return False to wait and try again."""
        try:
            stored = await self._store.encounter(pending.encounter)
            since = discord.utils.time_snowflake(datetime.fromtimestamp(pending.at - _CLOCK_SLACK, UTC))
            after = max(queue.newest, stored.message if stored else 0) or max(pending.encounter, since)
            history = await self._channels.history(channel, after)
        except (*SEND_ERRORS, StorageError) as error:
            if isinstance(error, StorageError):
                log.warning("Cannot check what channel %d has had: %s", channel, error)
            if may_have_arrived(error) and pending.failures < _MAX_HISTORY_RETRIES:
                return False
            history = []
        recognise(queue.messages if pending is queue.messages[0] else [pending], history)
        return True

    async def _probe_succeeds(self, channel: int, queue: _Queue) -> bool:
        """Send a probe to tell a rejected message from an outage. Sending a later message would break the order."""
        first, *behind = queue.messages
        probe = replace(first, post=PROBE, variant=_PROBE, doubted=False, interaction=None)
        return any(each.post for each in behind) and await self._post(channel, queue, probe) is None

    async def _notify_gms(self, channel: int, queue: _Queue, pending: PendingMessage, failure: SendError) -> None:
        newest = queue.messages[-1]
        if failure in queue.reported or self._fights.clock() - newest.at > _MAX_NOTICE_AGE:
            return
        queue.reported.add(failure)
        notice = [Post(f"⚠️ {explanation(failure, channel)}")]
        reached = newest.reply is not None and newest.reply.usable and await newest.reply.private(notice)
        if not (reached and newest.by_gm):
            self._direct.write(pending.gms, notice)

    async def _evict(self, channel: int) -> None:
        """Free the queue of a blocked channel. Its steps are reloaded from the database at its next flush."""
        if (queue := self.queues.get(channel)) is not None and not queue.busy.locked():
            del self.queues[channel]
            self._evicted.add(channel)

    async def _reload(self, channel: int, queue: _Queue) -> bool:
        try:
            unposted: Sequence[Step] = await self._fights.unposted(channel)
        except StorageError as error:
            log.warning("Cannot read what channel %d has missed: %s", channel, error)
            self.tasks.later(channel, BACKOFF[-1], partial(self.flush, channel))
            return False
        self._evicted.discard(channel)
        if queue.messages:
            first = queue.messages[0].steps[0]
            unposted = [step for step in unposted if (step.encounter.id, step.number) < _position(first)]
        missed = [each for step in unposted for each in pending_messages_of(step, None, doubted=True)]
        queue.messages.extendleft(reversed(missed))
        return True


def _position(pending: PendingMessage) -> tuple[int, int]:
    return pending.encounter, pending.number
