"""Damage and healing. Every change to health is an entry in the round's ledger, so a stopped hit never landed."""

from msgspec.structs import replace

from bot.rules.core import ledger
from bot.rules.core.events import StateChanged
from bot.rules.core.facts import health_view_of
from bot.rules.core.interfaces import MoveContext
from bot.rules.core.state import (
    Combatant,
    Fight,
    Healing,
    HealthChange,
    HealthLoss,
    HealthSet,
    HitsClosed,
    State,
    Vitals,
)


def change(ctx: MoveContext, entry: HealthChange) -> int:
    """Enter a blow, a healing or a new health, after all else that has happened. Returns the health gained."""
    fight, combatant = ctx.fight, ctx.fight.get(entry.who)
    before = combatant.vitals
    after = ledger.after(before, entry)
    raised = isinstance(entry, Healing) and before.state is State.DOWN
    overruled = isinstance(entry, HealthSet) and (entry.health is not None or after.health != before.health)
    if raised or overruled:
        close(fight, combatant)
    fight.ledger_start.setdefault(entry.who, before)
    if isinstance(entry, HealthSet) and entry.health and entry.max_health and not fight.round:
        _drop_last_setting(fight, entry.who)
    fight.ledger.append(entry)
    if isinstance(entry, HealthSet):
        fight.record(entry)
    become(ctx, combatant, after)
    return after.health - before.health


def _drop_last_setting(fight: Fight, who: int) -> None:
    """A player may change roles any number of times before round 1, and that must not fill the ledger."""
    last = next((entry for entry in reversed(ledger.changes(fight)) if entry.who == who), None)
    if isinstance(last, HealthSet):
        del fight.ledger[max(place for place, entry in enumerate(fight.ledger) if entry is last)]


def revise(ctx: MoveContext, victim: Combatant, attack: int, damage: int) -> None:
    """Change what an attack did, in its place."""
    entries = ctx.fight.ledger
    for place, entry in enumerate(entries):
        if type(entry) is HealthLoss and entry.attack == attack:
            entries[place] = replace(entry, damage=damage)
            break
    become(ctx, victim, ledger.recomputed(ctx.fight, victim))


def close(fight: Fight, combatant: Combatant) -> None:
    """What has landed on a combatant can no longer be guarded or answered."""
    who = combatant.id
    for attack in fight.attacks:
        if attack.taken_by == who and attack.landed:
            attack.closed = True


def close_hits(fight: Fight, edit: HitsClosed) -> None:
    """Make these attacks final, if they have landed."""
    fight.record(edit)
    for number in edit.attacks:
        fight.attacks[number - 1].closed |= fight.attacks[number - 1].landed


def become(ctx: MoveContext, combatant: Combatant, vitals: Vitals) -> None:
    before = combatant.state
    combatant.health, combatant.max_health, combatant.state = vitals.health, vitals.max_health, vitals.state
    if vitals.state is not before:
        ctx.state_changes.setdefault(combatant.id, before)
        ctx.rules.mechanics.state_changed(ctx, combatant, before)


def announce(ctx: MoveContext, *only: int) -> None:
    """Tell of these, or else of everyone, whose state has changed since the last call."""
    for combatant_id in only or tuple(ctx.state_changes):
        combatant, before = ctx.fight.roster.get(combatant_id), ctx.state_changes.pop(combatant_id, None)
        if combatant is not None and before is not None and combatant.state is not before:
            ctx.emit(StateChanged(health_view_of(combatant), before))
