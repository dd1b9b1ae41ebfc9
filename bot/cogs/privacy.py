"""/privacy, with its buttons."""

import asyncio

import discord
from discord import app_commands

from bot.cogs.base import BaseCog, Inputs, handle
from bot.delivery.dispatcher import Request
from bot.text import privacy as words
from bot.views import ids
from bot.views import privacy as views


class PrivacyCog(BaseCog):
    @app_commands.command(description="See privately what is stored about you on this server, download it or erase it")
    @app_commands.describe(
        erase="Erase your id, names, emotes and saved characters here; it asks first",
        file="Get it all as a text file",
    )
    async def privacy(self, interaction: discord.Interaction, erase: bool = False, file: bool = False) -> None:
        async with self.dispatcher.request(interaction) as request:
            stock = await self.dispatcher.privacy.stock(request.caller.guild, request.member)
            if file and not stock.empty:
                await _send_file(request)
            if erase or stock.empty or not file:
                await request.reply.show(views.question(stock) if erase else views.stored(stock))


async def _send_file(request: Request) -> None:
    """Send the member's data as a new message, so that the panel keeps its buttons."""
    await request.reply.defer()
    data = await request.dispatcher.privacy.download(request.caller.guild, request.member)
    await request.reply.private(await asyncio.to_thread(views.files, data))


@handle.register
async def _download(button: ids.DownloadData, request: Request, inputs: Inputs) -> None:
    await _send_file(request)


@handle.register
async def _ask(button: ids.AskToErase, request: Request, inputs: Inputs) -> None:
    stock = await request.dispatcher.privacy.stock(request.caller.guild, request.member)
    await request.reply.show(views.question(stock))


@handle.register
async def _keep(button: ids.KeepData, request: Request, inputs: Inputs) -> None:
    await request.reply.show(views.message(words.KEPT))


@handle.register
async def _erase(button: ids.EraseData, request: Request, inputs: Inputs) -> None:
    dispatcher, caller = request.dispatcher, request.caller
    await request.reply.show(views.message(words.WORKING))
    for erased in await dispatcher.privacy.erase(caller.guild, caller.member, caller.name):
        dispatcher.outbox.controls.forget_text(erased.step.encounter.id)
        if erased.is_new:
            await dispatcher.announce(erased.step)
        else:
            dispatcher.boards.touch(erased.step)
    await request.emit(words.DONE)
