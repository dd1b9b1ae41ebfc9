"""Editing what has been posted: a pick's result goes into the turn's card, messages that are past lose their controls,
and an emote is mended. No post or timer waits for these edits, and the fight goes on if they fail.
"""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest

from msgspec import Struct, msgpack

from bot.delivery.api import SEND_ERRORS, Channels, code_of, describe, may_have_arrived
from bot.delivery.pending_messages import PendingMessage
from bot.delivery.send_errors import DENIED, MESSAGE_GONE, SendError, trouble_of
from bot.service.channel_state import Cache, Tasks
from bot.storage.errors import StorageError
from bot.storage.records import Progress
from bot.storage.store import Store
from bot.views.emotes import UNDONE
from bot.views.markup import CONTENT
from bot.views.posts import Face, Life, Post

log = logging.getLogger(__name__)

_MOST_LIVE, _MOST_RESULTS = 12, 40
_AT_ONCE = 2  # edits, of all channels together, so that no post queues behind them
_DENIED_PAUSE = 300.0


class _Stored(Struct, array_like=True):
    """It holds ids and counts, and no words."""

    live: list[tuple[int, int, Life]] = []  # a message with controls, its step, and how long they last
    card: int = 0  # the present turn's
    briefing: int = 0  # its lines that say how things stand
    results: list[tuple[int, int, int]] = []  # a step, the card that it was written into, and the lines that it added
    past: dict[Life, int] = {}  # messages of earlier steps than this have had their time


@dataclass(slots=True)
class _Channel:
    id: int
    stored: _Stored
    text: str | None = None  # the card's, if it is known
    editing: asyncio.Lock = field(default_factory=asyncio.Lock)
    corrections: int = 0  # under way
    paused_until: float = 0.0


class Controls:
    def __init__(self, channels: Channels, store: Store) -> None:
        self._channels, self._store = channels, store
        self.known, self.tasks, self._places = Cache[_Channel](), Tasks(), asyncio.Semaphore(_AT_ONCE)

    async def close(self, patience: float) -> None:
        await self.tasks.close(patience)
        self.known.clear()

    def forget_text(self, encounter: int) -> None:
        """The card's text is then taken from Discord, as after a restart."""
        if state := self.known.get(encounter):
            state.text = None

    async def write_into_card(self, channel: int, letter: PendingMessage) -> bool:
        """Whether the letter's result is in the card that it was picked on. If not, it has to be posted."""
        post, reply, state = letter.post, letter.reply, await self._state(channel, letter)
        stored = state.stored
        if post is None or post.on_card is None or letter.bearing.card != stored.card or state.corrections:
            return False
        # Without its reply the step comes from before a restart, and only the card itself knows what it was told.
        before = (state.text or reply.pressed_text) if reply else await self._text(channel, stored.card)
        if before is None:
            return False
        result, (text, briefing) = f"\n\n{post.content}", _briefed(before, stored.briefing, post.on_card)
        arrived = reply is None and result in before
        text = before if arrived else text + result
        if not arrived and reply is not None and len(text) <= CONTENT[0] and len(text.encode()) <= CONTENT[1]:
            try:
                arrived = await reply.update(Post(text, rows=post.on_card.rows))
            except SEND_ERRORS as error:
                log.warning("Cannot write into the card in channel %d: %s", channel, describe(error))
                arrived = may_have_arrived(error) and await self._text(channel, stored.card) == text
        if arrived:
            stored.results = [*stored.results[1 - _MOST_RESULTS :], (letter.number, stored.card, result.count("\n"))]
            state.text, stored.briefing = text, briefing
            if not post.on_card.rows:
                stored.live = [each for each in stored.live if each[0] != stored.card]
        return arrived

    async def posted(self, channel: int, letter: PendingMessage, newest: int) -> None:
        """Take note of a letter that has been dealt with, and after a step's last, store how far the channel is."""
        state, post = await self._state(channel, letter), letter.post
        stored = state.stored
        if letter.part == 0 and letter.bearing.ends is not None:
            stored.past |= {life: letter.number for life in Life if life <= letter.bearing.ends}
            stored.card, state.text = 0, None
        if post is not None and letter.message is not None:
            if any(post.rows) and post.life is not Life.FIGHT:
                stored.live.append((letter.message, letter.number, post.life))
            if post.is_card:
                stored.card, stored.briefing, state.text = letter.message, post.briefing, post.content
        if not letter.last:
            return
        if letter.bearing.undid and letter.bearing.undid_emote:
            self.tasks.start(self._unsay(channel, letter.encounter, letter.bearing.undid))
        if stored.results and stored.results[-1][0] == letter.bearing.undid:
            self._correct(state, letter)
        retiring = (letter.arrived or post is None) and self._past(stored) and letter.at >= state.paused_until

        def note() -> None:
            self._store.note(letter.encounter, Progress(letter.number, newest, controls=msgpack.encode(stored)))

        async def retire() -> None:
            await self._retire(state, letter.at)
            if letter.bearing.final:  # no later step would make up for a kill before this
                note()

        if retiring:
            self.tasks.start(retire())
        if not (retiring and letter.bearing.final):
            note()

    async def _unsay(self, channel: int, encounter: int, number: int) -> None:
        with suppress(StorageError):
            if emote := await self._store.emotes.emote(encounter, number):
                await self.reword(channel, emote.message_ids, [UNDONE], results_too=True)

    async def reword(
        self, channel: int, messages: Sequence[int], parts: Sequence[Post], *, results_too: bool = False
    ) -> bool:
        """Put other words into an emote's messages, and delete those that are left over."""
        for message, part in zip_longest(messages, parts[: len(messages)]):
            try:
                if part is None:
                    await self._channels.delete(channel, message)
                else:
                    whole = part.payload(editing=True)
                    await self._channels.edit(channel, message, whole if results_too else {"embeds": whole["embeds"]})
            except SEND_ERRORS as error:
                if code_of(error) != MESSAGE_GONE:
                    log.warning("Cannot change an emote in channel %d: %s", channel, describe(error))
                    return False
        return True

    async def _state(self, channel: int, letter: PendingMessage) -> _Channel:
        if (state := self.known.get(letter.encounter)) is None:
            row = None
            with suppress(StorageError):
                row = await self._store.encounter(letter.encounter) if letter.number > 1 else None
            stored = msgpack.decode(row.controls, type=_Stored) if row and row.controls else _Stored()
            state = self.known.put(letter.encounter, _Channel(channel, stored))
        return state

    def _past(self, stored: _Stored) -> list[int]:
        """Those whose time is over, and the oldest of too many."""
        spare = [message for message, _, life in stored.live if life is Life.TURN and message != stored.card]
        over = [message for message, step, life in stored.live if step < stored.past.get(life, 0)]
        return list(dict.fromkeys([*over, *spare[:-_MOST_LIVE]]))

    async def _retire(self, state: _Channel, now: float) -> None:
        """What fails for a passing reason is tried again after the next step."""
        async with state.editing:
            stored = state.stored
            for message in self._past(stored):
                trouble = await self._edit(state, message, {"components": []})
                if trouble is SendError.PASSING and len(stored.live) < 4 * _MOST_LIVE:
                    break
                done = self._past(stored) if trouble in DENIED else [message]
                stored.live = [each for each in stored.live if each[0] not in done]
                if trouble in DENIED:
                    state.paused_until = now + _DENIED_PAUSE
                    break

    def _correct(self, state: _Channel, undo: PendingMessage) -> None:
        stored = state.stored
        _, message, lines = stored.results.pop()

        async def correct() -> None:
            try:
                async with state.editing:
                    text = (message == stored.card and state.text) or await self._text(state.id, message)
                    if text is None:
                        return
                    post, face = Post(text.rsplit("\n", lines)[0]), undo.bearing.face
                    if face and message == stored.card:
                        state.text, stored.briefing = _briefed(post.content, stored.briefing, face)
                        post = Post(state.text, rows=face.rows)
                    await self._edit(state, message, post.payload(editing=True))
            finally:
                state.corrections -= 1

        state.corrections += 1
        self.tasks.start(correct())

    async def _edit(self, state: _Channel, message: int, changes: dict[str, object]) -> SendError | None:
        try:
            async with self._places:
                await self._channels.edit(state.id, message, changes)
        except SEND_ERRORS as error:
            trouble = trouble_of(error)
            log.info("Cannot edit an earlier message in channel %d: %s", state.id, describe(error))
            return SendError.GONE if trouble is SendError.PASSING and getattr(error, "status", 0) == 404 else trouble
        return None

    async def _text(self, channel: int, message: int) -> str | None:
        with suppress(*SEND_ERRORS):
            return await self._channels.content(channel, message)
        return None


def _briefed(text: str, lines: int, face: Face) -> tuple[str, int]:
    """A card's text with a new briefing in place of the one of so many lines, and the new one's length."""
    if not (lines and face.briefing):
        return text, lines
    heading, *rest = text.split("\n")
    return "\n".join([heading, *face.briefing, *rest[lines:]]), len(face.briefing)
