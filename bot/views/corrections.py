"""The GM's private Correct panel: the list of this round's attacks and actions, one of them, and its forms."""

from functools import partial

import discord

from bot.rules.core.corrections import Correctable
from bot.rules.core.state import AttackResult
from bot.rules.view import FightView
from bot.text.combatants import name, names
from bot.text.lines import Line
from bot.text.phrases import dotted
from bot.views import ids, panels
from bot.views.ids import CorrectionStep
from bot.views.markup import plain
from bot.views.posts import Button, Field, Option, Post, Select, Style, form_of, paged, pager, post_of

_MENU_BYTES = 6_000
_MOST_NAMED = 3
_NOT_IN_THESE_RULES = Line(
    "These rules cannot correct an earlier action.",
    hint="Undo, under More, takes back the last change. /combatant edit sets anyone's health.",
)
_NOTHING_YET = Line("There is nothing to correct yet.", "This round's attacks and actions will be listed here.")


def listing(view: FightView, page: int = 0, notice: str = "") -> Post:
    warning = [Line(hint=notice, icon="⚠️")] if notice else []
    if not (entries := view.corrections()):
        return post_of([*warning, _NOT_IN_THESE_RULES if entries is None else _NOTHING_YET])
    options = [Option(plain(_title(view, each)), each.key, plain(_outcome(each))) for each in entries]
    pages = paged(options, _MENU_BYTES)
    page = min(page, len(pages) - 1)
    menu = Select("Pick an attack or action…", ids.CorrectionMenu(view.encounter), pages[page])
    question = Line(f"What needs correcting in round {view.round}?", "What came after it is kept.", "✏️")
    return post_of(
        [*warning, question], [[menu], pager(page, len(pages), partial(ids.ListCorrections, view.encounter))]
    )


def choices(view: FightView, entry: Correctable, page: int = 0) -> Post:
    """Return the ways to correct one attack or action. `page` is that of its menu of targets."""
    control = partial(ids.Correction, view.encounter, entry.key)
    several = entry.most_targets > 1
    others = [each for side in entry.sides for each in view.roster(side) if several or each.id not in entry.targets]
    others = [each for each in others if each.id != entry.by or each.side is entry.sides[0]]
    options, page, pages = panels.page_of(others, page)
    title = f"Change targets (up to {entry.most_targets})…" if several else "Change target…"
    menu = [Select(title, control(CorrectionStep.TARGET), options, entry.most_targets)] if options else []
    buttons = [
        *([Button("Change roll", control(CorrectionStep.ROLL))] if entry.die is not None else []),
        *([Button("Set damage", control(CorrectionStep.DAMAGE))] if entry.damage is not None else []),
        *([Button("Usual damage", control(CorrectionStep.RESET_DAMAGE))] if entry.fixed else []),
        Button(
            f"Cancel this {'action' if entry.number is None else 'attack'}",
            control(CorrectionStep.CANCEL),
            Style.danger,
        ),
        Button("Back", ids.ListCorrections(view.encounter, 0)),
    ]
    lines = [Line(_title(view, entry), _outcome(entry), "✏️")]
    if entry.number is None:
        lines.append(Line(detail="Cancelling it gives back what it cost, so they can choose again."))
    return post_of(lines, [menu, pager(page, pages, partial(control, CorrectionStep.SHOW)), buttons])


def number_form(view: FightView, entry: Correctable, control: ids.Correction) -> discord.ui.Modal:
    if control.step is CorrectionStep.ROLL:
        field = Field("text", "New roll", f"The number on the die, before any bonus. It is {entry.die} now.")
    else:
        field = Field("text", "New damage", f"A whole number, or 0 for none. It is {entry.damage} now.")
    return form_of(plain(_title(view, entry), 45), control, [field])


def _title(view: FightView, entry: Correctable) -> str:
    aimed = f" on {names(view, entry.targets, _MOST_NAMED)}" if entry.targets else ""
    number = "" if entry.number is None else f"{entry.number}. "
    return f"{number}{name(view, entry.by)}'s {entry.name}{aimed}"


def _outcome(entry: Correctable) -> str:
    roll = entry.total if entry.die is None else entry.die
    result = ""
    if entry.result is AttackResult.INCOMING:
        result = "will miss" if entry.damage is None else f"will hit for {entry.damage}"
    elif entry.result is not None:
        result = "missed" if entry.damage is None else f"hit for {entry.damage}"
    return dotted(
        "" if roll is None else f"rolled {roll}",
        "" if entry.total == roll else f"counts as {entry.total}",
        result,
        "with a Defense Point" if entry.point else "",
    )
