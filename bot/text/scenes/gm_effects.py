"""Describes checks, and damage, healing and effects from the GM or a cue."""

from collections import defaultdict

from bot.rules.outcomes.events import Outcome, OutcomeKind
from bot.rules.scenes.events import (
    DefenceUnread,
    GmEffectApplied,
    GmEffectKind,
    GroupChecked,
    OnlyLabel,
    RolledInSecret,
)
from bot.rules.view import FightView
from bot.text import effects, outcome_text
from bot.text.combatants import health_chat, health_list, name, names, players_of
from bot.text.lines import Line
from bot.text.phrases import dotted, number
from bot.text.registry import ChatEntry, aside, chat, lines, silent, summarize_by_head, summary

_ICONS = {GmEffectKind.DAMAGE: "💥", GmEffectKind.HEALING: "💚"}
_MAX_NAMES = 60  # names in one line

summarize_by_head(GroupChecked)
silent(OnlyLabel, DefenceUnread)


@aside.register
def _(event: OnlyLabel, view: FightView) -> list[Line]:
    detail = "and changes no numbers. To give it rules, add it again with “does”, such as does:no action, 1 round."
    return [Line(f"{event.name} is only a label,", detail, "ℹ️")] if event.name else []


@aside.register
def _(event: DefenceUnread, view: FightView) -> list[Line]:
    detail = "since these rules have no defence roll. To reduce damage, write takes -1; to help a guard, +2 on rolls."
    return [Line(f"{event.name} gets nothing from “on defence”,", detail, "ℹ️")] if event.name else []


def grouped_outcomes(event: GmEffectApplied, view: FightView, *, brief: bool = False) -> list[tuple[str, list[int]]]:
    """Group the combatants who have the same outcomes, and return a sentence and the ids for each group."""
    own, alike = defaultdict[int, list[Outcome]](list), defaultdict[str, list[int]](list)
    for outcome in event.outcomes:
        own[outcome.who].append(outcome)
    for who, outcomes in own.items():
        alike[outcome_text.clauses(outcomes, view, brief=brief)].append(who)
    result = []
    for does, group in alike.items():
        several = f"each {outcome_text.clauses(own[group[0]], view, plain=True, brief=brief)}"
        result.append((f"{names(view, group, _MAX_NAMES)} {does if len(group) == 1 else several}.", group))
    return result


def _source(event: GmEffectApplied) -> str:
    rolled = f"Rolled {event.total} on {effects.dice(event.dice)}" if event.dice else ""
    return dotted(rolled, f"Damage type: {event.type}" if event.type else "")


@summary.register
def _(event: GmEffectApplied, view: FightView) -> str:
    return " ".join(text for text, _ in grouped_outcomes(event, view, brief=True)[:2])


@lines.register
def _(event: GmEffectApplied, view: FightView) -> list[Line]:
    """Ping those who are hurt, since this can happen outside their turn."""
    hurt = {outcome.who for outcome in event.outcomes if outcome.kind is OutcomeKind.HARM and outcome.amount != 0}
    icon = _ICONS.get(event.kind, "🌀")
    result = [
        Line(text, "" if place else _source(event), icon, players_of(view, *(hurt & set(group))))
        for place, (text, group) in enumerate(grouped_outcomes(event, view))
    ]
    health = health_list(view, event.health_views)
    return [*result, Line(detail=health)] if health else result


@chat.register
def _(event: GmEffectApplied, view: FightView) -> list[ChatEntry]:
    health = health_chat(view, event.health_views)
    return [*(ChatEntry(text.removesuffix(".")) for text, _ in grouped_outcomes(event, view)), *health]


def pass_count(event: GroupChecked) -> str:
    passed = sum(roll.total >= (event.dc or 0) for roll in event.rolls)
    return f"{passed} of {len(event.rolls)} {'passes' if passed == 1 else 'pass'}."


@lines.register
def _(event: GroupChecked, view: FightView) -> list[Line]:
    dc = event.dc
    stat = next((roll.stat for roll in event.rolls if roll.stat), None)
    terms = dotted(f"adds {stat}" if stat else "", "" if dc is None else f"{dc} or more passes")
    result = [Line(f"Check: {event.what}", terms and f"· {terms}", "🎲")]
    for roll in event.rolls:
        verdict, icon = ("", "") if dc is None else (": passes", "✅") if roll.total >= dc else (": fails", "❌")
        rolled = outcome_text.roll_sum(roll.own) if roll.own else number(roll.total)
        result.append(Line(name(view, roll.who), rolled + verdict, icon))
    if without := [roll.who for roll in event.rolls if roll.stat == ""]:
        result.append(Line(detail=f"Nothing was added from stats for {names(view, without, 6)}: none matches."))
    return result if dc is None else [*result, Line(pass_count(event))]


@summary.register
def _(event: RolledInSecret, view: FightView) -> str:
    return "" if event.result is None else f"In secret: {summary(event.result, view)}"


@lines.register
def _(event: RolledInSecret, view: FightView) -> list[Line]:
    return [] if event.result is None else lines(event.result, view)
