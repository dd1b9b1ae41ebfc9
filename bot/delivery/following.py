"""Follow my game: who may use it, the timer that reads the chat log, and getting the lines to paste to the GM."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord
from discord.ext import commands

from bot.config import GameConfig
from bot.delivery.clipboard import PasteQueue
from bot.delivery.failures import SEND_ERRORS, Attempt
from bot.delivery.send_errors import DirectMessages
from bot.rules.core.errors import Refusal
from bot.rules.core.visibility import Reader
from bot.service.channel_state import Tasks
from bot.service.fights import Fights
from bot.service.following.follower import Follower
from bot.service.step_history import GameChatHistory
from bot.service.steps import Caller, Step
from bot.storage.errors import StorageError
from bot.views import game_chat
from bot.views.following import NOTICE, roll_line

log = logging.getLogger(__name__)

_TIMER = 0


class Following:
    """It exists only if the config names a chat log."""

    def __init__(
        self,
        client: commands.AutoShardedBot,
        fights: Fights,
        direct: DirectMessages,
        announce: Callable[[Step], Awaitable[None]],
        config: GameConfig,
    ) -> None:
        assert config.chat_log is not None
        self._client, self._direct, self._announce, self._seconds = client, direct, announce, config.poll_seconds
        self._follower, self._history = Follower(fights, config.chat_log), GameChatHistory(fights.store)
        self._lock, self._queue, self.tasks = asyncio.Lock(), PasteQueue(), Tasks()
        self._new_steps: list[Step] = []  # whose lines are not queued yet
        self._fights, self._pause = fights, 0  # the token of the pause between rounds that the last line would end

    def follows(self, encounter: int) -> bool:
        return self._follower.row is not None and self._follower.row.encounter == encounter

    async def is_offered(self, user: discord.abc.User, step: Step) -> bool:
        if step.ended or step.rules.planning is None or user.id not in step.gms:
            return False
        with suppress(*SEND_ERRORS), Attempt("looking up the bot's owner"):  # the first call asks Discord
            return await self._client.is_owner(user)
        return False

    async def resume(self) -> None:
        await self._follower.load()
        self._schedule()

    async def start(self, user: discord.abc.User, caller: Caller) -> bool:
        """Start following, and return whether the first line to paste is on the clipboard."""
        await self._require_owner(user)
        async with self._lock:
            await self._follower.start(caller)
            self._queue, self._new_steps, self._pause = PasteQueue(), [], 0
            self._queue.add([NOTICE])
            self._schedule()
            return await self._queue.copy_first()

    async def stop(self, user: discord.abc.User, encounter: int) -> None:
        await self._require_owner(user)
        if not await self._stop(encounter):
            raise Refusal("not_following")

    def add(self, step: Step) -> None:
        """Queue the lines of a step, whoever made it, if its fight is followed."""
        if not self.follows(step.encounter.id):
            return
        if step.settings.game_chat and not (step.drafts or step.backstage):
            self._new_steps.append(step)
        self.tasks.start(self._after_step(step))

    async def _after_step(self, step: Step) -> None:
        async with self._lock:  # waits for a poll, so that its steps share their lines
            await self._queue_lines()
        if step.ended:
            await self._stop(step.encounter.id)

    async def _require_owner(self, user: discord.abc.User) -> None:
        if not await self._client.is_owner(user):
            raise Refusal("owner_only")

    async def _stop(self, encounter: int) -> bool:
        async with self._lock:
            if followed := self.follows(encounter):
                await self._follower.stop()
                self.tasks.cancel(_TIMER)
            return followed

    def _schedule(self) -> None:
        if self._follower.row is not None:
            self.tasks.later(_TIMER, self._seconds, self._poll)

    async def _poll(self) -> None:
        async with self._lock:
            made = []
            try:
                async for step in self._follower.poll(self._queue.mark_sent):
                    made.append(step)
                    await self._announce(step)
                if self._queue.last_line_sent:
                    rolled = await self._follower.roll(self._pause)
                    self._queue.last_line_sent = False
                    if rolled is not None:
                        made.append(rolled)
                        await self._announce(rolled)
                await self._offer_roll()
            except StorageError as error:
                log.warning("Following the chat log must wait: %s", error)
            finally:
                self._schedule()
            if not await self._queue_lines():
                await self._send_lines([step for step in made if step.pastes and step.settings.game_chat])

    async def _offer_roll(self) -> None:
        """Between rounds, offer a line that rolls the next one. Its random code keeps players from sending it."""
        current = self._follower.row and await self._fights.latest(self._follower.row.channel)
        view = current.view(Reader.EVERYONE) if current else None
        if view is None or not view.round or view.turn is not None or view.decided:
            self._queue.last_line, self._pause = None, 0
        elif view.token != self._pause:
            self._queue.last_line, self._pause = roll_line(view.round + 1, secrets.token_hex(3)), view.token

    async def _queue_lines(self) -> bool:
        """Queue the lines of the new steps together. Return False if the clipboard cannot be used."""
        steps, self._new_steps = self._new_steps, []
        if seen := [step.seen_by(Reader.EVERYONE, and_later=steps[-1]) for step in steps]:
            self._queue.add(await asyncio.to_thread(game_chat.lines_of_step, seen[-1], seen[:-1]))
        return self._follower.row is None or await self._queue.copy_first()

    async def _send_lines(self, steps: list[Step]) -> None:
        """Send the lines of a poll's steps as a direct message, since no interaction is there to reply to."""
        if not steps or (gm := steps[-1].actor) is None:
            return
        seen = []
        for step in steps:
            seen += [*await self._history.unpasted(step), step.seen_by(Reader.EVERYONE, and_later=steps[-1])]
        self._direct.write([gm], await asyncio.to_thread(game_chat.of_step, seen[-1], seen[:-1]))
