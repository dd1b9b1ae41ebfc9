"""A roll's arithmetic and a hit's damage, wherever they are shown."""

from bot.rules.core.settings import Crit
from bot.rules.core.state import Result
from bot.rules.preroll.events import AttackReport, Verdict
from bot.rules.preroll.rulebook import NATURAL_20, PASSIVE_WARD
from bot.rules.preroll.state import Damage, How
from bot.rules.sight import Sight
from bot.text.combatants import name
from bot.text.phrases import counted, given

MEANINGS = {Verdict.MISS: "miss", Verdict.HIT: "hit", Verdict.CRITICAL: "critical hit"}


def points_left(points: int) -> str:
    return f"{counted(points, 'Defense Point')} left" if points else "no Defense Point left"


def damage_sum(damage: Damage, sight: Sight) -> str:
    """ "1", or with its terms: "2 (1 + 1 weak to fire)"."""
    kind = damage.type or "all"
    if damage.fixed:
        return f"{damage.amount}{given(True)}"
    if damage.immune:
        return f"0 (immune to {kind})"
    terms = f" + 1 weak to {kind}" if damage.weak else ""
    if damage.critical:
        terms += ", doubled by a natural 20" if sight.settings.crit is Crit.DOUBLE else " + 1 natural 20"
    if damage.resisted:
        terms += f" − 1 resists {kind}"
    return f"{damage.amount} (1{terms})" if terms else str(damage.amount)


def arithmetic(attack: AttackReport, sight: Sight) -> str:
    """ "17 − 5 ward − 2 Bo, halved by Cy = 5"."""
    if attack.roll == NATURAL_20:
        return f"natural 20{given(attack.given)}"
    terms = f" − {PASSIVE_WARD} ward" if attack.warded else ""
    terms += "".join(f" − {g.amount} {name(sight, g.by)}" for g in attack.guards if g.how is How.ACTION)
    terms += "".join(f", halved by {name(sight, g.by)}" for g in attack.guards if g.how is How.POINT)
    return f"{attack.roll}{given(attack.given)}" + (f"{terms} = {attack.final}" if terms else "")


def hits(attack: AttackReport) -> bool:
    return attack.verdict is not Verdict.MISS and attack.result is not Result.CANCELLED


def verb(attack: AttackReport) -> str:
    if attack.result is Result.CANCELLED:
        return "cancelled"
    if attack.result is Result.INCOMING:
        return "will hit" if hits(attack) else "will miss"
    return "hits" if hits(attack) else "misses"


def harm(attack: AttackReport, sight: Sight) -> str:
    return damage_sum(attack.terms, sight) if attack.terms else f"{attack.damage}{given(attack.fixed)}"


def for_harm(attack: AttackReport, sight: Sight) -> str:
    """What follows the verb, if it hits."""
    return f" for {harm(attack, sight)}" if hits(attack) else ""
