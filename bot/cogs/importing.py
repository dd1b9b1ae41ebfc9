"""Importing a roster, from the command or from its form."""

import asyncio

import discord

from bot import rosters
from bot.delivery.dispatcher import Request
from bot.delivery.reply import SEND_ERRORS
from bot.rules.core.errors import Refusal
from bot.rules.core.visibility import Reader
from bot.rules.moves.joining import Add
from bot.views.imports import understood
from bot.views.posts import Verb, address, form

_EXAMPLE = "Players:\n- Ana\n- Bo (6 hp)\nEnemies:\n- 3x Rat, 1 hp"


async def import_roster(request: Request, file: discord.Attachment | None, text: str | None) -> None:
    fights = request.dispatcher.fights
    before = await fights.current_as_gm(request.caller, "import_roster", still_open=True)
    if file is not None and text is not None:
        raise Refusal("file_or_text")
    if file is not None:
        roster = await asyncio.to_thread(rosters.read_file, file.filename, await _download(file))
    elif text is not None:
        roster = await asyncio.to_thread(rosters.read_text, text)
    else:
        where = address(Verb.IMPORT, before.encounter.id)
        await request.reply.ask(form("Import a roster", "Paste a table or a list", _EXAMPLE, where, long=True))
        return
    roster.require_sure_of(before.rules.sheet)
    step = await fights.play(request.caller, Add(roster.recruits, lenient=True))
    # A pasted table or a file may hold the GM's notes, in columns that are not imported.
    await request.announce(step, understood(step.seen_by(Reader.GM), roster), discreet=True)


async def pressed(request: Request, details: list[str], text: str | None) -> None:
    """A control or a form whose address has the verb IMPORT. Version 1.0's form had no details."""
    await import_roster(request, None, text or "")


async def _download(file: discord.Attachment) -> bytes:
    if file.size > rosters.MAX_BYTES:
        raise Refusal("file_too_large")
    try:
        return await file.read()
    except SEND_ERRORS:
        raise Refusal("file_not_given") from None
