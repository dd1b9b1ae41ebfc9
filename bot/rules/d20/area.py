"""An area effect: one damage roll, and a save for each target."""

from dataclasses import dataclass
from enum import StrEnum

from bot.rules.d20 import budget, damage, rolls
from bot.rules.d20.model import KEY, Creature, D20Fight, Save
from bot.rules.d20.rolls import D20s, checked_needs, worked
from bot.rules.dice import parse
from bot.rules.errors import Refusal
from bot.rules.health import gauge, veil
from bot.rules.lookup import acting, find, find_many, roll_entries
from bot.rules.names import damage_type
from bot.rules.play import Move, Play, Ref
from bot.rules.wording import number, quoted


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

    def apply(self, play: Play[D20Fight]) -> None:
        maker = None if play.gm and self.actor is None else acting(play, self.actor)
        targets = damage.still_in(find_many(play, self.target))
        dice, kind, given = parse(self.damage), damage_type(self.type or ""), self._given(play, targets)
        if maker is not None:
            budget.spend_major(play, maker)
        amount = max(0, dice.roll(play.roll).total)
        saved = "half" if self.on_save is OnSave.HALF else "no"
        detail = (
            f"{worked(str(dice), amount)} {kind or 'damage'}. "
            f"A {self.save} save of {number(checked_needs(self.needs))} or more takes {saved} damage."
        )
        play.say(f"{maker}: an area effect." if maker else "An area effect.", detail, icon="💥")
        for target in targets:
            self._land(play, target, amount, kind, maker, D20s(play, given.get(target.id)))

    def _given(self, play: Play[D20Fight], targets: list[Creature]) -> dict[int, str]:
        if self.rolls is not None:
            play.require_gm("set dice")
        given: dict[int, str] = {}
        for entry in roll_entries(play.fight, self.rolls or ""):
            name, _, face = entry.rpartition("=")
            if not name:
                raise Refusal(f"{quoted(entry)} is not a roll. Write them like Ana=12, Bo=5.")
            creature = find(play, name)
            if creature not in targets or creature.id in given:
                raise Refusal(f"Each target makes one save, and {creature} has none left to set. Leave that roll out.")
            given[creature.id] = face
        return given

    def _land(
        self, play: Play[D20Fight], target: Creature, amount: int, kind: str | None, maker: Creature | None, dice: D20s
    ) -> None:
        fight, roll = play.fight, rolls.save(target, self.save, dice)
        saved = roll.total >= self.needs
        if saved:
            amount = amount // 2 if self.on_save is OnSave.HALF else 0
        taken, traits = damage.felt(target, amount, kind)
        damage.deal(play, target, taken, maker)
        detail = f"{roll.shown(fight)}{veil(fight, target, f'; damage {amount}{traits}')}. {gauge(fight, target)}"
        head = f"{target} {'saves' if saved else 'fails'}"
        play.say(f"{head}:", detail, about=target, chat=head + veil(fight, target, f", takes {taken}"))
