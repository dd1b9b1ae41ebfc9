"""Situations that the GM sets on a combatant or the scene: cover, perches, light, weather and ground."""

from dataclasses import dataclass

from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import CombatantRef
from bot.rules.d20.mechanics import damage, lasting_rows, roll_terms
from bot.rules.d20.model import charts
from bot.rules.d20.model.charts import ChartRow, ChartUse, by_key, choose
from bot.rules.d20.model.events import SceneSet, SituationSet
from bot.rules.d20.model.state import D20Context, D20Move
from bot.rules.moves.actions import speaker
from bot.rules.parsing.lookup import find_many


@dataclass(frozen=True)
class SetSituation(D20Move):
    name: str
    target: CombatantRef | None = None
    remove: bool = False

    def apply(self, ctx: D20Context) -> None:
        rows = (*charts.SITUATIONS, charts.WALL) if self.remove else charts.SITUATIONS
        row = choose("situation", self.name, by_key(rows))
        if row is charts.WALL:
            self._leave_wall(ctx)
            return
        ctx.require_gm("set_situations")
        if row.use is ChartUse.SCENE:
            self._set_scene(ctx, row)
        else:
            self._set_on_combatants(ctx, row)

    def _set_on_combatants(self, ctx: D20Context, row: ChartRow) -> None:
        if self.target is None:
            raise Refusal("situation_needs_target", key=row.key)
        named = find_many(ctx, self.target)
        chosen = [each for each in named if row in lasting_rows.rows_on(each)] if self.remove else damage.not_out(named)
        if not chosen:
            raise Refusal("no_such_situation", key=row.key, chosen=named)
        for combatant in chosen:
            lasting_rows.drop(combatant, lambda effect: effect.key == row.key)
            if not self.remove:
                lasting_rows.put(ctx.fight, combatant, row)
        armour = tuple(roll_terms.armour_of(ctx.fight, combatant) for combatant in chosen) if row.guard else ()
        ctx.emit(SituationSet(tuple(combatant.id for combatant in chosen), row.key, self.remove, armour))

    def _set_scene(self, ctx: D20Context, row: ChartRow) -> None:
        fight = ctx.fight
        if self.target is not None:
            raise Refusal("scene_has_no_target", key=row.key)
        if not self.remove:
            fight.scene = (*(key for key in fight.scene if key != row.key and key not in row.replaces), row.key)
        elif row.key in fight.scene:
            fight.scene = tuple(key for key in fight.scene if key != row.key)
        else:
            raise Refusal("not_in_scene", key=row.key)
        ctx.emit(SceneSet(row.key, self.remove))

    def _leave_wall(self, ctx: D20Context) -> None:
        """Take combatants out of a defense wall. Players may do this for their own characters."""
        ctx.require_seat_or_gm("set_situations")
        named = [speaker(ctx, None)] if self.target is None else find_many(ctx, self.target)
        if not (leavers := [combatant for combatant in named if combatant.wall is not None]):
            raise Refusal("no_such_situation", key=charts.WALL.key, chosen=named)
        for combatant in leavers:
            lasting_rows.leave_wall(ctx, speaker(ctx, combatant.id))
