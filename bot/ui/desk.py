"""The one way in for every command and button: who is asking, the answer, and the one error reporter."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import discord

from bot.rules.errors import Refusal
from bot.rules.play import Move
from bot.rules.wording import Line, clean
from bot.service.fights import Fights
from bot.service.parties import Parties
from bot.service.servers import Servers
from bot.service.steps import Caller, Step
from bot.storage.errors import Repeated, StorageError, Uncertain
from bot.storage.store import Store
from bot.ui import announce
from bot.ui.board import Boards
from bot.ui.delivery import Delivery
from bot.ui.markup import render
from bot.ui.posts import Post, note, posts_of
from bot.ui.reply import Reply

log = logging.getLogger(__name__)

_REMEMBERED = 4096  # interactions; after a restart the database's unique index catches a repeat
_SHUTDOWN_PATIENCE = 5.0


def caller_of(interaction: discord.Interaction, encounter: int | None = None) -> Caller:
    user = interaction.user
    if interaction.guild_id is None or interaction.channel_id is None or not isinstance(user, discord.Member):
        raise Refusal("Fights take place in a server. Use this in one of its channels.")
    permissions, name = interaction.permissions, clean(user.display_name) or "Someone"
    manager = permissions.manage_guild or permissions.administrator
    # `Member.roles` leaves out roles that are not cached yet, as they are not just after a start.
    roles = frozenset(user._roles)
    return Caller(
        interaction.guild_id, interaction.channel_id, user.id, name, interaction.id, manager, roles, encounter
    )


@dataclass(slots=True)
class Visit:
    """One interaction being answered."""

    desk: "Desk"
    interaction: discord.Interaction
    reply: Reply
    encounter: int | None

    @property
    def caller(self) -> Caller:
        return caller_of(self.interaction, self.encounter)

    async def current(self) -> Step:
        return await self.desk.fights.current(self.caller)

    async def current_as_gm(self, what: str) -> Step:
        step = await self.current()
        if self.interaction.user.id not in step.fight.gms:
            raise Refusal(f"Only the GM and assistants can {what}. /status shows what you may see.")
        return step

    async def play(self, move: Move[Any]) -> Step:
        return await self.announce(await self.desk.fights.play(self.caller, move))

    async def play_quietly(self, move: Move[Any]) -> Step:
        """A move that says nothing to the channel, whose answer is the caller's to give."""
        step = await self.desk.fights.play(self.caller, move)
        self.desk.delivery.pass_over(step)
        return step

    async def announce(self, step: Step, private: Sequence[Post] = ()) -> Step:
        await self.desk.announce(step, self.reply, private)
        return step

    async def tell(self, lines: Iterable[Line], *, gm: bool = False) -> None:
        await self.reply.private(posts_of(render(lines, gm=gm)))


class Desk:
    def __init__(self, client: discord.Client, store: Store, board_delay: float) -> None:
        self.store = store
        # Not `time.time`: this is the clock that a simulated Discord can move.
        self.fights = Fights(store, lambda: discord.utils.utcnow().timestamp(), self.announce)
        self.servers = Servers(store)
        self.parties = Parties(self.fights, self.servers)
        # Timers must not pass over people who cannot be pinged. The channel's next step sets them again.
        self.delivery = Delivery(client, store, on_cut_off=self.fights.timers.cancel)
        self.boards = Boards(client, store, board_delay)
        self._seen: dict[int, None] = {}
        self._visits: set[asyncio.Task[Any]] = set()
        self._closing = False

    async def open(self) -> None:
        """Set the timers again, and post what an earlier run could not."""
        for step in await self.fights.resume():
            self.delivery.enqueue(step)
            self.boards.touch(step)
        for channel in self.delivery.outboxes:
            self.delivery.chores.start(self.delivery.flush(channel))

    async def close(self) -> None:
        """Take no new steps, finish those in flight, and release the database."""
        self._closing = True
        if self._visits:
            await asyncio.wait(self._visits, timeout=_SHUTDOWN_PATIENCE)
        parts = (self.fights, self.delivery.chores, self.boards)
        await asyncio.gather(*(part.close(_SHUTDOWN_PATIENCE / 2) for part in parts))
        await self.store.close()

    async def admit(self, interaction: discord.Interaction) -> bool:
        """Whether to handle an interaction. Discord may deliver one twice, and the first copy has the answer."""
        if interaction.type is discord.InteractionType.autocomplete:
            return not self._closing
        if interaction.id in self._seen:
            return False
        self._seen[interaction.id] = None
        if len(self._seen) > _REMEMBERED:
            del self._seen[next(iter(self._seen))]
        if self._closing:
            await Reply(interaction).private(note("The bot is restarting, so nothing changed. Try again in a minute."))
        return not self._closing

    @asynccontextmanager
    async def visit(self, interaction: discord.Interaction, encounter: int | None = None) -> AsyncIterator[Visit]:
        """Whatever happens within, the member gets an answer."""
        reply, task = Reply(interaction), asyncio.current_task()
        assert task is not None
        self._visits.add(task)
        try:
            yield Visit(self, interaction, reply, encounter)
        except Exception as error:
            await reply.private(_apology(error))
        finally:
            await reply.finish()
            self._visits.discard(task)

    async def play(self, interaction: discord.Interaction, move: Move[Any]) -> None:
        """All that most commands do."""
        async with self.visit(interaction) as visit:
            await visit.play(move)

    async def announce(self, step: Step, reply: Reply | None = None, private: Sequence[Post] = ()) -> None:
        """Post a committed step, and then say what is for its maker alone."""
        self.delivery.enqueue(step, reply)
        await self.delivery.flush(step.encounter.channel)
        self.boards.touch(step)
        chat = announce.game_chat(step)
        if reply is not None and step.actor in step.fight.gms:
            private = [*(private or announce.for_gm(step)), *chat]
        elif chat:
            self.delivery.chores.start(self.delivery.write_to(step.fight.gms, chat))
        if reply is not None and private:
            await reply.private(private)


def _apology(error: Exception) -> list[Post]:
    if isinstance(error, Refusal):
        return note(str(error), gm=error.gm, icon="⚠️")
    if isinstance(error, Repeated):
        return note("That has been done already.")
    if isinstance(error, StorageError):
        log.error("The database failed: %s", error)
        if isinstance(error, Uncertain):
            return note("The database failed while saving. Check /status before you try again.", icon="⚠️")
        advice = "Try again; if it keeps happening, tell whoever hosts the bot."
        return note(f"I cannot use my database just now, so nothing changed. {advice}", icon="⚠️")
    log.error("An interaction failed", exc_info=error)
    return note("Something went wrong on my side. Check /status, and tell whoever hosts the bot.", icon="⚠️")
