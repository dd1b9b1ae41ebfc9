"""A roll's arithmetic and an enemy attack's outcome, wherever they are shown."""

from bot.rules.core.state import AttackResult
from bot.rules.outcomes.events import OutcomeKind
from bot.rules.preroll.events import AttackReport, Verdict
from bot.rules.preroll.state import Payment
from bot.rules.preroll.table_lookup import PASSIVE_WARD
from bot.rules.view import FightView
from bot.text import outcome_text
from bot.text.combatants import name
from bot.text.outcome_text import both_dice, roll_sum
from bot.text.phrases import counted, given, number, signed

MEANINGS = {Verdict.MISS: "miss", Verdict.HIT: "hit", Verdict.CRITICAL: "critical hit"}


def points_left(points: int) -> str:
    return f"{counted(points, 'Defense Point')} left" if points else "no Defense Point left"


def quoted_note(note: str) -> str:
    return f" “{note}”" if note else ""


def is_natural(attack: AttackReport) -> bool:
    return attack.natural or attack.verdict is Verdict.CRITICAL


def arithmetic(attack: AttackReport, view: FightView) -> str:
    """Format an attack's total, as in "17 − 5 ward − 2 Bo, halved by Cy = 5"."""
    reading, against = attack.reading, attack.reading.against
    if reading.unrolled:
        return "no roll"
    ending = f" against {roll_sum(against)}" if against else " in defence" if reading.defence else ""
    if is_natural(attack):
        return f"natural {attack.roll}{both_dice(attack.pair)}{given(attack.given)}{ending}"
    terms = f" {signed(attack.bonus)}" if attack.bonus else ""
    terms += f" − {PASSIVE_WARD} ward" if attack.warded else ""
    terms += "".join(f" − {g.amount} {name(view, g.by)}" for g in attack.guards if g.how is Payment.ACTION)
    terms += "".join(f", halved by {name(view, g.by)}" for g in attack.guards if g.how is Payment.POINT)
    face = number(attack.roll - (attack.bonus or 0)) + both_dice(attack.pair)
    return f"{face}{given(attack.given)}" + (f"{terms} = {number(attack.final)}" if terms else "") + ending


def _only_rewards(attack: AttackReport) -> bool:
    """A Defence row that has only a boon for the character counts as a hit, but does not read as one."""
    gains = [each.effect for each in attack.outcomes if each.who == attack.taken_by and each.kind is OutcomeKind.GAIN]
    boons = bool(gains) and all(each and each.does and each.does.is_boon for each in gains)
    return attack.reading.defence and boons and not attack.wounds


def hits(attack: AttackReport) -> bool:
    missed = attack.verdict is Verdict.MISS or attack.result is AttackResult.CANCELLED
    return not (missed or _only_rewards(attack))


def is_blocked(attack: AttackReport) -> bool:
    """Return whether it misses because its target spent their own point on it."""
    last = attack.guards[-1] if attack.guards else None
    return last is not None and (last.by, last.how) == (attack.target, Payment.POINT) and attack.verdict is Verdict.MISS


def verb(attack: AttackReport) -> str:
    if attack.result is AttackResult.CANCELLED:
        return "cancelled"
    if attack.result is AttackResult.INCOMING:
        return "will hit" if hits(attack) else "will miss"
    return "hits" if hits(attack) else "misses"


def has_damage(attack: AttackReport) -> bool:
    """Whether a hit has any damage to show. It may only bring an effect."""
    return hits(attack) and bool(attack.wounds or attack.damage or not attack.outcomes)


def for_damage(attack: AttackReport, view: FightView) -> str:
    """Return " for 2", or nothing if it has no damage."""
    if not has_damage(attack):
        return ""
    if attack.damage is None:
        return ""
    amount = outcome_text.damage_sum(attack.terms, view) if attack.terms else f"{attack.damage}{given(attack.fixed)}"
    return f" for {amount}"


def other_outcomes(attack: AttackReport, view: FightView, *, brief: bool = False, you: int | None = None) -> str:
    """Return the row's quoted text and the attack's other outcomes."""
    if attack.result is AttackResult.CANCELLED:
        return ""
    ahead = attack.result is AttackResult.INCOMING
    rest = outcome_text.describe_outcomes(attack.outcomes, view, ahead=ahead, brief=brief, you=you)
    return quoted_note(attack.reading.note) + (f"; {rest}" if rest else "")
