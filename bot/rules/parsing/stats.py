"""Parses a pre-roll sheet's stats, die and damage."""

import re
from collections.abc import Container

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.core.rulebook import DEFENCE
from bot.rules.core.structs import Value
from bot.rules.parsing.dice import parse
from bot.rules.parsing.names import checked_text, clean, fold
from bot.rules.parsing.values import split_list, whole_number

_RANGE = re.compile(r"([0-9]{1,6}) ?(?:[-–—]|to) ?([0-9]{1,6})")
_NUMBER = re.compile(r"[-+−–]? ?[0-9]+")
_ALWAYS = re.compile(r"always ?(.+)", re.IGNORECASE)
_PAIR = re.compile(r"([^=:]+?) ?[=:] ?([^=:]+)")
_SPACED_PAIR = re.compile(r"([^\d=:+−–-]+?)(?: |(?=[-+−–]))(always ?[0-9]+|none|[-+−–]? ?d?[0-9].*)", re.IGNORECASE)
_SPACES_FOR_COMMAS = re.compile(r"(?<=[0-9]) (?=[^\W\d][^\d=:]*[=:])")
_MAX_ITEM_LENGTH = 200
_ABILITIES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
ABILITY_SPELLINGS = {name: name[:3] for name in _ABILITIES} | {name[:3]: name for name in _ABILITIES}
"""The other way to write each of the six usual abilities."""
_AROUND_A_STAT = re.compile(
    r"[(),:;]| - |\b(?:saves?|saving|throws?|checks?|rolls?|tests?|group|dc ?[0-9]+|vs|versus|against|with|for|to)\b",
    re.IGNORECASE,
)


class Stat(Value, omit_defaults=True):
    """A stat: a bonus, a replacement die, or a fixed result."""

    key: str
    name: str
    adds: int = 0
    die: str | None = None
    always: int | None = None

    @property
    def value(self) -> str:
        """The value as text that `read_stats` accepts."""
        return self.die or (str(self.adds) if self.always is None else f"always {self.always}")

    @property
    def blank(self) -> bool:
        return not self.adds and self.die is None and self.always is None


def stat_key(name: str) -> str:
    key = fold(name)
    return DEFENCE if key == "defense" else key


def find_stat(name: str, keys: Container[str]) -> str | None:
    """Return the key that this name stands for, if it is among them. "Wisdom" also finds "wis", and the reverse."""
    key = stat_key(name)
    return next((each for each in (key, ABILITY_SPELLINGS.get(key)) if each and each in keys), None)


def stat_in(phrase: str, keys: Container[str]) -> str:
    """Return the part of a phrase such as "Wisdom save" or "Climb (Str)" that names a stat.

    That is the first part that is among the keys, or else the only part, or else the whole phrase.
    """
    parts = [part for piece in _AROUND_A_STAT.split(phrase) if (part := piece.strip(" .!-"))]
    return next((each for each in (phrase, *parts) if find_stat(each, keys)), parts[0] if len(parts) == 1 else phrase)


def read_die(typed: str) -> str:
    """Parse dice or a range such as 1-999, and return the notation."""
    if found := _RANGE.fullmatch(clean(typed).lower()):
        low, high = map(int, found.groups())
        if low >= high:
            raise Refusal("not_a_die", typed=typed)
        return parse(f"d{high - low + 1}{low - 1:+}").notation
    dice = parse(typed)
    if not dice.pools:
        raise Refusal("not_a_die", typed=typed)
    return limit_sheet_dice(dice.notation)


def read_damage(typed: str, what: str = "damage", least: int = 0) -> str:
    """Parse a number, dice or a range, and return the notation."""
    if _RANGE.fullmatch(clean(typed).lower()):  # otherwise "1-4" would be read as a subtraction
        return read_die(typed)
    dice = parse(typed)
    limits.within(what, dice.extremes[1], least, limits.HEALTH)
    return limit_sheet_dice(dice.notation)


def limit_sheet_dice(notation: str) -> str:
    """Refuse too many dice, because every preview evaluates them."""
    if sum(pool.count for pool in parse(notation).pools) > limits.SHEET_DICE:
        raise Refusal("too_many_dice", most=limits.SHEET_DICE)
    return notation


def read_stats(typed: str) -> list[Stat]:
    """Parse a list of stats. A blank stat means that the stat of that name is to be cleared."""
    stats: dict[str, Stat] = {}
    for item in split_list(typed) or [typed]:
        if len(item) > _MAX_ITEM_LENGTH:
            raise Refusal("not_a_stat", typed=item)
        for stat in map(_stat, _SPACES_FOR_COMMAS.split(item)):
            if stat.key in stats:
                raise Refusal("stat_twice", name=stat.name)
            stats[stat.key] = stat
    return list(stats.values())


def _stat(item: str) -> Stat:
    if not (found := _PAIR.fullmatch(item) or _SPACED_PAIR.fullmatch(item)):
        raise Refusal("not_a_stat", typed=item)
    name, value = checked_text(found[1], "stat_name", limits.LABEL).lower(), found[2]
    key = stat_key(name)
    if fold(value) == "none":
        return Stat(key, name)
    if _NUMBER.fullmatch(value):
        return Stat(key, name, whole_number("a_stat", value, -limits.BONUS, limits.BONUS))
    if always := _ALWAYS.fullmatch(value):
        return Stat(key, name, always=whole_number("a_stat", always[1], 0, limits.SIDES))
    try:
        return Stat(key, name, die=read_die(value))
    except Refusal as refusal:
        raise Refusal("not_a_stat", typed=item) if refusal.template == "not_dice" else refusal from None
