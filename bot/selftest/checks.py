"""The self-test's checks. Each returns a detail for the report, or raises a Problem or Discord's error."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import discord
import msgspec

from bot.delivery.api import REQUEST_TIMEOUT, Channels, Json, registered_commands
from bot.delivery.dispatcher import Request
from bot.delivery.failures import SEND_ERRORS, describe
from bot.delivery.registration import outdated_commands
from bot.delivery.send_errors import DENIED, PERMISSIONS, classify_error, missing_permissions
from bot.selftest import advice, samples
from bot.selftest.results import Result, Status
from bot.selftest.scratch import ScratchMessages
from bot.views.markup import mentions
from bot.views.posts import Post

log = logging.getLogger(__name__)

_MAX_CLOCK_ERROR = 5.0  # seconds; the measurement includes the command's way here, which is under 3
_BURST = 7  # more than the 5 messages that a channel takes at once
_UPLOAD = 2**20  # bytes; the story of a long fight
_STARTED = Post(
    "🧪 The self-test takes up to a minute. I will ping you, post samples here and delete them again. "
    "Please leave their buttons alone."
)
_UNREADABLE = "I cannot read messages here"

Check = Callable[[], Awaitable[str | None]]


class Problem(Exception):
    """A check did not pass, although Discord may have accepted its requests."""

    def __init__(self, detail: str, advice: str = advice.REPORT, status: Status = Status.FAILED) -> None:
        self.detail, self.advice, self.status = detail, advice, status


def _skipped(reason: str) -> Problem:
    return Problem(reason, "", Status.SKIPPED)


class SelfTest:
    def __init__(self, request: Request) -> None:
        self._interaction, self._reply, self._caller = request.interaction, request.reply, request.caller
        self._clock_error = (discord.utils.utcnow() - self._interaction.created_at).total_seconds()
        self._channels = Channels(self._interaction.client)
        self._thread = isinstance(self._interaction.channel, discord.Thread)
        self._missing = missing_permissions(self._interaction.app_permissions, thread=self._thread)
        self._samples: samples.Samples | None = None
        self.messages = ScratchMessages(request, self._channels)

    async def run(self) -> list[Result]:
        """Run every check, one at a time, so that discord.py keeps them within the rate limits."""
        checks: dict[str, Check] = {
            "Answering a command": self._defer,  # first, because it has three seconds
            "Permissions": self._permissions,
            "Clock": self._clock,
            "Slash commands": self._commands,
            "Looking up a member": self._member,
            "Follow-up message": self._follow_up,
            "Ping": self._ping,
            "No double posts": self._nonce,
            "Embed": self._embed,
            "Largest turn card": partial(self._sample, lambda largest: [largest.card]),
            "Largest board": partial(self._sample, lambda largest: [largest.board]),
            "Largest emote": partial(self._sample, lambda largest: largest.emote),
            "Editing": self._edit,
            "Pinning": self._pin,
            "Reading history": self._history,
            "Many posts in a row": self._burst,
            "File upload": self._upload,
            "Direct message": self._direct,
            "Deleting the samples": self._delete,
        }
        return [await self._result(name, check) for name, check in checks.items()]

    async def _result(self, name: str, check: Check) -> Result:
        clock = asyncio.get_running_loop().time
        began, self.messages.label = clock(), name
        try:
            detail = await check()
        except Problem as found:
            problem = found
        except SEND_ERRORS as error:
            needs: dict[Check, str] = {self._pin: "pin_messages", self._upload: "attach_files"}
            permission = needs.get(check, "send_messages_in_threads" if self._thread else "send_messages")
            problem = Problem(describe(error), advice.for_error(error, self._grant(permission)))
        except Exception as error:  # the samples must still be deleted
            log.exception("The self-test's check '%s' crashed", name)
            problem = Problem(f"{type(error).__name__}; the bot's log has the traceback")
        else:
            return Result(name, Status.PASSED, clock() - began, detail or "")
        return Result(name, problem.status, clock() - began, problem.detail, problem.advice)

    async def _defer(self) -> None:
        await self._reply.defer()
        deferral_error = self._reply.last_error
        await self._reply.private([_STARTED])
        if error := deferral_error or self._reply.last_error:
            raise error

    async def _permissions(self) -> None:
        if self._missing:
            raise Problem(f"Missing: {', '.join(self._missing)}", advice.grant(self._missing))

    async def _clock(self) -> str:
        error = self._clock_error
        detail = f"{error:+.2f} s from Discord's, with the command's travel time"
        if abs(error) > _MAX_CLOCK_ERROR:
            words = advice.CLOCK.format(seconds=abs(error), direction="fast" if error > 0 else "slow")
            raise Problem(detail, words, Status.WARNING)
        return detail

    async def _commands(self) -> None:
        bot: Any = self._interaction.client
        # Shielded, because cancelling a request that waits out a global rate limit would block all others.
        registered = await asyncio.wait_for(asyncio.shield(registered_commands(bot)), REQUEST_TIMEOUT)
        if outdated := outdated_commands(bot, registered):
            raise Problem(f"Missing, extra or different: {', '.join(outdated)}", advice.COMMANDS)

    async def _member(self) -> None:
        assert self._interaction.guild is not None
        await self._channels.member(self._interaction.guild, self._caller.member)

    async def _follow_up(self) -> None:
        self._require_reply()
        await self.messages.follow_up(Post("🧪 A self-test is running. Its messages will be deleted in a minute."))

    async def _ping(self) -> None:
        member = self._caller.member
        sent = await self.messages.send(Post(f"🧪 {mentions([member])} A test ping.", (member,)))
        if (stored := await self._read(sent.id)) and str(member) not in (user["id"] for user in stored["mentions"]):
            raise Problem("Discord did not count the mention")

    async def _nonce(self) -> None:
        post = Post("🧪 This was sent twice, and should show once.")
        first, second = await self.messages.send(post), await self.messages.send(post, repeat=True)
        if first.id != second.id:
            raise Problem("The same nonce made two messages", advice.NONCE, Status.WARNING)

    async def _embed(self) -> None:
        post = Post("🧪 A test embed:", embed="Boards and emotes look like this.")
        if (stored := await self._read(await self._send_whole(post))) is None:
            raise _skipped(_UNREADABLE)
        if [embed.get("description") for embed in stored["embeds"]] != [post.embed]:
            raise Problem("The embed was different when it was read back")

    async def _sample(self, choose: Callable[[samples.Samples], list[Post]]) -> str:
        if self._samples is None:
            me = self._interaction.client.user
            assert me is not None
            self._samples = await asyncio.to_thread(samples.largest, self._caller, me.display_avatar.url)
        posts = choose(self._samples)
        for post in posts:
            await self._send_whole(post)
        return "\n".join(f"{len(msgspec.json.encode(post.payload()))} bytes" for post in posts)

    async def _edit(self) -> None:
        message, post = self._first_message(), Post("🧪 A self-test is running. This message has been edited.")
        edited = await self._channels.edit(self._caller.channel, message, post.payload(editing=True))
        if edited.content != post.content:
            raise Problem("The message kept its old text")

    async def _pin(self) -> None:
        if isinstance(self._interaction.channel, discord.VoiceChannel | discord.StageChannel):
            raise _skipped("voice channels have no pins")
        await self.messages.pin(message := self._first_message())
        await self._channels.pin(self._caller.channel, message, pinned=False)

    async def _history(self) -> None:
        self._first_message()
        history = await self._channels.history(self._caller.channel, self._caller.interaction)
        if not history:  # Discord's answer when the permission is missing
            raise Problem("The history is empty", self._grant("read_message_history"))
        if absent := set(self.messages.ids) - {message.id for message in history}:
            raise Problem(f"{len(absent)} of {len(self.messages.ids)} messages are missing", advice.VANISHED)

    async def _burst(self) -> str:
        for number in range(1, _BURST + 1):
            await self.messages.send(Post(f"🧪 Message {number} of {_BURST}."))
        return f"{_BURST} messages"

    async def _upload(self) -> str:
        self._require_reply()
        post = Post("🧪 A test file.", files={"sample.txt": b"Sample.\n" * (_UPLOAD // 8)})
        stored = await self._read(await self.messages.follow_up(post))
        if stored and [file["size"] for file in stored["attachments"]] != [_UPLOAD]:
            raise Problem("The message arrived without its file", self._grant("attach_files"))
        return f"{_UPLOAD} bytes"

    async def _direct(self) -> None:
        try:
            await self.messages.send_direct(Post("🧪 A direct message from the self-test."))
        except SEND_ERRORS as error:
            if classify_error(error) not in DENIED:
                raise
            raise Problem(describe(error), advice.DIRECT_MESSAGES, Status.WARNING) from None

    async def _delete(self) -> None:
        errors = await self.messages.delete_all()
        if self.messages.left_behind:
            raise Problem("\n".join(errors) or _UNREADABLE, advice.NOT_DELETED, Status.WARNING)

    async def _send_whole(self, post: Post) -> int:
        """Post a message, check that Discord kept its embed, and return its id."""
        sent = await self.messages.send(post)
        if post.embed and not sent.has_embed:
            raise Problem("The message arrived without its embed", self._grant("embed_links"))
        return sent.id

    async def _read(self, message: int) -> Json | None:
        """Return a message as Discord stored it, or None if the bot may not read it. The history check reports that."""
        try:
            return await self._channels.message(self._caller.channel, message)
        except SEND_ERRORS as error:
            if classify_error(error) not in DENIED:
                raise
            return None

    def _first_message(self) -> int:
        if not self.messages.ids:
            raise _skipped("nothing could be posted")
        return self.messages.ids[0]

    def _require_reply(self) -> None:
        if not self._reply.answered:
            raise _skipped("the command could not be answered")

    def _grant(self, permission: str) -> str:
        """Ask for a permission. All that are known to be missing are named together, so the advice is given once."""
        label = PERMISSIONS[permission]
        return advice.grant(self._missing if label in self._missing else [label])
