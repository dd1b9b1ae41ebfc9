"""An import as its GM sees it: the form, a draft, a refusal, and what was added."""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum

import discord

from bot.rosters import Guess, Roster
from bot.rules.catalog import RULE_SETS
from bot.rules.core.errors import Refusal
from bot.rules.core.events import Added, Arrival, Edited
from bot.rules.core.recruit import Recruit
from bot.rules.parsing.names import clean
from bot.rules.sight import Sight
from bot.service.steps import SeenStep
from bot.text.catalog import VOCABULARIES
from bot.text.combatants import name, traits
from bot.text.lines import Line
from bot.text.phrases import counted, dotted, listed
from bot.text.refusals import explain
from bot.views.markup import render
from bot.views.posts import Button, Post, Row, Style, Verb, address, form, posts_of

_EXAMPLE = "Players:\n- Ana\n- Bo (6 hp)\nEnemies:\n- 3x Rat, 1 hp"
_NOTHING_ADDED = "Nothing was added."
_MOST_NOTES = 10
_MOST_QUOTED = 100  # for one reason


class Action(StrEnum):
    """The first detail of an import's button. Old messages carry these, so none is ever renamed."""

    ADD = "add"
    SWAP_DRAFT = "turn"
    EDIT = "edit"
    SWAP_ADDED = "swap"


def roster_form(encounter: int, text: str | None = None) -> discord.ui.Modal:
    """The text of a draft is empty if it would not fit."""
    label = "Too long to edit here: paste a shorter one" if text == "" else "Paste a table or a list"
    return form("Import a roster", label, _EXAMPLE, address(Verb.IMPORT, encounter), long=True, filled=text or None)


def guesses_in(roster: Roster, step: SeenStep) -> list[Guess]:
    """Those that matter under this fight's rules."""
    return [guess for guess in roster.guesses if guess.field in (None, *RULE_SETS[step.sight.rules].sheet)]


def draft(step: SeenStep, roster: Roster, token: int, *, swapped: bool) -> list[Post]:
    """What Add would do, and each guess behind it."""
    total, encounter = sum(len(group.who) for group in _groups(step)), step.sight.encounter
    lines = [Line(f"Check these {counted(total, 'combatant')}." if total > 1 else "Check this.", icon="📝")]
    lines += [Line(detail="I had to guess, so nothing has been added or posted yet."), *_rows(step, roster)]
    reasons = defaultdict(list)
    for guess in guesses_in(roster, step):
        reasons[guess.why].append(clean(guess.text) + (f" (line {guess.line})" if guess.line else ""))
    lines += [Line(f"{why}:", listed(quoted, _MOST_QUOTED), "❓") for why, quoted in reasons.items()]
    buttons = [
        Button("Add", address(Verb.IMPORT, encounter, Action.ADD, token, int(swapped)), Style.success),
        Button("Swap sides", address(Verb.IMPORT, encounter, Action.SWAP_DRAFT, token, int(not swapped))),
        _edit(encounter, token),
    ]
    return posts_of(render(lines + _mentions(step, roster)), [buttons])


def understood(step: SeenStep, roster: Roster) -> list[Post]:
    groups = _groups(step)
    total = sum(len(group.who) for group in groups)
    lines = [Line(f"Imported {counted(total, 'combatant')}.", "One /undo takes them all back.", "📥")]
    new = [who for group in groups if not group.merged for who in group.who]
    return posts_of(render(lines + _rows(step, roster) + _mentions(step, roster)), _swap(step.sight, new))


def swapped(step: SeenStep) -> list[Post]:
    moved = [change.who for event in step.events if isinstance(event, Edited) for change in event.changes]
    sides = defaultdict(list)
    for who in moved:
        sides[step.sight[who].side].append(step.sight[who].name)
    lines = [Line(f"Now among the {side}:", listed(names, 30), "🔁") for side, names in sides.items()]
    return posts_of(render(lines), _swap(step.sight, moved))


def faults(refusals: Sequence[Refusal]) -> list[str]:
    return [explain(refusal).removesuffix(f" {_NOTHING_ADDED}") for refusal in refusals]


def refused(faults: Sequence[str], encounter: int, token: int | None) -> list[Post]:
    lines = [Line(_NOTHING_ADDED, icon="⚠️"), *(Line(detail=clean(fault)) for fault in faults)]
    return posts_of(render(lines), [] if token is None else [[_edit(encounter, token)]])


def checksum(sight: Sight, first: int, last: int) -> int:
    """Of those who have these ids."""
    names = (str(each.name) for each in sight.roster() if first <= each.id <= last)
    return zlib.crc32("\n".join(names).encode())


def _edit(encounter: int, token: int) -> Button:
    return Button("Edit", address(Verb.IMPORT, encounter, Action.EDIT, token))


def _swap(sight: Sight, ids: list[int]) -> list[Row]:
    if all(sight[who].owner is not None for who in ids):
        return []
    span = min(ids), max(ids)
    where = address(Verb.IMPORT, sight.encounter, Action.SWAP_ADDED, *span, checksum(sight, *span))
    return [[Button("Swap sides", where)]]


def _groups(step: SeenStep) -> Sequence[Arrival]:
    [groups] = (event.groups for event in step.events if isinstance(event, Added))
    return groups


def _rows(step: SeenStep, roster: Roster) -> list[Line]:
    return [_row(step, recruit, group) for recruit, group in zip(roster.recruits, _groups(step), strict=True)]


def _mentions(step: SeenStep, roster: Roster) -> list[Line]:
    """What was passed over without a guess."""
    rules, lines = step.sight.rules, []
    fields = [field for recruit in roster.recruits for field in recruit.sheet]
    fields += [guess.field for guess in roster.guesses if guess.field]
    if roster.ignored:
        lines.append(Line("Ignored columns:", listed(map(clean, roster.ignored), 30)))
    if foreign := [field for field in dict.fromkeys(fields) if field not in RULE_SETS[rules].sheet]:
        lines.append(Line(f"Ignored under the {VOCABULARIES[rules].title} rules:", listed(foreign)))
    lines += [Line(detail=clean(remark)) for remark in roster.notes[:_MOST_NOTES]]
    if len(roster.notes) > _MOST_NOTES:
        lines.append(Line(detail=f"And {counted(len(roster.notes) - _MOST_NOTES, 'more note')}."))
    return lines


def _row(step: SeenStep, recruit: Recruit, group: Arrival) -> Line:
    sight, first = step.sight, step.sight[group.who[0]]
    typed = {field: value for field, value in recruit.sheet.items() if field in RULE_SETS[sight.rules].sheet}
    sheet = [f"{field} {clean(value)}" for field, value in (typed | sight.sheet(first.id)).items()]
    attacks = "" if recruit.attacks in (None, 1) else counted(recruit.attacks or 0, "attack")
    hidden = "hidden" if first.hidden else ""
    facts = dotted(first.side, f"{group.gauge.max_health} health", attacks, *traits(first), *sheet, hidden)
    who = first.name if len(group.who) == 1 else f"{first.name} to {name(sight, group.who[-1])}"
    return Line(f"{who}:", facts, member=first.owner)
