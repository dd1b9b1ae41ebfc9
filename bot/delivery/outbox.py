"""Posting committed steps: each once, in order within a channel, and no channel waiting for another."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial

import discord

from bot.delivery.api import SEND_ERRORS, Channels, describe, may_have_arrived
from bot.delivery.direct_messages import Direct
from bot.delivery.message_edits import Controls
from bot.delivery.pending_messages import PROBE, PendingMessage, letters_of, recognise, stand_in
from bot.delivery.reply import Reply
from bot.delivery.send_errors import SendError, explanation, trouble_of
from bot.service.channel_state import IDLE_SECONDS, Tasks
from bot.service.emotes import Emotes
from bot.service.fights import Fights
from bot.service.steps import Step
from bot.storage.errors import StorageError
from bot.storage.records import Progress
from bot.views.posts import Post

log = logging.getLogger(__name__)

BACKOFF = (1.0, 6.0, 20.0, 60.0, 120.0)
"""Seconds before each retry. After the last, what is left waits for the channel's next step or a restart."""
_STAND_INS, _PROBE = (1000, 3000), 2000  # variants of a letter
_OF_THE_MESSAGE = (SendError.FILTERED, SendError.REJECTED)
_MOST_BLIND_WAITS = 3  # for a history that Discord fails to give; then a double is the lesser evil
_CLOCK_SLACK = 600.0
_OLD_NEWS = 86_400.0

_Route = Callable[[Post], Awaitable[int | None]]


@dataclass(slots=True)
class _Queue:
    letters: deque[PendingMessage] = field(default_factory=deque)
    busy: asyncio.Lock = field(default_factory=asyncio.Lock)
    retries: int = 0
    newest: int = 0  # the last message that this queue has posted
    emote: list[int] = field(default_factory=list)  # the messages so far of the step's emote
    told: set[SendError] = field(default_factory=set)


class Outbox:
    def __init__(self, channels: Channels, direct: Direct, fights: Fights, emotes: Emotes) -> None:
        self._channels, self._direct, self._fights, self._store = channels, direct, fights, fights.store
        self._emotes, self.controls = emotes, Controls(channels, fights.store)
        self.queues: dict[int, _Queue] = {}
        self._shelved: set[int] = set()  # channels whose unposted steps are only in the database
        self.tasks = Tasks()

    def enqueue(self, channel: int, letters: Sequence[PendingMessage]) -> None:
        """Take a step's place in line. This must follow its commit without an await."""
        box = self.queues.setdefault(channel, _Queue())
        box.retries = 0
        box.letters += letters

    def pass_over(self, step: Step) -> None:
        """Count a step that says nothing as posted, unless earlier ones are still waiting."""
        if step.encounter.channel not in self.queues and step.encounter.channel not in self._shelved:
            self._store.note(step.encounter.id, Progress(posted=step.number))

    async def flush(self, channel: int) -> None:
        """Try to post all that the channel has waiting."""
        if channel not in self.queues and channel not in self._shelved:
            return
        box = self.queues.setdefault(channel, _Queue())
        async with box.busy:
            self.tasks.cancel(channel)
            if channel in self._shelved and not await self._unshelve(channel, box):
                return
            while box.letters and await self._advance(channel, box):
                box.retries = 0
            if not box.letters and self.queues.get(channel) is box:
                del self.queues[channel]

    async def say(self, channel: int, reply: Reply, post: Post) -> None:
        """Post what belongs to no step, and so is neither stored nor tried again later."""
        letter = PendingMessage(reply.id, 0, self._fights.clock(), reply.id, (), False, reply, post, 0, True)
        if await self._post(channel, _Queue(deque([letter]), newest=reply.id), letter) is not None:
            await reply.private([Post("⚠️ Discord would not take that message. Please try again.")])

    async def _advance(self, channel: int, box: _Queue) -> bool:
        """Deal with the first letter, and return whether to go on."""
        letter = box.letters[0]
        if (
            letter.bearing.card
            and letter.part == 0
            and not letter.failures
            and await self.controls.write_into_card(channel, letter)
        ):
            letter.post = None
        trouble = await self._post(channel, box, letter)
        if trouble is SendError.PASSING and letter.failures > 1 and await self._others_get_through(channel, box):
            still_stuck = await self._post(channel, box, letter) is not None
            trouble = SendError.REJECTED if still_stuck else None
        if trouble is SendError.PASSING and box.retries < len(BACKOFF):
            self.tasks.later(channel, BACKOFF[box.retries], partial(self.flush, channel))
            box.retries += 1
            return False
        if trouble in _OF_THE_MESSAGE and letter.post is not None and letter.post.icon:
            letter.post = replace(letter.post, icon="")  # the link may be all that Discord minds
            return True
        if trouble in _OF_THE_MESSAGE and letter.post is not None:
            if letter.post.author:
                with suppress(StorageError):
                    await self._emotes.give_back(letter.encounter, letter.number)
            for variant in _STAND_INS[: 1 if letter.post.fallback is None else 2]:
                letter.post, letter.variant = stand_in(letter.post), variant
                if await self._post(channel, box, letter) not in _OF_THE_MESSAGE:
                    break
        if trouble is not None:
            if trouble not in _OF_THE_MESSAGE:
                # Timers must not pass over people who cannot be pinged. The channel's next step sets them again.
                self._fights.timers.cancel(channel)
            await self._tell_gms(channel, box, letter, trouble)
            if trouble is not SendError.GONE and trouble not in _OF_THE_MESSAGE:
                self.tasks.later(channel, IDLE_SECONDS, partial(self._shelve, channel))
                return False
        await self._note(channel, box, letter)
        box.letters.popleft()
        return True

    async def _note(self, channel: int, box: _Queue, letter: PendingMessage) -> None:
        if letter.arrived and letter.message is None:  # its receipt was lost
            letter.doubted, letter.arrived = True, False
            await self._look_back(channel, box, letter)
            letter.arrived = True
        box.newest = letter.message or box.newest
        if letter.message and letter.post and letter.post.author:
            box.emote.append(letter.message)
            with suppress(StorageError):
                await self._store.emotes.set_messages(letter.encounter, letter.number, box.emote)
        await self.controls.posted(channel, letter, box.newest)
        if letter.last:
            box.emote = []

    async def _post(self, channel: int, box: _Queue, letter: PendingMessage) -> SendError | None:
        """Try each way to the channel. After what may have been a lost receipt, look before trying another."""
        if letter.post is None or letter.arrived:
            return None
        if SendError.GONE in box.told:
            return SendError.GONE
        trouble = SendError.PASSING
        for route, direct in self._routes(channel, box, letter):
            if letter.doubted and not await self._look_back(channel, box, letter):
                break
            if letter.arrived:
                return None
            try:
                letter.message, letter.arrived = await route(letter.post), True
            except SEND_ERRORS as error:
                log.warning("Cannot post step %d in channel %d: %s", letter.number, channel, describe(error))
                letter.doubted = may_have_arrived(error)
                if direct or trouble_of(error) is SendError.FILTERED:
                    trouble = trouble_of(error)
                if trouble in _OF_THE_MESSAGE:
                    break
            else:
                return None
        letter.failures += 1
        return trouble

    def _routes(self, channel: int, box: _Queue, letter: PendingMessage) -> Iterator[tuple[_Route, bool]]:
        """The step's own interaction, the channel itself (marked True), and a later step's interaction.

        The news of a discreet command goes through an interaction only if the channel will not take it.
        """
        own = letter.reply if letter.reply is not None and not letter.reply.discreet else None
        if own is not None and own.usable:
            yield own.public, False
        yield partial(self._channels.send, channel, nonce=letter.nonce), True
        later = box.letters[-1].reply
        if later is not None and later is not own and later.usable:
            yield later.public, False

    async def _look_back(self, channel: int, box: _Queue, letter: PendingMessage) -> bool:
        """Read the channel, to settle what has arrived. Returns whether it is time to go on."""
        try:
            stored = await self._store.encounter(letter.encounter)
            since = discord.utils.time_snowflake(datetime.fromtimestamp(letter.at - _CLOCK_SLACK, UTC))
            after = max(box.newest, stored.message if stored else 0) or max(letter.encounter, since)
            history = await self._channels.history(channel, after)
        except (*SEND_ERRORS, StorageError) as error:
            log.warning("Cannot check what channel %d has had: %s", channel, describe(error))
            if may_have_arrived(error) and letter.failures < _MOST_BLIND_WAITS:
                return False
            history = []
        recognise(box.letters if letter is box.letters[0] else [letter], history)
        return True

    async def _others_get_through(self, channel: int, box: _Queue) -> bool:
        """Tell a stuck message from an outage, if others wait behind it. Posting one of those would break the order."""
        first, *behind = box.letters
        probe = replace(first, post=PROBE, variant=_PROBE, doubted=False, interaction=None)
        return any(each.post for each in behind) and await self._post(channel, box, probe) is None

    async def _tell_gms(self, channel: int, box: _Queue, letter: PendingMessage, trouble: SendError) -> None:
        newest = box.letters[-1]
        if trouble in box.told or self._fights.clock() - newest.at > _OLD_NEWS:
            return
        box.told.add(trouble)
        notice = [Post(f"⚠️ {explanation(trouble, channel)}")]
        reached = newest.reply is not None and newest.reply.usable and await newest.reply.private(notice)
        if not (reached and newest.by_gm):
            self._direct.write(letter.gms, notice)

    async def _shelve(self, channel: int) -> None:
        """A channel may stay closed for good, so its steps are let go, and read again if anything happens there."""
        if (box := self.queues.get(channel)) is not None and not box.busy.locked():
            del self.queues[channel]
            self._shelved.add(channel)

    async def _unshelve(self, channel: int, box: _Queue) -> bool:
        try:
            unposted: Sequence[Step] = await self._fights.unposted(channel)
        except StorageError as error:
            log.warning("Cannot read what channel %d has missed: %s", channel, error)
            self.tasks.later(channel, BACKOFF[-1], partial(self.flush, channel))
            return False
        self._shelved.discard(channel)
        if box.letters:
            first = box.letters[0]
            unposted = [step for step in unposted if (step.encounter.id, step.number) < (first.encounter, first.number)]
        box.letters.extendleft(reversed([each for step in unposted for each in letters_of(step, None, doubted=True)]))
        return True
