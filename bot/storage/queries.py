"""The store's statements, built once so that SQLAlchemy compiles each once."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Integer,
    LargeBinary,
    Select,
    and_,
    bindparam,
    case,
    delete,
    func,
    insert,
    or_,
    select,
    update,
)

from bot.storage.records import PART_KINDS, EncounterRow, PaceRow, Part, StepRow
from bot.storage.tables import encounters, imports, parties, servers, step_parts, steps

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


def _with_parts(query: Select[Any], first: ColumnElement[int] | None = None) -> Select[Any]:
    """Add the number and the data of each part that a step uses.

    For a range of steps that begins at `first`, the data is NULL where it would repeat the previous row's.
    """
    for kind in PART_KINDS:
        part, earlier = step_parts.alias(), step_parts.alias()
        usable = earlier.c.encounter == steps.c.encounter, earlier.c.kind == kind, earlier.c.number <= steps.c.number
        latest = select(func.max(earlier.c.number)).where(*usable).correlate(steps).scalar_subquery()
        used = and_(part.c.encounter == steps.c.encounter, part.c.kind == kind, part.c.number == latest)
        data: ColumnElement[bytes] = part.c.data
        if first is not None:
            data = case((or_(part.c.number == steps.c.number, steps.c.number == first), data))
        query = query.outerjoin_from(steps, part, used).add_columns(part.c.number, data)
    return query


def step_rows(rows: Iterable[Sequence[Any]]) -> list[StepRow]:
    """Build the steps from the rows of a query that has their parts."""

    def part(number: int | None, data: bytes | None, previous: Part | None) -> Part | None:
        return previous if number is None or data is None else Part(number, data)

    found, header, opening = list[StepRow](), None, None
    for row in rows:
        header, opening = part(row[-4], row[-3], header), part(row[-2], row[-1], opening)
        values: list[Any] = [*row[:-4], header, opening]
        found.append(StepRow(*values))
    return found


ADD_ENCOUNTER = insert(encounters)
CHANGE_ENCOUNTER = update(encounters).where(_this_encounter)  # sets whichever columns it is given
NOTE_PROGRESS = CHANGE_ENCOUNTER.values(
    {name: _raised(name) for name in ("posted", "message", "drawn")}
    | {"controls": func.coalesce(bindparam("new_controls", type_=LargeBinary), encounters.c.controls)}
)
ENCOUNTER = select(*ENCOUNTER_COLUMNS).where(_this_encounter)
LATEST = _with_parts(
    select(*ENCOUNTER_COLUMNS, steps)
    .select_from(_with_newest_step)
    .where(encounters.c.channel == bindparam("channel"))
    .order_by(encounters.c.ended, encounters.c.id.desc())
    .limit(1)
)
RECENT = _with_parts(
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
ADD_PART = insert(step_parts)
CHANGE_STEP = update(steps).where(_its_steps, steps.c.number == bindparam("step"))  # sets whichever columns it is given
CHANGE_PART = update(step_parts).where(
    step_parts.c.encounter == bindparam("which"),
    step_parts.c.kind == bindparam("part"),
    step_parts.c.number == bindparam("step"),
)
STEP = select(steps).where(_its_steps, steps.c.number == bindparam("number"))
STEP_WITH_PARTS = _with_parts(STEP)
_after = bindparam("after", type_=Integer)
STEPS = _with_parts(select(steps).where(_its_steps, steps.c.number > _after).order_by(steps.c.number), _after + 1)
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
