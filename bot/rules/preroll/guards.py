"""/defend and /ward."""

from collections import Counter
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import health, limits
from bot.rules.core.advice import OnOffer
from bot.rules.core.choices import Panel
from bot.rules.core.errors import Refusal, allowed
from bot.rules.core.facts import Event
from bot.rules.core.hindsight import Hindsight
from bot.rules.core.play import Move, Play, Ref
from bot.rules.core.state import Blow, Result, Side
from bot.rules.moves.actions import acting
from bot.rules.outcomes.effects import telling_of_use
from bot.rules.parsing.lookup import find, find_attack, find_many
from bot.rules.preroll import budget, enemy_attacks, enemy_rolls, prospects, rework, sums
from bot.rules.preroll.events import Covered, Guarded, GuardLost, StoodReady, Warded
from bot.rules.preroll.rehearsal import rehearsal
from bot.rules.preroll.rulebook import MOST_WARDED
from bot.rules.preroll.state import (
    KEY,
    AddedAttack,
    EnemyAttack,
    Fighter,
    Guard,
    Guarding,
    How,
    Manner,
    PrerollFight,
    Readied,
    Readying,
    TurnStart,
)


def affordable(fight: PrerollFight, fighter: Fighter, manner: Manner, how: How) -> Guard:
    """The guard that this character can pay for so."""
    budget.require_guards(fight)
    budget.require_unbarred(fighter, manner.value, reacting=how is How.POINT)
    if how is How.POINT:
        budget.require_point(fighter)
        return Guard(fighter.id, manner, how)
    budget.require_action(fight, fighter, early=True)
    total = sums.of_character(fight, fighter).total
    return Guard(fighter.id, manner, how, max(0, total) // 2, total)


def would_duck(fight: PrerollFight, fighter: Fighter) -> bool:
    """Whether a guard would use up the action before a fumble has had it."""
    return not fighter.reached and prospects.fumble(fight, fighter) is not None


def require_needed(fight: PrerollFight, attack: EnemyAttack, guard: Guard) -> None:
    """Refuse a guard that could do nothing to this attack."""
    number = attack.number
    if attack.result is Result.CANCELLED:
        raise Refusal("guard_cancelled", number=number)
    if not attack.harms:
        raise Refusal("misses_already", number=number)
    if attack.natural:
        raise Refusal("guard_natural", number=number, face=attack.roll)
    if attack.reading.unrolled:
        raise Refusal("guard_unrolled", number=number)
    if attack.result is Result.INCOMING and not enemy_attacks.can_strike(fight, attack):
        raise Refusal("guard_doomed", number=number)
    if guard.how is How.POINT and enemy_attacks.is_halved(attack):
        raise Refusal("halved_already", number=number)
    if guard.manner is Manner.DEFEND and enemy_attacks.is_defended(attack):
        raise Refusal("defended_already", number=number, ward=fight.get(guard.by).up and not attack.closed)


def is_able(fight: PrerollFight, attack: EnemyAttack, guard: Guard, past: Hindsight) -> bool:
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


def require_possible(fight: PrerollFight, attack: EnemyAttack, guard: Guard, past: Hindsight) -> None:
    require_needed(fight, attack, guard)
    if attack.closed:
        raise Refusal("guard_closed", number=attack.number)
    if not is_able(fight, attack, guard, past):
        raise Refusal("guard_unconscious", who=fight.get(guard.by))


def _place(play: Play[PrerollFight], attack: EnemyAttack, guard: Guard) -> tuple[list[Event], list[Fighter]]:
    """Before or after the attack has landed. Returns what else this has changed, and whose health it has."""
    fight, victim, number = play.fight, play.fight.get(attack.taken_by), attack.number
    in_place = attack.landed and rework.only_wounds(fight, attack)
    enemy_attacks.add_guard(fight, attack, guard)
    if not attack.landed:
        return [], []
    if attack.taken_by != victim.id:  # it lands on the defender as they step in
        if in_place:
            health.withdraw(play, victim, number)
            enemy_attacks.strike(play, attack)
            return [], []
        fight.ledger = [entry for entry in fight.ledger if not (type(entry) is Blow and entry.attack == number)]
        fight.ledger.append(Blow(attack.taken_by, 0, attack.attacker, number))
    if not in_place:
        return rework.rework_and_tell(play, attack)
    enemy_attacks.conclude(attack, enemy_rolls.to_character(fight, enemy_rolls.throw_of(fight, attack)))
    health.revise(play, victim, number, attack.damage)
    return [], []


def make_guard(play: Play[PrerollFight], deed: Guarding) -> None:
    fight, attack = play.fight, play.fight.attacks[deed.attack - 1]
    fighter, before = fight.get(deed.guard.by), attack.final
    fight.ledger.append(deed)
    budget.pay(play, fighter, deed.guard.how, deed.guard.total)
    rework.use_guards_roll(fight, deed.guard)
    news, changed = _place(play, attack, deed.guard)
    play.conclude(
        Guarded(
            guard=deed.guard,
            target=deed.target,
            roll=fighter.roll if deed.guard.total is None else deed.guard.total,
            points_left=fighter.points,
            before=before,
            attack=enemy_attacks.report(fight, attack),
        ),
        deed.target,
        attack.taken_by,
    )
    play.events += news
    play.show_health(fight.get(deed.target), fight.get(attack.taken_by), *changed)


def look_ahead(play: Play[PrerollFight]) -> None:
    """A guard on an incoming attack is previewed as it will land: after any readied point, and with the other hits."""
    fight, outcome = play.fight, play.outcome
    if not isinstance(outcome, Guarded) or outcome.attack.result is not Result.INCOMING:
        return
    due = [a for a in enemy_attacks.incoming(fight.attacks) if a.taken_by in play.concerned]
    _land_in_sum(play, due, outcome.attack.number)
    landed = enemy_attacks.report(fight, fight.attacks[outcome.attack.number - 1])
    play.outcome = replace(outcome, attack=landed)
    play.concerned = tuple(dict.fromkeys((*play.concerned, landed.taken_by)))


def _land_in_sum(play: Play[PrerollFight], attacks: list[EnemyAttack], guarded: int) -> None:
    """Plain hits that no readied point may meet are added up. The rest land one by one."""
    fight, harm = play.fight, Counter[int]()
    watched = {readied.target for readied in fight.readied}
    damages: dict[object, int] = {}

    def settle() -> None:
        while harm:
            health.change(play, Blow(*harm.popitem()))

    for attack in attacks:
        if not (attack.number == guarded or attack.harms or fight.book.tables):
            continue
        if not enemy_attacks.can_strike(fight, attack):
            continue
        enemy, victim = fight.get(attack.attacker), fight.get(attack.taken_by)
        plain = not (fight.book.tables or enemy.borne or victim.borne or enemy.sheet.inflicts or enemy.sheet.damage)
        if attack.number == guarded or attack.taken_by in watched or not plain:
            settle()
            enemy_attacks.land(play, attack)
            watched = {readied.target for readied in fight.readied}
        else:
            if (alike := (attack.taken_by, attack.natural, enemy.sheet, attack.type, attack.fixed)) not in damages:
                damages[alike] = enemy_rolls.damage(fight, attack)
            harm[attack.taken_by] += damages[alike]
    settle()


def is_worth_guarding(fight: PrerollFight, attack: EnemyAttack, past: Hindsight) -> bool:
    """Whether it hurts: not if its victim is immune, or has been healed to where stopping it would gain nothing."""
    victim = fight.get(attack.taken_by)
    if not attack.landed:
        return enemy_rolls.stings(fight, attack)
    if (attack.terms and attack.terms.absorbed) or any(each.who == victim.id for each in attack.reading.upshots):
        return True
    if not attack.damage or not victim.up:
        return attack.damage > 0
    return past.had(victim, attack.number, 0).health > victim.health


def can_save_self(fight: PrerollFight, fighter: Fighter, past: Hindsight) -> bool:
    """Whether someone who is down can still block a hit with their point, and so stand."""
    if fighter.health or not allowed(affordable, fight, fighter, Manner.WARD, How.POINT):
        return False
    block = Guard(fighter.id, Manner.WARD, How.POINT)
    hits = [attack for attack in fight.attacks if attack.taken_by == fighter.id and attack.result is Result.HIT]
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
        if type(entry) is Readying and entry.readied.by == who:
            del fight.ledger[place]
            return


def _require_room_to_ready(fight: PrerollFight, member: int | None) -> None:
    """The ledger keeps one for each character between any two enemy turns, which could still fill a huge round."""
    own = {fighter.id for fighter in fight.owned_by(member)}
    if sum(type(entry) is Readying and entry.readied.by in own for entry in fight.ledger) > limits.READYINGS:
        raise Refusal("readied_too_often", most=limits.READYINGS)


def stand_ready(play: Play[PrerollFight], deed: Readying) -> None:
    fight, readied = play.fight, deed.readied
    _drop_replaced_readying(fight, readied.by)
    fight.ledger.append(deed)
    budget.withdraw_readied(fight, fight.get(readied.by))
    fight.readied += (readied,)
    play.conclude(StoodReady(readied.by, readied.manner, readied.target))


@dataclass(frozen=True)
class Protect(Move[PrerollFight]):
    rules = KEY

    manner: Manner
    how: How
    target: Ref | tuple[int, ...]
    attack: int | None = None
    actor: Ref | None = None

    def apply(self, play: Play[PrerollFight]) -> None:
        fighter = acting(play, self.actor)
        budget.require_character(fighter)
        budget.require_guards(play.fight)
        several = self.manner is Manner.WARD and self.how is How.PASSIVE
        if several or isinstance(self.target, tuple):
            targets = find_many(play, self.target, Side.PLAYERS)
        else:
            targets = [find(play, self.target, Side.PLAYERS)]
        if enemies := [target for target in targets if target.side is Side.ENEMIES]:
            raise Refusal("protect_enemy", who=enemies[0])
        if self.how in (How.ACTION, How.POINT):
            self._guard(play, fighter, targets[0])
            return
        if self.attack is not None:
            raise Refusal("numbered_declaration")
        budget.require_up(fighter)
        budget.require_unbarred(fighter, self.manner.value, reacting=True)
        if self.how is How.READY:
            budget.require_point(fighter)
            if targets[0].id in fully_guarded(play.fight, fighter):
                raise Refusal("too_many_readied", who=targets[0], most=limits.READIED)
            stand_ready(play, Readying(Readied(fighter.id, self.manner, targets[0].id)))
            if not play.actor.gm:
                _require_room_to_ready(play.fight, play.actor.member)
        else:
            self._passive(play, fighter, targets)

    def _guard(self, play: Play[PrerollFight], fighter: Fighter, target: Fighter) -> None:
        fight = play.fight
        if not fight.round:
            raise Refusal("no_attack_yet", ready=fighter.points > 0)
        guard = affordable(fight, fighter, self.manner, self.how)
        if self.attack is None:
            attack = _only_attack(fight, target, guard)
        else:
            attack = find_attack(play, self.attack)
            if attack.taken_by != target.id:
                taker, (act, react) = fight.get(attack.taken_by), _other_guards(guard)
                raise Refusal("falls_on_another", number=attack.number, taker=taker, who=target, act=act, react=react)
            require_possible(fight, attack, guard, Hindsight(fight))
        if self.how is How.ACTION and would_duck(fight, fighter):
            prospects.play_fumble(play, fighter)
            play.tell(GuardLost(fighter.id, target.id))
        else:
            with telling_of_use(play, [fighter] if self.how is How.ACTION else []):
                make_guard(play, Guarding(attack.number, target.id, guard))

    def _passive(self, play: Play[PrerollFight], fighter: Fighter, targets: list[Fighter]) -> None:
        if play.fight.round:
            raise Refusal("passive_too_late")
        if self.manner is Manner.DEFEND:
            fighter.covers = targets[0].id
            play.conclude(Covered(fighter.id, fighter.covers))
            return
        if len(targets) > MOST_WARDED:
            raise Refusal("too_many_warded", most=MOST_WARDED, count=len(targets))
        before, fighter.wards = fighter.wards, tuple(target.id for target in targets)
        replaced = tuple(who for who in before if who not in fighter.wards and who in play.fight.roster)
        play.foretell(Warded(fighter.id, fighter.wards, ()))  # so that a menu stays good for picking again
        play.tell(Warded(fighter.id, fighter.wards, replaced))


def _only_attack(fight: PrerollFight, target: Fighter, guard: Guard) -> EnemyAttack:
    """The one attack on the target that this guard can go on."""
    candidates, refusals, past = [], [], Hindsight(fight)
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
    if guard.how is How.ACTION:
        return OnOffer(guard.by, Panel.ACT, ("guard",)), False
    return False, OnOffer(guard.by, Panel.REACT, ("guard",))
