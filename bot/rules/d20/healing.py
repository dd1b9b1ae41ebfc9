"""Healing, stabilizing and resting."""

from dataclasses import dataclass
from enum import StrEnum

from bot.rules import wounds
from bot.rules.d20 import budget, damage, rolls
from bot.rules.d20.dying import dying
from bot.rules.d20.model import KEY, Creature, D20Fight, Stat
from bot.rules.d20.rolls import D20s
from bot.rules.dice import parse
from bot.rules.errors import Refusal
from bot.rules.health import gauge, state_word, veil
from bot.rules.lookup import acting, find
from bot.rules.model import Mending
from bot.rules.play import Move, Play, Ref
from bot.rules.recruit import Side
from bot.rules.wording import listed

STABILIZE_NEEDS = 10


class Length(StrEnum):
    SHORT = "short"
    LONG = "long"


def require_healable(patient: Creature) -> None:
    if damage.out(patient):
        raise Refusal(f"{patient} is {state_word(patient)}. Only the GM can bring them back, with /combatant edit.")
    if patient.health == patient.max_health:
        raise Refusal(f"{patient} is at full health. Pick someone who is hurt.")


def _mend(play: Play[D20Fight], patient: Creature, amount: int, healer: Creature | None = None) -> int:
    """Any healing makes the hits before it final."""
    if amount <= 0:
        return 0
    wounds.close(play, patient)
    return wounds.heal(play, patient, Mending(amount, amount, wakes=True, ceiling=patient.max_health), healer)


@dataclass(frozen=True)
class Heal(Move[D20Fight]):
    rules = KEY
    target: Ref
    amount: str
    actor: Ref | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        fight, healer = play.fight, acting(play, self.actor)
        patient, dice = find(play, self.target, healer.side), parse(self.amount)
        budget.spend_major(play, healer)
        require_healable(patient)
        amount = dice.roll(play.roll).total
        gained = _mend(play, patient, amount, healer)
        rolled = f"{dice} = {amount}, " if dice.pools else ""
        detail = veil(fight, patient, f"{rolled}+{gained} health.")
        play.say(f"{healer} heals {'themself' if patient is healer else patient}.", detail, icon="💚", about=patient)
        play.say_health(patient)


@dataclass(frozen=True)
class Stabilize(Move[D20Fight]):
    rules = KEY
    target: Ref
    actor: Ref | None = None
    roll: str | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        medic, dice = acting(play, self.actor), D20s(play, self.roll)
        patient = find(play, self.target, Side.PLAYERS)
        budget.spend_major(play, medic)
        if not dying(patient) or patient.side is not medic.side:
            raise Refusal(f"Only an ally who is down and dying can be stabilized, and {patient} is not one.")
        roll = rolls.check(medic, Stat.WISDOM, dice)
        works = roll.total >= STABILIZE_NEEDS
        _mend(play, patient, int(works), medic)
        head = f"{medic} {'stabilizes' if works else 'fails to stabilize'} {patient}."
        play.say(head, f"{roll.shown(play.fight)}, needed {STABILIZE_NEEDS}.", icon="🩹", about=patient)


@dataclass(frozen=True)
class Rest(Move[D20Fight]):
    rules = KEY
    length: Length

    def apply(self, play: Play[D20Fight]) -> None:
        play.require_gm("call a rest")
        fight = play.fight
        if fight.round and (standing := [enemy for enemy in fight.side(Side.ENEMIES) if enemy.up]):
            raise Refusal(f"Nobody rests while an enemy is up. Defeat or remove {listed(standing, 6)} first.")
        short = self.length is Length.SHORT
        play.say(f"A {self.length} rest:", f"{'half their' if short else 'all'} health back for the living.", icon="⛺")
        for creature in fight.side(Side.PLAYERS):
            if not damage.out(creature) and creature.health < creature.max_health:
                gained = _mend(play, creature, -(-creature.max_health // 2) if short else creature.max_health)
                play.say("", f"{creature}: +{gained}, {gauge(fight, creature)}", about=creature)
