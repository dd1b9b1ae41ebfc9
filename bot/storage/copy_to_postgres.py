"""Copy a SQLite database into an empty PostgreSQL one."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from sqlalchemy import URL, Connection, RowMapping, Table, insert, select

from bot.storage.driver_errors import translate_errors
from bot.storage.errors import StorageError
from bot.storage.postgres import engine_for
from bot.storage.sqlite import connect
from bot.storage.tables import metadata
from bot.storage.urls import describe

_CHUNK = 500


async def move(source: Path, target: URL) -> Counter[str]:
    """Copy every row, verify it, and then commit. Both must be migrated. Return the number of rows in each table."""
    engine = engine_for(target)
    try:
        with translate_errors(target):
            async with engine.begin() as connection:
                return await connection.run_sync(_copy, source)
    finally:
        await engine.dispose()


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
