"""Whole-database tasks: erasing one server's data, and copying SQLite into an empty PostgreSQL database."""

import asyncio
import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, Connection, RowMapping, Table, delete, insert, select

from bot.storage.driver_errors import translate_errors
from bot.storage.errors import StorageError
from bot.storage.postgres import connected
from bot.storage.sqlite import connect
from bot.storage.tables import encounters, metadata
from bot.storage.urls import describe, sqlite_file


@dataclass(frozen=True, slots=True)
class ErasedServer:
    """How much was deleted."""

    encounters: int = 0
    parties: int = 0
    rows: int = 0  # of all tables


async def erase_server(url: URL, guild: int) -> ErasedServer:
    """Delete a server's rows in one transaction. A SQLite file is then rewritten, to leave no trace."""
    if file := sqlite_file(url):
        with translate_errors(url):
            return await asyncio.to_thread(_erase_sqlite, file, guild)
    async with connected(url) as connection:
        erased = await connection.run_sync(_delete, guild)
        await connection.commit()
        # VACUUM FULL would stop every other server's fights, so the space is only marked for reuse.
        await connection.execution_options(isolation_level="AUTOCOMMIT")
        await connection.exec_driver_sql(f"VACUUM {', '.join(metadata.tables)}")
    return erased


def _delete(connection: Connection, guild: int) -> ErasedServer:
    its_encounters = select(encounters.c.id).where(encounters.c.guild == guild)
    connection.execute(its_encounters.with_for_update())  # a running bot must not slip a step in between
    deleted = {}
    for table in reversed(metadata.sorted_tables):  # each before those that it refers to
        its_rows = table.c.guild == guild if "guild" in table.c else table.c.encounter.in_(its_encounters)
        deleted[table.name] = connection.execute(delete(table).where(its_rows)).rowcount
    return ErasedServer(deleted["encounters"], deleted["parties"], sum(deleted.values()))


def _erase_sqlite(file: Path, guild: int) -> ErasedServer:
    with connect(file) as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        erased = _delete(connection, guild)
        connection.commit()
        connection.exec_driver_sql("VACUUM")
        if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
            raise StorageError(f"The data is deleted, but traces stay while a program reads {file}; run this again.")
    return erased


_CHUNK = 500


async def move(source: Path, target: URL) -> Counter[str]:
    """Copy every row, verify it, and then commit. Both must be migrated. Return the number of rows in each table."""
    async with connected(target) as connection, connection.begin():
        return await connection.run_sync(_copy, source)


def _copy(target: Connection, source: Path) -> Counter[str]:
    name = describe(target.engine.url)
    if any(target.execute(select(table).limit(1)).first() for table in metadata.sorted_tables):
        raise StorageError(f"The database {name} already holds Preroll data; move into an empty one.")
    rows: Counter[str] = Counter()
    for table in metadata.sorted_tables:
        expected = 0
        for chunk in _read_file(source, table):
            target.execute(insert(table), [dict(row) for row in chunk])
            rows[table.name] += len(chunk)
            expected += _checksum(chunk)
        if sum(map(_checksum, _read(target, table))) != expected:
            raise StorageError(f"The {table.name} in {name} differed from the originals, so nothing was moved.")
    return rows


def _read_file(source: Path, table: Table) -> Iterator[Sequence[RowMapping]]:
    with translate_errors(URL.create("sqlite", database=str(source))), connect(source) as connection:
        yield from _read(connection, table)


def _read(connection: Connection, table: Table) -> Iterator[Sequence[RowMapping]]:
    return connection.execute(select(table).execution_options(yield_per=_CHUNK)).mappings().partitions()


def _checksum(rows: Sequence[RowMapping]) -> int:
    """Sum the rows' hashes, so that their order does not matter."""
    return sum(int.from_bytes(hashlib.sha256(repr(tuple(row.values())).encode()).digest()) for row in rows)
