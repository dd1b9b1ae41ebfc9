"""Rolled dice with their faces."""

from collections.abc import Sequence

from bot.rules.core.events import AddedStat, DiceRolled
from bot.rules.parsing.dice import DiceResult, parse
from bot.text.lines import Line
from bot.text.phrases import dotted, signed

_FACES_SHOWN = 20


def roll_line(who: str, roll: DiceRolled) -> Line:
    rolled = DiceResult(parse(roll.dice), [list(faces) for faces in roll.faces], roll.total)
    return Line(f"{who} rolls {roll.total}.", dotted(worked_out(rolled, roll.stats), roll.label), "🎲")


def worked_out(rolled: DiceResult, stats: Sequence[AddedStat] = ()) -> str:
    """Format a roll with its faces, such as "2d6 (3, 5) + 3 + 2 str = 13"."""
    terms = []
    for pool, faces in zip(rolled.dice.pools, rolled.faces, strict=True):
        shown = ", ".join(map(str, faces[:_FACES_SHOWN])) + (", …" if len(faces) > _FACES_SHOWN else "")
        terms.append(f"{'−' if pool.sign < 0 else '+'} {pool.notation} ({shown})")
    if not terms:
        return str(rolled.total)
    if rolled.dice.flat:
        terms.append(signed(rolled.dice.flat))
    terms += [f"{signed(stat.value)} {stat.name}" for stat in stats]
    return f"{' '.join(terms).removeprefix('+ ')} = {rolled.total}"
