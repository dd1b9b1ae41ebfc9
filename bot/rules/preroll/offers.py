"""What a character can do now, each choice with its outcome from the rules' own checks and sums."""

from collections.abc import Iterator

from bot.rules import wounds
from bot.rules.actions import Act, Strike
from bot.rules.errors import Refusal, allowed
from bot.rules.health import labelled, veil
from bot.rules.model import State
from bot.rules.preroll import budget, guarding, healing, landing, sums
from bot.rules.preroll.guarding import Protect
from bot.rules.preroll.healing import Heal
from bot.rules.preroll.model import MOST_WARDED, NATURAL_20, PASSIVE_WARD, Fighter, How, Manner, PrerollFight
from bot.rules.recruit import Side
from bot.rules.ruleset import Ask, Menu, Offer, Panel


def menus(fight: PrerollFight, fighter: Fighter, panel: Panel) -> list[Menu]:
    if fighter.side is Side.ENEMIES:
        return [Menu("extra", "Extra attack on…", _extra_attacks(fight, fighter))] if panel is Panel.ACT else []
    if panel is Panel.CARD:
        return [Menu("attack", "Attack…", _attacks(fight, fighter))]
    readying = [
        Menu(f"ready-{manner}", f"Ready your point to {manner}…", _readying(fight, fighter, manner))
        for manner in Manner
    ]
    if not fight.round:
        return [
            Menu("wards", f"Passive ward: up to {MOST_WARDED}…", _passives(fight, fighter, Manner.WARD), MOST_WARDED),
            Menu("covers", "Passive defence…", _passives(fight, fighter, Manner.DEFEND)),
            *readying,
        ]
    how = How.POINT if panel is Panel.REACT else How.ACTION
    helping = [
        Menu("guard", f"Defend or ward with your {how}…", _guards(fight, fighter, how)),
        Menu("heal", f"Heal with your {how}…", _heals(fight, fighter, how)),
    ]
    if panel is Panel.REACT:
        return helping + readying
    other = Menu("other", "Something else", _other(fight, fighter), buttons=True)
    return [Menu("attack", "Attack…", _attacks(fight, fighter)), *helping, other]


def _side(fight: PrerollFight, side: Side) -> Iterator[Fighter]:
    return (fighter for fighter in fight.visible() if fighter.side is side)


def _attacks(fight: PrerollFight, fighter: Fighter) -> Iterator[Offer]:
    if fighter.roll is None or not allowed(budget.turn_roll, fight, fighter):
        return
    roll = fighter.roll
    for enemy in (enemy for enemy in _side(fight, Side.ENEMIES) if enemy.up):
        outcome = f"Your {roll} misses"
        if sums.hits(fight.settings, roll):
            damage = sums.damage(fight.settings, roll, fighter.type, enemy)
            kill = ", and defeats it" if damage.amount >= enemy.health else ""
            outcome = f"Your {roll} hits{veil(fight, enemy, f' for {damage}{kill}')}"
        yield Offer(str(enemy.id), labelled(fight, enemy), outcome, Strike(enemy.id, fighter.id))


def _other(fight: PrerollFight, fighter: Fighter) -> Iterator[Offer]:
    if allowed(budget.turn_roll, fight, fighter):
        ask = Ask("description", "What do you try?", "pulls the lever")
        yield Offer("act", "Something else", f"The GM judges your {fighter.roll}", Act("", fighter.id), ask)


def _extra_attacks(fight: PrerollFight, enemy: Fighter) -> Iterator[Offer]:
    for target in _side(fight, Side.PLAYERS) if fight.round and enemy.up else ():
        outcome = f"Rolls attack {len(fight.attacks) + 1}, which lands at once"
        yield Offer(str(target.id), labelled(fight, target), outcome, Strike(target.id, enemy.id))


def _guards(fight: PrerollFight, fighter: Fighter, how: How) -> Iterator[Offer]:
    try:
        guards = [guarding.affordable(fight, fighter, manner, how) for manner in Manner]
    except Refusal:
        return
    threats = [a for a in fight.attacks if landing.threatens(fight, a) and not fight.get(a.taken_by).hidden]
    for attack in sorted(threats, key=lambda threat: (threat.roll == NATURAL_20, threat.taken_by != fighter.id)):
        victim, attacker = fight.get(attack.taken_by), fight.get(attack.attacker)
        if attack.roll == NATURAL_20:
            label = f"Attack {attack.number}: natural 20, cannot be blocked"
            yield Offer(str(attack.number), label, f"{attacker} → {victim}", None)
            continue
        for guard in guards:
            try:
                plan = guarding.plan(fight, attack, guard)
            except Refusal:
                continue
            taker = "you take" if plan.taker is fighter else f"{plan.taker} takes"
            missed = "you" if plan.taker is fighter else plan.taker
            result = f"it misses {missed}" if plan.damage is None else f"still hits, {taker} {plan.damage}"
            whom = "yourself" if victim is fighter else victim
            label = f"{guard.manner.title()} {whom} (attack {attack.number}, {attacker})"
            move = Protect(guard.manner, how, victim.id, attack.number, fighter.id)
            yield Offer(
                f"{guard.manner}-{attack.number}-{victim.id}", label, f"{attack.final} → {plan.final}, {result}", move
            )


def _heals(fight: PrerollFight, healer: Fighter, how: How) -> Iterator[Offer]:
    for patient in sorted(_side(fight, Side.PLAYERS), key=lambda fighter: fighter.health):
        try:
            mending = healing.plan(fight, healer, patient, how)
        except Refusal:
            continue
        outcome = f"Your {healer.roll} would fail"
        if mending is not None:
            health, state = wounds.mended(patient.health, patient.state, mending)
            woken = "" if patient.up else ", up at once" if state is State.UP else ", wakes on their turn"
            outcome = f"Health {patient.health} → {health}{woken}"
        yield Offer(str(patient.id), f"Heal {labelled(fight, patient)}", outcome, Heal(how, patient.id, healer.id))


def _readying(fight: PrerollFight, fighter: Fighter, manner: Manner) -> Iterator[Offer]:
    for target in _side(fight, Side.PLAYERS) if fighter.up and fighter.points else ():
        taken = ", and you take it" if manner is Manner.DEFEND and target is not fighter else ""
        move = Protect(manner, How.READY, target.id, actor=fighter.id)
        yield Offer(str(target.id), labelled(fight, target), f"Halves the next roll that would hit{taken}", move)


def _passives(fight: PrerollFight, fighter: Fighter, manner: Manner) -> Iterator[Offer]:
    outcome = (
        f"Attacks roll {PASSIVE_WARD} lower in round 1" if manner is Manner.WARD else "A position; changes no roll"
    )
    for target in _side(fight, Side.PLAYERS) if fighter.up else ():
        yield Offer(str(target.id), str(target), outcome, Protect(manner, How.PASSIVE, (target.id,), actor=fighter.id))
