"""Text for attacks on everyone, grouped by outcome instead of one line per target."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec.structs import replace

from bot.rules.core.facts import HealthView
from bot.rules.core.state import AttackResult
from bot.rules.preroll.events import AttackedMany, AttackReport, AttacksChanged
from bot.rules.preroll.state import EVERYONE
from bot.rules.view import FightView
from bot.text import outcome_text
from bot.text.combatants import health_list, name, players_of, victims_chat
from bot.text.lines import Line
from bot.text.phrases import capital, given, number
from bot.text.preroll.roll_text import has_damage, hits, is_natural, quoted_note, verb
from bot.text.registry import ChatEntry, chat, chat_of, lines, lines_of

_MOST_HEALTH_BARS = 12  # with more, health is left to the status board


def standing_target(target: int, view: FightView) -> str:
    return "attacks everyone" if target == EVERYONE else f"always attacks {name(view, target)}"


def result(attack: AttackReport, view: FightView) -> str:
    if attack.doomed:
        return "will not happen"
    own = [each for each in attack.outcomes if each.who == attack.taken_by]
    rest = f", and they {outcome_text.clauses(own, view, plain=True)}" if own else ""
    damage = outcome_text.damage_sum(attack.terms, view) if attack.terms and not attack.damage else attack.damage
    amount = f" for {damage}" if has_damage(attack) and damage is not None else ""
    return f"{verb(attack)}{amount}{quoted_note(attack.reading.note)}{rest}"


def _target(attack: AttackReport, view: FightView) -> str:
    reading = attack.reading
    roll = f"{'natural ' if is_natural(attack) else ''}{number(attack.final)}{outcome_text.both_dice(attack.pair)}"
    roll += f" against {reading.against.total}" if reading.against else ""
    return name(view, attack.taken_by) + ("" if reading.unrolled else f" ({roll})")


def grouped(attacks: Sequence[AttackReport], view: FightView, *, ping: bool = False) -> list[Line]:
    """Return one line per distinct outcome, hits first."""
    by_result, first = defaultdict[str, list[AttackReport]](list), attacks[0]
    for attack in sorted(attacks, key=lambda attack: not hits(attack)):
        by_result[result(attack, view)].append(attack)
    numbers = f"attacks {first.number} to {attacks[-1].number}" if len(attacks) > 1 else f"attack {first.number}"
    whose = ", each rolling in defence" if first.reading.defence else ""
    detail = f"· {numbers}{whose}{given(any(attack.given for attack in attacks))}"
    found = [Line(f"{name(view, first.attacker)} attacks everyone", detail, "🌪️", attack=first.number)]
    for outcome, group in by_result.items():
        hit = hits(group[0]) and not group[0].doomed
        pinged = players_of(view, *(each.taken_by for each in group)) if hit and ping else ()
        targets, icon = ", ".join(_target(each, view) for each in group), "🩸" if hit else "💨"
        found.append(Line(f"{capital(outcome)}:", targets, icon, pinged, react=hit, attack=first.number))
    if on_others := [each for attack in attacks for each in attack.outcomes if each.who != attack.taken_by]:
        ahead = first.result is AttackResult.INCOMING
        others = outcome_text.describe_outcomes(on_others, view, ahead=ahead)
        found.append(Line(detail=f"{others}.", attack=first.number))
    return found


def listing(attacks: Iterable[AttackReport], view: FightView) -> list[Line]:
    found = []
    for on_everyone, run in groupby(attacks, lambda attack: attack.sweeps and attack.attacker):
        found += (grouped if on_everyone else lines_of)(list(run), view)
    return found


def _hurt(attacks: Sequence[AttackReport], health_views: Sequence[HealthView]) -> list[HealthView]:
    damaged = {attack.taken_by for attack in attacks if attack.damage and hits(attack)}
    return [each for each in health_views if each.who in damaged]


def health(attacks: Sequence[AttackReport], health_views: Sequence[HealthView], view: FightView) -> list[Line]:
    hurt = _hurt(attacks, health_views)
    return [Line(detail=health_list(view, hurt))] if 0 < len(hurt) <= _MOST_HEALTH_BARS else []


@lines.register
def _(event: AttackedMany, view: FightView) -> list[Line]:
    """Describe extra attacks. Their lines carry no attack number, as a card's briefing lists only the round's own."""
    if not event.attacks:
        return []
    found = [replace(line, attack=None) for line in grouped(event.attacks, view, ping=True)]
    return [*found, *health(event.attacks, event.health_views, view)]


@chat.register
def _(event: AttackedMany, view: FightView) -> list[ChatEntry]:
    return [*chat_of(event.attacks, view), *victims_chat(view, _hurt(event.attacks, event.health_views))]


@lines.register
def _(event: AttacksChanged, view: FightView) -> list[Line]:
    return listing(event.attacks, view)


@chat.register
def _(event: AttacksChanged, view: FightView) -> list[ChatEntry]:
    return chat_of(event.attacks, view)
