"""/amend: correct one attack or decision, and recompute the round as if it had always been so."""

from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import limits
from bot.rules.core.copying import copy_of
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import CombatantRef, Move, MoveContext
from bot.rules.core.rulebook import Aim, Table
from bot.rules.core.state import AttackResult, Side
from bot.rules.outcomes.events import RollTotal
from bot.rules.parsing.lookup import find, find_attack, find_many
from bot.rules.preroll import (
    action_moves,
    actions,
    attack_rolls,
    character_attacks,
    forced_rolls,
    numbered_attacks,
    recompute,
    roll_preview,
    round_log,
    table_lookup,
    targets,
)
from bot.rules.preroll.events import (
    ActionUsed,
    AttackAmended,
    ConflictKind,
    ConflictsKept,
    DecisionAmended,
    DecisionKind,
    DropReason,
)
from bot.rules.preroll.round_log import Log, Resolved
from bot.rules.preroll.state import (
    KEY,
    AddedAttack,
    Decision,
    Fighter,
    FumbleCheck,
    Guard,
    Improvise,
    MakeGuard,
    PointHeal,
    PrerollAttack,
    PrerollFight,
    TurnStart,
    UseAction,
)
from bot.rules.scenes import goals


@dataclass(frozen=True)
class Amend(Move[PrerollFight]):
    """Correct the attack numbered `attack`, or a decision of the character `actor`.

    For a character who has acted twice, `attack` says which of the two actions is meant.
    """

    rules = KEY
    enlarges = True  # it can bring an enemy back

    attack: int | None = None
    target: targets.Targets = None
    roll: int | None = None
    damage: int | None = None
    cancel: bool = False
    actor: CombatantRef | None = None
    reset_damage: bool = False
    point: bool = False  # pick the decision that cost a point, even if the action was used too
    position: int | None = None  # pick the decision at this place in the log

    def apply(self, ctx: MoveContext[PrerollFight]) -> None:
        ctx.require_gm("amend")
        if self.attack is not None and self.actor is None and not self.point:
            self._amend_attack(ctx, find_attack(ctx, self.attack))
        elif self.actor is not None:
            self._amend_decision(ctx, find(ctx, self.actor, Side.PLAYERS))
        else:
            raise Refusal("amend_what")

    @property
    def _changes_numbers(self) -> bool:
        return self.roll is not None or self.damage is not None or self.reset_damage

    def _amend_attack(self, ctx: MoveContext[PrerollFight], attack: PrerollAttack) -> None:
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
            attack.landed_at = 0  # it lands anew, so a cue that it now sets off waits

        log = [None if _is_all_cancelled(ctx.fight, decision) else decision for decision in before.log]
        resolved = recompute.resolve_corrected(ctx, log, refund=True)
        if was.result is attack.result is AttackResult.CANCELLED:
            raise Refusal("amend_cancelled", number=attack.number)
        if self.damage is not None and not attack.harms:
            raise Refusal("damage_on_miss", number=attack.number)
        dropped = was.fixed is not None and attack.fixed is None and not self.reset_damage
        shown = numbered_attacks.report(before, was).roll  # includes the bonus, so that a secret one is not given away
        ctx.emit(
            AttackAmended(
                attack.number, attack.taken_by, was.taken_by, None if was.reading.unrolled else shown, dropped
            )
        )
        _report_changes(ctx, before, log, resolved, _landing_position(before, attack), attack.number)

    def _correct(self, ctx: MoveContext[PrerollFight], attack: PrerollAttack, was: PrerollAttack) -> None:
        fight = ctx.fight
        if self.damage is not None and self.reset_damage:
            raise Refusal("damage_or_reset")
        if self.damage is not None:
            attack.fixed = limits.within("damage", self.damage, 0, limits.HEALTH)
        if self.reset_damage:
            attack.fixed = None
        if self.target is not None and (target := _one(ctx, self.target, Side.PLAYERS)).id != attack.target:
            if not attack.added:
                numbered_attacks.require_target(target)
            numbered_attacks.aim(fight, attack, target)
        if self.roll is not None and self.roll != attack.roll:
            table = attack_rolls.table_of(fight, attack)
            attacker, target = fight.get(attack.attacker), fight.get(attack.target)
            forced = forced_rolls.of_attack(ctx, attacker, str(self.roll), target, table)
            if was.reading.pair or attack.reading.pair:  # both dice are set, so that this is the one that counts
                forced = forced_rolls.ForcedRoll(forced.own * 2, forced.against * 2)
            attack.cast = forced_rolls.apply_forced(attack_rolls.die_of(attack), forced)
            attack.own = attack.own and RollTotal(self.roll, attack.own.bonus, given=True)
            attack_rolls.compute_roll(fight, attack)
        if attack == was:
            raise Refusal("amend_no_change", number=attack.number)
        if self.roll is not None and not attack_rolls.harms_at(fight, attack, attack_rolls.final_roll(attack, ())):
            attack.fixed = None  # otherwise it would return if the roll were amended to a hit

    def _amend_decision(self, ctx: MoveContext[PrerollFight], fighter: Fighter) -> None:
        fight, before = ctx.fight, copy_of(ctx.fight)
        if self.attack is not None and (self.point or len(uses_of_action(fight, fighter)) <= 1):
            raise Refusal("amend_what")
        if fighter.is_gm_enemy and not any(isinstance(e, UseAction) and e.by == fighter.id for e in fight.log):
            raise Refusal("amend_enemy", who=fighter)
        if self._changes_numbers or (self.cancel and self.target is not None):
            raise Refusal("amend_deed_how")
        log: list[Decision | None] = list(fight.log)
        if self.cancel:
            position, old = self._candidates(fight, fighter)[0]
            log[position] = replace(old, waived=True) if isinstance(old, FumbleCheck) else None
            _strike_off_all(fight, old)
            resolved, result = recompute.resolve_corrected(ctx, log, refund=True), []
        elif self.target is not None:
            position, new, target = _retargeted(ctx, fighter, self.target, self._candidates(fight, fighter))
            _strike_off_all(fight, new)
            log[position] = character_attacks.numbered(fight, new) if isinstance(new, UseAction) else new
            resolved = recompute.resolve_corrected(ctx, log, refund=True)
            if dropped := resolved.needless.get(position):
                unconscious = dropped.why is DropReason.UNCONSCIOUS
                if unconscious:
                    raise Refusal("amend_patient_out", who=target)
                raise Refusal("amend_patient_unhurt", who=target)
            if position in resolved.conflicts and resolved.conflicts[position].why is ConflictKind.TARGET_OUT:
                raise Refusal("amend_target_defeated", who=target)
            result = [event for event in resolved.events[position] if isinstance(event, ActionUsed)]
        else:
            raise Refusal("amend_deed_how")
        decision = before.log[position]
        ctx.emit(amended(fight, decision, fighter, cancelled=self.cancel))
        ctx.events += result
        if isinstance(decision, Improvise) and decision.advanced is not None:
            goals.take_back(ctx, decision.advanced)
        _report_changes(ctx, before, log, resolved, position)

    def _candidates(self, fight: PrerollFight, fighter: Fighter) -> list[tuple[int, Decision]]:
        if self.position is not None:
            return [(self.position, fight.log[self.position])]
        if self.attack is None:
            return _decisions_of(fight, fighter, point=self.point)
        if not 0 < self.attack <= len(uses := uses_of_action(fight, fighter)):
            raise Refusal("amend_which_use", who=fighter)
        return [uses[self.attack - 1]]


def amended(fight: PrerollFight, decision: Decision, fighter: Fighter, *, cancelled: bool) -> DecisionAmended:
    who = fighter.id
    match decision:
        case FumbleCheck():
            return DecisionAmended(who, DecisionKind.ATTACK, decision.target, cancelled, fumble=True)
        case UseAction():
            kind, aimed = actions.kind_of(decision), decision.targets[0] if len(decision.targets) == 1 else None
            name = table_lookup.used(fight, fighter, decision.table).name if kind is DecisionKind.ACT else None
            return DecisionAmended(who, kind, aimed, cancelled, name)
        case PointHeal():
            return DecisionAmended(who, DecisionKind.HEAL, decision.target, cancelled)
        case MakeGuard():
            return DecisionAmended(who, DecisionKind.GUARD, decision.target, cancelled)
    return DecisionAmended(who, DecisionKind.ACT, None, cancelled, getattr(decision, "goal", None))


def _one(ctx: MoveContext[PrerollFight], ref: CombatantRef | tuple[int, ...], side: Side) -> Fighter:
    if isinstance(ref, tuple):
        raise Refusal("one_at_a_time", candidates=find_many(ctx, ref))
    return find(ctx, ref, side)


def _strike_off(attack: PrerollAttack) -> None:
    attack.result, attack.sealed, attack.damage, attack.terms = AttackResult.CANCELLED, True, 0, None
    attack.taken_by, attack.guards, attack.final = attack.target, (), attack_rolls.final_roll(attack, ())
    attack.reading = replace(attack.reading, outcomes=())


def _is_all_cancelled(fight: PrerollFight, decision: Decision) -> bool:
    """Whether it is a character's action, and the GM has cancelled each of its attacks. It is then handed back."""
    numbers = decision.attacks if isinstance(decision, UseAction) else ()
    return bool(numbers) and all(fight.attacks[number - 1].sealed for number in numbers)


def _strike_off_all(fight: PrerollFight, decision: Decision) -> None:
    for number in decision.attacks if isinstance(decision, UseAction) else ():
        _strike_off(fight.attacks[number - 1])


def _landing_position(fight: PrerollFight, attack: PrerollAttack) -> int:
    """Return where in the log an attack came due, or the log's length if it has not."""
    for position, decision in enumerate(fight.log):
        in_turn = isinstance(decision, TurnStart) and attack.attacker in decision.enemies and not attack.added
        as_action = isinstance(decision, UseAction) and attack.number in decision.attacks
        if in_turn or as_action or (isinstance(decision, AddedAttack) and decision.attack == attack.number):
            return position
    return len(fight.log)


def uses_of_action(fight: PrerollFight, fighter: Fighter) -> list[tuple[int, Decision]]:
    """Return what a character did with its action, in order. There are two uses after `again`."""
    uses, fumbles = list[tuple[int, Decision]](), set[bool]()
    for position, decision in enumerate(fight.log):
        match decision:
            case FumbleCheck(who=fighter.id, waived=False) if decision.has_played(fighter):
                if decision.second not in fumbles:  # a turn that starts anew checks the same roll
                    uses.append((position, decision))
                fumbles.add(decision.second)
            case _ if round_log.action_user(decision) == fighter.id:
                uses.append((position, decision))
    return uses


def _decisions_of(fight: PrerollFight, fighter: Fighter, *, point: bool) -> list[tuple[int, Decision]]:
    """Return what a character did with its action, and then with its points or for free, the latest first."""
    others = list[tuple[int, Decision]]()
    for position, decision in enumerate(fight.log):
        match decision:
            case UseAction(by=fighter.id) | PointHeal(by=fighter.id) | MakeGuard(guard=Guard(by=fighter.id)):
                if round_log.action_user(decision) is None:
                    others.insert(0, (position, decision))
    if found := others if point else uses_of_action(fight, fighter)[::-1] + others:
        return found
    raise Refusal("amend_no_point", who=fighter) if point else Refusal("amend_no_deed", who=fighter)


def _retargeted(
    ctx: MoveContext[PrerollFight],
    fighter: Fighter,
    ref: CombatantRef | tuple[int, ...],
    made: list[tuple[int, Decision]],
) -> tuple[int, Decision, Fighter]:
    """Aim a character's decision anew; the new target's side says which. Return its position, it and its target."""
    fight = ctx.fight
    aimed = [(position, decision, side) for position, decision in made if (side := aims_at(fight, fighter, decision))]
    if not aimed:
        raise Refusal("amend_only_cancel", who=fighter)
    first = find_many(ctx, ref, aimed[0][2])[0]
    position, old, _ = next((each for each in aimed if each[2] is first.side), aimed[0])
    if (table := table_used(fight, fighter, old)) is None:
        action_moves.require_patient(fighter, patient := _one(ctx, ref, fighter.side))
        new = replace(old, target=patient.id)
    else:
        chosen = tuple(
            target.id for target in targets.named(ctx, fighter, table, ref, anyone=isinstance(old, UseAction))
        )
        new = replace(old, targets=chosen) if isinstance(old, UseAction) else replace(old, target=chosen[0])
    if new == old:
        twice = any(position == at for at, _ in uses_of_action(fight, fighter)[1:])
        raise Refusal("amend_same_target", who=fighter, target=first, twice=twice)
    return position, new, first


def table_used(fight: PrerollFight, fighter: Fighter, decision: Decision) -> Table | None:
    """Return the table that a decision used, if any. The fighter's role may have changed since."""
    if isinstance(decision, UseAction):
        return table_lookup.used(fight, fighter, decision.table)
    return roll_preview.main_table(fight, fighter) if isinstance(decision, FumbleCheck) else None


def aims_at(fight: PrerollFight, fighter: Fighter, decision: Decision) -> Side | None:
    """Return the side that a decision's target is chosen from, if one is chosen."""
    if (table := table_used(fight, fighter, decision)) is None:
        return fighter.side if isinstance(decision, PointHeal) else None
    return None if table.everyone or table.aimed_at is Aim.NOBODY else targets.side_for(fighter, table)


def _report_changes(
    ctx: MoveContext[PrerollFight], before: PrerollFight, log: Log, resolved: Resolved, since: int, attack: int = 0
) -> None:
    """Report all that an amendment at the position `since` has changed, and the later decisions that no longer fit."""
    fight = ctx.fight
    ctx.events += recompute.diff(before, fight, log, resolved)
    victims = [each.attacks[attack - 1].taken_by for each in (before, fight)] if attack else []
    affected = recompute.show_health_changes(ctx, before, victims)
    later = (conflict for position, conflict in resolved.conflicts.items() if position >= since)
    if conflicts := [each for each in later if each.why is not ConflictKind.HEALTH_SET or each.who in affected]:
        ctx.emit(ConflictsKept(tuple(dict.fromkeys(conflicts))))
    for fighter in fight.roster.values():
        if fighter.first_use and not before.roster[fighter.id].first_use:
            round_log.give_second_roll(ctx, fighter)
