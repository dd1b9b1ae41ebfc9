"""Every use of discord.py's private API. No other module may use it, and tests/delivery/test_api.py checks that.

| Private API                      | Reason                                                                       |
| `Client.http`                    | Rate-limited requests with our own JSON, without parsing unused responses.   |
| `HTTPClient._global_over`        | Cancelling the request that hit a global rate limit would block all others.  |
| the webhook adapter, `_session`  | The public methods retry a follow-up after an error, which can duplicate it. |
| `Member._roles`                  | `Member.roles` omits roles that are not cached yet.                          |
| `Interaction._state`             | There is no public way to read a file sent with a form that was not kept.    |
| `from_client`, the shard backoff | There is no option for the reconnection delay; see `reconnect_with_backoff`. |
| `utils._to_json`, `_from_json`   | The default escapes non-ASCII text, which can triple a message's size.       |
| `VoiceClient.warn_*`             | The warnings would tell hosts to install voice libraries that are not used.  |
"""

import asyncio
import io
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import aiohttp
import discord
import msgspec
import yarl
from discord.gateway import DiscordWebSocket, ReconnectWebSocket
from discord.http import MultipartParameters
from discord.webhook.async_ import async_context
from msgspec import Struct

from bot.delivery.command_mentions import mention_commands
from bot.delivery.failures import Attempt
from bot.views.markup import plain_commands
from bot.views.posts import Post

T = TypeVar("T")
Json = dict[str, Any]

REQUEST_TIMEOUT = 12.0
_TOKEN_TIMEOUT = 6.0
_UPLOAD_START = 30.0  # seconds
_SLOWEST_UPLOAD = 16_000  # bytes a second; 10 MiB then take 12 of the 15 minutes that a token lasts
_NO_TIMEOUT = aiohttp.ClientTimeout()
_MAX_CONCURRENT, _SLOT_SECONDS = 8, 0.3
_PAGE, _MAX_PAGES = 100, 10
_CONNECT_TIMEOUT = 30.0  # less than discord.py's own 60 seconds, which would cancel an attempt without telling us
_CONNECT_ERRORS = (OSError, aiohttp.ClientError, discord.ConnectionClosed, ReconnectWebSocket)
_RETRY_LOG_LINES = ("Attempting a reconnect", "An error occurred while stopping")
_ANSWERS = {
    discord.InteractionResponseType.channel_message: "a reply",
    discord.InteractionResponseType.message_update: "redrawing a panel or a card",
    discord.InteractionResponseType.modal: "a form",
}


class Sent(Struct, frozen=True):
    """A message as Discord holds it after a post or an edit."""

    id: int
    content: str
    has_embed: bool  # without Embed Links, Discord drops an embed and reports no error
    pinned: bool


@dataclass(frozen=True, slots=True)
class Posted:
    """One of the bot's own messages, read back from a channel."""

    id: int
    text: str  # in the form of `Post.text`
    interaction: int | None  # the id of the interaction that it replies to
    addresses: frozenset[str]
    only_embed: bool
    notice_of: int | None = None  # the message that was pinned, if this is Discord's notice of that


class Channels:
    """REST calls that use the bot's token and permissions."""

    def __init__(self, client: discord.Client) -> None:
        self._client, self._slots = client, asyncio.Semaphore(_MAX_CONCURRENT)

    async def send(self, channel: int, post: Post, nonce: str | None = None) -> Sent:
        """Send a message. Discord drops a repeated nonce for a few minutes, so a retry is safe."""
        body = post.payload() | ({"nonce": nonce, "enforce_nonce": True} if nonce else {})
        call = self._client.http.send_message(channel, params=_parameters(self._client, body, post.files))
        return _sent(await self._request(call, Attempt("a post", channel, body, post.files)))

    async def edit(self, channel: int, message: int, changes: Json) -> Sent:
        call = self._client.http.edit_message(channel, message, params=_parameters(self._client, changes))
        return _sent(await self._request(call, Attempt("an edit", channel, changes)))

    async def message(self, channel: int, message: int) -> Json:
        call = self._client.http.get_message(channel, message)
        return dict(await self._request(call, Attempt("reading a message", channel)))

    async def content(self, channel: int, message: int) -> str:
        return str((await self.message(channel, message))["content"])

    async def delete(self, channel: int, message: int) -> None:
        await self._request(self._client.http.delete_message(channel, message), Attempt("deleting a post", channel))

    async def pin(self, channel: int, message: int, *, pinned: bool) -> None:
        http = self._client.http
        call = (http.pin_message if pinned else http.unpin_message)(channel, message)
        await self._request(call, Attempt("a pin" if pinned else "removing a pin", channel))

    async def direct(self, member: int) -> int:
        """Return the id of the member's direct message channel."""
        call = self._client.http.start_private_message(member)
        return int((await self._request(call, Attempt(f"a direct message to member {member}")))["id"])

    async def member(self, guild: discord.Guild, member: int) -> discord.Member:
        return await self._request(guild.fetch_member(member), Attempt(f"looking up a member of server {guild.id}"))

    async def messages(self, channel: int, after: int) -> dict[int, bool]:
        """Return the ids of the next hundred messages, and whether each is the bot's own."""
        return {int(each["id"]): self._is_own(each) for each in await self._page(channel, after)}

    async def history(self, channel: int, after: int) -> list[Posted]:
        """Return the bot's messages among the next thousand, oldest first. This needs Read Message History."""
        found: list[Any] = []
        for _ in range(_MAX_PAGES):
            page = await self._page(channel, after)
            found += filter(self._is_own, page)
            if len(page) < _PAGE:
                break
            after = max(int(each["id"]) for each in page)
        return sorted(map(_posted, found), key=lambda each: each.id)

    async def _page(self, channel: int, after: int) -> list[Any]:
        call = self._client.http.logs_from(channel, _PAGE, after=after)
        return await self._request(call, Attempt("reading the history", channel))

    def _is_own(self, message: Json) -> bool:
        assert self._client.user is not None
        return int(message["author"]["id"]) == self._client.user.id

    async def _request(self, call: Coroutine[Any, Any, T], attempt: Attempt) -> T:
        """Run a request with a timeout. Concurrency is limited to avoid 429s; a slow request frees its slot early."""
        task: asyncio.Task[T] | None = None
        with attempt:
            try:
                async with self._slots:
                    task = asyncio.create_task(call)
                    await self._wait(task, _SLOT_SECONDS)
                if not await self._wait(task, REQUEST_TIMEOUT + _upload_seconds(attempt.files)):
                    raise TimeoutError
            finally:
                if task is None:
                    call.close()
                else:
                    task.cancel()
            return task.result()

    async def _wait(self, task: asyncio.Task[T], seconds: float) -> bool:
        """Return whether the task finished in time. The timeout is extended while a global rate limit is active."""
        while not task.done():
            await asyncio.wait([task], timeout=seconds)
            if not task.done() and self._client.http._global_over.is_set():
                return False
        return True


class InteractionApi:
    """REST calls that use an interaction's token. They need no permission and have no global rate limit."""

    def __init__(self, interaction: discord.Interaction) -> None:
        self._id, self._application, self._token = interaction.id, interaction.application_id, interaction.token
        self._client = interaction.client
        self._channel = interaction.channel_id
        self._session: Any = _NoRetrySession(interaction._session)

    async def answer(self, kind: discord.InteractionResponseType, data: Json) -> int | None:
        """Send the initial response, and return the id of the message that it created or edited."""
        parameters = _parameters(self._client, {"type": kind.value, "data": data})
        with Attempt(_ANSWERS.get(kind, "a deferral"), self._channel, data):
            async with asyncio.timeout(_TOKEN_TIMEOUT):
                response = await async_context.get().create_interaction_response(
                    self._id, self._token, session=self._session, params=parameters
                )
        message = response["interaction"].get("response_message_id")
        return int(message) if message else None

    async def follow_up(self, data: Json, post: Post) -> int:
        attempt = Attempt("a follow-up", self._channel, data, post.files)
        return await self._send(async_context.get().execute_webhook, attempt, wait=True, with_components=True)

    async def fill(self, data: Json, post: Post) -> int:
        """Replace the placeholder of a deferred response, or else the message that was pressed."""
        attempt = Attempt("a deferred reply", self._channel, data, post.files)
        return await self._send(async_context.get().edit_original_interaction_response, attempt)

    async def delete(self, message: int) -> None:
        """Delete a follow-up."""
        with Attempt("deleting a follow-up", self._channel):
            async with asyncio.timeout(_TOKEN_TIMEOUT):
                await async_context.get().delete_webhook_message(
                    self._application, self._token, message, session=self._session
                )

    async def _send(self, call: Callable[..., Awaitable[Any]], attempt: Attempt, **options: bool) -> int:
        parts = _parameters(self._client, attempt.body, attempt.files)._asdict()
        with attempt:
            async with asyncio.timeout(_TOKEN_TIMEOUT + _upload_seconds(attempt.files)):
                sent = await call(self._application, self._token, session=self._session, **options, **parts)
        return int(sent["id"])


class _NoRetrySession:
    """A session that raises errors which discord.py does not retry. Without a nonce, a retry could post twice."""

    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    def request(self, method: str, url: str, **options: Any) -> "_NoRetryRequest":
        # discord.py has already quoted the URL, and `InteractionApi` has its own timeout.
        address = yarl.URL(url, encoded=True)
        return _NoRetryRequest(self._session.request(method, address, timeout=_NO_TIMEOUT, **options))


class _NoRetryRequest:
    def __init__(self, request: Awaitable[aiohttp.ClientResponse]) -> None:
        self._request = request

    async def __aenter__(self) -> aiohttp.ClientResponse:
        try:
            self._response = await self._request
        except OSError as error:
            raise aiohttp.ClientConnectionError from error
        if self._response.status >= 500:
            self._response.release()
            raise discord.DiscordServerError(self._response, None)
        return self._response

    async def __aexit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self._response.release()
        if isinstance(error, OSError):
            raise aiohttp.ClientConnectionError from error


def roles_of(member: discord.Member) -> frozenset[int]:
    """Return the member's role ids, including those that are not cached yet just after a start."""
    return frozenset(member._roles)


def uploads_of(interaction: discord.Interaction) -> tuple[discord.Attachment, ...]:
    """Return the files that were sent with a form. discord.py builds them only for a form that it keeps in memory."""
    data: Any = interaction.data
    uploads = data.get("resolved", {}).get("attachments", {}).values()
    return tuple(discord.Attachment(data=each, state=interaction._state) for each in uploads)


async def registered_commands(client: discord.Client) -> list[Any]:
    """Return the commands as raw JSON, because `fetch_commands` drops some fields."""
    assert client.application_id is not None
    with Attempt("reading the registered commands"):
        return await client.http.get_global_commands(client.application_id)


async def register_commands(client: discord.Client, commands: list[Any]) -> list[Any]:
    assert client.application_id is not None
    with Attempt("registering the commands"):
        return await client.http.bulk_upsert_global_commands(client.application_id, commands)


def disable_voice_warnings() -> None:
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False


class Backoff(Protocol):
    """Receives the result of each attempt to connect a shard, and chooses the delay before the next."""

    def failed(self, shard: int, error: BaseException) -> None: ...
    def connected(self, shard: int) -> None: ...
    def delay(self) -> float: ...


@contextmanager
def reconnect_with_backoff(bot: discord.AutoShardedClient, backoff: Backoff) -> Iterator[None]:
    """Make the bot retry the gateway indefinitely, with delays from `backoff` and without tracebacks.

    discord.py retries a first connection by recursion, which overflows the stack within two hours. When it reconnects,
    it waits up to 17 minutes, and it exits if the gateway accepts the socket and then closes it.
    """
    library_connect = DiscordWebSocket.from_client

    async def connect(client: discord.Client, *, shard_id: int, **options: Any) -> DiscordWebSocket:
        while True:
            try:
                async with asyncio.timeout(_CONNECT_TIMEOUT):
                    socket = await library_connect(client, shard_id=shard_id, **options)
            except _CONNECT_ERRORS as error:
                backoff.failed(shard_id, error)
                if bot.get_shard(shard_id) is not None:
                    raise ConnectionError from None  # discord.py always retries this error, after the delay
                await asyncio.sleep(backoff.delay())
            else:
                backoff.connected(shard_id)
                return socket

    bot.shard_connect_timeout = None  # the loop above times each attempt
    with ExitStack() as undo:
        for owner, name, value in (
            (DiscordWebSocket, "from_client", connect),
            (discord.shard, "ExponentialBackoff", lambda: backoff),
        ):
            undo.callback(setattr, owner, name, vars(owner)[name])
            setattr(owner, name, value)
        for logger in map(logging.getLogger, ("discord.shard", "discord.gateway")):
            logger.addFilter(_should_log)
            undo.callback(logger.removeFilter, _should_log)
        yield


def _should_log(record: logging.LogRecord) -> bool:
    """Drop the traceback that discord.py logs for each failed attempt to reconnect."""
    error = record.exc_info[1] if record.exc_info else None
    return not (isinstance(error, _CONNECT_ERRORS) and str(record.msg).startswith(_RETRY_LOG_LINES))


def _upload_seconds(files: Mapping[str, bytes]) -> float:
    return _UPLOAD_START + sum(map(len, files.values())) / _SLOWEST_UPLOAD if files else 0.0


def _sent(message: Any) -> Sent:
    return Sent(int(message["id"]), message["content"], bool(message["embeds"]), message["pinned"])


def _to_json(obj: Any) -> str:
    return msgspec.json.encode(obj).decode()


# discord.py would use orjson for this, but orjson has no wheel for Python 3.15 on most Linux systems.
discord.utils._to_json, discord.utils._from_json = _to_json, msgspec.json.decode


def _parameters(client: discord.Client, body: Json, files: Mapping[str, bytes] | None = None) -> MultipartParameters:
    mention_commands(client, body.get("data", body))  # an interaction's response has its message under "data"
    if not files:
        return MultipartParameters(body, None, None)
    uploads = [discord.File(io.BytesIO(data), name) for name, data in files.items()]
    parts: list[Json] = [
        {"name": f"files[{n}]", "value": file.fp, "filename": file.filename, "content_type": "application/octet-stream"}
        for n, file in enumerate(uploads)
    ]
    return MultipartParameters(None, [{"name": "payload_json", "value": _to_json(body)}, *parts], uploads)


def _posted(message: Json) -> Posted:
    answers, pinned = message.get("interaction_metadata"), message.get("message_reference", {}).get("message_id")
    texts = [message["content"], *(embed.get("description", "") for embed in message["embeds"])]
    controls = (control for row in message.get("components", ()) for control in row.get("components", ()))
    return Posted(
        id=int(message["id"]),
        text=plain_commands("\n".join(texts).strip()),
        interaction=int(answers["id"]) if answers else None,
        addresses=frozenset(control.get("custom_id", "") for control in controls),
        only_embed=not message["content"],
        notice_of=int(pinned) if pinned and message["type"] == discord.MessageType.pins_add.value else None,
    )
