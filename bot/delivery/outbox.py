"""Posting committed steps: each at least once, in order within a channel, and no channel waiting for another."""

import asyncio
import logging
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import discord

from bot.delivery.reply import SEND_ERRORS, Reply, describe
from bot.delivery.trouble import Trouble, explanation, trouble_of
from bot.rules.core.visibility import Reader
from bot.service.memory import Tasks
from bot.service.steps import SeenStep, Step
from bot.storage.store import Store
from bot.views import steps
from bot.views.markup import mentions
from bot.views.posts import Button, Post

log = logging.getLogger(__name__)

BACKOFF = (1.0, 6.0, 20.0, 60.0, 120.0)
"""Seconds before each retry. After the last, what is left waits for the channel's next step or a restart."""
_PATIENCE = 12.0
_STAND_IN, _PROBE = 1000, 2000  # added to a part's number, for a nonce of their own
_OF_THE_MESSAGE = (Trouble.FILTERED, Trouble.REJECTED)


@dataclass(slots=True)
class _Letter:
    """One message of a step. A step with nothing to say has one without a post, to keep its place."""

    encounter: int
    number: int
    part: int
    last: bool
    post: Post | None
    gms: Sequence[int]
    reply: Reply | None
    by_gm: bool
    failures: int = 0


@dataclass(slots=True)
class _Queue:
    letters: deque[_Letter] = field(default_factory=deque)
    busy: asyncio.Lock = field(default_factory=asyncio.Lock)
    retries: int = 0
    told: set[Trouble] = field(default_factory=set)


class Outbox:
    def __init__(self, client: discord.Client, store: Store, on_cut_off: Callable[[int], None]) -> None:
        """`on_cut_off` hears of each channel that cannot be posted in."""
        self._client, self._store, self._on_cut_off = client, store, on_cut_off
        self.queues: dict[int, _Queue] = {}
        self.tasks = Tasks()

    def enqueue(self, step: Step, reply: Reply | None = None) -> SeenStep:
        """Take a step's place in line, and give its public view. This must follow its commit without an await."""
        public = step.seen_by(Reader.EVERYONE)
        posts: Sequence[Post | None] = ([] if step.drafts else steps.public(public)) or [None]
        gms, box = step.gms, self.queues.setdefault(step.encounter.channel, _Queue())
        box.retries = 0
        box.letters += (
            _Letter(step.encounter.id, step.number, part, part == len(posts) - 1, post, gms, reply, step.actor in gms)
            for part, post in enumerate(posts)
        )
        return public

    def pass_over(self, step: Step) -> None:
        """Count a step that says nothing as posted, unless earlier ones are still waiting."""
        if step.encounter.channel not in self.queues:
            self._store.note_posted(step.encounter.id, step.number)

    async def flush(self, channel: int) -> None:
        """Try to post all that the channel has waiting."""
        if (box := self.queues.get(channel)) is None:
            return
        async with box.busy:
            self.tasks.cancel(channel)
            while box.letters and await self._advance(channel, box):
                box.retries = 0
            if not box.letters and self.queues.get(channel) is box:
                del self.queues[channel]

    async def say(self, channel: int, reply: Reply, post: Post) -> None:
        """Post what belongs to no step, and so is neither stored nor retried."""
        if await _through(reply, post) is not None and await self._send(channel, post) is not None:
            await reply.private([Post("⚠️ Discord would not take that message. Please try again.")])

    async def write_to(self, members: Sequence[int], posts: Sequence[Post]) -> None:
        """Direct messages, for a GM who is not the one being answered. They may have turned those off."""
        for member in members:
            try:
                async with asyncio.timeout(_PATIENCE):
                    channel = await self._client.create_dm(discord.Object(member))
                    for post in posts:
                        await channel.send(**post.arguments())
            except SEND_ERRORS as error:
                log.warning("Cannot write to member %d: %s", member, describe(error))

    async def _advance(self, channel: int, box: _Queue) -> bool:
        """Deal with the first letter, and return whether to go on."""
        letter = box.letters[0]
        trouble = await self._post(channel, box, letter)
        if trouble is Trouble.PASSING and letter.failures > 1 and await self._others_get_through(channel, box):
            still_stuck = await self._post(channel, box, letter) is not None
            trouble = Trouble.REJECTED if still_stuck else None
        if trouble is Trouble.PASSING and box.retries < len(BACKOFF):
            self.tasks.later(channel, BACKOFF[box.retries], partial(self.flush, channel))
            box.retries += 1
            return False
        if trouble in _OF_THE_MESSAGE:
            letter.post, letter.part = _stand_in(letter.post), letter.part + _STAND_IN
            await self._post(channel, box, letter)
        if trouble is not None:
            if trouble not in _OF_THE_MESSAGE:
                self._on_cut_off(channel)
            await self._tell_gms(channel, box, letter, trouble)
            if trouble is not Trouble.GONE and trouble not in _OF_THE_MESSAGE:
                return False
        box.letters.popleft()
        if letter.last:
            self._store.note_posted(letter.encounter, letter.number)
        return True

    async def _post(self, channel: int, box: _Queue, letter: _Letter) -> Trouble | None:
        """Through the step's own interaction, else the channel, else a later step's interaction.

        The news of a discreet command goes through an interaction only if the channel will not take it.
        """
        if letter.post is None:
            return None
        if Trouble.GONE in box.told:
            return Trouble.GONE
        discreet = letter.reply is not None and letter.reply.discreet
        if not discreet and (trouble := await _through(letter.reply, letter.post)) in (None, Trouble.FILTERED):
            return trouble
        trouble = await self._send(channel, letter.post, letter)
        later = box.letters[-1].reply
        untried = discreet or later is not letter.reply
        if trouble is None or (
            trouble not in _OF_THE_MESSAGE and untried and await _through(later, letter.post) is None
        ):
            return None
        letter.failures += 1
        return trouble

    async def _send(self, channel: int, post: Post, letter: _Letter | None = None) -> Trouble | None:
        arguments = post.arguments()
        if letter:  # Discord drops a repeat of the same nonce, so a retry cannot double a message that did arrive
            arguments["nonce"] = f"{letter.encounter:x}{letter.number:06x}{letter.part:03x}"
        try:
            async with asyncio.timeout(_PATIENCE):
                await self._client.get_partial_messageable(channel).send(**arguments)
        except SEND_ERRORS as error:
            what = f"step {letter.number}" if letter else "a message"
            log.warning("Cannot post %s in channel %d: %s", what, channel, describe(error))
            return trouble_of(error)
        return None

    async def _others_get_through(self, channel: int, box: _Queue) -> bool:
        """Tell a stuck message from an outage, if others wait behind it. Posting one of those would break the order."""
        first, *behind = box.letters
        probe = replace(first, post=Post("⏳ Catching up…"), part=first.part + _PROBE)
        return any(each.post for each in behind) and await self._post(channel, box, probe) is None

    async def _tell_gms(self, channel: int, box: _Queue, letter: _Letter, trouble: Trouble) -> None:
        if trouble in box.told:
            return
        box.told.add(trouble)
        notice, newest = [Post(f"⚠️ {explanation(trouble, channel)}")], box.letters[-1]
        reached = newest.reply is not None and newest.reply.usable and await newest.reply.private(notice)
        if not (reached and newest.by_gm):
            self.tasks.start(self.write_to(letter.gms, notice))


async def _through(reply: Reply | None, post: Post) -> Trouble | None:
    if reply is None or not reply.usable:
        return Trouble.PASSING
    try:
        await reply.public(post)
    except SEND_ERRORS as error:
        log.warning("An interaction reply failed: %s", describe(error))
        return trouble_of(error)
    return None


def _stand_in(post: Post | None) -> Post | None:
    """A blocked message without its words: the pings and buttons keep the fight moving."""
    if post is None:
        return None
    rows = [row for row in post.rows if row and all(isinstance(control, Button) for control in row)]
    text = f"{mentions(post.pings[:80])} Discord blocked a message here. Press Status, or use /status."
    return Post(text.strip(), post.pings, rows=rows)
