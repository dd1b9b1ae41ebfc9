"""The effect of each REST call when no fault is injected."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import takewhile

from tests.support.standin import payloads
from tests.support.standin.faults import Call, Refused
from tests.support.standin.payloads import Json
from tests.support.standin.records import (
    DEADLINE,
    NONCE_LIFE,
    PRIVATE,
    TOKEN_LIFE,
    Channel,
    Interaction,
    Message,
    require,
)

COMMAND, COMPONENT, AUTOCOMPLETE, SUBMISSION = 2, 3, 4, 5
REPLY, THINK, DEFER_UPDATE, UPDATE, CHOICES, FORM = 4, 5, 6, 7, 8, 9
PIN_NOTICE = 6


@dataclass(eq=False)
class Request:
    """One call from the bot."""

    call: Call
    path: Mapping[str, str]
    body: Json
    waited: float = 0.0  # for an interaction's call: the seconds since its event
    files: dict[str, bytes] = field(default_factory=dict)


def on_channel(request: Request, channel: Channel) -> Json | list[Json] | None:
    """Handle a call made with the bot's own token and permissions."""
    if channel.deleted:
        raise Refused(404, 10003)
    if channel.private and not channel.joined:
        raise Refused(403, 50001)
    if channel.forbidden or channel.closed:
        raise Refused(403, 50007 if channel.closed else 50013)
    if channel.no_embeds and "embeds" in request.body:
        request.body["embeds"] = []
    if request.call is Call.HISTORY:
        return [] if channel.unreadable else _history(request, channel)
    if request.call is Call.POST:
        return _post(request, channel).data
    message = channel.find(int(request.path["message"]))
    if request.call is Call.FETCH:
        if channel.unreadable:
            raise Refused(403, 50001)
        files = [payloads.attachment(name, len(data), "") for name, data in message.files.items()]
        return message.data | {"mentions": list(map(payloads.user, message.known)), "attachments": files}
    if channel.archived:
        raise Refused(400, 50083)
    if request.call is Call.EDIT:
        message.edit(request.body)
        return message.data
    if request.call is Call.DELETE:
        del channel.messages[message.id]
    if request.call is Call.PIN and channel.announces_pins:
        channel.create({}).data |= {"type": PIN_NOTICE, "message_reference": {"message_id": str(message.id)}}
    message.data["pinned"] = request.call is Call.PIN
    return None


def on_interaction(request: Request, interaction: Interaction) -> Json | None:
    """Handle a call made with an interaction's token, which needs no permissions."""
    if interaction.channel.deleted:
        raise Refused(404, 10003)
    if request.call is Call.ANSWER:
        return _answer(request, interaction)
    if interaction.response is None:
        raise Refused(404, 10015)
    if request.waited > TOKEN_LIFE:
        raise Refused(401, 50027)
    if request.call is Call.FOLLOW_UP:
        return _follow_up(request, interaction).data
    original, name = interaction.original, request.path["message"]
    message = interaction.channel.find(original.id if original and name == "@original" else int(name))
    if request.call is Call.DELETE_REPLY:
        del interaction.channel.messages[message.id]
        interaction.original = None if message is original else original
        return None
    return _edit(request, message).data


def _history(request: Request, channel: Channel) -> list[Json]:
    """Return the messages after a given one, or else the latest; newest first, and without their nonces."""
    after, most = int(request.body.get("after", 0)), int(request.body.get("limit", 50))
    later = takewhile(lambda message: message.id > after, reversed(channel.messages.values()))
    public = [message.data for message in later if not message.private]
    return public[-most:] if after else public[:most]


def _post(request: Request, channel: Channel) -> Message:
    nonce = str(request.body.get("nonce", ""))
    require(len(nonce) <= 25)
    earlier = channel.nonces.get(nonce) if nonce and request.body.get("enforce_nonce") else None
    if earlier and not channel.no_nonces and time.perf_counter() - earlier.sent < NONCE_LIFE:
        return earlier
    message = channel.nonces[nonce] = channel.create(request.body)
    message.files = request.files
    return message


def _answer(request: Request, interaction: Interaction) -> Json:
    if interaction.response is not None:
        raise Refused(400, 40060)
    if request.waited > DEADLINE:
        raise Refused(404, 10062)
    type, body = request.body["type"], request.body.get("data") or {}
    asked = interaction.event["type"]
    require((type == CHOICES) == (asked == AUTOCOMPLETE) and (type, asked) != (FORM, SUBMISSION))
    if type in (CHOICES, FORM):
        interaction.shown = _choices(body) if type == CHOICES else _form(body)
    elif type in (REPLY, THINK):
        interaction.original = _reply(body, request, interaction)
        interaction.original.thinking = type == THINK
    elif type in (DEFER_UPDATE, UPDATE):
        interaction.original = interaction.channel.find(int(interaction.event["message"]["id"]))
        if type == UPDATE:
            interaction.original.edit(body)
            if "content" in body:
                interaction.replies.append(interaction.original)
    interaction.response = type
    return _receipt(interaction)


def _choices(body: Json) -> Json:
    choices = body["choices"]
    require(len(choices) <= 25 and all(0 < len(c["name"]) <= 100 and len(str(c["value"])) <= 100 for c in choices))
    return body


def _form(body: Json) -> Json:
    parts = body["components"]
    require(len(body["title"]) <= 45 and len(body["custom_id"]) <= 100 and 0 < len(parts) <= 5)
    require(all(len(part["label"]) <= 45 and len(part["component"].get("value") or "") <= 4000 for part in parts))
    return body


def _receipt(interaction: Interaction) -> Json:
    about: Json = {"id": str(interaction.id), "type": interaction.event["type"]}
    resource: Json = {"type": interaction.response}
    if message := interaction.original:
        about["response_message_id"] = str(message.id)
        about["response_message_loading"] = message.thinking
        about["response_message_ephemeral"] = bool(message.data["flags"] & PRIVATE)
        resource["message"] = message.data
    return {"interaction": about, "resource": resource}


def _follow_up(request: Request, interaction: Interaction) -> Message:
    # The first follow-up after "thinking" fills that placeholder in, and so does not ping.
    if interaction.original and interaction.original.thinking:
        return _edit(request, interaction.original)
    return _reply(request.body, request, interaction)


def _reply(body: Json, request: Request, interaction: Interaction) -> Message:
    message = interaction.channel.create(body)
    message.files = request.files
    message.data["interaction_metadata"] = {
        "id": str(interaction.id),
        "type": interaction.event["type"],
        "user": payloads.user(int(interaction.event["member"]["user"]["id"])),
    }
    interaction.replies.append(message)
    return message


def _edit(request: Request, message: Message) -> Message:
    message.edit(request.body)
    message.files |= request.files
    return message


def on_account(request: Request, gateway: str) -> Json:
    """Handle the calls that every login makes."""
    if request.call is Call.GATEWAY:
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return {"url": gateway, "shards": 1, "session_start_limit": limit}
    return payloads.application() if request.call is Call.APPLICATION else payloads.user(payloads.APPLICATION)
