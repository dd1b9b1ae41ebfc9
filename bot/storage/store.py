"""The bot's interface to its database."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, fields
from typing import Any, Self

from sqlalchemy import Executable, bindparam, delete, func, insert, select

from bot.storage import queries
from bot.storage.base_store import TableAccess
from bot.storage.batch import Database, PendingWrite, Statement, Writer
from bot.storage.emotes import EmoteStore, Rewrite
from bot.storage.member_data import MemberDataStore
from bot.storage.postgres import Postgres
from bot.storage.records import (
    REFUSED,
    CharacterRow,
    EncounterRow,
    FollowRow,
    ImportRow,
    PaceRow,
    PartyRow,
    Progress,
    StepRow,
    Waiting,
)
from bot.storage.rulebooks import RulebookStore
from bot.storage.sqlite import Sqlite
from bot.storage.tables import characters, encounters, followed_fights, imports, parties, servers, steps
from bot.storage.urls import parse_url, sqlite_file

Shards = tuple[int, Sequence[int]]  # how many there are, and which are this process's

_SPLIT = len(queries.ENCOUNTER_COLUMNS)
_STEP_COLUMNS = steps.c.keys()
_CHARACTERS = select(characters).filter_by(guild=bindparam("guild"), member=bindparam("member"))


class CharacterStore(TableAccess):
    """Members' saved characters."""

    async def of(self, guild: int, member: int) -> list[CharacterRow]:
        """Return a member's characters by key. Python sorts them, because databases differ in collation."""
        rows = await self._all(CharacterRow, _CHARACTERS, guild=guild, member=member)
        return sorted((row for row in rows if row.key != REFUSED), key=lambda row: row.key)

    async def refused(self, guild: int, member: int) -> CharacterRow | None:
        return await self._first(CharacterRow, _CHARACTERS.filter_by(key=REFUSED), guild=guild, member=member)

    async def save(self, row: CharacterRow, replacing: CharacterRow | None = None) -> None:
        old = delete(characters).filter_by(guild=row.guild, member=row.member, key=(replacing or row).key)
        await self._write(old, insert(characters).values(asdict(row)))

    async def delete(self, guild: int, member: int, key: str) -> None:
        await self._write(delete(characters).filter_by(guild=guild, member=member, key=key))


class Store(TableAccess):
    """Encounters, steps, settings, parties and imports."""

    def __init__(self, database: Database, shards: Shards | None = None) -> None:
        super().__init__(Writer(database))
        self._shards = shards or (1, [0])
        self.emotes, self.rulebooks = EmoteStore(self._writer), RulebookStore(self._writer)
        self.characters, self.member_data = CharacterStore(self._writer), MemberDataStore(self._writer)

    @classmethod
    async def open(cls, url: str, shards: Shards | None = None) -> Self:
        """Connect, and migrate if need be."""
        address = parse_url(url)
        file = sqlite_file(address)
        database = Sqlite(file) if file else Postgres(address)
        try:
            await database.migrate()
        except BaseException:
            await database.close()
            raise
        return cls(database, shards)

    async def close(self) -> None:
        """Finish the pending writes and release the database. It is safe to call twice."""
        await self._writer.close()
        await self._database.close()

    async def wipe(self, *, at_leisure: bool = False) -> None:
        """Clear deleted and replaced data from the disk. It may block other writes for long only if `at_leisure`."""
        await self._database.wipe(at_leisure)

    async def start(self, encounter: EncounterRow, step: StepRow) -> None:
        """Store a new encounter with its first step. Raises Conflict if the channel has an open one."""
        columns = {column.name: getattr(encounter, column.name) for column in queries.ENCOUNTER_COLUMNS}
        await self._writer.write(PendingWrite([Statement(insert(encounters), columns), *_adding(step)], step))

    async def append(
        self,
        step: StepRow,
        ended: bool | None = None,
        pace: PaceRow | None = None,
        rewrite: Rewrite | None = None,
        meanwhile: Callable[[], None] | None = None,
    ) -> None:
        """Store a step, with any new `ended`, `pace`, drafts and emotes. Raises Conflict or Repeated."""
        changes = [*_adding(step), *(rewrite.changes if rewrite else ())]
        changed = (asdict(pace) if pace else {}) | ({} if ended is None else {"ended": ended})
        if changed:
            changes.append(Statement(queries.CHANGE_ENCOUNTER, {"which": step.encounter, **changed}))
        await self._writer.write(PendingWrite(changes, step, meanwhile))

    def note(self, encounter: int, progress: Progress) -> None:
        """Record how much of an encounter has been shown, without waiting for the write."""
        self._writer.note(encounter, progress)

    async def note_board(self, encounter: int, message: int | None) -> None:
        """Remember which message is the encounter's board."""
        await self._write(Statement(queries.CHANGE_ENCOUNTER, {"which": encounter, "board": message}))

    async def latest(self, channel: int) -> tuple[EncounterRow, StepRow] | None:
        """Return the channel's open encounter, or else its last, with the newest step."""
        rows = await self._read_encounters(queries.LATEST, channel=channel)
        return (rows[0][0], queries.step_rows([rows[0][1]])[0]) if rows else None

    async def earlier(self, channel: int, before: int) -> list[tuple[EncounterRow, StepRow]]:
        """Return the channel's last 20 encounters before this one, latest first, each with its newest step."""
        rows = await self._read_encounters(queries.RECENT, channel=channel, before=before)
        return [(encounter, queries.step_rows([step])[0]) for encounter, step in rows]

    async def encounter(self, id: int) -> EncounterRow | None:
        rows = await self._read_encounters(queries.ENCOUNTER, which=id)
        return rows[0][0] if rows else None

    async def step(self, encounter: int, number: int) -> StepRow | None:
        rows = await self._read(queries.STEP_WITH_PARTS, which=encounter, number=number)
        return queries.step_rows(rows)[0] if rows else None

    async def has_stored(self, interaction: int) -> bool:
        """Return whether the interaction has made a step."""
        return bool(await self._read(queries.STEP_OF_INTERACTION, interaction=interaction))

    async def steps(self, encounter: int, after: int = 0) -> list[StepRow]:
        """Return an encounter's steps in order."""
        return queries.step_rows(await self._read(queries.STEPS, which=encounter, after=after))

    async def opened_by(self, guild: int, member: int) -> list[int]:
        """Return the channels of the open encounters that this member started."""
        query = select(encounters.c.channel).filter_by(guild=guild).join(steps).filter_by(number=1, actor=member)
        return await self._all(int, query.where(~encounters.c.ended).order_by(encounters.c.id))

    async def waiting(self, channel: int | None = None) -> list[Waiting]:
        """Return the encounters on this process's shards that have something left to show, or a timer to set."""
        count, mine = self._shards
        rows = await self._read_encounters(queries.WAITING_HERE if channel else queries.WAITING, channel=channel)
        found = (Waiting(encounter, *rest) for encounter, rest in rows)
        return [each for each in found if (each.encounter.guild >> 22) % count in mine]

    async def pace(self, guild: int) -> PaceRow:
        """Sum the turns and seconds of a server's ended encounters."""
        sums = select(*(func.coalesce(func.sum(encounters.c[field.name]), 0) for field in fields(PaceRow)))
        return (await self._all(PaceRow, sums.where(encounters.c.guild == guild, encounters.c.ended)))[0]

    async def server_settings(self, guild: int) -> tuple[int, bytes] | None:
        """Return the format and the data of a server's settings."""
        rows = await self._read(select(servers.c.format, servers.c.settings).filter_by(guild=guild))
        return (rows[0][0], rows[0][1]) if rows else None

    async def save_server_settings(self, guild: int, format: int, data: bytes) -> None:
        await self._write(delete(servers).filter_by(guild=guild), insert(servers).values((guild, format, data)))

    async def parties(self, guild: int) -> list[PartyRow]:
        """Return a server's parties by key. They are sorted here because databases collate text differently."""
        return sorted(await self._all(PartyRow, select(parties).filter_by(guild=guild)), key=lambda party: party.key)

    async def save_party(self, row: PartyRow) -> None:
        """Store a party, replacing any with the same key."""
        await self._write(delete(parties).filter_by(guild=row.guild, key=row.key), insert(parties).values(asdict(row)))

    async def delete_party(self, guild: int, key: str) -> None:
        await self._write(delete(parties).filter_by(guild=guild, key=key))

    async def kept_import(self, channel: int, member: int) -> ImportRow | None:
        """Return a member's unfinished import."""
        return await self._first(ImportRow, select(imports).filter_by(channel=channel, member=member))

    async def save_import(self, row: ImportRow) -> None:
        """Store an unfinished import, replacing the member's last on that server."""
        old = delete(imports).filter_by(guild=row.guild, member=row.member)
        await self._write(old, insert(imports).values(asdict(row)))

    async def delete_import(self, channel: int, member: int) -> None:
        await self._write(delete(imports).filter_by(channel=channel, member=member))

    async def following(self) -> FollowRow | None:
        """Return the followed fight, if it is on this process's shards."""
        count, mine = self._shards
        row = await self._first(FollowRow, select(followed_fights))
        return row if row and (row.guild >> 22) % count in mine else None

    async def set_following(self, row: FollowRow | None) -> None:
        await self._write(delete(followed_fights), *([insert(followed_fights).values(asdict(row))] if row else []))

    async def _read_encounters(self, query: Executable, **values: object) -> list[tuple[EncounterRow, Sequence[Any]]]:
        """Split each row into its encounter, with its rulebook and unsaved progress, and the other columns."""
        notes = self._writer.unsaved_notes()
        found = [(EncounterRow(*row[:_SPLIT]), row[_SPLIT:]) for row in await self._read(query, **values)]
        if used := {each.rulebook for each, _ in found if each.rulebook}:
            editions = await self.rulebooks.editions(used)
            found = [(each.under(editions.get(each.rulebook or 0)), rest) for each, rest in found]
        return [(each.noted(notes[each.id]) if each.id in notes else each, rest) for each, rest in found]


def _adding(step: StepRow) -> list[Statement]:
    statements = [Statement(queries.ADD_STEP, {name: getattr(step, name) for name in _STEP_COLUMNS})]
    for kind, data in step.new_parts.items():
        part = {"encounter": step.encounter, "kind": kind, "number": step.number, "data": data}
        statements.append(Statement(queries.ADD_PART, part))
    return statements
