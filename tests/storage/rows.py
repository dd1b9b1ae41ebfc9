"""Small records for storage tests."""

from dataclasses import replace

from bot.storage.records import EncounterRow, PartyRow, StepRow
from bot.storage.snapshot import FORMAT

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
