"""An attack at everyone, told in a few lines."""

from bot.rules.d20.events import Attacked, Swept
from bot.rules.view import FightView
from bot.text.combatants import gauge, name, players_of
from bot.text.d20 import roll_text
from bot.text.lines import Line
from bot.text.phrases import dotted, given, number
from bot.text.registry import ChatEntry, Topic, chat, lines, summary

_MOST_GAUGES = 12  # beyond that, only the board shows health
_HITS_A_LINE = 12


def _head(event: Swept, view: FightView) -> str:
    return f"{name(view, event.attacker)} strikes at them all"


def _victim(attack: Attacked, view: FightView) -> str:
    roll = "natural 20" if attack.critical else "natural 1" if attack.fumble else number(attack.roll.total)
    dealt = f" for {attack.damage}" if attack.hit and attack.damage is not None else ""
    why = roll_text.lessening(attack.damage_roll.wound) if attack.damage_roll else ""
    detail = f"rolled {roll}; {why.removeprefix(', ')}" if why else roll
    return f"{name(view, attack.target)}{dealt} ({detail})"


def _shared(attacks: tuple[Attacked, ...]) -> str:
    """Describe the attacks' numbers, and their modifiers if all have the same."""
    first, added = attacks[0], {attack.roll.terms for attack in attacks}
    numbers = f"attacks {first.number} to {attacks[-1].number}" if attacks[1:] else f"attack {first.number}"
    terms = f", each d20{roll_text.added(first.roll.terms)}" if len(added) == 1 and first.roll.terms else ""
    return f"· {numbers}{terms}{given(first.given)}"


@summary.register
def _(event: Swept, view: FightView) -> str:
    return f"{_head(event, view)}."


@lines.register
def _(event: Swept, view: FightView) -> list[Line]:
    if not event.attacks:
        return []
    said, hits = [Line(_head(event, view), _shared(event.attacks), "🌪️")], [a for a in event.attacks if a.hit]
    for at in range(0, len(hits), _HITS_A_LINE):
        some = hits[at : at + _HITS_A_LINE]
        victims, told = ", ".join(_victim(a, view) for a in some), players_of(view, *(a.target for a in some))
        said.append(Line("Hits:", victims, "🩸", told))
    if missed := ", ".join(_victim(attack, view) for attack in event.attacks if not attack.hit):
        said.append(Line("Misses:", missed, "💨"))
    if 0 < len(event.health_views) <= _MOST_GAUGES:
        said.append(Line(detail=dotted(*(f"{name(view, each.who)}: {gauge(each)}" for each in event.health_views))))
    if event.answerable:
        said.append(Line(icon="🛡️", hint="Press React to answer a hit.", react=True))
    return said


@chat.register
def _(event: Swept, view: FightView) -> list[ChatEntry]:
    health = (ChatEntry(f"{name(view, each.who)} {gauge(each)}", topic=Topic.HEALTH) for each in event.health_views)
    return [*(entry for attack in event.attacks for entry in chat(attack, view)), *health]
