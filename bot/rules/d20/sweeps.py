"""An enemy's attack at everyone, by the GM or by a cue: one at each, with a die of its own."""

from collections.abc import Sequence

from bot.rules.core import health
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import gauge_of
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.play import Play
from bot.rules.core.rulebook import ATTACK
from bot.rules.core.state import Side
from bot.rules.d20 import attacks, budget, damage, effects, reactions, terms
from bot.rules.d20.attacks import Attempt
from bot.rules.d20.events import Attacked, AttackNotes, AttacksLeft, LastChance, Occasion, Swept
from bot.rules.d20.modifiers import PLAIN, Manner, Word, read_with
from bot.rules.d20.rolls import D20s
from bot.rules.d20.state import Condition, Creature, D20Fight, Swing
from bot.rules.moves.actions import Strike, acting
from bot.rules.outcomes.effects import barring
from bot.rules.parsing.lookup import find_many, means_everyone


def strike(play: Play[D20Fight], move: Strike) -> None:
    """/attack, at one or at everyone."""
    attacker = acting(play, move.actor)
    if attacker.side is Side.ENEMIES and means_everyone(play, move.target):
        _by_gm(play, attacker, move)
    else:
        attacks.strike(play, attacker, move)


def _by_gm(play: Play[D20Fight], attacker: Creature, move: Strike) -> None:
    """It costs one of the enemy's attacks."""
    play.require_round()
    manner, everyone, first = read_with(move.using), find_many(play, move.target), len(play.events)
    terms.weapon_for(attacker, manner)
    if not (targets := _within_reach(everyone)):
        raise Refusal("full_cover", who=everyone[0], other=terms.has_target(play.fight, attacker))
    budget.pay_attack(play, attacker, targets[0], manner)
    _sweep(play, _attempts(play, attacker, targets, manner, move.damage, move.type), move.roll, first)
    if manner.occasion is Occasion.ACTION and play.acted is None:
        play.tell(AttacksLeft(attacker.id, targets[0].id, budget.strikes_left(attacker)))


def by_cue(play: Play[D20Fight], attacker: Creature, named: Sequence[Creature]) -> bool:
    if barring(attacker, ATTACK) or Condition.STUNNED in attacker.conditions or not (targets := _within_reach(named)):
        return False
    attempts = _attempts(play, attacker, targets, PLAIN, None, None)
    if len(attempts) == 1:
        attacks.make(play, attempts[0], D20s(play), len(play.events))
    else:
        _sweep(play, attempts, None, len(play.events))
    return True


def _within_reach(named: Sequence[Creature]) -> list[Creature]:
    return [each for each in named if not (damage.out(each) or effects.in_full_cover(each))]


def _attempts(
    play: Play[D20Fight],
    attacker: Creature,
    targets: list[Creature],
    manner: Manner,
    typed_dice: str | None,
    typed_type: str | None,
) -> list[Attempt]:
    """All before any is rolled, so that what counts for one roll counts for each."""
    fight, (dice, kind) = play.fight, attacks.damage_of(attacker, manner, typed_dice, typed_type)
    return [
        Attempt(attacker, each, manner, terms.of_attack(fight, attacker, each, manner), dice, kind) for each in targets
    ]


def _sweep(play: Play[D20Fight], attempts: list[Attempt], roll: str | None, first: int) -> None:
    fight, attacker, manner = play.fight, attempts[0].attacker, attempts[0].manner
    results, hits = list[Attacked](), list[tuple[Creature, Swing]]()
    for attempt in attempts:
        stood = attempt.target.up  # a hit on the downed gives them no new chance
        swing, result = attacks.resolve(play, attempt, d20s := D20s(play, roll, attacks.MOST_DICE))
        results.append(result)
        if result.hit and stood:
            hits.append((attempt.target, swing))
        if result.hit and Word.KNOCKDOWN in manner.words and attempt.target.up:
            attacks.knock_down(play, swing, manner, d20s)
    past = Hindsight(fight)
    gauges = tuple(gauge_of(fight.get(result.target)) for result in results if result.damage)
    answerable = any(reactions.possible(fight, target, swing, past) for target, swing in hits)
    play.events.insert(first, Swept(attacker.id, tuple(results), gauges, answerable))
    health.announce(play)
    if manner.rows:
        play.tell(AttackNotes(attempts[0].target.id, tuple(row.key for row in manner.rows), ()))
    if doomed := reactions.last_chances(fight, [target for target, _ in hits]):
        play.tell(LastChance(tuple(each.id for each in doomed)))
