"""The chart rows that last on a combatant, the defense wall among them, and when each ends."""

from collections.abc import Callable, Iterable
from itertools import islice

from bot.rules.core.play import Play
from bot.rules.d20.charts import ROWS, Row, Until
from bot.rules.d20.events import WallLeft
from bot.rules.d20.state import Creature, D20Fight, Effect

LEAST_IN_WALL = 2


def rows_on(creature: Creature) -> list[Row]:
    """Each once, however many have caused it."""
    return [ROWS[key] for key in dict.fromkeys(effect.key for effect in creature.effects)] if creature.effects else []


def in_full_cover(creature: Creature) -> bool:
    return any(row.blocks for row in rows_on(creature))


def put(fight: D20Fight, bearer: Creature, row: Row, maker: Creature | None = None) -> None:
    by = maker.id if maker else None
    drop(bearer, lambda effect: effect.key in row.replaces or (effect.key, effect.by) == (row.key, by))
    bearer.effects += (Effect(row.key, fight.round, by),)


def drop(bearer: Creature, ends: Callable[[Effect], bool]) -> None:
    if bearer.effects:
        bearer.effects = tuple(effect for effect in bearer.effects if not ends(effect))


def lapse(bearer: Creature, until: Until) -> None:
    drop(bearer, lambda effect: ROWS[effect.key].until is until)


def primed(fight: D20Fight, creature: Creature) -> list[Row]:
    """What it braced for last round."""
    rows = (ROWS[effect.key] for effect in creature.effects if effect.round < fight.round)
    return [row for row in rows if row.until is Until.NEXT_ROUND_ENDS]


def round_opens(fight: D20Fight, creature: Creature) -> None:
    drop(creature, lambda effect: ROWS[effect.key].until is Until.NEXT_ROUND_ENDS and effect.round < fight.round - 1)


def makers(fight: D20Fight) -> set[int | None]:
    """Who has caused something that lasts on another."""
    return {effect.by for creature in fight.roster.values() if creature.effects for effect in creature.effects}


def release(fight: D20Fight, maker: Creature, made_before: int) -> None:
    """End what lasts on others until the maker's turn ends."""
    who = maker.id
    for other in [c for c in fight.roster.values() if c.effects for effect in c.effects if effect.by == who]:
        drop(other, lambda effect: effect.by == who and effect.round < made_before)


def wall_of(fight: D20Fight, creature: Creature) -> list[Creature]:
    return [other for other in fight.roster.values() if other.wall == creature.wall] if creature.wall else []


def walled(fight: D20Fight, creature: Creature) -> bool:
    standing = (c for c in fight.roster.values() if c.wall == creature.wall and c.up) if creature.wall else ()
    return len(list(islice(standing, LEAST_IN_WALL))) == LEAST_IN_WALL


def form_wall(fight: D20Fight, members: Iterable[Creature]) -> None:
    """Whoever stands in a wall already brings that wall along."""
    number = max(other.wall or 0 for other in fight.roster.values()) + 1
    for member in members:
        for mate in wall_of(fight, member) or [member]:
            mate.wall = number


def leave_wall(play: Play[D20Fight], creature: Creature) -> None:
    if creature.wall is None:
        return
    mates = [mate for mate in wall_of(play.fight, creature) if mate is not creature]
    broken = len(mates) < LEAST_IN_WALL
    for leaver in [creature, *mates] if broken else [creature]:
        leaver.wall = None
    play.tell(WallLeft(creature.id, broken))
