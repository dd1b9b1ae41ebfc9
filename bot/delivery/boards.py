"""Keeping each encounter's one pinned board current. The fight never waits for it, and goes on without it."""

import logging
from dataclasses import dataclass
from functools import partial

from bot.delivery.api import SEND_ERRORS, Channels, code_of, describe, may_have_arrived
from bot.delivery.send_errors import DENIED, MESSAGE_GONE, SendError, trouble_of
from bot.rules.core.visibility import Reader
from bot.service.channel_state import Cache, Locks, Tasks
from bot.service.steps import Step
from bot.storage.errors import StorageError
from bot.storage.records import Progress
from bot.storage.store import Store
from bot.views.posts import Post, Verb, address
from bot.views.status import board

log = logging.getLogger(__name__)

RETRIES = (6.0, 30.0, 120.0)
_PAUSES = (5.0, 20.0, 60.0, 300.0)  # after each denial in a row: Discord bans an address that keeps earning 403s
_EDITS_A_SECOND = 25  # Discord allows 50 requests a second in all, and a turn's post must not queue behind boards


@dataclass(slots=True)
class _Board:
    message: int | None
    former: int  # the message that it replaces, or else the encounter's id
    doubted: bool  # a board whose id is not known may be in the channel
    shown: int | None = None  # a hash of what it says
    pin_due: bool = True  # until it is seen pinned, or Discord has had its say
    trouble: SendError | None = None
    permissions: int | None = None  # the bot's, as the last interaction gave them
    denials: int = 0
    paused_until: float = 0.0
    failures: int = 0


class Boards:
    def __init__(self, channels: Channels, store: Store, delay: float) -> None:
        self._channels, self._store, self._delay = channels, store, delay
        self.waiting: dict[int, Step] = {}  # by encounter, from its first change until the board shows its last
        self.known, self.tasks, self._locks = Cache[_Board](), Tasks(), Locks()

    def begin(self, step: Step) -> None:
        """The encounter has only just started, so there is no board to look for."""
        self.known.put(step.encounter.id, _Board(None, step.encounter.id, doubted=False))

    def touch(self, step: Step, permissions: int | None = None) -> None:
        """Have the board show this step, or a later one, after the delay. Other `permissions` end a pause."""
        key = step.encounter.id
        if permissions is not None and (state := self.known.get(key)) and state.permissions != permissions:
            state.permissions, state.paused_until = permissions, 0.0
        earlier = self.waiting.get(key)
        if earlier is None or earlier.number <= step.number:
            self.waiting[key] = step
        if earlier is None:
            self.tasks.later(key, 0 if step.number == 1 else self._pause(), partial(self._update, key))

    async def trouble(self, step: Step) -> SendError | None:
        """What keeps the board from being drawn, after trying that now."""
        await self._attempt(step)
        state = self.known.get(step.encounter.id)
        return state.trouble if state else None

    def try_again(self, step: Step) -> None:
        """Whatever was in the way may have gone."""
        if state := self.known.get(step.encounter.id):
            state.paused_until = 0.0
        self.touch(step)

    async def close(self, patience: float) -> None:
        """Draw the boards whose delay has not run out, so that they are right while the bot is away."""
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
        async with self._locks[key]:
            if (state := self.known.get(key)) is None:
                message = stored.board if (stored := await self._store.encounter(key)) else None
                state = self.known.put(key, _Board(message, key, doubted=True))
            if step.at >= state.paused_until or step.ended:
                try:
                    await self._draw(step, state)
                    state.trouble, state.denials = None, 0
                except SEND_ERRORS as error:
                    log.warning("Cannot draw the board in channel %d: %s", step.encounter.channel, describe(error))
                    state.trouble = trouble_of(error)
                    if state.trouble in DENIED:
                        state.paused_until = step.at + _PAUSES[min(state.denials, len(_PAUSES) - 1)]
                        state.denials += 1
        # While a fight is open, a restart is worth one more try.
        if state.trouble is not SendError.PASSING and (step.ended or state.trouble not in DENIED):
            self._store.note(key, Progress(drawn=step.number))
        elif state.trouble is SendError.PASSING and state.failures < len(RETRIES):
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
            doubted, state.doubted = state.doubted, True
            message = await self._find(step, state) if doubted else None
            if message is None and step.ended:
                return
            nonce = f"b{encounter.id:x}{state.former % 2**28:07x}"
            state.message = message or await self._channels.send(encounter.channel, post, nonce)
            # After a doubt, the nonce may have brought back an earlier board.
            state.doubted, state.pin_due, state.shown = False, True, None if doubted else hash(post.embed)
            await self._store.note_board(encounter.id, state.message)
            await self._edit(encounter.channel, state, post)
        if step.ended or state.pin_due:
            await self._pin(encounter.channel, state, pinned=not step.ended)

    async def _edit(self, channel: int, state: _Board, post: Post) -> None:
        """Bring the board up to date, or forget it if it has been deleted."""
        if state.message is None or state.shown == hash(post.embed):
            return
        try:
            if await self._channels.edit(channel, state.message, post.payload(editing=True)):
                state.pin_due = False
        except SEND_ERRORS as error:
            if code_of(error) != MESSAGE_GONE:
                raise
            state.former, state.message = state.message, None
        state.shown = hash(post.embed)

    async def _find(self, step: Step, state: _Board) -> int | None:
        """A board whose receipt was lost."""
        try:
            history = await self._channels.history(step.encounter.channel, state.former)
        except SEND_ERRORS as error:
            if may_have_arrived(error):
                raise
            return None
        status = address(Verb.STATUS, step.encounter.id)
        return next((each.id for each in history if each.only_embed and status in each.addresses), None)

    async def _pin(self, channel: int, state: _Board, *, pinned: bool) -> None:
        """Without the permission, or at the channel's 250 pins, the board just stays as it is."""
        if state.message is None:
            return
        try:
            await self._channels.pin(channel, state.message, pinned=pinned)
        except SEND_ERRORS as error:
            if trouble_of(error) is SendError.PASSING and code_of(error) != MESSAGE_GONE:
                raise
            log.info("Cannot %s the board in channel %d: %s", "pin" if pinned else "unpin", channel, describe(error))
        state.pin_due = False
