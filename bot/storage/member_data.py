"""Finding and replacing one member's data in the tables."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, Table, and_, bindparam, delete, func, select, update

from bot.rules.core.state import FORMER_MEMBER
from bot.storage import queries
from bot.storage.batch import Statement
from bot.storage.characters import REFUSED
from bot.storage.records import EncounterRow, ImportRow, PartyRow, StepRow, StepUpdate
from bot.storage.tables import characters, encounters, imports, metadata, parties, steps

PAGE = 50  # steps that are read, or written, at a time

OWN = [table for table in metadata.tables.values() if "member" in table.c]
"""Tables whose rows belong to one member, and are deleted with them."""
SAVED = [table for table in metadata.tables.values() if "saver" in table.c]
"""Tables whose rows belong to the server, and only lose their saver."""

_server, _person = bindparam("server", type_=BigInteger), bindparam("person", type_=BigInteger)
_its_encounters = select(encounters.c.id).where(encounters.c.guild == _server)
_newest = select(func.max(steps.c.number)).where(steps.c.encounter == encounters.c.id).scalar_subquery()

_ENCOUNTERS = select(*queries.ENCOUNTER_COLUMNS, _newest).where(encounters.c.guild == _server).order_by(encounters.c.id)
_PAGE = queries.STEPS.limit(PAGE)
_IMPORTS = select(imports).where(imports.c.guild == _server)
# These two skip a row that has been replaced since it was read.
_CHANGE_PARTY = update(parties).where(
    parties.c.guild == _server, parties.c.key == bindparam("which"), parties.c.members == bindparam("old")
)
_CHANGE_IMPORT = update(imports).where(imports.c.channel == bindparam("which"), imports.c.token == bindparam("old"))


def _theirs(table: Table) -> ColumnElement[bool]:
    here = table.c.guild == _server if "guild" in table.c else table.c.encounter.in_(_its_encounters)
    return and_(here, table.c["member" if "member" in table.c else "saver"] == _person)


@dataclass(frozen=True, slots=True)
class Listed:
    encounter: EncounterRow  # without its rulebook
    newest: int


class MemberDataStore:
    """The queries behind /privacy."""

    def __init__(
        self, read: Callable[..., Awaitable[Sequence[Sequence[Any]]]], write: Callable[..., Awaitable[None]]
    ) -> None:
        self._read, self._write = read, write

    async def encounters(self, guild: int) -> list[Listed]:
        """Return the server's encounters, oldest first."""
        return [Listed(EncounterRow(*row[:-1]), row[-1]) for row in await self._read(_ENCOUNTERS, server=guild)]

    async def page(self, encounter: int, after: int) -> list[StepRow]:
        return queries.step_rows(await self._read(_PAGE, which=encounter, after=after))

    async def imports(self, guild: int) -> list[ImportRow]:
        return [ImportRow(*row) for row in await self._read(_IMPORTS, server=guild)]

    async def counts(self, guild: int, member: int) -> dict[str, int]:
        """Count the member's rows, by table name."""
        counting = {table.name: select(func.count()).select_from(table).where(_theirs(table)) for table in OWN + SAVED}
        counting[characters.name] = counting[characters.name].where(characters.c.key != REFUSED)
        return {name: (await self._read(query, server=guild, person=member))[0][0] for name, query in counting.items()}

    async def rows(self, guild: int, member: int) -> dict[str, list[Mapping[str, Any]]]:
        """Return the member's rows by table name, each as a mapping from column names."""
        found: dict[str, list[Mapping[str, Any]]] = {}
        for table in OWN + SAVED:
            query = select(table).where(_theirs(table)).order_by(*table.primary_key)
            rows = await self._read(query, server=guild, person=member)
            found[table.name] = [dict(zip(table.c.keys(), row, strict=True)) for row in rows]
        return found

    async def replace_steps(self, updates: Sequence[StepUpdate]) -> None:
        """Apply the updates in one transaction."""
        statements = []
        for each in updates:
            step = {"which": each.encounter, "step": each.number}
            if each.columns:
                statements.append(Statement(queries.CHANGE_STEP, step | each.columns))
            for kind, data in each.parts.items():
                statements.append(Statement(queries.CHANGE_PART, {**step, "part": kind, "data": data}))
        if statements:
            await self._write(*statements)

    async def forget(
        self,
        guild: int,
        member: int,
        new_parties: Sequence[tuple[PartyRow, int, bytes]],
        new_imports: Sequence[tuple[ImportRow, bytes]],
    ) -> None:
        """Remove the member from everything but steps, in one transaction."""
        whose = {"server": guild, "person": member}
        await self._write(
            *(
                Statement(
                    _CHANGE_PARTY, {"server": guild, "which": r.key, "old": r.members, "format": f, "members": new}
                )
                for r, f, new in new_parties
            ),
            *(Statement(_CHANGE_IMPORT, {"which": r.channel, "old": r.token, "roster": new}) for r, new in new_imports),
            *(Statement(delete(table).where(_theirs(table)), whose) for table in OWN),
            *(Statement(update(table).where(_theirs(table)).values(saver=FORMER_MEMBER), whose) for table in SAVED),
        )
