"""/rulebook, with its form and its buttons."""

import asyncio

import discord
from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog, Inputs, UnknownComponent, download, handle
from bot.delivery.dispatcher import Request
from bot.rules.core.errors import Refusal
from bot.service import rulebooks
from bot.service.rulebooks import SaveQuestion
from bot.text.rulebooks.starters import STARTERS
from bot.views import ids
from bot.views import rulebooks as views
from bot.views.posts import Post, returned

_NAME = "The rulebook's name"


class RulebookCog(BaseCog):
    group = app_commands.Group(name="rulebook", description="Your guild's own tables of results, kept on this server")

    @group.command(description="GM: write a rulebook, beginning with one of four starters")
    async def new(self, interaction: discord.Interaction) -> None:
        async with self.dispatcher.request(interaction) as request:
            await self.dispatcher.servers.admit_gm(request.caller)
            await request.reply.private(views.starters())

    @group.command(description="GM: keep a rulebook under its Name; with no option, opens a form")
    @app_commands.describe(file="A plain text file", text="The text itself, with a vertical bar between its lines")
    async def save(
        self, interaction: discord.Interaction, file: discord.Attachment | None = None, text: str | None = None
    ) -> None:
        async with self.dispatcher.request(interaction) as request:
            await self.dispatcher.servers.admit_gm(request.caller)
            if file is not None and text is not None:
                raise Refusal("file_or_text")
            if file is not None:
                rulebooks.require_readable(file.filename, file.size)
                await _save(request, await asyncio.to_thread(rulebooks.of_file, file.filename, await download(file)))
            elif text is not None:
                await _save(request, rulebooks.of_option(text))
            else:
                await request.reply.ask(views.rulebook_form())

    @group.command(description="A rulebook's tables, with each row's chance, and its text as a file")
    @app_commands.describe(name=_NAME)
    @app_commands.autocomplete(name=autocomplete.rulebook)
    async def show(self, interaction: discord.Interaction, name: str) -> None:
        async with self.dispatcher.request(interaction) as request:
            entry = await self.dispatcher.rulebooks.find(request.caller.guild, name)
            await request.reply.private([await asyncio.to_thread(views.shown, entry)])

    @group.command(name="list", description="This server's rulebooks")
    async def list_rulebooks(self, interaction: discord.Interaction) -> None:
        async with self.dispatcher.request(interaction) as request:
            await request.reply.private(views.listing(await self.dispatcher.rulebooks.listing(request.caller.guild)))

    @group.command(description="GM: delete a rulebook that you saved; fights that have begun keep it")
    @app_commands.describe(name=_NAME)
    @app_commands.autocomplete(name=autocomplete.rulebook)
    async def delete(self, interaction: discord.Interaction, name: str) -> None:
        async with self.dispatcher.request(interaction) as request:
            await request.reply.private(views.deleted(await self.dispatcher.rulebooks.delete(request.caller, name)))


@handle.register
async def _form_sent(form: ids.RulebookForm, request: Request, inputs: Inputs) -> None:
    await _save(request, rulebooks.of_form(inputs.text or ""))


@handle.register
async def _starter(button: ids.RulebookStarter, request: Request, inputs: Inputs) -> None:
    if button.key not in STARTERS:
        raise UnknownComponent
    await request.dispatcher.servers.admit_gm(request.caller)  # refuse before they write, not after
    await request.reply.ask(views.rulebook_form(STARTERS[button.key].text))


@handle.register
async def _page(button: ids.RulebookPage, request: Request, inputs: Inputs) -> None:
    entry = await request.dispatcher.rulebooks.shown(request.caller.guild, button.rulebook)
    await request.reply.show(await asyncio.to_thread(views.page, entry, button.page))


@handle.register
async def _edit(button: ids.EditRulebook, request: Request, inputs: Inputs) -> None:
    await request.dispatcher.servers.admit_gm(request.caller)
    entry = await request.dispatcher.rulebooks.shown(request.caller.guild, button.rulebook)
    await request.reply.ask(views.rulebook_form(entry.text))


@handle.register
async def _edit_draft(button: ids.EditRulebookDraft, request: Request, inputs: Inputs) -> None:
    await request.reply.ask(views.rulebook_form(await request.dispatcher.rulebooks.kept(request.caller, button.token)))


@handle.register
async def _save_anyway(button: ids.SaveRulebookAnyway, request: Request, inputs: Inputs) -> None:
    await _save(request, await request.dispatcher.rulebooks.kept(request.caller, button.token), button.replaces)


async def _save(request: Request, text: str, confirmed: int | None = None) -> None:
    try:
        posts = await _answer(request, text, confirmed)
    except Exception:
        await request.reply.private([returned(text)])
        raise
    await request.reply.private(posts)


async def _answer(request: Request, text: str, confirmed: int | None) -> list[Post]:
    rulebooks = request.dispatcher.rulebooks
    try:
        result = await rulebooks.save(request.caller, text, confirmed=confirmed)
    except Refusal as refusal:
        token = await rulebooks.keep(request.caller, text) if text.strip() and views.fits_a_form(text) else None
        return views.refused(refusal, text, token)
    if isinstance(result, SaveQuestion):
        return views.question(result, text, await rulebooks.keep(request.caller, text))
    return await asyncio.to_thread(views.saved, result)
