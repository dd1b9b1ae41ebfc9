"""Trying something out on a copy of the fight, for code that is given the fight alone."""

from bot.rules.core.copying import lazy_copy
from bot.rules.core.engine import no_dice
from bot.rules.core.interfaces import SIMULATION, MoveContext
from bot.rules.preroll.state import PrerollFight


def rehearsal(fight: PrerollFight) -> MoveContext[PrerollFight]:
    from bot.rules.preroll.ruleset import PREROLL

    return MoveContext(lazy_copy(fight), PREROLL, no_dice, SIMULATION)
