"""What a scene asks of the d20 rules: damage and healing from outside, a check's roll, and a Major action on a goal."""

from collections.abc import Set

from msgspec.structs import replace

from bot.rules.core.errors import Refusal, allowed
from bot.rules.core.facts import Event
from bot.rules.core.play import Play
from bot.rules.core.scene import Goal
from bot.rules.d20 import boosts, budget, damage, effects, healing, terms
from bot.rules.d20.charts import Until
from bot.rules.d20.events import CanAnswer, LastChance
from bot.rules.d20.keys import near
from bot.rules.d20.odds import GoalOdds
from bot.rules.d20.results import Affinity
from bot.rules.d20.rolls import D20s
from bot.rules.d20.state import Condition, Creature, D20Fight, Save, Stat
from bot.rules.outcomes.facts import Damage, Did, Sum, Upshot
from bot.rules.scenes import goals


def suffer(play: Play[D20Fight], victim: Creature, amount: int, kind: str | None) -> list[Upshot]:
    wound, stood = damage.felt(victim, amount, kind, traits=kind is not None), victim.health > 0
    broken = damage.land(play, victim, wound, None, None)
    weak, resisted = wound.affinity is Affinity.WEAK, wound.affinity is Affinity.RESISTANT
    dealt = Damage(
        amount=wound.taken,
        type=kind,
        weak=weak,
        resisted=resisted,
        scaled=weak or resisted,
        immune=wound.affinity is Affinity.IMMUNE,
        base=amount,
        takes=terms.total(wound.takes),
        absorbed=wound.absorbed,
        untouchable=wound.untouchable,
    )
    falls = stood and not victim.health
    return [Upshot(who=victim.id, did=Did.HARM, amount=wound.taken, damage=dealt, falls=falls), *broken]


def restore(play: Play[D20Fight], patient: Creature, amount: int) -> list[Upshot]:
    return [Upshot(who=patient.id, did=Did.HEAL, amount=healing.mend(play, patient, amount))]


def before_healing(event: Event, healed: Set[int]) -> Event | None:
    """A cue's healing makes final the very hit that set it off, so no answer to that is offered."""
    if isinstance(event, LastChance):
        others = tuple(who for who in event.who if who not in healed)
        return replace(event, who=others) if others else None
    return None if isinstance(event, CanAnswer) and event.target in healed else event


def require_stat(name: str) -> None:
    if boosts.kind_of(name) is None:
        known = [kind.name.lower() for kind in (*Stat, *Save)]
        raise Refusal("no_such_stat", typed=name, names=near(name, known) or known)


def check(play: Play[D20Fight], creature: Creature, stat: str, typed: str | None) -> Sum:
    own = _roll(creature, stat, D20s(play, typed, free=True), action=False)
    if boosts.kind_of(stat) is Stat.STRENGTH and Condition.STUNNED in creature.conditions:
        return replace(own, bonus=-own.face, terms=((-own.face, Condition.STUNNED.value),))
    return own


def attempt(play: Play[D20Fight], creature: Creature, goal: Goal) -> Sum:
    budget.spend_major(play, creature)
    play.foretell(odds(creature, goal))
    return _roll(creature, goal.stat, D20s(play), action=True)


def _roll(creature: Creature, stat: str, d20s: D20s, *, action: bool) -> Sum:
    added = terms.named(creature, stat, action=action)
    given, roll = bool(d20s.unused), d20s.roll(creature, added, boosts.for_name(stat))
    effects.lapse(creature, Until.NEXT_ROLL)
    return Sum(roll.total - terms.total(added), terms.total(added), given, terms=added)


def odds(creature: Creature, goal: Goal) -> GoalOdds:
    added = terms.named(creature, goal.stat, action=True)
    return GoalOdds(creature.id, goal, terms.chance(added, goal.dc), added)


def workable(fight: D20Fight, creature: Creature) -> list[Goal]:
    """Those that it could spend its Major action on now."""
    if not (fight.goals and allowed(budget.require_major, fight, creature)):
        return []
    return [goal for goal in goals.open_goals(fight) if allowed(goals.require_workable, creature, goal)]
