"""Small records for storage tests."""

from dataclasses import replace

from bot.rules.core.rulebook import Rulebook
from bot.storage.codec import FORMAT, encode
from bot.storage.records import Edition, EncounterRow, PartyRow, RulebookRow, StepRow

GUILD = 1_400_000_000_000_000_001


def encounter(id=1, **changes):
    return replace(EncounterRow(id, GUILD, channel=id, rules="preroll"), **changes)


def step(number=1, of=1, **changes):
    row = StepRow(
        of, number, GUILD + of * 10_000 + number, GUILD + 7, 1.8e9 + 0.123, number, None, FORMAT, b"\0r", b"\xffs"
    )
    return replace(row, **changes)


def party(key="wolves", **changes):
    return replace(PartyRow(GUILD, key, key.title(), GUILD + 7, FORMAT, b"\0members"), **changes)


def rulebook(id=1, name="Marsh", text=None, **changes):
    """A rulebook's row and its edition."""
    edition = Edition(id, text or f"Name: {name}", FORMAT, encode(Rulebook(name=name)))
    return replace(RulebookRow(id, GUILD, name, GUILD + 7), **changes), edition
