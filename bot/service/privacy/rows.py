"""Searching stored rows for a member, and rewriting them without the member. Run the plain functions on a thread."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import suppress

from msgspec import structs

from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.state import FORMER_MEMBER
from bot.service.imports import pack_roster, unpack_roster
from bot.service.privacy.naming import FightRecord, OwnNames
from bot.service.privacy.scrub import SOMEONE, Renaming, Scrub
from bot.service.steps import History, PastStep
from bot.storage.codec import SavedParty, decode_party, decompress, encode, encode_fight
from bot.storage.errors import Unreadable
from bot.storage.records import EncounterRow, ImportRow, PartyRow, StepRow, StepUpdate
from bot.storage.store import Store


async def fights_of(store: Store, guild: int, member: int) -> list[EncounterRow]:
    """Return the fights that contain the member's id, oldest first and without their rulebooks."""
    listed = await store.member_data.encounters(guild)
    return [each for each, _ in listed if await is_in(store, each, member)]


async def is_in(store: Store, encounter: EncounterRow, member: int) -> bool:
    async for page in pages(store, encounter):
        if await asyncio.to_thread(_any_holds, page.stored, member):
            return True
    return False


async def pages(store: Store, encounter: EncounterRow, after: int = 0) -> AsyncIterator[History]:
    while page := await store.member_data.page(encounter.id, after):
        yield History(encounter, page)
        after = page[-1].number


def holds(data: bytes, member: int) -> bool:
    """Return whether this compressed JSON contains the member's id."""
    try:
        return str(member).encode() in decompress(data)
    except Unreadable:
        return False


def _any_holds(rows: list[StepRow], member: int) -> bool:
    blobs = (data for row in rows for data in (*row.new_parts.values(), row.report, row.state))
    return any(row.actor == member for row in rows) or any(holds(data, member) for data in blobs)


def readable_parties(rows: list[PartyRow]) -> Iterator[tuple[PartyRow, SavedParty]]:
    for row in rows:
        with suppress(Unreadable):
            yield row, decode_party(row.members, row.format)


def scrubbed(page: History, record: FightRecord, names: OwnNames) -> list[StepUpdate]:
    """Return the changes to these steps. A damaged step is skipped, so that the others are still erased."""
    member, new, updates, header = names.member, names.in_fight(record), [], None
    for step in page.readable():
        if step.header is not header:
            header = step.header
            known = [key for key, naming in record.namings.items() if naming.step <= step.number]
            roster = {each.id: each.name for each in header.present}
            renaming = Renaming(new, known, roster, names.cued_by(header.starter))
            scrub = Scrub(member, renaming, {each.id for each in header.combatants if each.owner == member})
        update = _scrubbed_step(step, scrub, member)
        if update.columns or update.parts:
            updates.append(update)
    return updates


def _scrubbed_step(step: PastStep, scrub: Scrub, member: int) -> StepUpdate:
    row, own, update = step.stored, step.actor == member, StepUpdate(step.encounter.id, step.number, {}, {})
    report = scrub.of(structs.replace(step.report, who=SOMEONE) if own else step.report, own=own)
    if own or report != step.report:
        update.columns.update(actor=FORMER_MEMBER if own else step.actor, report=encode(report))
    if step.changes_header and (header := scrub.of(step.header)) != step.header:
        update.parts["header"] = encode(header)
    # A state has the member's id only if someone has typed it, for example as a damage type.
    opening = row.new_parts.get("opening")
    if holds(row.state, member) or (opening and holds(opening, member)):
        with suppress(Unreadable):
            update.columns["state"], parts = encode_fight(scrub.of(step.fight))
            if opening and "opening" in parts:
                update.parts["opening"] = parts["opening"]
    return update


def scrubbed_parties(rows: list[PartyRow], names: OwnNames) -> dict[PartyRow, bytes]:
    """Return the parties that change. One without the member's id may still have a cue for their character."""
    changed = {}
    for row, party in readable_parties(rows):
        if not (names.cued_by(party.starter) or holds(row.members, names.member)):
            continue
        if (new := _list_scrub(party.members, party.starter, names).of(party)) != party:
            changed[row] = encode(new)
    return changed


def scrubbed_imports(rows: list[ImportRow], names: OwnNames) -> dict[ImportRow, bytes]:
    changed = {}
    for row in (row for row in rows if row.member != names.member and holds(row.roster, names.member)):
        roster = unpack_roster(row.roster)
        if (new := _list_scrub(roster.specs, row.member, names).of(roster)) != roster:
            changed[row] = pack_roster(new)
    return changed


def _list_scrub(specs: Sequence[CombatantSpec], starter: int | None, names: OwnNames) -> Scrub:
    roster = {place: each.name for place, each in enumerate(specs)}
    called = (names.in_list(each.name, each.owner, starter) for each in specs)
    new = {key: name for key, name in zip(roster.items(), called, strict=True) if name != key[1]}
    return Scrub(names.member, Renaming(new, roster.items(), roster, names.cued_by(starter)))
