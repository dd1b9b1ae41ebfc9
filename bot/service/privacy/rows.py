"""Searching and rewriting packed rows. All of it is work for a thread."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import msgspec
from msgspec import structs

from bot.rosters import Roster
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.state import FORMER_MEMBER
from bot.service.privacy import old_lines
from bot.service.privacy.naming import FightRecord, OwnNames, combatants_of
from bot.service.privacy.renaming import Renaming
from bot.service.privacy.scrub import SOMEONE, Scrub
from bot.service.steps import Step, step_from
from bot.storage.errors import Unreadable
from bot.storage.records import EncounterRow, ImportRow, PartyRow, StepRow
from bot.storage.snapshot import FORMAT, SavedParty, decode_party, encode


def holds(data: bytes, member: int) -> bool:
    """Whether this packed JSON has the member's id."""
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


def readable_parties(rows: list[PartyRow]) -> Iterator[tuple[PartyRow, SavedParty]]:
    for row in rows:
        with suppress(Unreadable):
            yield row, decode_party(row.members, row.format)


def roster_of(packed: bytes) -> Roster:
    return msgspec.json.decode(zlib.decompress(packed), type=Roster)


def scrubbed(encounter: EncounterRow, rows: list[StepRow], record: FightRecord, names: OwnNames) -> list[StepRow]:
    """Return the steps that change, in today's format."""
    member, new, by_number, changed = names.member, names.in_fight(record), {row.number: row for row in rows}, []
    for step in readable(encounter, rows):
        known = [key for key, naming in record.namings.items() if naming.step <= step.number]
        roster = {who: combatant.name for who, combatant in step.fight.roster.items()}
        renaming, own = Renaming(new, known, roster, names.cued_by(step.fight.starter)), step.actor == member
        scrub = Scrub(member, renaming, {each.id for each in combatants_of(step.fight) if each.owner == member})
        events = old_lines.without_names(step, member, renaming)
        report = scrub.of(structs.replace(step.report, who=SOMEONE if own else step.report.who, events=events), own=own)
        fight = scrub.of(step.fight)
        if own or (fight, report) != (step.fight, step.report):
            actor, row = FORMER_MEMBER if own else step.actor, by_number[step.number]
            changed.append(replace(row, actor=actor, format=FORMAT, report=encode(report), state=encode(fight)))
    return changed


def scrubbed_parties(rows: list[PartyRow], names: OwnNames) -> list[tuple[PartyRow, int, bytes]]:
    """A pack of enemies does not have the member's id, but may have a cue for their character."""
    changed = []
    for row, party in readable_parties(rows):
        if not (names.cued_by(party.starter) or holds(row.members, names.member)):
            continue
        if (new := _list_scrub(party.members, party.starter, names).of(party)) != party:
            changed.append((row, FORMAT, encode(new)))
    return changed


def scrubbed_imports(rows: list[ImportRow], names: OwnNames) -> list[tuple[ImportRow, bytes]]:
    changed = []
    for row in (row for row in rows if row.member != names.member and holds(row.roster, names.member)):
        roster = roster_of(row.roster)
        if (new := _list_scrub(roster.specs, row.member, names).of(roster)) != roster:
            changed.append((row, zlib.compress(msgspec.json.encode(new))))
    return changed


def _list_scrub(specs: Sequence[CombatantSpec], starter: int | None, names: OwnNames) -> Scrub:
    roster = {place: each.name for place, each in enumerate(specs)}
    called = (names.in_list(each.name, each.owner, starter) for each in specs)
    new = {key: name for key, name in zip(roster.items(), called, strict=True) if name != key[1]}
    return Scrub(names.member, Renaming(new, roster.items(), roster, names.cued_by(starter)))
