"""The store's statements, built once so that SQLAlchemy compiles each once."""

from dataclasses import fields
from typing import Any

from sqlalchemy import ColumnElement, LargeBinary, and_, bindparam, case, delete, func, insert, or_, select, update

from bot.storage.records import EncounterRow, PaceRow
from bot.storage.tables import encounters, imports, parties, servers, steps

ENCOUNTER_COLUMNS = [encounters.c[field.name] for field in fields(EncounterRow) if field.name in encounters.c]

_this_encounter = encounters.c.id == bindparam("which")
_its_steps = steps.c.encounter == bindparam("which")
_this_server = servers.c.guild == bindparam("guild")
_its_parties = parties.c.guild == bindparam("guild")
_this_party = and_(_its_parties, parties.c.key == bindparam("key"))
_this_import = and_(imports.c.channel == bindparam("channel"), imports.c.member == bindparam("member"))

_any_step = steps.alias()
_newest = select(func.max(_any_step.c.number)).where(_any_step.c.encounter == encounters.c.id).correlate(encounters)
_with_newest_step = encounters.join(
    steps, and_(steps.c.encounter == encounters.c.id, steps.c.number == _newest.scalar_subquery())
)


def _raised(name: str) -> ColumnElement[Any]:
    column = encounters.c[name]
    new = bindparam(f"new_{name}", type_=column.type)
    return case((column < new, new), else_=column)


ADD_ENCOUNTER = insert(encounters)
CHANGE_ENCOUNTER = update(encounters).where(_this_encounter)  # sets whichever columns it is given
NOTE_PROGRESS = CHANGE_ENCOUNTER.values(
    {name: _raised(name) for name in ("posted", "message", "drawn")}
    | {"controls": func.coalesce(bindparam("new_controls", type_=LargeBinary), encounters.c.controls)}
)
ENCOUNTER = select(*ENCOUNTER_COLUMNS).where(_this_encounter)
LATEST = (
    select(*ENCOUNTER_COLUMNS, steps)
    .select_from(_with_newest_step)
    .where(encounters.c.channel == bindparam("channel"))
    .order_by(encounters.c.ended, encounters.c.id.desc())
    .limit(1)
)
RECENT = (
    select(*ENCOUNTER_COLUMNS, steps)
    .select_from(_with_newest_step)
    .where(encounters.c.channel == bindparam("channel"), encounters.c.id < bindparam("before"))
    .order_by(encounters.c.id.desc())
    .limit(20)
)
WAITING = (
    select(*ENCOUNTER_COLUMNS, steps.c.number, steps.c.due)
    .select_from(_with_newest_step)
    .where(
        or_(
            encounters.c.posted < steps.c.number,
            encounters.c.drawn < steps.c.number,
            and_(~encounters.c.ended, steps.c.due.is_not(None)),
        )
    )
    .order_by(encounters.c.id)
)
WAITING_HERE = WAITING.where(encounters.c.channel == bindparam("channel"))
OPENED_BY = (
    select(encounters.c.channel)
    .select_from(encounters.join(steps, and_(steps.c.encounter == encounters.c.id, steps.c.number == 1)))
    .where(encounters.c.guild == bindparam("guild"), ~encounters.c.ended, steps.c.actor == bindparam("member"))
    .order_by(encounters.c.id)
)
PACE = select(*(func.coalesce(func.sum(encounters.c[field.name]), 0) for field in fields(PaceRow))).where(
    encounters.c.guild == bindparam("guild"), encounters.c.ended
)

ADD_STEP = insert(steps)
STEP_OF = select(steps.c.number).where(steps.c.interaction == bindparam("interaction"))
STEP = select(steps).where(_its_steps, steps.c.number == bindparam("number"))
STEPS = select(steps).where(_its_steps, steps.c.number > bindparam("after")).order_by(steps.c.number)
STEP_OF_INTERACTION = select(steps.c.number).where(steps.c.interaction == bindparam("interaction"))

ADD_SETTINGS = insert(servers)
DELETE_SETTINGS = delete(servers).where(_this_server)
SETTINGS = select(servers.c.format, servers.c.settings).where(_this_server)

ADD_PARTY = insert(parties)
DELETE_PARTY = delete(parties).where(_this_party)
PARTY = select(parties).where(_this_party)
PARTIES = select(parties).where(_its_parties)

ADD_IMPORT = insert(imports)
DELETE_IMPORT = delete(imports).where(_this_import)
DELETE_IMPORTS = delete(imports).where(imports.c.guild == bindparam("guild"), imports.c.member == bindparam("member"))
IMPORT = select(imports).where(_this_import)
