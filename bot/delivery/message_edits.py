"""Edits to posted messages: appending results to the turn card, removing obsolete controls, and editing emotes.

No post or timer waits for these edits, and the fight continues if they fail.
"""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import zip_longest

from msgspec import Struct, msgpack

from bot.delivery.api import Channels
from bot.delivery.failures import MESSAGE_GONE, SEND_ERRORS, code_of, may_have_arrived
from bot.delivery.pending_messages import PendingMessage
from bot.delivery.reply import ReplyContext
from bot.delivery.send_errors import DENIED, SendError, classify_error
from bot.service.channel_state import Cache, Tasks
from bot.storage.errors import StorageError
from bot.storage.records import Progress
from bot.storage.store import Store
from bot.views.emotes import UNDONE, as_plain_text, is_plain_text
from bot.views.markup import CONTENT, plain_commands
from bot.views.posts import Face, Life, Post

_MOST_LIVE, _MOST_RESULTS = 12, 40
_MAX_CONCURRENT_EDITS = 2  # across all channels, so that no post queues behind them
_DENIED_PAUSE = 300.0


class _Stored(Struct, array_like=True):
    """The stored state of a channel's controls. It holds only ids and counts, never members' text."""

    live: list[tuple[int, int, Life]] = []  # a message with controls, its step, and how long they last
    card: int = 0  # the message id of the current turn's card
    briefing: int = 0  # the number of briefing lines on the card
    results: list[tuple[int, int, int]] = []  # a step, the card that it was written into, and the lines that it added
    past: dict[Life, int] = {}  # the controls of steps before this number have expired
    heading: int = 0  # the index of the card's heading line


@dataclass(slots=True)
class _Channel:
    id: int
    stored: _Stored
    text: str | None = None  # the card's, if it is known
    editing: asyncio.Lock = field(default_factory=asyncio.Lock)
    removal_waits: bool = False  # one has yet to look at which controls have expired, so no other is needed
    corrections: int = 0  # edits in progress that remove an undone result
    paused_until: float = 0.0


class Controls:
    def __init__(self, channels: Channels, store: Store, replies: ReplyContext) -> None:
        self._channels, self._store, self._replies = channels, store, replies
        self.known, self.tasks, self._edit_slots = Cache[_Channel](), Tasks(), asyncio.Semaphore(_MAX_CONCURRENT_EDITS)

    async def close(self, grace: float) -> None:
        await self.tasks.close(grace)
        self.known.clear()

    def forget_text(self, encounter: int) -> None:
        """Drop the cached card text, so that it is next read from Discord."""
        if state := self.known.get(encounter):
            state.text = None

    async def write_into_card(self, channel: int, pending: PendingMessage) -> bool:
        """Append a result to the card that it was picked on. Return False if it has to be posted instead."""
        post, reply, state = pending.post, pending.reply, await self._state(channel, pending)
        stored = state.stored
        if post is None or post.on_card is None or pending.role.card != stored.card or state.corrections:
            return False
        # A step without a reply is from before a restart, so read the card to see whether it has the result.
        before = (state.text or reply.pressed_text) if reply else await self._text(channel, stored.card)
        if before is None:
            return False
        result, (text, briefing) = f"\n\n{post.content}", _with_briefing(before, stored, post.on_card)
        arrived = reply is None and plain_commands(result) in plain_commands(before)
        text = before if arrived else text + result
        if not arrived and reply is not None and len(text) <= CONTENT[0] and len(text.encode()) <= CONTENT[1]:
            try:
                arrived = await reply.update(Post(text, rows=post.on_card.rows))
            except SEND_ERRORS as error:
                shown = await self._text(channel, stored.card) if may_have_arrived(error) else None
                arrived = shown is not None and plain_commands(shown) == plain_commands(text)
        if arrived:
            written = [
                (each.number, stored.card, each.post.content.count("\n") + 2) for each in pending.steps if each.post
            ]
            stored.results = [*stored.results, *written][-_MOST_RESULTS:]
            state.text, stored.briefing = text, briefing
            if not post.on_card.rows:
                stored.live = [each for each in stored.live if each[0] != stored.card]
        return arrived

    async def posted(self, channel: int, pending: PendingMessage, newest: int) -> None:
        """Record a handled message. After a step's last message, store the channel's progress."""
        state, post = await self._state(channel, pending), pending.post
        stored = state.stored
        if pending.part == 0 and pending.role.ends is not None:
            stored.past |= {life: pending.number for life in Life if life <= pending.role.ends}
            stored.card, state.text = 0, None
        if post is not None and pending.message is not None:
            if any(post.rows) and post.life is not Life.FIGHT:
                stored.live.append((pending.message, pending.number, post.life))
            if post.is_card:
                stored.card, stored.briefing, state.text = pending.message, post.briefing, post.content
                stored.heading = post.heading
        if not pending.last:
            return
        if pending.role.undid and pending.role.undid_emote:
            self.tasks.start(self._mark_emote_undone(channel, pending.encounter, pending.role.undid))
        if stored.results and stored.results[-1][0] == pending.role.undid:
            self._remove_result(state, pending)
        removing = (pending.arrived or post is None) and self._expired(stored) and pending.at >= state.paused_until
        # A removal may wait for long, so it must not refer to `pending`, which holds a whole interaction.
        encounter, number, at, final = pending.encounter, pending.number, pending.at, pending.role.final

        def save_progress() -> None:
            self._store.note(encounter, Progress(number, newest, controls=msgpack.encode(stored)))

        async def remove_controls() -> None:
            await self._remove_controls(state, at)
            if final:  # after a crash, no later step would retry the removal
                save_progress()

        if removing and (final or not state.removal_waits):
            state.removal_waits = True
            self.tasks.start(remove_controls())
        if not (removing and final):
            save_progress()

    async def _mark_emote_undone(self, channel: int, encounter: int, number: int) -> None:
        with suppress(StorageError):
            if emote := await self._store.emotes.emote(encounter, number):
                await self.reword(channel, emote.message_ids, [UNDONE], results_too=True)

    async def reword(
        self, channel: int, messages: Sequence[int], parts: Sequence[Post], *, results_too: bool = False
    ) -> bool:
        """Replace the text of an emote's messages, and delete any that are left over."""
        for message, part in zip_longest(messages, parts[: len(messages)]):
            try:
                if part is None:
                    await self._channels.delete(channel, message)
                    continue
                whole = part.payload(editing=True)
                edited = await self._channels.edit(
                    channel, message, whole if results_too else {"embeds": whole["embeds"]}
                )
            except SEND_ERRORS as error:
                if code_of(error) != MESSAGE_GONE:
                    return False
            else:
                if part.embed and (not edited.has_embed or is_plain_text(edited.content)):
                    return await self.reword(channel, messages, as_plain_text(parts, len(messages)), results_too=True)
        return True

    async def _state(self, channel: int, pending: PendingMessage) -> _Channel:
        if (state := self.known.get(pending.encounter)) is None:
            row = None
            with suppress(StorageError):
                row = await self._store.encounter(pending.encounter) if pending.number > 1 else None
            stored = msgpack.decode(row.controls, type=_Stored) if row and row.controls else _Stored()
            state = self.known.put(pending.encounter, _Channel(channel, stored))
        return state

    def _expired(self, stored: _Stored) -> list[int]:
        """Return the messages whose controls have expired, and the oldest ones beyond the limit."""
        spare = [message for message, _, life in stored.live if life is Life.TURN and message != stored.card]
        over = [message for message, step, life in stored.live if step < stored.past.get(life, 0)]
        return list(dict.fromkeys([*over, *spare[:-_MOST_LIVE]]))

    async def _remove_controls(self, state: _Channel, now: float) -> None:
        """Remove expired controls. After a temporary error, the rest are retried after the next step."""
        async with state.editing:
            stored, state.removal_waits = state.stored, False
            for message in self._expired(stored):
                self._replies.rewrite(message)  # or resetting its menu after a late pick would bring the controls back
                failure = await self._edit(state, message, {"components": []})
                if failure is SendError.TRANSIENT and len(stored.live) < 4 * _MOST_LIVE:
                    break
                done = self._expired(stored) if failure in DENIED else [message]
                stored.live = [each for each in stored.live if each[0] not in done]
                if failure in DENIED:
                    state.paused_until = now + _DENIED_PAUSE
                    break

    def _remove_result(self, state: _Channel, undo: PendingMessage) -> None:
        stored = state.stored
        _, message, lines = stored.results.pop()

        async def edit() -> None:
            try:
                async with state.editing:
                    text = (message == stored.card and state.text) or await self._text(state.id, message)
                    if text is None:
                        return
                    post, face = Post(text.rsplit("\n", lines)[0]), undo.role.face
                    if face and message == stored.card:
                        state.text, stored.briefing = _with_briefing(post.content, stored, face)
                        post = Post(state.text, rows=face.rows)
                    await self._edit(state, message, post.payload(editing=True))
            finally:
                state.corrections -= 1

        state.corrections += 1
        self.tasks.start(edit())

    async def _edit(self, state: _Channel, message: int, changes: dict[str, object]) -> SendError | None:
        try:
            async with self._edit_slots:
                await self._channels.edit(state.id, message, changes)
        except SEND_ERRORS as error:
            failure = classify_error(error)
            return SendError.GONE if failure is SendError.TRANSIENT and getattr(error, "status", 0) == 404 else failure
        return None

    async def _text(self, channel: int, message: int) -> str | None:
        with suppress(*SEND_ERRORS):
            return await self._channels.content(channel, message)
        return None


def _with_briefing(text: str, stored: _Stored, face: Face) -> tuple[str, int]:
    """Replace the card's briefing. Return the new text and the new briefing's line count."""
    if not (stored.briefing and face.briefing):
        return text, stored.briefing
    lines, start = text.split("\n"), stored.heading + 1
    return "\n".join([*lines[:start], *face.briefing, *lines[start + stored.briefing :]]), len(face.briefing)
