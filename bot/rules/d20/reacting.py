"""Dodging and parrying a hit that has landed."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from bot.rules import wounds
from bot.rules.d20 import budget, sums
from bot.rules.d20.model import CRITICAL, KEY, Condition, Cost, Creature, D20Fight, Swing
from bot.rules.d20.rolls import D20s
from bot.rules.errors import Refusal, allowed
from bot.rules.health import state_word
from bot.rules.lookup import acting, find_attack
from bot.rules.model import Result, State
from bot.rules.play import Move, Play, Ref
from bot.rules.wording import number


class Answer(StrEnum):
    DODGE = "dodge"
    PARRY = "parry"


COSTS: Mapping[Answer, tuple[Cost, ...]] = {
    Answer.DODGE: (Cost.REACTION, Cost.MINOR),
    Answer.PARRY: (Cost.REACTION, Cost.MAJOR),
}


def open_hits(fight: D20Fight, target: Creature) -> list[Swing]:
    return [a for a in fight.attacks if a.target == target.id and a.result is Result.HIT and a.open]


def require_possible(fight: D20Fight, target: Creature, swing: Swing, how: Answer) -> None:
    if swing.target != target.id:
        raise Refusal(f"Attack {swing.number} was not on {target}, and only its target can {how} it.")
    if swing.result is not Result.HIT:
        raise Refusal(f"Attack {swing.number} misses already. Nothing was spent.")
    if not swing.open:
        raise Refusal(f"Attack {swing.number} is final, since {target} has been healed, edited or made a dying roll.")
    if swing.roll == CRITICAL:
        raise Refusal(f"Attack {swing.number} is a natural 20, which nothing stops. React shows what can be answered.")
    if swing.ranged and how is Answer.PARRY:
        raise Refusal(f"Attack {swing.number} is ranged, and only melee can be parried. Dodge it instead.")
    budget.require_able(target, dropped_too=True)
    budget.require_left(fight, target, COSTS[how])
    if not target.up and wounds.foresee(target, swing.number, 0)[1] is not State.UP:
        raise Refusal(f"{target} is {state_word(target)}, and stopping attack {swing.number} would not change that.")


def possible(fight: D20Fight, target: Creature, swing: Swing) -> list[Answer]:
    return [how for how in Answer if allowed(require_possible, fight, target, swing, how)]


@dataclass(frozen=True)
class React(Move[D20Fight]):
    rules = KEY
    how: Answer
    attack: int | None = None
    actor: Ref | None = None
    roll: str | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        play.require_round()
        fight = play.fight
        swing = None if self.attack is None else find_attack(fight, self.attack)
        # Only its target can answer an attack, so a number says who is meant.
        target = acting(play, swing.target if swing and self.actor is None else self.actor)
        dice = D20s(play, self.roll)
        if swing is None:
            if not (hits := open_hits(fight, target)):
                raise Refusal(f"No hit on {target} is open, so there is nothing to {self.how}.")
            swing = hits[-1]
        require_possible(fight, target, swing, self.how)
        budget.spend(play, target, COSTS[self.how])
        roll, attacker = dice.roll(target, sums.skill(target)), fight.get(swing.attacker)
        stopped = roll.total > swing.final
        if stopped:
            _stop(play, target, swing)
            target.budget.counter = attacker.id if self.how is Answer.PARRY else None
        if play.quiet:
            return
        verb = ("dodges" if self.how is Answer.DODGE else "parries") if stopped else f"fails to {self.how}"
        beats = f"{'beats' if stopped else 'does not beat'} the {number(swing.final)} of attack {swing.number}"
        play.say(f"{target} {verb} {attacker}.", f"{roll.shown(fight)} {beats}.", icon="🛡️", about=target)
        play.say_health(target)
        if target.budget.counter is not None:
            play.say(f"{target} has earned a counter:", "one free melee attack this round.", about=target, react=True)


def _stop(play: Play[D20Fight], target: Creature, swing: Swing) -> None:
    fight, floored = play.fight, swing.floored
    wounds.revise(play, target, swing.number, 0)
    swing.result, swing.damage, swing.stopped, swing.floored = Result.MISS, 0, True, False
    target.tally.stopped += 1
    prone = target.conditions.get(Condition.PRONE)
    others = any(other.floored and other.target == target.id for other in fight.attacks)
    if floored and prone and prone.knocked == fight.round and not others:
        prone.knocked = 0
        if prone.turns is None:
            del target.conditions[Condition.PRONE]
