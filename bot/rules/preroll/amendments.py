"""/amend: one attack or heal is put right in its place, and the round is left as if it had always been so."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from msgspec.structs import replace

from bot.rules.core import limits
from bot.rules.core.copying import copy_of
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Event
from bot.rules.core.play import Move, Play, Ref
from bot.rules.core.rulebook import Aim, Table
from bot.rules.core.state import Blow, Entry, Result, Side
from bot.rules.parsing.lookup import find, find_attack, find_many
from bot.rules.preroll import enemy_attacks, enemy_rolls, healing, rework, rulebook, targets, wishes
from bot.rules.preroll.events import (
    AttackAmended,
    Cancelled,
    Cause,
    DeedAmended,
    DeedsStand,
    Doing,
    Drop,
    Healed,
    OddDeed,
    Oddity,
    PointFired,
    Refunded,
    Struck,
    Used,
)
from bot.rules.preroll.replay import Replayed, doing_of, fired_points, replay
from bot.rules.preroll.state import (
    KEY,
    AddedAttack,
    EnemyAttack,
    Fighter,
    Guard,
    Guarding,
    How,
    Improvising,
    PrerollFight,
    Treating,
    TurnStart,
    Using,
)
from bot.rules.scenes import goals

_DOINGS: dict[type[Entry], Doing] = {
    Treating: Doing.HEAL,
    Guarding: Doing.GUARD,
    Improvising: Doing.ACT,
}


@dataclass(frozen=True)
class Amend(Move[PrerollFight]):
    """An enemy's `attack` by its number, or the deed of the character who is its `actor`."""

    rules = KEY
    enlarges = True  # it can bring an enemy back

    attack: int | None = None
    target: Ref | None = None
    roll: int | None = None
    damage: int | None = None
    cancel: bool = False
    actor: Ref | None = None
    reset_damage: bool = False
    point: bool = False  # the deed is one that was paid with a point, though the action was used too

    def apply(self, play: Play[PrerollFight]) -> None:
        play.require_gm("amend")
        if self.attack is not None and self.actor is None and not self.point:
            self._amend_attack(play, find_attack(play, self.attack))
        elif self.actor is not None and self.attack is None:
            self._amend_deed(play, find(play, self.actor, Side.PLAYERS))
        else:
            raise Refusal("amend_what")

    @property
    def _changes_numbers(self) -> bool:
        return self.roll is not None or self.damage is not None or self.reset_damage

    def _amend_attack(self, play: Play[PrerollFight], attack: EnemyAttack) -> None:
        before = copy_of(play.fight)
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
            self._correct(play, attack, was)

        replayed = replay(play, before.ledger)
        if was.result is attack.result is Result.CANCELLED:
            raise Refusal("amend_cancelled", number=attack.number)
        if self.damage is not None and not attack.harms:
            raise Refusal("damage_on_miss", number=attack.number)
        dropped = was.fixed is not None and attack.fixed is None and not self.reset_damage
        shown = enemy_attacks.report(before, was).roll  # with its bonus, which may be a secret
        play.tell(AttackAmended(attack.number, attack.taken_by, was.taken_by, shown, dropped))
        _tell_changes(play, before, replayed, since=_landing_place(before, attack), amended=attack.number)

    def _correct(self, play: Play[PrerollFight], attack: EnemyAttack, was: EnemyAttack) -> None:
        fight = play.fight
        if self.damage is not None and self.reset_damage:
            raise Refusal("damage_or_reset")
        if self.damage is not None:
            attack.fixed = limits.within("damage", self.damage, 0, limits.HEALTH)
        if self.reset_damage:
            attack.fixed = None
        if self.target is not None and (target := find(play, self.target, Side.PLAYERS)).id != attack.target:
            enemy_attacks.require_target(target)
            enemy_attacks.aim(fight, attack, target)
        if self.roll is not None and self.roll != attack.roll:
            table = enemy_rolls.table_of(fight, attack)
            wish = wishes.of_attack(play, fight.get(attack.attacker), str(self.roll), fight.get(attack.target), table)
            attack.cast = wishes.granted(enemy_rolls.cast_of(attack), wish)
            enemy_rolls.reckon(fight, attack)
        if attack == was:
            raise Refusal("amend_no_change", number=attack.number)
        if self.roll is not None and not enemy_rolls.harms_at(fight, attack, enemy_rolls.final_roll(attack, ())):
            attack.fixed = None  # or it would lie in wait

    def _amend_deed(self, play: Play[PrerollFight], fighter: Fighter) -> None:
        fight, before = play.fight, copy_of(play.fight)
        if fighter.side is Side.ENEMIES and not any(isinstance(e, Using) and e.by == fighter.id for e in fight.ledger):
            raise Refusal("amend_enemy", who=fighter)
        if self._changes_numbers or (self.cancel and self.target is not None):
            raise Refusal("amend_deed_how")
        entries: list[Entry] = list(fight.ledger)
        if self.cancel:
            place = _deeds_of(entries, fighter, point=self.point)[0][0]
            deed = entries.pop(place)
            replayed, result = replay(play, entries), []
        elif self.target is not None:
            place, target = _retarget(play, entries, fighter, self.target, point=self.point)
            deed, replayed = before.ledger[place], replay(play, entries)
            if place in replayed.dropped and replayed.dropped[place].why is Drop.UNCONSCIOUS:
                raise Refusal("amend_patient_out", who=target)
            if place in replayed.dropped:
                raise Refusal("amend_patient_unhurt", who=target)
            if place in replayed.odd and replayed.odd[place].why is Oddity.TARGET_OUT:
                raise Refusal("amend_target_defeated", who=target)
            result = [event for event in replayed.told[place] if isinstance(event, Struck | Healed | Used)]
        else:
            raise Refusal("amend_deed_how")
        play.tell(_amended(fight, deed, fighter, cancelled=self.cancel))
        play.events += result
        if isinstance(deed, Improvising) and deed.advanced is not None:
            goals.take_back(play, deed.advanced)
        _tell_changes(play, before, replayed, since=place)


def _amended(fight: PrerollFight, deed: Entry, fighter: Fighter, *, cancelled: bool) -> DeedAmended:
    if not isinstance(deed, Using):
        return DeedAmended(
            fighter.id, _DOINGS[type(deed)], getattr(deed, "target", None), cancelled, getattr(deed, "goal", None)
        )
    if deed.fumble:
        return DeedAmended(
            fighter.id, doing_of(deed), deed.targets[0] if deed.targets else None, cancelled, fumble=True
        )
    name = rulebook.named(fight, deed.table)[0].name if doing_of(deed) is Doing.ACT else None
    return DeedAmended(fighter.id, doing_of(deed), deed.targets[0] if len(deed.targets) == 1 else None, cancelled, name)


def _strike_off(attack: EnemyAttack) -> None:
    attack.result, attack.sealed, attack.damage, attack.terms = Result.CANCELLED, True, 0, None
    attack.taken_by, attack.guards, attack.final = attack.target, (), enemy_rolls.final_roll(attack, ())
    attack.reading = replace(attack.reading, upshots=())


def _landing_place(fight: PrerollFight, attack: EnemyAttack) -> int:
    """Where in the ledger the attack came due; past the end if it has not."""
    for place, entry in enumerate(fight.ledger):
        in_turn = isinstance(entry, TurnStart) and attack.attacker in entry.enemies and not attack.added
        if in_turn or entry == AddedAttack(attack.number):
            return place
    return len(fight.ledger)


def _deeds_of(entries: list[Entry], fighter: Fighter, *, point: bool) -> list[tuple[int, Entry]]:
    """What the character did with its action, and then with its points or for free, the latest first."""
    paid: dict[How, list[tuple[int, Entry]]] = {How.ACTION: [], How.POINT: []}
    for place, entry in enumerate(entries):
        match entry:
            case Using(by=fighter.id, free=False) | Improvising(by=fighter.id):
                paid[How.ACTION].append((place, entry))
            case Using(by=fighter.id) | Treating(by=fighter.id):
                paid[How.POINT].insert(0, (place, entry))
            case Guarding(guard=Guard(by=fighter.id, how=how)):
                paid[how].insert(0, (place, entry))
    if deeds := paid[How.POINT] if point else paid[How.ACTION] + paid[How.POINT]:
        return deeds
    raise Refusal("amend_no_point", who=fighter) if point else Refusal("amend_no_deed", who=fighter)


def _retarget(
    play: Play[PrerollFight], entries: list[Entry], fighter: Fighter, ref: Ref, *, point: bool
) -> tuple[int, Fighter]:
    """Aim the character's deed anew; the new target's side says which. Returns its place and its first target."""
    fight, made = play.fight, _deeds_of(entries, fighter, point=point)
    deeds = [(place, deed, side) for place, deed in made if (side := _aims_at(fight, fighter, deed))]
    if not deeds:
        raise Refusal("amend_only_cancel", who=fighter)
    first = find_many(play, ref, deeds[0][2])[0]
    place, deed, _ = next((each for each in deeds if each[2] is first.side), deeds[0])
    if isinstance(deed, Using):
        chosen = targets.named(play, fighter, _table(fight, fighter, deed), ref)
        entries[place] = replace(deed, targets=tuple(target.id for target in chosen))
    else:
        healing.require_patient(patient := find(play, ref, Side.PLAYERS))
        entries[place] = replace(deed, target=patient.id)
    if entries[place] == deed:
        raise Refusal("amend_same_target", who=fighter, target=first)
    return place, first


def _table(fight: PrerollFight, fighter: Fighter, deed: Using) -> Table:
    """The fighter's role may have changed since."""
    return rulebook.action(fight, fighter, deed.table) or rulebook.named(fight, deed.table)[0]


def _aims_at(fight: PrerollFight, fighter: Fighter, deed: Entry) -> Side | None:
    """None if it has no target that was chosen."""
    if not isinstance(deed, Using):
        return Side.PLAYERS if isinstance(deed, Treating) else None
    table = _table(fight, fighter, deed)
    return None if table.everyone or targets.aim_of(table) is Aim.NOBODY else targets.side_for(fighter, table)


def _tell_changes(
    play: Play[PrerollFight], before: PrerollFight, replayed: Replayed, *, since: int, amended: int | None = None
) -> None:
    """All that is now otherwise. The amendment is to the entry at the place `since`."""
    fight = play.fight
    told = [event for events in replayed.told.values() for event in events]
    play.events += _attack_news(before, fight, told, amended)
    play.events += replayed.dropped.values()
    play.events += _refunds(before, fight)
    for fighter in fight.roster.values():
        play.events += rework.news_of(fighter, rework.standing(before.roster[fighter.id]))

    takers = {fight.attacks[amended - 1].taken_by, before.attacks[amended - 1].taken_by} if amended else set()
    concerned = takers | _wounded_otherwise(before, fight)
    for fighter in fight.roster.values():
        if fighter.id in concerned:
            play.show_health(fighter, alert=fighter.id not in takers)  # the takers have been pinged
        play.shaken.setdefault(fighter.id, before.roster[fighter.id].state)

    odd = [deed for place, deed in replayed.odd.items() if place >= since and _worth_telling(deed, concerned)]
    if odd:
        play.tell(DeedsStand(tuple(dict.fromkeys(odd))))


def _wounded_otherwise(before: PrerollFight, fight: PrerollFight) -> set[int]:
    """Whose health, or whose hits, are not what they were."""
    old, new = (Counter(e for e in each.ledger if isinstance(e, Blow) and e.damage) for each in (before, fight))
    changed = {who for who in fight.opening if fight.get(who).vitals != before.get(who).vitals}
    return changed | {blow.who for blow in (old - new) + (new - old)}


def _worth_telling(deed: OddDeed, concerned: set[int]) -> bool:
    return deed.why is not Oddity.HEALTH_SET or deed.who in concerned


def _attack_news(before: PrerollFight, fight: PrerollFight, told: list[Event], amended: int | None) -> Iterator[Event]:
    newly_fired = fired_points(fight) - fired_points(before)
    fired = {e.attack: e for e in told if isinstance(e, PointFired) and (e.by, e.attack) in newly_fired}
    cancelled = {event.number: event for event in told if isinstance(event, Cancelled)}
    for was, attack in zip(before.attacks, fight.attacks, strict=True):
        if attack.number != amended and rework.course(attack) == rework.course(was):
            continue
        if attack.number in fired:
            yield fired[attack.number]
        if attack.result is not Result.CANCELLED:
            yield enemy_attacks.report(fight, attack)
        elif was.result is not Result.CANCELLED:
            yield cancelled.get(attack.number, Cancelled(attack.number, attack.attacker, attack.taken_by, Cause.GM))


def _refunds(before: PrerollFight, fight: PrerollFight) -> Iterator[Refunded]:
    ready_again = {readied.by for readied in fight.readied if readied not in before.readied}
    for fighter in fight.roster.values():
        was = before.roster[fighter.id]
        if was.acted and not fighter.acted:
            yield Refunded(fighter.id, How.ACTION)
        if fighter.points > was.points:
            yield Refunded(fighter.id, How.POINT, readied=fighter.id in ready_again)
