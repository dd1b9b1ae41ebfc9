"""Importing a roster: the command, its form, and the buttons of a draft and of the reply."""

import discord

from bot import rosters
from bot.cogs.base import download
from bot.cogs.presses import Press
from bot.delivery.dispatcher import Request
from bot.rosters import Roster, RosterError
from bot.rules.core.errors import Refusal
from bot.rules.core.visibility import Reader
from bot.rules.moves.combatants import SwapSides
from bot.service.imports import FORM_LENGTH, with_roles
from bot.service.steps import Step
from bot.views import imports as views
from bot.views.imports import Action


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
    roster = with_roles(roster, current.sight(Reader.GM))
    rehearsal = await imports.rehearse(request.caller, current, roster)
    if rehearsal.step is None:
        return await _refuse(request, current, views.faults(rehearsal.refusals), roster.text)
    if not views.guesses_in(roster, rehearsal.step):
        return await _add(request, roster, None)
    token = await imports.keep(request.caller, roster)
    await request.reply.private(views.draft(rehearsal.step, roster, token, swapped=False))
    return None


async def pressed(request: Request, press: Press) -> None:
    """A control or a form whose address has the verb IMPORT. The form has no details."""
    if not (details := press.details):
        return await import_roster(request, None, press.text or "")
    imports, current = request.dispatcher.imports, await _as_gm(request)
    action, numbers = details[0], [int(detail) for detail in details[1:]]
    if action == Action.SWAP_ADDED:
        return await _swap_added(request, current, *numbers)
    if action == Action.APPLY:
        return await _apply_columns(request, current, *numbers)
    token, swapped = numbers[0], numbers[1:] == [1]
    roster = await imports.draft(request.caller, token, swapped=swapped)
    if action == Action.ADD:
        return await _add(request, roster, token)
    if action == Action.EDIT:
        return await request.reply.ask(views.roster_form(current.encounter.id, roster.text))
    rehearsal = await imports.rehearse(request.caller, current, roster)
    if rehearsal.step is None:
        posts = views.refused(views.faults(rehearsal.refusals), current.encounter.id, token)
        await request.reply.private(posts)
    elif len(posts := views.draft(rehearsal.step, roster, token, swapped=swapped)) == 1:
        await request.reply.show(posts[0])
    else:
        await request.reply.private(posts)
    return None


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
    if views.checksum(current.sight(Reader.GM), first, last) != checksum:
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
