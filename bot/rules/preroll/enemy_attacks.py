"""The life of an enemy attack: made, guarded, landed or cancelled."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from bot.rules.core import health
from bot.rules.core.errors import Refusal
from bot.rules.core.play import Play
from bot.rules.core.rulebook import ATTACK, D20, DEFENCE
from bot.rules.core.state import Blow, Die, Result, Side
from bot.rules.outcomes import effects
from bot.rules.outcomes.facts import Damage
from bot.rules.preroll import budget, enemy_rolls, rows, sums
from bot.rules.preroll.events import AttackReport, Cancelled, Cause, PointFired, Refunded, Verdict
from bot.rules.preroll.rulebook import NATURAL_20
from bot.rules.preroll.state import EnemyAttack, Fighter, Guard, How, Manner, PrerollFight

MayFire = Callable[[int, int], bool]
"""Whether this character's readied point may go on the attack with this number."""


def always(character: int, attack: int) -> bool:
    return True


def require_target(target: Fighter) -> None:
    if target.side is not Side.PLAYERS:
        raise Refusal("enemies_attack_players", who=target)


def make(
    fight: PrerollFight, enemy: Fighter, target: Fighter, die: Die, *, added: bool, shares: int | None = None
) -> EnemyAttack:
    """Add an incoming attack with the next number. It may share the die of an earlier one."""
    number = len(fight.attacks) + 1
    attack = EnemyAttack(
        number=number,
        die=shares or number,
        attacker=enemy.id,
        target=target.id,
        taken_by=target.id,
        roll=die.face,
        final=die.face,
        given=die.given,
        cast=sums.unless_plain(replace(die, target=None, aimed=False, sweeps=False)),
        type=enemy.type,
        added=added,
        sweeps=die.sweeps,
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
    enemy_rolls.reckon(fight, attack)


def incoming(attacks: Iterable[EnemyAttack]) -> list[EnemyAttack]:
    """Those of the round's own attacks that have not landed. An added one lands as it is made."""
    waiting = Result.INCOMING  # looking it up for each attack would be most of the work
    return [attack for attack in attacks if attack.result is waiting and not attack.added]


def can_strike(fight: PrerollFight, attack: EnemyAttack) -> bool:
    attacker = fight.get(attack.attacker)
    return attacker.up and not attacker.removed and not (attacker.borne and effects.barring(attacker, ATTACK))


def hindrance(fight: PrerollFight, attack: EnemyAttack) -> Cause:
    """Why its attacker cannot strike."""
    return Cause.BARRED if fight.get(attack.attacker).up else Cause.ATTACKER_OUT


def threatens(fight: PrerollFight, attack: EnemyAttack) -> bool:
    """Whether it is an open hit, or will be one if nothing changes."""
    if attack.result is Result.INCOMING:
        return attack.harms and can_strike(fight, attack)
    return attack.result is Result.HIT and not attack.closed


def can_be_guarded(attack: EnemyAttack) -> bool:
    return not (attack.natural or attack.reading.unrolled)


def is_halved(attack: EnemyAttack) -> bool:
    return any(guard.how is How.POINT for guard in attack.guards)


def is_defended(attack: EnemyAttack) -> bool:
    return any(guard.manner is Manner.DEFEND for guard in attack.guards)


def has_room(attack: EnemyAttack, manner: Manner, how: How) -> bool:
    """An attack takes one point and one defender."""
    return not (how is How.POINT and is_halved(attack)) and not (manner is Manner.DEFEND and is_defended(attack))


def add_guard(fight: PrerollFight, attack: EnemyAttack, guard: Guard) -> None:
    """Put a paid-for guard on an attack. A defender meets it with their own defence."""
    attack.guards += (guard,)
    if guard.manner is Manner.DEFEND and attack.taken_by != guard.by:
        attack.taken_by = guard.by
        enemy_rolls.reckon(fight, attack)
    else:
        enemy_rolls.judge(fight, attack)


def land(play: Play[PrerollFight], attack: EnemyAttack, may_fire: MayFire = always) -> None:
    """Land an incoming attack, after the oldest readied point that fits it."""
    fight = play.fight
    enemy_rolls.reckon(fight, attack)
    if fight.readied and can_be_guarded(attack) and enemy_rolls.stings(fight, attack):
        _fire_readied(play, attack, may_fire)
    strike(play, attack)
    if not play.unread:
        play.tell(report(fight, attack))


def _fire_readied(play: Play[PrerollFight], attack: EnemyAttack, may_fire: MayFire) -> None:
    for readied in [readied for readied in play.fight.readied if readied.target == attack.taken_by]:
        fighter = play.fight.get(readied.by)
        fits = has_room(attack, readied.manner, How.POINT)
        able = fighter.up and fighter.points and not effects.barring(fighter)
        if fits and able and may_fire(fighter.id, attack.number):
            budget.pay(play, fighter, How.POINT)
            add_guard(play.fight, attack, Guard(fighter.id, readied.manner, How.POINT, readied=True))
            play.tell(PointFired(fighter.id, readied.target, attack.number, fighter.points))
            return


def cancel(play: Play[PrerollFight], attack: EnemyAttack, cause: Cause) -> None:
    """Cancel an incoming attack. A point that was spent on it comes back, and an action does not."""
    enemy_rolls.reckon(play.fight, attack)
    attack.result = Result.CANCELLED
    play.tell(Cancelled(attack.number, attack.attacker, attack.taken_by, cause))
    for guard in attack.guards:
        payer = play.fight.get(guard.by)
        if guard.how is How.POINT and not payer.removed:
            payer.points += 1
            play.tell(Refunded(payer.id, How.POINT))
    attack.guards = tuple(guard for guard in attack.guards if guard.how is not How.POINT)


def report(fight: PrerollFight, attack: EnemyAttack) -> AttackReport:
    """A trait edited after the blow landed must not change what the blow is said to have done."""
    reading, terms, upshots = attack.reading, attack.terms, attack.reading.upshots
    if not attack.landed:
        throw = enemy_rolls.throw_of(fight, attack)
        terms, upshots = enemy_rolls.to_character(fight, throw), enemy_rolls.foreseen(fight, attack, throw)
    hit = Verdict.CRITICAL if attack.natural and not reading.defence else Verdict.HIT
    return AttackReport(
        number=attack.number,
        attacker=attack.attacker,
        target=attack.target,
        taken_by=attack.taken_by,
        roll=attack.roll if attack.natural else attack.roll + reading.bonus,
        given=attack.given,
        warded=attack.warded_by is not None,
        guards=attack.guards,
        final=attack.roll if attack.natural else attack.final,
        verdict=hit if attack.harms else Verdict.MISS,
        result=attack.result,
        doomed=attack.result is Result.INCOMING and not can_strike(fight, attack),
        damage=terms.amount if terms else attack.damage,
        fixed=attack.fixed is not None,
        terms=terms,
        natural=attack.natural,
        reading=replace(reading, bonus=0, upshots=()) if reading.bonus or reading.upshots else reading,
        roller=attack.taken_by if reading.defence else attack.attacker,
        bonus=reading.bonus or None,
        upshots=upshots,
        wounds=terms is not None,
        sweeps=attack.sweeps,
    )


def _is_twenty(face: int | None, cast: Die | None) -> bool:
    return face == NATURAL_20 and (cast is None or cast.die == D20)


def feats(fight: PrerollFight) -> Iterator[tuple[int, str]]:
    """Who has rolled a natural 20 this round, and who has stopped a hit."""
    told = [attack for attack in fight.attacks if not fight.get(attack.taken_by).unheard_of]
    twenties = (
        a for a in told if _is_twenty(a.roll, a.cast) and a.landed and not (a.reading.fixed or a.reading.unrolled)
    )
    yield from (
        (who, "twenties") for who, _ in {(a.taken_by if a.reading.defence else a.attacker, a.die) for a in twenties}
    )
    yield from ((fighter.id, "twenties") for fighter in fight.of_the_round() if _is_twenty(fighter.roll, fighter.cast))
    for attack in told:
        total = attack.roll + attack.reading.bonus
        if attack.harms or total == attack.final or attack.result is Result.CANCELLED:
            continue
        if not enemy_rolls.harms_at(fight, attack, total):
            continue
        if attack.guards:  # nothing is added to a miss, so the last one turned it
            yield attack.guards[-1].by, "stopped"
        elif attack.warded_by is not None and attack.landed:
            yield attack.warded_by, "stopped"


def conclude(attack: EnemyAttack, damage: Damage | None) -> None:
    attack.result = Result.HIT if attack.harms else Result.MISS
    attack.terms, attack.damage = damage, damage.amount if damage else 0


def strike(play: Play[PrerollFight], attack: EnemyAttack) -> None:
    """Do all that its row has. Its own blow comes first in the ledger, even if that is one of 0."""
    fight, throw = play.fight, enemy_rolls.throw_of(play.fight, attack)
    enemy, victim = fight.get(attack.attacker), fight.get(attack.taken_by)
    damage, riposte = enemy_rolls.to_character(fight, throw), enemy_rolls.to_enemy(fight, throw)
    conclude(attack, damage)
    if damage is None:
        health.change(play, Blow(victim.id, 0, enemy.id, attack.number))
    upshots = rows.hurt(play, victim, damage, enemy, attack.number)[1:]
    if enemy.borne or victim.borne:
        own = riposte if throw.defends else damage
        upshots += rows.use_up(fight, throw, deals=bool(own and own.deals))
        if throw.defends and damage and damage.deals:
            upshots += effects.use_roll(fight, enemy, ATTACK, deals=True)
        if throw.against and not throw.against.fixed:
            upshots += effects.use_roll(fight, victim, DEFENCE)
    if throw.defends:
        upshots += [
            *rows.on_roller(play, throw),
            *rows.hurt(play, enemy, riposte, victim),
            *rows.on_target(play, throw),
        ]
    elif throw.row.outcomes and (enemy.sheet.inflicts or not throw.table.teraths):
        upshots += rows.on_target(play, throw)
        if enemy_rolls.reaches_roller(attack):
            upshots += [*rows.hurt(play, enemy, riposte, None), *rows.on_roller(play, throw)]
    if upshots:
        attack.reading = replace(attack.reading, upshots=tuple(upshots))
