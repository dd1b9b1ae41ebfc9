"""The dice that a GM sets, in the options `roll` and `rolls`."""

import re

from bot.rules.core.play import Play
from bot.rules.core.state import Fight
from bot.rules.parsing.lists import separator, split_list
from bot.rules.parsing.names import fold
from bot.rules.parsing.numbers import whole_number


def d20_face(typed: str) -> int:
    return whole_number("d20", typed, 1, 20)


def given_d20s(play: Play, typed: str | None) -> list[int]:
    """The d20s in a `roll` option."""
    if typed is None:
        return []
    play.require_gm("set_dice")
    play.given = True
    parts = [word for part in split_list(typed) for word in part.split()] or [typed]
    return [d20_face(part) for part in parts]


def roll_entries(fight: Fight, rolls: str) -> list[str]:
    """Split a `rolls` option, but not inside a name such as "Aldric, the Bold"."""
    mark, entries = separator(rolls), list[str]()
    names = [fold(c.name) + mark for c in fight.roster.values() if mark in c.name]
    for part in split_list(rolls):
        across = fold(re.split("[=>→]", entries[-1])[-1] + mark + part.partition("=")[0] + mark) if entries else None
        if across and any(name.startswith(across) for name in names):
            entries[-1] += mark + part
        else:
            entries.append(part)
    return entries
