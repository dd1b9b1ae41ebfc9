"""The SQLite backend: readers use aiosqlite, and one writing connection has its own thread.

A whole batch needs one switch to that thread. With aiosqlite, each statement would need three.
"""

import asyncio
import logging
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import groupby
from operator import attrgetter, itemgetter
from pathlib import Path
from typing import Any, cast

from sqlalchemy import URL, ClauseElement, Connection, NullPool, create_engine, event
from sqlalchemy.dialects.sqlite import dialect
from sqlalchemy.ext.asyncio import create_async_engine

from bot.storage import migrate, queries
from bot.storage.backup import OpenFiles, RescueResult, copy_database
from bot.storage.batch import LOCK_PATIENCE, Batch, Refusals, Statement, apply
from bot.storage.driver_errors import error_code, translate_errors
from bot.storage.errors import StorageError, Unavailable, Uncertain
from bot.storage.lease import current_lease
from bot.storage.urls import SQLITE

log = logging.getLogger(__name__)

_PRAGMAS = (
    # A step is about 2 KB. On the default 4 KB pages, one just over half a page would waste the rest.
    "page_size = 1024",
    "journal_mode = WAL",
    "synchronous = FULL",
    "foreign_keys = ON",
    "secure_delete = ON",
    "wal_autocheckpoint = 400",
    "journal_size_limit = 500000",
)
_MAX_QUICK_VACUUM = 4_000_000  # bytes; a larger file would keep every fight waiting


def _compiled(statement: ClauseElement) -> tuple[str, Callable[[Mapping[str, object]], Any]]:
    """Return the SQL, and a function that orders its values. sqlite3 would release the GIL for each named one."""
    compiled: Any = statement.compile(dialect=dialect(paramstyle="qmark"))
    return str(compiled), itemgetter(*compiled.positiontup)


_SQL: dict[object, Any] = {
    each: _compiled(each) for each in (queries.ADD_STEP, queries.ADD_PART, queries.NOTE_PROGRESS)
}


def connect(file: Path, pragmas: Sequence[str] = _PRAGMAS) -> Connection:
    """Open a connection for writing. The caller must execute BEGIN IMMEDIATE itself."""
    engine = create_engine(
        URL.create("sqlite", database=str(file)),
        poolclass=NullPool,
        hide_parameters=True,
        connect_args={"isolation_level": None, "timeout": LOCK_PATIENCE, "check_same_thread": False},
    )
    connection = engine.connect()
    try:
        for pragma in pragmas:
            _driver(connection).execute(f"PRAGMA {pragma}")
    except sqlite3.Error:
        connection.close()
        raise
    return connection


def _driver(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.dbapi_connection)


def _store_steps(driver: sqlite3.Connection, batch: Batch, syncing: Callable[[], object]) -> bool:
    """Store a batch of only steps and notes directly, as SQLAlchemy is slower than SQLite. Return False otherwise."""
    changes = [*batch.changes, *(Statement(queries.NOTE_PROGRESS, values) for values in batch.noted)]
    if any(change.statement not in _SQL for change in changes):
        return False
    driver.execute("BEGIN IMMEDIATE")
    try:
        for statement, alike in groupby(changes, attrgetter("statement")):
            sql, ordered = _SQL[statement]
            driver.executemany(sql, [ordered(change.values) for change in alike])
    except (sqlite3.IntegrityError, OverflowError):  # `apply` finds which write failed
        driver.rollback()
        return False
    syncing()
    driver.commit()
    return True


class Sqlite:
    """The SQLite backend."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._url = URL.create(SQLITE, database=str(file))
        self._thread = ThreadPoolExecutor(1, "database writer")
        self._connection: Connection | None = None
        self._files: OpenFiles | None = None
        self._pragmas: dict[str, object] = {}
        self._gone = False  # the file was removed or replaced, so writes are refused
        self._outcome: RescueResult | None = None
        self._missing_message = f"The database {file} was removed or replaced while the bot ran."
        self._logged: set[str] = set()
        self._lease = current_lease(self._url)
        self.readers = create_async_engine(
            self._url,
            hide_parameters=True,
            pool_size=2,
            max_overflow=0,
            pool_reset_on_return=None,
            isolation_level="AUTOCOMMIT",
            skip_autocommit_rollback=True,
            connect_args={"timeout": LOCK_PATIENCE},
        )
        event.listen(self.readers.sync_engine, "do_connect", self._admit_reader)

    async def migrate(self) -> None:
        """Bring the schema up to date, after backing up an existing database."""
        with translate_errors(self._url):
            await asyncio.get_running_loop().run_in_executor(self._thread, self._open)
        if self._lease:
            self._lease.checks.add(self._check)

    async def commit(self, batch: Batch) -> Refusals:
        """Store a batch with at most one disk sync."""
        loop = asyncio.get_running_loop()
        # Run the waiting work during the disk sync; earlier, it would compete with the writing thread for the GIL.
        meanwhile = batch.writes[0].meanwhile if len(batch.writes) == 1 else None
        syncing = partial(loop.call_soon_threadsafe, meanwhile) if meanwhile else lambda: None
        try:
            with translate_errors(self._url):
                return await loop.run_in_executor(self._thread, self._commit, batch, syncing)
        finally:
            self._report()

    async def wipe(self, at_leisure: bool) -> None:
        """Remove remnants of deleted text from the write-ahead log and, by VACUUM, from the file's pages."""
        with translate_errors(self._url):
            await asyncio.get_running_loop().run_in_executor(self._thread, self._wipe, at_leisure)

    async def close(self) -> None:
        """Close the connections, the writer last so that it checkpoints the write-ahead log."""
        if self._lease:
            self._lease.checks.discard(self._check)
        await self.readers.dispose()
        await self._check()
        connection, self._connection, self._files = self._connection, None, None
        if connection:
            await asyncio.get_running_loop().run_in_executor(self._thread, connection.close)
        self._thread.shutdown(wait=False)
        if connection and self._gone and not self._outcome:
            message = f"The database {self._file} has gone and could not be saved; restore a backup."
            self._outcome = RescueResult(message)
            self._report()

    async def _check(self) -> None:
        if self._files:
            await asyncio.get_running_loop().run_in_executor(self._thread, self._verify_files)
            self._report()

    def _verify_files(self) -> bool:
        """Return whether all committed data is at the path, after rescuing it if the file has gone."""
        if self._files and not self._outcome and (self._gone or not self._files.intact()):
            self._gone = True
            try:
                self._outcome = self._files.rescue()
            except (OSError, sqlite3.Error) as error:
                cause = getattr(error, "strerror", None) or error_code(error)
                self._log_once(
                    f"The database {self._file} has gone and cannot be written back ({cause}); "
                    "make its folder writable and free some space before you stop the bot, which holds the only copy."
                )
        return self._outcome.in_place if self._outcome else not self._gone

    def _report(self) -> None:
        if self._outcome and self._lease:
            self._lease.end(StorageError(self._outcome.message))
        elif self._outcome:
            self._log_once(self._outcome.message)

    def _log_once(self, message: str) -> None:
        if message not in self._logged:
            self._logged.add(message)
            log.error("%s", message)

    def _admit_reader(self, *_: object) -> None:
        """Refuse to connect if the file has gone: that would create an empty one, or mix another file with this log."""
        if self._gone or (self._files and not self._files.in_place()):
            raise Unavailable(self._missing_message)

    def _open(self) -> None:
        self._migrate()
        self._connection = connect(self._file)  # now, as only an open connection can save a file that is deleted
        self._files = OpenFiles(self._file, _driver(self._connection))

    def _migrate(self) -> None:
        with connect(self._file, pragmas=()) as connection:  # even the pragmas may write to the file
            if (revision := migrate.stored_revision(connection)) and not migrate.is_current(revision):
                migrate.require_convertible(connection)
        with connect(self._file) as connection:
            # Altering a SQLite table means dropping it and making it again, which foreign keys would forbid.
            connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            revision = migrate.stored_revision(connection)
            if migrate.is_current(revision):
                # A read-only file should fail now, not at the first step. This is rolled back.
                connection.exec_driver_sql("DELETE FROM alembic_version")
                return
            if revision:
                backup = self._file.with_name(f"{self._file.name}.schema-{revision}")
                copy_database(self._file, backup, overwrite=True)
                log.info("Saved a backup as %s before migrating.", backup)
            migrate.upgrade(connection)
            if connection.exec_driver_sql("PRAGMA foreign_key_check").first():
                raise StorageError(
                    f"Migrating {self._file} would leave steps without an encounter, so it is unchanged."
                )
            connection.commit()

    def _commit(self, batch: Batch, syncing: Callable[[], object]) -> Refusals:
        if self._gone or not (connection := self._connection):
            raise Unavailable(self._missing_message)
        driver = _driver(connection)
        try:
            self._set("synchronous", "FULL" if batch.durable else "NORMAL")
            self._set("busy_timeout", batch.patience_ms)
            refusals: Refusals = [None] * len(batch.writes)
            if not _store_steps(driver, batch, syncing):
                refusals = apply(connection, batch, partial(driver.execute, "BEGIN IMMEDIATE"))
                connection.commit()
        except Exception as error:
            connection.rollback()
            driver.rollback()  # SQLAlchemy takes a failed COMMIT to have ended the transaction; SQLite may not
            self._verify_files()
            if error_code(error) == "SQLITE_IOERR_FSYNC":
                raise Uncertain(f"The disk failed while saving to {self._file}; check that it is healthy.") from None
            raise
        if not self._verify_files():
            raise Uncertain(self._missing_message)
        self._set("synchronous", "FULL")  # now, while no step waits
        return refusals

    def _wipe(self, at_leisure: bool) -> None:
        if not (self._connection and self._verify_files()):
            raise Unavailable(self._missing_message)
        driver = _driver(self._connection)
        self._set("busy_timeout", round(LOCK_PATIENCE * (1000 if at_leisure else 250)))
        if at_leisure or self._file.stat().st_size < _MAX_QUICK_VACUUM:
            driver.execute("VACUUM")
        if driver.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            log.warning("Erased data stays in the log of %s for now, since another program is reading it.", self._file)

    def _set(self, pragma: str, value: object) -> None:
        if self._connection and self._pragmas.get(pragma) != value:
            _driver(self._connection).execute(f"PRAGMA {pragma} = {value}")
            self._pragmas[pragma] = value
