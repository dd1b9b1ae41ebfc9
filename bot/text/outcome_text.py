"""Describes damage, healing and effects, under any rule set."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.rules.core.settings import Crit
from bot.rules.outcomes import events
from bot.rules.outcomes.events import Damage, DicePair, EffectView, Outcome, OutcomeKind, RollTotal
from bot.rules.view import FightView
from bot.text import effects
from bot.text.combatants import gauge, name, players_of
from bot.text.lines import Line
from bot.text.phrases import capital, counted, given, listed, number, signed
from bot.text.registry import badge, lines


def both_dice(pair: DicePair | None) -> str:
    """Return " (better of 4 and 15)", or nothing for a roll with one die."""
    if pair is None:
        return ""
    return f" ({'better' if pair.advantage else 'worse'} of {number(pair.first)} and {number(pair.second)})"


def with_bonus(face: int, bonus: int, set_by_gm: bool = False, pair: DicePair | None = None) -> str:
    """Format a roll, as in "14", "14 + 2 = 16" or "14 (better of 3 and 14) + 2 = 16"."""
    total = f" {signed(bonus)} = {number(face + bonus)}" if bonus else ""
    return number(face) + both_dice(pair) + given(set_by_gm) + total


def roll_sum(roll: RollTotal) -> str:
    if roll.terms:
        added = "".join(f" {signed(value)} {reason}" for value, reason in roll.terms)
        return f"{roll.face}{both_dice(roll.pair)}{given(roll.given)}{added} = {number(roll.total)}"
    return with_bonus(roll.face, roll.bonus, roll.given, roll.pair)


def damage_sum(damage: Damage, view: FightView) -> str:
    """Format damage, with its terms if it has any, as in "2 (1 + 1 weak to fire)"."""
    kind = damage.type or "all"
    if damage.untouchable:
        return "0 (untouchable)"
    if damage.defeats:
        return f"{damage.amount} (outright)"
    if damage.immune:
        return f"0 (immune to {kind})"
    terms = f" + 1 weak to {kind}" if damage.weak else ""
    if damage.scaled:
        terms = f" × 2 weak to {kind}" if damage.weak else f" ÷ 2 resists {kind}"
    if damage.critical:
        reason = "natural 20" if damage.twenty else "critical hit"
        terms += f", doubled by a {reason}" if view.settings.crit is Crit.DOUBLE else f" + 1 {reason}"
    if damage.deals:
        terms += f" {signed(damage.deals)} {'bonus' if damage.deals > 0 else 'penalty'}"
    if damage.takes:
        terms += f" {signed(damage.takes)} {'exposed' if damage.takes > 0 else 'protection'}"
    if damage.resisted and not damage.scaled:
        terms += f" − 1 resists {kind}"
    if doublings := damage.dealer_doublings + damage.victim_doublings:
        terms += f", {'×' if doublings > 0 else '÷'} {2 ** abs(doublings)}"
    if damage.absorbed:
        terms += f" − {damage.absorbed} absorbed"
    return (f"{damage.amount} ({damage.base}{terms})" if terms else str(damage.amount)) + given(damage.fixed)


def _details(effect: EffectView, view: FightView, *, fresh: bool = False) -> str:
    """Describe an effect's parts and remaining duration. A `fresh` effect has just been gained."""
    parts = effects.parts(effect.does, effect.shield) if effect.does else ()
    lasts = effects.duration(effect.left, next_roll=effect.next_roll)
    if effect.left and not (fresh or effect.next_roll):
        lasts = f"{counted(effect.left, 'round')} left"
    if effect.until is None:
        return ", ".join(filter(None, (*parts, lasts)))
    giver = name(view, effect.until) if effect.until else ""
    if effect.does and effect.does.redirect:
        return f"by {giver}"
    until = f"until {giver}'s next turn" if giver else "until the next round"
    return ", ".join(filter(None, (*parts, lasts, until)))


def _title(effect: EffectView) -> str:
    """Return an effect's name with its number of stacks, as in "Bleeding ×2"."""
    return f"{effect.name} ×{effect.does.stacks}" if effect.does and effect.does.stacks > 1 else effect.name


def described(effect: EffectView, view: FightView, *, fresh: bool = False) -> str:
    does = _details(effect, view, fresh=fresh)
    return f"{_title(effect)} ({does})" if does else effect.name


def _clause(outcome: Outcome, view: FightView, *, plain: bool, brief: bool) -> str:
    """Describe an outcome without its subject. `plain` gives the verb's base form, for "will" or a plural."""
    s, amount = "" if plain else "s", outcome.amount
    if outcome.kind is OutcomeKind.HARM:
        terms = damage_sum(outcome.damage, view) if outcome.damage and not brief else amount
        return f"take{s} {'damage' if amount is None else terms}"
    if outcome.kind is OutcomeKind.AGAIN:
        return f"{'get' if plain else 'gets'} to act again"
    if outcome.resource is not None:
        verb = "regain" if outcome.kind is OutcomeKind.REFILL else "lose"
        return f"{verb}{s} {'some' if amount is None else amount} {outcome.resource}"
    if outcome.effect is None:
        return f"regain{s} {'health' if amount is None else amount}"
    if outcome.kind is OutcomeKind.GAIN and outcome.effect.does and outcome.effect.does.redirect:
        return f"get{s} {outcome.effect.name.lower()}"
    if outcome.kind is OutcomeKind.GAIN:
        return f"gain{s} {_title(outcome.effect) if brief else described(outcome.effect, view, fresh=True)}"
    if outcome.kind in (OutcomeKind.LOSE, OutcomeKind.END):
        return f"lose{s} {outcome.effect.name}"
    return f"{'have' if plain else 'has'} too many effects to gain {outcome.effect.name}"


def clauses(outcomes: Iterable[Outcome], view: FightView, *, plain: bool = False, brief: bool = False) -> str:
    """Describe one combatant's outcomes, as in "takes 2 and gains Bleeding"."""
    return listed(dict.fromkeys(_clause(each, view, plain=plain, brief=brief) for each in _summed(outcomes)), 20)


def _summed(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """Combine all damage outcomes into one, and likewise all healing."""
    found = list(outcomes)
    for kind in (OutcomeKind.HARM, OutcomeKind.HEAL):
        if len(alike := [each for each in found if each.kind is kind]) > 1:
            total = None if alike[0].amount is None else sum(each.amount or 0 for each in alike)
            found = [replace(alike[0], amount=total, damage=None), *(each for each in found if each.kind is not kind)]
    return found


def describe_outcomes(
    outcomes: Sequence[Outcome], view: FightView, *, ahead: bool = False, brief: bool = False, you: int | None = None
) -> str:
    """Describe outcomes by combatant, as in "Ogre takes 2 and gains Bleeding; Ana regains 1"."""
    phrases = []
    for who in dict.fromkeys(each.who for each in outcomes):
        own = clauses((each for each in outcomes if each.who == who), view, plain=ahead or who == you, brief=brief)
        phrases.append(f"{'you' if who == you else name(view, who)} {'will ' if ahead else ''}{own}")
    return "; ".join(phrases)


def sentence(outcomes: Sequence[Outcome], view: FightView, *, brief: bool = False) -> str:
    """Describe outcomes as a sentence with a leading space, or return "" if there are none."""
    return f" {describe_outcomes(outcomes, view, brief=brief)}." if outcomes else ""


@badge.register
def _(effect: EffectView, view: FightView) -> str:
    return described(effect, view)


@lines.register
def _(effect: EffectView, view: FightView) -> list[Line]:
    does = _details(effect, view)
    return [Line(f"{_title(effect)}:" if does else effect.name, does, "🌀")]


@lines.register
def _(fact: events.WornOff, view: FightView) -> list[Line]:
    return [Line(f"{listed(fact.names)}:", "ended, but it still counts for this round's actions.", "🌀")]


@lines.register
def _(event: events.ActsAgain, view: FightView) -> list[Line]:
    hint = "Pick from the menu, or press Act."
    return [Line(detail=f"{name(view, event.who)} still has an action.", hint=hint, act=True, menu=event.who)]


@lines.register
def _(event: events.EffectTicked, view: FightView) -> list[Line]:
    health = gauge(event.health_view) if event.health_view.health is not None else f"Now {gauge(event.health_view)}."
    return [Line(f"{event.name}:", f"{describe_outcomes(event.outcomes, view)}. {health}", "🌀")]


@lines.register
def _(event: events.EffectsEnded, view: FightView) -> list[Line]:
    verb = "wears" if len(event.names) == 1 else "wear"
    late = " The penalty still counts for a late action this round." if event.lingers else ""
    return [Line(detail=f"{capital(listed(event.names, 20))} {verb} off {name(view, event.who)}.{late}", icon="🌀")]


@lines.register
def _(event: events.EffectsNow, view: FightView) -> list[Line]:
    now = (
        f"effects are now {listed((described(each, view) for each in event.effects), 20)}"
        if event.effects
        else "effects are gone"
    )
    return [Line(detail=f"{name(view, event.who)}'s {now}.", icon="🌀")]


@lines.register
def _(event: events.TurnLost, view: FightView) -> list[Line]:
    return [Line(f"{name(view, event.who)} loses this turn", f"to {event.name}.", "🌀", players_of(view, event.who))]
