"""How the forecast plays a turn under the d20 rules."""

from bot.rules import turns
from bot.rules.d20 import attacking, budget, damage, effects, reacting
from bot.rules.d20.keys import PLAIN
from bot.rules.d20.model import Cost, Creature, D20Fight
from bot.rules.d20.reacting import Answer, React
from bot.rules.d20.rolls import D20s
from bot.rules.errors import allowed
from bot.rules.model import Result
from bot.rules.play import Play
from bot.rules.recruit import Side


def autoplay(play: Play[D20Fight]) -> None:
    """Everyone makes plain attacks, and a character dodges the first hit of the round that it can."""
    fight, dice = play.fight, D20s(play)
    for attacker in turns.holders(fight, play.rules):
        harm = attacking.harm_of(attacker, PLAIN)
        for _ in range(budget.strikes_left(attacker) if allowed(budget.require_attack, fight, attacker, PLAIN) else 0):
            if (target := _target(play, attacker)) is None:
                break
            swing = attacking.attack(play, attacker, target, PLAIN, harm, dice)
            fresh = swing.result is Result.HIT and Cost.REACTION not in target.budget.spent
            if fresh and target.side is Side.PLAYERS and Answer.DODGE in reacting.possible(fight, target, swing):
                React(Answer.DODGE, swing.number).apply(play)


def _target(play: Play[D20Fight], attacker: Creature) -> Creature | None:
    """For a character the weakest enemy that it can hurt; for an enemy, anyone who is up."""
    side = attacking.foes_of(attacker)
    foes = [foe for foe in play.fight.roster.values() if foe.side is side and foe.health and foe.present]
    foes = [foe for foe in foes if not (foe.effects and any(row.blocks for row in effects.rows_on(foe)))]
    if side is Side.PLAYERS:
        return play.pick(foes) if foes else None
    weakest_first = sorted(foes, key=lambda foe: foe.health)
    return next((foe for foe in weakest_first if damage.felt(foe, 2, attacker.type)[0]), None)
