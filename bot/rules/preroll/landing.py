"""The life of an enemy attack: made, guarded, landed or cancelled."""

from bot.rules import wounds
from bot.rules.model import Blow, Result
from bot.rules.play import Play
from bot.rules.preroll import budget, sums, telling
from bot.rules.preroll.model import NATURAL_20, EnemyAttack, Fighter, Guard, How, Manner, PrerollFight


def make(fight: PrerollFight, enemy: Fighter, target: Fighter, roll: int, *, given: bool) -> EnemyAttack:
    """Add an incoming attack with the next number."""
    number = len(fight.attacks) + 1
    attack = EnemyAttack(
        number=number, attacker=enemy.id, target=target.id, taken_by=target.id, roll=roll, final=roll, given=given
    )
    attack.type = enemy.type
    aim(fight, attack, target)
    fight.attacks.append(attack)
    return attack


def aim(fight: PrerollFight, attack: EnemyAttack, target: Fighter) -> None:
    attack.target = attack.taken_by = target.id
    attack.warded = fight.round == 1 and any(target.id in caster.wards for caster in fight.roster.values())
    attack.final = sums.final_roll(attack)


def threatens(fight: PrerollFight, attack: EnemyAttack) -> bool:
    """Whether it is an open hit, or will be one if nothing changes."""
    if attack.result is Result.INCOMING:
        return can_strike(fight, attack) and sums.hits(fight.settings, attack.final)
    return attack.result is Result.HIT and not attack.closed


def can_strike(fight: PrerollFight, attack: EnemyAttack) -> bool:
    attacker = fight.roster.get(attack.attacker)
    return attacker is not None and attacker.up


def room_for(attack: EnemyAttack, manner: Manner, how: How) -> str | None:
    """Why the attack cannot take such a guard, if it cannot."""
    if how is How.POINT and any(guard.how is How.POINT for guard in attack.guards):
        return "has been halved by a point already"
    if manner is Manner.DEFEND and any(guard.manner is Manner.DEFEND for guard in attack.guards):
        return "has a defender already, but can still be warded"
    return None


def add_guard(play: Play[PrerollFight], attack: EnemyAttack, guard: Guard) -> None:
    """Put a paid-for guard on an attack, before or after it has landed."""
    attack.guards.append(guard)
    if guard.manner is Manner.DEFEND and guard.by != attack.taken_by:
        lift(play, attack)
        attack.taken_by = guard.by
        if attack.result is not Result.INCOMING:
            _strike(play, attack)
    rework(play, attack)
    if not sums.hits(play.fight.settings, attack.final):
        credit(play.fight, attack, guard.by)


def land(play: Play[PrerollFight], attack: EnemyAttack) -> None:
    """Land an incoming attack, after the oldest readied point that fits it."""
    fight = play.fight
    if attack.roll != NATURAL_20 and sums.hits(fight.settings, attack.final):
        for readied in fight.readied:
            guard = fight.roster[readied.by]
            able = guard.up and guard.points and not room_for(attack, readied.manner, How.POINT)
            if readied.target == attack.taken_by and able:
                budget.spend_point(play, guard)
                add_guard(play, attack, Guard(guard.id, readied.manner, How.POINT))
                detail = f"on attack {attack.number}: {telling.points_left(guard)}."
                play.say(f"{guard}'s readied point fires", detail, icon="🛡️", about=guard, tell=[guard])
                break
    _strike(play, attack)
    if not play.quiet:
        play.lines.append(telling.attack_line(fight, attack))


def rework(play: Play[PrerollFight], attack: EnemyAttack) -> None:
    """Work the attack out again, and with it the health of whoever it has landed on."""
    attack.final = sums.final_roll(attack)
    if attack.result is not Result.INCOMING:
        _judge(play.fight, attack)
        wounds.revise(play, play.fight.get(attack.taken_by), attack.number, attack.damage)


def lift(play: Play[PrerollFight], attack: EnemyAttack) -> None:
    """Take a landed attack off whoever took it."""
    if attack.result is not Result.INCOMING:
        wounds.withdraw(play, play.fight.get(attack.taken_by), attack.number)


def cancel(play: Play[PrerollFight], attack: EnemyAttack, why: str) -> None:
    """Cancel an attack, and give back a point spent on it."""
    lift(play, attack)
    attack.result, attack.damage = Result.CANCELLED, 0
    if not play.quiet:
        attacker, taker = play.fight.get(attack.attacker), play.fight.get(attack.taken_by)
        play.say(f"{attack.number}. {attacker} → {taker}", f"is cancelled: {why}.", icon="🚫")
    drop_guards(play, attack, (How.POINT,))


def drop_guards(play: Play[PrerollFight], attack: EnemyAttack, costs: tuple[How, ...]) -> None:
    """Take off the guards that were paid for so, and give back what they cost."""
    credit(play.fight, attack, None)
    for guard in attack.guards:
        if guard.how in costs and (payer := play.fight.roster.get(guard.by)):
            if guard.how is How.POINT:
                payer.points += 1
            else:
                payer.acted = False
            cost = "Defense Point" if guard.how is How.POINT else "action"
            play.say(f"{payer} gets their {cost} back.", icon="↩️", about=payer, tell=[payer])
    attack.guards = [guard for guard in attack.guards if guard.how not in costs]


def credit(fight: PrerollFight, attack: EnemyAttack, stopper: int | None) -> None:
    """Record who stopped the hit, for the recap."""
    if attack.stopped_by is not None:
        fight.get(attack.stopped_by).tally.stopped -= 1
    if stopper is not None:
        fight.get(stopper).tally.stopped += 1
    attack.stopped_by = stopper


def _judge(fight: PrerollFight, attack: EnemyAttack) -> None:
    hit = sums.hits(fight.settings, attack.final)
    attack.result = Result.HIT if hit else Result.MISS
    attack.damage = telling.attack_damage(fight, attack).amount if hit else 0


def _strike(play: Play[PrerollFight], attack: EnemyAttack) -> None:
    attack.final = sums.final_roll(attack)
    _judge(play.fight, attack)
    wounds.hurt(play, play.fight.get(attack.taken_by), Blow(attack.damage, attack.attacker, attack.number))
