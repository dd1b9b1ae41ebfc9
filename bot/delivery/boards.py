"""Keep each encounter's pinned board up to date. Updates run in the background and never block the fight."""

import logging
from dataclasses import dataclass
from functools import partial

from bot.delivery.api import Channels
from bot.delivery.failures import MESSAGE_GONE, SEND_ERRORS, code_of, may_have_arrived
from bot.delivery.send_errors import DENIED, SendError, classify_error
from bot.rules.core.visibility import Reader
from bot.service.channel_state import Cache, Locks, Tasks
from bot.service.steps import Step
from bot.storage.errors import StorageError
from bot.storage.records import Progress
from bot.storage.store import Store
from bot.views import ids
from bot.views.posts import Post
from bot.views.status import board

log = logging.getLogger(__name__)

RETRIES = (6.0, 30.0, 120.0)
_PAUSES = (5.0, 20.0, 60.0, 300.0)  # seconds after each consecutive 403; Discord bans an IP that gets too many
_NO_EMBED = "I need the Embed Links permission to show the board here. Press Status to see it."
_EDITS_A_SECOND = 25  # half of Discord's global limit, so that turns are not queued behind boards


@dataclass(slots=True)
class _Board:
    message: int | None
    previous: int  # the id of the board that it replaces, or else of the encounter
    unconfirmed: bool  # a board with an unknown id may already be in the channel
    shown: int | None = None  # a hash of its content
    pin_due: bool = True  # until it is known to be pinned, or Discord refuses the pin
    error: SendError | None = None
    permissions: int | None = None  # the bot's permissions at the last interaction
    denials: int = 0
    paused_until: float = 0.0
    failures: int = 0


class Boards:
    def __init__(self, channels: Channels, store: Store, delay: float) -> None:
        self._channels, self._store, self._delay = channels, store, delay
        self.waiting: dict[int, Step] = {}  # the newest undrawn step of each encounter
        self.known, self.tasks, self._locks = Cache[_Board](), Tasks(), Locks()

    def begin(self, step: Step) -> None:
        """Register a new encounter, so that the channel is not searched for its board."""
        self.known.put(step.encounter.id, _Board(None, step.encounter.id, unconfirmed=False))

    def touch(self, step: Step, permissions: int | None = None) -> None:
        """Schedule a redraw for this step or a later one. A change of `permissions` ends a pause after a 403."""
        key = step.encounter.id
        if permissions is not None and (state := self.known.get(key)) and state.permissions != permissions:
            state.permissions, state.paused_until = permissions, 0.0
        earlier = self.waiting.get(key)
        if earlier is None or earlier.number <= step.number:
            self.waiting[key] = step
        if earlier is None:
            self.tasks.later(key, 0 if step.number == 1 else self._pause(), partial(self._update, key))

    async def error(self, step: Step) -> SendError | None:
        """Draw the board now, and return the error that prevents it, if any."""
        await self._attempt(step)
        state = self.known.get(step.encounter.id)
        return state.error if state else None

    def try_again(self, step: Step) -> None:
        """End any pause after a 403 and schedule a redraw."""
        if state := self.known.get(step.encounter.id):
            state.paused_until = 0.0
        self.touch(step)

    async def close(self, seconds: float) -> None:
        """Draw the pending boards now, so that they are correct while the bot is offline."""
        self.tasks.hurry()
        await self.tasks.close(seconds)
        self.known.clear()

    def _pause(self) -> float:
        """Return the configured delay, or a longer one while many boards are waiting."""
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
        """Draw the board, and return the seconds until a retry, or None."""
        key = step.encounter.id
        async with self._locks[key]:
            if (state := self.known.get(key)) is None:
                message = stored.board if (stored := await self._store.encounter(key)) else None
                state = self.known.put(key, _Board(message, key, unconfirmed=True))
            if step.at >= state.paused_until or step.ended:
                try:
                    await self._draw(step, state)
                    state.error, state.denials = None, 0
                except SEND_ERRORS as error:
                    state.error = classify_error(error)
                    if state.error in DENIED:
                        state.paused_until = step.at + _PAUSES[min(state.denials, len(_PAUSES) - 1)]
                        state.denials += 1
        # An open fight's denied board stays marked as undrawn, so that a restart tries again.
        if state.error is not SendError.TRANSIENT and (step.ended or state.error not in DENIED):
            self._store.note(key, Progress(drawn=step.number))
        elif state.error is SendError.TRANSIENT and state.failures < len(RETRIES):
            state.failures += 1
            return RETRIES[state.failures - 1]
        state.failures = 0
        if step.ended:
            self.known.drop(key)
        return None

    async def _draw(self, step: Step, state: _Board) -> None:
        post, encounter = board(step.view(Reader.EVERYONE)), step.encounter
        await self._edit(encounter.channel, state, post)
        if state.message is None:
            unconfirmed, state.unconfirmed = state.unconfirmed, True
            message = await self._find(step, state) if unconfirmed else None
            if message is None and step.ended:
                return
            nonce = f"b{encounter.id:x}{state.previous % 2**28:07x}"
            state.message = message or (await self._channels.send(encounter.channel, post, nonce)).id
            # After an unconfirmed send, the nonce may have returned an older board, so edit it.
            state.unconfirmed, state.pin_due, state.shown = False, True, None if unconfirmed else hash(post.embed)
            await self._store.note_board(encounter.id, state.message)
            await self._edit(encounter.channel, state, post)
        if step.ended or state.pin_due:
            await self._pin(encounter.channel, state, pinned=not step.ended)

    async def _edit(self, channel: int, state: _Board, post: Post) -> None:
        """Bring the board up to date, or forget it if it has been deleted."""
        if state.message is None or state.shown == hash(post.embed):
            return
        try:
            edited = await self._channels.edit(channel, state.message, post.payload(editing=True))
            state.pin_due &= not edited.pinned
            if not edited.has_embed:
                await self._channels.edit(channel, state.message, {"content": _NO_EMBED})
        except SEND_ERRORS as error:
            if code_of(error) != MESSAGE_GONE:
                raise
            state.previous, state.message = state.message, None
        state.shown = hash(post.embed)

    async def _find(self, step: Step, state: _Board) -> int | None:
        """Search the channel for a board that was sent but not confirmed."""
        try:
            history = await self._channels.history(step.encounter.channel, state.previous)
        except SEND_ERRORS as error:
            if may_have_arrived(error):
                raise
            return None
        status = ids.encode(ids.Status(step.encounter.id))
        boards = (each for each in history if each.only_embed or each.text == _NO_EMBED)
        return next((each.id for each in boards if status in each.addresses), None)

    async def _pin(self, channel: int, state: _Board, *, pinned: bool) -> None:
        """Pin or unpin the board. A missing permission or a full pin list (250) is only logged."""
        if state.message is None:
            return
        try:
            await self._channels.pin(channel, state.message, pinned=pinned)
        except SEND_ERRORS as error:
            if classify_error(error) is SendError.TRANSIENT and code_of(error) != MESSAGE_GONE:
                raise
        state.pin_due = False
