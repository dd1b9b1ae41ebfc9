"""A combatant's sheet: reading it from what people type, and writing it back."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec.structs import replace

from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Event
from bot.rules.core.play import Move, Play, Ref
from bot.rules.core.ruleset import SheetField
from bot.rules.d20.events import SheetDoubted, SheetsChanged, SheetWritten
from bot.rules.d20.keys import choose
from bot.rules.d20.modifiers import modifier_of
from bot.rules.d20.state import KEY, Class, Creature, D20Fight, Save, Sheet, Stat, Weapon
from bot.rules.moves.joining import write_sheet
from bot.rules.parsing.dice import parse
from bot.rules.parsing.lists import split_list
from bot.rules.parsing.lookup import find_many
from bot.rules.parsing.names import fold

K = TypeVar("K", Stat, Save)

_LEAST_SCORE = 8  # where a stat looks more like a score of 3 to 18 than like a modifier
_LONGEST_PAIRS = 200
_STATS = {name: stat for stat in Stat for name in (stat.value, stat.name.lower())}
_SAVES = {save.value: save for save in Save}
_PAIR = re.compile(r"\s*([^\W\d]+)\s*[=:]?\s*([-+−–]?\s*[0-9]+)\s*")


def _field(
    name: str,
    read: Callable[[str], Any],
    written: Callable[[Any], str] = str,
    merged: Callable[[Any, Any], object] = lambda old, new: new,
    known: Sequence[str] = (),
) -> SheetField[D20Fight, Creature]:
    """The sheet's field of this name: how it is read from what was typed, and written back."""

    def write(play: Play[D20Fight], creatures: Sequence[Creature], typed: str) -> None:
        new = read(typed)
        for creature in creatures:
            creature.sheet = replace(creature.sheet, **{name: merged(getattr(creature.sheet, name), new)})

    blank = written(getattr(Sheet(), name))
    return SheetField(
        write, lambda fight, creature: written(getattr(creature.sheet, name)), blank, known=lambda fight: known
    )


def _read_pairs(typed: str, what: str, known: Mapping[str, K]) -> dict[K, int | None]:
    """Every key in its order, with None for those that stay as they are. "none" clears them all."""
    if fold(typed) == "none":
        return dict.fromkeys(known.values(), 0)
    new: dict[K, int | None] = dict.fromkeys(known.values())
    for item in split_list(typed) or [typed]:
        if len(item) > _LONGEST_PAIRS or _PAIR.sub("", item) or not item.strip():
            raise Refusal("not_a_pair", typed=item, what=what)
        for name, value in _PAIR.findall(item):
            if new[key := choose(what, name, known)] is not None:
                raise Refusal("pair_twice", key=key)
            new[key] = modifier_of("a_modifier", value)
    return new


def _with_pairs(old: tuple[tuple[K, int], ...], new: Mapping[K, int | None]) -> tuple[tuple[K, int], ...]:
    kept = dict(old)
    merged = ((key, kept.get(key) if value is None else value) for key, value in new.items())
    return tuple((key, value) for key, value in merged if value)


def _pairs(pairs: Sequence[tuple[str, int]]) -> str:
    return ", ".join(f"{key}={value}" for key, value in pairs)


FIELDS: Mapping[str, SheetField[D20Fight, Creature]] = {
    "class": _field("calling", lambda typed: choose("class", typed, {each.value: each for each in Class})),
    "stats": _field("stats", lambda typed: _read_pairs(typed, "stat", _STATS), _pairs, _with_pairs, known=tuple(Stat)),
    "saves": _field("saves", lambda typed: _read_pairs(typed, "save", _SAVES), _pairs, _with_pairs),
    "ac": _field("ac", lambda typed: modifier_of("ac", typed)),
    "bonus": _field("bonus", lambda typed: modifier_of("bonus", typed)),
    # Its tidy form, too, has to be within the limits.
    "damage": _field("damage", lambda typed: parse(parse(typed).notation).notation),
    "weapon": _field("weapon", lambda typed: choose("weapon", typed, {each.value: each for each in Weapon})),
}


def filled_in(fight: D20Fight, creature: Creature) -> list[str]:
    """The fields that differ from a blank sheet."""
    return [name for name, field in FIELDS.items() if field.read(fight, creature) != field.blank]


def news(fight: D20Fight, creature: Creature, names: Sequence[str]) -> list[Event]:
    return [SheetWritten(creature.id, tuple(names), creature.sheet)] if names else []


def doubts(creature: Creature, names: Collection[str] = FIELDS) -> list[Event]:
    sheet = creature.sheet
    scores = tuple((stat.value, value) for stat, value in sheet.stats if value >= _LEAST_SCORE and "stats" in names)
    ac = sheet.ac if sheet.ac > Sheet().ac and "ac" in names else None
    return [SheetDoubted(creature.id, scores, ac)] if scores or ac else []


@dataclass(frozen=True)
class WriteSheet(Move[D20Fight]):
    rules = KEY

    name: Ref
    fields: dict[str, str]

    def apply(self, play: Play[D20Fight]) -> None:
        if play.fight.round:
            play.require_gm("change_sheet_late")
        play.require_seat_or_gm("write_others_sheet")
        chosen = find_many(play, self.name)
        if any(creature.owner != play.actor.member for creature in chosen):
            play.require_gm("write_others_sheet")
        if not self.fields:
            raise Refusal("nothing_to_write")
        play.tell(SheetsChanged(tuple(creature.id for creature in chosen)))
        write_sheet(play, chosen, self.fields)
        for creature in chosen:
            play.events += news(play.fight, creature, list(self.fields))
        play.events += doubts(chosen[0], self.fields)
