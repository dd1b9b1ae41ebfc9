"""Counting, downloading and erasing a member's data. One request runs at a time on each server."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from bot.rules.moves.turns import RemoveMember
from bot.service.channel_state import Locks
from bot.service.fights import Fights
from bot.service.privacy import download, rows
from bot.service.privacy.download import MemberData
from bot.service.privacy.naming import FightRecord, OwnNames
from bot.service.steps import History, Step
from bot.storage.records import EncounterRow, StepUpdate


@dataclass(frozen=True, slots=True)
class Erased:
    """An open fight that has lost a member."""

    step: Step  # its newest
    is_new: bool  # made so that the fight goes on, and yet to be announced


@dataclass(frozen=True, slots=True)
class Stock:
    """How much is stored about a member."""

    fights: int
    lists: int  # parties, and others' imports, that have their id
    rows: Mapping[str, int]  # their own and those that they saved, by table
    only_gm: list[int]  # the channels of the open fights that have no other

    @property
    def empty(self) -> bool:
        return not (self.fights or self.lists or any(self.rows.values()))


class Privacy:
    def __init__(self, fights: Fights) -> None:
        self._fights, self._store, self._locks = fights, fights.store, Locks()

    async def stock(self, guild: int, member: int) -> Stock:
        async with self._locks[guild]:
            theirs = await rows.fights_of(self._store, guild, member)
            latest = [await self._fights.latest(each.channel) for each in theirs if not each.ended]
            packed = [row.members for row in await self._store.parties(guild)]
            packed += [row.roster for row in await self._store.member_data.imports(guild) if row.member != member]
            lists = await asyncio.to_thread(lambda: sum(rows.holds(each, member) for each in packed))
            only_gm = [step.encounter.channel for step in latest if step and step.gms == (member,)]
            return Stock(len(theirs), lists, await self._store.member_data.counts(guild, member), only_gm)

    async def download(self, guild: int, member: int) -> MemberData:
        async with self._locks[guild]:
            return await download.collect(self._store, guild, member)

    async def erase(self, guild: int, member: int, display_name: str = "") -> list[Erased]:
        """Return the open fights that have changed. The present `display_name` may not be stored in any step."""
        async with self._locks[guild]:
            return await Erasure(self._fights, guild, member, display_name).run()


class Erasure:
    """One erasure of one member.

    The steps that show which names are theirs are rewritten last, in one transaction, so an erasure that is
    interrupted is finished by the next one.
    """

    def __init__(self, fights: Fights, guild: int, member: int, display_name: str) -> None:
        self._fights, self._store, self._member_data = fights, fights.store, fights.store.member_data
        self._guild, self._member, self._display_name = guild, member, display_name
        self._saved_names: list[str] = []
        self._records: dict[int, FightRecord] = {}  # by encounter
        self._played: dict[int, set[int]] = {}  # whom they acted for, by the channel of each open fight

    async def run(self) -> list[Erased]:
        """Return the open fights that have changed."""
        self._saved_names = [row.name for row in await self._store.characters.of(self._guild, self._member)]
        before = await self._member_data.encounters(self._guild)
        await self._sweep([encounter for encounter, _ in before], evidence_last=True)
        # Meanwhile a step, a party or a new fight may have been copied from one that still had the member.
        seen = {(encounter.id, newest) for encounter, newest in before}
        now = await self._member_data.encounters(self._guild)
        await self._sweep([each for each, newest in now if (each.id, newest) not in seen], evidence_last=False)
        await self._store.wipe()
        return [found for channel, who in self._played.items() if (found := await self._resume_fight(channel, who))]

    async def _sweep(self, listed: list[EncounterRow], *, evidence_last: bool) -> None:
        for each in listed:
            if each.id in self._records or await rows.is_in(self._store, each, self._member):
                await self._read(each)
        names = await self._names()
        parties = await asyncio.to_thread(rows.scrubbed_parties, await self._store.parties(self._guild), names)
        imports = await asyncio.to_thread(rows.scrubbed_imports, await self._member_data.imports(self._guild), names)
        await self._member_data.forget(self._guild, self._member, parties, imports)

        touched = [each for each in listed if await self._is_touched(each, names)]
        held_back: list[StepUpdate] = []
        for encounter in touched:
            # Play goes on while most of a fight is rewritten. It waits only for the steps that were made meanwhile.
            done = await self._rewrite(encounter, 0, held_back if evidence_last else None)
            async with self._fights.locks[encounter.channel]:
                try:
                    await self._rewrite(encounter, done, held_back if evidence_last else None)
                finally:
                    self._fights.cache.drop(encounter.channel)
        await self._member_data.replace_steps(held_back)
        for channel in {encounter.channel for encounter in touched}:
            async with self._fights.locks[channel]:
                self._fights.cache.drop(channel)

    async def _is_touched(self, encounter: EncounterRow, names: OwnNames) -> bool:
        """Return whether the fight needs rewriting, and record which of its combatants the member acts for.

        A fight without the member's id may still have a cue for their character.
        """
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
        async for page in rows.pages(self._store, encounter, after=record.last_step):
            await asyncio.to_thread(record.read, page.readable())
            record.last_step = page.stored[-1].number
        return record

    async def _names(self) -> OwnNames:
        records = list(self._records.values())
        return await asyncio.to_thread(OwnNames, self._member, records, self._display_name, self._saved_names)

    async def _rewrite(self, encounter: EncounterRow, after: int, held_back: list[StepUpdate] | None) -> int:
        """Rewrite the steps after this number, and return the last. Evidence goes into `held_back`, if it is given."""
        record = await self._read(encounter)
        if record.last_step <= after:
            return after
        names, evidence = await self._names(), set() if held_back is None else record.evidence()
        async for page in rows.pages(self._store, encounter, after):
            known = History(encounter, [row for row in page.stored if row.number <= record.last_step])
            updates = await asyncio.to_thread(rows.scrubbed, known, record, names)
            if held_back is not None:
                held_back += [each for each in updates if each.number in evidence]
            await self._member_data.replace_steps([each for each in updates if each.number not in evidence])
            if page.stored[-1].number >= record.last_step:
                break
        return record.last_step

    async def _resume_fight(self, channel: int, played: set[int]) -> Erased | None:
        made = await self._fights.play_unasked(channel, RemoveMember(played))
        step = made or await self._fights.latest(channel)
        return Erased(step, is_new=made is not None) if step and not step.ended else None
