"""Importing a roster, from the command or from its form."""

import asyncio

import discord

from bot import rosters
from bot.rules.enlist import Enlist
from bot.rules.errors import Refusal
from bot.rules.health import traits
from bot.rules.model import Combatant
from bot.rules.recruit import Recruit
from bot.rules.wording import Line, clean, counted, listed
from bot.service.steps import Step
from bot.ui.desk import Visit
from bot.ui.markup import render
from bot.ui.posts import Verb, address, form, posts_of
from bot.ui.reply import SEND_ERRORS

_EXAMPLE = "Players:\n- Ana\n- Bo (6 hp)\nEnemies:\n- 3x Rat, 1 hp"


async def import_roster(visit: Visit, file: discord.Attachment | None, text: str | None) -> None:
    before = await visit.current_as_gm("import a roster")
    if before.fight.ended:
        raise Refusal("This encounter is over. Start another with /encounter start.")
    if file is not None and text is not None:
        raise Refusal("Give a file or a text, not both.")
    if file is not None:
        roster = await asyncio.to_thread(rosters.read_file, file.filename, await _download(file))
    elif text is not None:
        roster = await asyncio.to_thread(rosters.read_text, text)
    else:
        where = address(Verb.IMPORT, before.encounter.id)
        return await visit.reply.ask(form("Import a roster", "Paste a table or a list", _EXAMPLE, where, long=True))
    for name, doubt in roster.doubts.items():
        if name in before.rules.sheet_fields:
            raise Refusal(f"{doubt} Nothing was added.")
    step = await visit.desk.fights.play(visit.caller, Enlist(roster.recruits, lenient=True))
    await visit.announce(step, posts_of(render(_understood(step, roster), gm=True)))
    return None


async def _download(file: discord.Attachment) -> bytes:
    if file.size > rosters.MAX_BYTES:
        raise Refusal("A roster file holds up to 1 MB. Save just the roster's sheet as CSV, and import that.")
    try:
        return await file.read()
    except SEND_ERRORS:
        raise Refusal("Discord would not give me that file, so nothing changed. Please try again.") from None


def _understood(step: Step, roster: rosters.Roster) -> list[Line]:
    total = sum(recruit.count or 1 for recruit in roster.recruits)
    added = iter(list(step.fight.roster.values())[-total:])
    lines = [Line(f"Imported {counted(total, 'combatant')}.", "One /undo takes them all back.", "📥")]
    lines += [_row(step, r, [next(added) for _ in range(r.count or 1)]) for r in roster.recruits]
    foreign = dict.fromkeys(name for r in roster.recruits for name in r.sheet if name not in step.rules.sheet_fields)
    if roster.ignored:
        lines.append(Line("Ignored columns:", listed(map(clean, roster.ignored), 30)))
    if foreign:
        lines.append(Line(f"Ignored under the {step.rules.title} rules:", listed(foreign)))
    return lines + [Line(detail=clean(remark)) for remark in roster.notes]


def _row(step: Step, recruit: Recruit, group: list[Combatant]) -> Line:
    first = group[0]
    typed = {name: value for name, value in recruit.sheet.items() if name in step.rules.sheet_fields}
    sheet = [f"{name} {clean(value)}" for name, value in (typed | step.rules.read_sheet(first)).items()]
    attacks = [counted(first.attacks, "attack")] * (first.attacks != 1)
    facts = [
        first.side,
        f"{first.max_health} health",
        *attacks,
        *traits(step.fight, first),
        *sheet,
        *["hidden"] * first.hidden,
    ]
    names = first.name if len(group) == 1 else f"{first} to {group[-1]}"
    return Line(f"{names}:", " · ".join(facts), member=first.owner)
