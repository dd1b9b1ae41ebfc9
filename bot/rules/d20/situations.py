"""What the GM sets on a combatant or on the scene: cover, perches, light, weather and ground."""

from dataclasses import dataclass

from bot.rules.core.errors import Refusal
from bot.rules.core.play import Move, Play, Ref
from bot.rules.d20 import charts, damage, effects, terms
from bot.rules.d20.charts import Row, Use
from bot.rules.d20.events import SceneSet, SituationSet
from bot.rules.d20.keys import by_key, choose
from bot.rules.d20.state import KEY, D20Fight
from bot.rules.moves.actions import speaker
from bot.rules.parsing.lookup import find_many


@dataclass(frozen=True)
class SetSituation(Move[D20Fight]):
    rules = KEY

    name: str
    target: Ref | None = None
    remove: bool = False

    def apply(self, play: Play[D20Fight]) -> None:
        rows = (*charts.SITUATIONS, charts.WALL) if self.remove else charts.SITUATIONS
        row = choose("situation", self.name, by_key(rows))
        if row is charts.WALL:
            self._leave_wall(play)
            return
        play.require_gm("set_situations")
        if row.use is Use.SCENE:
            self._set_scene(play, row)
        else:
            self._set_on_combatants(play, row)

    def _set_on_combatants(self, play: Play[D20Fight], row: Row) -> None:
        if self.target is None:
            raise Refusal("situation_needs_target", key=row.key)
        named = find_many(play, self.target) if self.remove else damage.still_in(find_many(play, self.target))
        chosen = [creature for creature in named if not self.remove or row in effects.rows_on(creature)]
        if not chosen:
            raise Refusal("no_such_situation", key=row.key, chosen=named)
        for creature in chosen:
            effects.drop(creature, lambda effect: effect.key == row.key)
            if not self.remove:
                effects.put(play.fight, creature, row)
        armour = tuple(terms.armour_of(play.fight, creature) for creature in chosen) if row.guard else ()
        play.tell(SituationSet(tuple(creature.id for creature in chosen), row.key, self.remove, armour))

    def _set_scene(self, play: Play[D20Fight], row: Row) -> None:
        fight = play.fight
        if self.target is not None:
            raise Refusal("scene_has_no_target", key=row.key)
        if not self.remove:
            fight.scene = (*(key for key in fight.scene if key != row.key and key not in row.replaces), row.key)
        elif row.key in fight.scene:
            fight.scene = tuple(key for key in fight.scene if key != row.key)
        else:
            raise Refusal("not_in_scene", key=row.key)
        play.tell(SceneSet(row.key, self.remove))

    def _leave_wall(self, play: Play[D20Fight]) -> None:
        """The one use that is open to players, for their own characters."""
        play.require_seat_or_gm("set_situations")
        named = [speaker(play, None)] if self.target is None else find_many(play, self.target)
        if not (leavers := [creature for creature in named if creature.wall is not None]):
            raise Refusal("no_such_situation", key=charts.WALL.key, chosen=named)
        for creature in leavers:
            effects.leave_wall(play, speaker(play, creature.id))
