"""What a character has to spend: one action a round, and its Defense Points."""

from bot.rules.errors import Refusal
from bot.rules.play import Play
from bot.rules.preroll.model import Fighter, PrerollFight
from bot.rules.recruit import Side


def require_character(fighter: Fighter) -> None:
    if fighter.side is Side.ENEMIES:
        raise Refusal(f"{fighter} is an enemy, and enemies only attack. Pick a player's character.")


def require_up(fighter: Fighter) -> None:
    if not fighter.up:
        until = "their turn starts" if fighter.health else "someone heals them"
        raise Refusal(f"{fighter} is unconscious, and cannot do that until {until}.")


def action_roll(fight: PrerollFight, fighter: Fighter, *, early: bool = False) -> int:
    """The roll of an action that is still unspent. Only a guard may use it `early`, before the turn comes."""
    if not fight.round:
        raise Refusal("There is no action to spend until the GM rolls round 1.")
    if fighter.roll is None:
        raise Refusal(f"{fighter} has no roll yet. Wait for the next round.")
    if fighter.acted:
        raise Refusal(f"{fighter} has used this round's action. A new one comes with the next round.")
    if not early and not fighter.reached:
        raise Refusal(f"It is not {fighter}'s turn yet. Until then the action can only defend or ward: press Act.")
    return fighter.roll


def turn_roll(fight: PrerollFight, fighter: Fighter) -> int:
    """The roll for an attack, a heal or another action."""
    require_character(fighter)
    require_up(fighter)
    return action_roll(fight, fighter)


def spend_action(play: Play[PrerollFight], fighter: Fighter) -> None:
    fighter.acted, play.acted = True, fighter


def require_point(fighter: Fighter) -> None:
    if not fighter.points:
        raise Refusal(f"{fighter} has no Defense Point left. The action can still guard or heal: press Act.")


def spend_point(play: Play[PrerollFight], fighter: Fighter) -> None:
    """Spend a point, which withdraws one that was readied."""
    require_point(fighter)
    fighter.points -= 1
    withdraw_readied(play.fight, fighter)


def withdraw_readied(fight: PrerollFight, fighter: Fighter) -> None:
    fight.readied = [readied for readied in fight.readied if readied.by != fighter.id]
