"""Remove everything that is stored about one server."""

import asyncio
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, Connection, delete, select

from bot.storage.driver_errors import translate_errors
from bot.storage.errors import StorageError
from bot.storage.postgres import engine_for
from bot.storage.sqlite import connect
from bot.storage.tables import (
    characters,
    drafts,
    emotes,
    encounters,
    imports,
    metadata,
    parties,
    rulebook_drafts,
    rulebooks,
    servers,
    step_parts,
    steps,
)
from bot.storage.urls import sqlite_file


@dataclass(frozen=True, slots=True)
class ErasedServer:
    """The number of deleted rows of each kind."""

    encounters: int = 0
    parties: int = 0
    settings: int = 0
    imports: int = 0
    rulebooks: int = 0
    rulebook_drafts: int = 0
    characters: int = 0


async def erase_server(url: URL, guild: int) -> ErasedServer:
    """Delete a server's rows in one transaction. A SQLite file is then rewritten, to leave no trace."""
    file = sqlite_file(url)
    with translate_errors(url):
        return await (asyncio.to_thread(_erase_sqlite, file, guild) if file else _erase_postgres(url, guild))


def _delete(connection: Connection, guild: int) -> ErasedServer:
    its_encounters = select(encounters.c.id).where(encounters.c.guild == guild)
    connection.execute(its_encounters.with_for_update())  # a running bot must not slip a step in between
    for table in (steps, step_parts, emotes):
        connection.execute(delete(table).where(table.c.encounter.in_(its_encounters)))
    connection.execute(delete(drafts).where(drafts.c.guild == guild))
    tables = (encounters, parties, servers, imports, rulebooks, rulebook_drafts, characters)
    return ErasedServer(*(connection.execute(delete(table).where(table.c.guild == guild)).rowcount for table in tables))


def _erase_sqlite(file: Path, guild: int) -> ErasedServer:
    with connect(file) as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        erased = _delete(connection, guild)
        connection.commit()
        connection.exec_driver_sql("VACUUM")
        if connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar():
            raise StorageError(f"The data is deleted, but traces stay while a program reads {file}; run this again.")
    return erased


async def _erase_postgres(url: URL, guild: int) -> ErasedServer:
    engine = engine_for(url)
    try:
        async with engine.begin() as connection:
            erased = await connection.run_sync(_delete, guild)
        # VACUUM FULL would stop every other server's fights, so the space is only marked for reuse.
        async with engine.execution_options(isolation_level="AUTOCOMMIT").connect() as connection:
            await connection.exec_driver_sql(f"VACUUM {', '.join(metadata.tables)}")
    finally:
        await engine.dispose()
    return erased
