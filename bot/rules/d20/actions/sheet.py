"""Parses, formats and edits a combatant's d20 sheet."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from msgspec.structs import replace

from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Event
from bot.rules.core.interfaces import CombatantRef, SheetField
from bot.rules.d20.model import state
from bot.rules.d20.model.attack_options import modifier_of
from bot.rules.d20.model.charts import choose
from bot.rules.d20.model.events import D20SheetWritten, SheetDoubted, SheetsChanged
from bot.rules.d20.model.state import Ability, D20Combatant, D20Context, D20Fight, D20Move, D20Sheet, Save
from bot.rules.moves.add_combatants import write_sheet
from bot.rules.parsing.dice import parse
from bot.rules.parsing.lookup import find_many
from bot.rules.parsing.names import fold
from bot.rules.parsing.values import split_list

K = TypeVar("K", Ability, Save)

_MIN_ABILITY_SCORE = 8  # from here on, a stat looks like an ability score (3 to 18) instead of a modifier
_MAX_PAIRS_LENGTH = 200
_STATS = {name: stat for stat in Ability for name in (stat.value, stat.name.lower())}
_SAVES = {save.value: save for save in Save}
_PAIR = re.compile(r"\s*([^\W\d]+)\s*[=:]?\s*([-+−–]?\s*[0-9]+)\s*")


def _field(
    name: str,
    read: Callable[[str], Any],
    to_text: Callable[[Any], str] = str,
    merge: Callable[[Any, Any], object] = lambda old, new: new,
    known: Sequence[str] = (),
) -> SheetField[D20Fight, D20Combatant]:
    """Build a sheet field from its parser, formatter and merge function."""

    def write(ctx: D20Context, combatants: Sequence[D20Combatant], typed: str) -> None:
        new = read(typed)
        for combatant in combatants:
            combatant.sheet = replace(combatant.sheet, **{name: merge(getattr(combatant.sheet, name), new)})

    def show(fight: D20Fight, combatant: D20Combatant) -> str:
        return to_text(getattr(combatant.sheet, name))

    return SheetField(write, show, to_text(getattr(D20Sheet(), name)), known=lambda fight: known)


def _read_pairs(what: str, known: Mapping[str, K], typed: str) -> dict[K, int | None]:
    """Parse "key=value" pairs. Return every known key, with None if it is unchanged. "none" clears them all."""
    if fold(typed) == "none":
        return dict.fromkeys(known.values(), 0)
    new: dict[K, int | None] = dict.fromkeys(known.values())
    for item in split_list(typed) or [typed]:
        if len(item) > _MAX_PAIRS_LENGTH or _PAIR.sub("", item) or not item.strip():
            raise Refusal("not_a_pair", typed=item, what=what)
        for name, value in _PAIR.findall(item):
            if new[key := choose(what, name, known)] is not None:
                raise Refusal("pair_twice", key=key)
            new[key] = modifier_of("a_modifier", value)
    return new


def _merge_pairs(old: tuple[tuple[K, int], ...], new: Mapping[K, int | None]) -> tuple[tuple[K, int], ...]:
    kept = dict(old)
    merged = ((key, kept.get(key) if value is None else value) for key, value in new.items())
    return tuple((key, value) for key, value in merged if value)


def _format_pairs(pairs: Sequence[tuple[str, int]]) -> str:
    return ", ".join(f"{key}={value}" for key, value in pairs)


FIELDS: Mapping[str, SheetField[D20Fight, D20Combatant]] = {
    "class": _field("calling", lambda typed: choose("class", typed, {each.value: each for each in state.Class})),
    "stats": _field("stats", partial(_read_pairs, "stat", _STATS), _format_pairs, _merge_pairs, known=tuple(Ability)),
    "saves": _field("saves", partial(_read_pairs, "save", _SAVES), _format_pairs, _merge_pairs),
    "ac": _field("ac", lambda typed: modifier_of("ac", typed)),
    "bonus": _field("bonus", lambda typed: modifier_of("bonus", typed)),
    # Parsed twice, because the normalised notation must also be within the limits.
    "damage": _field("damage", lambda typed: parse(parse(typed).notation).notation),
    "weapon": _field("weapon", lambda typed: choose("weapon", typed, {each.value: each for each in state.Weapon})),
}


def filled_in(fight: D20Fight, combatant: D20Combatant) -> list[str]:
    """Return the names of the fields that differ from a blank sheet."""
    return [name for name, field in FIELDS.items() if field.read(fight, combatant) != field.blank]


def change_events(fight: D20Fight, combatant: D20Combatant, names: Sequence[str]) -> list[Event]:
    return [D20SheetWritten(combatant.id, tuple(names), combatant.sheet)] if names else []


def sheet_warnings(combatant: D20Combatant, names: Collection[str] = FIELDS) -> list[Event]:
    sheet = combatant.sheet
    stats = sheet.stats if "stats" in names else ()
    scores = tuple((stat.value, value) for stat, value in stats if value >= _MIN_ABILITY_SCORE)
    ac = sheet.ac if sheet.ac > D20Sheet().ac and "ac" in names else None
    return [SheetDoubted(combatant.id, scores, ac)] if scores or ac else []


@dataclass(frozen=True)
class WriteSheet(D20Move):
    name: CombatantRef
    fields: dict[str, str]

    def apply(self, ctx: D20Context) -> None:
        if ctx.fight.round:
            ctx.require_gm("change_sheet_late")
        ctx.require_seat_or_gm("write_others_sheet")
        chosen = find_many(ctx, self.name)
        if any(combatant.owner != ctx.actor.member for combatant in chosen):
            ctx.require_gm("write_others_sheet")
        if not self.fields:
            raise Refusal("nothing_to_write")
        ctx.emit(SheetsChanged(tuple(combatant.id for combatant in chosen)))
        write_sheet(ctx, chosen, self.fields)
        for combatant in chosen:
            ctx.events += change_events(ctx.fight, combatant, list(self.fields))
        ctx.events += sheet_warnings(chosen[0], self.fields)
