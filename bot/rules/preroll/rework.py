"""Working out afresh what came of a round's deeds, once a late guard has changed a hit that did more than damage.

A shield that the hit broke is whole again, a poison that it brought has never stung, and the later hits meet their
victim as they then would have. Unlike a `replay`, this takes back nothing that anyone chose to do or pay.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.rules.core import health
from bot.rules.core.effects import EVERY_ROLL
from bot.rules.core.facts import Event
from bot.rules.core.play import Play
from bot.rules.core.rulebook import Verb
from bot.rules.core.state import (
    Blow,
    EffectSet,
    Entry,
    Harming,
    Healing,
    HealthSet,
    Restoring,
    Result,
    RollUsed,
    TraitsSet,
    Vitals,
)
from bot.rules.outcomes import effects
from bot.rules.outcomes.facts import EffectsNow, bearing
from bot.rules.preroll import actions, budget, enemy_attacks, enemy_rolls, healing, prospects, upkeep
from bot.rules.preroll.events import Cancelled, DeedDropped, Doing, Drop, Refunded
from bot.rules.preroll.state import (
    EnemyAttack,
    Fighter,
    Guard,
    Guarding,
    How,
    Improvising,
    Inherited,
    PrerollFight,
    SheetSet,
    Treating,
    TurnEnd,
    TurnStart,
    Using,
)
from bot.rules.scenes import fates


def only_wounds(fight: PrerollFight, attack: EnemyAttack) -> bool:
    """Whether nothing but its victim's health hangs on it, so that its blow can simply be changed in its place."""
    book, enemy, victim = fight.book, fight.get(attack.attacker), fight.get(attack.taken_by)
    if any(each.borne or each.id in fight.opening_effects for each in (enemy, victim)):
        return False
    plain = enemy.sheet.inflicts is None and book.down is None and book.revived is None
    return plain and set(enemy_rolls.table_of(fight, attack).verbs) <= {Verb.DEAL}


def rewind(fight: PrerollFight, entries: Sequence[Entry]) -> None:
    """Put everyone's health, effects, traits and sheets back as the round found them."""
    for who, vitals in fight.opening.items():
        fighter = fight.get(who)
        fighter.health, fighter.max_health, fighter.state = vitals.health, vitals.max_health, vitals.state
    effects.rewind(fight)
    for entry in reversed(entries):
        if isinstance(entry, TraitsSet):
            fight.get(entry.who).traits = entry.old
        elif isinstance(entry, SheetSet):
            fight.get(entry.who).sheet = entry.old
    for fighter in fight.of_the_round():
        fighter.stunned, fighter.missed, fighter.worn_off = False, fighter.opening_missed, ()
    fight.ledger = []


def redo_edit(play: Play[PrerollFight], entry: Entry) -> bool:
    """Returns whether it was one of the entries that come out the same however the round went."""
    fight = play.fight
    match entry:
        case HealthSet():
            health.change(play, entry)
        case TraitsSet():
            fight.ledger.append(entry)
            fight.get(entry.who).traits = entry.new
        case SheetSet():
            fight.ledger.append(entry)
            fight.get(entry.who).sheet = entry.new
        case Harming() | Restoring() | EffectSet() | RollUsed():
            fates.enter(play, entry)
        case TurnEnd():
            upkeep.end(play, entry)
        case Inherited():
            fight.ledger.append(entry)
            if entry.change is not None:
                health.change(play, entry.change)
        case _:
            return False
    return True


def use_guards_roll(fight: PrerollFight, guard: Guard) -> None:
    if guard.how is How.ACTION:
        effects.use_roll(fight, fight.get(guard.by), EVERY_ROLL)


def rework(play: Play[PrerollFight]) -> list[Event]:
    """Returns the news of what no longer happens."""
    fight = play.fight
    entries, closed = fight.ledger, [attack.closed for attack in fight.attacks]
    states = {fighter.id: fighter.state for fighter in fight.of_the_round()}
    rewind(fight, entries)
    again = Play(fight, play.rules, play.roller, play.actor)
    undone = [event for entry in entries for event in _redo(again, entry)]
    for attack, was_closed in zip(fight.attacks, closed, strict=True):
        attack.closed = was_closed
    for who, state in states.items():
        if fight.get(who).state is not state:
            play.shaken.setdefault(who, state)
    enemy_rolls.refresh(fight)
    return undone


def _redo(play: Play[PrerollFight], entry: Entry) -> list[Event]:
    """An attack's own blow marks where it landed. Any other blow or healing comes again with its deed."""
    fight = play.fight
    match entry:
        case Blow(attack=int(number)) if not fight.attacks[number - 1].sealed:
            return _land_again(play, fight.attacks[number - 1])
        case Blow() | Healing():
            pass
        case Using(fumble=True) if prospects.is_no_fumble_now(fight, entry):
            budget.give_back(fight, fight.get(entry.by), entry.table)
            return [DeedDropped(entry.by, Doing.ACT, entry.by, Drop.NO_FUMBLE), Refunded(entry.by, How.ACTION)]
        case TurnStart():
            upkeep.start(play, entry)
        case _ if not redo_edit(play, entry):
            fight.ledger.append(entry)  # type: ignore[arg-type]
            _resolve(play, entry)
    return []


def _land_again(play: Play[PrerollFight], attack: EnemyAttack) -> list[Event]:
    """Unless its attacker is out by now. One that the GM added, or that someone has paid to guard, stands."""
    fight, attacker = play.fight, play.fight.get(attack.attacker)
    enemy_rolls.reckon(fight, attack)
    if attack.added or attack.guards or attacker.removed or enemy_attacks.can_strike(fight, attack):
        enemy_attacks.strike(play, attack)
        return []
    attack.result, attack.damage, attack.terms = Result.CANCELLED, 0, None
    return [Cancelled(attack.number, attack.attacker, attack.taken_by, enemy_attacks.hindrance(fight, attack))]


def _resolve(play: Play[PrerollFight], deed: Entry) -> None:
    fight = play.fight
    match deed:
        case Using():
            actions.resolve(play, actions.table_for(fight, fight.get(deed.by), deed.table), deed)
        case Treating():
            healing.resolve(play, deed)
        case Improvising():
            effects.use_roll(fight, fight.get(deed.by), deed.stat)
        case Guarding():
            use_guards_roll(fight, deed.guard)


class Standing(NamedTuple):
    """What a reader would have to be told of a combatant, should it change."""

    vitals: Vitals
    effects: tuple[tuple[str, int], ...]
    stunned: bool


def standing(fighter: Fighter) -> Standing:
    return Standing(fighter.vitals, tuple((each.effect.name, each.shield) for each in fighter.borne), fighter.stunned)


def course(attack: EnemyAttack) -> object:
    return attack.result, attack.taken_by, attack.final, attack.damage


def news_of(fighter: Fighter, was: Standing) -> Iterator[Event]:
    """Besides its health."""
    if standing(fighter).effects != was.effects:
        yield EffectsNow(fighter.id, tuple(bearing(fighter.id, borne) for borne in fighter.borne))
    if was.stunned and not (fighter.stunned or fighter.acted) and fighter.roll is not None:
        yield Refunded(fighter.id, How.ACTION)


def rework_and_tell(play: Play[PrerollFight], guarded: EnemyAttack) -> tuple[list[Event], list[Fighter]]:
    """Returns what is now otherwise, apart from the guarded attack, and whose health is."""
    fight = play.fight
    before, courses = {each.id: standing(each) for each in fight.roster.values()}, list(map(course, fight.attacks))
    undone = rework(play)
    changed = (attack for attack, was in zip(fight.attacks, courses, strict=True) if course(attack) != was)
    news: list[Event] = [
        enemy_attacks.report(fight, attack)
        for attack in changed
        if attack.number != guarded.number and attack.result is not Result.CANCELLED
    ]
    news += undone
    news += [event for who, was in before.items() for event in news_of(fight.get(who), was)]
    return news, [fight.get(who) for who, was in before.items() if fight.get(who).vitals != was.vitals]
