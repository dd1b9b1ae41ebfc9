"""A combatant's sheet: reading it from what people type, and writing it back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeVar

from bot.rules import enlist
from bot.rules.d20.keys import choose, modifier_of
from bot.rules.d20.model import ARMOUR, DAMAGE, KEY, Class, Creature, D20Fight, Save, Stat, Weapon
from bot.rules.dice import parse
from bot.rules.errors import Refusal
from bot.rules.health import veil, veiled
from bot.rules.lookup import find_many
from bot.rules.names import fold, split_list
from bot.rules.play import Move, Play, Ref
from bot.rules.wording import listed, modifier, number, quoted, secret

K = TypeVar("K", Stat, Save)

_BLANK = {
    "class": "none",
    "stats": "",
    "saves": "",
    "ac": str(ARMOUR),
    "bonus": "0",
    "damage": DAMAGE,
    "weapon": "melee",
}
FIELDS = tuple(_BLANK)
_STATS = {name: stat for stat in Stat for name in (stat.value, stat.word.lower())}
_PAIR = re.compile(r"\s*([^\W\d]+)\s*[=:]?\s*([-+−–]?\s*[0-9]+)\s*")


def write(play: Play[D20Fight], creature: Creature, name: str, typed: str) -> str:
    match name:
        case "class":
            creature.calling = choose("a class", typed, {each.value: each for each in Class})
        case "stats":
            creature.stats = _with_pairs(creature.stats, typed, "a stat", _STATS, "str=3, con=1")
        case "saves":
            creature.saves = _with_pairs(creature.saves, typed, "a save", {s.value: s for s in Save}, "breath=2")
        case "ac":
            creature.ac = modifier_of("AC", typed)
        case "bonus":
            creature.bonus = modifier_of("The bonus", typed)
        case "damage":
            creature.damage = str(parse(str(parse(typed))))  # its tidy form, too, has to be within the limits
        case _:
            creature.weapon = choose("a weapon", typed, {each.value: each for each in Weapon})
    return veil(play.fight, creature, _describe(creature, name))


def _with_pairs(old: dict[K, int], typed: str, what: str, known: Mapping[str, K], example: str) -> dict[K, int]:
    """Those that are not named stay as they are; "none" clears them all."""
    if fold(typed) == "none":
        return {}
    new: dict[K, int] = {}
    for item in split_list(typed) or [typed]:
        if _PAIR.sub("", item) or not item.strip():
            raise Refusal(f"{quoted(item)} is not {what} with its modifier. Write them like {example}.")
        for name, value in _PAIR.findall(item):
            if (key := choose(what, name, known)) in new:
                raise Refusal(f"{key} is there twice. Give each one once.")
            new[key] = modifier_of(f"The modifier for {key}", value)
    merged = old | new
    return {key: merged[key] for key in known.values() if merged.get(key)}


def read(creature: Creature) -> dict[str, str]:
    """The fields that differ from a blank sheet."""
    fields = {
        "class": creature.calling.value,
        "stats": ", ".join(f"{stat}={value}" for stat, value in creature.stats.items()),
        "saves": ", ".join(f"{save}={value}" for save, value in creature.saves.items()),
        "ac": str(creature.ac),
        "bonus": str(creature.bonus),
        "damage": creature.damage,
        "weapon": creature.weapon.value,
    }
    return {name: value for name, value in fields.items() if value != _BLANK[name]}


def summary(fight: D20Fight, creature: Creature) -> str:
    shown = {*read(creature), "damage", "weapon"} - {"ac"}
    return veil(fight, creature, " · ".join(_describe(creature, name) for name in FIELDS if name in shown))


def _describe(creature: Creature, name: str) -> str:
    stats = ", ".join(f"{stat.word} {modifier(value)}" for stat, value in creature.stats.items())
    saves = ", ".join(f"{save} {modifier(value)}" for save, value in creature.saves.items())
    return {
        "class": "no class" if creature.calling is Class.NONE else creature.calling.value,
        "stats": stats or "no stats",
        "saves": f"saves: {saves or 'none'}",
        "ac": f"AC {number(creature.ac)}",
        "bonus": f"{modifier(creature.bonus)} to hit",
        "damage": f"{creature.damage} damage",
        "weapon": f"{creature.weapon} weapon",
    }[name]


@dataclass(frozen=True)
class WriteSheet(Move[D20Fight]):
    rules = KEY
    name: Ref
    fields: dict[str, str]

    def apply(self, play: Play[D20Fight]) -> None:
        chosen = find_many(play, self.name)
        if any(creature.owner != play.member for creature in chosen):
            play.require_gm("write someone else's sheet")
        if play.fight.round:
            play.require_gm("change a sheet once the fight has begun")
        if not self.fields:
            raise Refusal("Say what to change, with an option such as ac:7. To read your sheet, press Act.")
        for creature in chosen:
            detail = " · ".join(enlist.write_sheet(play, creature, self.fields))
            detail = secret(detail, "sheet changed") if veiled(play.fight, creature) else detail
            play.say(f"{creature}:", detail, icon="📜", about=creature)
        shown = [creature for creature in chosen if not creature.hidden]
        play.summary = f"Changed the sheet of {listed(shown, 6)}." if shown else ""
