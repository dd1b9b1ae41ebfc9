"""Making sure, before a database is changed, that all it holds will open afterwards."""

from collections.abc import Callable, Iterator
from functools import partial

from sqlalchemy import Connection, select

from bot.storage import snapshot
from bot.storage.errors import StorageError
from bot.storage.tables import encounters, parties, servers, steps
from bot.storage.urls import describe

_CHUNK = 200


def require_convertible(connection: Connection) -> None:
    """Read everything that an older format stored. This writes nothing."""
    for what, read in _old_data(connection):
        try:
            read()
        except (StorageError, LookupError):
            raise StorageError(
                f"The database {describe(connection.engine.url)} cannot be upgraded because {what} is damaged, so it "
                "is unchanged; restore a backup, or erase that server with the version you had, and start again."
            ) from None


def _old_data(connection: Connection) -> Iterator[tuple[str, Callable[[], object]]]:
    """What each thing is, and how to read it. Only columns that every schema has are named."""
    where = (encounters.c.guild, encounters.c.channel, encounters.c.rules, steps.c.number)
    old_steps = select(*where, steps.c.format, steps.c.report, steps.c.state).select_from(steps.join(encounters))
    with connection.execute(
        old_steps.where(steps.c.format < snapshot.FORMAT).execution_options(yield_per=_CHUNK)
    ) as rows:
        for guild, channel, rules, number, format, report, state in rows:
            what = f"step {number} of a fight in channel {channel} of server {guild}"
            yield what, partial(snapshot.decode_report, report, format)
            yield what, partial(snapshot.decode_fight, rules, state, format)
    old_parties = select(parties.c.guild, parties.c.format, parties.c.members).where(parties.c.format < snapshot.FORMAT)
    for guild, format, members in connection.execute(old_parties):
        yield f"a saved party of server {guild}", partial(snapshot.decode_party, members, format)
    old_settings = select(servers.c.guild, servers.c.format, servers.c.settings)
    for guild, format, settings in connection.execute(old_settings.where(servers.c.format < snapshot.FORMAT)):
        yield f"the row of settings of server {guild}", partial(snapshot.decode_settings, settings, format)
