"""Damage, healing and effects that are nobody's action, and checks, in words."""

from collections import defaultdict

from bot.rules.outcomes.facts import Did, Upshot
from bot.rules.scenes.events import Befell, Checked, CheckRoll, DefenceUnread, Fate, OnlyLabel
from bot.rules.sight import Sight
from bot.text import effects, outcomes
from bot.text.combatants import gauge, name, names, players_of
from bot.text.facts import ChatEntry, Topic, aside, chat, lines, silent, summary, summed_up_by_head
from bot.text.lines import Line
from bot.text.phrases import dotted, number

_ICONS = {Fate.DAMAGE: "💥", Fate.HEALING: "💚", Fate.EFFECT_ON: "🌀", Fate.EFFECT_OFF: "🌀"}
_ALL = 60  # names in one line

summed_up_by_head(Checked)
silent(OnlyLabel, DefenceUnread)


@aside.register
def _(event: OnlyLabel, sight: Sight) -> list[Line]:
    detail = "and changes no number. For more, add it again with “does”, such as does:no action, 1 round."
    return [Line(f"{event.name} is only a label,", detail, "ℹ️")] if event.name else []


@aside.register
def _(event: DefenceUnread, sight: Sight) -> list[Line]:
    detail = "since these rules have no defence roll. To lessen hits, write takes -1; to help a guard, +2 on rolls."
    return [Line(f"{event.name} changes no attack or guard by “on defence”,", detail, "ℹ️")] if event.name else []


def happenings(event: Befell, sight: Sight, *, brief: bool = False) -> list[tuple[str, list[int]]]:
    """A sentence for those who fare alike, and who they are."""
    own, alike = defaultdict[int, list[Upshot]](list), defaultdict[str, list[int]](list)
    for upshot in event.upshots:
        own[upshot.who].append(upshot)
    for who, upshots in own.items():
        alike[outcomes.clauses(upshots, sight, brief=brief)].append(who)
    said = []
    for does, group in alike.items():
        several = f"each {outcomes.clauses(own[group[0]], sight, plain=True, brief=brief)}"
        said.append((f"{names(sight, group, _ALL)} {does if len(group) == 1 else several}.", group))
    return said


def _source(event: Befell) -> str:
    rolled = f"Rolled {event.total} on {effects.dice(event.dice)}" if event.dice else ""
    return dotted(rolled, f"Damage type: {event.type}" if event.type else "")


@summary.register
def _(event: Befell, sight: Sight) -> str:
    return " ".join(text for text, _ in happenings(event, sight, brief=True)[:2])


@lines.register
def _(event: Befell, sight: Sight) -> list[Line]:
    """Those who are hurt are pinged, since it may come outside any turn."""
    hurt = {upshot.who for upshot in event.upshots if upshot.did is Did.HARM and upshot.amount != 0}
    said = [
        Line(text, "" if place else _source(event), _ICONS[event.fate], players_of(sight, *(hurt & set(group))))
        for place, (text, group) in enumerate(happenings(event, sight))
    ]
    health = dotted(*(f"{name(sight, each.who)}: {gauge(each)}" for each in event.gauges))
    return [*said, Line(detail=health)] if health else said


@chat.register
def _(event: Befell, sight: Sight) -> list[ChatEntry]:
    health = (ChatEntry(f"{name(sight, each.who)} {gauge(each)}", topic=Topic.HEALTH) for each in event.gauges)
    return [*(ChatEntry(text.removesuffix(".")) for text, _ in happenings(event, sight)), *health]


def _rolled(roll: CheckRoll) -> str:
    return outcomes.worked_out(roll.own) if roll.own else number(roll.total)


def tally(event: Checked) -> str:
    passed = sum(roll.total >= (event.dc or 0) for roll in event.rolls)
    return f"{passed} of {len(event.rolls)} {'passes' if passed == 1 else 'pass'}."


@lines.register
def _(event: Checked, sight: Sight) -> list[Line]:
    dc = event.dc
    stat = next((roll.stat for roll in event.rolls if roll.stat), None)
    terms = dotted(f"adds {stat}" if stat else "", "" if dc is None else f"{dc} or more passes")
    said = [Line(f"Check: {event.what}", terms and f"· {terms}", "🎲")]
    for roll in event.rolls:
        verdict, icon = ("", "") if dc is None else (": passes", "✅") if roll.total >= dc else (": fails", "❌")
        said.append(Line(name(sight, roll.who), _rolled(roll) + verdict, icon))
    if without := [roll.who for roll in event.rolls if roll.stat == ""]:
        said.append(Line(detail=f"Nothing was added from stats for {names(sight, without, 6)}: none matches."))
    return said if dc is None else [*said, Line(tally(event))]
