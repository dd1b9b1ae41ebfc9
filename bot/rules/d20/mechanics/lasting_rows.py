"""Chart rows that stay on a combatant, including the defense wall, and when they end."""

from collections.abc import Callable, Iterable
from itertools import islice

from bot.rules.d20.model.charts import ROWS, ChartRow, Until
from bot.rules.d20.model.events import WallLeft
from bot.rules.d20.model.state import D20Combatant, D20Context, D20Fight, LastingRow

MIN_WALL_SIZE = 2


def rows_on(combatant: D20Combatant) -> list[ChartRow]:
    """Return the combatant's lasting rows, without duplicates."""
    keys = [effect.key for effect in combatant.lasting_rows]
    return [ROWS[key] for key in dict.fromkeys(keys)] if keys else []


def in_full_cover(combatant: D20Combatant) -> bool:
    return any(row.blocks for row in rows_on(combatant))


def put(fight: D20Fight, combatant: D20Combatant, row: ChartRow, maker: D20Combatant | None = None) -> None:
    by = maker.id if maker else None
    drop(combatant, lambda effect: effect.key in row.replaces or (effect.key, effect.by) == (row.key, by))
    combatant.lasting_rows += (LastingRow(row.key, fight.round, by),)


def drop(combatant: D20Combatant, ends: Callable[[LastingRow], bool]) -> None:
    if combatant.lasting_rows:
        combatant.lasting_rows = tuple(effect for effect in combatant.lasting_rows if not ends(effect))


def expire(combatant: D20Combatant, until: Until) -> None:
    drop(combatant, lambda effect: ROWS[effect.key].until is until)


def braced_rows(fight: D20Fight, combatant: D20Combatant) -> list[ChartRow]:
    """Return the brace rows that the combatant prepared last round."""
    rows = (ROWS[effect.key] for effect in combatant.lasting_rows if effect.round < fight.round)
    return [row for row in rows if row.until is Until.NEXT_ROUND_ENDS]


def round_opens(fight: D20Fight, combatant: D20Combatant) -> None:
    drop(combatant, lambda effect: ROWS[effect.key].until is Until.NEXT_ROUND_ENDS and effect.round < fight.round - 1)


def source_ids(fight: D20Fight) -> set[int | None]:
    """Return the ids of the combatants who caused a lasting row on another."""
    return {effect.by for combatant in fight.roster.values() for effect in combatant.lasting_rows}


def release(fight: D20Fight, maker: D20Combatant, made_before: int) -> None:
    """End the rows that this combatant put on others before the given round."""
    for other in [c for c in fight.roster.values() for effect in c.lasting_rows if effect.by == maker.id]:
        drop(other, lambda effect: effect.by == maker.id and effect.round < made_before)


def wall_of(fight: D20Fight, combatant: D20Combatant) -> list[D20Combatant]:
    return [other for other in fight.roster.values() if other.wall == combatant.wall] if combatant.wall else []


def is_in_wall(fight: D20Fight, combatant: D20Combatant) -> bool:
    standing = (c for c in fight.roster.values() if c.wall == combatant.wall and c.up) if combatant.wall else ()
    return len(list(islice(standing, MIN_WALL_SIZE))) == MIN_WALL_SIZE


def form_wall(fight: D20Fight, members: Iterable[D20Combatant]) -> None:
    """Put the members in one wall, merging any walls that they are already in."""
    number = max(other.wall or 0 for other in fight.roster.values()) + 1
    for member in members:
        for mate in wall_of(fight, member) or [member]:
            mate.wall = number


def leave_wall(ctx: D20Context, combatant: D20Combatant) -> None:
    if combatant.wall is None:
        return
    mates = [mate for mate in wall_of(ctx.fight, combatant) if mate is not combatant]
    broken = len(mates) < MIN_WALL_SIZE
    for leaver in [combatant, *mates] if broken else [combatant]:
        leaver.wall = None
    ctx.emit(WallLeft(combatant.id, broken))
