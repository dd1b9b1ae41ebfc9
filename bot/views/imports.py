"""What an import understood, for the GM who made it."""

from bot.rosters import Roster
from bot.rules.catalog import RULE_SETS
from bot.rules.core.events import Added, Arrival
from bot.rules.core.recruit import Recruit
from bot.rules.parsing.names import clean
from bot.service.steps import SeenStep
from bot.text.catalog import VOCABULARIES
from bot.text.combatants import name, traits
from bot.text.lines import Line
from bot.text.phrases import counted, dotted, listed
from bot.views.markup import render
from bot.views.posts import Post, posts_of


def understood(step: SeenStep, roster: Roster) -> list[Post]:
    [groups] = (event.groups for event in step.events if isinstance(event, Added))
    rules, total = step.sight.rules, sum(len(group.who) for group in groups)
    lines = [Line(f"Imported {counted(total, 'combatant')}.", "One /undo takes them all back.", "📥")]
    lines += [_row(step, recruit, group) for recruit, group in zip(roster.recruits, groups, strict=True)]
    fields = dict.fromkeys(field for recruit in roster.recruits for field in recruit.sheet)
    if roster.ignored:
        lines.append(Line("Ignored columns:", listed(map(clean, roster.ignored), 30)))
    if foreign := [field for field in fields if field not in RULE_SETS[rules].sheet]:
        lines.append(Line(f"Ignored under the {VOCABULARIES[rules].title} rules:", listed(foreign)))
    return posts_of(render(lines + [Line(detail=clean(remark)) for remark in roster.notes]))


def _row(step: SeenStep, recruit: Recruit, group: Arrival) -> Line:
    sight, first = step.sight, step.sight[group.who[0]]
    typed = {field: value for field, value in recruit.sheet.items() if field in RULE_SETS[sight.rules].sheet}
    sheet = [f"{field} {clean(value)}" for field, value in (typed | sight.sheet(first.id)).items()]
    attacks = "" if recruit.attacks in (None, 1) else counted(recruit.attacks or 0, "attack")
    hidden = "hidden" if first.hidden else ""
    facts = dotted(first.side, f"{group.gauge.max_health} health", attacks, *traits(first), *sheet, hidden)
    who = first.name if len(group.who) == 1 else f"{first.name} to {name(sight, group.who[-1])}"
    return Line(f"{who}:", facts, member=first.owner)
