"""An area effect: one damage roll, and a save for each target."""

from dataclasses import dataclass
from enum import StrEnum

from bot.rules.core.errors import Refusal
from bot.rules.core.facts import gauge_of
from bot.rules.core.play import Move, Play, Ref
from bot.rules.d20 import boosts, budget, damage, rolls, terms
from bot.rules.d20.events import AreaFelt, AreaMade
from bot.rules.d20.rolls import D20s, checked_needs
from bot.rules.d20.state import KEY, Creature, D20Fight, Save
from bot.rules.moves.actions import acting
from bot.rules.parsing.damage_types import damage_type
from bot.rules.parsing.dice import parse
from bot.rules.parsing.lookup import Directory, find_many
from bot.rules.parsing.set_rolls import roll_entries


class OnSave(StrEnum):
    HALF = "half"
    NONE = "none"


@dataclass(frozen=True)
class Area(Move[D20Fight]):
    rules = KEY

    target: Ref
    damage: str
    save: Save
    needs: int
    type: str | None = None
    on_save: OnSave = OnSave.HALF
    actor: Ref | None = None
    rolls: str | None = None
    allies: bool = False

    def apply(self, play: Play[D20Fight]) -> None:
        maker = None if play.actor.gm and self.actor is None else acting(play, self.actor)
        targets = damage.still_in(find_many(play, self.target))
        dice, given = parse(self.damage), self._given(play, targets)
        kind = maker.type if maker is not None and self.type is None else damage_type(self.type or "")
        if maker is not None:
            allies = [target for target in targets if target.side is maker.side and target is not maker]
            if allies and not (self.allies or play.actor.gm):
                raise Refusal("area_hits_allies", allies=allies)
            budget.spend_major(play, maker)
        deals = boosts.deals(maker, action=True) if maker else ()
        area = AreaMade(
            maker=maker.id if maker else None,
            targets=tuple(target.id for target in targets),
            dice=dice.notation,
            amount=max(0, dice.roll(play.roll).total + terms.total(deals)),
            terms=deals,
            type=kind,
            save=self.save,
            needs=checked_needs(self.needs),
            halves=self.on_save is OnSave.HALF,
        )
        play.tell(area)
        if maker is not None:
            boosts.use_deals(play.fight, maker)
        for target in targets:
            _land(play, area, target, maker, D20s(play, given.get(target.id)))

    def _given(self, play: Play[D20Fight], targets: list[Creature]) -> dict[int, str]:
        if self.rolls is not None:
            play.require_gm("set_dice")
        given: dict[int, str] = {}
        names, caught = Directory(play), {target.id for target in targets}
        for entry in roll_entries(play.fight, self.rolls or ""):
            name, _, face = entry.rpartition("=")
            if not name:
                raise Refusal("not_a_save_roll", typed=entry)
            creature = names.one(name)
            if creature.id not in caught or creature.id in given:
                raise Refusal("no_save_to_set", who=creature)
            given[creature.id] = face
        return given


def _land(play: Play[D20Fight], area: AreaMade, target: Creature, maker: Creature | None, d20s: D20s) -> None:
    roll, amount = rolls.test(target, area.save, d20s), area.amount
    saved = roll.total >= area.needs
    if saved:
        amount = amount // 2 if area.halves else 0
    wound, first = damage.felt(target, amount, area.type), len(play.events)
    damage.deal(play, target, wound, maker)
    play.events.insert(first, AreaFelt(gauge_of(target), target.id, saved, roll, wound))
