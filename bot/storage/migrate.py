"""Finding a database's schema version, migrating it, and converting the steps of older formats."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Connection, insert, inspect, select, text

from bot.storage import codec, format1, queries
from bot.storage.errors import StorageError
from bot.storage.records import StepUpdate
from bot.storage.tables import encounters, parties, servers, step_parts, steps
from bot.storage.urls import describe

_PAGE = 200  # steps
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


def require_convertible(connection: Connection) -> None:
    """Read everything that an older format stored. This writes nothing, and uses only columns that every schema has."""
    for _ in _converted_steps(connection):
        pass
    old_parties = select(parties.c.guild, parties.c.format, parties.c.members).where(parties.c.format < codec.FORMAT)
    for guild, format, members in connection.execute(old_parties):
        with _reading(connection, f"a saved party of server {guild}"):
            codec.decode_party(members, format)
    old_settings = select(servers.c.guild, servers.c.format, servers.c.settings)
    for guild, format, settings in connection.execute(old_settings.where(servers.c.format < codec.FORMAT)):
        with _reading(connection, f"the row of settings of server {guild}"):
            codec.decode_settings(settings, format)


def convert_steps(connection: Connection) -> None:
    """Rewrite every old step in the current format, so that no other code meets an old one."""
    for step in _converted_steps(connection):
        connection.execute(queries.CHANGE_STEP, {"which": step.encounter, "step": step.number, **step.columns})
        for kind, data in step.parts.items():
            part = {"encounter": step.encounter, "kind": kind, "number": step.number, "data": data}
            connection.execute(insert(step_parts), part)


def _converted_steps(connection: Connection) -> Iterator[StepUpdate]:
    is_old = steps.c.format < codec.FORMAT
    fights = select(encounters.c.id, encounters.c.guild, encounters.c.channel, encounters.c.rules)
    old_fights = fights.where(encounters.c.id.in_(select(steps.c.encounter).where(is_old)))
    columns = select(steps.c.number, steps.c.format, steps.c.report, steps.c.state).order_by(steps.c.number)
    for encounter, guild, channel, rules in connection.execute(old_fights).all():
        its_steps = columns.where(steps.c.encounter == encounter, is_old).limit(_PAGE)
        previous, names, number = None, set[str](), 0
        while page := connection.execute(its_steps.where(steps.c.number > number)).all():
            for number, format, report, state in page:
                with _reading(connection, f"step {number} of a fight in channel {channel} of server {guild}"):
                    fight = codec.decode_fight(rules, state, format)
                    names.update(each.name for each in (*fight.all_combatants(), *fight.retired))
                    report = codec.decode_old_report(report, format, format1.LineContext(fight, names))
                state, parts = codec.encode_fight(fight, previous)
                values = {"format": codec.FORMAT, "report": codec.encode(report), "state": state}
                yield StepUpdate(encounter, number, values, parts)
                previous = fight


@contextmanager
def _reading(connection: Connection, what: str) -> Iterator[None]:
    try:
        yield
    except (StorageError, LookupError):
        raise StorageError(
            f"The database {describe(connection.engine.url)} cannot be upgraded because {what} is damaged, so it "
            "is unchanged; restore a backup, or erase that server with the version you had, and start again."
        ) from None
