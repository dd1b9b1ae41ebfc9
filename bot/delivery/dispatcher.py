"""The one way in for every command and button: who is asking, the answer, and the one error reporter."""

import asyncio
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import discord

from bot.delivery.api import Channels, roles_of
from bot.delivery.boards import Boards
from bot.delivery.direct_messages import Direct
from bot.delivery.error_handler import apology, restarting
from bot.delivery.moderation import Moderation, may_write
from bot.delivery.outbox import Outbox
from bot.delivery.pending_messages import PendingMessage, letters_of
from bot.delivery.reply import Lately, Reply
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import AnyMove
from bot.rules.core.state import FORMER_MEMBER
from bot.rules.core.visibility import Reader
from bot.rules.parsing.names import clean
from bot.rules.view import FightView
from bot.service.characters import Characters
from bot.service.emotes import Emotes
from bot.service.fights import Fights
from bot.service.game_chat import GameChatHistory
from bot.service.imports import Imports
from bot.service.parties import Parties
from bot.service.plans import Plans
from bot.service.privacy.erasing import Privacy
from bot.service.rulebooks import Rulebooks
from bot.service.servers import Servers
from bot.service.start_fight import FightStarter
from bot.service.steps import Caller, SeenStep, Step
from bot.storage.store import Store
from bot.text.lines import Line
from bot.views import game_chat, round_review, steps
from bot.views.markup import moment, render
from bot.views.posts import Post, posts_of

_REMEMBERED = 4096  # interactions; after a restart the database's unique index catches a repeat
_LONG_BEAT = 30.0
_SHUTDOWN_PATIENCE = 5.0
_SPENT, _DISCREET = Post("✅ Done."), Post("✅ Done. Nobody can read your options.")


def caller_of(interaction: discord.Interaction, request: "Request | None" = None) -> Caller:
    user, permissions = interaction.user, interaction.permissions
    if interaction.guild_id is None or interaction.channel_id is None or not isinstance(user, discord.Member):
        raise Refusal("not_in_a_server")
    return Caller(
        guild=interaction.guild_id,
        channel=interaction.channel_id,
        member=user.id,
        name=clean(user.display_name) or "Someone",
        interaction=interaction.id,
        manager=permissions.manage_guild or permissions.administrator,
        typed=interaction.type is discord.InteractionType.application_command,
        moderator=permissions.manage_messages or permissions.administrator,
        may_write=may_write(user, interaction.channel, permissions),
        card=request.card if request else None,
        roles=roles_of(user),
        encounter=request.encounter if request else None,
        sure=request.sure if request else True,
        awaited=request.reply.awaited if request else None,
        meanwhile=request.draw if request else None,
    )


@dataclass(slots=True)
class Request:
    """One interaction being answered."""

    dispatcher: "Dispatcher"
    interaction: discord.Interaction
    reply: Reply
    encounter: int | None
    sure: bool = True  # it is typed, or a tap that has been confirmed
    card: int | None = None  # the public card that it picks from
    stored: bool = False  # its step is, so whatever fails now has lost nothing
    _drawn: tuple[Step, list[PendingMessage]] | None = None

    @property
    def caller(self) -> Caller:
        return caller_of(self.interaction, self)

    @property
    def member(self) -> int:
        return self.interaction.user.id

    @property
    def has_options(self) -> bool:
        """Whether it is a command with options, which anyone can read under a public answer."""
        return self.interaction.type is discord.InteractionType.application_command and any(self.interaction.namespace)

    async def view(self) -> FightView:
        """The channel's fight, as this member may see it."""
        return self.sight_of(await self.dispatcher.fights.current(self.caller))

    def sight_of(self, step: Step) -> FightView:
        return step.view(step.reader(self.member))

    async def play(self, move: AnyMove) -> None:
        await self.announce(await self.dispatcher.fights.play(self.caller, move))

    async def play_quietly(self, move: AnyMove) -> FightView:
        """A move that says nothing to the channel, whose answer is the caller's to give."""
        step = await self.dispatcher.fights.play(self.caller, move)
        self.dispatcher.outbox.pass_over(step)
        return self.sight_of(step)

    async def announce(
        self,
        step: Step,
        private: Sequence[Post] = (),
        *,
        discreet: bool = False,
        redrawn: Post | None = None,
        silently: bool = False,
    ) -> None:
        """Anyone can read the options of a command that is answered in public.

        So the answer is `discreet`, and the news a message of its own, whenever a GM's options may hold a secret,
        or the member may not write here. A private message whose control made the step is `redrawn`, or else loses its
        controls, so that none goes stale. `silently` leaves the answer to the caller.
        """
        self.stored = True
        if silently:
            return await self.dispatcher.announce(step)
        self.reply.discreet = self.has_options and (
            discreet or not self.caller.may_write or (self.member in step.gms and step.holds_secrets())
        )
        redrawn = (redrawn or _SPENT) if self.reply.on_panel else None
        letters = self._drawn[1] if self._drawn and self._drawn[0] is step else ()
        return await self.dispatcher.announce(step, self.reply, private, redrawn, letters)

    def draw(self, step: Step) -> None:
        """Have a step's messages ready by the time that it is stored."""
        self._drawn = step, letters_of(step, self.reply)

    async def undo(self, expected: int | None = None) -> None:
        step = await self.dispatcher.fights.undo(self.caller, expected)
        if not step.drafts:
            await self.announce(step)
            return
        self.dispatcher.outbox.pass_over(step)
        await self.reply.show(
            round_review.review(self.sight_of(step), notice="The retargeting is undone. This is the draft now.")
        )

    async def emit(self, lines: Iterable[Line]) -> None:
        await self.reply.private(posts_of(render(lines)))


class Dispatcher:
    def __init__(self, client: discord.Client, store: Store, board_delay: float) -> None:
        self.store = store
        self._channels = channels = Channels(client)
        self.moderation = Moderation(client, channels)
        # Not `time.time`: this is the clock that a simulated Discord can move.
        self.fights = Fights(
            store,
            lambda: discord.utils.utcnow().timestamp(),
            self.announce,
            may_still_write=self.moderation.may_still_write,
        )
        self.servers = Servers(store)
        self.parties = Parties(self.fights, self.servers)
        self.rulebooks = Rulebooks(self.fights, self.servers)
        self.starter = FightStarter(self.fights, self.servers, self.parties, self.rulebooks)
        self.characters = Characters(self.fights)
        self.retelling = GameChatHistory(store)
        self.privacy = Privacy(self.fights)
        self.imports = Imports(self.fights)
        self.plans, self.emotes = Plans(self.fights), Emotes(self.fights)
        self.direct = Direct(channels)
        self.outbox = Outbox(channels, self.direct, self.fights, self.emotes)
        self.boards = Boards(channels, store, board_delay)
        self._lately = Lately()
        self._seen: dict[int, None] = {}
        self._requests: set[asyncio.Task[Any]] = set()
        self._closing = False

    async def open(self) -> None:
        """Set the timers again, and post what an earlier run could not."""
        unposted, undrawn = await self.fights.resume()
        for step in unposted:
            self.outbox.enqueue(step.encounter.channel, letters_of(step, None, doubted=True))
        for channel in self.outbox.queues:
            self.outbox.tasks.start(self.outbox.flush(channel))
        for step in undrawn:
            self.boards.touch(step)

    async def let_in(self, channel: int) -> None:
        """The bot has been added to a thread, so it can post what it could not."""
        await self.outbox.flush(channel)
        if (step := await self.fights.latest(channel)) is not None and not step.ended:
            self.boards.try_again(step)

    async def close(self) -> None:
        """Take no new steps, finish those in flight, and release the database."""
        self._closing = True
        if self._requests:
            await asyncio.wait(self._requests, timeout=_SHUTDOWN_PATIENCE)
        parts = (self.fights, self.outbox.tasks, self.outbox.controls, self.direct.tasks, self.boards)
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
            await Reply(interaction, self._lately).private(restarting(interaction.data))
        return not self._closing

    @asynccontextmanager
    async def request(self, interaction: discord.Interaction, encounter: int | None = None) -> AsyncIterator[Request]:
        """Whatever happens within, the member gets an answer."""
        reply, task = Reply(interaction, self._lately), asyncio.current_task()
        assert task is not None
        self._requests.add(task)
        try:
            yield Request(self, interaction, reply, encounter)
        except Exception as error:
            step = self.fights.cache.get(interaction.channel_id or 0)
            await reply.private(apology(error, no_gm=step is not None and step.gms == (FORMER_MEMBER,)))
        finally:
            await reply.finish(self._channels)
            self._requests.discard(task)

    async def play(self, interaction: discord.Interaction, move: AnyMove) -> None:
        """All that most commands do."""
        async with self.request(interaction) as request:
            await request.play(move)

    async def announce(
        self,
        step: Step,
        reply: Reply | None = None,
        private: Sequence[Post] = (),
        redrawn: Post | None = None,
        letters: Sequence[PendingMessage] = (),
    ) -> None:
        """Post a committed step, and say what is for its maker alone."""
        self.outbox.enqueue(step.encounter.channel, letters := letters or letters_of(step, reply))
        if (first := letters[0]).bearing.card and first.post and first.post.on_card is not None:
            self._lately.rewrite(first.bearing.card)
        if step.number == 1:
            self.boards.begin(step)
        try:
            if reply is not None and reply.discreet:
                plainly = step.emotes or step.actor not in step.gms
                await reply.private(_for_maker(step, private) or [_SPENT if plainly else _DISCREET])
            elif reply is not None and redrawn is not None:
                await reply.show(redrawn)
        finally:
            await self.outbox.flush(step.encounter.channel)
            self.boards.touch(step, reply.permissions if reply else None)

        private = [] if reply is None or reply.discreet else _for_maker(step, private)
        if reply is not None and (at := step.next_plays_at):
            reply.last_word = f"✅ Done. The next turn is planned, and plays by itself {moment(at)}."
            if at - step.at > _LONG_BEAT:  # or the silence would look like a hang
                private.append(Post(reply.last_word))
        if step.settings.game_chat:
            public = step.seen_by(Reader.EVERYONE)
            if step.pastes:
                private += await self._chat(step, public)
            elif steps.starts_enemies_turn(public):
                self.direct.write(step.gms, await self._chat(step, public))
        if reply is not None and private:
            await reply.private(private)

    async def _chat(self, step: Step, public: SeenStep) -> list[Post]:
        if earlier := await self.retelling.unpasted(step):  # there may be hundreds
            return await asyncio.to_thread(game_chat.of_step, public, earlier)
        return game_chat.of_step(public, [])


def _for_maker(step: Step, given: Sequence[Post]) -> list[Post]:
    """What only the member who made a step is told: what is `given`, or else a GM's secrets, and any doubts."""
    whole = step.seen_by(step.reader(step.actor))
    if not given and whole.view.gm and step.holds_secrets():
        given = steps.for_gm(whole, step.seen_by(Reader.EVERYONE))
    return [*given, *steps.for_maker(whole)]
