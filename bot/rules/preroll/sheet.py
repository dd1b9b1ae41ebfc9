"""What only the pre-roll rules know of a combatant: its Defense Points, or its standing target."""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import NOBODY, Event
from bot.rules.core.play import Play
from bot.rules.core.ruleset import SheetField
from bot.rules.core.state import Side
from bot.rules.parsing.lookup import find
from bot.rules.parsing.names import fold
from bot.rules.parsing.numbers import whole_number
from bot.rules.preroll import budget, enemy_attacks
from bot.rules.preroll.events import Hunts, PointsGiven
from bot.rules.preroll.state import Fighter, PointsSet, PrerollFight


def new_fighter(fight: PrerollFight, shared: dict[str, Any]) -> Fighter:
    points = fight.settings.points if shared["side"] is Side.PLAYERS else 0
    return Fighter(**shared, points=points, opening_points=points)


def change_side(fight: PrerollFight, fighter: Fighter) -> None:
    fighter.points = fighter.opening_points = fight.settings.points if fighter.side is Side.PLAYERS else 0
    fighter.roll, fighter.given, fighter.acted = None, False, False
    fighter.target, fighter.wards, fighter.covers, fighter.granted = None, (), None, None


def _write_points(play: Play[PrerollFight], fighters: Sequence[Fighter], typed: str) -> None:
    points = whole_number("points", typed, 0, limits.POINTS)
    for fighter in fighters:
        if points and fighter.side is Side.ENEMIES:
            raise Refusal("enemy_points", who=fighter)
        budget.set_points(play, PointsSet(fighter.id, points))
        # In mid-fight, a number that it could have had anyway is only bookkeeping.
        if not play.fight.round or points > max(play.fight.settings.points, fighter.granted or 0):
            fighter.granted = points if fighter.side is Side.PLAYERS else None


def _write_target(play: Play[PrerollFight], fighters: Sequence[Fighter], typed: str) -> None:
    if characters := [fighter for fighter in fighters if fighter.side is not Side.ENEMIES]:
        raise Refusal("character_target", who=characters[0])
    target = None if fold(typed) == "none" else find(play, typed, Side.PLAYERS)
    if target is not None:
        enemy_attacks.require_target(target)
    for fighter in fighters:
        fighter.target = target.id if target else None


# A standing target belongs to one fight, so a saved party does not keep it.
FIELDS: Mapping[str, SheetField[PrerollFight, Fighter]] = {
    "points": SheetField(_write_points, lambda fighter: "" if fighter.granted is None else str(fighter.granted)),
    "target": SheetField(_write_target),
}


def news(fighter: Fighter, names: Sequence[str]) -> list[Event]:
    told = {"points": PointsGiven(fighter.id, fighter.points), "target": Hunts(fighter.id, fighter.target or NOBODY)}
    return [told[name] for name in names]
