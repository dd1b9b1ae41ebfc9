"""Cues: adding one, and firing those that are due. Each fires once, so those that set each other off come to an end."""

from dataclasses import dataclass
from itertools import count
from typing import Any

from msgspec.structs import fields, replace

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.core.events import Change, Edited, StateChanged
from bot.rules.core.facts import Fact, Gauge
from bot.rules.core.play import REHEARSAL, Move, Play
from bot.rules.core.scene import Cue, Does, GoalState, Misfire, Then, Trigger
from bot.rules.core.state import Combatant, Fight, Side, State
from bot.rules.outcomes import luck
from bot.rules.parsing.names import fold
from bot.rules.scenes import fates, goals, subjects
from bot.rules.scenes.cue_language import read_then, read_when
from bot.rules.scenes.events import CueChanged, CueFired, CueSkipped, CueStep, Narrated

_MISFIRES_KEPT = 5

Pending = list[tuple[Cue, int]]
"""Cues that have fired as far as this part."""


def is_due(fight: Fight, cue: Cue, round: int) -> bool:
    """Of a group, those count who have come into the fight: any for a health, and all for a fall."""
    when = cue.when
    if when.trigger is Trigger.ROUND:
        return round >= (when.number or 0)
    if when.who is None:
        goal = subjects.goal_of(fight, cue)
        return goal is not None and goal.state is (GoalState.DONE if when.trigger is Trigger.DONE else GoalState.FAILED)
    group = subjects.meant(fight, [when.who], downed=True)
    group = [each for each in group if not each.hidden] or group
    if when.trigger is Trigger.FALLS:
        party = [each for each in group if not each.bystander] or group
        return bool(party) and not any(each.health for each in party)
    return any(each.health <= (each.max_health / 2 if when.number is None else when.number) for each in group)


def add(play: Play, cue: Cue) -> Cue:
    fight = play.fight
    if len(fight.cues) >= limits.CUES:
        raise Refusal("too_many_cues", most=limits.CUES)
    fight.last_cue += 1
    fight.cues += (cue := replace(cue, number=fight.last_cue),)
    return cue


@dataclass(frozen=True)
class AddCue(Move):
    when: str
    then: str

    def apply(self, play: Play) -> None:
        play.require_gm("set_cues")
        cue = add(play, Cue(0, read_when(play, self.when), read_then(play, self.then)))
        if is_due(play.fight, cue, play.fight.round):
            raise Refusal("cue_due_already", typed=self.when)
        play.tell(CueChanged(cue))


@dataclass(frozen=True)
class RemoveCue(Move):
    number: int

    def apply(self, play: Play) -> None:
        play.require_gm("set_cues")
        fight = play.fight
        if not (found := [cue for cue in fight.cues if cue.number == self.number]):
            raise Refusal("unknown_cue", number=self.number)
        fight.cues = tuple(cue for cue in fight.cues if cue.number != self.number)
        play.tell(CueChanged(found[0], removed=True))


def fire(play: Play) -> None:
    _fire(play, play.fight.round, None)


def wait_for_roll(fight: Fight) -> bool:
    """Whether anything happens as the next round is rolled, before its dice."""
    return bool(goals.running_out(fight)) or any(is_due(fight, cue, fight.round + 1) for cue in fight.cues)


def before_roll(play: Play) -> Pending:
    """So that reinforcements get their dice. An attack, and what follows it, belongs to the new round, and waits."""
    pending: Pending = []
    if play.live:
        goals.fail_the_late(play)
        _fire(play, play.fight.round + 1, pending)
    return pending


def after_roll(play: Play, pending: Pending) -> None:
    goals.show(play)
    for cue, first in pending:
        _do(play, cue, first, None)
    play.catch_up()


def _fire(play: Play, round: int, pending: Pending | None) -> None:
    fight = play.fight
    while cue := next((cue for cue in fight.cues if is_due(fight, cue, round)), None):
        fight.cues = tuple(each for each in fight.cues if each is not cue)
        play.tell(CueFired(cue))
        _do(play, cue, 0, pending)


def _do(play: Play, cue: Cue, first: int, pending: Pending | None) -> None:
    """With the GM's authority, and with dice that follow from the round's seed, so that no undo rolls them again."""
    fight = play.fight
    for place, then in list(enumerate(cue.then))[first:]:
        if then.does is Does.ATTACKS and pending is not None:
            pending.append((cue, place))
            return
        own = Play(fight, play.rules, _roller(fight, cue, place), REHEARSAL, play.step, play.now, play.events)
        own.shaken = play.shaken
        if not _done(own, then, dying=cue.when.trigger is Trigger.FALLS):
            play.tell(CueSkipped(CueStep(number=cue.number, place=place + 1)))
            fight.misfires = (*fight.misfires, Misfire(cue.number, then, fight.round))[-_MISFIRES_KEPT:]


def _roller(fight: Fight, cue: Cue, place: int) -> Any:
    nth = count()
    return lambda sides: luck.rolled(fight, ("cue", cue.number, place, next(nth)), f"1d{sides}")


def _done(play: Play, then: Then, *, dying: bool) -> bool:
    """Returns whether there was anyone to do it to."""
    if then.does is Does.SAY:
        play.tell(Narrated(then.text))
        return True
    found = named = subjects.meant(play.fight, then.who, downed=then.does in (Does.REGAINS, Does.LOSES))
    if then.does is Does.TAKES:
        ids, keys = {whom.id for whom in then.who}, {fold(whom.name) for whom in then.who}
        named = fates.without_reserves(found, lambda each: each.id in ids or fold(each.name) in keys)
    if then.does is Does.ATTACKS:
        return _attack(play, found, then, dying=dying)
    if then.does is Does.REVEAL and (found := [each for each in found if each.hidden]):
        _reveal(play, found)
    elif then.does is Does.TAKES and (found := list(filter(fates.can_be_harmed, named))):
        fates.harm(play, named, then.text, then.type)
    elif then.does is Does.REGAINS and (found := list(filter(fates.can_be_restored, named))):
        fallen = {each.id for each in found if not each.health}
        fates.restore(play, named, then.text)
        _unsay_falls(play, {each.id for each in found if each.id in fallen and each.health})
    elif then.does is Does.LOSES and (found := [each for each in found if fates.bears(each, then.text)]):
        fates.take_off(play, found, then.text)
    elif then.effect is not None and found:
        fates.put_on(play, found, then.effect)
    return bool(found)


def _reveal(play: Play, hidden: list[Combatant]) -> None:
    for combatant in hidden:
        combatant.hidden, combatant.last_seen = False, None
    play.tell(Edited(tuple(Change(who=combatant.id, appeared=True, hidden=False) for combatant in hidden)))


def _attack(play: Play, attackers: list[Combatant], then: Then, *, dying: bool) -> bool:
    """One that is named alone strikes even from hiding, or in a cue for a fall, as it is `dying`."""
    fight, alone = play.fight, {whom.id for whom in then.who}
    made = False
    for attacker in attackers if fight.round else ():
        targets = [each for each in subjects.meant(fight, then.targets) if each.side is Side.PLAYERS]
        able = (attacker.health or dying) if attacker.id in alone else (attacker.health and not attacker.hidden)
        if (
            able
            and attacker.side is Side.ENEMIES
            and targets
            and len(fight.attacks) + len(targets) <= limits.MADE_ATTACKS
        ):
            made |= play.rules.mechanics.sweep(play, attacker, targets)
    return made


def _unsay_falls(play: Play, raised: set[int]) -> None:
    """Whoever is raised in the step that felled them is never said to be down."""
    for event in [each for each in play.events if isinstance(each, StateChanged) and each.gauge.who in raised]:
        play.events.remove(event)
        play.shaken[event.gauge.who] = event.before
    play.events[:] = [_standing(event, raised) for event in play.events]


def _standing(fact: Any, raised: set[int]) -> Any:
    if isinstance(fact, Gauge):
        return replace(fact, state=State.UP) if fact.who in raised else fact
    if isinstance(fact, Fact):
        return replace(fact, **{field.name: _standing(getattr(fact, field.name), raised) for field in fields(fact)})
    return tuple(_standing(each, raised) for each in fact) if type(fact) is tuple else fact
