"""Working a round out afresh from its ledger, after an amendment has changed one thing in it.

Each deed is done again in its place, by the code that first did it. A guard or a heal that would not have been needed
comes off, so its cost is never paid, as does a fumble that would not have been one. Whatever else could not have
happened stands, since it has been narrated.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.rules.core.errors import allowed
from bot.rules.core.facts import Event
from bot.rules.core.health_history import HealthHistory
from bot.rules.core.interfaces import MoveContext
from bot.rules.core.rulebook import ATTACK, HEAL
from bot.rules.core.state import AttackResult, Departure, HealthSet, LedgerEntry
from bot.rules.moves.edit_combatants import depart
from bot.rules.preroll import (
    actions,
    added_attacks,
    attacks,
    enemy_rolls,
    guards,
    healing,
    resources,
    rework,
    roll_preview,
    targets,
    turns,
)
from bot.rules.preroll.events import Conflict, ConflictKind, DecisionDropped, DecisionKind, DropReason
from bot.rules.preroll.state import (
    AddedAttack,
    Fighter,
    Improvise,
    Inherited,
    MakeGuard,
    Payment,
    PointHeal,
    PointsSet,
    PrerollFight,
    ReadyPoint,
    TurnStart,
    UseAction,
)


@dataclass
class Replayed:
    """What came of each entry, by its place in the ledger as it was given."""

    told: dict[int, list[Event]] = field(default_factory=dict)
    dropped: dict[int, DecisionDropped] = field(default_factory=dict)
    odd: dict[int, Conflict] = field(default_factory=dict)


class _PointNeeded(Exception):
    """A point that has now fired from the ready was spent on something later, which stands."""


def replay(ctx: MoveContext[PrerollFight], entries: Sequence[LedgerEntry]) -> Replayed:
    """Make these entries the round's. Nothing is told: the caller says what has changed."""
    fired, held = fired_points(ctx.fight), set[int]()
    while True:
        _rewind(ctx.fight, entries)
        try:
            return _Replay(MoveContext(ctx.fight, ctx.rules, ctx.roller, ctx.actor), fired, held).run(entries)
        except _PointNeeded as needed:
            held.update(needed.args)


def doing_of(decision: UseAction) -> DecisionKind:
    return {ATTACK: DecisionKind.ATTACK, HEAL: DecisionKind.HEAL}.get(decision.table, DecisionKind.ACT)


def _needless(healer: Fighter, patient: Fighter) -> DropReason | None:
    if patient.unhurt:
        return DropReason.UNHURT
    return DropReason.UNCONSCIOUS if healer is patient and not healer.up else None


def fired_points(fight: PrerollFight) -> set[tuple[int, int]]:
    """Who has a readied point on which attack."""
    return {(guard.by, attack.number) for attack in fight.attacks for guard in attack.guards if guard.readied}


def _rewind(fight: PrerollFight, entries: Sequence[LedgerEntry]) -> None:
    rework.rewind(fight, entries)
    for entry in entries:
        if isinstance(entry, Departure):
            fight.get(entry.who).removed = False
    for fighter in fight.of_the_round():
        fighter.points = fighter.opening_points
        resources.renew_action(fighter)
        fighter.spent = tuple(use for use in fighter.spent if use.round != fight.round)
    for attack in fight.attacks:
        if not attack.sealed:
            attack.result, attack.damage, attack.terms, attack.closed = AttackResult.INCOMING, 0, None, False
            attack.taken_by, attack.guards = attack.target, ()
    fight.readied = fight.opening_readied


@dataclass
class _Replay:
    play: MoveContext[PrerollFight]
    fired: set[tuple[int, int]]  # before the amendment
    held: set[int]  # those whose readied point fires only where it did then
    result: Replayed = field(default_factory=Replayed)
    place: int = 0

    def run(self, entries: Sequence[LedgerEntry]) -> Replayed:
        for self.place, entry in enumerate(entries):
            self.play.events = self.result.told[self.place] = []
            self._redo(entry)
        enemy_rolls.refresh(self.play.fight)
        return self.result

    def _redo(self, entry: LedgerEntry) -> None:
        """Blows and healings are left out: they come again with their deeds."""
        ctx, fight = self.play, self.play.fight
        match entry:
            case TurnStart():
                turns.start_turn(ctx, entry, self._may_fire)
            case AddedAttack() if not fight.attacks[entry.attack - 1].sealed:
                self._note_if_out(fight.get(fight.attacks[entry.attack - 1].attacker), DecisionKind.ATTACK)
                added_attacks.land(ctx, entry, self._may_fire)
            case UseAction():
                self._use(entry)
            case Improvise():
                self._note_if_out(fight.get(entry.by), DecisionKind.ACT)
                attacks.improvise(ctx, entry)
            case MakeGuard():
                self._guard(entry)
            case PointHeal():
                self._treat(entry)
            case ReadyPoint() if fight.get(entry.readied.by).points:
                self._note_if_out(fight.get(entry.readied.by), DecisionKind.READY)
                guards.stand_ready(ctx, entry)
            case PointsSet():
                resources.set_points(ctx, entry)
            case Departure():
                depart(ctx, fight.get(entry.who))
            case HealthSet() if entry.health is not None:
                self._note(entry.who, DecisionKind.EDIT, ConflictKind.HEALTH_SET)
            case Inherited() if entry.acted is not None:
                fight.get(entry.acted).acted = True
        rework.redo_edit(ctx, entry)

    def _use(self, decision: UseAction) -> None:
        fight, kind = self.play.fight, doing_of(decision)
        fighter = fight.get(decision.by)
        if decision.fumble and roll_preview.is_no_fumble_now(fight, decision):
            self.result.dropped[self.place] = DecisionDropped(decision.by, kind, decision.by, DropReason.NO_FUMBLE)
            return
        table, chosen = actions.table_for(fight, fighter, decision.table), [fight.get(who) for who in decision.targets]
        if targets.only_heals(table) and not decision.fumble and (why := _needless(fighter, chosen[0])):
            self.result.dropped[self.place] = DecisionDropped(decision.by, DecisionKind.HEAL, chosen[0].id, why)
            return
        if not (decision.fumble or all(targets.fits(table, target) for target in chosen)):
            self._note(decision.by, kind, ConflictKind.TARGET_OUT)
        else:
            self._note_if_out(fighter, kind)
        actions.perform(self.play, decision)

    def _guard(self, decision: MakeGuard) -> None:
        fight, guard = self.play.fight, decision.guard
        attack = fight.attacks[decision.attack - 1]
        if attack.result is AttackResult.INCOMING:
            enemy_rolls.compute_roll(fight, attack)
            enemy_rolls.settle(fight, ())
        if attack.taken_by != decision.target:
            why = DropReason.RETARGETED
        elif not allowed(guards.require_needed, fight, attack, guard):
            why = (
                DropReason.UNBLOCKABLE if attack.natural and attack.harms and not attack.sealed else DropReason.UNNEEDED
            )
        elif not self._can_pay(fight.get(guard.by), guard.how):
            why = DropReason.UNPAID
        else:
            if not guards.is_able(fight, attack, guard, HealthHistory(fight)):
                self._note(guard.by, DecisionKind.GUARD, ConflictKind.MAKER_OUT)
            guards.make_guard(self.play, decision)
            return
        self.result.dropped[self.place] = DecisionDropped(guard.by, DecisionKind.GUARD, decision.target, why)

    def _treat(self, decision: PointHeal) -> None:
        healer, patient = self.play.fight.get(decision.by), self.play.fight.get(decision.target)
        if why := _needless(healer, patient) or (None if self._can_pay(healer, Payment.POINT) else DropReason.UNPAID):
            self.result.dropped[self.place] = DecisionDropped(healer.id, DecisionKind.HEAL, patient.id, why)
        else:
            self._note_if_out(healer, DecisionKind.HEAL)
            healing.treat(self.play, decision)

    def _can_pay(self, fighter: Fighter, how: Payment) -> bool:
        if resources.can_pay(fighter, how):
            return True
        newly_fired = fired_points(self.play.fight) - self.fired
        if how is Payment.POINT and any(who == fighter.id for who, _ in newly_fired):
            raise _PointNeeded(fighter.id)
        return False

    def _may_fire(self, character: int, attack: int) -> bool:
        return character not in self.held or (character, attack) in self.fired

    def _note_if_out(self, fighter: Fighter, kind: DecisionKind) -> None:
        if not fighter.up:
            self._note(fighter.id, kind, ConflictKind.MAKER_OUT)

    def _note(self, who: int, kind: DecisionKind, why: ConflictKind) -> None:
        self.result.odd[self.place] = Conflict(who, kind, why)
