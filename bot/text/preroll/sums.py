"""A roll's arithmetic and an enemy attack's outcome, wherever they are shown."""

from bot.rules.core.state import Result
from bot.rules.outcomes.facts import Did
from bot.rules.preroll.events import AttackReport, Verdict
from bot.rules.preroll.rulebook import PASSIVE_WARD
from bot.rules.preroll.state import How
from bot.rules.sight import Sight
from bot.text import outcomes
from bot.text.combatants import name
from bot.text.outcomes import worked_out
from bot.text.phrases import counted, given, number, signed

MEANINGS = {Verdict.MISS: "miss", Verdict.HIT: "hit", Verdict.CRITICAL: "critical hit"}


def points_left(points: int) -> str:
    return f"{counted(points, 'Defense Point')} left" if points else "no Defense Point left"


def noted(note: str) -> str:
    return f" “{note}”" if note else ""


def is_natural(attack: AttackReport) -> bool:
    return attack.natural or attack.verdict is Verdict.CRITICAL


def arithmetic(attack: AttackReport, sight: Sight) -> str:
    """ "17 − 5 ward − 2 Bo, halved by Cy = 5"."""
    reading, against = attack.reading, attack.reading.against
    if reading.unrolled:
        return "no roll"
    ending = f" against {worked_out(against)}" if against else " in defence" if reading.defence else ""
    if is_natural(attack):
        return f"natural {attack.roll}{given(attack.given)}{ending}"
    terms = f" {signed(attack.bonus)}" if attack.bonus else ""
    terms += f" − {PASSIVE_WARD} ward" if attack.warded else ""
    terms += "".join(f" − {g.amount} {name(sight, g.by)}" for g in attack.guards if g.how is How.ACTION)
    terms += "".join(f", halved by {name(sight, g.by)}" for g in attack.guards if g.how is How.POINT)
    face = number(attack.roll - (attack.bonus or 0))
    return f"{face}{given(attack.given)}" + (f"{terms} = {number(attack.final)}" if terms else "") + ending


def _only_rewards(attack: AttackReport) -> bool:
    """A Defence row that has only a boon for the character counts as a hit, but does not read as one."""
    gains = [each.effect for each in attack.upshots if each.who == attack.taken_by and each.did is Did.GAIN]
    boons = bool(gains) and all(each and each.does and each.does.is_boon for each in gains)
    return attack.reading.defence and boons and not attack.wounds


def hits(attack: AttackReport) -> bool:
    return attack.verdict is not Verdict.MISS and attack.result is not Result.CANCELLED and not _only_rewards(attack)


def verb(attack: AttackReport) -> str:
    if attack.result is Result.CANCELLED:
        return "cancelled"
    if attack.result is Result.INCOMING:
        return "will hit" if hits(attack) else "will miss"
    return "hits" if hits(attack) else "misses"


def has_damage(attack: AttackReport) -> bool:
    """It may only bring an effect."""
    return hits(attack) and bool(attack.wounds or attack.damage or not attack.upshots)


def for_harm(attack: AttackReport, sight: Sight) -> str:
    """What follows the verb, if it hits."""
    if not has_damage(attack):
        return ""
    return (
        f" for {outcomes.damage_sum(attack.terms, sight) if attack.terms else f'{attack.damage}{given(attack.fixed)}'}"
    )


def besides(attack: AttackReport, sight: Sight, *, brief: bool = False, you: int | None = None) -> str:
    """What follows that: its row's own words, and all else that it does."""
    if attack.result is Result.CANCELLED:
        return ""
    rest = outcomes.told(attack.upshots, sight, ahead=attack.result is Result.INCOMING, brief=brief, you=you)
    return noted(attack.reading.note) + (f"; {rest}" if rest else "")
