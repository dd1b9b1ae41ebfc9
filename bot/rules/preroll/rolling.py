"""Rolling a round: the dice, the enemies' targets, the turn order and the roll list."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass

from bot.rules.errors import Refusal
from bot.rules.lookup import find, roll_entries
from bot.rules.model import Cast, Slot
from bot.rules.names import whole_number
from bot.rules.play import Play
from bot.rules.preroll import landing, telling
from bot.rules.preroll.attacking import require_target
from bot.rules.preroll.model import NATURAL_20, Fighter, PrerollFight
from bot.rules.recruit import Side
from bot.rules.settings import EnemyOrder, Order
from bot.rules.wording import Line, counted, quoted

_ENTRY = re.compile(r"(?P<who>.+?)\s*(?:=\s*(?P<face>[^=>→]*?)\s*(?:(?:-?>|→)\s*(?P<target>.+))?)")


@dataclass(frozen=True, slots=True)
class _Wish:
    """One entry of the GM's `rolls`."""

    face: int | None = None
    target: int | None = None


def cast(play: Play[PrerollFight], rolls: str | None, earlier: list[Cast]) -> list[Cast]:
    fight = play.fight
    wishes, kept = _read(play, rolls or ""), defaultdict[Slot, list[Cast]](list)
    for old in earlier:
        kept[old.who].append(old)
    casts, drafted = [], set(kept)
    for fighter in fight.roster.values():
        for index in range(_dice_for(fighter)):
            wish = wishes[fighter.id][index] if index < len(wishes[fighter.id]) else _Wish()
            old = kept[fighter.id][index] if index < len(kept[fighter.id]) else Cast(fighter.id, 0)
            new = Cast(fighter.id, wish.face or old.face or play.roll(), bool(wish.face) or old.given)
            if wish.target is not None:
                new.target, new.aimed = wish.target, True
            elif old.target in fight.roster and (old.aimed or _exposed(fight.roster[old.target])):
                new.target, new.aimed = old.target, old.aimed
            casts.append(new)
    joined = any(fighter.id not in drafted for fighter in fight.side(Side.PLAYERS))
    _aim(play, [c for c in casts if fight.members(c.who)[0].side is Side.ENEMIES], spread=joined)
    return [c for c in casts if c.target is not None or fight.members(c.who)[0].side is Side.PLAYERS]


def _dice_for(fighter: Fighter) -> int:
    return 1 if fighter.side is Side.PLAYERS else fighter.attacks if _exposed(fighter) else 0


def _exposed(fighter: Fighter) -> bool:
    return fighter.up and fighter.present


def _read(play: Play[PrerollFight], rolls: str) -> defaultdict[int, list[_Wish]]:
    wishes = defaultdict[int, list[_Wish]](list)
    for entry in roll_entries(play.fight, rolls):
        found = _ENTRY.fullmatch(entry)
        run_together = found and "=" in found["who"] and not any("=" in c.name for c in play.fight.roster.values())
        if found is None or run_together or not (found["face"] or found["target"]):
            raise Refusal(
                f"{quoted(entry)} is not a roll. Write them, with commas, like Ana=14, Lord=17>Ana, Lord=>Bo."
            )
        fighter = find(play, found["who"])
        face = whole_number("A d20", found["face"], 1, 20) if found["face"] else None
        target = find(play, found["target"], Side.PLAYERS) if found["target"] else None
        if target is not None:
            if fighter.side is Side.PLAYERS:
                raise Refusal(f"{fighter} picks a target on their own turn. Give only the roll.")
            require_target(target)
        wishes[fighter.id].append(_Wish(face, target.id if target else None))
        if len(wishes[fighter.id]) > (dice := _dice_for(fighter)):
            raise Refusal(f"{fighter} has {counted(dice, 'roll')} this round, and you gave more. Leave the rest out.")
    return wishes


def _aim(play: Play[PrerollFight], attacks: list[Cast], *, spread: bool) -> None:
    """Aim what the GM has not: at the standing target, or one of those attacked least so far.

    A target from a draft stays, unless newcomers make it fair to `spread` the attacks anew.
    """
    exposed = [fighter.id for fighter in play.fight.side(Side.PLAYERS) if _exposed(fighter)]
    load = Counter[int]()
    least: list[int] = []
    for attack in attacks:
        if not attack.aimed and exposed:
            if not least:
                fewest = min(load[candidate] for candidate in exposed)
                least = [candidate for candidate in exposed if load[candidate] == fewest]
            standing = play.fight.members(attack.who)[0].target
            if standing in exposed:
                attack.target = standing
            elif attack.target is None or (spread and attack.target not in least):
                attack.target = play.pick(least)
        if attack.target is not None:
            load[attack.target] += 1
            if attack.target in least:
                least.remove(attack.target)


def open_round(play: Play[PrerollFight], casts: list[Cast]) -> None:
    fight = play.fight
    for die in casts:
        [fighter] = fight.members(die.who)
        if die.target is None:
            take_roll(fighter, die.face, given=die.given)
        else:
            fighter.tally.twenties += die.face == NATURAL_20
            landing.make(fight, fighter, fight.roster[die.target], die.face, given=die.given)
    fight.order = _order(fight)
    if not play.quiet:
        play.lines += _roll_list(fight)


def take_roll(fighter: Fighter, face: int, *, given: bool = False) -> None:
    fighter.roll, fighter.given, fighter.acted = face, given, False
    fighter.tally.twenties += face == NATURAL_20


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


def _roll_list(fight: PrerollFight) -> list[Line]:
    title = f"Round {fight.round}"
    lines = [Line(title, f"· {fight.settings.hit} or more hits", "🎲", chat=title)]
    by_enemy = defaultdict[int, list[Line]](list)
    for attack in fight.attacks:
        by_enemy[attack.attacker].append(telling.attack_line(fight, attack))
    for slot in fight.order:
        entries = [
            line
            for member in fight.members(slot)
            for line in ([telling.roll_line(fight, member)] if member.side is Side.PLAYERS else by_enemy[member.id])
        ]
        if slot is Side.ENEMIES and entries:
            entries = [*entries, Line()] if slot == fight.order[0] else [Line(), *entries]
        lines += entries
    return lines
