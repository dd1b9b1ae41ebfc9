"""Importing a roster: the command, its form, and the buttons of a draft and of the reply."""

import discord
from msgspec.structs import replace

from bot import rosters
from bot.cogs.base import Inputs, download, handle
from bot.delivery.dispatcher import Request
from bot.rosters import Roster, RosterError, draft_edits
from bot.rules.core import limits
from bot.rules.core.errors import Refusal
from bot.rules.core.visibility import Reader
from bot.rules.moves.edit_combatants import SwapSides
from bot.service.imports import with_known_kinds, with_roles
from bot.service.steps import Step
from bot.text.lines import Line
from bot.text.refusals import reason
from bot.views import ids
from bot.views import imports as views
from bot.views.ids import DraftCommand, ImportDraft
from bot.views.posts import fits_a_form, note

_CHANGES = {
    DraftCommand.MOVE: draft_edits.move,
    DraftCommand.HIDE: draft_edits.toggle_hidden,
    DraftCommand.DROP: draft_edits.drop,
    DraftCommand.EVENT: draft_edits.choose_event,
}


async def import_roster(
    request: Request, file: discord.Attachment | None, text: str | None, form: ids.ImportForm | None = None
) -> None:
    """Add a roster at once if it is unambiguous, or else show the GM a private draft."""
    imports, current = request.dispatcher.imports, await _as_gm(request)
    enemies = form is not None and form.enemies
    if file is not None and text is not None:
        raise Refusal("file_or_text")
    try:
        if file is not None:
            if file.size > rosters.MAX_BYTES:
                raise Refusal("file_too_large")
            roster = await imports.read_file(file.filename, await download(file))
        elif text is not None:
            roster = await imports.read_text(text, from_form=form is not None)
        else:
            return await request.reply.ask(views.roster_form(current.encounter.id))
    except RosterError as error:
        return await _refuse(request, current, views.unreadable(error), error.text, enemies=enemies)
    view = current.view(Reader.GM)
    roster = with_known_kinds(with_roles(roster, view), view)
    step = None
    if not roster.events:
        rehearsal = await imports.rehearse(request.caller, current, roster)
        if (step := rehearsal.step) is None:
            return await _refuse(
                request, current, [Line(hint=reason(each)) for each in rehearsal.refusals], roster.text, enemies=enemies
            )
        if not views.guesses_in(roster, step):
            return await _add(request, roster, None, enemies=enemies)
    shown = ImportDraft(current.encounter.id, await imports.keep(request.caller, roster), enemies=enemies)
    await request.reply.private(views.draft(step, roster, shown) if step else views.which_event(roster, shown))
    return None


@handle.register
async def _add_enemies(button: ids.AddEnemies, request: Request, inputs: Inputs) -> None:
    await request.reply.ask(views.enemies_form((await _as_gm(request)).encounter.id))


@handle.register
async def _form_sent(form: ids.ImportForm, request: Request, inputs: Inputs) -> None:
    await import_roster(request, None, inputs.text or "", form)


@handle.register
async def _draft_pressed(shown: ImportDraft, request: Request, inputs: Inputs) -> None:
    imports, current, command = request.dispatcher.imports, await _as_gm(request), shown.command
    roster = await imports.draft(request.caller, shown.token)
    if roster.revision != shown.revision:
        shown = ImportDraft(shown.encounter, shown.token, revision=roster.revision, enemies=shown.enemies)
        return await _redraw(request, current, roster, shown, stale=True)
    if shown.swapped:
        roster = draft_edits.move(roster, range(len(roster.specs)))
    if command is DraftCommand.ADD:
        return await _add(request, roster, shown.token, enemies=shown.enemies)
    if command is DraftCommand.EDIT:
        if fits_a_form(text := await imports.editable(roster)):
            return await request.reply.ask(views.roster_form(current.encounter.id, text, enemies=shown.enemies))
        await request.reply.private([views.as_file(text)])
        return None
    if command not in _CHANGES:
        return await _redraw(request, current, roster, shown, same_text=command is DraftCommand.PAGE)
    changed = _CHANGES[command](roster, [int(value) for value in inputs.values])
    roster = await imports.revise(request.caller, shown.token, changed)
    page = 0 if command is DraftCommand.EVENT else shown.page
    shown = replace(shown, revision=roster.revision, swapped=False, page=page)
    return await _redraw(request, current, roster, shown, stale=roster.specs != changed.specs)


async def _redraw(
    request: Request, current: Step, roster: Roster, shown: ImportDraft, *, stale: bool = False, same_text: bool = False
) -> None:
    """Replace the pressed message with the draft, or post the draft below it if it needs several messages."""
    if roster.events:
        posts = views.which_event(roster, shown)
    elif (rehearsal := await request.dispatcher.imports.rehearse(request.caller, current, roster)).step is None:
        posts = views.cannot_add(roster, shown, [Line(hint=reason(each)) for each in rehearsal.refusals])
    else:
        posts = views.draft(rehearsal.step, roster, shown, stale=stale)
    if same_text or len(posts) == 1:
        await request.reply.show(posts[-1])
    else:
        await request.reply.show(*note("The draft as it stands is below."), *posts)


async def _as_gm(request: Request) -> Step:
    return await request.dispatcher.fights.current_as_gm(request.caller, "import_roster", still_open=True)


async def _add(request: Request, roster: Roster, token: int | None, *, enemies: bool) -> None:
    imports = request.dispatcher.imports
    step = await imports.add(request.caller, roster, token)
    report = views.understood(step.seen_by(Reader.GM), roster, step.number, enemies=enemies)
    # A pasted table or a file may hold the GM's notes, in columns that are not imported.
    await request.announce(step, report, discreet=True)
    await imports.forget(request.caller, token)


async def _refuse(request: Request, current: Step, errors: list[Line], text: str, *, enemies: bool) -> None:
    token = None
    if 0 < len(text) <= limits.FORM:
        token = await request.dispatcher.imports.keep(request.caller, Roster((), text=text))
    await request.reply.private(views.refused(errors, current.encounter.id, token, enemies=enemies))


@handle.register
async def _swap_imported(button: ids.SwapImported, request: Request, inputs: Inputs) -> None:
    if views.checksum((await _as_gm(request)).view(Reader.GM), button.first, button.last) != button.checksum:
        raise Refusal("nobody_to_swap")
    step = await request.dispatcher.fights.play(request.caller, SwapSides(button.first, button.last))
    await request.announce(step, views.swapped(step.seen_by(Reader.GM), button.offer))


@handle.register
async def _apply_columns(button: ids.ApplyColumns, request: Request, inputs: Inputs) -> None:
    step = await request.dispatcher.imports.apply_columns(request.caller, await _as_gm(request), button.offer)
    await request.announce(step, views.applied(step.seen_by(Reader.GM), button))
