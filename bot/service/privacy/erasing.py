"""Counting, downloading and erasing a member's data. One request runs at a time on each server."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass

from bot.service.channel_state import Locks
from bot.service.fights import Fights
from bot.service.privacy import download, rows
from bot.service.privacy.download import MemberData
from bot.service.privacy.sweep import Erased, Erasure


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
        self._fights, self._store, self._member_data, self._locks = (
            fights,
            fights.store,
            fights.store.member_data,
            Locks(),
        )

    async def stock(self, guild: int, member: int) -> Stock:
        async with self._locks[guild]:
            theirs = await rows.fights_of(self._store, guild, member)
            latest = [await self._fights.latest(each.channel) for each in theirs if not each.ended]
            packed = [row.members for row in await self._store.parties(guild)]
            packed += [row.roster for row in await self._member_data.imports(guild) if row.member != member]
            lists = await asyncio.to_thread(lambda: sum(rows.holds(each, member) for each in packed))
            only_gm = [step.encounter.channel for step in latest if step and step.gms == (member,)]
            return Stock(len(theirs), lists, await self._member_data.counts(guild, member), only_gm)

    async def download(self, guild: int, member: int) -> MemberData:
        async with self._locks[guild]:
            return await download.collect(self._store, guild, member)

    async def erase(self, guild: int, member: int, display_name: str = "") -> list[Erased]:
        """Return the open fights that have changed. The present `display_name` may not be stored in any step."""
        async with self._locks[guild]:
            return await Erasure(self._fights, guild, member, display_name).run()
