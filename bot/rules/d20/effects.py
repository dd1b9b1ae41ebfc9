"""What lasts on a combatant: chart rows, the defense wall and conditions, and when each ends."""

from collections.abc import Callable, Iterable

from bot.rules.d20.charts import ROWS, WALL
from bot.rules.d20.model import Condition, Creature, D20Fight, Effect
from bot.rules.d20.row import Row, Until
from bot.rules.play import Play

LEAST_IN_WALL = 2


def rows_on(creature: Creature) -> list[Row]:
    """Each once, however many have caused it."""
    return [ROWS[key] for key in dict.fromkeys(effect.key for effect in creature.effects)]


def put(fight: D20Fight, bearer: Creature, row: Row, maker: Creature | None = None) -> None:
    by = maker.id if maker else None
    drop(bearer, lambda effect: effect.key in row.replaces or (effect.key, effect.by) == (row.key, by))
    bearer.effects.append(Effect(row.key, fight.round, by))


def drop(bearer: Creature, ends: Callable[[Effect], bool]) -> None:
    if bearer.effects:
        bearer.effects = [effect for effect in bearer.effects if not ends(effect)]


def lapse(bearer: Creature, until: Until) -> None:
    drop(bearer, lambda effect: ROWS[effect.key].until is until)


def primed(fight: D20Fight, creature: Creature) -> list[Row]:
    """What it braced for last round."""
    rows = (ROWS[effect.key] for effect in creature.effects if effect.round < fight.round)
    return [row for row in rows if row.until is Until.NEXT_ROUND_ENDS]


def wall_of(fight: D20Fight, creature: Creature) -> list[Creature]:
    return [other for other in fight.roster.values() if other.wall == creature.wall] if creature.wall else []


def walled(fight: D20Fight, creature: Creature) -> bool:
    return sum(member.up for member in wall_of(fight, creature)) >= LEAST_IN_WALL


def form_wall(fight: D20Fight, members: Iterable[Creature]) -> None:
    """Whoever stands in a wall already brings that wall along."""
    number = max(other.wall or 0 for other in fight.roster.values()) + 1
    for member in members:
        for mate in wall_of(fight, member) or [member]:
            mate.wall = number


def leave_wall(play: Play[D20Fight], creature: Creature) -> None:
    if creature.wall is not None:
        mates = [mate for mate in wall_of(play.fight, creature) if mate is not creature]
        broken = len(mates) < LEAST_IN_WALL
        for leaver in [creature, *(mates if broken else ())]:
            leaver.wall = None
        play.say(f"{creature} leaves the {WALL.key}.", "It breaks up." * broken, icon="🧱", about=creature)


def round_opens(fight: D20Fight, creature: Creature) -> None:
    drop(creature, lambda effect: ROWS[effect.key].until is Until.NEXT_ROUND_ENDS and effect.round < fight.round - 1)


def turn_ends(play: Play[D20Fight], creature: Creature) -> None:
    """A turn that the GM gives back is the same turn, so nothing here counts twice in a round."""
    fight = play.fight
    release(fight, creature, made_before=fight.round)
    for condition, affliction in list(creature.conditions.items()):
        if affliction.turns is not None and affliction.counted < fight.round:
            affliction.turns, affliction.counted = affliction.turns - 1, fight.round
            if not affliction.turns and affliction.knocked:
                affliction.turns = None
            elif not affliction.turns:
                del creature.conditions[condition]
                creature.budget.forfeit |= condition is Condition.STUNNED
                play.say(f"{creature} is no longer {condition}.", icon="✨", about=creature)


def release(fight: D20Fight, maker: Creature, made_before: int) -> None:
    """End what lasts on others until the maker's turn ends."""
    for other in fight.roster.values():
        if other.effects:
            drop(other, lambda e: e.by == maker.id and e.round < made_before)
