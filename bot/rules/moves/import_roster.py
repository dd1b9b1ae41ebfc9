"""Importing a roster. The rule set decides which sheet columns are applied and which are only offered."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.errors import Refusal
from bot.rules.core.events import Added, Edited, SheetsOffered
from bot.rules.core.interfaces import Column, Move, MoveContext
from bot.rules.moves.add_combatants import Add, names_in
from bot.rules.moves.edit_combatants import Edit
from bot.rules.parsing.names import fold


@dataclass(frozen=True)
class Import(Move):
    enlarges = True

    specs: Sequence[CombatantSpec]

    def apply(self, ctx: MoveContext) -> None:
        first = len(ctx.events)
        specs = [replace(each, sheet=_columns(ctx, each, Column.APPLIED)) for each in self.specs]
        Add(specs, lenient=True, whole_sheets=True).apply(ctx)
        [groups] = (event.groups for event in ctx.events[first:] if isinstance(event, Added))
        offers = tuple(
            (group.who, tuple(sheet.items()))
            for spec, group in zip(self.specs, groups, strict=True)
            if (sheet := _columns(ctx, spec, Column.OFFERED))
        )
        if offers:
            ctx.emit(SheetsOffered(offers))


def _columns(ctx: MoveContext, spec: CombatantSpec, wanted: Column) -> dict[str, str]:
    return {name: text for name, text in spec.sheet.items() if ctx.rules.column(ctx.fight, name, text) is wanted}


@dataclass(frozen=True)
class ApplyColumns(Move):
    """Apply the columns that an import offered. Combatants go by name, as swapping sides and undo change ids."""

    enlarges = True

    sheets: Sequence[tuple[Sequence[str], Mapping[str, str]]]

    def apply(self, ctx: MoveContext) -> None:
        ctx.require_gm("edit_combatants")
        by_name, first = names_in(ctx.fight), len(ctx.events)
        for names, sheet in self.sheets:
            for combatant in filter(None, (by_name.get(fold(name)) for name in names)):
                Edit(combatant.id, sheet=dict(sheet)).apply(ctx)
        events = ctx.events[first:]
        if not (changes := tuple(change for event in events if isinstance(event, Edited) for change in event.changes)):
            raise Refusal("nobody_for_columns")
        ctx.events[first:] = [Edited(changes), *(event for event in events if not isinstance(event, Edited))]
