"""Which plans stand, and how the fight will look when their turns come."""

from collections.abc import Iterable, Mapping, Sequence

from bot.rules.core import turns
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import rules_of
from bot.rules.core.plans import Plan
from bot.rules.core.settings import EmoteMode, Order
from bot.rules.core.state import Combatant, Fight
from bot.rules.core.visibility import Reader
from bot.rules.moves.projection import Projection, planning_of, project
from bot.rules.outcomes.events import TurnLost


def may_plan(fight: Fight, member: int, character: Combatant) -> bool:
    """Nobody plans in another member's place: a GM may only for a character that nobody owns."""
    theirs = character.owner == member or (character.owner is None and member in fight.gms)
    return theirs and character.is_character and not character.hidden


def standing_plans(fight: Fight, plans: Iterable[Plan]) -> dict[int, Plan]:
    """This round's plans by character, in the order in which they were sent."""
    current = (plan for plan in plans if plan.round == fight.round and plan.who in fight.roster)
    allowed = (plan for plan in current if may_plan(fight, plan.member, fight.roster[plan.who]))
    return {plan.who: plan for plan in sorted(allowed, key=lambda plan: plan.order)}


def is_due(fight: Fight, character: Combatant) -> bool:
    """Whether its turn is here or has gone by, so that a plan would play at once."""
    return character.reached or turns.holds(fight, rules_of(fight), character)


def at_turn_of(fight: Fight, plans: Iterable[Plan], who: int, order: int | None = None) -> Fight:
    """Return the fight as this character's turn will find it. In a shared turn, only plans before `order` count."""
    if is_due(fight, fight.get(who)):
        return fight
    earlier = [plan for plan in standing_plans(fight, plans).values() if plan.who != who]
    if order is not None and fight.settings.order is Order.FREE:
        earlier = [plan for plan in earlier if plan.order < order]
    ahead = project(fight, [who], earlier)
    if not turns.holds(ahead.fight, rules_of(fight), ahead.fight.get(who)):
        raise _no_turn(fight.get(who), ahead)
    return ahead.fight


def _no_turn(character: Combatant, ahead: Projection) -> Refusal:
    """Explain why a projection passed a character over."""
    then, writes = ahead.fight.get(character.id), ahead.fight.settings.emotes is EmoteMode.ON
    if character.away:
        return Refusal("plan_away", who=character)
    if not then.health and planning_of(rules_of(ahead.fight)).fumbled(then):
        return Refusal("plan_fumbles", who=character, writes=writes)
    if not then.health and character.health:
        return Refusal("plan_falls", who=character, writes=writes)
    if not then.health:
        return Refusal("plan_down", who=character)
    if lost := [event.name for event in ahead.events if isinstance(event, TurnLost) and event.who == then.id]:
        return Refusal("plan_barred", who=character, effect=lost[0])
    return Refusal("plan_has_no_turn", who=character)


def playable_plans(fight: Fight, standing: Mapping[int, Plan]) -> set[int]:
    """Return whose plans would play, as things stand and as far as anyone may know."""
    to_come = [plan for who, plan in standing.items() if not fight.roster[who].reached]
    plans = [*(standing[who] for who in fight.clock.playing), *to_come]
    return project(fight, [plan.who for plan in to_come], plans).played if plans else set()


def at_its_beat(fight: Fight, plans: Iterable[Plan], who: int) -> Fight:
    """Return the fight as a plan that is about to play will find it, after those ahead of it in the same turn."""
    standing, queue = standing_plans(fight, plans), fight.clock.playing
    return project(fight, (), [standing[key] for key in queue[: queue.index(who)] if key in standing]).fight


def blocked_plans(fight: Fight, plans: Sequence[Plan]) -> list[int]:
    """Return whose plans for the present turn would not play by themselves, in this order."""
    played = project(fight, (), plans, reader=Reader.GM).played
    return [plan.who for plan in plans if plan.who not in played]
