"""How the forecast plays a turn under the d20 rules."""

from bot.rules.core import turns
from bot.rules.core.errors import allowed
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.play import Play
from bot.rules.core.scene import Goal
from bot.rules.core.state import Result, Side
from bot.rules.d20 import attacks, budget, damage, effects, reactions, scenes
from bot.rules.d20.modifiers import PLAIN
from bot.rules.d20.rolls import D20s
from bot.rules.d20.state import Answer, Cost, Creature, D20Fight
from bot.rules.scenes import goals, subjects


def autoplay(play: Play[D20Fight]) -> None:
    """Plain attacks, unless a goal presses. A character dodges the first hit of the round that it can."""
    fight, d20s = play.fight, D20s(play)
    for creature in turns.holders(fight, play.rules):
        if fight.goals and (goal := _pressing(fight, creature)):
            goals.work(play, creature, goal)
            _follow_up(play, len(fight.attacks), d20s)
        while budget.strikes_left(creature) and allowed(budget.require_attack, fight, creature, PLAIN):
            if (target := _target(play, creature)) is None:
                break
            attacks.resolve(play, attacks.prepare(play, creature, target, PLAIN), d20s)
            _follow_up(play, len(fight.attacks) - 1, d20s)


def _pressing(fight: D20Fight, creature: Creature) -> Goal | None:
    """One that a cue waits on or whose clock runs, and that it has any chance with."""
    awaited = [subjects.goal_of(fight, cue) for cue in fight.cues if cue.when.goal]
    found = (goal for goal in scenes.workable(fight, creature) if goal.last_round is not None or goal in awaited)
    return goals.most_urgent(goal for goal in found if scenes.odds(creature, goal).chance)


def _follow_up(play: Play[D20Fight], first: int, d20s: D20s) -> None:
    """Cues fire, and then the attacks from this place on are dodged."""
    fight = play.fight
    play.catch_up()
    for swing in fight.attacks[first:]:
        target = fight.get(swing.target)
        fresh = swing.result is Result.HIT and target.side is Side.PLAYERS and Cost.REACTION not in target.budget.spent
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
    return next((foe for foe in weakest_first if damage.can_hurt(foe, attacker.type)), None)
