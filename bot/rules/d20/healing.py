"""Healing, stabilizing and resting."""

from dataclasses import dataclass
from enum import StrEnum
from math import ceil

from bot.rules.core import health
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import gauge_of
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.play import Move, Play, Ref
from bot.rules.core.state import Healing, Side
from bot.rules.d20 import budget, damage, reactions, rolls, terms
from bot.rules.d20.dying import dying
from bot.rules.d20.events import Healed, Recovery, Rested, Stabilized
from bot.rules.d20.odds import StabilizeOdds
from bot.rules.d20.rolls import D20s
from bot.rules.d20.state import KEY, Creature, D20Fight, Stat
from bot.rules.moves.actions import acting
from bot.rules.parsing.dice import parse
from bot.rules.parsing.lookup import find

STABILIZE_NEEDS = 10


class Length(StrEnum):
    SHORT = "short"
    LONG = "long"


def is_healable(patient: Creature) -> bool:
    return not (damage.out(patient) or patient.unhurt)


def require_healable(fight: D20Fight, patient: Creature) -> None:
    if damage.out(patient):
        raise Refusal("past_healing", who=patient)
    if patient.unhurt:
        raise Refusal("full_health", who=patient, other=any(map(is_healable, fight.in_play(patient.side))))


def mend(play: Play[D20Fight], patient: Creature, amount: int, healer: Creature | None = None) -> int:
    """Any healing makes the hits before it final."""
    if amount <= 0:
        return 0
    health.close(play.fight, patient)
    return health.change(play, Healing(patient.id, amount, amount, wakes=True, by=healer.id if healer else None))


@dataclass(frozen=True)
class Heal(Move[D20Fight]):
    rules = KEY

    target: Ref
    amount: str
    actor: Ref | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        healer = acting(play, self.actor)
        patient, dice = find(play, self.target, healer.side), parse(self.amount)
        budget.spend_on(play, healer, "heal")
        require_healable(play.fight, patient)
        amount = dice.roll(play.roll).total
        forfeits = amount > 0 and reactions.can_answer(play.fight, patient, Hindsight(play.fight))
        gained = mend(play, patient, amount, healer)
        play.tell(Healed(healer.id, patient.id, dice.notation if dice.pools else None, amount, gained, forfeits))
        play.show_health(patient, alert=patient is not healer)


@dataclass(frozen=True)
class Stabilize(Move[D20Fight]):
    rules = KEY

    target: Ref
    actor: Ref | None = None
    roll: str | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        medic, d20s = acting(play, self.actor), D20s(play, self.roll)
        patient = find(play, self.target, Side.PLAYERS)
        budget.spend_major(play, medic)
        if not dying(patient) or patient.side is not medic.side:
            raise Refusal("not_stabilizable", who=patient)
        play.foretell(
            StabilizeOdds(
                medic.id, patient.id, terms.chance(terms.test(medic, Stat.WISDOM, action=True), STABILIZE_NEEDS)
            )
        )
        roll = rolls.test(medic, Stat.WISDOM, d20s, action=True)
        works = roll.total >= STABILIZE_NEEDS
        if works:
            mend(play, patient, 1, medic)
        play.tell(Stabilized(medic.id, patient.id, roll, works))
        if works:
            play.show_health(patient, alert=True)


@dataclass(frozen=True)
class Rest(Move[D20Fight]):
    rules = KEY

    length: Length

    def apply(self, play: Play[D20Fight]) -> None:
        play.require_gm("call_rest")
        fight, long = play.fight, self.length is Length.LONG
        if fight.round and (standing := [enemy for enemy in fight.side(Side.ENEMIES) if enemy.up]):
            raise Refusal("rest_with_enemies", standing=standing)
        recoveries = []
        for creature in fight.side(Side.PLAYERS):
            if not damage.out(creature) and creature.health < creature.max_health:
                gained = mend(play, creature, creature.max_health if long else ceil(creature.max_health / 2))
                recoveries.append(Recovery(gauge_of(creature), gained))
        play.tell(Rested(long, tuple(recoveries)))
