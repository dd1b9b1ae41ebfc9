"""Counting and erasing a member's data on one server.

Whatever tells which names are theirs is rewritten last, so an erasure that is cut short is finished by the next.
"""

import asyncio
from collections.abc import AsyncIterator, Collection, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bot.service.fights import Fights
from bot.service.memory import Locks
from bot.service.privacy import rows
from bot.service.privacy.cast import Cast
from bot.service.privacy.scrub import Scrub
from bot.service.steps import Step
from bot.storage.records import EncounterRow, StepRow
from bot.storage.traces import Listed

_NOBODY = 2**64  # no stored number is this: in place of the member, to replace only names that are known from elsewhere


@dataclass(frozen=True, slots=True)
class Stock:
    """What is stored about a member."""

    fights: int
    lists: int  # parties, and others' imports, that have their id
    rows: Mapping[str, int]  # their own and those that they saved, by table
    only_gm: list[int]  # the channels of the open fights that have no other

    @property
    def empty(self) -> bool:
        return not (self.fights or self.lists or any(self.rows.values()))


class Privacy:
    def __init__(self, fights: Fights) -> None:
        self._fights, self._store, self._traces, self._locks = fights, fights.store, fights.store.traces, Locks()

    async def stock(self, guild: int, member: int) -> Stock:
        async with self._locks[guild]:
            sought, listed = rows.needles(member), await self._traces.encounters(guild)
            theirs = [each.encounter for each in listed if await self._holds(each.encounter, member, sought)]
            latest = [await self._fights.latest(each.channel) for each in theirs if not each.ended]
            packed = [row.members for row in await self._store.parties(guild)]
            packed += [row.roster for row in await self._traces.imports(guild) if row.member != member]
            lists = await asyncio.to_thread(lambda: sum(rows.holds(each, sought) for each in packed))
            only_gm = [step.encounter.channel for step in latest if step and step.gms == (member,)]
            return Stock(len(theirs), lists, await self._traces.counts(guild, member), only_gm)

    async def erase(self, guild: int, member: int) -> list[Step]:
        """Returns the newest step of each open fight that has changed."""
        async with self._locks[guild]:
            names = await self._traces.names(guild, member)
            before = await self._traces.encounters(guild)
            channels = await self._sweep(guild, member, before, names)
            # Meanwhile a party or a fight may have been copied from one that had not had its turn.
            seen = {(each.encounter.id, each.newest) for each in before}
            since = [e for e in await self._traces.encounters(guild) if (e.encounter.id, e.newest) not in seen]
            channels |= await self._sweep(guild, member, since, names)
            await self._store.wipe()
        return [step for channel in channels if (step := await self._fights.latest(channel)) and not step.ended]

    async def _sweep(self, guild: int, member: int, listed: list[Listed], names: set[str]) -> set[int]:
        """Adds to the `names`, and returns the channels that it has changed."""
        encounters = [each.encounter for each in listed]
        last = {each.channel: each.id for each in encounters}
        parties, imports = await self._store.parties(guild), await self._traces.imports(guild)
        names |= await asyncio.to_thread(rows.listed_names, parties, imports, member)
        theirs, telling = set[int](), dict[EncounterRow, set[str]]()
        for encounter in encounters:
            if await self._holds(encounter, member, rows.needles(member)):
                theirs.add(encounter.id)
                if (found := (await self._cast(encounter)).names(member)) - names:
                    telling[encounter] = found
                    names |= found
        channels, sought = set[int](), rows.needles(member, names)

        async def rewrite(encounter: EncounterRow, whom: int, known: set[str]) -> None:
            async with self._still(encounter, last[encounter.channel] == encounter.id):
                if await self._rewrite(encounter, whom, known):
                    channels.add(encounter.channel)

        for encounter in encounters:
            if encounter in telling:
                if elsewhere := names - telling[encounter]:
                    await rewrite(encounter, _NOBODY, elsewhere)
            elif encounter.id in theirs or await self._holds(encounter, member, sought):
                await rewrite(encounter, member, names)
        parties, imports = await self._store.parties(guild), await self._traces.imports(guild)
        new_parties = await asyncio.to_thread(rows.scrubbed_parties, parties, member, names)
        new_imports = await asyncio.to_thread(rows.scrubbed_imports, imports, member, names)
        await self._traces.forget(guild, member, new_parties, new_imports)
        for encounter in encounters:
            if encounter in telling:
                await rewrite(encounter, member, names)
            elif encounter.id in theirs and last[encounter.channel] == encounter.id:
                async with self._fights.locks[encounter.channel]:
                    self._fights.cache.drop(encounter.channel)  # it may have their plans
        return channels

    @asynccontextmanager
    async def _still(self, encounter: EncounterRow, is_last: bool) -> AsyncIterator[None]:
        """Only a channel's last fight can take a step, or be in memory."""
        if not is_last:
            yield
            return
        async with self._fights.locks[encounter.channel]:
            try:
                yield
            finally:
                self._fights.cache.drop(encounter.channel)

    async def _rewrite(self, encounter: EncounterRow, member: int, names: set[str]) -> bool:
        scrub = await asyncio.to_thread(Scrub, member, await self._cast(encounter), names)
        witnesses, changes = list[StepRow](), False
        async for page in self._pages(encounter):
            changed = await asyncio.to_thread(rows.scrubbed, encounter, page, member, scrub)
            witnesses += [row for row in changed if row.number in scrub.witnesses]
            await self._traces.replace_steps([row for row in changed if row.number not in scrub.witnesses])
            changes = changes or bool(changed)
        await self._traces.replace_steps(witnesses)
        return changes

    async def _cast(self, encounter: EncounterRow) -> Cast:
        cast = Cast(encounter.id)
        async for page in self._pages(encounter):
            await asyncio.to_thread(cast.note, rows.readable(encounter, page))
        return cast

    async def _holds(self, encounter: EncounterRow, member: int, sought: Collection[str]) -> bool:
        async for page in self._pages(encounter):
            if await asyncio.to_thread(rows.any_holds, page, member, sought):
                return True
        return False

    async def _pages(self, encounter: EncounterRow) -> AsyncIterator[list[StepRow]]:
        after = 0
        while page := await self._traces.page(encounter.id, after):
            yield page
            after = page[-1].number
