"""Finding and replacing one member's data in the tables."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Executable, Table, and_, delete, func, select, update

from bot.rules.core.state import FORMER_MEMBER
from bot.storage import queries
from bot.storage.base_store import TableAccess
from bot.storage.batch import Statement
from bot.storage.codec import FORMAT
from bot.storage.records import REFUSED, EncounterRow, ImportRow, PartyRow, StepRow, StepUpdate
from bot.storage.tables import characters, encounters, imports, metadata, parties, step_parts, steps

_PAGE = queries.STEPS.limit(50)  # the steps that are read, or written, at a time

OWN = [table for table in metadata.tables.values() if "member" in table.c]
"""Tables whose rows belong to one member, and are deleted with them."""
SAVED = [table for table in metadata.tables.values() if "saver" in table.c]
"""Tables whose rows belong to the server, and only lose their saver."""


def _theirs(table: Table, guild: int, member: int) -> ColumnElement[bool]:
    its_encounters = select(encounters.c.id).filter_by(guild=guild)
    here = table.c.guild == guild if "guild" in table.c else table.c.encounter.in_(its_encounters)
    return and_(here, table.c["member" if "member" in table.c else "saver"] == member)


class MemberDataStore(TableAccess):
    """The queries behind /privacy."""

    async def encounters(self, guild: int) -> list[tuple[EncounterRow, int]]:
        """Return the server's encounters, oldest first and without rulebooks, each with its newest step's number."""
        newest = select(func.max(steps.c.number)).where(steps.c.encounter == encounters.c.id).scalar_subquery()
        query = select(*queries.ENCOUNTER_COLUMNS, newest).where(encounters.c.guild == guild).order_by(encounters.c.id)
        return [(EncounterRow(*row[:-1]), row[-1]) for row in await self._read(query)]

    async def page(self, encounter: int, after: int) -> list[StepRow]:
        return queries.step_rows(await self._read(_PAGE, which=encounter, after=after))

    async def imports(self, guild: int) -> list[ImportRow]:
        return await self._all(ImportRow, select(imports).filter_by(guild=guild))

    async def counts(self, guild: int, member: int) -> dict[str, int]:
        """Count the member's rows, by table name."""
        counting = {t.name: select(func.count()).select_from(t).where(_theirs(t, guild, member)) for t in OWN + SAVED}
        counting[characters.name] = counting[characters.name].where(characters.c.key != REFUSED)
        return {name: (await self._read(query))[0][0] for name, query in counting.items()}

    async def rows(self, guild: int, member: int) -> dict[str, list[Mapping[str, Any]]]:
        """Return the member's rows by table name, each as a mapping from column names."""
        found: dict[str, list[Mapping[str, Any]]] = {}
        for table in OWN + SAVED:
            rows = await self._read(select(table).where(_theirs(table, guild, member)).order_by(*table.primary_key))
            found[table.name] = [dict(zip(table.c.keys(), row, strict=True)) for row in rows]
        return found

    async def replace_steps(self, updates: Sequence[StepUpdate]) -> None:
        """Apply the updates in one transaction."""
        changes: list[Statement | Executable] = []
        for encounter, number, columns, parts in updates:
            if columns:
                changes.append(Statement(queries.CHANGE_STEP, {"which": encounter, "step": number, **columns}))
            for kind, data in parts.items():
                part = update(step_parts).filter_by(encounter=encounter, kind=kind, number=number)
                changes.append(part.values(data=data))
        if changes:
            await self._write(*changes)

    async def forget(
        self, guild: int, member: int, new_parties: Mapping[PartyRow, bytes], new_imports: Mapping[ImportRow, bytes]
    ) -> None:
        """Remove the member from everything but steps, in one transaction. Skip rows replaced since they were read."""
        changes: list[Executable] = []
        for party, members in new_parties.items():
            unchanged = update(parties).filter_by(guild=guild, key=party.key, members=party.members)
            changes.append(unchanged.values(format=FORMAT, members=members))
        for row, roster in new_imports.items():
            changes.append(update(imports).filter_by(channel=row.channel, token=row.token).values(roster=roster))
        changes += (delete(table).where(_theirs(table, guild, member)) for table in OWN)
        changes += (update(table).where(_theirs(table, guild, member)).values(saver=FORMER_MEMBER) for table in SAVED)
        await self._write(*changes)
