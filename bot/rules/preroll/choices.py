"""What a character can pick now. Each choice is a move that the rules would accept."""

from collections.abc import Iterator
from functools import partial

from bot.rules.core.choices import Menu, Offer, Panel
from bot.rules.core.errors import Refusal, allowed
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.state import Side
from bot.rules.moves.actions import Act, Strike
from bot.rules.moves.picks import likeliest_first
from bot.rules.preroll import budget, enemy_attacks, guards, healing, rulebook
from bot.rules.preroll.events import Unblockable
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.healing import Heal
from bot.rules.preroll.rulebook import MOST_WARDED, NATURAL_20
from bot.rules.preroll.state import Fighter, How, Manner, PrerollFight


def menus(fight: PrerollFight, fighter: Fighter, panel: Panel, stage: str) -> list[Menu]:
    if fighter.side is Side.ENEMIES:
        return [Menu("extra", _extra_attacks(fight, fighter))] if panel is Panel.ACT else []
    attack = Menu("attack", _attacks(fight, fighter), require=partial(_require_hit, fight, fighter))
    if panel is Panel.CARD:
        return [attack]
    readying = [Menu(f"ready-{manner}", _readying(fight, fighter, manner)) for manner in Manner]
    if not fight.round:
        wards = Menu("wards", _passives(fight, fighter, Manner.WARD), MOST_WARDED)
        return [wards, Menu("covers", _passives(fight, fighter, Manner.DEFEND)), *readying]
    how = How.POINT if panel is Panel.REACT else How.ACTION
    heal = Menu("heal", _heals(fight, fighter, how), require=partial(healing.require_healer, fight, fighter, how))
    affords = partial(guards.affordable, fight, fighter, Manner.WARD, how)
    helping = [Menu("guard", _guards(fight, fighter, how), require=affords), heal]
    if panel is Panel.REACT:
        return helping + readying
    return [attack, *helping, Menu("other", _other(fight, fighter), buttons=True)]


def _attacks(fight: PrerollFight, fighter: Fighter) -> Iterator[Offer]:
    if allowed(_require_hit, fight, fighter):
        foes = likeliest_first(foe for foe in fight.in_play(Side.ENEMIES) if foe.up)
        yield from (Offer(str(foe.id), Strike(foe.id, fighter.id)) for foe in foes)


def _require_hit(fight: PrerollFight, fighter: Fighter) -> None:
    if not rulebook.hits(fight.settings, roll := budget.turn_roll(fight, fighter)):
        raise Refusal("would_miss", who=fighter, roll=roll)


def _other(fight: PrerollFight, fighter: Fighter) -> Iterator[Offer]:
    if allowed(budget.turn_roll, fight, fighter):
        yield Offer("act", Act("?", fighter.id), asks="description")


def _extra_attacks(fight: PrerollFight, enemy: Fighter) -> Iterator[Offer]:
    if fight.round and enemy.up:
        yield from (Offer(str(target.id), Strike(target.id, enemy.id)) for target in fight.in_play(Side.PLAYERS))


def _guards(fight: PrerollFight, fighter: Fighter, how: How) -> Iterator[Offer]:
    try:
        affordable = [guards.affordable(fight, fighter, manner, how) for manner in Manner]
    except Refusal:
        return
    past = Hindsight(fight)
    allies = {ally.id for ally in fight.in_play(Side.PLAYERS)}
    threats = [a for a in fight.attacks if a.taken_by in allies and enemy_attacks.threatens(fight, a)]
    for attack in sorted(threats, key=lambda threat: (threat.roll == NATURAL_20, threat.taken_by != fighter.id)):
        number, victim = attack.number, attack.taken_by
        if not guards.is_worth_guarding(fight, attack, past):
            continue
        if attack.roll == NATURAL_20:
            move = Protect(Manner.WARD, how, victim, number, fighter.id)
            yield Offer(str(number), move, shown=Unblockable(number, attack.attacker, victim))
        for guard in affordable:
            if not _differs(guard.manner, fighter, victim):
                continue
            if allowed(guards.require_possible, fight, attack, guard, past):
                yield Offer(f"{guard.manner}-{number}-{victim}", Protect(guard.manner, how, victim, number, fighter.id))


def _differs(manner: Manner, fighter: Fighter, protected: int) -> bool:
    """Defending oneself comes to the same as warding, which leaves room for another defender."""
    return manner is Manner.WARD or protected != fighter.id


def _heals(fight: PrerollFight, healer: Fighter, how: How) -> Iterator[Offer]:
    if allowed(healing.require_healer, fight, healer, how):
        for patient in sorted(filter(healing.is_hurt, fight.in_play(Side.PLAYERS)), key=lambda each: each.health):
            if rulebook.healing(fight.settings, healer, patient, how) is not None:
                yield Offer(str(patient.id), Heal(how, patient.id, healer.id))


def _readying(fight: PrerollFight, fighter: Fighter, manner: Manner) -> Iterator[Offer]:
    if fighter.up and fighter.points:
        full = guards.fully_guarded(fight, fighter)
        for target in fight.in_play(Side.PLAYERS):
            if _differs(manner, fighter, target.id) and target.id not in full:
                yield Offer(str(target.id), Protect(manner, How.READY, target.id, actor=fighter.id))


def _passives(fight: PrerollFight, fighter: Fighter, manner: Manner) -> Iterator[Offer]:
    if fighter.up:
        for target in fight.in_play(Side.PLAYERS):
            yield Offer(str(target.id), Protect(manner, How.PASSIVE, (target.id,), actor=fighter.id))
