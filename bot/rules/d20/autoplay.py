"""How the forecast plays a turn under the d20 rules."""

from bot.rules.core import turns
from bot.rules.core.errors import allowed
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.play import Play
from bot.rules.core.state import Result, Side
from bot.rules.d20 import attacks, budget, damage, effects, reactions
from bot.rules.d20.modifiers import PLAIN
from bot.rules.d20.rolls import D20s
from bot.rules.d20.state import Answer, Cost, Creature, D20Fight


def autoplay(play: Play[D20Fight]) -> None:
    """Everyone makes plain attacks, and a character dodges the first hit of the round that it can."""
    fight, d20s = play.fight, D20s(play)
    for attacker in turns.holders(fight, play.rules):
        if not allowed(budget.require_attack, fight, attacker, PLAIN):
            continue
        for _ in range(budget.strikes_left(attacker)):
            if (target := _target(play, attacker)) is None:
                break
            swing, _ = attacks.resolve(play, attacks.prepare(play, attacker, target, PLAIN), d20s)
            fresh = (
                swing.result is Result.HIT and target.side is Side.PLAYERS and Cost.REACTION not in target.budget.spent
            )
            if fresh and allowed(reactions.require_possible, fight, target, swing, Answer.DODGE, Hindsight(fight)):
                reactions.answer(play, swing, Answer.DODGE, d20s)


def _target(play: Play[D20Fight], attacker: Creature) -> Creature | None:
    """For a character the weakest enemy that it can hurt; for an enemy, anyone who is up."""
    side = attacker.side.other
    foes = [foe for foe in play.fight.roster.values() if foe.side is side and foe.health and foe.present]
    foes = [foe for foe in foes if not (foe.effects and effects.in_full_cover(foe))]
    if side is Side.PLAYERS:
        return play.pick(foes) if foes else None
    weakest_first = sorted(foes, key=lambda foe: foe.health)
    return next((foe for foe in weakest_first if damage.felt(foe, 2, attacker.type).taken), None)
