"""/privacy, with its buttons."""

import asyncio

import discord
from discord import app_commands

from bot.cogs.base import BaseCog, Press
from bot.delivery.dispatcher import Request
from bot.text import privacy as words
from bot.views import privacy as views
from bot.views.privacy import Action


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
    """In a message of its own, so that the panel keeps its buttons."""
    await request.reply.defer()
    data = await request.dispatcher.privacy.download(request.caller.guild, request.member)
    await request.reply.private(await asyncio.to_thread(views.files, data))


async def pressed(request: Request, press: Press) -> None:
    dispatcher, caller = request.dispatcher, request.caller
    if press.details == [Action.ASK]:
        return await request.reply.show(views.question(await dispatcher.privacy.stock(caller.guild, caller.member)))
    if press.details == [Action.FILE]:
        return await _send_file(request)
    if press.details != [Action.ERASE]:
        return await request.reply.show(views.told(words.KEPT))
    await request.reply.show(views.told(words.WORKING))
    for erased in await dispatcher.privacy.erase(caller.guild, caller.member, caller.name):
        dispatcher.outbox.controls.forget_text(erased.step.encounter.id)
        if erased.is_new:
            await dispatcher.announce(erased.step)
        else:
            dispatcher.boards.touch(erased.step)
    return await request.emit(words.DONE)
