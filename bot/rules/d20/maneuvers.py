"""What a combatant does in place of an attack."""

from dataclasses import dataclass

from bot.rules.core.errors import Refusal
from bot.rules.core.play import Move, Play, Ref
from bot.rules.d20 import budget, charts, conditions, damage, effects, rolls, terms
from bot.rules.d20.attacks import one_target
from bot.rules.d20.charts import Row
from bot.rules.d20.events import Maneuvered
from bot.rules.d20.keys import by_key, choose
from bot.rules.d20.odds import ManeuverChoice
from bot.rules.d20.rolls import D20s
from bot.rules.d20.state import KEY, Condition, Cost, Creature, D20Fight, Stat
from bot.rules.moves.actions import acting
from bot.rules.parsing.lookup import find_many

_KNOWN = by_key(charts.MANEUVERS)


def require_possible(fight: D20Fight, maker: Creature, row: Row) -> None:
    budget.require_able(maker)
    if row is charts.STAND_UP:
        if (prone := maker.conditions.get(Condition.PRONE)) is None:
            raise Refusal("not_prone", who=maker)
        if prone.turns is not None:
            raise Refusal("prone_for_turns", who=maker)
    budget.require_row(fight, maker, row, repeatable=False)


@dataclass(frozen=True)
class Maneuver(Move[D20Fight]):
    rules = KEY

    name: str
    target: Ref | None = None
    actor: Ref | None = None
    roll: str | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        maker, row = acting(play, self.actor), choose("maneuver", self.name, _KNOWN)
        d20s = D20s(play, self.roll, most=2)
        if d20s.unused and row is not charts.SHOVE:
            raise Refusal("rolls_no_dice", key=row.key)
        require_possible(play.fight, maker, row)
        if row.on_target and self.target is None:
            raise Refusal("wall_needs_allies") if row is charts.WALL else Refusal("maneuver_needs_target", key=row.key)
        if self.target is not None and not row.on_target:
            # Naming the foe that one braces against is harmless; naming an ally is a slip for "as".
            named = find_many(play, self.target)
            if any(other.side is maker.side and other is not maker for other in named):
                raise Refusal("maneuver_has_no_target", key=row.key)
        first = len(play.events)
        budget.use_row(play, maker, row, repeatable=False)
        if Cost.MAJOR in row.cost:
            play.acted = maker
        if self.target is None or not row.on_target:
            result = _on_self(play, maker, row)
        elif row is charts.WALL:
            result = _form_wall(play, maker, self.target)
        else:
            result = _on_foe(play, maker, row, one_target(play, maker, self.target), d20s)
        play.events.insert(first, result)  # it leads; what paying for it caused follows


def _on_self(play: Play[D20Fight], maker: Creature, row: Row) -> Maneuvered:
    play.foretell(ManeuverChoice(row.key, None))
    if row.until is not None:
        effects.put(play.fight, maker, row)
    if row is charts.STAND_UP:
        conditions.lift(maker, Condition.PRONE)
    return Maneuvered(maker=maker.id, key=row.key, armour=(terms.armour_of(play.fight, maker),) if row.guard else ())


def _on_foe(play: Play[D20Fight], maker: Creature, row: Row, target: Creature, d20s: D20s) -> Maneuvered:
    play.foretell(ManeuverChoice(row.key, target.id))
    if row is charts.SHOVE:
        contest = rolls.contest(maker, target, Stat.STRENGTH, d20s, action=True)
        return Maneuvered(maker=maker.id, key=row.key, target=target.id, contest=contest)
    effects.put(play.fight, target, row)
    return Maneuvered(maker=maker.id, key=row.key, target=target.id)


def _form_wall(play: Play[D20Fight], maker: Creature, allies: Ref) -> Maneuvered:
    members = [maker, *(ally for ally in find_many(play, allies, maker.side) if ally is not maker)]
    if strangers := [member for member in members if member.side is not maker.side]:
        raise Refusal("wall_of_allies", strangers=strangers)
    members = [member for member in members if not damage.out(member)]
    if sum(member.up for member in members) < effects.LEAST_IN_WALL:
        raise Refusal("wall_needs_two", who=maker)
    play.foretell(ManeuverChoice(charts.WALL.key, members[1].id))
    effects.form_wall(play.fight, members)
    armour = tuple(terms.armour_of(play.fight, member) for member in members)
    return Maneuvered(maker=maker.id, key=charts.WALL.key, wall=tuple(member.id for member in members), armour=armour)
