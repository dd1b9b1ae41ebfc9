"""Importing a roster: the command, its form, and the buttons of a draft and of the reply."""

import discord

from bot import rosters
from bot.cogs.base import Press, download
from bot.delivery.dispatcher import Request
from bot.rosters import Roster, RosterError, changes
from bot.rules.core.errors import Refusal
from bot.rules.core.visibility import Reader
from bot.rules.moves.edit_combatants import SwapSides
from bot.service.imports import FORM_LENGTH, with_roles
from bot.service.steps import Step
from bot.views import import_drafts as drafts
from bot.views import imports as views
from bot.views.imports import Action
from bot.views.posts import Post, note

_CHANGES = {
    Action.MOVE: changes.move,
    Action.HIDE: changes.toggle_hidden,
    Action.DROP: changes.drop,
    Action.EVENT: changes.choose_event,
}


async def import_roster(request: Request, file: discord.Attachment | None, text: str | None) -> None:
    """What is clear is added at once. Anything guessed is shown to the GM alone first."""
    imports, current = request.dispatcher.imports, await _as_gm(request)
    if file is not None and text is not None:
        raise Refusal("file_or_text")
    try:
        if file is not None:
            roster = await imports.read_file(file.filename, await _download(file))
        elif text is not None:
            roster = await imports.read_text(text)
        else:
            return await request.reply.ask(views.roster_form(current.encounter.id))
    except RosterError as error:
        return await _refuse(request, current, str(error).splitlines(), error.text)
    roster = with_roles(roster, current.view(Reader.GM))
    if roster.events:
        token = await imports.keep(request.caller, roster)
        await request.reply.private(drafts.which_event(current.encounter.id, roster, drafts.Shown(token)))
        return None
    rehearsal = await imports.rehearse(request.caller, current, roster)
    if rehearsal.step is None:
        return await _refuse(request, current, views.faults(rehearsal.refusals), roster.text)
    if not views.guesses_in(roster, rehearsal.step):
        return await _add(request, roster, None)
    token = await imports.keep(request.caller, roster)
    await request.reply.private(drafts.draft(rehearsal.step, roster, drafts.Shown(token)))
    return None


async def pressed(request: Request, press: Press) -> None:
    """A control or a form whose address has the verb IMPORT. The form has no details."""
    if not (details := press.details):
        return await import_roster(request, None, press.text or "")
    current = await _as_gm(request)
    action, numbers = details[0], [int(detail) for detail in details[1:]]
    if action == Action.SWAP_ADDED:
        return await _swap_added(request, current, *numbers)
    if action == Action.APPLY:
        return await _apply_columns(request, current, *numbers)
    return await _draft_pressed(request, current, Action(action), drafts.Shown(*numbers), press.values)


async def _draft_pressed(
    request: Request, current: Step, action: Action, shown: drafts.Shown, picks: list[str]
) -> None:
    imports = request.dispatcher.imports
    roster = await imports.draft(request.caller, shown.token)
    if roster.revision != shown.revision:
        return await _redraw(request, current, roster, drafts.Shown(shown.token, 0, roster.revision), stale=True)
    if shown.swapped:
        roster = changes.move(roster, range(len(roster.specs)))
    if action is Action.ADD:
        return await _add(request, roster, shown.token)
    if action is Action.EDIT:
        return await _edit(request, current, await imports.editable(roster))
    if action not in _CHANGES:
        return await _redraw(request, current, roster, shown, same_text=action is Action.PAGE)
    changed = _CHANGES[action](roster, [int(pick) for pick in picks])
    roster = await imports.revise(request.caller, shown.token, changed)
    page = 0 if action is Action.EVENT else shown.page
    shown = drafts.Shown(shown.token, 0, roster.revision, page)
    return await _redraw(request, current, roster, shown, stale=roster.specs != changed.specs)


async def _redraw(
    request: Request,
    current: Step,
    roster: Roster,
    shown: drafts.Shown,
    *,
    stale: bool = False,
    same_text: bool = False,
) -> None:
    """Show a draft in place of the message that was pressed, or below it if it takes several messages."""
    posts = await _draft_posts(request, current, roster, shown, stale=stale)
    if same_text or len(posts) == 1:
        await request.reply.show(posts[-1])
    else:
        await request.reply.show(note("The draft as it stands is below.")[0])
        await request.reply.private(posts)


async def _draft_posts(
    request: Request, current: Step, roster: Roster, shown: drafts.Shown, *, stale: bool
) -> list[Post]:
    encounter = current.encounter.id
    if roster.events:
        return drafts.which_event(encounter, roster, shown)
    rehearsal = await request.dispatcher.imports.rehearse(request.caller, current, roster)
    if rehearsal.step is None:
        return drafts.cannot_add(encounter, roster, shown, views.faults(rehearsal.refusals))
    return drafts.draft(rehearsal.step, roster, shown, stale=stale)


async def _edit(request: Request, current: Step, text: str) -> None:
    # Discord may count a character outside the basic plane as two.
    if len(text.encode("utf-16-le")) // 2 <= FORM_LENGTH:
        await request.reply.ask(views.roster_form(current.encounter.id, text))
    else:
        await request.reply.private([drafts.as_file(text)])


async def _as_gm(request: Request) -> Step:
    return await request.dispatcher.fights.current_as_gm(request.caller, "import_roster", still_open=True)


async def _add(request: Request, roster: Roster, token: int | None) -> None:
    imports = request.dispatcher.imports
    step = await imports.add(request.caller, roster, token)
    # A pasted table or a file may hold the GM's notes, in columns that are not imported.
    await request.announce(step, views.understood(step.seen_by(Reader.GM), roster, step.number), discreet=True)
    await imports.forget(request.caller, token)


async def _refuse(request: Request, current: Step, faults: list[str], text: str) -> None:
    token = None
    if 0 < len(text) <= FORM_LENGTH:
        token = await request.dispatcher.imports.keep(request.caller, Roster((), text=text))
    await request.reply.private(views.refused(faults, current.encounter.id, token))


async def _swap_added(request: Request, current: Step, first: int, last: int, checksum: int, offer: int = 0) -> None:
    """An undo frees ids for others, so the button also says whose they were."""
    if views.checksum(current.view(Reader.GM), first, last) != checksum:
        raise Refusal("nobody_to_swap")
    step = await request.dispatcher.fights.play(request.caller, SwapSides(first, last))
    await request.announce(step, views.swapped(step.seen_by(Reader.GM), offer))


async def _apply_columns(request: Request, current: Step, offer: int, *swap: int) -> None:
    step = await request.dispatcher.imports.apply_columns(request.caller, current, offer)
    await request.announce(step, views.applied(step.seen_by(Reader.GM), swap))


async def _download(file: discord.Attachment) -> bytes:
    if file.size > rosters.MAX_BYTES:
        raise Refusal("file_too_large")
    return await download(file)
