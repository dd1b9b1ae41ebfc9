"""The rolls that cost nothing: checks, saves, communication and morale."""

from dataclasses import dataclass

from bot.rules.d20 import damage, rolls, sums
from bot.rules.d20.keys import modifier_of
from bot.rules.d20.model import KEY, D20Fight, Save, Stat
from bot.rules.d20.rolls import D20s, Roll, added, checked_needs
from bot.rules.errors import Refusal
from bot.rules.health import veil
from bot.rules.lookup import acting, find, find_many
from bot.rules.play import Move, Play, Ref
from bot.rules.recruit import Side
from bot.rules.wording import number

_JUDGED = "The GM judges."


def _verdict(fight: D20Fight, roll: Roll, needs: int | None, good: str, bad: str) -> str:
    if needs is None:
        return f"{roll.shown(fight)}. {_JUDGED}"
    return f"{roll.shown(fight)}, needed {number(checked_needs(needs))}: {good if roll.total >= needs else bad}."


@dataclass(frozen=True)
class Check(Move[D20Fight]):
    rules = KEY
    stat: Stat
    actor: Ref | None = None
    against: Ref | None = None
    roll: str | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        maker, dice = acting(play, self.actor), D20s(play, self.roll, most=1 if self.against is None else 2)
        if self.against is None:
            roll = rolls.check(maker, self.stat, dice)
            detail = f"{roll.shown(play.fight)}.{'' if roll.void else f' {_JUDGED}'}"
            return play.say(f"{maker}, {self.stat.word} check:", detail, icon="🎲", about=maker)
        rival = find(play, self.against)
        if rival is maker:
            raise Refusal(f"{maker} cannot oppose themself. Name someone else, or leave out against.")
        winner, both = rolls.contest(play.fight, maker, rival, self.stat, dice)
        head = f"{self.stat.word} check: {f'{winner} wins' if winner else 'a tie, so nothing changes'}."
        return play.say(head, f"{both}.", icon="🎲", about=maker)


@dataclass(frozen=True)
class SavingThrow(Move[D20Fight]):
    rules = KEY
    kind: Save
    actor: Ref | None = None
    needs: int | None = None
    roll: str | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        maker = acting(play, self.actor)
        roll = rolls.save(maker, self.kind, D20s(play, self.roll))
        detail = _verdict(play.fight, roll, self.needs, "success", "failure")
        play.say(f"{maker}, {self.kind} save:", detail, icon="🎲", about=maker)


@dataclass(frozen=True)
class Talk(Move[D20Fight]):
    rules = KEY
    actor: Ref | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        maker = acting(play, self.actor)
        faces, terms = [play.roll(6), play.roll(6)], sums.talk(maker)
        total = number(sum(faces) + sums.total(terms))
        whole = f"2d6 ({faces[0]}, {faces[1]}){added(terms)} = {total}"
        detail = f"{veil(play.fight, maker, whole, total)}. {_JUDGED}"
        play.say(f"{maker}, communication:", detail, icon="💬", about=maker)


@dataclass(frozen=True)
class Morale(Move[D20Fight]):
    """Each target rolls for itself."""

    rules = KEY
    target: Ref
    modifier: int = 0
    needs: int | None = None
    roll: str | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        play.require_gm("test morale")
        targets = damage.still_in(find_many(play, self.target, Side.ENEMIES))
        dice, leadership = D20s(play, self.roll, len(targets)), modifier_of("The modifier", self.modifier)
        for creature in targets:
            roll = dice.roll(creature, [(leadership, "leadership")])
            detail = _verdict(play.fight, roll, self.needs, "holds", "breaks. The GM says what follows")
            play.say(f"{creature}, morale:", detail, icon="🚩", about=creature)
