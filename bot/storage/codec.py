"""Encoding and decoding states, reports, settings, parties and rulebooks as compressed JSON.

Data of an older format is converted as JSON and then validated like any other. Steps are converted once, by the
upgrade. Parties are converted each time that they are read.
"""

import lzma
import operator
import sys
import zlib
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, reduce
from typing import Any, Generic, TypeVar

import msgspec
from msgspec import Struct

from bot.rules.catalog import RULE_SETS
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.facts import Event
from bot.rules.core.plans import Plan
from bot.rules.core.rulebook import TERATH, Rulebook
from bot.rules.core.scene import Scene
from bot.rules.core.settings import Settings
from bot.rules.core.state import Fight
from bot.storage import format1, format2
from bot.storage.errors import StorageError, Unreadable
from bot.storage.header import Header, body_of, header_of, restore, same_header

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

FORMAT = 3

_LARGE = 16_000  # bytes; above this the stronger level is used, which is ten times slower and saves about a third
_FAST, _STRONG = (  # reused, which saves setting them up each time; each has its own lock, so threads may share them
    zstd.ZstdCompressor(
        options={zstd.CompressionParameter.compression_level: level, zstd.CompressionParameter.checksum_flag: 1}
    )
    for level in (1, 9)
)
# By the first byte. Nothing is written with zlib or xz any more, but databases still hold both.
_DECOMPRESSORS: dict[bytes, Callable[[bytes], bytes]] = {b"\x28": zstd.decompress, b"\xfd": lzma.decompress}

E = TypeVar("E", bound=Event, covariant=True)


class Report(Struct, Generic[E], kw_only=True, frozen=True, forbid_unknown_fields=True):
    """The events and dice of one step, and how it was made."""

    who: str = ""  # the member's display name at the time; empty for a timer
    events: tuple[E, ...] = ()
    dice: tuple[tuple[int, int], ...] = ()  # sides and face
    given: bool = False
    acted: int | None = None  # the combatant whose action this used up
    doer: int | None = None  # the combatant that it was made for
    undid: int | None = None
    planned: bool = False  # it is a plan that played by itself
    typed: bool = False  # it was typed as a command
    card: int | None = None  # the public message on which it was picked
    unpasted: int = 0  # the first earlier step whose game chat lines no GM has received; 0 if none


class ServerSettings(Struct, frozen=True, forbid_unknown_fields=True):
    defaults: Settings = Settings()
    gm_role: int | None = None


class SavedParty(Struct, frozen=True, forbid_unknown_fields=True):
    members: tuple[CombatantSpec, ...]
    rules: str  # the rule set that their sheets are for
    in_words: bool = False  # its enemies' numbers were secret
    starter: int | None = None  # of the fight that it was saved in; may see its secrets
    scene: Scene | None = None  # if it was saved with the enemies, and there was one
    rulebook: str | None = None  # its name, or empty for the rule set's own; None if that was not recorded
    settings: dict[str, int | str] = {}  # those of its fight that differed from the server's and the rulebook's


class SavedCharacter(Struct, frozen=True, forbid_unknown_fields=True):
    type: str | None = None
    sheets: dict[str, dict[str, str]] = {}  # by the rules that each was written for
    former_names: tuple[str, ...] = ()  # the last few, by which a fight may still know it


class LogPosition(Struct, frozen=True, forbid_unknown_fields=True):
    offset: int = 0
    checksum: int = 0  # of the bytes just before it, which shows whether the file has been replaced
    latest: float = 0.0  # the time of the newest line so far
    not_before: float = 0.0  # in a replaced file, lines older than this have been read already


class FollowState(Struct, frozen=True, forbid_unknown_fields=True):
    """How far a game's chat log has been read."""

    path: str
    position: LogPosition
    round: int = 0  # that the parts were written in
    parts: dict[int, str] = {}  # by character: the start of an emote that is not finished


def event_types(kind: type[Event] = Event) -> Iterator[type[Event]]:
    """Yield every concrete event class of the core and of the rule sets."""
    for subclass in kind.__subclasses__():
        yield from event_types(subclass) if subclass.__subclasses__() else [subclass]


STORED_REPORT = Report.__class_getitem__(reduce(operator.or_, event_types()))  # type: ignore[attr-defined]


def encode(value: Struct | None) -> bytes:
    """Compress the value's JSON. Some types omit fields that have their defaults, so a test pins those defaults."""
    text = msgspec.json.encode(value)
    packed = _FAST.compress(text, _FAST.FLUSH_FRAME)
    return packed if len(packed) < _LARGE else _STRONG.compress(text, _STRONG.FLUSH_FRAME)


def decompress(data: bytes) -> bytes:
    try:
        return _DECOMPRESSORS.get(data[:1], zlib.decompress)(data)
    except (zstd.ZstdError, zlib.error, lzma.LZMAError):
        raise Unreadable("Something stored is damaged, and cannot be decompressed.") from None


def encode_fight(fight: Fight, previous: Fight | None = None) -> tuple[bytes, dict[str, bytes]]:
    """Return the state's body, and by kind each part that differs from the `previous` step's."""
    parts, old_opening = {}, previous.opening if previous else None
    if previous is None or not same_header(fight, previous):
        parts["header"] = encode(header_of(fight))
    # Copies of a fight share its opening, so only a roll or an undo gets as far as comparing values.
    if fight.opening is not old_opening and fight.opening != old_opening:
        parts["opening"] = encode(fight.opening)
    return encode(body_of(fight)), parts


def decode_fight(
    rules: str,
    data: bytes,
    format: int,
    book: Rulebook = TERATH,
    header: bytes | None = None,
    opening: bytes | None = None,
) -> Fight:
    """Decode a state and put its parts back. A state of an older format has no separate parts."""
    kind: Any = RULE_SETS[rules].fight_type
    fight: Fight = _decode(kind, data, format, (format1.fight, format2.fight))
    fight.book = book
    if header is not None:
        restore(fight, decode_header(header, format))
    if opening is not None:
        fight.opening = _decode(_opening_type(kind), opening, format)
    return fight


@cache
def _opening_type(kind: Any) -> Any:
    return next(field.type for field in msgspec.structs.fields(kind) if field.name == "opening")


def decode_header(data: bytes, format: int) -> Header:
    header: Header = _decode(Header, data, format)
    return header


def decode_rulebook(data: bytes, format: int) -> Rulebook:
    book: Rulebook = _decode(Rulebook, data, format, (_unchanged, format2.rulebook))
    return book


def decode_report(data: bytes, format: int) -> Report[Event]:
    report: Report[Event] = _decode(STORED_REPORT, data, format)
    return report


def decode_old_report(data: bytes, format: int, context: format1.LineContext) -> Report[Event]:
    """Decode a report of an older format. Format 2 may hold format 1's lines too, where an erasure rewrote them."""
    upgrades = (format1.report, format2.report, partial(format1.with_text_events, context))
    report: Report[Event] = _decode(STORED_REPORT, data, format, upgrades)
    return report


def decode_plan(data: bytes) -> Plan:
    plan: Plan = _decode(Plan, data, FORMAT)
    return plan


def decode_follow_state(data: bytes) -> FollowState:
    state: FollowState = _decode(FollowState, data, FORMAT)
    return state


def decode_settings(data: bytes, format: int) -> ServerSettings:
    settings: ServerSettings = _decode(ServerSettings, data, format)
    return settings


def decode_party(data: bytes, format: int) -> SavedParty:
    party: SavedParty = _decode(SavedParty, data, format, (format1.party, format2.party))
    return party


def decode_character(data: bytes, format: int) -> SavedCharacter:
    character: SavedCharacter = _decode(SavedCharacter, data, format)
    return character


def _unchanged(value: Any) -> Any:
    return value


def _decode(kind: Any, data: bytes, format: int, upgrades: Sequence[Callable[[Any], Any]] = ()) -> Any:
    """Decode and validate. `upgrades` has a conversion from each older format to the next, starting at format 1."""
    if format > FORMAT:
        raise StorageError(f"This was stored in format {format} by a newer Preroll; this one reads up to {FORMAT}.")
    try:
        text = decompress(data)
        for upgrade in upgrades[format - 1 :]:
            text = msgspec.json.encode(upgrade(msgspec.json.decode(text)))
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, LookupError, TypeError, AttributeError) as error:
        # The error's own message could quote a player's text.
        raise Unreadable(f"Something stored in format {format} is damaged ({type(error).__name__}).") from None
