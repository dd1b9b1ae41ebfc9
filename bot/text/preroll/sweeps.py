"""Attacks at everyone, told in a few lines rather than one for each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby

from msgspec.structs import replace

from bot.rules.core.facts import Gauge
from bot.rules.core.state import Result
from bot.rules.preroll.events import AttackReport, AttacksChanged, Swept
from bot.rules.preroll.state import EVERYONE
from bot.rules.sight import Sight
from bot.text import outcomes
from bot.text.combatants import gauge, name, players_of
from bot.text.facts import ChatEntry, Topic, chat, lines, lines_of
from bot.text.lines import Line
from bot.text.phrases import capital, dotted, given, number
from bot.text.preroll.sums import has_damage, hits, is_natural, noted, verb

_MOST_GAUGES = 12  # beyond that, the board has them


def hunted(target: int, sight: Sight) -> str:
    return "attacks everyone" if target == EVERYONE else f"hunts {name(sight, target)}"


def _fate(attack: AttackReport, sight: Sight) -> str:
    if attack.doomed:
        return "will not land"
    own = [each for each in attack.upshots if each.who == attack.taken_by]
    rest = f", and they {outcomes.clauses(own, sight, plain=True)}" if own else ""
    damage = outcomes.damage_sum(attack.terms, sight) if attack.terms and not attack.damage else attack.damage
    return f"{verb(attack)}{f' for {damage}' if has_damage(attack) else ''}{noted(attack.reading.note)}{rest}"


def _victim(attack: AttackReport, sight: Sight) -> str:
    reading = attack.reading
    roll = f"{'natural ' if is_natural(attack) else ''}{number(attack.final)}"
    roll += f" against {reading.against.total}" if reading.against else ""
    return name(sight, attack.taken_by) + ("" if reading.unrolled else f" ({roll})")


def together(attacks: Sequence[AttackReport], sight: Sight, *, ping: bool = False) -> list[Line]:
    """A line for each outcome, the hits first."""
    alike, first = defaultdict[str, list[AttackReport]](list), attacks[0]
    for attack in sorted(attacks, key=lambda attack: not hits(attack)):
        alike[_fate(attack, sight)].append(attack)
    numbers = f"attacks {first.number} to {attacks[-1].number}" if len(attacks) > 1 else f"attack {first.number}"
    whose = ", each rolling in defence" if first.reading.defence else ""
    detail = f"· {numbers}{whose}{given(any(attack.given for attack in attacks))}"
    said = [Line(f"{name(sight, first.attacker)} strikes at them all", detail, "🌪️", attack=first.number)]
    for fate, group in alike.items():
        hit = hits(group[0]) and not group[0].doomed
        told = players_of(sight, *(each.taken_by for each in group)) if hit and ping else ()
        victims, icon = ", ".join(_victim(each, sight) for each in group), "🩸" if hit else "💨"
        said.append(Line(f"{capital(fate)}:", victims, icon, told, react=hit, attack=first.number))
    if back := [each for attack in attacks for each in attack.upshots if each.who != attack.taken_by]:
        ahead = first.result is Result.INCOMING
        said.append(Line(detail=f"{outcomes.told(back, sight, ahead=ahead)}.", attack=first.number))
    return said


def listing(attacks: Iterable[AttackReport], sight: Sight) -> list[Line]:
    said = []
    for sweeper, run in groupby(attacks, lambda attack: attack.sweeps and attack.attacker):
        said += (together if sweeper else lines_of)(list(run), sight)
    return said


def _hurt(attacks: Sequence[AttackReport], gauges: Sequence[Gauge]) -> list[Gauge]:
    struck = {attack.taken_by for attack in attacks if attack.damage and hits(attack)}
    return [each for each in gauges if each.who in struck]


def health(attacks: Sequence[AttackReport], gauges: Sequence[Gauge], sight: Sight) -> list[Line]:
    hurt = _hurt(attacks, gauges)
    shown = dotted(*(f"{name(sight, each.who)}: {gauge(each)}" for each in hurt))
    return [Line(detail=shown)] if 0 < len(hurt) <= _MOST_GAUGES else []


@lines.register
def _(event: Swept, sight: Sight) -> list[Line]:
    """They are no part of the round's own attacks, which a card's briefing tells."""
    if not event.attacks:
        return []
    said = [replace(line, attack=None) for line in together(event.attacks, sight, ping=True)]
    return [*said, *health(event.attacks, event.gauges, sight)]


@chat.register
def _(event: Swept, sight: Sight) -> list[ChatEntry]:
    hurt = _hurt(event.attacks, event.gauges)
    healths = (ChatEntry(f"{name(sight, each.who)} {gauge(each)}", topic=Topic.HEALTH) for each in hurt)
    return [*(entry for attack in event.attacks for entry in chat(attack, sight)), *healths]


@lines.register
def _(event: AttacksChanged, sight: Sight) -> list[Line]:
    return listing(event.attacks, sight)


@chat.register
def _(event: AttacksChanged, sight: Sight) -> list[ChatEntry]:
    return [entry for attack in event.attacks for entry in chat(attack, sight)]
