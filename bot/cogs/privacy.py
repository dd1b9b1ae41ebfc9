"""/privacy, with its buttons."""

import asyncio

from bot.cogs.base import BaseCog, Inputs, command, handle, option
from bot.delivery.dispatcher import Request
from bot.text import privacy as words
from bot.views import ids
from bot.views import privacy as views
from bot.views.posts import post_of


class PrivacyCog(BaseCog):
    @command("See privately what is stored about you on this server, download it or erase it")
    @option("erase", "Erase your id, names, emotes and saved characters here; it asks first")
    @option("file", "Get it all as a text file")
    async def privacy(self, request: Request, erase: bool = False, file: bool = False) -> None:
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
async def _pressed(
    button: ids.DownloadData | ids.AskToErase | ids.KeepData | ids.EraseData, request: Request, inputs: Inputs
) -> None:
    match button:
        case ids.DownloadData():
            await _send_file(request)
        case ids.AskToErase():
            stock = await request.dispatcher.privacy.stock(request.caller.guild, request.member)
            await request.reply.show(views.question(stock))
        case ids.KeepData():
            await request.reply.show(post_of([words.KEPT]))
        case ids.EraseData():
            await _erase(request)


async def _erase(request: Request) -> None:
    dispatcher, caller = request.dispatcher, request.caller
    await request.reply.show(post_of([words.WORKING]))
    for erased in await dispatcher.privacy.erase(caller.guild, caller.member, caller.name):
        dispatcher.outbox.controls.forget_text(erased.step.encounter.id)
        if erased.is_new:
            await dispatcher.announce(erased.step)
        else:
            dispatcher.boards.touch(erased.step)
    await request.emit(words.DONE)
