"""Finding a member in a server's stored fights, a page of steps at a time."""

import asyncio
from collections.abc import AsyncIterator

from bot.service.privacy import rows
from bot.storage.records import EncounterRow, StepRow
from bot.storage.store import Store


class Search:
    def __init__(self, store: Store, guild: int, member: int) -> None:
        self._traces, self._guild, self._member = store.member_data, guild, member

    async def fights(self) -> list[EncounterRow]:
        """Those that have the member's id, oldest first and without their rulebooks."""
        listed = await self._traces.encounters(self._guild)
        return [each.encounter for each in listed if await self.is_in(each.encounter)]

    async def is_in(self, encounter: EncounterRow) -> bool:
        async for page in self.pages(encounter):
            if await asyncio.to_thread(rows.any_holds, page, self._member):
                return True
        return False

    async def pages(self, encounter: EncounterRow, after: int = 0) -> AsyncIterator[list[StepRow]]:
        while page := await self._traces.page(encounter.id, after):
            yield page
            after = page[-1].number
