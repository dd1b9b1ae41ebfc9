"""Short names for the pre-roll moves, and the fight that most tests start from."""

from bot.rules.preroll.action_moves import Heal
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.state import GuardKind, Payment
from tests.support.scripted_fight import ScriptedFight


def defend(target, how="point", attack=None):
    return Protect(GuardKind.DEFEND, Payment(how), target, attack)


def ward(target, how="point", attack=None):
    return Protect(GuardKind.WARD, Payment(how), target, attack)


def heal(target, how="point"):
    return Heal(Payment(how), target)


def wolf_fight(attacks=1, **settings):
    """Ana, Bo and Cy against a wolf, before round 1."""
    return ScriptedFight(**settings).players("Ana", "Bo", "Cy").enemies("Wolf", attacks=attacks)


def vitals(fighter):
    return fighter.health, fighter.state
