"""Damage, healing and effects in words, under any rule set."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.rules.core.settings import Crit
from bot.rules.outcomes import facts
from bot.rules.outcomes.facts import Bearing, Damage, Did, Sum, Upshot
from bot.rules.sight import Sight
from bot.text import effects
from bot.text.combatants import gauge, name, players_of
from bot.text.facts import badge, lines
from bot.text.lines import Line
from bot.text.phrases import capital, counted, given, listed, number, signed


def with_bonus(face: int, bonus: int, set_by_gm: bool = False) -> str:
    """ "14", or "14 + 2 = 16"."""
    return number(face) + given(set_by_gm) + (f" {signed(bonus)} = {number(face + bonus)}" if bonus else "")


def worked_out(roll: Sum) -> str:
    if roll.terms:
        added = "".join(f" {signed(value)} {reason}" for value, reason in roll.terms)
        return f"{roll.face}{given(roll.given)}{added} = {number(roll.total)}"
    return with_bonus(roll.face, roll.bonus, roll.given)


def damage_sum(damage: Damage, sight: Sight) -> str:
    """ "1", or with its terms: "2 (1 + 1 weak to fire)"."""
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
        terms += ", doubled by a natural 20" if sight.settings.crit is Crit.DOUBLE else " + 1 natural 20"
    if damage.deals:
        terms += f" {signed(damage.deals)} {'bonus' if damage.deals > 0 else 'penalty'}"
    if damage.takes:
        terms += f" {signed(damage.takes)} {'exposed' if damage.takes > 0 else 'protection'}"
    if damage.resisted and not damage.scaled:
        terms += f" − 1 resists {kind}"
    if damage.absorbed:
        terms += f" − {damage.absorbed} absorbed"
    return (f"{damage.amount} ({damage.base}{terms})" if terms else str(damage.amount)) + given(damage.fixed)


def what_it_does(effect: Bearing, *, fresh: bool = False) -> str:
    """With how long it lasts from now."""
    parts = effects.parts(effect.does, effect.shield) if effect.does else ()
    lasts = effects.duration(effect.left, next_roll=effect.next_roll)
    if effect.left and not (fresh or effect.next_roll):
        lasts = f"{counted(effect.left, 'round')} left"
    return ", ".join(filter(None, (*parts, lasts)))


def described(effect: Bearing, *, fresh: bool = False) -> str:
    does = what_it_does(effect, fresh=fresh)
    return f"{effect.name} ({does})" if does else effect.name


def _clause(upshot: Upshot, sight: Sight, *, plain: bool, brief: bool) -> str:
    """What follows its name; `plain` after "will" or a plural."""
    s, amount = "" if plain else "s", upshot.amount
    if upshot.did is Did.HARM:
        terms = damage_sum(upshot.damage, sight) if upshot.damage and not brief else amount
        return f"take{s} {'damage' if amount is None else terms}"
    if upshot.effect is None:
        return f"regain{s} {'health' if amount is None else amount}"
    if upshot.did is Did.GAIN:
        return f"gain{s} {upshot.effect.name if brief else described(upshot.effect, fresh=True)}"
    if upshot.did is Did.LOSE:
        return f"lose{s} {upshot.effect.name}"
    return f"bear{s} too many effects to gain {upshot.effect.name}"


def clauses(upshots: Iterable[Upshot], sight: Sight, *, plain: bool = False, brief: bool = False) -> str:
    """For one combatant: "takes 2 and gains Bleeding"."""
    return listed(dict.fromkeys(_clause(each, sight, plain=plain, brief=brief) for each in _summed(upshots)), 20)


def _summed(upshots: Iterable[Upshot]) -> list[Upshot]:
    """Several wounds are told as one, and so are several healings."""
    found = list(upshots)
    for did in (Did.HARM, Did.HEAL) if len(found) > 1 else ():
        if len(alike := [each for each in found if each.did is did]) > 1:
            total = None if alike[0].amount is None else sum(each.amount or 0 for each in alike)
            found = [replace(alike[0], amount=total, damage=None), *(each for each in found if each.did is not did)]
    return found


def told(
    upshots: Sequence[Upshot], sight: Sight, *, ahead: bool = False, brief: bool = False, you: int | None = None
) -> str:
    """ "Ogre takes 2 and gains Bleeding; Ana regains 1"."""
    said = []
    for who in dict.fromkeys(each.who for each in upshots):
        own = clauses((each for each in upshots if each.who == who), sight, plain=ahead or who == you, brief=brief)
        said.append(f"{'you' if who == you else name(sight, who)} {'will ' if ahead else ''}{own}")
    return "; ".join(said)


def sentence(upshots: Sequence[Upshot], sight: Sight, *, brief: bool = False) -> str:
    """To follow another."""
    return f" {told(upshots, sight, brief=brief)}." if upshots else ""


@badge.register
def _(effect: Bearing, sight: Sight) -> str:
    return described(effect)


@lines.register
def _(effect: Bearing, sight: Sight) -> list[Line]:
    does = what_it_does(effect)
    return [Line(f"{effect.name}:" if does else effect.name, does, "🌀")]


@lines.register
def _(fact: facts.WornOff, sight: Sight) -> list[Line]:
    return [Line(f"{listed(fact.names)}:", "over, but it still counts for this round's actions.", "🌀")]


@lines.register
def _(event: facts.Ticked, sight: Sight) -> list[Line]:
    health = gauge(event.gauge) if event.gauge.health is not None else f"Now {gauge(event.gauge)}."
    return [Line(f"{event.name}:", f"{told(event.upshots, sight)}. {health}", "🌀")]


@lines.register
def _(event: facts.EffectsEnded, sight: Sight) -> list[Line]:
    verb = "wears" if len(event.names) == 1 else "wear"
    late = " The penalty still counts for a late action this round." if event.lingers else ""
    return [Line(detail=f"{capital(listed(event.names, 20))} {verb} off {name(sight, event.who)}.{late}", icon="🌀")]


@lines.register
def _(event: facts.EffectsNow, sight: Sight) -> list[Line]:
    now = f"effects are now {listed(map(described, event.effects), 20)}" if event.effects else "effects are gone"
    return [Line(detail=f"{name(sight, event.who)}'s {now}.", icon="🌀")]


@lines.register
def _(event: facts.TurnLost, sight: Sight) -> list[Line]:
    return [Line(f"{name(sight, event.who)} loses this turn", f"to {event.name}.", "🌀", players_of(sight, event.who))]
