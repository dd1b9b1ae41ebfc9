"""Discord's REST API, as JSON. This is the one place that reaches below discord.py's public classes.

It uses the library's transports, with their rate limiter, for three things that those classes do not allow: a follow-up
that is not retried blindly, a time limit that is safe during a global rate limit, and not parsing unread answers.
"""

import asyncio
import io
from collections.abc import AsyncIterator, Coroutine, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import aiohttp
import discord
from discord.http import MultipartParameters
from discord.webhook.async_ import async_context

from bot.views.posts import Post

T = TypeVar("T")
Json = dict[str, Any]

SEND_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError, TimeoutError)
"""All the ways in which a request to Discord fails."""

PATIENCE = 12.0
_TOKEN_PATIENCE = 6.0
_PLACES, _PLACE_HELD = 8, 0.3
_PAGE, _MOST_PAGES = 100, 10


@dataclass(frozen=True, slots=True)
class Posted:
    """One of the bot's own messages, read back from a channel."""

    id: int
    text: str  # as `Post.text` has it
    interaction: int | None  # the one that it answers
    addresses: frozenset[str]
    only_embed: bool


class Channels:
    """Calls with the bot's own token and permissions."""

    def __init__(self, client: discord.Client) -> None:
        self._client, self._places = client, asyncio.Semaphore(_PLACES)

    async def send(self, channel: int, post: Post, nonce: str | None = None) -> int:
        """For a few minutes Discord drops a repeat of the same nonce, so a retry cannot double what did arrive."""
        body = post.payload() | ({"nonce": nonce, "enforce_nonce": True} if nonce else {})
        sent = await self._patiently(self._client.http.send_message(channel, params=_parameters(body, post.files)))
        return int(sent["id"])

    async def edit(self, channel: int, message: int, changes: Json) -> bool:
        """Returns whether the message is pinned."""
        edited = await self._patiently(self._client.http.edit_message(channel, message, params=_parameters(changes)))
        return edited["pinned"]

    async def content(self, channel: int, message: int) -> str:
        return (await self._patiently(self._client.http.get_message(channel, message)))["content"]

    async def delete(self, channel: int, message: int) -> None:
        await self._patiently(self._client.http.delete_message(channel, message))

    async def pin(self, channel: int, message: int, *, pinned: bool) -> None:
        http = self._client.http
        await self._patiently((http.pin_message if pinned else http.unpin_message)(channel, message))

    async def direct(self, member: int) -> int:
        """The channel of their direct messages."""
        return int((await self._patiently(self._client.http.start_private_message(member)))["id"])

    async def member(self, guild: discord.Guild, member: int) -> discord.Member:
        return await self._patiently(guild.fetch_member(member))

    async def messages(self, channel: int, after: int) -> dict[int, bool]:
        """Return the ids of the next hundred messages, and whether each is the bot's own."""
        assert self._client.user is not None
        page = await self._patiently(self._client.http.logs_from(channel, _PAGE, after=after))
        return {int(each["id"]): int(each["author"]["id"]) == self._client.user.id for each in page}

    async def history(self, channel: int, after: int) -> list[Posted]:
        """The bot's own among the next thousand messages, oldest first. Without Read Message History there are none."""
        assert self._client.user is not None
        found: list[Any] = []
        for _ in range(_MOST_PAGES):
            page = await self._patiently(self._client.http.logs_from(channel, _PAGE, after=after))
            found += (each for each in page if int(each["author"]["id"]) == self._client.user.id)
            if len(page) < _PAGE:
                break
            after = max(int(each["id"]) for each in page)
        return sorted(map(_posted, found), key=lambda each: each.id)

    async def _patiently(self, call: Coroutine[Any, Any, T]) -> T:
        """A few calls go at a time, so that a burst earns few 429s. A slow one gives up its place, and goes on."""
        task: asyncio.Task[T] | None = None
        try:
            async with self._places:
                task = asyncio.create_task(call)
                await self._wait(task, _PLACE_HELD)
            if not await self._wait(task, PATIENCE):
                raise TimeoutError
        finally:
            if task is None:
                call.close()
            else:
                task.cancel()
        return task.result()

    async def _wait(self, task: asyncio.Task[T], seconds: float) -> bool:
        """During a global rate limit discord.py shuts a gate, and cancelling the call that shut it leaves it shut."""
        while not task.done():
            await asyncio.wait([task], timeout=seconds)
            if not task.done() and self._client.http._global_over.is_set():
                return False
        return True


class Token:
    """Calls with one interaction's token, which need no permission and are outside the global rate limit."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._id, self._application, self._token = interaction.id, interaction.application_id, interaction.token
        self._session: Any = _Unretried(interaction._session)

    async def answer(self, kind: discord.InteractionResponseType, data: Json, post: Post | None = None) -> int | None:
        """Returns the id of the message that it made or changed."""
        parameters = _parameters({"type": kind.value, "data": data}, post.files if post else {})
        async with asyncio.timeout(_TOKEN_PATIENCE):
            receipt = await async_context.get().create_interaction_response(
                self._id, self._token, session=self._session, params=parameters
            )
        message = receipt["interaction"].get("response_message_id")
        return int(message) if message else None

    async def follow_up(self, data: Json, post: Post) -> int:
        parts = _parameters(data, post.files)._asdict()
        async with asyncio.timeout(_TOKEN_PATIENCE):
            sent = await async_context.get().execute_webhook(
                self._application, self._token, session=self._session, wait=True, with_components=True, **parts
            )
        assert sent is not None
        return int(sent["id"])

    async def fill(self, data: Json, post: Post) -> int:
        """Write the message that a deferral left waiting."""
        parts = _parameters(data, post.files)._asdict()
        async with asyncio.timeout(_TOKEN_PATIENCE):
            sent = await async_context.get().edit_original_interaction_response(
                self._application, self._token, session=self._session, **parts
            )
        return int(sent["id"])


class _Unretried:
    """A session whose failures discord.py does not retry. Without a nonce, its retries could double a message."""

    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    @asynccontextmanager
    async def request(self, method: str, url: str, **options: Any) -> AsyncIterator[aiohttp.ClientResponse]:
        try:
            async with self._session.request(method, url, **options) as response:
                if response.status >= 500:
                    raise discord.DiscordServerError(response, None)
                yield response
        except OSError as error:
            raise aiohttp.ClientConnectionError from error


def may_have_arrived(error: BaseException) -> bool:
    """Whether only the receipt may have been lost."""
    return not isinstance(error, discord.HTTPException) or error.status >= 500


def code_of(error: BaseException) -> int:
    """Discord's own code for an error, or 0."""
    return error.code if isinstance(error, discord.HTTPException) else 0


def describe(error: BaseException) -> str:
    """An error for the log, without the address, which may hold an interaction's token."""
    if isinstance(error, discord.HTTPException):
        return f"HTTP {error.status}, code {error.code}"
    return type(error).__name__


def roles_of(member: discord.Member) -> frozenset[int]:
    """`Member.roles` leaves out roles that are not cached yet, as they are not just after a start."""
    return frozenset(member._roles)


async def registered_commands(client: discord.Client) -> list[Any]:
    """As Discord has them. `fetch_commands` drops some of their fields."""
    assert client.application_id is not None
    return await client.http.get_global_commands(client.application_id)


async def register_commands(client: discord.Client, commands: list[Any]) -> None:
    assert client.application_id is not None
    await client.http.bulk_upsert_global_commands(client.application_id, commands)


def _parameters(body: Json, files: Mapping[str, bytes] | None = None) -> MultipartParameters:
    if not files:
        return MultipartParameters(body, None, None)
    uploads = [discord.File(io.BytesIO(data), name) for name, data in files.items()]
    parts: list[Json] = [
        {"name": f"files[{n}]", "value": file.fp, "filename": file.filename, "content_type": "application/octet-stream"}
        for n, file in enumerate(uploads)
    ]
    return MultipartParameters(None, [{"name": "payload_json", "value": discord.utils._to_json(body)}, *parts], uploads)


def _posted(message: Json) -> Posted:
    answers = message.get("interaction_metadata")
    texts = [message["content"], *(embed.get("description", "") for embed in message["embeds"])]
    controls = (control for row in message.get("components", ()) for control in row.get("components", ()))
    return Posted(
        id=int(message["id"]),
        text="\n".join(texts).strip(),
        interaction=int(answers["id"]) if answers else None,
        addresses=frozenset(control.get("custom_id", "") for control in controls),
        only_embed=not message["content"],
    )
