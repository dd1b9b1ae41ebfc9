"""Trying something out on a copy of the fight, for code that is given the fight alone."""

from bot.rules.core.engine import no_dice
from bot.rules.core.lending import lent
from bot.rules.core.play import REHEARSAL, Play
from bot.rules.preroll.state import PrerollFight


def rehearsal(fight: PrerollFight) -> Play[PrerollFight]:
    from bot.rules.preroll.ruleset import PREROLL

    return Play(lent(fight), PREROLL, no_dice, REHEARSAL)
