"""The statements on encounters and steps. They are built once, because building one takes longer than running it."""

from collections.abc import Iterable, Sequence
from dataclasses import fields
from typing import Any

from sqlalchemy import ColumnElement, Integer, LargeBinary, Select, and_, bindparam, case, func, insert, select, update

from bot.storage.records import PART_KINDS, EncounterRow, StepPart, StepRow
from bot.storage.tables import encounters, step_parts, steps

ENCOUNTER_COLUMNS = [encounters.c[field.name] for field in fields(EncounterRow) if field.name in encounters.c]

_this_encounter = encounters.c.id == bindparam("which")
_its_steps = steps.c.encounter == bindparam("which")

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
            data = case(((part.c.number == steps.c.number) | (steps.c.number == first), data))
        query = query.outerjoin_from(steps, part, used).add_columns(part.c.number, data)
    return query


def step_rows(rows: Iterable[Sequence[Any]]) -> list[StepRow]:
    """Build the steps from the rows of a query that has their parts."""

    def part(number: int | None, data: bytes | None, previous: StepPart | None) -> StepPart | None:
        return previous if number is None or data is None else StepPart(number, data)

    found, header, opening = list[StepRow](), None, None
    for row in rows:
        header, opening = part(row[-4], row[-3], header), part(row[-2], row[-1], opening)
        values: list[Any] = [*row[:-4], header, opening]
        found.append(StepRow(*values))
    return found


CHANGE_ENCOUNTER = update(encounters).where(_this_encounter)  # sets whichever columns it is given
NOTE_PROGRESS = CHANGE_ENCOUNTER.values(
    {name: _raised(name) for name in ("posted", "message", "drawn")}
    | {"controls": func.coalesce(bindparam("new_controls", type_=LargeBinary), encounters.c.controls)}
)
ENCOUNTER = select(*ENCOUNTER_COLUMNS).where(_this_encounter)
_in_channel = encounters.c.channel == bindparam("channel")
_fights = select(*ENCOUNTER_COLUMNS, steps).select_from(_with_newest_step).where(_in_channel)
LATEST = _with_parts(_fights.order_by(encounters.c.ended, encounters.c.id.desc()).limit(1))
RECENT = _with_parts(_fights.where(encounters.c.id < bindparam("before")).order_by(encounters.c.id.desc()).limit(20))
_unshown = (encounters.c.posted < steps.c.number) | (encounters.c.drawn < steps.c.number)
WAITING = (
    select(*ENCOUNTER_COLUMNS, steps.c.number, steps.c.due)
    .select_from(_with_newest_step)
    .where(_unshown | (~encounters.c.ended & steps.c.due.is_not(None)))
    .order_by(encounters.c.id)
)
WAITING_HERE = WAITING.where(_in_channel)

ADD_STEP = insert(steps)
ADD_PART = insert(step_parts)
CHANGE_STEP = update(steps).where(_its_steps, steps.c.number == bindparam("step"))  # sets whichever columns it is given
STEP = select(steps).where(_its_steps, steps.c.number == bindparam("number"))
STEP_WITH_PARTS = _with_parts(STEP)
_after = bindparam("after", type_=Integer)
STEPS = _with_parts(select(steps).where(_its_steps, steps.c.number > _after).order_by(steps.c.number), _after + 1)
STEP_OF_INTERACTION = select(steps.c.number).where(steps.c.interaction == bindparam("interaction"))
