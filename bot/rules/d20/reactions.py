"""Dodging and parrying a hit that has landed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import health
from bot.rules.core.advice import OnOffer
from bot.rules.core.choices import Panel
from bot.rules.core.errors import Refusal, allowed
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.play import Move, Play, Ref
from bot.rules.core.state import Result, State, Vitals
from bot.rules.d20 import boosts, budget, conditions, shields, terms
from bot.rules.d20.dying import dying
from bot.rules.d20.events import CounterEarned, Reacted
from bot.rules.d20.odds import AnswerOdds
from bot.rules.d20.results import Span
from bot.rules.d20.rolls import D20s
from bot.rules.d20.state import CRITICAL, KEY, Answer, Condition, Cost, Creature, D20Fight, Swing
from bot.rules.moves.actions import acting
from bot.rules.outcomes.facts import EffectsNow, bearing
from bot.rules.parsing.lookup import find_attack

COSTS: Mapping[Answer, tuple[Cost, ...]] = {
    Answer.DODGE: (Cost.REACTION, Cost.MINOR),
    Answer.PARRY: (Cost.REACTION, Cost.MAJOR),
}


def open_hits(fight: D20Fight, target: Creature) -> list[Swing]:
    return [a for a in fight.attacks if a.target == target.id and a.result is Result.HIT and a.open]


def require_possible(fight: D20Fight, target: Creature, swing: Swing, how: Answer, past: Hindsight) -> None:
    if swing.target != target.id:
        raise Refusal("not_its_target", number=swing.number, who=target, how=how)
    if swing.result is not Result.HIT:
        raise Refusal("misses_already", number=swing.number)
    if not swing.open:
        raise Refusal("hit_final", number=swing.number, who=target)
    if swing.roll == CRITICAL:
        raise Refusal("unstoppable", number=swing.number, other=OnOffer(target.id, Panel.REACT, ("answer",)))
    if swing.ranged and how is Answer.PARRY:
        dodge = allowed(require_possible, fight, target, swing, Answer.DODGE, past)
        raise Refusal("parry_ranged", number=swing.number, dodge=dodge)
    budget.require_able(target, dropped_too=True)
    budget.require_unbarred(target, "defend", reacting=True)
    if swing.helpless:
        raise Refusal("hit_while_stunned", number=swing.number, who=target)
    budget.require_left(fight, target, COSTS[how])
    if not target.up and _spared(fight, swing, past).state is not State.UP:
        raise Refusal("down_anyway", who=target, number=swing.number)


def _spared(fight: D20Fight, swing: Swing, past: Hindsight) -> Vitals:
    return shields.spared(fight, swing) if swing.absorbed else past.had(fight.get(swing.target), swing.number, 0)


def possible(fight: D20Fight, target: Creature, swing: Swing, past: Hindsight) -> tuple[Answer, ...]:
    return tuple(how for how in Answer if allowed(require_possible, fight, target, swing, how, past))


def can_answer(fight: D20Fight, creature: Creature, past: Hindsight) -> bool:
    hits = (hit for hit in open_hits(fight, creature) if creature.up or not hit.absorbed or past.may_replay())
    return any(possible(fight, creature, swing, past) for swing in hits)


def last_chances(fight: D20Fight, creatures: Iterable[Creature]) -> list[Creature]:
    """Those who are down, and whom a dodge or parry could still have stand."""
    past = Hindsight(fight)
    return [creature for creature in creatures if dying(creature) and can_answer(fight, creature, past)]


def last_chance(fight: D20Fight, creature: Creature) -> bool:
    return bool(last_chances(fight, [creature]))


@dataclass(frozen=True)
class React(Move[D20Fight]):
    rules = KEY

    how: Answer
    attack: int | None = None
    actor: Ref | None = None
    roll: str | None = None

    def apply(self, play: Play[D20Fight]) -> None:
        play.require_round()
        swing = None if self.attack is None else find_attack(play, self.attack)
        # Only its target can answer an attack, so a number says who is meant.
        target = acting(play, swing.target if swing and self.actor is None else self.actor)
        d20s = D20s(play, self.roll)
        if swing is None:
            if not (hits := open_hits(play.fight, target)):
                raise Refusal("no_open_hit", who=target, how=self.how)
            swing = hits[-1]
        past = Hindsight(play.fight)
        require_possible(play.fight, target, swing, self.how, past)
        play.foretell(
            AnswerOdds(
                who=target.id,
                how=self.how,
                attacker=swing.attacker,
                attack=swing.number,
                against=swing.final,
                chance=terms.chance(terms.answer(target, self.how), swing.final + 1),
                damage=swing.damage + swing.absorbed,
                spared=Span.of(target, _spared(play.fight, swing, past).health),
            )
        )
        answer(play, swing, self.how, d20s)


def answer(play: Play[D20Fight], swing: Swing, how: Answer, d20s: D20s) -> None:
    target = play.fight.get(swing.target)
    budget.spend(play, target, COSTS[how])
    roll = d20s.roll(target, terms.answer(target, how), boosts.for_answer(how, terms.class_stat(target)))
    stopped, borne = roll.total > swing.final, target.borne
    if stopped:
        _stop(play, target, swing)
    play.tell(
        Reacted(
            who=target.id,
            how=how,
            attacker=swing.attacker,
            attack=swing.number,
            against=swing.final,
            roll=roll,
            stopped=stopped,
        )
    )
    play.show_health(target)
    if target.borne != borne:
        play.tell(EffectsNow(target.id, tuple(bearing(target.id, each) for each in target.borne)))
    if stopped and how is Answer.PARRY:
        target.budget = replace(target.budget, counter=swing.attacker)
        play.tell(CounterEarned(target.id))


def _stop(play: Play[D20Fight], target: Creature, swing: Swing) -> None:
    fight, floored = play.fight, swing.floored
    if swing.absorbed:
        shields.give_back(fight, swing)
    health.revise(play, target, swing.number, 0)
    swing.result, swing.damage, swing.stopped, swing.floored = Result.MISS, 0, True, False
    target.hurts = tuple(hurt for hurt in target.hurts if (hurt.round, hurt.attack) != (fight.round, swing.number))
    target.tally = replace(target.tally, stopped=target.tally.stopped + 1)
    prone = target.conditions.get(Condition.PRONE)
    if not (floored and prone and prone.knocked == fight.round):
        return
    if any(other.floored and other.target == target.id for other in fight.attacks):
        return
    if prone.turns is None:
        conditions.lift(target, Condition.PRONE)
    else:
        conditions.put(target, replace(prone, knocked=0))
