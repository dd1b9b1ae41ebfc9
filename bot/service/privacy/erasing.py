"""Counting and erasing a member's data on one server.

Whatever tells which names are theirs is rewritten last, so an erasure that is cut short is finished by the next.
"""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass

from bot.rules.moves.vacating import Vacate
from bot.service.fights import Fights
from bot.service.memory import Locks
from bot.service.privacy import rows
from bot.service.privacy.cast import Cast
from bot.service.privacy.scrub import Scrub
from bot.service.steps import Step
from bot.storage.records import EncounterRow, StepRow
from bot.storage.traces import Listed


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


@dataclass(frozen=True, slots=True)
class Erased:
    """An open fight that has lost a member."""

    step: Step  # its newest
    is_new: bool  # made so that the fight goes on, and yet to be announced


class Privacy:
    def __init__(self, fights: Fights) -> None:
        self._fights, self._store, self._traces, self._locks = fights, fights.store, fights.store.traces, Locks()

    async def stock(self, guild: int, member: int) -> Stock:
        async with self._locks[guild]:
            listed = await self._traces.encounters(guild)
            theirs = [each.encounter for each in listed if await self._holds(each.encounter, member)]
            latest = [await self._fights.latest(each.channel) for each in theirs if not each.ended]
            packed = [row.members for row in await self._store.parties(guild)]
            packed += [row.roster for row in await self._traces.imports(guild) if row.member != member]
            lists = await asyncio.to_thread(lambda: sum(rows.holds(each, member) for each in packed))
            only_gm = [step.encounter.channel for step in latest if step and step.gms == (member,)]
            return Stock(len(theirs), lists, await self._traces.counts(guild, member), only_gm)

    async def erase(self, guild: int, member: int) -> list[Erased]:
        """Returns the open fights that have changed."""
        async with self._locks[guild]:
            before = await self._traces.encounters(guild)
            played = await self._sweep(guild, member, before)
            # Meanwhile a party or a fight may have been copied from one that had not had its turn.
            seen = {(each.encounter.id, each.newest) for each in before}
            since = [e for e in await self._traces.encounters(guild) if (e.encounter.id, e.newest) not in seen]
            played = await self._sweep(guild, member, since) | played
            await self._store.wipe()
        return [found for channel, who in played.items() if (found := await self._go_on(channel, who))]

    async def _sweep(self, guild: int, member: int, listed: list[Listed]) -> dict[int, set[int]]:
        """Returns whom they acted for, by the channel of each open fight that they had a part in."""
        theirs = [each.encounter for each in listed if await self._holds(each.encounter, member)]
        aliases = [names for each in theirs for names in (await self._cast(each)).aliases(member)]
        parties, imports = await self._store.parties(guild), await self._traces.imports(guild)
        new_parties = await asyncio.to_thread(rows.scrubbed_parties, parties, member, aliases)
        new_imports = await asyncio.to_thread(rows.scrubbed_imports, imports, member, aliases)
        await self._traces.forget(guild, member, new_parties, new_imports)
        last, played = {each.encounter.channel: each.encounter.id for each in listed}, {}
        for each in theirs:
            is_last = last[each.channel] == each.id
            if is_last and (step := await self._fights.latest(each.channel)) and not step.ended:
                pinged = member in step.gms and step.fight.last_gm in (member, None)
                owners = (member, None) if pinged else (member,)
                played[each.channel] = {c.id for c in step.fight.roster.values() if c.owner in owners}
            async with self._still(each, is_last):
                await self._rewrite(each, member)
        return played

    async def _go_on(self, channel: int, played: set[int]) -> Erased | None:
        made = await self._fights.play_unasked(channel, Vacate(played))
        step = made or await self._fights.latest(channel)
        return Erased(step, is_new=made is not None) if step and not step.ended else None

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

    async def _rewrite(self, encounter: EncounterRow, member: int) -> None:
        scrub, witnesses = await asyncio.to_thread(Scrub, member, await self._cast(encounter)), list[StepRow]()
        async for page in self._pages(encounter):
            changed = await asyncio.to_thread(rows.scrubbed, encounter, page, member, scrub)
            witnesses += [row for row in changed if row.number in scrub.witnesses]
            await self._traces.replace_steps([row for row in changed if row.number not in scrub.witnesses])
        await self._traces.replace_steps(witnesses)

    async def _cast(self, encounter: EncounterRow) -> Cast:
        cast = Cast(encounter.id)
        if encounter.rulebook is not None:
            cast.under((await self._store.shelf.editions([encounter.rulebook]))[encounter.rulebook].book)
        async for page in self._pages(encounter):
            await asyncio.to_thread(cast.note, rows.readable(encounter, page))
        return cast

    async def _holds(self, encounter: EncounterRow, member: int) -> bool:
        async for page in self._pages(encounter):
            if await asyncio.to_thread(rows.any_holds, page, member):
                return True
        return False

    async def _pages(self, encounter: EncounterRow) -> AsyncIterator[list[StepRow]]:
        after = 0
        while page := await self._traces.page(encounter.id, after):
            yield page
            after = page[-1].number
