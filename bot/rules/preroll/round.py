"""Rolling a round: the dice, the enemies' targets, the turn order and the roll list."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core.errors import Refusal
from bot.rules.core.play import Play
from bot.rules.core.settings import EnemyOrder, Order
from bot.rules.core.state import Die, Side, Slot
from bot.rules.parsing.lookup import Directory
from bot.rules.parsing.set_rolls import d20_face, roll_entries
from bot.rules.preroll import enemy_attacks, rulebook
from bot.rules.preroll.events import AttackReport, Rolled, RollList
from bot.rules.preroll.state import Fighter, PrerollFight

_ENTRY = re.compile(r"(?P<who>.+?)\s*(?:=\s*(?P<face>[^=>→]*?)\s*(?:(?:-?>|→)\s*(?P<target>.+))?)")


@dataclass(frozen=True, slots=True)
class _Wish:
    """One entry of the GM's `rolls`."""

    face: int | None = None
    target: int | None = None


def roll_dice(play: Play[PrerollFight], rolls: str | None, earlier: Sequence[Die]) -> list[Die]:
    fight = play.fight
    wishes, kept = _read(play, rolls or ""), defaultdict[Slot, list[Die]](list)
    for old in earlier:
        kept[old.who].append(old)
    joined = any(fighter.id not in kept for fighter in fight.side(Side.PLAYERS))
    dice = []
    for fighter in fight.roster.values():
        for index in range(_dice_for(fighter)):
            wish = wishes[fighter.id][index] if index < len(wishes[fighter.id]) else _Wish()
            old = kept[fighter.id][index] if index < len(kept[fighter.id]) else Die(fighter.id, 0)
            dice.append(_die(play, wish, old))
    return _aimed(play, dice, spread=joined)


def _die(play: Play[PrerollFight], wish: _Wish, old: Die) -> Die:
    face, given, roster = wish.face or old.face or play.roll(), wish.face is not None or old.given, play.fight.roster
    if wish.target is not None:
        return Die(old.who, face, given, wish.target, aimed=True)
    if old.target in roster and (old.aimed or _exposed(roster[old.target])):
        return Die(old.who, face, given, old.target, old.aimed)
    return Die(old.who, face, given)


def _dice_for(fighter: Fighter) -> int:
    if fighter.side is Side.PLAYERS:
        return 1
    return fighter.attacks if _exposed(fighter) else 0


def _exposed(fighter: Fighter) -> bool:
    return fighter.up and fighter.present


def _read(play: Play[PrerollFight], rolls: str) -> defaultdict[int, list[_Wish]]:
    wishes = defaultdict[int, list[_Wish]](list)
    if not rolls:
        return wishes
    names = Directory(play)
    for entry in roll_entries(play.fight, rolls):
        found = _ENTRY.fullmatch(entry)
        run_together = found and "=" in found["who"] and not any("=" in c.name for c in play.fight.roster.values())
        if found is None or run_together or not (found["face"] or found["target"]):
            raise Refusal("not_a_round_roll", typed=entry)
        fighter = names.one(found["who"])
        face = d20_face(found["face"]) if found["face"] else None
        target = names.one(found["target"], Side.PLAYERS) if found["target"] else None
        if target is not None:
            if fighter.side is Side.PLAYERS:
                raise Refusal("picks_own_target", who=fighter)
            enemy_attacks.require_target(target)
        wishes[fighter.id].append(_Wish(face, target.id if target else None))
        if fighter.hidden and fighter.side is Side.ENEMIES:
            raise Refusal("hidden_has_no_roll", who=fighter)
        if len(wishes[fighter.id]) > _dice_for(fighter):
            raise Refusal("too_many_rolls", who=fighter, count=_dice_for(fighter))
    return wishes


def _aimed(play: Play[PrerollFight], dice: list[Die], *, spread: bool) -> list[Die]:
    """Aim the attacks that the GM has not: at the standing target, or one of those attacked least so far.

    A target from a draft stays, unless newcomers make it fair to `spread` the attacks anew. An attack with nobody to
    aim at is left out.
    """
    exposed = [fighter.id for fighter in play.fight.side(Side.PLAYERS) if _exposed(fighter)]
    load, least, aimed = Counter[int](), list[int](), []
    for die in dice:
        [fighter], target = play.fight.members(die.who), die.target
        if fighter.side is Side.PLAYERS:
            aimed.append(die)
            continue
        if not die.aimed and exposed:
            if not least:
                fewest = min(load[candidate] for candidate in exposed)
                least = [candidate for candidate in exposed if load[candidate] == fewest]
            if fighter.target is not None and fighter.target in exposed:
                target = fighter.target
            elif target is None or (spread and target not in least):
                target = play.pick(least)
        if target is not None:
            aimed.append(replace(die, target=target))
            load[target] += 1
            if target in least:
                least.remove(target)
    return aimed


def open_round(play: Play[PrerollFight], dice: Sequence[Die]) -> None:
    fight = play.fight
    fight.opening_readied = fight.readied
    for fighter in fight.roster.values():
        fighter.opening_points = fighter.points
    for die in dice:
        [fighter] = fight.members(die.who)
        if die.target is None:
            fighter.roll, fighter.given, fighter.acted = die.face, die.given, False
        else:
            enemy_attacks.make(fight, fighter, fight.roster[die.target], die.face, given=die.given, added=False)
    fight.order = _order(fight)
    play.tell(_roll_list(fight))


def arrive(play: Play[PrerollFight], fighter: Fighter) -> None:
    fighter.roll = play.roll()
    play.tell(rolled(play.fight, fighter, fighter.roll))


def rolled(fight: PrerollFight, fighter: Fighter, roll: int) -> Rolled:
    return Rolled(fighter.id, roll, fighter.given, rulebook.verdict(fight.settings, roll), fighter.state, fighter.away)


def _order(fight: PrerollFight) -> list[Slot]:
    settings, characters = fight.settings, fight.side(Side.PLAYERS)
    if settings.order is Order.ROLL:
        characters.sort(key=lambda fighter: -(fighter.roll or 0))
    players: list[Slot] = [Side.PLAYERS] if settings.order is Order.FREE else [fighter.id for fighter in characters]
    if settings.enemies is EnemyOrder.FIRST:
        return [Side.ENEMIES, *players]
    if settings.enemies is EnemyOrder.LAST:
        return [*players, Side.ENEMIES]
    # Enemies keep their places in the roster, and the players' turns fill the others.
    seats = iter(players)
    slots = (fighter.id if fighter.side is Side.ENEMIES else next(seats, None) for fighter in fight.roster.values())
    return [slot for slot in slots if slot is not None]


def _roll_list(fight: PrerollFight) -> RollList:
    entries = defaultdict[int, list[Rolled | AttackReport]](list)
    for attack in fight.attacks:
        entries[attack.attacker].append(enemy_attacks.report(fight, attack))
    for fighter in fight.roster.values():
        if fighter.roll is not None:
            entries[fighter.id].append(rolled(fight, fighter, fighter.roll))
    return RollList(tuple(entry for slot in fight.order for who in fight.members(slot) for entry in entries[who.id]))
