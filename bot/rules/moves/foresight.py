"""How a plan would turn out: the round played ahead on a copy, with the plans that come before it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from bot.rules.core import engine, turns
from bot.rules.core.copying import copy_of
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Fact
from bot.rules.core.plans import NO_ACTION, Intent, Plan, Stake
from bot.rules.core.play import REHEARSAL, Play
from bot.rules.core.ruleset import AnyPlanning, AnyRules
from bot.rules.core.settings import Emotes
from bot.rules.core.state import Combatant, Fight, Side
from bot.rules.core.visibility import Reader, Secrets, secrets_from, seen
from bot.rules.outcomes.facts import TurnLost


@dataclass(frozen=True, slots=True)
class Hitch:
    """Why a plan would not play."""

    refusal: Refusal | None = None  # its action cannot be taken
    now: Stake | None = None  # it would turn out otherwise
    hit: bool = False  # its character has taken a hit that was not announced


def planning_of(rules: AnyRules) -> AnyPlanning:
    if rules.planning is None:
        raise Refusal("no_planning")
    return rules.planning


def may_plan(fight: Fight, member: int, character: Combatant) -> bool:
    """Nobody plans in another member's place: a GM may only for a character that nobody owns."""
    theirs = character.owner == member or (character.owner is None and member in fight.gms)
    return theirs and character.side is Side.PLAYERS and not (character.hidden or character.bystander)


def standing_plans(fight: Fight, plans: Iterable[Plan]) -> dict[int, Plan]:
    """This round's plans by character, in the order in which they were sent."""
    current = (plan for plan in plans if plan.round == fight.round and plan.who in fight.roster)
    allowed = (plan for plan in current if may_plan(fight, plan.member, fight.roster[plan.who]))
    return {plan.who: plan for plan in sorted(allowed, key=lambda plan: plan.order)}


def is_due(fight: Fight, rules: AnyRules, character: Combatant) -> bool:
    """Its turn is here or has gone by, so a plan would play at once."""
    return character.reached or turns.holds(fight, rules, character)


def rehearsed(fight: Fight, rules: AnyRules, plans: Iterable[Plan], who: int, order: int | None = None) -> Fight:
    """The fight as this character's turn will find it. In a shared turn, plans sent before `order` come first."""
    if is_due(fight, rules, fight.get(who)):
        return fight
    play, public = _rehearsal(fight, rules), secrets_from(Reader.EVERYONE, fight)
    ahead, standing = play.fight, standing_plans(fight, plans)
    counted = {key: plan for key, plan in standing.items() if key != who}
    _play_ahead(play, [counted[key] for key in fight.clock.playing if key in counted], public)
    stood = False
    while ahead.turn is not None and not ahead.get(who).reached:
        stood = ahead.get(who).health > 0
        turns.pass_on(play)
        due = {holder.id for holder in turns.holders(ahead, rules)}
        here = [counted[key] for key in due if key in counted]
        if who in due and order is not None:
            here = [plan for plan in here if plan.order < order]
        _play_ahead(play, sorted(here, key=lambda plan: plan.order), public)
        if who in due:
            return ahead
    raise _no_turn(play, fight.get(who), stood=stood)


def _no_turn(play: Play, character: Combatant, *, stood: bool) -> Refusal:
    """Why the rehearsal went past a character, who `stood` until then, or did not."""
    then, writes = play.fight.get(character.id), play.fight.settings.emotes is Emotes.ON
    if character.away:
        return Refusal("plan_away", who=character)
    if not then.health and planning_of(play.rules).fumbled(play.fight, then):
        return Refusal("plan_fumbles", who=character, writes=writes)
    if not then.health:
        return Refusal("plan_falls", who=character, writes=writes) if stood else Refusal("plan_down", who=character)
    if lost := [event.name for event in play.events if isinstance(event, TurnLost) and event.who == then.id]:
        return Refusal("plan_barred", who=character, effect=lost[0])
    return Refusal("plan_has_no_turn", who=character)


def sound(fight: Fight, rules: AnyRules, standing: Mapping[int, Plan]) -> set[int]:
    """Whose plans would play, as things stand and as far as anyone may know."""
    to_come, playing = {who for who in standing if not fight.roster[who].reached}, fight.clock.playing
    if not (to_come or playing):
        return set()
    play, public = _rehearsal(fight, rules), secrets_from(Reader.EVERYONE, fight)
    found = set(playing).difference(_play_ahead(play, [standing[who] for who in playing], public))
    while to_come and play.fight.turn is not None:
        turns.pass_on(play)
        due = to_come.intersection(holder.id for holder in turns.holders(play.fight, rules))
        here = sorted((standing[who] for who in due), key=lambda plan: plan.order)
        found |= due.difference(_play_ahead(play, here, public))
        to_come -= due
    return found


def at_its_beat(fight: Fight, rules: AnyRules, plans: Iterable[Plan], who: int) -> Fight:
    """The fight as a plan that is about to play will find it, after those ahead of it in the same turn."""
    play, public = _rehearsal(fight, rules), secrets_from(Reader.EVERYONE, fight)
    standing = standing_plans(fight, plans)
    ahead = (standing[key] for key in fight.clock.playing[: fight.clock.playing.index(who)] if key in standing)
    _play_ahead(play, list(ahead), public)
    return play.fight


def stopped(fight: Fight, rules: AnyRules, plans: Sequence[Plan]) -> list[int]:
    """Those of a turn's plans that would not play, were they taken in this order."""
    return _play_ahead(_rehearsal(fight, rules), plans, secrets_from(Reader.EVERYONE, fight), by_itself=True)


def _rehearsal(fight: Fight, rules: AnyRules) -> Play:
    return Play(copy_of(fight), rules, engine.no_dice, REHEARSAL)


def _play_ahead(play: Play, plans: Sequence[Plan], public: Secrets, *, by_itself: bool = False) -> list[int]:
    """Returns who would wait. What a blow does to a secret number is left out, unless the plans are to play now."""
    waiting = []
    play.rules.mechanics.settle(play.fight, play.fight.opening_effects)
    for plan in plans:
        if hitch(play.fight, play.rules, plan, public, by_itself=by_itself):
            waiting.append(plan.who)
        elif plan.intent.action != NO_ACTION and (by_itself or plan.intent.target not in public.numbers):
            planning_of(play.rules).move(plan.who, plan.intent).apply(play)
            play.rules.mechanics.settle(play.fight, play.fight.opening_effects)
    return waiting


def outcome_of(fight: Fight, rules: AnyRules, who: int, intent: Intent) -> Fact | None:
    if intent.action == NO_ACTION:
        return None
    return engine.preview(fight, rules, planning_of(rules).move(who, intent)).outcome


def stake_of(fight: Fight, rules: AnyRules, who: int, outcome: Fact | None, public: Secrets) -> Stake:
    shown = None if outcome is None else seen(outcome, public)
    if outcome is not None and shown is None:
        raise Refusal("plan_target_gone")
    return planning_of(rules).stake(fight, fight.get(who), shown)


def hitch(fight: Fight, rules: AnyRules, plan: Plan, public: Secrets, *, by_itself: bool = False) -> Hitch | None:
    """Where numbers are secret, a plan that would fell its target does not play `by_itself`: nobody wrote for that."""
    try:
        outcome = outcome_of(fight, rules, plan.who, plan.intent)
        now = stake_of(fight, rules, plan.who, outcome, public)
    except Refusal as refusal:
        if plan.intent.target is not None and plan.intent.target not in {c.id for c in fight.in_play()}:
            return Hitch(Refusal("plan_target_gone"))
        return Hitch(engine.as_seen(refusal, public))
    if now != plan.stake:
        return Hitch(now=now)
    if by_itself and now.falls is None and stake_of(fight, rules, plan.who, outcome, Secrets()).falls:
        return Hitch(now=Stake(works=True, falls=True))
    taken = planning_of(rules).hits(fight, fight.get(plan.who), False)
    return Hitch(hit=True) if set(taken) - set(plan.hits) else None
