"""Wording for a sheet that has been written, and for its warnings."""

from bot.rules.preroll import events
from bot.rules.preroll.state import Sheet
from bot.rules.view import FightView
from bot.text import effects
from bot.text.combatants import name
from bot.text.lines import Line
from bot.text.phrases import listed, modifier, quoted
from bot.text.registry import aside, lines
from bot.text.sheet_fields import abilities_inline


def _stats(sheet: Sheet) -> str:
    return ", ".join(
        f"{s.name} {modifier(s.adds) if s.adds else effects.as_die(s.die) if s.die else s.value}" for s in sheet.stats
    )


@lines.register
def _(event: events.SheetWritten, view: FightView) -> list[Line]:
    if (sheet := event.sheet) is None:
        return []
    inflicts = ""
    if sheet.inflicts:
        inflicts = effects.named(sheet.inflicts) if effects.describe(sheet.inflicts) else sheet.inflicts.name
    values = {
        "bonus": modifier(sheet.bonus) if sheet.bonus else "",
        "damage": effects.dice(sheet.damage or ""),
        "stats": _stats(sheet),
        "role": ", ".join(event.roles or ()),
        "inflicts": inflicts,
        "abilities": abilities_inline(sheet.abilities, view.book) if "abilities" in event.fields else "",
    }
    return [Line(f"{name(view, event.who)}:", " · ".join(f"{f}: {values[f] or 'none'}" for f in event.fields), "✏️")]


@aside.register
def _(event: events.StatUnread, view: FightView) -> list[Line]:
    if event.name is None:
        return []
    detail = f"is not added to any action's roll. Did you mean {event.meant}?"
    return [Line(f"{name(view, event.who)}: {quoted(event.name)}", detail, "⚠️")]


@aside.register
def _(event: events.DamageUnread, view: FightView) -> list[Line]:
    if event.who is None:
        return []
    detail = "counts only on a row that says “damage”, such as “deal damage”, and this rulebook has none."
    return [Line(f"{name(view, event.who)}'s damage", detail, "⚠️")]


@aside.register
def _(event: events.RollsNoAttack, view: FightView) -> list[Line]:
    if event.who is None:
        return []
    who, found = name(view, event.who), []
    if unused := [part for part, present in (("bonus", event.bonus), ("attack stat", event.stat)) if present]:
        detail = (
            "will do nothing for its attacks: its target rolls on Defence instead. To have it roll, give it a role, "
            "and the rulebook a table like “Enemy attack (only Boss):”."
        )
        found.append(Line(f"{who}'s {listed(unused)}", detail, "⚠️"))
    if event.damage:
        detail = "counts for its attacks only on a Defence row that says “take damage”, and this rulebook has none."
        found.append(Line(f"{who}'s damage", detail, "⚠️"))
    return found
