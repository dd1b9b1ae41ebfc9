"""Whether a character may use its action for something other than a guard."""

from bot.rules.core.rulebook import Table
from bot.rules.preroll import resources, roll_preview
from bot.rules.preroll.state import Fighter, PrerollFight


def require_turn(fight: PrerollFight, fighter: Fighter, *, free: bool = False) -> None:
    """Players in a game post out of order, so their action is open all round, unless that would avoid a fumble."""
    resources.require_character(fighter)
    resources.require_up(fighter)
    early = fight.is_played_in_game(fighter) and not (fighter.reached or roll_preview.will_fumble(fight, fighter))
    resources.require_action(fight, fighter, early=early, free=free)


def require_usable(fight: PrerollFight, fighter: Fighter, table: Table) -> None:
    require_turn(fight, fighter, free=table.free)
    resources.require_available(fight, fighter, table)
