"""Find a database's schema version and bring it up to date."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

from bot.storage.errors import StorageError
from bot.storage.urls import describe

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the folder inside the package; a checkout has it beside the package.
MIGRATIONS = _PACKAGE / "migrations" if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parent / "migrations"


def revisions() -> list[str]:
    """Return every schema version, oldest first, from the migrations' file names."""
    return sorted(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def stored_revision(connection: Connection) -> str | None:
    """Return the database's schema version, or None if it is new. Raises StorageError for an unknown version."""
    if not inspect(connection).has_table("alembic_version"):
        return None
    found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found is not None and found not in revisions():
        raise StorageError(
            f"The database {describe(connection.engine.url)} has schema {found}, newer than this version's "
            f"{revisions()[-1]}; upgrade Preroll, or restore an older backup."
        )
    return found


def is_current(revision: str | None) -> bool:
    """Return whether there is nothing to migrate."""
    return revision == revisions()[-1]


def upgrade(connection: Connection) -> None:
    """Run the missing migrations in the caller's transaction."""
    # Most starts have nothing to migrate, and need not keep Alembic in memory.
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
