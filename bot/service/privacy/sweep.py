"""Erasing a member's data on one server.

The steps that show which names are theirs are rewritten last, in one transaction, so an erasure that is interrupted is
finished by the next one.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bot.rules.moves.remove_member import RemoveMember
from bot.service.fights import Fights
from bot.service.privacy import rows
from bot.service.privacy.naming import FightRecord, OwnNames
from bot.service.privacy.search import Search
from bot.service.steps import Step
from bot.storage.member_data import Listed
from bot.storage.records import EncounterRow, StepRow


@dataclass(frozen=True, slots=True)
class Erased:
    """An open fight that has lost a member."""

    step: Step  # its newest
    is_new: bool  # made so that the fight goes on, and yet to be announced


class Erasure:
    """One run for one member."""

    def __init__(self, fights: Fights, guild: int, member: int, display_name: str) -> None:
        self._fights, self._store, self._traces = fights, fights.store, fights.store.member_data
        self._guild, self._member, self._display_name = guild, member, display_name
        self._search = Search(fights.store, guild, member)
        self._saved_names: list[str] = []
        self._records: dict[int, FightRecord] = {}  # by encounter
        self._played: dict[int, set[int]] = {}  # whom they acted for, by the channel of each open fight

    async def run(self) -> list[Erased]:
        """Return the open fights that have changed."""
        self._saved_names = [row.name for row in await self._store.characters.of(self._guild, self._member)]
        before = await self._traces.encounters(self._guild)
        await self._sweep(before, evidence_last=True)
        # Meanwhile a step, a party or a new fight may have been copied from one that still had the member.
        seen = {(each.encounter.id, each.newest) for each in before}
        now = await self._traces.encounters(self._guild)
        await self._sweep([each for each in now if (each.encounter.id, each.newest) not in seen], evidence_last=False)
        await self._store.wipe()
        return [found for channel, who in self._played.items() if (found := await self._go_on(channel, who))]

    async def _sweep(self, listed: list[Listed], *, evidence_last: bool) -> None:
        for each in listed:
            if each.encounter.id in self._records or await self._search.is_in(each.encounter):
                await self._read(each.encounter)
        names = await self._names()
        parties = await asyncio.to_thread(rows.scrubbed_parties, await self._store.parties(self._guild), names)
        imports = await asyncio.to_thread(rows.scrubbed_imports, await self._traces.imports(self._guild), names)
        await self._traces.forget(self._guild, self._member, parties, imports)

        last = {each.encounter.channel: each.encounter.id for each in listed}
        touched = [each.encounter for each in listed if await self._is_touched(each.encounter, names)]
        held_back: list[StepRow] = []
        for encounter in touched:
            async with self._paused(encounter, is_last=last[encounter.channel] == encounter.id):
                held_back += await self._rewrite(encounter, evidence_last=evidence_last)
        await self._traces.replace_steps(held_back)
        for channel in {encounter.channel for encounter in touched}:
            async with self._fights.locks[channel]:
                self._fights.cache.drop(channel)

    async def _is_touched(self, encounter: EncounterRow, names: OwnNames) -> bool:
        """Also note whom they act for. A fight that is being prepared may have only a cue for their character."""
        step = None if encounter.ended else await self._fights.latest(encounter.channel)
        if step is None or step.ended or step.encounter.id != encounter.id:
            return encounter.id in self._records
        if encounter.id not in self._records:
            return bool(step.fight.cues and names.cued_by(step.fight.starter))
        pinged = self._member in step.gms and step.fight.last_gm in (self._member, None)
        owners = (self._member, None) if pinged else (self._member,)
        played = self._played.setdefault(encounter.channel, set())
        played.update(each.id for each in step.fight.roster.values() if each.owner in owners)
        return True

    async def _read(self, encounter: EncounterRow) -> FightRecord:
        """Bring the fight's record up to date."""
        record = self._records.setdefault(encounter.id, FightRecord(self._member))
        async for page in self._search.pages(encounter, after=record.last_step):
            await asyncio.to_thread(record.read, rows.readable(encounter, page))
            record.last_step = page[-1].number
        return record

    async def _names(self) -> OwnNames:
        records = list(self._records.values())
        return await asyncio.to_thread(OwnNames, self._member, records, self._display_name, self._saved_names)

    async def _rewrite(self, encounter: EncounterRow, *, evidence_last: bool) -> list[StepRow]:
        """Return the rewritten steps that are to be stored last."""
        record = await self._read(encounter)
        names, held_back = await self._names(), list[StepRow]()
        evidence = record.evidence() if evidence_last else set()
        async for page in self._search.pages(encounter):
            changed = await asyncio.to_thread(rows.scrubbed, encounter, page, record, names)
            held_back += [row for row in changed if row.number in evidence]
            await self._traces.replace_steps([row for row in changed if row.number not in evidence])
        return held_back

    @asynccontextmanager
    async def _paused(self, encounter: EncounterRow, *, is_last: bool) -> AsyncIterator[None]:
        """Only a channel's last fight can take a step, or be in memory."""
        if not is_last:
            yield
            return
        async with self._fights.locks[encounter.channel]:
            try:
                yield
            finally:
                self._fights.cache.drop(encounter.channel)

    async def _go_on(self, channel: int, played: set[int]) -> Erased | None:
        made = await self._fights.play_unasked(channel, RemoveMember(played))
        step = made or await self._fights.latest(channel)
        return Erased(step, is_new=made is not None) if step and not step.ended else None
