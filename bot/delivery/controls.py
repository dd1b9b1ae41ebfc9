"""A quiet channel: a pick's result goes into the turn's card, and messages that are past lose their controls.

Nothing waits for these edits but the pick's own answer, and the fight goes on if they fail.
"""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec import Struct, msgpack

from bot.delivery.api import SEND_ERRORS, Channels, describe, may_have_arrived
from bot.delivery.letters import Letter
from bot.delivery.trouble import DENIED, Trouble, trouble_of
from bot.service.memory import Cache, Tasks
from bot.storage.errors import StorageError
from bot.storage.store import Store
from bot.views.markup import CONTENT
from bot.views.posts import Life, Post

log = logging.getLogger(__name__)

_MOST_LIVE, _MOST_RESULTS = 12, 40
_AT_ONCE = 2  # edits, of all channels together, so that no post queues behind them
_DENIED_PAUSE = 300.0


class _Stored(Struct, array_like=True):
    """It holds ids and counts, and no words."""

    live: list[tuple[int, int, Life]] = []  # a message with controls, its step, and how long they last
    card: int = 0  # the present turn's
    lines: int = 0  # that it has
    results: list[tuple[int, int, int]] = []  # a step, the card that it was written into, and the lines before it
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

    async def write_into_card(self, channel: int, letter: Letter) -> bool:
        """Whether the letter's result is in the card that it was picked on. If not, it has to be posted."""
        post, reply, state = letter.post, letter.reply, await self._state(channel, letter)
        stored = state.stored
        if post is None or post.on_card is None or letter.card != stored.card or state.corrections:
            return False
        before = state.text or (reply.pressed_text if reply else None) or await self._text(channel, stored.card)
        if before is None:
            return False
        text = f"{_first(before, stored.lines)}\n{post.content}"
        arrived = letter.doubted and before == text
        if not arrived and reply is not None and len(text) <= CONTENT[0] and len(text.encode()) <= CONTENT[1]:
            try:
                arrived = await reply.update(Post(text, rows=post.on_card))
            except SEND_ERRORS as error:
                log.warning("Cannot write into the card in channel %d: %s", channel, describe(error))
                arrived = may_have_arrived(error) and await self._text(channel, stored.card) == text
        if arrived:
            stored.results = [*stored.results[1 - _MOST_RESULTS :], (letter.number, stored.card, stored.lines)]
            state.text, stored.lines = text, text.count("\n") + 1
            if not post.on_card:
                stored.live = [each for each in stored.live if each[0] != stored.card]
        return arrived

    async def posted(self, channel: int, letter: Letter) -> bytes | None:
        """Take note of a letter that has been dealt with. After a step's last, gives what is to be stored."""
        state, post = await self._state(channel, letter), letter.post
        stored = state.stored
        if letter.part == 0 and letter.ends is not None:
            stored.past |= {life: letter.number for life in Life if life <= letter.ends}
            stored.card, state.text = 0, None
        if post is not None and letter.message is not None:
            if any(post.rows) and post.life is not Life.FIGHT:
                stored.live.append((letter.message, letter.number, post.life))
            if post.is_card:
                stored.card, stored.lines, state.text = letter.message, post.content.count("\n") + 1, post.content
        if not letter.last:
            return None
        if stored.results and stored.results[-1][0] == letter.undid:
            self._correct(state, letter)
        if (letter.arrived or post is None) and self._past(stored) and letter.at >= state.paused_until:
            self.tasks.start(self._retire(state, letter.at))
        return msgpack.encode(stored)

    async def _state(self, channel: int, letter: Letter) -> _Channel:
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
                if trouble is Trouble.PASSING and len(stored.live) < 4 * _MOST_LIVE:
                    break
                done = self._past(stored) if trouble in DENIED else [message]
                stored.live = [each for each in stored.live if each[0] not in done]
                if trouble in DENIED:
                    state.paused_until = now + _DENIED_PAUSE
                    break

    def _correct(self, state: _Channel, undo: Letter) -> None:
        stored = state.stored
        _, message, lines = stored.results.pop()
        known, rows = (state.text, undo.card_rows) if message == stored.card else (None, ())
        if message == stored.card:
            stored.lines = lines

        async def correct() -> None:
            try:
                async with state.editing:
                    if (text := known or await self._text(state.id, message)) is not None:
                        await self._edit(state, message, Post(_first(text, lines), rows=rows).payload(editing=True))
            finally:
                state.corrections -= 1

        state.corrections += 1
        self.tasks.start(correct())

    async def _edit(self, state: _Channel, message: int, changes: dict[str, object]) -> Trouble | None:
        try:
            async with self._places:
                await self._channels.edit(state.id, message, changes)
        except SEND_ERRORS as error:
            trouble = trouble_of(error)
            log.info("Cannot edit an earlier message in channel %d: %s", state.id, describe(error))
            return Trouble.GONE if trouble is Trouble.PASSING and getattr(error, "status", 0) == 404 else trouble
        return None

    async def _text(self, channel: int, message: int) -> str | None:
        with suppress(*SEND_ERRORS):
            return await self._channels.content(channel, message)
        return None


def _first(text: str, lines: int) -> str:
    return "\n".join(text.split("\n")[:lines])
