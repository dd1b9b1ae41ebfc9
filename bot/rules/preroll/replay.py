"""Working a round out afresh from its ledger, after an amendment has changed one thing in it.

Each deed is done again in its place, by the code that first did it. A guard or a heal that would not have been needed
comes off, so its cost is never paid, as does a fumble that would not have been one. Whatever else could not have
happened stands, since it has been narrated.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.rules.core.errors import allowed
from bot.rules.core.facts import Event
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.play import Play
from bot.rules.core.rulebook import ATTACK, HEAL
from bot.rules.core.state import Departure, Entry, HealthSet, Result
from bot.rules.moves.combatants import depart
from bot.rules.preroll import (
    actions,
    added_attacks,
    attacks,
    budget,
    enemy_rolls,
    guards,
    healing,
    prospects,
    rework,
    targets,
    turns,
)
from bot.rules.preroll.events import DeedDropped, Doing, Drop, OddDeed, Oddity
from bot.rules.preroll.state import (
    AddedAttack,
    Fighter,
    Guarding,
    How,
    Improvising,
    Inherited,
    PointsSet,
    PrerollFight,
    Readying,
    Treating,
    TurnStart,
    Using,
)


@dataclass
class Replayed:
    """What came of each entry, by its place in the ledger as it was given."""

    told: dict[int, list[Event]] = field(default_factory=dict)
    dropped: dict[int, DeedDropped] = field(default_factory=dict)
    odd: dict[int, OddDeed] = field(default_factory=dict)


class _PointNeeded(Exception):
    """A point that has now fired from the ready was spent on something later, which stands."""


def replay(play: Play[PrerollFight], entries: Sequence[Entry]) -> Replayed:
    """Make these entries the round's. Nothing is told: the caller says what has changed."""
    fired, held = fired_points(play.fight), set[int]()
    while True:
        _rewind(play.fight, entries)
        try:
            return _Replay(Play(play.fight, play.rules, play.roller, play.actor), fired, held).run(entries)
        except _PointNeeded as needed:
            held.update(needed.args)


def doing_of(deed: Using) -> Doing:
    return {ATTACK: Doing.ATTACK, HEAL: Doing.HEAL}.get(deed.table, Doing.ACT)


def _needless(healer: Fighter, patient: Fighter) -> Drop | None:
    if patient.unhurt:
        return Drop.UNHURT
    return Drop.UNCONSCIOUS if healer is patient and not healer.up else None


def fired_points(fight: PrerollFight) -> set[tuple[int, int]]:
    """Who has a readied point on which attack."""
    return {(guard.by, attack.number) for attack in fight.attacks for guard in attack.guards if guard.readied}


def _rewind(fight: PrerollFight, entries: Sequence[Entry]) -> None:
    rework.rewind(fight, entries)
    for entry in entries:
        if isinstance(entry, Departure):
            fight.get(entry.who).removed = False
    for fighter in fight.of_the_round():
        fighter.points = fighter.opening_points
        budget.renew_action(fighter)
        fighter.spent = tuple(use for use in fighter.spent if use.round != fight.round)
    for attack in fight.attacks:
        if not attack.sealed:
            attack.result, attack.damage, attack.terms, attack.closed = Result.INCOMING, 0, None, False
            attack.taken_by, attack.guards = attack.target, ()
    fight.readied = fight.opening_readied


@dataclass
class _Replay:
    play: Play[PrerollFight]
    fired: set[tuple[int, int]]  # before the amendment
    held: set[int]  # those whose readied point fires only where it did then
    result: Replayed = field(default_factory=Replayed)
    place: int = 0

    def run(self, entries: Sequence[Entry]) -> Replayed:
        for self.place, entry in enumerate(entries):
            self.play.events = self.result.told[self.place] = []
            self._redo(entry)
        enemy_rolls.refresh(self.play.fight)
        return self.result

    def _redo(self, entry: Entry) -> None:
        """Blows and healings are left out: they come again with their deeds."""
        play, fight = self.play, self.play.fight
        match entry:
            case TurnStart():
                turns.start_turn(play, entry, self._may_fire)
            case AddedAttack() if not fight.attacks[entry.attack - 1].sealed:
                self._note_if_out(fight.get(fight.attacks[entry.attack - 1].attacker), Doing.ATTACK)
                added_attacks.land(play, entry, self._may_fire)
            case Using():
                self._use(entry)
            case Improvising():
                self._note_if_out(fight.get(entry.by), Doing.ACT)
                attacks.improvise(play, entry)
            case Guarding():
                self._guard(entry)
            case Treating():
                self._treat(entry)
            case Readying() if fight.get(entry.readied.by).points:
                self._note_if_out(fight.get(entry.readied.by), Doing.READY)
                guards.stand_ready(play, entry)
            case PointsSet():
                budget.set_points(play, entry)
            case Departure():
                depart(play, fight.get(entry.who))
            case HealthSet() if entry.health is not None:
                self._note(entry.who, Doing.EDIT, Oddity.HEALTH_SET)
            case Inherited() if entry.acted is not None:
                fight.get(entry.acted).acted = True
        rework.redo_edit(play, entry)

    def _use(self, deed: Using) -> None:
        fight, doing = self.play.fight, doing_of(deed)
        fighter = fight.get(deed.by)
        if deed.fumble and prospects.is_no_fumble_now(fight, deed):
            self.result.dropped[self.place] = DeedDropped(deed.by, doing, deed.by, Drop.NO_FUMBLE)
            return
        table, chosen = actions.table_for(fight, fighter, deed.table), [fight.get(who) for who in deed.targets]
        if targets.only_heals(table) and not deed.fumble and (why := _needless(fighter, chosen[0])):
            self.result.dropped[self.place] = DeedDropped(deed.by, Doing.HEAL, chosen[0].id, why)
            return
        if not (deed.fumble or all(targets.fits(table, target) for target in chosen)):
            self._note(deed.by, doing, Oddity.TARGET_OUT)
        else:
            self._note_if_out(fighter, doing)
        actions.perform(self.play, deed)

    def _guard(self, deed: Guarding) -> None:
        fight, guard = self.play.fight, deed.guard
        attack = fight.attacks[deed.attack - 1]
        if attack.result is Result.INCOMING:
            enemy_rolls.reckon(fight, attack)
            enemy_rolls.settle(fight, ())
        if attack.taken_by != deed.target:
            why = Drop.RETARGETED
        elif not allowed(guards.require_needed, fight, attack, guard):
            why = Drop.UNBLOCKABLE if attack.natural and attack.harms and not attack.sealed else Drop.UNNEEDED
        elif not self._can_pay(fight.get(guard.by), guard.how):
            why = Drop.UNPAID
        else:
            if not guards.is_able(fight, attack, guard, Hindsight(fight)):
                self._note(guard.by, Doing.GUARD, Oddity.MAKER_OUT)
            guards.make_guard(self.play, deed)
            return
        self.result.dropped[self.place] = DeedDropped(guard.by, Doing.GUARD, deed.target, why)

    def _treat(self, deed: Treating) -> None:
        healer, patient = self.play.fight.get(deed.by), self.play.fight.get(deed.target)
        if why := _needless(healer, patient) or (None if self._can_pay(healer, How.POINT) else Drop.UNPAID):
            self.result.dropped[self.place] = DeedDropped(healer.id, Doing.HEAL, patient.id, why)
        else:
            self._note_if_out(healer, Doing.HEAL)
            healing.treat(self.play, deed)

    def _can_pay(self, fighter: Fighter, how: How) -> bool:
        if budget.can_pay(fighter, how):
            return True
        newly_fired = fired_points(self.play.fight) - self.fired
        if how is How.POINT and any(who == fighter.id for who, _ in newly_fired):
            raise _PointNeeded(fighter.id)
        return False

    def _may_fire(self, character: int, attack: int) -> bool:
        return character not in self.held or (character, attack) in self.fired

    def _note_if_out(self, fighter: Fighter, doing: Doing) -> None:
        if not fighter.up:
            self._note(fighter.id, doing, Oddity.MAKER_OUT)

    def _note(self, who: int, doing: Doing, why: Oddity) -> None:
        self.result.odd[self.place] = OddDeed(who, doing, why)
