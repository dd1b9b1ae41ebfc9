"""Working out afresh what came of a round's deeds, once a late guard has changed a hit that did more than damage.

A shield that the hit broke is whole again, a poison that it brought has never stung, and the later hits meet their
victim as they then would have. Unlike a `replay`, this takes back nothing that anyone chose to do or pay.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.rules.core import health
from bot.rules.core.effects import EVERY_ROLL
from bot.rules.core.facts import Event
from bot.rules.core.interfaces import MoveContext
from bot.rules.core.rulebook import Verb
from bot.rules.core.state import (
    AttackResult,
    EffectSet,
    GmDamage,
    GmHealing,
    Healing,
    HealthLoss,
    HealthSet,
    LedgerEntry,
    RollUsed,
    TraitsSet,
    Vitals,
)
from bot.rules.outcomes import effects
from bot.rules.outcomes.events import EffectsNow, effect_view
from bot.rules.preroll import actions, enemy_attacks, enemy_rolls, healing, resources, roll_preview, upkeep
from bot.rules.preroll.events import Cancelled, DecisionDropped, DecisionKind, DropReason, Refunded
from bot.rules.preroll.state import (
    EnemyAttack,
    Fighter,
    Guard,
    Improvise,
    Inherited,
    MakeGuard,
    Payment,
    PointHeal,
    PrerollFight,
    SheetSet,
    TurnEnd,
    TurnStart,
    UseAction,
)
from bot.rules.scenes import gm_effects


def only_wounds(fight: PrerollFight, attack: EnemyAttack) -> bool:
    """Whether nothing but its victim's health hangs on it, so that its blow can simply be changed in its place."""
    book, enemy, victim = fight.book, fight.get(attack.attacker), fight.get(attack.taken_by)
    if any(each.effects or each.id in fight.opening_effects for each in (enemy, victim)):
        return False
    plain = enemy.sheet.inflicts is None and book.down is None and book.revived is None
    return plain and set(enemy_rolls.table_of(fight, attack).verbs) <= {Verb.DEAL}


def rewind(fight: PrerollFight, entries: Sequence[LedgerEntry]) -> None:
    """Put everyone's health, effects, traits and sheets back as the round found them."""
    for who, vitals in fight.ledger_start.items():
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


def redo_edit(ctx: MoveContext[PrerollFight], entry: LedgerEntry) -> bool:
    """Returns whether it was one of the entries that come out the same however the round went."""
    fight = ctx.fight
    match entry:
        case HealthSet():
            health.change(ctx, entry)
        case TraitsSet():
            fight.ledger.append(entry)
            fight.get(entry.who).traits = entry.new
        case SheetSet():
            fight.ledger.append(entry)
            fight.get(entry.who).sheet = entry.new
        case GmDamage() | GmHealing() | EffectSet() | RollUsed():
            gm_effects.apply_entry(ctx, entry)
        case TurnEnd():
            upkeep.end(ctx, entry)
        case Inherited():
            fight.ledger.append(entry)
            if entry.change is not None:
                health.change(ctx, entry.change)
        case _:
            return False
    return True


def use_guards_roll(fight: PrerollFight, guard: Guard) -> None:
    if guard.how is Payment.ACTION:
        effects.use_roll(fight, fight.get(guard.by), EVERY_ROLL)


def rework(ctx: MoveContext[PrerollFight]) -> list[Event]:
    """Returns the news of what no longer happens."""
    fight = ctx.fight
    entries, closed = fight.ledger, [attack.closed for attack in fight.attacks]
    states = {fighter.id: fighter.state for fighter in fight.of_the_round()}
    rewind(fight, entries)
    again = MoveContext(fight, ctx.rules, ctx.roller, ctx.actor)
    undone = [event for entry in entries for event in _redo(again, entry)]
    for attack, was_closed in zip(fight.attacks, closed, strict=True):
        attack.closed = was_closed
    for who, state in states.items():
        if fight.get(who).state is not state:
            ctx.state_changes.setdefault(who, state)
    enemy_rolls.refresh(fight)
    return undone


def _redo(ctx: MoveContext[PrerollFight], entry: LedgerEntry) -> list[Event]:
    """An attack's own blow marks where it landed. Any other blow or healing comes again with its deed."""
    fight = ctx.fight
    match entry:
        case HealthLoss(attack=int(number)) if not fight.attacks[number - 1].sealed:
            return _land_again(ctx, fight.attacks[number - 1])
        case HealthLoss() | Healing():
            pass
        case UseAction(fumble=True) if roll_preview.is_no_fumble_now(fight, entry):
            resources.give_back(fight, fight.get(entry.by), entry.table)
            return [
                DecisionDropped(entry.by, DecisionKind.ACT, entry.by, DropReason.NO_FUMBLE),
                Refunded(entry.by, Payment.ACTION),
            ]
        case TurnStart():
            upkeep.start(ctx, entry)
        case _ if not redo_edit(ctx, entry):
            fight.ledger.append(entry)  # type: ignore[arg-type]
            _resolve(ctx, entry)
    return []


def _land_again(ctx: MoveContext[PrerollFight], attack: EnemyAttack) -> list[Event]:
    """Unless its attacker is out by now. One that the GM added, or that someone has paid to guard, stands."""
    fight, attacker = ctx.fight, ctx.fight.get(attack.attacker)
    enemy_rolls.compute_roll(fight, attack)
    if attack.added or attack.guards or attacker.removed or enemy_attacks.can_strike(fight, attack):
        enemy_attacks.strike(ctx, attack)
        return []
    attack.result, attack.damage, attack.terms = AttackResult.CANCELLED, 0, None
    return [Cancelled(attack.number, attack.attacker, attack.taken_by, enemy_attacks.hindrance(fight, attack))]


def _resolve(ctx: MoveContext[PrerollFight], decision: LedgerEntry) -> None:
    fight = ctx.fight
    match decision:
        case UseAction():
            actions.resolve(ctx, actions.table_for(fight, fight.get(decision.by), decision.table), decision)
        case PointHeal():
            healing.resolve(ctx, decision)
        case Improvise():
            effects.use_roll(fight, fight.get(decision.by), decision.stat)
        case MakeGuard():
            use_guards_roll(fight, decision.guard)


class Standing(NamedTuple):
    """What a reader would have to be told of a combatant, should it change."""

    vitals: Vitals
    effects: tuple[tuple[str, int], ...]
    stunned: bool


def standing(fighter: Fighter) -> Standing:
    return Standing(fighter.vitals, tuple((each.effect.name, each.shield) for each in fighter.effects), fighter.stunned)


def course(attack: EnemyAttack) -> object:
    return attack.result, attack.taken_by, attack.final, attack.damage


def news_of(fighter: Fighter, was: Standing) -> Iterator[Event]:
    """Besides its health."""
    if standing(fighter).effects != was.effects:
        yield EffectsNow(fighter.id, tuple(effect_view(fighter.id, active) for active in fighter.effects))
    if was.stunned and not (fighter.stunned or fighter.acted) and fighter.roll is not None:
        yield Refunded(fighter.id, Payment.ACTION)


def rework_and_tell(ctx: MoveContext[PrerollFight], guarded: EnemyAttack) -> tuple[list[Event], list[Fighter]]:
    """Returns what is now otherwise, apart from the guarded attack, and whose health is."""
    fight = ctx.fight
    before, courses = {each.id: standing(each) for each in fight.roster.values()}, list(map(course, fight.attacks))
    undone = rework(ctx)
    changed = (attack for attack, was in zip(fight.attacks, courses, strict=True) if course(attack) != was)
    news: list[Event] = [
        enemy_attacks.report(fight, attack)
        for attack in changed
        if attack.number != guarded.number and attack.result is not AttackResult.CANCELLED
    ]
    news += undone
    news += [event for who, was in before.items() for event in news_of(fight.get(who), was)]
    return news, [fight.get(who) for who, was in before.items() if fight.get(who).vitals != was.vitals]
