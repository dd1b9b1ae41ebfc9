"""Discord's JSON shapes, with the fields that discord.py reads."""

import itertools
import time
from typing import Any

Json = dict[str, Any]

APPLICATION = 900_000_000_000_000_001  # also the bot's user id
TOKEN = "the-token-of-the-stand-in"
INVITED = 2252074691709952  # what the invite link asks for
MEMBER = 2147601408 | 1 << 38  # view, send (in threads too), embed, attach, read history, use commands
MANAGER = 600_000_000_000_000_000  # the id of the one member who has Manage Server

_MANAGE_SERVER = 1 << 5
_EPOCH_MS = 1_420_070_400_000
_LONG_AGO = "2020-01-01T00:00:00+00:00"
_serial = itertools.count()


def snowflake() -> int:
    """Return a new id that encodes the present time, as Discord's do."""
    return (int(time.time() * 1000) - _EPOCH_MS) << 22 | next(_serial) % 2**22


def user(id: int) -> Json:
    name = f"member{id % 1000}"
    return {"id": str(id), "username": name, "discriminator": "0", "avatar": None, "bot": id == APPLICATION}


def member(id: int) -> Json:
    permissions = MEMBER | _MANAGE_SERVER if id == MANAGER else MEMBER
    return {"user": user(id), "roles": [], "joined_at": _LONG_AGO, "flags": 0, "permissions": str(permissions)}


def application() -> Json:
    return {
        "id": str(APPLICATION),
        "name": "Preroll",
        "description": "",
        "icon": None,
        "bot_public": False,
        "bot_require_code_grant": False,
        "owner": user(1),
        "verify_key": "",
        "flags": 0,
    }


def text_channel(id: int, guild: int) -> Json:
    return {"id": str(id), "guild_id": str(guild), "type": 0, "name": "fight", "position": 0}


def thread(id: int, guild: int, *, archived: bool, locked: bool, private: bool) -> Json:
    metadata = {"archived": archived, "locked": locked, "auto_archive_duration": 60, "archive_timestamp": _LONG_AGO}
    counts = {"message_count": 0, "member_count": 0}
    own = {"type": 12 if private else 11, "parent_id": "1", "owner_id": "1", "thread_metadata": metadata}
    return text_channel(id, guild) | counts | own


def guild(id: int, channels: list[Json]) -> Json:
    everyone = {"id": str(id), "name": "@everyone", "permissions": str(INVITED)}
    return {
        "id": str(id),
        "name": "A guild",
        "owner_id": "1",
        "unavailable": False,
        "member_count": 1,
        "roles": [everyone],
        "members": [member(APPLICATION)],
        "channels": channels,
    }


def message(id: int, channel: int) -> Json:
    """Return an empty message from the bot."""
    return {
        "id": str(id),
        "channel_id": str(channel),
        "author": user(APPLICATION),
        "type": 0,
        "timestamp": _LONG_AGO,
        "edited_timestamp": None,
        "content": "",
        "embeds": [],
        "components": [],
        "attachments": [],
        "mentions": [],
        "mention_roles": [],
        "mention_everyone": False,
        "tts": False,
        "pinned": False,
        "flags": 0,
    }


def attachment(name: str, size: int, url: str) -> Json:
    return {"id": str(snowflake()), "filename": name, "size": size, "url": url, "proxy_url": url}


def registered(command: Json) -> Json:
    """Return a command as Discord echoes it: with ids, and without the options' empty fields."""
    ids = {"id": str(snowflake()), "application_id": str(APPLICATION), "version": str(snowflake())}
    shown = {"description": "", "contexts": None, "default_member_permissions": None, "nsfw": False} | _trimmed(command)
    if shown["default_member_permissions"] is not None:
        shown["default_member_permissions"] = str(shown["default_member_permissions"])
    return {"description": ""} | shown | ids | {"integration_types": command.get("integration_types") or [0]}


def _trimmed(node: Json) -> Json:
    kept = {key: value for key, value in node.items() if value is not False and value not in (None, [], {})}
    return kept | ({"options": [_trimmed(option) for option in kept["options"]]} if "options" in kept else {})
