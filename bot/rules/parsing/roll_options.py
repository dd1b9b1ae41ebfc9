"""Parses the dice that a GM sets in the options `roll` and `rolls`."""

import re

from bot.rules.core.interfaces import MoveContext
from bot.rules.core.state import Fight
from bot.rules.parsing.lists import name_prefixes, separator, split_list
from bot.rules.parsing.names import fold
from bot.rules.parsing.numbers import whole_number


def d20_face(typed: str) -> int:
    return whole_number("d20", typed, 1, 20)


def given_d20s(ctx: MoveContext, typed: str | None) -> list[int]:
    """Parse the d20s in a `roll` option, which only the GM may use."""
    if typed is None:
        return []
    ctx.require_gm("set_dice")
    ctx.given = True
    parts = [word for part in split_list(typed) for word in part.split()] or [typed]
    return [d20_face(part) for part in parts]


def roll_entries(fight: Fight, rolls: str) -> list[str]:
    """Split a `rolls` option, but not inside a name such as "Aldric, the Bold"."""
    mark, entries = separator(rolls), list[str]()
    heads = name_prefixes((fold(c.name) for c in fight.roster.values() if mark in c.name), mark)
    last = ""  # the name that the last entry ends with
    for part in split_list(rolls):
        if entries and heads and fold(last + mark + part.partition("=")[0]) in heads:
            entries[-1] += mark + part
        else:
            entries.append(part)
        last = re.split("[=>→]", entries[-1])[-1]
    return entries
