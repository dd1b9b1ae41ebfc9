"""The faces that a GM sets, each checked against the dice that it could be for."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from bot.rules.core.errors import Refusal
from bot.rules.core.play import Play
from bot.rules.core.rulebook import D20, DEFENCE, Kind, Table
from bot.rules.core.state import Die, Side
from bot.rules.core.values import Value
from bot.rules.outcomes import luck
from bot.rules.outcomes.facts import Sum
from bot.rules.parsing.dice import parse
from bot.rules.parsing.numbers import whole_number
from bot.rules.parsing.stats import stat_key
from bot.rules.preroll import prospects, rulebook, sums
from bot.rules.preroll.state import Fighter, PrerollFight

_SEVERAL = re.compile(r"[0-9][\s,;]+[0-9]")


class Wish(Value):
    face: int | None = None
    against: int | None = None  # the target's die


def _face(typed: str, dice: Iterable[str | None], who: Fighter) -> int:
    real = sorted(set(filter(None, dice)))
    if not real:
        raise Refusal("rolls_nothing", who=who)
    lowest, highest = min(luck.extremes(die)[0] for die in real), max(luck.extremes(die)[1] for die in real)
    face = whole_number("d20" if real == [D20] else "a_roll", typed, lowest, highest)
    if not any(luck.can_show(die, face) for die in real):
        raise Refusal("no_such_face", face=face, dice=real)
    return face


def read(
    fight: PrerollFight,
    fighter: Fighter,
    typed: str,
    target: Fighter | None,
    table: Table | None = None,
    *,
    either: bool = False,
) -> Wish:
    """ "15", "15/7" or "/7". With `either`, a lone number under a Defence table is for the target's die."""
    own, _, other = (part.strip() for part in typed.partition("/"))
    foes = [target] if target else fight.side(fighter.side.other) or [fighter]
    if fighter.side is Side.PLAYERS:
        tables = rulebook.actions_of(fight, fighter)
        dice = [sums.plain_die(fight, fighter), *(sums.die_for(fight, fighter, each.stat) for each in tables)]
        dice += [sums.die_for(fight, fighter, stat_key(goal.stat)) for goal in fight.goals]
        opposed, stat = any(each.opposed for each in tables), DEFENCE
    elif (table := table or rulebook.enemy_table(fight, fighter, target)).kind is Kind.DEFENCE:
        if own and (other or not either):
            raise Refusal("target_rolls", who=fighter)
        own, other, dice, opposed, stat = "", own or other, [], True, table.stat
    else:
        dice, opposed, stat = [sums.die_for(fight, fighter, table.stat)], table.opposed, DEFENCE
    if other and not opposed:
        raise Refusal("nothing_opposes", who=fighter)
    opposing = (sums.die_for(fight, foe, stat) for foe in foes)
    return Wish(
        _face(own, dice, fighter) if own or not other else None, _face(other, opposing, foes[0]) if other else None
    )


def of_attack(
    play: Play[PrerollFight],
    fighter: Fighter,
    typed: str | None,
    target: Fighter | None = None,
    table: Table | None = None,
) -> Wish:
    """The `roll` option."""
    if typed is None:
        return Wish()
    play.require_gm("set_dice")
    if _SEVERAL.search(typed):
        raise Refusal("one_roll")
    play.given = True
    return read(play.fight, fighter, typed, target, table, either=True)


def granted(die: Die, wish: Wish) -> Die:
    if wish.against is not None:
        die = replace(die, against=wish.against)
    if wish.face is None:
        return die
    if luck.can_show(die.die, wish.face):
        return replace(die, face=wish.face, given=True, wish=None)
    return replace(die, given=False, wish=wish.face)


def cast(play: Play[PrerollFight], fighter: Fighter, wish: Wish, table: Table | None = None) -> Die:
    """Roll the die that it is likeliest to need, unless the GM has set that. Others follow from the round's seed."""
    fight = play.fight
    if table is None:
        table = (
            prospects.main_table(fight, fighter)
            if fighter.side is Side.PLAYERS
            else rulebook.enemy_table(fight, fighter)
        )
    if table is not None and table.kind is Kind.DEFENCE:
        die = fight.book.die
    else:
        die = (table and sums.die_for(fight, fighter, table.stat)) or sums.plain_die(fight, fighter)
    if wish.face is not None and luck.can_show(die, wish.face):
        return granted(Die(fighter.id, wish.face, die=die), wish)
    return granted(Die(fighter.id, play.roll() if die == D20 else parse(die).roll(play.roll).total, die=die), wish)


def roll_now(play: Play[PrerollFight], fighter: Fighter, stat: str, typed: str | None) -> Sum:
    """Outside the round's dice, for something that only a GM can ask for."""
    die = sums.die_for(play.fight, fighter, stat)
    face = 0
    if typed is not None:
        face = _face(typed.strip(), [die], fighter)
    elif die is not None:
        face = parse(die).roll(play.roll).total
    return sums.own(play.fight, fighter, stat, Die(fighter.id, face, typed is not None, die=die or D20), ())
