"""What happens as a turn starts and ends, and as someone leaves."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot.rules.core.errors import allowed
from bot.rules.core.events import Recourse
from bot.rules.core.play import Play
from bot.rules.core.ruleset import Passage
from bot.rules.d20 import budget, conditions, dying, effects, reactions
from bot.rules.d20.charts import Until
from bot.rules.d20.damage import out
from bot.rules.d20.events import LastChance, PassedStunned
from bot.rules.d20.rolls import D20s
from bot.rules.d20.state import Condition, Creature, D20Fight, Turned
from bot.rules.outcomes import upkeep
from bot.rules.outcomes.effects import barring
from bot.rules.outcomes.facts import TurnLost


def takers(fight: D20Fight, members: Sequence[Creature]) -> list[Creature]:
    return [
        c
        for c in members
        if c.present and not (out(c) or c.bystander or Condition.STUNNED in c.conditions or (c.borne and barring(c)))
    ]


def begin_turn(play: Play[D20Fight], members: Sequence[Creature], passage: Passage) -> None:
    for member in members:
        if passage is Passage.TAKEN and member.reached:  # the GM has handed the turn back
            member.budget = replace(member.budget, forfeit=False, stood=False, jumped=False)
        elif passage is Passage.JUMPED:
            member.budget = replace(member.budget, jumped=True)
        if not member.reached:
            effects.lapse(member, Until.NEXT_TURN)
        passed = passage is Passage.PASSED or not member.reached
        if (
            passed
            and member.health
            and member.present
            and Condition.STUNNED in member.conditions
            and not member.bystander
        ):
            play.tell(PassedStunned(member.id))
        if not member.reached and _bears(play.fight, member):
            _bear(play, member)


def _bears(fight: D20Fight, creature: Creature) -> bool:
    """A shield that was broken this round may yet be given back."""
    return (bool(creature.borne) or creature.id in fight.opening_effects) and not creature.unheard_of


def _bear(play: Play[D20Fight], creature: Creature) -> None:
    holding = barring(creature)
    play.fight.ledger.append(Turned(creature.id, ended=False))
    upkeep.start(play, creature)
    if holding is not None and not creature.bystander:
        creature.budget = replace(creature.budget, forfeit=True)
        if creature.up and creature.present:
            play.tell(TurnLost(creature.id, holding.name))
    if not creature.health:  # a cue may raise it before a dying roll is made
        play.catch_up()


def end_turn(play: Play[D20Fight], members: Sequence[Creature]) -> None:
    makers = effects.makers(play.fight)
    for member in members:
        if member.up:
            member.budget = replace(member.budget, stood=True)
        elif allowed(dying.require_due, member) and not member.away:
            dying.roll(play, member, D20s(play))
            if reactions.last_chance(play.fight, member):
                play.tell(LastChance((member.id,)))
        if member.hurts and not member.budget.jumped:
            member.hurts = ()
        if member.id in makers:
            effects.release(play.fight, member, made_before=play.fight.round)
        conditions.count_turn(play, member)
        if _bears(play.fight, member):
            play.fight.ledger.append(Turned(member.id, ended=True))
            upkeep.end(play, member)


def recourses(fight: D20Fight, creatures: Sequence[Creature]) -> list[Recourse | None]:
    """A dodge or parry is told of with the hit."""
    return [Recourse.ACT if allowed(budget.require_major, fight, creature) else None for creature in creatures]


def depart(play: Play[D20Fight], creature: Creature) -> None:
    effects.leave_wall(play, creature)
    effects.release(play.fight, creature, made_before=play.fight.round + 1)
