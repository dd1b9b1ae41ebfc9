"""The life of an enemy attack: made, guarded, landed or cancelled."""

from collections.abc import Callable, Iterable, Iterator

from bot.rules.core import health
from bot.rules.core.errors import Refusal
from bot.rules.core.play import Play
from bot.rules.core.state import Blow, Result, Side
from bot.rules.preroll import budget, rulebook
from bot.rules.preroll.events import AttackReport, Cancelled, Cause, PointFired, Refunded
from bot.rules.preroll.rulebook import NATURAL_20
from bot.rules.preroll.state import Damage, EnemyAttack, Fighter, Guard, How, Manner, PrerollFight

MayFire = Callable[[int, int], bool]
"""Whether this character's readied point may go on the attack with this number."""


def always(character: int, attack: int) -> bool:
    return True


def require_target(target: Fighter) -> None:
    if target.side is not Side.PLAYERS:
        raise Refusal("enemies_attack_players", who=target)


def make(fight: PrerollFight, enemy: Fighter, target: Fighter, roll: int, *, given: bool, added: bool) -> EnemyAttack:
    """Add an incoming attack with the next number."""
    number = len(fight.attacks) + 1
    attack = EnemyAttack(
        number=number,
        die=number,
        attacker=enemy.id,
        target=target.id,
        taken_by=target.id,
        roll=roll,
        final=roll,
        given=given,
        type=enemy.type,
        added=added,
    )
    aim(fight, attack, target)
    fight.attacks.append(attack)
    return attack


def aim(fight: PrerollFight, attack: EnemyAttack, target: Fighter) -> None:
    attack.target = attack.taken_by = target.id
    attack.warded_by = None
    if fight.round == 1:
        # A ward was on the round's own attacks from the start, even if its caster has left since.
        casters = fight.roster.values() if attack.added else fight.of_the_round()
        attack.warded_by = min([caster.id for caster in casters if target.id in caster.wards], default=None)
    attack.final = rulebook.final_roll(attack, attack.guards)


def incoming(attacks: Iterable[EnemyAttack]) -> list[EnemyAttack]:
    """Those of the round's own attacks that have not landed. An added one lands as it is made."""
    waiting = Result.INCOMING  # looking it up for each attack would be most of the work
    return [attack for attack in attacks if attack.result is waiting and not attack.added]


def can_strike(fight: PrerollFight, attack: EnemyAttack) -> bool:
    attacker = fight.get(attack.attacker)
    return attacker.up and not attacker.removed


def threatens(fight: PrerollFight, attack: EnemyAttack) -> bool:
    """Whether it is an open hit, or will be one if nothing changes."""
    if attack.result is Result.INCOMING:
        return can_strike(fight, attack) and rulebook.hits(fight.settings, attack.final)
    return attack.result is Result.HIT and not attack.closed


def is_halved(attack: EnemyAttack) -> bool:
    return any(guard.how is How.POINT for guard in attack.guards)


def is_defended(attack: EnemyAttack) -> bool:
    return any(guard.manner is Manner.DEFEND for guard in attack.guards)


def has_room(attack: EnemyAttack, manner: Manner, how: How) -> bool:
    """An attack takes one point and one defender."""
    return not (how is How.POINT and is_halved(attack)) and not (manner is Manner.DEFEND and is_defended(attack))


def damage_to(fight: PrerollFight, attack: EnemyAttack, victim: int) -> Damage:
    """What the attack deals if it hits."""
    return rulebook.damage(fight.settings, attack.roll, attack.type, fight.get(victim), attack.fixed)


def add_guard(play: Play[PrerollFight], attack: EnemyAttack, guard: Guard) -> None:
    """Put a paid-for guard on an attack, before or after it has landed."""
    fight, victim = play.fight, play.fight.get(attack.taken_by)
    attack.guards += (guard,)
    attack.final = rulebook.final_roll(attack, attack.guards)
    if guard.manner is Manner.DEFEND:
        attack.taken_by = guard.by
    if not attack.landed:
        return
    if attack.taken_by == victim.id:
        _judge(fight, attack)
        health.revise(play, victim, attack.number, attack.damage)
    else:  # it lands on the defender as they step in
        health.withdraw(play, victim, attack.number)
        _strike(play, attack)


def land(play: Play[PrerollFight], attack: EnemyAttack, may_fire: MayFire = always) -> None:
    """Land an incoming attack, after the oldest readied point that fits it."""
    fight = play.fight
    blockable = attack.roll != NATURAL_20 and rulebook.hits(fight.settings, attack.final)
    if fight.readied and blockable and damage_to(fight, attack, attack.taken_by).amount:
        _fire_readied(play, attack, may_fire)
    _strike(play, attack)
    play.tell(report(fight, attack))


def _fire_readied(play: Play[PrerollFight], attack: EnemyAttack, may_fire: MayFire) -> None:
    for readied in [readied for readied in play.fight.readied if readied.target == attack.taken_by]:
        fighter = play.fight.get(readied.by)
        fits = has_room(attack, readied.manner, How.POINT)
        if fits and fighter.up and fighter.points and may_fire(fighter.id, attack.number):
            budget.pay(play, fighter, How.POINT)
            add_guard(play, attack, Guard(fighter.id, readied.manner, How.POINT, readied=True))
            play.tell(PointFired(fighter.id, readied.target, attack.number, fighter.points))
            return


def cancel(play: Play[PrerollFight], attack: EnemyAttack, cause: Cause) -> None:
    """Cancel an incoming attack. A point that was spent on it comes back, and an action does not."""
    attack.result = Result.CANCELLED
    play.tell(Cancelled(attack.number, attack.attacker, attack.taken_by, cause))
    for guard in attack.guards:
        payer = play.fight.get(guard.by)
        if guard.how is How.POINT and not payer.removed:
            payer.points += 1
            play.tell(Refunded(payer.id, How.POINT))
    attack.guards = tuple(guard for guard in attack.guards if guard.how is not How.POINT)


def report(fight: PrerollFight, attack: EnemyAttack) -> AttackReport:
    # A trait edited after the blow landed must not change what the blow is said to have done.
    terms = attack.terms if attack.landed else damage_to(fight, attack, attack.taken_by)
    return AttackReport(
        number=attack.number,
        attacker=attack.attacker,
        target=attack.target,
        taken_by=attack.taken_by,
        roll=attack.roll,
        given=attack.given,
        warded=attack.warded_by is not None,
        guards=attack.guards,
        final=attack.final,
        verdict=rulebook.verdict(fight.settings, attack.final),
        result=attack.result,
        doomed=attack.result is Result.INCOMING and not can_strike(fight, attack),
        damage=terms.amount if terms else attack.damage,
        fixed=attack.fixed is not None,
        terms=terms,
    )


def feats(fight: PrerollFight) -> Iterator[tuple[int, str]]:
    """Who has rolled a natural 20 this round, and who has stopped a hit."""
    told = [attack for attack in fight.attacks if not fight.get(attack.taken_by).unheard_of]
    rolled = {(a.attacker, a.die) for a in told if a.roll == NATURAL_20 and a.landed}
    yield from ((attacker, "twenties") for attacker, _ in rolled)
    yield from ((fighter.id, "twenties") for fighter in fight.of_the_round() if fighter.roll == NATURAL_20)
    for attack in told:
        turned = rulebook.hits(fight.settings, attack.roll) and not rulebook.hits(fight.settings, attack.final)
        if not turned or attack.result is Result.CANCELLED:
            continue
        if attack.guards:  # nothing is added to a miss, so the last one turned it
            yield attack.guards[-1].by, "stopped"
        elif attack.warded_by is not None and attack.landed:
            yield attack.warded_by, "stopped"


def _judge(fight: PrerollFight, attack: EnemyAttack) -> None:
    if rulebook.hits(fight.settings, attack.final):
        attack.terms = damage_to(fight, attack, attack.taken_by)
        attack.result, attack.damage = Result.HIT, attack.terms.amount
    else:
        attack.result, attack.damage, attack.terms = Result.MISS, 0, None


def _strike(play: Play[PrerollFight], attack: EnemyAttack) -> None:
    _judge(play.fight, attack)
    health.change(play, Blow(attack.taken_by, attack.damage, attack.attacker, attack.number))
