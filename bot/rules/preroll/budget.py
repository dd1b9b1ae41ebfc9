"""What a character has to spend: one action a round, and its Defense Points."""

from bot.rules.core.errors import Refusal
from bot.rules.core.play import Play
from bot.rules.core.state import Side
from bot.rules.preroll.state import Fighter, How, PointsSet, PrerollFight


def require_character(fighter: Fighter) -> None:
    if fighter.side is Side.ENEMIES:
        raise Refusal("enemies_only_attack", who=fighter)


def require_up(fighter: Fighter) -> None:
    if not fighter.up:
        raise Refusal("still_waking", who=fighter) if fighter.health else Refusal("unconscious", who=fighter)


def action_roll(fight: PrerollFight, fighter: Fighter, *, early: bool = False) -> int:
    """The roll of an action that is still unspent. Only a guard may use it `early`, before the turn comes."""
    if not fight.round:
        raise Refusal("no_action_yet")
    if fighter.roll is None:
        raise Refusal("no_roll", who=fighter)
    if fighter.acted:
        raise Refusal("action_used", who=fighter)
    if not early and not fighter.reached:
        raise Refusal("can_only_guard", who=fighter)
    return fighter.roll


def turn_roll(fight: PrerollFight, fighter: Fighter) -> int:
    """The roll for an attack, a heal or another action."""
    require_character(fighter)
    require_up(fighter)
    return action_roll(fight, fighter)


def require_point(fighter: Fighter) -> None:
    if not fighter.points:
        raise Refusal("no_point", who=fighter)


def can_pay(fighter: Fighter, how: How) -> bool:
    return fighter.points > 0 if how is How.POINT else not fighter.acted


def pay(play: Play[PrerollFight], fighter: Fighter, how: How) -> None:
    """Spend the action, or a point, which withdraws one that was readied."""
    if how is How.POINT:
        fighter.points -= 1
        withdraw_readied(play.fight, fighter)
    else:
        fighter.acted, play.acted = True, fighter


def withdraw_readied(fight: PrerollFight, fighter: Fighter) -> None:
    fight.readied = tuple(readied for readied in fight.readied if readied.by != fighter.id)


def set_points(play: Play[PrerollFight], deed: PointsSet) -> None:
    play.fight.ledger.append(deed)
    fighter = play.fight.get(deed.who)
    fighter.points = deed.points
    if not deed.points:
        withdraw_readied(play.fight, fighter)
