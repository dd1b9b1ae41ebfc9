"""Short names for the pre-roll moves, and the fight that most tests start from."""

from bot.rules.preroll.guards import Protect
from bot.rules.preroll.healing import Heal
from bot.rules.preroll.state import How, Manner
from tests.rules.table import Table


def defend(target, how="point", attack=None):
    return Protect(Manner.DEFEND, How(how), target, attack)


def ward(target, how="point", attack=None):
    return Protect(Manner.WARD, How(how), target, attack)


def heal(target, how="point"):
    return Heal(How(how), target)


def wolf_fight(attacks=1, **settings):
    """Ana, Bo and Cy against a wolf, before round 1."""
    return Table(**settings).players("Ana", "Bo", "Cy").enemies("Wolf", attacks=attacks)


def vitals(fighter):
    return fighter.health, fighter.state
