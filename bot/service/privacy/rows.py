"""Searching and rewriting packed rows. All of it is work for a thread."""

import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import msgspec
from msgspec import structs

from bot.rosters import Roster
from bot.rules.core.state import FORMER_MEMBER
from bot.service.privacy.cast import Cast
from bot.service.privacy.scrub import Scrub
from bot.service.steps import Step, step_from
from bot.storage.errors import Unreadable
from bot.storage.records import EncounterRow, ImportRow, PartyRow, StepRow
from bot.storage.snapshot import FORMAT, SavedParty, decode_party, encode


def holds(data: bytes, member: int) -> bool:
    """Without their id in its JSON, a row is not worth a closer look."""
    try:
        return str(member).encode() in zlib.decompress(data)
    except zlib.error:
        return False


def any_holds(rows: list[StepRow], member: int) -> bool:
    return any(row.actor == member or holds(row.state, member) or holds(row.report, member) for row in rows)


def readable(encounter: EncounterRow, rows: list[StepRow]) -> Iterator[Step]:
    """One damaged step must not keep a member in all the others."""
    for row in rows:
        with suppress(Unreadable):
            yield step_from(encounter, row)


def scrubbed(encounter: EncounterRow, rows: list[StepRow], member: int, scrub: Scrub) -> list[StepRow]:
    """Those that change, in today's format."""
    by_number, changed = {row.number: row for row in rows}, []
    for step in readable(encounter, rows):
        fight, report = scrub.of(step.fight), scrub.report(step.report, step.actor)
        if fight is not step.fight or report is not step.report:
            actor, row = FORMER_MEMBER if step.actor == member else step.actor, by_number[step.number]
            changed.append(replace(row, actor=actor, format=FORMAT, report=encode(report), state=encode(fight)))
    return changed


def scrubbed_parties(rows: list[PartyRow], member: int, aliases: list[set[str]]) -> list[tuple[PartyRow, int, bytes]]:
    changed = []
    for row in (row for row in rows if holds(row.members, member)):
        party = decode_party(row.members, row.format)
        cast = Cast(zlib.crc32(row.key.encode())).with_recruits(party.members)
        owned = {each.name for each in party.members if each.owner == member}
        former = [name for names in aliases if names & owned for name in names]
        if (new := _scrubbed_party(party, Scrub(member, cast, former))) != party:
            changed.append((row, FORMAT, encode(new)))
    return changed


def scrubbed_imports(rows: list[ImportRow], member: int, aliases: list[set[str]]) -> list[tuple[ImportRow, bytes]]:
    """A line that was refused has their id, but no recruit to tell which name is theirs."""
    changed, names = [], [name for each in aliases for name in each]
    for row in (row for row in rows if holds(row.roster, member)):
        roster = _roster(row)
        scrub = Scrub(member, Cast(row.token).with_recruits(roster.recruits), names)
        new = structs.replace(scrub.of(structs.replace(roster, recruits=())), recruits=scrub.recruits(roster.recruits))
        if new != roster:
            changed.append((row, zlib.compress(msgspec.json.encode(new))))
    return changed


def _scrubbed_party(party: SavedParty, scrub: Scrub) -> SavedParty:
    return structs.replace(scrub.of(structs.replace(party, members=())), members=scrub.recruits(party.members))


def _roster(row: ImportRow) -> Roster:
    return msgspec.json.decode(zlib.decompress(row.roster), type=Roster)
