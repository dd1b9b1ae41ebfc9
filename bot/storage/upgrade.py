"""Converting the steps of older formats during an upgrade, and checking beforehand that this will succeed."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, insert, select

from bot.storage import format1, queries, snapshot
from bot.storage.errors import StorageError
from bot.storage.records import StepUpdate
from bot.storage.tables import encounters, parties, servers, step_parts, steps
from bot.storage.urls import describe

_PAGE = 200  # steps


def require_convertible(connection: Connection) -> None:
    """Read everything that an older format stored. This writes nothing, and uses only columns that every schema has."""
    for _ in _converted_steps(connection):
        pass
    old_parties = select(parties.c.guild, parties.c.format, parties.c.members).where(parties.c.format < snapshot.FORMAT)
    for guild, format, members in connection.execute(old_parties):
        with _reading(connection, f"a saved party of server {guild}"):
            snapshot.decode_party(members, format)
    old_settings = select(servers.c.guild, servers.c.format, servers.c.settings)
    for guild, format, settings in connection.execute(old_settings.where(servers.c.format < snapshot.FORMAT)):
        with _reading(connection, f"the row of settings of server {guild}"):
            snapshot.decode_settings(settings, format)


def convert_steps(connection: Connection) -> None:
    """Rewrite every old step in the current format, so that no other code meets an old one."""
    for step in _converted_steps(connection):
        connection.execute(queries.CHANGE_STEP, {"which": step.encounter, "step": step.number, **step.columns})
        for kind, data in step.parts.items():
            part = {"encounter": step.encounter, "kind": kind, "number": step.number, "data": data}
            connection.execute(insert(step_parts), part)


def _converted_steps(connection: Connection) -> Iterator[StepUpdate]:
    is_old = steps.c.format < snapshot.FORMAT
    fights = select(encounters.c.id, encounters.c.guild, encounters.c.channel, encounters.c.rules)
    old_fights = fights.where(encounters.c.id.in_(select(steps.c.encounter).where(is_old)))
    columns = select(steps.c.number, steps.c.format, steps.c.report, steps.c.state).order_by(steps.c.number)
    for encounter, guild, channel, rules in connection.execute(old_fights).all():
        its_steps = columns.where(steps.c.encounter == encounter, is_old).limit(_PAGE)
        previous, names, number = None, set[str](), 0
        while page := connection.execute(its_steps.where(steps.c.number > number)).all():
            for number, format, report, state in page:
                with _reading(connection, f"step {number} of a fight in channel {channel} of server {guild}"):
                    fight = snapshot.decode_fight(rules, state, format)
                    names.update(each.name for each in (*fight.all_combatants(), *fight.retired))
                    report = snapshot.decode_old_report(report, format, format1.LineContext(fight, names))
                state, parts = snapshot.encode_fight(fight, previous)
                values = {"format": snapshot.FORMAT, "report": snapshot.encode(report), "state": state}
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
