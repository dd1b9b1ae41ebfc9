"""The entry point for every command and button: it identifies the caller, replies, and reports errors."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import discord
from discord.ext import commands

from bot.config import GameConfig
from bot.delivery.api import Channels, roles_of
from bot.delivery.boards import Boards
from bot.delivery.following import Following
from bot.delivery.moderation import Moderation, may_write
from bot.delivery.outbox import Outbox
from bot.delivery.pending_messages import PendingMessage, pending_messages_of
from bot.delivery.reply import Reply, ReplyContext
from bot.delivery.send_errors import DirectMessages
from bot.rosters import RosterError
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import AnyMove
from bot.rules.core.state import FORMER_MEMBER
from bot.rules.core.visibility import Reader
from bot.rules.moves.roll_command import RollDice
from bot.rules.moves.secret_rolls import RollInSecret
from bot.rules.parsing.names import clean
from bot.rules.scenes.checks import GroupCheck
from bot.rules.view import FightView
from bot.service.characters import Characters
from bot.service.emotes import Emotes
from bot.service.fights import Fights
from bot.service.imports import Imports
from bot.service.parties import Parties
from bot.service.plans import Plans
from bot.service.privacy.erasing import Privacy
from bot.service.rulebooks import Rulebooks
from bot.service.servers import Servers
from bot.service.start_fight import FightStarter
from bot.service.step_history import GameChatHistory
from bot.service.steps import Caller, SeenStep, Step, TooLate
from bot.storage.errors import Repeated, StorageError, Uncertain
from bot.storage.store import Store
from bot.text.lines import Line
from bot.text.refusals import explain
from bot.views import cards, game_chat, round_review, secret_rolls, steps
from bot.views.markup import Text, moment
from bot.views.posts import Post, note, posts_of, returned
from bot.views.status import status

log = logging.getLogger(__name__)

_MAX_SEEN = 4096  # interaction ids; after a restart the database's unique index catches duplicates
_LONG_BEAT = 30.0
_SHUTDOWN_TIMEOUT = 5.0
_DONE, _DONE_PRIVATELY = Post("✅ Done."), Post("✅ Done. Nobody can read your options.")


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
    encounter: int | None = None  # the one that the pressed control was posted for
    sure: bool = True  # a typed command, or a press that has been confirmed
    card: int | None = None  # the id of the public card whose menu was used
    stored: bool = False  # its step is committed, so a later failure loses nothing
    _drawn: tuple[Step, list[PendingMessage]] | None = None

    @property
    def caller(self) -> Caller:
        return caller_of(self.interaction, self)

    @property
    def member(self) -> int:
        return self.interaction.user.id

    @property
    def has_options(self) -> bool:
        """Whether it is a command with options, which Discord shows to everyone on a public reply."""
        return self.interaction.type is discord.InteractionType.application_command and any(self.interaction.namespace)

    async def view(self) -> FightView:
        """Return the channel's fight as this member may see it."""
        return self.view_of(await self.dispatcher.fights.current(self.caller))

    async def latest_view(self) -> FightView | None:
        """Return the same, or None if the channel has had no fight."""
        step = await self.dispatcher.fights.latest(self.caller.channel)
        return self.view_of(step) if step else None

    def view_of(self, step: Step) -> FightView:
        return step.view(step.reader(self.member))

    async def play(self, move: AnyMove, *, discreet: bool = False) -> None:
        await self.announce(await self.dispatcher.fights.play(self.caller, move), discreet=discreet)

    async def play_quietly(self, move: AnyMove) -> FightView:
        """Play a move that posts nothing in the channel. The caller must reply."""
        step = await self.dispatcher.fights.play(self.caller, move)
        self.dispatcher.outbox.skip(step)
        return self.view_of(step)

    async def roll_in_secret(self, move: RollDice | GroupCheck) -> None:
        """Tell only this member and the GMs. The reply is private, so nobody can read the command's options."""
        step = await self.dispatcher.fights.play(self.caller, RollInSecret(move))
        self.dispatcher.outbox.skip(step)
        self.dispatcher.direct.write([gm for gm in step.gms if gm != self.member], secret_rolls.for_gms(step))
        await self.reply.private(secret_rolls.for_roller(step))

    async def show_status(self, page: int = 0) -> None:
        step = await self.dispatcher.fights.current(self.caller)
        secret = secret_rolls.listing(await self.dispatcher.fights.secret_rolls(step, self.member))
        view, writing = self.view_of(step), []
        if view.ended:
            emotes, caller = self.dispatcher.emotes, self.caller
            posted, unposted = await emotes.has_recent(caller), await emotes.unposted(caller)
            writing = cards.emote_buttons(view, emotes=posted, texts=bool(unposted))
        await self.reply.show(status(view, self.member, page, secret, writing))

    async def announce(
        self,
        step: Step,
        private: Sequence[Post] = (),
        *,
        discreet: bool = False,
        redrawn: Post | None = None,
        silently: bool = False,
    ) -> None:
        """Post a committed step and reply to the interaction.

        Discord shows a command's options on a public reply. So the reply is private (`discreet`), and the step is
        posted separately, if a GM's options may contain a secret or the member may not post here. A private message
        whose control made the step is replaced by `redrawn`, or else loses its controls. With `silently`, the caller
        must reply.
        """
        self.stored = True
        if silently:
            return await self.dispatcher.announce(step)
        self.reply.discreet = self.has_options and (
            discreet or not self.caller.may_write or (self.member in step.gms and step.holds_secrets())
        )
        redrawn = (redrawn or _DONE) if self.reply.on_panel else None
        messages = self._drawn[1] if self._drawn and self._drawn[0] is step else ()
        return await self.dispatcher.announce(step, self.reply, private, redrawn, messages)

    def draw(self, step: Step) -> None:
        """Render a step's messages while it is being committed."""
        self._drawn = step, pending_messages_of(step, self.reply)

    async def undo(self, expected: int | None = None) -> None:
        step = await self.dispatcher.fights.undo(self.caller, expected)
        if not step.drafts:
            await self.announce(step)
            return
        self.dispatcher.outbox.skip(step)
        notice = "The retargeting is undone. This is the draft now."
        await self.reply.show(round_review.review(self.view_of(step), notice=notice))

    async def emit(self, lines: Iterable[Line | Text]) -> None:
        await self.reply.private(posts_of(lines))


class Dispatcher:
    def __init__(self, client: commands.AutoShardedBot, store: Store, board_delay: float, game: GameConfig) -> None:
        self.store = store
        self._channels = channels = Channels(client)
        self.moderation = Moderation(client, channels)
        self.fights = Fights(
            store, _now, self.announce, may_still_write=self.moderation.may_still_write, warn=self._warn
        )
        self.servers = Servers(store)
        self.parties = Parties(self.fights, self.servers)
        self.rulebooks = Rulebooks(self.fights, self.servers)
        self.starter = FightStarter(self.fights, self.servers, self.parties, self.rulebooks)
        self.characters = Characters(self.fights)
        self.chat_history = GameChatHistory(store)
        self.privacy = Privacy(self.fights)
        self.imports = Imports(self.fights)
        self.plans, self.emotes = Plans(self.fights), Emotes(self.fights)
        self.direct = DirectMessages(channels)
        self._context = ReplyContext()
        self.outbox = Outbox(channels, self.direct, self.fights, self.emotes, self._context)
        self.boards = Boards(channels, store, board_delay)
        self.following = Following(client, self.fights, self.direct, self.announce, game) if game.chat_log else None
        self._seen: dict[int, None] = {}
        self._requests: set[asyncio.Task[Any]] = set()
        self._closing = False

    async def open(self) -> None:
        """Restore the timers, and post the steps and boards that the previous run did not."""
        unposted, undrawn = await self.fights.resume()
        for step in unposted:
            self.outbox.enqueue(step.encounter.channel, pending_messages_of(step, None, doubted=True))
        for channel in self.outbox.queues:
            self.outbox.tasks.start(self.outbox.flush(channel))
        for step in undrawn:
            self.boards.touch(step)
        if self.following:
            await self.following.resume()

    async def joined_thread(self, channel: int) -> None:
        """Post the waiting steps and board in a thread that the bot has just joined."""
        await self.outbox.flush(channel)
        if (step := await self.fights.latest(channel)) is not None and not step.ended:
            self.boards.try_again(step)

    async def close(self) -> None:
        """Refuse new interactions, finish those in progress, and close the database."""
        self._closing = True
        if self._requests:
            await asyncio.wait(self._requests, timeout=_SHUTDOWN_TIMEOUT)
        if self.following:
            await self.following.tasks.close(_SHUTDOWN_TIMEOUT / 2)
        parts = (self.fights, self.outbox.tasks, self.outbox.controls, self.direct.tasks, self.boards)
        await asyncio.gather(*(part.close(_SHUTDOWN_TIMEOUT / 2) for part in parts))
        await self.store.close()

    async def admit(self, interaction: discord.Interaction) -> bool:
        """Return whether to handle an interaction. Discord may deliver one twice; the duplicate is ignored."""
        if interaction.type is discord.InteractionType.autocomplete:
            return not self._closing
        if interaction.id in self._seen:
            return False
        self._seen[interaction.id] = None
        if len(self._seen) > _MAX_SEEN:
            del self._seen[next(iter(self._seen))]
        if self._closing:
            notice = note("The bot is restarting, so nothing changed. Try again in a minute.")
            unsaved = map(returned, _long_texts(interaction.data))
            await Reply(interaction, self._context).private([*notice, *unsaved])
        return not self._closing

    @asynccontextmanager
    async def request(self, interaction: discord.Interaction) -> AsyncIterator[Request]:
        """Yield a Request, and ensure that the member gets a reply even if the block raises."""
        reply, task = Reply(interaction, self._context), asyncio.current_task()
        assert task is not None
        self._requests.add(task)
        try:
            yield Request(self, interaction, reply)
        except Exception as error:
            step = self.fights.cache.get(interaction.channel_id or 0)
            await reply.private(error_reply(error, no_gm=step is not None and step.gms == (FORMER_MEMBER,)))
        finally:
            await reply.finish(self._channels)
            self._requests.discard(task)

    async def announce(
        self,
        step: Step,
        reply: Reply | None = None,
        private: Sequence[Post] = (),
        redrawn: Post | None = None,
        messages: Sequence[PendingMessage] = (),
    ) -> None:
        """Post a committed step, and send its private messages to the member who made it."""
        self.outbox.enqueue(step.encounter.channel, messages := messages or pending_messages_of(step, reply))
        if (first := messages[0]).role.card and first.post and first.post.on_card is not None:
            self._context.rewrite(first.role.card)
        if step.number == 1:
            self.boards.begin(step)
        if self.following:
            self.following.add(step)
        try:
            if reply is not None and reply.discreet:
                ordinary = step.emotes or step.actor not in step.gms
                await reply.private(_private_posts(step, private) or [_DONE if ordinary else _DONE_PRIVATELY])
            elif reply is not None and redrawn is not None:
                await reply.show(redrawn)
        finally:
            await self.outbox.flush(step.encounter.channel)
            self.boards.touch(step, reply.permissions if reply else None)

        private = [] if reply is None or reply.discreet else _private_posts(step, private)
        if reply is not None and (at := step.next_plays_at):
            reply.default_text = f"✅ Done. The next turn is planned, and plays by itself {moment(at)}."
            if at - step.at > _LONG_BEAT:  # otherwise the delay would look like a hang
                private.append(Post(reply.default_text))
        if step.settings.game_chat:
            public = step.seen_by(Reader.EVERYONE)
            readers = step.gms if not step.pastes and steps.starts_enemies_turn(public) else step.cue_readers
            chat = await self._chat(step, public) if step.pastes or readers else []
            if step.pastes:
                private += chat
            if readers:
                self.direct.write(readers, chat)
        if reply is not None and private:
            await reply.private(private)

    def _warn(self, member: int, refusals: Sequence[Refusal]) -> None:
        if refusals:
            self.direct.write([member], [post for refusal in refusals for post in error_reply(refusal)])

    async def _chat(self, step: Step, public: SeenStep) -> list[Post]:
        if earlier := await self.chat_history.unpasted(step):  # there may be hundreds
            return await asyncio.to_thread(game_chat.of_step, public, earlier)
        return game_chat.of_step(public, [])


def _now() -> float:
    return discord.utils.utcnow().timestamp()  # not `time.time`, because the simulator only moves discord.py's clock


def _private_posts(step: Step, given: Sequence[Post]) -> list[Post]:
    """Return the actor's private messages: `given` or else a GM's secrets, followed by any warnings."""
    whole = step.seen_by(step.reader(step.actor))
    if not given and whole.view.gm and step.holds_secrets():
        given = steps.for_gm(whole, step.seen_by(Reader.EVERYONE))
    return [*given, *steps.for_maker(whole)]


def error_reply(error: Exception, *, no_gm: bool = False) -> list[Post]:
    if isinstance(error, Refusal):
        return note(explain(error, no_gm=no_gm), icon="⚠️")
    if isinstance(error, RosterError):
        return note(str(error), icon="⚠️")
    if isinstance(error, TooLate):
        log.warning("A command came too late to be answered, and was dropped.")
        return note("That took too long, so nothing changed. Please try again.", icon="⚠️")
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


def _long_texts(data: object) -> Iterator[str]:
    """Yield the text that a member typed into a form or an emote option."""
    if isinstance(data, dict):
        if data.get("value") and data.get("custom_id", data.get("name")) in ("text", "rest", "emote"):
            yield data["value"]
        data = [data.get(key) for key in ("options", "components", "component")]
    if isinstance(data, list):
        yield from (text for part in data for text in _long_texts(part))
