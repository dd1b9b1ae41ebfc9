"""Adding a roster, of whose columns a fight's rules may take only some."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core.errors import Refusal
from bot.rules.core.events import Added, Edited, SheetsOffered
from bot.rules.core.play import Move, Play
from bot.rules.core.recruit import Recruit
from bot.rules.core.ruleset import Column
from bot.rules.moves.combatants import Edit
from bot.rules.moves.joining import Add, names_in
from bot.rules.parsing.names import fold


@dataclass(frozen=True)
class Import(Move):
    enlarges = True

    recruits: Sequence[Recruit]

    def apply(self, play: Play) -> None:
        first = len(play.events)
        recruits = [replace(each, sheet=_part(play, each, Column.APPLIED)) for each in self.recruits]
        Add(recruits, lenient=True, whole_sheets=True).apply(play)
        [groups] = (event.groups for event in play.events[first:] if isinstance(event, Added))
        offers = tuple(
            (group.who, tuple(sheet.items()))
            for recruit, group in zip(self.recruits, groups, strict=True)
            if (sheet := _part(play, recruit, Column.OFFERED))
        )
        if offers:
            play.tell(SheetsOffered(offers))


def _part(play: Play, recruit: Recruit, wanted: Column) -> dict[str, str]:
    return {name: text for name, text in recruit.sheet.items() if play.rules.column(play.fight, name, text) is wanted}


@dataclass(frozen=True)
class ApplyColumns(Move):
    """Write what an import only offered. By name, since a change of sides gives a new id and an undo frees one."""

    enlarges = True

    sheets: Sequence[tuple[Sequence[str], Mapping[str, str]]]

    def apply(self, play: Play) -> None:
        play.require_gm("edit_combatants")
        bearers, first = names_in(play.fight), len(play.events)
        for names, sheet in self.sheets:
            for combatant in filter(None, (bearers.get(fold(name)) for name in names)):
                Edit(combatant.id, sheet=dict(sheet)).apply(play)
        told = play.events[first:]
        if not (changes := tuple(change for event in told if isinstance(event, Edited) for change in event.changes)):
            raise Refusal("nobody_for_columns")
        play.events[first:] = [Edited(changes), *(event for event in told if not isinstance(event, Edited))]
