"""The words for rolls and enemy attacks, wherever they are shown."""

from bot.rules.health import veiled
from bot.rules.model import Result
from bot.rules.preroll import sums
from bot.rules.preroll.model import NATURAL_20, PASSIVE_WARD, EnemyAttack, Fighter, How, PrerollFight
from bot.rules.wording import GIVEN, Line, counted, reveal, secret


def meaning(fight: PrerollFight, roll: int) -> str:
    return "a critical hit" if roll == NATURAL_20 else "a hit" if sums.hits(fight.settings, roll) else "a miss"


def points_left(fighter: Fighter) -> str:
    return f"{counted(fighter.points, 'Defense Point')} left" if fighter.points else "no Defense Point left"


def roll_line(fight: PrerollFight, fighter: Fighter) -> Line:
    """A character's entry in the roll list."""
    assert fighter.roll is not None
    verdict = meaning(fight, fighter.roll).removeprefix("a ")
    note = ", away" if fighter.away else "" if fighter.up else f", {fighter.state}"
    icon = "🌟" if fighter.roll == NATURAL_20 else "✅" if sums.hits(fight.settings, fighter.roll) else "❌"
    detail = f"{fighter.roll}: {verdict}{note}"
    given = GIVEN if fighter.given else ""
    return Line(str(fighter), detail + given, icon, private=fighter.hidden, chat=f"{fighter} {detail}")


def arithmetic(fight: PrerollFight, attack: EnemyAttack) -> str:
    """ "17 − 5 ward − 2 Bo, halved by Cy = 5"."""
    text = ("natural 20" if attack.roll == NATURAL_20 else str(attack.roll)) + (GIVEN if attack.given else "")
    if attack.roll == NATURAL_20 or not (attack.warded or attack.guards):
        return text
    text += f" − {PASSIVE_WARD} ward" if attack.warded else ""
    text += "".join(f" − {g.amount} {fight.get(g.by)}" for g in attack.guards if g.how is How.ACTION)
    text += "".join(f", halved by {fight.get(g.by)}" for g in attack.guards if g.how is How.POINT)
    return f"{text} = {attack.final}"


def attack_damage(fight: PrerollFight, attack: EnemyAttack, victim: Fighter | None = None) -> sums.Damage:
    """What the attack deals if it hits, to whoever takes it now."""
    return sums.damage(fight.settings, attack.roll, attack.type, victim or fight.get(attack.taken_by), attack.fixed)


def verdict(fight: PrerollFight, attack: EnemyAttack) -> str:
    """ "hits for 1", "will miss"."""
    if attack.result is Result.CANCELLED:
        return "cancelled"
    coming = attack.result is Result.INCOMING
    if not sums.hits(fight.settings, attack.final):
        return "will miss" if coming else "misses"
    return f"{'will hit' if coming else 'hits'} for {harm(fight, attack)}"


def harm(fight: PrerollFight, attack: EnemyAttack) -> str:
    """What a hit deals, with its terms: "2 (1 + 1 weak to fire)"."""
    damage = attack_damage(fight, attack)
    # A trait edited after the blow landed must not change what the blow is said to have done.
    if attack.result is not Result.INCOMING and damage.amount != attack.damage:
        return str(attack.damage)
    if damage == sums.damage(fight.settings, attack.roll, None, fight.get(attack.taken_by), attack.fixed):
        return str(damage)
    # These terms name a trait of each: the enemy's damage type, and its victim's weakness or resistance.
    if any(veiled(fight, fight.get(each)) for each in (attack.attacker, attack.taken_by)):
        return secret(str(damage), str(damage.amount))
    return str(damage)


def attack_line(fight: PrerollFight, attack: EnemyAttack) -> Line:
    """One enemy attack, as it stands."""
    attacker, taker = fight.get(attack.attacker), fight.get(attack.taken_by)
    instead = f" (for {fight.get(attack.target)})" if attack.taken_by != attack.target else ""
    hit = attack.result is not Result.CANCELLED and sums.hits(fight.settings, attack.final)
    icon = "💥" if hit and attack.roll == NATURAL_20 else "🩸" if hit else "💨"
    outcome = verdict(fight, attack)
    return Line(
        f"{attack.number}. {attacker} → {taker}{instead}",
        f"{arithmetic(fight, attack)}: {outcome}",
        icon,
        chat=f"{attacker} > {taker} {attack.final}: {reveal(outcome, gm=False).partition(' (')[0]}",
        attack=attack.number,
        react=hit and attack.roll != NATURAL_20,
    )
