"""/amend: one attack or heal is put right in its place, and the round is left as if it had always been so."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import limits
from bot.rules.core.copying import copy_of
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Event
from bot.rules.core.interfaces import CombatantRef, Move, MoveContext
from bot.rules.core.rulebook import Aim, Table
from bot.rules.core.state import AttackResult, HealthLoss, LedgerEntry, Side
from bot.rules.parsing.lookup import find, find_attack, find_many
from bot.rules.preroll import enemy_attacks, enemy_rolls, forced_rolls, healing, rework, table_lookup, targets
from bot.rules.preroll.events import (
    ActionUsed,
    AttackAmended,
    Cancelled,
    Cause,
    Conflict,
    ConflictKind,
    ConflictsKept,
    DecisionAmended,
    DecisionKind,
    DropReason,
    Healed,
    PointFired,
    Refunded,
    Struck,
)
from bot.rules.preroll.replay import Replayed, doing_of, fired_points, replay
from bot.rules.preroll.state import (
    KEY,
    AddedAttack,
    EnemyAttack,
    Fighter,
    Guard,
    Improvise,
    MakeGuard,
    Payment,
    PointHeal,
    PrerollFight,
    TurnStart,
    UseAction,
)
from bot.rules.scenes import goals

_DOINGS: dict[type[LedgerEntry], DecisionKind] = {
    PointHeal: DecisionKind.HEAL,
    MakeGuard: DecisionKind.GUARD,
    Improvise: DecisionKind.ACT,
}


@dataclass(frozen=True)
class Amend(Move[PrerollFight]):
    """An enemy's `attack` by its number, or the deed of the character who is its `actor`."""

    rules = KEY
    enlarges = True  # it can bring an enemy back

    attack: int | None = None
    target: CombatantRef | None = None
    roll: int | None = None
    damage: int | None = None
    cancel: bool = False
    actor: CombatantRef | None = None
    reset_damage: bool = False
    point: bool = False  # the deed is one that was paid with a point, though the action was used too

    def apply(self, ctx: MoveContext[PrerollFight]) -> None:
        ctx.require_gm("amend")
        if self.attack is not None and self.actor is None and not self.point:
            self._amend_attack(ctx, find_attack(ctx, self.attack))
        elif self.actor is not None and self.attack is None:
            self._amend_deed(ctx, find(ctx, self.actor, Side.PLAYERS))
        else:
            raise Refusal("amend_what")

    @property
    def _changes_numbers(self) -> bool:
        return self.roll is not None or self.damage is not None or self.reset_damage

    def _amend_attack(self, ctx: MoveContext[PrerollFight], attack: EnemyAttack) -> None:
        before = copy_of(ctx.fight)
        was, corrects = before.attacks[attack.number - 1], self.target is not None or self._changes_numbers
        if (self.cancel and corrects) or not (self.cancel or corrects):
            raise Refusal("amend_attack_how")
        if attack.sealed and attack.landed:
            raise Refusal("amend_sealed", number=attack.number)
        if attack.sealed:
            raise Refusal("amend_cancelled", number=attack.number)
        if self.cancel:
            _strike_off(attack)
        else:
            self._correct(ctx, attack, was)

        replayed = replay(ctx, before.ledger)
        if was.result is attack.result is AttackResult.CANCELLED:
            raise Refusal("amend_cancelled", number=attack.number)
        if self.damage is not None and not attack.harms:
            raise Refusal("damage_on_miss", number=attack.number)
        dropped = was.fixed is not None and attack.fixed is None and not self.reset_damage
        shown = enemy_attacks.report(before, was).roll  # with its bonus, which may be a secret
        ctx.emit(AttackAmended(attack.number, attack.taken_by, was.taken_by, shown, dropped))
        _tell_changes(ctx, before, replayed, since=_landing_place(before, attack), amended=attack.number)

    def _correct(self, ctx: MoveContext[PrerollFight], attack: EnemyAttack, was: EnemyAttack) -> None:
        fight = ctx.fight
        if self.damage is not None and self.reset_damage:
            raise Refusal("damage_or_reset")
        if self.damage is not None:
            attack.fixed = limits.within("damage", self.damage, 0, limits.HEALTH)
        if self.reset_damage:
            attack.fixed = None
        if self.target is not None and (target := find(ctx, self.target, Side.PLAYERS)).id != attack.target:
            enemy_attacks.require_target(target)
            enemy_attacks.aim(fight, attack, target)
        if self.roll is not None and self.roll != attack.roll:
            table = enemy_rolls.table_of(fight, attack)
            forced = forced_rolls.of_attack(
                ctx, fight.get(attack.attacker), str(self.roll), fight.get(attack.target), table
            )
            attack.cast = forced_rolls.apply_forced(enemy_rolls.die_of(attack), forced)
            enemy_rolls.compute_roll(fight, attack)
        if attack == was:
            raise Refusal("amend_no_change", number=attack.number)
        if self.roll is not None and not enemy_rolls.harms_at(fight, attack, enemy_rolls.final_roll(attack, ())):
            attack.fixed = None  # or it would lie in wait

    def _amend_deed(self, ctx: MoveContext[PrerollFight], fighter: Fighter) -> None:
        fight, before = ctx.fight, copy_of(ctx.fight)
        if fighter.side is Side.ENEMIES and not any(
            isinstance(e, UseAction) and e.by == fighter.id for e in fight.ledger
        ):
            raise Refusal("amend_enemy", who=fighter)
        if self._changes_numbers or (self.cancel and self.target is not None):
            raise Refusal("amend_deed_how")
        entries: list[LedgerEntry] = list(fight.ledger)
        if self.cancel:
            place = _deeds_of(entries, fighter, point=self.point)[0][0]
            decision = entries.pop(place)
            replayed, result = replay(ctx, entries), []
        elif self.target is not None:
            place, target = _retarget(ctx, entries, fighter, self.target, point=self.point)
            decision, replayed = before.ledger[place], replay(ctx, entries)
            if place in replayed.dropped and replayed.dropped[place].why is DropReason.UNCONSCIOUS:
                raise Refusal("amend_patient_out", who=target)
            if place in replayed.dropped:
                raise Refusal("amend_patient_unhurt", who=target)
            if place in replayed.odd and replayed.odd[place].why is ConflictKind.TARGET_OUT:
                raise Refusal("amend_target_defeated", who=target)
            result = [event for event in replayed.told[place] if isinstance(event, Struck | Healed | ActionUsed)]
        else:
            raise Refusal("amend_deed_how")
        ctx.emit(_amended(fight, decision, fighter, cancelled=self.cancel))
        ctx.events += result
        if isinstance(decision, Improvise) and decision.advanced is not None:
            goals.take_back(ctx, decision.advanced)
        _tell_changes(ctx, before, replayed, since=place)


def _amended(fight: PrerollFight, decision: LedgerEntry, fighter: Fighter, *, cancelled: bool) -> DecisionAmended:
    if not isinstance(decision, UseAction):
        return DecisionAmended(
            fighter.id,
            _DOINGS[type(decision)],
            getattr(decision, "target", None),
            cancelled,
            getattr(decision, "goal", None),
        )
    if decision.fumble:
        return DecisionAmended(
            fighter.id, doing_of(decision), decision.targets[0] if decision.targets else None, cancelled, fumble=True
        )
    name = table_lookup.named(fight, decision.table)[0].name if doing_of(decision) is DecisionKind.ACT else None
    return DecisionAmended(
        fighter.id, doing_of(decision), decision.targets[0] if len(decision.targets) == 1 else None, cancelled, name
    )


def _strike_off(attack: EnemyAttack) -> None:
    attack.result, attack.sealed, attack.damage, attack.terms = AttackResult.CANCELLED, True, 0, None
    attack.taken_by, attack.guards, attack.final = attack.target, (), enemy_rolls.final_roll(attack, ())
    attack.reading = replace(attack.reading, outcomes=())


def _landing_place(fight: PrerollFight, attack: EnemyAttack) -> int:
    """Where in the ledger the attack came due; past the end if it has not."""
    for place, entry in enumerate(fight.ledger):
        in_turn = isinstance(entry, TurnStart) and attack.attacker in entry.enemies and not attack.added
        if in_turn or entry == AddedAttack(attack.number):
            return place
    return len(fight.ledger)


def _deeds_of(entries: list[LedgerEntry], fighter: Fighter, *, point: bool) -> list[tuple[int, LedgerEntry]]:
    """What the character did with its action, and then with its points or for free, the latest first."""
    paid: dict[Payment, list[tuple[int, LedgerEntry]]] = {Payment.ACTION: [], Payment.POINT: []}
    for place, entry in enumerate(entries):
        match entry:
            case UseAction(by=fighter.id, free=False) | Improvise(by=fighter.id):
                paid[Payment.ACTION].append((place, entry))
            case UseAction(by=fighter.id) | PointHeal(by=fighter.id):
                paid[Payment.POINT].insert(0, (place, entry))
            case MakeGuard(guard=Guard(by=fighter.id, how=how)):
                paid[how].insert(0, (place, entry))
    if deeds := paid[Payment.POINT] if point else paid[Payment.ACTION] + paid[Payment.POINT]:
        return deeds
    raise Refusal("amend_no_point", who=fighter) if point else Refusal("amend_no_deed", who=fighter)


def _retarget(
    ctx: MoveContext[PrerollFight], entries: list[LedgerEntry], fighter: Fighter, ref: CombatantRef, *, point: bool
) -> tuple[int, Fighter]:
    """Aim the character's deed anew; the new target's side says which. Returns its place and its first target."""
    fight, made = ctx.fight, _deeds_of(entries, fighter, point=point)
    deeds = [(place, decision, side) for place, decision in made if (side := _aims_at(fight, fighter, decision))]
    if not deeds:
        raise Refusal("amend_only_cancel", who=fighter)
    first = find_many(ctx, ref, deeds[0][2])[0]
    place, decision, _ = next((each for each in deeds if each[2] is first.side), deeds[0])
    if isinstance(decision, UseAction):
        chosen = targets.named(ctx, fighter, _table(fight, fighter, decision), ref)
        entries[place] = replace(decision, targets=tuple(target.id for target in chosen))
    else:
        healing.require_patient(patient := find(ctx, ref, Side.PLAYERS))
        entries[place] = replace(decision, target=patient.id)
    if entries[place] == decision:
        raise Refusal("amend_same_target", who=fighter, target=first)
    return place, first


def _table(fight: PrerollFight, fighter: Fighter, decision: UseAction) -> Table:
    """The fighter's role may have changed since."""
    return table_lookup.action(fight, fighter, decision.table) or table_lookup.named(fight, decision.table)[0]


def _aims_at(fight: PrerollFight, fighter: Fighter, decision: LedgerEntry) -> Side | None:
    """None if it has no target that was chosen."""
    if not isinstance(decision, UseAction):
        return Side.PLAYERS if isinstance(decision, PointHeal) else None
    table = _table(fight, fighter, decision)
    return None if table.everyone or targets.aim_of(table) is Aim.NOBODY else targets.side_for(fighter, table)


def _tell_changes(
    ctx: MoveContext[PrerollFight], before: PrerollFight, replayed: Replayed, *, since: int, amended: int | None = None
) -> None:
    """All that is now otherwise. The amendment is to the entry at the place `since`."""
    fight = ctx.fight
    told = [event for events in replayed.told.values() for event in events]
    ctx.events += _attack_news(before, fight, told, amended)
    ctx.events += replayed.dropped.values()
    ctx.events += _refunds(before, fight)
    for fighter in fight.roster.values():
        ctx.events += rework.news_of(fighter, rework.standing(before.roster[fighter.id]))

    takers = {fight.attacks[amended - 1].taken_by, before.attacks[amended - 1].taken_by} if amended else set()
    affected = takers | _wounded_otherwise(before, fight)
    for fighter in fight.roster.values():
        if fighter.id in affected:
            ctx.show_health(fighter, alert=fighter.id not in takers)  # the takers have been pinged
        ctx.state_changes.setdefault(fighter.id, before.roster[fighter.id].state)

    odd = [
        decision for place, decision in replayed.odd.items() if place >= since and _worth_telling(decision, affected)
    ]
    if odd:
        ctx.emit(ConflictsKept(tuple(dict.fromkeys(odd))))


def _wounded_otherwise(before: PrerollFight, fight: PrerollFight) -> set[int]:
    """Whose health, or whose hits, are not what they were."""
    old, new = (Counter(e for e in each.ledger if isinstance(e, HealthLoss) and e.damage) for each in (before, fight))
    changed = {who for who in fight.ledger_start if fight.get(who).vitals != before.get(who).vitals}
    return changed | {blow.who for blow in (old - new) + (new - old)}


def _worth_telling(decision: Conflict, affected: set[int]) -> bool:
    return decision.why is not ConflictKind.HEALTH_SET or decision.who in affected


def _attack_news(before: PrerollFight, fight: PrerollFight, told: list[Event], amended: int | None) -> Iterator[Event]:
    newly_fired = fired_points(fight) - fired_points(before)
    fired = {e.attack: e for e in told if isinstance(e, PointFired) and (e.by, e.attack) in newly_fired}
    cancelled = {event.number: event for event in told if isinstance(event, Cancelled)}
    for was, attack in zip(before.attacks, fight.attacks, strict=True):
        if attack.number != amended and rework.course(attack) == rework.course(was):
            continue
        if attack.number in fired:
            yield fired[attack.number]
        if attack.result is not AttackResult.CANCELLED:
            yield enemy_attacks.report(fight, attack)
        elif was.result is not AttackResult.CANCELLED:
            yield cancelled.get(attack.number, Cancelled(attack.number, attack.attacker, attack.taken_by, Cause.GM))


def _refunds(before: PrerollFight, fight: PrerollFight) -> Iterator[Refunded]:
    ready_again = {readied.by for readied in fight.readied if readied not in before.readied}
    for fighter in fight.roster.values():
        was = before.roster[fighter.id]
        if was.acted and not fighter.acted:
            yield Refunded(fighter.id, Payment.ACTION)
        if fighter.points > was.points:
            yield Refunded(fighter.id, Payment.POINT, readied=fighter.id in ready_again)
