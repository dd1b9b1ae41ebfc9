"""The stored form of states, reports, settings and parties: compressed JSON, checked for shape and never replayed."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter

from bot.rules.settings import Settings
from bot.rules.wording import Line
from bot.storage.errors import StorageError

FORMAT = 1
T = TypeVar("T")


@dataclass(slots=True)
class Report:
    """What happened in one step."""

    summary: str
    who: str = ""  # the member's display name at the time; empty for a timer
    lines: list[Line] = field(default_factory=list)
    card_from: int | None = None  # set if a turn card is due: the lines from here on belong on it
    reminder: bool = False
    dice: list[tuple[int, int]] = field(default_factory=list)  # sides and face
    given: bool = False
    acted: int | None = None  # the combatant whose action this used up
    undid: int | None = None


@dataclass(frozen=True, slots=True)
class ServerSettings:
    defaults: Settings = field(default_factory=Settings)
    gm_role: int | None = None


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def encode(kind: type[T], value: T) -> bytes:
    """Every field is written, so that changing a default never changes a stored fight."""
    # One combatant repeats the last, so a small window packs as tightly, and takes far less memory to set up.
    packer = zlib.compressobj(level=1, wbits=14, memLevel=5)
    return packer.compress(_adapter(kind).dump_json(value)) + packer.flush()


def decode(kind: type[T], data: bytes, format: int) -> T:
    if format > FORMAT:
        raise StorageError(f"This was stored in format {format} by a newer Preroll; this one reads up to {FORMAT}.")
    value: T = _adapter(kind).validate_json(zlib.decompress(data))
    return value
