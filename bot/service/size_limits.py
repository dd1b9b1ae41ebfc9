"""Limits on what a step may store, so that no member can fill the host's disk.

`bot.rules.core.fight_size` limits the combatants and their attacks. This module limits a round's changes and the text
that members type. A fight that is past a limit can still do anything that does not take it further past it.
"""

import zlib
from itertools import takewhile

import msgspec

from bot.rules.core import events, limits
from bot.rules.core.errors import Refusal
from bot.rules.core.state import Combatant
from bot.rules.scenes import cue_subjects
from bot.rules.scenes.events import CueChanged, CueFired, GmEffectApplied, SceneLoaded
from bot.service.steps import Step

ROUND_ENTRIES = 3_000
# Text is measured compressed, because the same number of characters can take a hundred bytes or a hundred thousand.
TEXT_BYTES = 14_000
MEMBER_TEXT_BYTES = TEXT_BYTES // 3  # one player's share

_ACTION_ENTRIES = 4  # the most that an action with one target adds to a round

_REACHING = (events.Added, events.Edited, CueChanged, SceneLoaded)  # these can change whom the cues name
_EDITING = (events.Added, events.Claimed, events.Edited, events.SheetProposed, CueChanged, GmEffectApplied)
_ADVANCING = (
    *(events.RoundRolled, events.PartEnded, events.TurnEnded, events.TimedOut, events.Reminded),
    *(events.Removed, events.Undone, events.Ended, events.CardDue, events.Held, events.Resumed, CueFired),
)
"""A step with one of these moves the fight on or shrinks it, so a full round still accepts it."""


def require_room(before: Step | None, after: Step) -> None:
    """Refuse a step that takes a fight past a limit, or further past it."""
    happened = after.report.events
    if after.fight.cues and any(isinstance(event, _REACHING) for event in happened):
        reach = cue_subjects.reach(after.fight)
        if reach > limits.CUE_REACH and (not before or reach > cue_subjects.reach(before.fight)):
            raise Refusal("cues_reach_too_many", most=limits.CUE_REACH)
    if _may_add_text(after):
        require_room_for_text(before, after)
    if before and after.fight.round_size > max(ROUND_ENTRIES, before.fight.round_size):
        is_small = after.fight.round_size - before.fight.round_size <= _ACTION_ENTRIES
        if not (is_small and after.report.acted is not None) and not any(isinstance(e, _ADVANCING) for e in happened):
            raise Refusal("round_full")


def _may_add_text(step: Step) -> bool:
    """Return whether the step edits the roster or writes a sheet. What a cue does was counted with the cue."""
    own = takewhile(lambda event: not isinstance(event, CueFired), step.report.events)
    return any(isinstance(event, _EDITING) or hasattr(event, "sheet") for event in own)


def require_room_for_text(before: Step | None, after: Step) -> None:
    size, member = _text_bytes(after), after.actor
    if size <= MEMBER_TEXT_BYTES or (before and size <= _text_bytes(before)):
        return
    if before and member is not None and member not in after.gms and _text_bytes(after, member) > MEMBER_TEXT_BYTES:
        raise Refusal("too_much_own_text")
    if size > TEXT_BYTES:
        raise Refusal("too_much_text")


def _text_bytes(step: Step, owner: int | None = None) -> int:
    """Return the compressed size of the fight's names, damage types, traits, sheets, effects and cues.

    With an `owner`, count only the names, damage types, traits and sheets of that member's characters.
    """
    fight = step.fight
    everyone = [c for c in fight.all_combatants() if not c.succeeded and owner in (None, c.owner)]
    typed: list[object] = [(_typed_fields(c), step.rules.read_sheet(fight, c)) for c in everyone]
    present = {c.id for c in everyone} & fight.roster.keys()
    typed += [(_typed_fields(fight.get(p.who)), dict(p.fields)) for p in fight.proposals if p.who in present]
    if owner is not None:
        return _compressed_size(typed)
    effects = list({active.effect: None for c in everyone for active in c.effects})
    typed += [[c.name for c in fight.retired], list(fight.numbers), effects, fight.cues]
    # A damage type is stored twice more: in its attacks, and in their events.
    return _compressed_size(typed) + 2 * _compressed_size([c.type for c in everyone if c.type])


def _compressed_size(value: object) -> int:
    return len(zlib.compress(msgspec.json.encode(value), 4))


def _typed_fields(c: Combatant) -> tuple[Combatant, str]:
    """Return the combatant's texts, laid out as in the stored state so that they compress no better than there."""
    bare = type(c)(id=0, name=c.name, side=c.side, health=0, max_health=0, type=c.type, traits=c.traits)
    return bare, c.last_seen.name if c.last_seen and c.last_seen.name != c.name else ""
