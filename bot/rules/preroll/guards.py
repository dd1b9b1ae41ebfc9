"""/defend and /ward."""

from collections import Counter
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import health, limits
from bot.rules.core.advice import OnOffer
from bot.rules.core.errors import Refusal, allowed
from bot.rules.core.facts import Event
from bot.rules.core.health_history import HealthHistory
from bot.rules.core.interfaces import CombatantRef, Move, MoveContext, Panel
from bot.rules.core.state import AttackResult, HealthLoss, Side
from bot.rules.moves.actions import acting
from bot.rules.outcomes.effects import reporting_used_effects
from bot.rules.parsing.lookup import find, find_attack, find_many
from bot.rules.preroll import enemy_attacks, enemy_rolls, resources, rework, roll_preview, roll_totals
from bot.rules.preroll.events import Covered, Guarded, GuardLost, StoodReady, Warded
from bot.rules.preroll.rehearsal import rehearsal
from bot.rules.preroll.state import (
    KEY,
    AddedAttack,
    EnemyAttack,
    Fighter,
    Guard,
    GuardKind,
    MakeGuard,
    Payment,
    PrerollFight,
    ReadiedPoint,
    ReadyPoint,
    TurnStart,
)
from bot.rules.preroll.table_lookup import MOST_WARDED


def affordable(fight: PrerollFight, fighter: Fighter, manner: GuardKind, how: Payment) -> Guard:
    """The guard that this character can pay for so."""
    resources.require_guards(fight)
    resources.require_unbarred(fighter, manner.value, reacting=how is Payment.POINT)
    if how is Payment.POINT:
        resources.require_point(fighter)
        return Guard(fighter.id, manner, how)
    resources.require_action(fight, fighter, early=True)
    total = roll_totals.of_character(fight, fighter).total
    return Guard(fighter.id, manner, how, max(0, total) // 2, total)


def would_skip_fumble(fight: PrerollFight, fighter: Fighter) -> bool:
    """Whether a guard would use up the action before a fumble has had it."""
    return not fighter.reached and roll_preview.fumble(fight, fighter) is not None


def require_needed(fight: PrerollFight, attack: EnemyAttack, guard: Guard) -> None:
    """Refuse a guard that could do nothing to this attack."""
    number = attack.number
    if attack.result is AttackResult.CANCELLED:
        raise Refusal("guard_cancelled", number=number)
    if not attack.harms:
        raise Refusal("misses_already", number=number)
    if attack.natural:
        raise Refusal("guard_natural", number=number, face=attack.roll)
    if attack.reading.unrolled:
        raise Refusal("guard_unrolled", number=number)
    if attack.result is AttackResult.INCOMING and not enemy_attacks.can_strike(fight, attack):
        raise Refusal("guard_doomed", number=number)
    if guard.how is Payment.POINT and enemy_attacks.is_halved(attack):
        raise Refusal("halved_already", number=number)
    if guard.manner is GuardKind.DEFEND and enemy_attacks.is_defended(attack):
        raise Refusal("defended_already", number=number, ward=fight.get(guard.by).up and not attack.closed)


def is_able(fight: PrerollFight, attack: EnemyAttack, guard: Guard, past: HealthHistory) -> bool:
    """The unconscious can only block a hit on themself, and only if that leaves them standing."""
    fighter = fight.get(guard.by)
    if fighter.up:
        return True
    if attack.taken_by != fighter.id:
        return False
    if not attack.landed or rework.only_wounds(fight, attack):
        damage = enemy_rolls.damage(fight, attack, enemy_rolls.final_roll(attack, (*attack.guards, guard)))
        return past.would_stand(fighter, attack.number, damage)
    trial = rehearsal(fight)
    _place(trial, trial.fight.attacks[attack.number - 1], guard)
    return trial.fight.get(fighter.id).up


def require_possible(fight: PrerollFight, attack: EnemyAttack, guard: Guard, past: HealthHistory) -> None:
    require_needed(fight, attack, guard)
    if attack.closed:
        raise Refusal("guard_closed", number=attack.number)
    if not is_able(fight, attack, guard, past):
        raise Refusal("guard_unconscious", who=fight.get(guard.by))


def _place(ctx: MoveContext[PrerollFight], attack: EnemyAttack, guard: Guard) -> tuple[list[Event], list[Fighter]]:
    """Before or after the attack has landed. Returns what else this has changed, and whose health it has."""
    fight, victim, number = ctx.fight, ctx.fight.get(attack.taken_by), attack.number
    in_place = attack.landed and rework.only_wounds(fight, attack)
    enemy_attacks.add_guard(fight, attack, guard)
    if not attack.landed:
        return [], []
    if attack.taken_by != victim.id:  # it lands on the defender as they step in
        if in_place:
            health.withdraw(ctx, victim, number)
            enemy_attacks.strike(ctx, attack)
            return [], []
        fight.ledger = [entry for entry in fight.ledger if not (type(entry) is HealthLoss and entry.attack == number)]
        fight.ledger.append(HealthLoss(attack.taken_by, 0, attack.attacker, number))
    if not in_place:
        return rework.rework_and_tell(ctx, attack)
    enemy_attacks.set_result(attack, enemy_rolls.to_character(fight, enemy_rolls.table_roll_of(fight, attack)))
    health.revise(ctx, victim, number, attack.damage)
    return [], []


def make_guard(ctx: MoveContext[PrerollFight], decision: MakeGuard) -> None:
    fight, attack = ctx.fight, ctx.fight.attacks[decision.attack - 1]
    fighter, before = fight.get(decision.guard.by), attack.final
    fight.ledger.append(decision)
    resources.pay(ctx, fighter, decision.guard.how, decision.guard.total)
    rework.use_guards_roll(fight, decision.guard)
    news, changed = _place(ctx, attack, decision.guard)
    ctx.emit_result(
        Guarded(
            guard=decision.guard,
            target=decision.target,
            roll=fighter.roll if decision.guard.total is None else decision.guard.total,
            points_left=fighter.points,
            before=before,
            attack=enemy_attacks.report(fight, attack),
        ),
        decision.target,
        attack.taken_by,
    )
    ctx.events += news
    ctx.show_health(fight.get(decision.target), fight.get(attack.taken_by), *changed)


def look_ahead(ctx: MoveContext[PrerollFight]) -> None:
    """A guard on an incoming attack is previewed as it will land: after any readied point, and with the other hits."""
    fight, outcome = ctx.fight, ctx.outcome
    if not isinstance(outcome, Guarded) or outcome.attack.result is not AttackResult.INCOMING:
        return
    due = [a for a in enemy_attacks.incoming(fight.attacks) if a.taken_by in ctx.affected]
    _land_in_sum(ctx, due, outcome.attack.number)
    landed = enemy_attacks.report(fight, fight.attacks[outcome.attack.number - 1])
    ctx.outcome = replace(outcome, attack=landed)
    ctx.affected = tuple(dict.fromkeys((*ctx.affected, landed.taken_by)))


def _land_in_sum(ctx: MoveContext[PrerollFight], attacks: list[EnemyAttack], guarded: int) -> None:
    """Plain hits that no readied point may meet are added up. The rest land one by one."""
    fight, harm = ctx.fight, Counter[int]()
    watched = {readied.target for readied in fight.readied}
    damages: dict[object, int] = {}

    def settle() -> None:
        while harm:
            health.change(ctx, HealthLoss(*harm.popitem()))

    for attack in attacks:
        if not (attack.number == guarded or attack.harms or fight.book.tables):
            continue
        if not enemy_attacks.can_strike(fight, attack):
            continue
        enemy, victim = fight.get(attack.attacker), fight.get(attack.taken_by)
        plain = not (fight.book.tables or enemy.effects or victim.effects or enemy.sheet.inflicts or enemy.sheet.damage)
        if attack.number == guarded or attack.taken_by in watched or not plain:
            settle()
            enemy_attacks.land(ctx, attack)
            watched = {readied.target for readied in fight.readied}
        else:
            if (alike := (attack.taken_by, attack.natural, enemy.sheet, attack.type, attack.fixed)) not in damages:
                damages[alike] = enemy_rolls.damage(fight, attack)
            harm[attack.taken_by] += damages[alike]
    settle()


def is_worth_guarding(fight: PrerollFight, attack: EnemyAttack, past: HealthHistory) -> bool:
    """Whether it hurts: not if its victim is immune, or has been healed to where stopping it would gain nothing."""
    victim = fight.get(attack.taken_by)
    if not attack.landed:
        return enemy_rolls.would_harm(fight, attack)
    if (attack.terms and attack.terms.absorbed) or any(each.who == victim.id for each in attack.reading.outcomes):
        return True
    if not attack.damage or not victim.up:
        return attack.damage > 0
    return past.had(victim, attack.number, 0).health > victim.health


def can_save_self(fight: PrerollFight, fighter: Fighter, past: HealthHistory) -> bool:
    """Whether someone who is down can still block a hit with their point, and so stand."""
    if fighter.health or not allowed(affordable, fight, fighter, GuardKind.WARD, Payment.POINT):
        return False
    block = Guard(fighter.id, GuardKind.WARD, Payment.POINT)
    hits = [attack for attack in fight.attacks if attack.taken_by == fighter.id and attack.result is AttackResult.HIT]
    hits.sort(key=lambda hit: -hit.damage)
    tried = (hit for hit in hits if rework.only_wounds(fight, hit) or past.may_replay())
    return any(allowed(require_possible, fight, hit, block, past) for hit in tried)


def fully_guarded(fight: PrerollFight, fighter: Fighter) -> set[int]:
    """Those for whom so many others stand ready that this character cannot."""
    others = Counter([readied.target for readied in fight.readied if readied.by != fighter.id])
    return {who for who, count in others.items() if count >= limits.READIED}


def _drop_replaced_readying(fight: PrerollFight, who: int) -> None:
    """If no attack has come due since a character last readied, no amendment could make that entry matter."""
    for place in reversed(range(len(fight.ledger))):
        entry = fight.ledger[place]
        if type(entry) is AddedAttack or (type(entry) is TurnStart and entry.enemies):
            return
        if type(entry) is ReadyPoint and entry.readied.by == who:
            del fight.ledger[place]
            return


def _require_room_to_ready(fight: PrerollFight, member: int | None) -> None:
    """The ledger keeps one for each character between any two enemy turns, which could still fill a huge round."""
    own = {fighter.id for fighter in fight.owned_by(member)}
    if sum(type(entry) is ReadyPoint and entry.readied.by in own for entry in fight.ledger) > limits.READYINGS:
        raise Refusal("readied_too_often", most=limits.READYINGS)


def stand_ready(ctx: MoveContext[PrerollFight], decision: ReadyPoint) -> None:
    fight, readied = ctx.fight, decision.readied
    _drop_replaced_readying(fight, readied.by)
    fight.ledger.append(decision)
    resources.withdraw_readied(fight, fight.get(readied.by))
    fight.readied += (readied,)
    ctx.emit_result(StoodReady(readied.by, readied.manner, readied.target))


@dataclass(frozen=True)
class Protect(Move[PrerollFight]):
    rules = KEY

    manner: GuardKind
    how: Payment
    target: CombatantRef | tuple[int, ...]
    attack: int | None = None
    actor: CombatantRef | None = None

    def apply(self, ctx: MoveContext[PrerollFight]) -> None:
        fighter = acting(ctx, self.actor)
        resources.require_character(fighter)
        resources.require_guards(ctx.fight)
        several = self.manner is GuardKind.WARD and self.how is Payment.PASSIVE
        if several or isinstance(self.target, tuple):
            targets = find_many(ctx, self.target, Side.PLAYERS)
        else:
            targets = [find(ctx, self.target, Side.PLAYERS)]
        if enemies := [target for target in targets if target.side is Side.ENEMIES]:
            raise Refusal("protect_enemy", who=enemies[0])
        if self.how in (Payment.ACTION, Payment.POINT):
            self._guard(ctx, fighter, targets[0])
            return
        if self.attack is not None:
            raise Refusal("numbered_declaration")
        resources.require_up(fighter)
        resources.require_unbarred(fighter, self.manner.value, reacting=True)
        if self.how is Payment.READY:
            resources.require_point(fighter)
            if targets[0].id in fully_guarded(ctx.fight, fighter):
                raise Refusal("too_many_readied", who=targets[0], most=limits.READIED)
            stand_ready(ctx, ReadyPoint(ReadiedPoint(fighter.id, self.manner, targets[0].id)))
            if not ctx.actor.gm:
                _require_room_to_ready(ctx.fight, ctx.actor.member)
        else:
            self._passive(ctx, fighter, targets)

    def _guard(self, ctx: MoveContext[PrerollFight], fighter: Fighter, target: Fighter) -> None:
        fight = ctx.fight
        if not fight.round:
            raise Refusal("no_attack_yet", ready=fighter.points > 0)
        guard = affordable(fight, fighter, self.manner, self.how)
        if self.attack is None:
            attack = _only_attack(fight, target, guard)
        else:
            attack = find_attack(ctx, self.attack)
            if attack.taken_by != target.id:
                taker, (act, react) = fight.get(attack.taken_by), _other_guards(guard)
                raise Refusal("falls_on_another", number=attack.number, taker=taker, who=target, act=act, react=react)
            require_possible(fight, attack, guard, HealthHistory(fight))
        if self.how is Payment.ACTION and would_skip_fumble(fight, fighter):
            roll_preview.play_fumble(ctx, fighter)
            ctx.emit(GuardLost(fighter.id, target.id))
        else:
            with reporting_used_effects(ctx, [fighter] if self.how is Payment.ACTION else []):
                make_guard(ctx, MakeGuard(attack.number, target.id, guard))

    def _passive(self, ctx: MoveContext[PrerollFight], fighter: Fighter, targets: list[Fighter]) -> None:
        if ctx.fight.round:
            raise Refusal("passive_too_late")
        if self.manner is GuardKind.DEFEND:
            fighter.covers = targets[0].id
            ctx.emit_result(Covered(fighter.id, fighter.covers))
            return
        if len(targets) > MOST_WARDED:
            raise Refusal("too_many_warded", most=MOST_WARDED, count=len(targets))
        before, fighter.wards = fighter.wards, tuple(target.id for target in targets)
        replaced = tuple(who for who in before if who not in fighter.wards and who in ctx.fight.roster)
        ctx.set_preview(Warded(fighter.id, fighter.wards, ()))  # so that a menu stays good for picking again
        ctx.emit(Warded(fighter.id, fighter.wards, replaced))


def _only_attack(fight: PrerollFight, target: Fighter, guard: Guard) -> EnemyAttack:
    """The one attack on the target that this guard can go on."""
    candidates, refusals, past = [], [], HealthHistory(fight)
    for attack in fight.attacks:
        if attack.taken_by == target.id:
            try:
                if attack.closed or fight.get(guard.by).up or rework.only_wounds(fight, attack) or past.may_replay():
                    require_possible(fight, attack, guard, past)
                else:  # it is checked in full once it is chosen
                    require_needed(fight, attack, guard)
                candidates.append(attack)
            except Refusal as refusal:
                refusals.append((enemy_attacks.threatens(fight, attack), attack.number, refusal))
    if len(candidates) > 1:
        raise Refusal(
            "which_attack", who=target, attacks=[(a.number, fight.get(a.attacker), a.final) for a in candidates]
        )
    if candidates:
        require_possible(fight, candidates[0], guard, past)
        return candidates[0]
    if refusals:
        raise max(refusals)[2]
    act, react = _other_guards(guard)
    raise Refusal("no_attack_on", who=target, act=act, react=react)


def _other_guards(guard: Guard) -> tuple[OnOffer | bool, OnOffer | bool]:
    """Whether Act, and whether React, has another guard with the same cost."""
    if guard.how is Payment.ACTION:
        return OnOffer(guard.by, Panel.ACT, ("guard",)), False
    return False, OnOffer(guard.by, Panel.REACT, ("guard",))
