"""Cues: adding one, and firing those that are due. Each fires once, so those that set each other off come to an end."""

from dataclasses import dataclass
from itertools import count
from typing import Any

from msgspec.structs import replace

from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.core.events import Change, Edited
from bot.rules.core.facts import Event
from bot.rules.core.play import REHEARSAL, Move, Play
from bot.rules.core.scene import Cue, Does, Misfire, Then, Trigger
from bot.rules.core.state import Combatant, Fight, Side
from bot.rules.core.visibility import Reader, secrets_from, seen
from bot.rules.outcomes import luck
from bot.rules.parsing.names import fold
from bot.rules.scenes import fates, goals, numbering, revivals, subjects, triggers
from bot.rules.scenes.cue_language import CueReader
from bot.rules.scenes.events import CueChanged, CueFired, CueSkipped, CueStep, Narrated

_MISFIRES_KEPT = 5

Pending = list[tuple[Cue, int]]
"""Cues that have fired as far as this part."""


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
        reader = CueReader(play)
        cue = add(play, Cue(0, reader.when(self.when), reader.then(self.then)))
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
    return bool(goals.running_out(fight)) or any(triggers.due(fight, fight.round + 1))


def before_roll(play: Play) -> Pending:
    """So that reinforcements get their dice. An attack, and what follows it, belongs to the new round, and waits."""
    pending: Pending = []
    if play.live:
        goals.fail_the_late(play)
        _fire(play, play.fight.round + 1, pending)
    return pending


def after_roll(play: Play, pending: Pending) -> None:
    goals.show(play)
    start = len(play.events)
    for cue, first in pending:
        _do(play, cue, first, None)
    revivals.correct_events(play, start)
    play.catch_up()


def _fire(play: Play, round: int, pending: Pending | None) -> None:
    fight, start = play.fight, len(play.events)
    while cue := next(triggers.due(fight, round), None):
        fight.cues = tuple(each for each in fight.cues if each is not cue)
        place = len(play.events)
        _do(play, cue, 0, pending)
        waits = bool(pending and pending[-1][0] is cue)  # with an attack
        play.events.insert(place, CueFired(cue, shown=waits or _shows_anything(fight, play.events[place:])))
    revivals.correct_events(play, start)


def _shows_anything(fight: Fight, events: list[Event]) -> bool:
    public = secrets_from(Reader.EVERYONE, fight)
    return any(seen(event, public) is not None for event in events if not isinstance(event, CueSkipped))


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
        fates.restore(play, named, then.text)
    elif then.does is Does.LOSES and (found := [each for each in found if fates.bears(each, then.text)]):
        fates.take_off(play, found, then.text)
    elif then.effect is not None and found:
        fates.put_on(play, found, then.effect)
    return bool(found)


def _reveal(play: Play, hidden: list[Combatant]) -> None:
    numbering.renumber_for_reveal(play, hidden)
    for combatant in hidden:
        numbering.reveal(play.fight, combatant)
    play.tell(Edited(tuple(Change(who=combatant.id, appeared=True, hidden=False) for combatant in hidden)))


def _attack(play: Play, attackers: list[Combatant], then: Then, *, dying: bool) -> bool:
    """One that is named alone strikes even from hiding, or in a cue for a fall, as it is `dying`."""
    fight, alone, lookup = play.fight, {whom.id for whom in then.who}, subjects.Lookup(play.fight)

    def targets_now() -> list[Combatant]:
        return [each for each in lookup.meant(then.targets) if each.side is Side.PLAYERS]

    made, targets = False, targets_now()
    for attacker in attackers if fight.round else ():
        if not targets or len(fight.attacks) + len(targets) > limits.MADE_ATTACKS:
            break
        able = (attacker.health or dying) if attacker.id in alone else (attacker.health and not attacker.hidden)
        if able and attacker.side is Side.ENEMIES and play.rules.mechanics.sweep(play, attacker, targets):
            made, targets = True, targets_now()  # whoever has fallen is no longer part of "everyone"
    return made
