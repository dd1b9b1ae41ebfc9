"""Cues: adding one, and firing those that are due. Each fires once, so those that set each other off come to an end."""

from dataclasses import dataclass
from itertools import count
from typing import Any

from msgspec.structs import replace

from bot.rules.core import health, limits
from bot.rules.core.errors import Refusal
from bot.rules.core.events import CombatantChange, Edited
from bot.rules.core.facts import Event
from bot.rules.core.interfaces import SIMULATION, Move, MoveContext
from bot.rules.core.scene import Cue, CueAction, CueVerb, SkippedCueAction, Trigger
from bot.rules.core.state import Combatant, Fight, HitsClosed, Side
from bot.rules.core.visibility import Reader, redact, secrets_from
from bot.rules.outcomes import seeded_dice
from bot.rules.parsing.names import fold
from bot.rules.scenes import cue_revivals, cue_subjects, cue_triggers, gm_effects, goals, numbering
from bot.rules.scenes.cue_parser import CueReader
from bot.rules.scenes.events import CueChanged, CueFired, CueSkipped, CueStep, Narrated

_MISFIRES_KEPT = 5

Pending = list[tuple[Cue, int]]
"""Cues that have fired as far as this part."""


def add(ctx: MoveContext, cue: Cue) -> Cue:
    fight = ctx.fight
    if len(fight.cues) >= limits.CUES:
        raise Refusal("too_many_cues", most=limits.CUES)
    fight.last_cue += 1
    fight.cues += (cue := replace(cue, number=fight.last_cue),)
    return cue


@dataclass(frozen=True)
class AddCue(Move):
    when: str
    then: str

    def apply(self, ctx: MoveContext) -> None:
        ctx.require_gm("set_cues")
        reader = CueReader(ctx)
        cue = add(ctx, Cue(0, reader.when(self.when), reader.then(self.then)))
        ctx.emit(CueChanged(cue))


@dataclass(frozen=True)
class RemoveCue(Move):
    number: int

    def apply(self, ctx: MoveContext) -> None:
        ctx.require_gm("set_cues")
        fight = ctx.fight
        if not (found := [cue for cue in fight.cues if cue.number == self.number]):
            raise Refusal("unknown_cue", number=self.number)
        fight.cues = tuple(cue for cue in fight.cues if cue.number != self.number)
        ctx.emit(CueChanged(found[0], removed=True))


def fire(ctx: MoveContext, turn_ends: bool) -> None:
    _fire(ctx, ctx.fight.round, None, turn_ends=turn_ends)


def wait_for_roll(fight: Fight) -> bool:
    """Whether anything happens as the next round is rolled, before its dice."""
    return bool(goals.running_out(fight)) or any(cue_triggers.due(fight, fight.round + 1))


def before_roll(ctx: MoveContext) -> Pending:
    """So that reinforcements get their dice. An attack, and what follows it, belongs to the new round, and waits."""
    pending: Pending = []
    if ctx.live:
        goals.fail_the_late(ctx)
        _fire(ctx, ctx.fight.round + 1, pending, turn_ends=True)
    return pending


def after_roll(ctx: MoveContext, pending: Pending) -> None:
    goals.show(ctx)
    start = len(ctx.events)
    for cue, first in pending:
        _do(ctx, cue, first, None)
    cue_revivals.correct_events(ctx, start)
    ctx.fire_cues()


def _fire(ctx: MoveContext, round: int, pending: Pending | None, *, turn_ends: bool) -> None:
    fight, start = ctx.fight, len(ctx.events)
    while found := next(cue_triggers.due(fight, round, turn_ends=turn_ends), None):
        cue, hits = found
        if hits:
            health.close_hits(fight, HitsClosed(hits))
        fight.cues = tuple(each for each in fight.cues if each is not cue)
        place = len(ctx.events)
        _do(ctx, cue, 0, pending)
        waits = bool(pending and pending[-1][0] is cue)  # with an attack
        ctx.events.insert(place, CueFired(cue, shown=waits or _shows_anything(fight, ctx.events[place:])))
    cue_revivals.correct_events(ctx, start)


def _shows_anything(fight: Fight, events: list[Event]) -> bool:
    public = secrets_from(Reader.EVERYONE, fight)
    return any(redact(event, public) is not None for event in events if not isinstance(event, CueSkipped))


def _do(ctx: MoveContext, cue: Cue, first: int, pending: Pending | None) -> None:
    """With the GM's authority, and with dice that follow from the round's seed, so that no undo rolls them again."""
    fight = ctx.fight
    for place, then in list(enumerate(cue.then))[first:]:
        if then.does is CueVerb.ATTACKS and pending is not None:
            pending.append((cue, place))
            return
        own = MoveContext(fight, ctx.rules, _roller(fight, cue, place), SIMULATION, ctx.step, ctx.now, ctx.events)
        own.state_changes = ctx.state_changes
        if not _done(own, then, dying=cue.when.trigger is Trigger.FALLS):
            ctx.emit(CueSkipped(CueStep(number=cue.number, place=place + 1)))
            fight.misfires = (*fight.misfires, SkippedCueAction(cue.number, then, fight.round))[-_MISFIRES_KEPT:]


def _roller(fight: Fight, cue: Cue, place: int) -> Any:
    nth = count()
    return lambda sides: seeded_dice.roll(fight, ("cue", cue.number, place, next(nth)), f"1d{sides}")


def _done(ctx: MoveContext, then: CueAction, *, dying: bool) -> bool:
    """Returns whether there was anyone to do it to."""
    if then.does is CueVerb.SAY:
        ctx.emit(Narrated(then.text))
        return True
    found = named = cue_subjects.meant(ctx.fight, then.who, downed=then.does in (CueVerb.REGAINS, CueVerb.LOSES))
    if then.does is CueVerb.TAKES:
        ids, keys = {whom.id for whom in then.who}, {fold(whom.name) for whom in then.who}
        named = gm_effects.without_reserves(found, lambda each: each.id in ids or fold(each.name) in keys)
    if then.does is CueVerb.ATTACKS:
        return _attack(ctx, found, then, dying=dying)
    if then.does is CueVerb.REVEAL and (found := [each for each in found if each.hidden]):
        _reveal(ctx, found)
    elif then.does is CueVerb.TAKES and (found := list(filter(gm_effects.can_be_harmed, named))):
        gm_effects.harm(ctx, named, then.text, then.type)
    elif then.does is CueVerb.REGAINS and (found := list(filter(gm_effects.can_be_restored, named))):
        gm_effects.restore(ctx, named, then.text)
    elif then.does is CueVerb.LOSES and (found := [each for each in found if gm_effects.has_effect(each, then.text)]):
        gm_effects.remove_effect(ctx, found, then.text)
    elif then.effect is not None and found:
        gm_effects.add_effect(ctx, found, then.effect)
    return bool(found)


def _reveal(ctx: MoveContext, hidden: list[Combatant]) -> None:
    numbering.renumber_for_reveal(ctx, hidden)
    for combatant in hidden:
        numbering.reveal(ctx.fight, combatant)
    ctx.emit(Edited(tuple(CombatantChange(who=combatant.id, appeared=True, hidden=False) for combatant in hidden)))


def _attack(ctx: MoveContext, attackers: list[Combatant], then: CueAction, *, dying: bool) -> bool:
    """One that is named alone strikes even from hiding, or in a cue for a fall, as it is `dying`."""
    fight, alone, lookup = ctx.fight, {whom.id for whom in then.who}, cue_subjects.Lookup(ctx.fight)

    def targets_now() -> list[Combatant]:
        return [each for each in lookup.meant(then.targets) if each.side is Side.PLAYERS]

    made, targets = False, targets_now()
    for attacker in attackers if fight.round else ():
        if not targets or len(fight.attacks) + len(targets) > limits.MADE_ATTACKS:
            break
        able = (attacker.health or dying) if attacker.id in alone else (attacker.health and not attacker.hidden)
        if able and attacker.side is Side.ENEMIES and ctx.rules.mechanics.sweep(ctx, attacker, targets):
            made, targets = True, targets_now()  # whoever has fallen is no longer part of "everyone"
    return made
