import asyncio
import shutil

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import NullPool
from sqlalchemy.ext.asyncio import create_async_engine

from bot.storage import migrate
from bot.storage.errors import StorageError
from bot.storage.store import Store
from bot.storage.tables import metadata
from tests.support.databases import sql
from tests.support.sample_rows import step

TODAY = migrate.revisions()[-1]


@pytest.fixture
def add_migration(tmp_path, monkeypatch):
    """Make the program one schema version newer."""

    def add(*lines):
        folder = shutil.copytree(migrate.MIGRATIONS, tmp_path / "100% migrations")
        head = f"import sqlalchemy as sa\nfrom alembic import op\nrevision = '9000'\ndown_revision = '{TODAY}'\n"
        (folder / "versions/9000_next.py").write_text(head + "\n    ".join(["def upgrade():", *lines]))
        monkeypatch.setattr(migrate, "MIGRATIONS", folder)

    return add


def test_file_names_give_the_order_that_alembic_follows():
    chain = [script.revision for script in ScriptDirectory(migrate.MIGRATIONS).walk_revisions()]
    assert chain[::-1] == migrate.revisions()


@pytest.mark.usefixtures("store")
async def test_the_migrations_make_exactly_the_tables(database_url):
    async with create_async_engine(database_url, poolclass=NullPool).connect() as connection:
        assert (
            await connection.run_sync(lambda sync: compare_metadata(MigrationContext.configure(sync), metadata)) == []
        )


@pytest.mark.usefixtures("store")
async def test_a_newer_schema_is_refused_by_name(database_url):
    await sql(database_url, "UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(StorageError, match=f"schema 9999, newer than this version's {TODAY}"):
        await Store.open(database_url)


async def test_a_failed_migration_changes_nothing(store, database_url, add_migration):
    add_migration("op.drop_table('parties')", "op.execute('DELETE FROM steps')", "op.execute('nonsense')")
    with pytest.raises(StorageError):
        await Store.open(database_url)
    assert await sql(database_url, "SELECT * FROM alembic_version") == [(TODAY,)]
    assert (await store.steps(1), await store.parties(1)) == ([step()], [])


@pytest.mark.usefixtures("store")
async def test_processes_that_start_together_migrate_once(database_url, add_migration):
    add_migration("op.execute('UPDATE encounters SET posted = posted + 1')")
    for each in await asyncio.gather(*(Store.open(database_url) for _ in range(3))):
        assert (await each.encounter(1)).posted == 1
        await each.close()


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_a_backup_comes_before_a_migration_and_only_then(store, database_url, add_migration, tmp_path):
    await (await Store.open(database_url)).close()
    assert not list(tmp_path.glob("*.schema-*"))
    add_migration("with op.batch_alter_table('encounters', recreate='always') as t: t.drop_column('board')")
    await (await Store.open(database_url)).close()
    assert await store.steps(1) == [step()]
    assert await sql(f"{database_url}.schema-{TODAY}", "SELECT * FROM alembic_version") == [(TODAY,)]
    assert await sql(f"{database_url}.schema-{TODAY}", "SELECT id, board FROM encounters") == [(1, None)]
