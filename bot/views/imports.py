"""The GM's import messages: the form, a refusal, the draft with its controls, and the report of what was added."""

import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence

import discord
from msgspec.structs import replace

from bot.rosters import Guess, Roster, RosterError
from bot.rosters.draft_edits import can_move
from bot.rosters.editable_list import side_of
from bot.rosters.errors import quote
from bot.rosters.reader import USE_THE_FORM
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.events import Added, Arrival, Edited, SheetsOffered
from bot.rules.core.interfaces import Column
from bot.rules.core.state import Side
from bot.rules.parsing.names import clean
from bot.rules.parsing.stats import stat_key
from bot.rules.rulebooks.abilities import FIELD as ABILITIES
from bot.rules.view import FightView
from bot.service.steps import SeenStep
from bot.text import sheet_fields
from bot.text.catalog import VOCABULARIES
from bot.text.combatants import name, names, sheet, traits
from bot.text.lines import Line
from bot.text.phrases import counted, dotted, listed
from bot.text.refusals import NOTHING_ADDED
from bot.text.sides import NEUTRAL, is_neutral
from bot.views import ids, reveal
from bot.views.ids import DraftCommand, ImportDraft
from bot.views.markup import plain, tappable
from bot.views.posts import (
    Button,
    Field,
    Option,
    Post,
    Row,
    Select,
    Style,
    form,
    form_of,
    page_size,
    paged,
    pager,
    posts_of,
)

_EXAMPLE = "Players:\n- Ana\n- Bo (6 hp)\nEnemies:\n- 3x Rat, 1 hp"
_REVEAL_LATER = "Press Reveal now, or later under More."

_MOST_NOTES = 10
_MOST_QUOTED = 100  # for one reason
_MENU_BYTES = 6_000
_MESSAGE_BYTES = 6_800  # of text and options together


def roster_form(encounter: int, text: str | None = None, *, enemies: bool = False) -> discord.ui.Modal:
    label = "Correct the list" if text else "Paste a table or a list"
    return form("Import a roster", label, _EXAMPLE, ids.ImportForm(encounter, enemies), long=True, filled=text or None)


def add_enemies(view: FightView) -> Button:
    return Button("Add enemies", ids.AddEnemies(view.encounter))


def enemies_form(encounter: int) -> discord.ui.Modal:
    note = "One kind on each line. A number and health are optional."
    field = Field("text", "Who are the enemies?", note, "2x Ghoul, 2 hp\nOgre, 10 hp, 2 attacks\nWolf", long=True)
    return form_of("Add enemies", ids.ImportForm(encounter, enemies=True), [field])


def guesses_in(roster: Roster, step: SeenStep) -> list[Guess]:
    """Return the parser's guesses that matter under this fight's rules."""
    return [guess for guess in roster.guesses if _matters(guess, step.view)]


def _matters(guess: Guess, view: FightView) -> bool:
    if guess.unless:
        return not _applies(view, guess.unless, guess.text)
    return guess.field is None or _applies(view, guess.field, guess.text)


def _applies(view: FightView, field: str, typed: str) -> bool:
    return view.column(field, typed) is Column.APPLIED


def understood(step: SeenStep, roster: Roster, number: int, *, enemies: bool) -> list[Post]:
    """Report what was imported. `number` is the step that Apply columns reads its columns from.

    With `enemies`, the GM has chosen the side by pressing Add enemies, so Swap sides is not offered.
    """
    groups = _groups_in(step)
    total = sum(len(group.who) for group in groups)
    undo = f"Undo, under More, takes {'that' if total == 1 else 'them all'} back."
    lines = [Line(f"Added {counted(total, 'combatant')}.", icon="📥", hint=undo)]
    new = [who for group in groups if not group.merged for who in group.who]
    lines += _rows(step, roster) + _remarks(step, roster)
    if offered := _offered(step):
        lines.append(Line(detail=f"Press Apply columns if {listed(offered)} should count in this fight.", icon="👉"))
    rows = _follow_up_buttons(step.view, [] if enemies else new, number if offered else 0)
    if any(step.view[who].hidden for who in new):
        lines.append(Line("Hidden combatants do nothing until you reveal them.", icon="👁️", hint=_REVEAL_LATER))
        rows.append(reveal.button(step.view))
    return posts_of(lines, rows)


def applied(step: SeenStep, pressed: ids.ApplyColumns) -> list[Post]:
    """Report the applied columns, and repeat the import's Swap sides button."""
    view = step.view
    lines = [Line("Applied.", icon="📥", hint="Undo, under More, takes that back.")]
    lines += [Line(f"{name(view, who)}:", dotted(*sheet(view, who)) or "no change") for who in _edited(step)]
    swap = ids.SwapImported(view.encounter, pressed.first, pressed.last, pressed.checksum)
    return posts_of(lines, [[Button("Swap sides", swap)]] if pressed.last else [])


def _edited(step: SeenStep) -> list[int]:
    return [change.who for event in step.events if isinstance(event, Edited) for change in event.changes]


def _offered(step: SeenStep) -> list[str]:
    offers = (offer for event in step.events if isinstance(event, SheetsOffered) for offer in event.offers or ())
    return list(dict.fromkeys(field for _, fields in offers for field, _ in fields))


def swapped(step: SeenStep, offer: int) -> list[Post]:
    moved, sides = _edited(step), defaultdict(list)
    for who in moved:
        sides[step.view[who].side].append(step.view[who].name)
    lines = [Line(f"Now among the {side}:", listed(those, 30), "🔁") for side, those in sides.items()]
    return posts_of(lines, _follow_up_buttons(step.view, moved, offer))


def unreadable(error: RosterError) -> list[Line]:
    """Return a line for each problem. These quote the roster, so they are not hints."""
    return [Line(hint=text) if text == USE_THE_FORM else Line(detail=clean(text)) for text in str(error).splitlines()]


def refused(errors: Sequence[Line], encounter: int, token: int | None, *, enemies: bool = False) -> list[Post]:
    lines = [Line(NOTHING_ADDED, icon="⚠️"), *errors]
    if token is None:
        return posts_of(lines)
    return posts_of(lines, [[Button("Edit", ImportDraft(encounter, token, DraftCommand.EDIT, enemies=enemies))]])


def checksum(view: FightView, first: int, last: int) -> int:
    """Return a checksum of the names of the combatants with ids from `first` to `last`."""
    names = (str(each.name) for each in view.roster() if first <= each.id <= last)
    return zlib.crc32("\n".join(names).encode())


def _follow_up_buttons(view: FightView, added: list[int], offer: int) -> list[Row]:
    """Return Swap sides and Apply columns. A press removes both, so each id has what is needed to offer the other."""
    buttons, span = [], (0, 0, 0)
    if any(view[who].owner is None for who in added):
        span = min(added), max(added), checksum(view, min(added), max(added))
        buttons.append(Button("Swap sides", ids.SwapImported(view.encounter, *span, offer)))
    if offer:
        buttons.append(Button("Apply columns", ids.ApplyColumns(view.encounter, offer, *span)))
    return [buttons] if buttons else []


def _groups_in(step: SeenStep) -> Sequence[Arrival]:
    [groups] = (event.groups for event in step.events if isinstance(event, Added))
    return groups


def _rows(step: SeenStep, roster: Roster) -> list[Line]:
    return [_row(step, spec, group) for spec, group in zip(roster.specs, _groups_in(step), strict=True)]


def _remarks(step: SeenStep, roster: Roster) -> list[Line]:
    """Return notes on the columns, fields and comments that were ignored."""
    view, lines = step.view, []
    cells = [cell for spec in roster.specs for cell in spec.sheet.items()]
    cells += [(guess.field, guess.text) for guess in roster.guesses if guess.field]
    if roster.ignored:
        lines.append(Line("Ignored columns:", listed(map(clean, roster.ignored), 30)))
    left_out = (guess.omitted for guess in roster.guesses if guess.omitted)
    added = set(map(stat_key, view.known_for("stats")))
    if stats := [clean(header) for header in (*roster.ignored, *left_out) if stat_key(header) in added]:
        advice = f"Put {'them' if stats[1:] else 'it'} under Stats, as {stats[0].lower()}=2."
        lines.append(Line(detail=f"Should {listed(stats, 30)} be added to rolls? {advice}", icon="👉"))
    if foreign := dict.fromkeys(field for field, typed in cells if not _applies(view, field, typed)):
        lines.append(Line(f"Ignored under the {VOCABULARIES[view.rules].title} rules:", listed(foreign)))
    if roster.comments:
        lines.append(Line("Skipped as comments:", listed((quote(clean(each)) for each in roster.comments), 10)))
    lines += [Line(detail=clean(remark)) for remark in roster.notes[:_MOST_NOTES]]
    if len(roster.notes) > _MOST_NOTES:
        lines.append(Line(detail=f"And {counted(len(roster.notes) - _MOST_NOTES, 'more note')}."))
    return lines


def _row(step: SeenStep, spec: CombatantSpec, group: Arrival) -> Line:
    view, first = step.view, step.view[group.who[0]]
    typed = {field: value for field, value in spec.sheet.items() if _applies(view, field, value)}
    written = {field: clean(value) for field, value in typed.items() if field != ABILITIES} | view.sheet(first.id)
    fields = sheet_fields.inline(written.items(), view.book)
    attacks = "" if spec.attacks in (None, 1) else counted(spec.attacks or 0, "attack")
    side = "bystander" if first.bystander else NEUTRAL[first.side] if is_neutral(view) else first.side
    hidden = "hidden" if first.hidden else ""
    facts = dotted(side, f"{group.health_view.max_health} health", attacks, *traits(first), *fields, hidden)
    who = names(view, group.who) if len(group.who) < 3 else f"{first.name} to {name(view, group.who[-1])}"
    return Line(f"{who}:", facts, member=first.owner)


def draft(step: SeenStep, roster: Roster, shown: ImportDraft, *, stale: bool = False) -> list[Post]:
    """Return the draft's messages. Set `stale` if the pressed control belonged to an earlier revision."""
    total, guesses = sum(len(group.who) for group in _groups_in(step)), guesses_in(roster, step)
    lines = [Line("The draft had changed, so that did nothing.", "Here it is as it stands.", "⚠️")] * stale
    heading = f"Check these {counted(total, 'combatant')}." if total > 1 else "Check this."
    lines.append(Line(heading, "Nothing has been added or posted yet.", "📝"))
    lines += _reasons((guess for guess in guesses if guess.omitted and not guess.harmless), "⚠️")
    lines += _rows(step, roster)
    lines += _reasons((guess for guess in guesses if not guess.omitted), "❓")
    lines += _reasons((guess for guess in guesses if guess.harmless), "💬")
    add = Button("Add", replace(shown, command=DraftCommand.ADD), Style.success)
    return _with_controls(lines + _remarks(step, roster), roster, shown, [add])


def cannot_add(roster: Roster, shown: ImportDraft, errors: Sequence[Line]) -> list[Post]:
    """Return a draft that the fight would refuse, with its controls so that it can be corrected."""
    lines = [Line("This draft cannot be added as it stands.", icon="⚠️")]
    lines += errors or [Line(hint="Nobody is left in it. Press Edit to add someone.")]
    return _with_controls(lines, roster, shown, [])


def which_event(roster: Roster, shown: ImportDraft) -> list[Post]:
    options = []
    for place, event in enumerate(roster.events):
        names = [spec.name for spec in roster.specs if spec.line in event.lines]
        about = f"{len(names)}: {listed(names, 5)}" if names else "Nobody is coming"
        options.append(Option(plain(clean(event.title)) or "No title", str(place), plain(clean(about), 60)))
    pages = paged(options, _MENU_BYTES)
    menu = Select("Event…", replace(shown, command=DraftCommand.EVENT), pages[min(shown.page, len(pages) - 1)])
    question = f"This holds {counted(len(options), 'event')}. Which one is this fight?"
    return posts_of([Line(question, "Nothing is added yet.", "📝")], [[menu], _pager(shown, len(pages))])


def as_file(text: str) -> Post:
    advice = "The list is too long for the form. Edit this file, and attach it to /combatant import."
    return Post(tappable(advice), files={"roster.txt": f"{text}\n".encode()})


def _reasons(guesses: Iterable[Guess], icon: str) -> list[Line]:
    reasons = defaultdict(list)
    for guess in guesses:
        reasons[guess.why].append(clean(guess.text) + (f" (line {guess.line})" if guess.line else ""))
    return [Line(f"{why}:", listed(quoted, _MOST_QUOTED), icon) for why, quoted in reasons.items()]


def _with_controls(lines: list[Line], roster: Roster, shown: ImportDraft, add: list[Button]) -> list[Post]:
    """Put the controls on the last message, or on a separate one if any page of the menus would not fit."""
    options = [_options(place, spec) for place, spec in enumerate(roster.specs)]
    weights = sorted((sum(option.size for option in each.values()) for each in options), reverse=True)
    size = page_size([weights], _MENU_BYTES)
    pages = max(1, -(-len(options) // size))
    shown = replace(shown, page=min(shown.page, pages - 1))
    titles = {
        DraftCommand.MOVE: "Move to the other side…",
        DraftCommand.HIDE: "Hide or unhide…",
        DraftCommand.DROP: "Drop…",
    }
    place = f" (page {shown.page + 1} of {pages})" * (pages > 1)
    controls: list[Row] = [
        [Select(title + place, replace(shown, command=action), menu, most=size)]
        for action, title in titles.items()
        if (menu := [each[action] for each in options[shown.page * size :][:size] if action in each])
    ]
    swap = Button("Swap sides", replace(shown, command=DraftCommand.SWAP, swapped=not shown.swapped))
    edit = Button("Edit", replace(shown, command=DraftCommand.EDIT))
    controls += [_pager(shown, pages), [*add, swap, edit] if options else [edit]]
    posts = posts_of(lines)
    if len(posts[-1].content.encode()) + sum(weights[:size]) > _MESSAGE_BYTES:
        posts.append(Post("Correct the draft above, or add it."))
    posts[-1].rows = controls
    return posts


def _options(place: int, spec: CombatantSpec) -> dict[DraftCommand, Option]:
    """Return a combatant's option in each menu that applies to it."""
    label = plain(clean(spec.name), 48) + (f" x{spec.count}" if (spec.count or 1) > 1 else "") or "No name"
    options = {
        DraftCommand.HIDE: Option(label, str(place), "unhide" * spec.hidden),
        DraftCommand.DROP: Option(label, str(place)),
    }
    other = Side.ENEMIES if side_of(spec) is Side.PLAYERS else Side.PLAYERS
    return options | ({DraftCommand.MOVE: Option(label, str(place), f"to the {other}")} if can_move(spec) else {})


def _pager(shown: ImportDraft, pages: int) -> list[Button]:
    return pager(shown.page, pages, lambda page: replace(shown, command=DraftCommand.PAGE, page=page))
