"""What one step may store, so that no member can fill the host's disk.

A roster is refused as it grows, while a whole round of it still fits. What can be done again and again within a round
is refused once it has used up the rest. Whatever moves the fight on or shrinks it is never refused.
"""

import zlib
from itertools import takewhile

import msgspec

from bot.rules.core import capacity, events, limits
from bot.rules.core.errors import Refusal
from bot.rules.core.state import AttackResult, Combatant, Side
from bot.rules.d20.events import SheetsChanged
from bot.rules.scenes import cue_subjects
from bot.rules.scenes.events import CueChanged, CueFired, GmEffectApplied, SceneLoaded
from bot.service.steps import Step
from bot.storage.records import StepRow
from bot.storage.snapshot import encode

STEP_BYTES = 62_000
STATE_BYTES = 50_000  # the rest is for the report of a step that cannot be refused
TEXT_BYTES = 14_000  # of names, damage types, traits and sheets, once compressed
MEMBER_TEXT_BYTES = TEXT_BYTES // 3  # of those, what one player can add
ROLL_BYTES = 60_000  # as reckoned from the roster, with its texts
LEDGER = 3_000  # entries

_SMALL = 4_000  # bytes of a state that is near none of these limits
_A_COMBATANT, _AN_OWNER, _AN_ATTACK = 33, 9, 60  # bytes of a roll, with numbers that do not compress
_TO_LAND, _TO_ACT = 12, 20  # bytes that an incoming attack, and a turn still to come, add to the state
_ENTRIES_OF_AN_ACTION = 4  # a deed, its blow, and what it does to its roller
_TYPE_COPIES = 2  # a damage type is stored again in its attacks, and in their reports

_WRITING = (
    events.Added,
    events.Claimed,
    events.Edited,
    events.SheetProposed,
    SheetsChanged,
    CueChanged,
    GmEffectApplied,
)
_GOING_ON = (
    *(events.RoundRolled, events.PartEnded, events.TurnEnded, events.TimedOut, events.Reminded),
    *(events.Removed, events.Undone, events.Ended, events.CardDue, events.Held, events.Resumed, CueFired),
)


def require_room(before: Step | None, after: Step, row: StepRow) -> None:
    """Refuse a step that takes a fight past a limit, or further past it."""
    if after.fight.cues and any(
        isinstance(event, events.Added | events.Edited | CueChanged | SceneLoaded) for event in after.report.events
    ):
        _require_room_for_cues(before, after)
    if len(row.state) < _SMALL and len(after.fight.ledger) <= LEDGER:
        return
    told = after.report.events
    if any(isinstance(event, _WRITING) for event in takewhile(lambda event: not isinstance(event, CueFired), told)):
        require_room_for_roster(before, after)
    if before is None or any(isinstance(event, _GOING_ON) for event in told) or _is_plain_action(before, after):
        return
    if _overfills(before, after, row) and not _outsized(before):
        raise Refusal("round_full")


def require_room_for_roster(before: Step | None, after: Step) -> None:
    text = _text_bytes(after)
    if before is not None and text > MEMBER_TEXT_BYTES:
        _require_own_share(before, after, text)
    rolled = text + _roll_bytes(after)
    if text <= TEXT_BYTES and rolled <= ROLL_BYTES:
        return
    old_text = _text_bytes(before) if before else 0
    if text > max(TEXT_BYTES, old_text):
        raise Refusal("too_much_text")
    if rolled > max(ROLL_BYTES, old_text + _roll_bytes(before) if before else 0):
        raise Refusal("fight_too_large")


def _require_own_share(before: Step, after: Step, text: int) -> None:
    """A player's names and sheets must leave room for everyone else's. Claiming a character adds none."""
    member = after.actor
    if member is None or member in after.fight.gms or _text_bytes(after, member) <= MEMBER_TEXT_BYTES:
        return
    if text > _text_bytes(before):
        raise Refusal("too_much_own_text")


def _require_room_for_cues(before: Step | None, after: Step) -> None:
    if (reach := cue_subjects.reach(after.fight)) > limits.CUE_REACH and (
        not before or reach > cue_subjects.reach(before.fight)
    ):
        raise Refusal("cues_reach_too_many", most=limits.CUE_REACH)


def _roll_bytes(step: Step) -> int:
    """About the most that rolling a round stores, besides the texts."""
    fight = step.fight
    attacks = sum(enemy.attacks for enemy in fight.in_play(Side.ENEMIES) if enemy.health)
    owners = len({combatant.owner for combatant in fight.roster.values()})
    return _A_COMBATANT * len(fight.roster) + _AN_OWNER * owners + _AN_ATTACK * attacks


def _is_plain_action(before: Step, after: Step) -> bool:
    """Room is kept for everyone's action, though not for an area that strikes hundreds."""
    return (
        after.report.acted is not None and len(after.fight.ledger) - len(before.fight.ledger) <= _ENTRIES_OF_AN_ACTION
    )


def _overfills(before: Step, after: Step, row: StepRow) -> bool:
    if len(after.fight.ledger) > max(LEDGER, len(before.fight.ledger)) or len(row.state) + len(row.report) > STEP_BYTES:
        return True
    if len(row.state) <= STATE_BYTES // 2:
        return False
    expected = len(row.state) + _still_to_come(after)
    return expected > STATE_BYTES and after.fight != before.fight and expected > _expected(before)


def _expected(step: Step) -> int:
    return len(encode(step.fight)) + _still_to_come(step)


def _still_to_come(step: Step) -> int:
    fight = step.fight
    incoming = sum(attack.result is AttackResult.INCOMING for attack in fight.attacks)
    return _TO_LAND * incoming + _TO_ACT * sum(not combatant.reached for combatant in fight.in_play())


def _outsized(step: Step) -> bool:
    """Whether version 1.0 let its roster grow past today's limits, so that no round of it could keep to them."""
    return capacity.size_of(step.fight, step.rules).past_limits or _text_bytes(step) > TEXT_BYTES + _SMALL


def _text_bytes(step: Step, owner: int | None = None) -> int:
    """The text typed into the roster, or for one `owner`, spread out as in the state so that it packs no better."""
    fight = step.fight
    everyone = [c for c in fight.of_the_round() if not c.succeeded and owner in (None, c.owner)]
    typed = [(_as_typed(c), step.rules.read_sheet(fight, c)) for c in everyone]
    present = {c.id for c in everyone} & fight.roster.keys()
    typed += [(_as_typed(fight.get(p.who)), dict(p.fields)) for p in fight.proposals if p.who in present]
    if owner is not None:
        return _packed(typed)
    names = [c.name for c in fight.retired], list(fight.numbers)
    effects = list({active.effect: None for c in everyone for active in c.effects})
    return _packed((typed, names, effects, fight.cues)) + _TYPE_COPIES * _packed([c.type for c in everyone if c.type])


def _as_typed(c: Combatant) -> tuple[Combatant, str]:
    bare = type(c)(id=0, name=c.name, side=c.side, health=0, max_health=0, type=c.type, traits=c.traits)
    return bare, c.last_seen.name if c.last_seen and c.last_seen.name != c.name else ""


def _packed(value: object) -> int:
    return len(zlib.compress(msgspec.json.encode(value), 4))
