"""The rolls that cost nothing: checks, saves, communication and morale."""

from dataclasses import dataclass

from bot.rules.core.errors import Refusal
from bot.rules.core.play import Move, Play, Ref
from bot.rules.core.state import Side
from bot.rules.d20 import boosts, damage, rolls, terms
from bot.rules.d20.dying import dying
from bot.rules.d20.events import Checked, Contested, MoraleTested, SaveRolled, Talked
from bot.rules.d20.modifiers import modifier_of
from bot.rules.d20.odds import FreeRoll
from bot.rules.d20.rolls import D20s, checked_needs
from bot.rules.d20.state import KEY, D20Fight, Save, Stat
from bot.rules.moves.actions import acting
from bot.rules.parsing.lookup import find, find_many

_MORALE = ("morale",)


def _needed(needs: int | None) -> int | None:
    return None if needs is None else checked_needs(needs)


@dataclass(frozen=True)
class Check(Move[D20Fight]):
    rules = KEY

    stat: Stat
    actor: Ref | None = None
    against: Ref | None = None
    roll: str | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        maker = damage.require_in(acting(play, self.actor))
        d20s = D20s(play, self.roll, most=1 if self.against is None else 2, free=True)
        play.foretell(FreeRoll(maker.id, self.stat, terms.test(maker, self.stat)))
        if self.against is None:
            play.tell(Checked(maker.id, self.stat, rolls.test(maker, self.stat, d20s)))
            return
        rival = damage.require_in(find(play, self.against))
        if rival is maker:
            raise Refusal("oppose_self", who=maker)
        play.tell(Contested(maker.id, rolls.contest(maker, rival, self.stat, d20s)))


@dataclass(frozen=True)
class SavingThrow(Move[D20Fight]):
    rules = KEY

    kind: Save
    actor: Ref | None = None
    needs: int | None = None
    roll: str | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        maker = damage.require_in(acting(play, self.actor))
        play.foretell(FreeRoll(maker.id, self.kind, terms.test(maker, self.kind)))
        roll = rolls.test(maker, self.kind, D20s(play, self.roll, free=True))
        play.tell(SaveRolled(maker.id, self.kind, roll, _needed(self.needs), dying(maker)))


@dataclass(frozen=True)
class Talk(Move[D20Fight]):
    rules = KEY

    actor: Ref | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        maker = damage.require_in(acting(play, self.actor))
        added = terms.talk(maker)
        play.foretell(FreeRoll(maker.id, None, added))
        faces = (play.roll(6), play.roll(6))
        boosts.use_roll(play.fight, maker, boosts.for_test(Stat.CHARISMA))
        play.tell(Talked(maker.id, sum(faces) + terms.total(added), faces, added))


@dataclass(frozen=True)
class Morale(Move[D20Fight]):
    """Each target rolls for itself."""

    rules = KEY

    target: Ref
    modifier: int = 0
    needs: int | None = None
    roll: str | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        play.require_gm("test_morale")
        targets = damage.still_in(find_many(play, self.target, Side.ENEMIES))
        d20s = D20s(play, self.roll, len(targets), free=True)
        added = terms.counting((modifier_of("the_modifier", self.modifier), "leadership"))
        for creature in targets:
            roll = d20s.roll(creature, (*added, *boosts.on_roll(creature, _MORALE)), _MORALE)
            play.tell(MoraleTested(creature.id, roll, _needed(self.needs)))
