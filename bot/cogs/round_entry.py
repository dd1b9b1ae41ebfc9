"""/round, and the Enter round button and form."""

from bot.cogs.base import BaseCog, Inputs, command, handle, option
from bot.delivery.dispatcher import Request, error_reply
from bot.rules.core.errors import Refusal
from bot.service import round_entry
from bot.storage.errors import Repeated, StorageError
from bot.views import ids
from bot.views import round_entry as views
from bot.views.posts import returned


class RoundEntryCog(BaseCog):
    @command("GM: enter the actions of players who are not on Discord. With no text, the form", name="round")
    @option("text", "Lines with | between them: Ana > Ogre | Cy heals Bo | Di wards Bo with point")
    async def enter_round(self, request: Request, text: str | None = None) -> None:
        if text is None:
            await _open(request)
        else:
            await _enter(request, text.replace("|", "\n"), None)


async def _open(request: Request) -> None:
    step, text = await round_entry.form_text(request.dispatcher.fights, request.caller)
    await request.reply.ask(views.form(request.view_of(step), step.header.rolled_at, text))


async def _enter(request: Request, text: str, rolled_at: int | None) -> None:
    try:
        step, played, result = await round_entry.enter(request.dispatcher.fights, request.caller, text, rolled_at)
    except round_entry.TextKept as refusal:
        await request.reply.private(views.refused(await request.view(), refusal))
        return
    except Repeated:
        raise
    except (Refusal, StorageError) as error:
        *before, last = error_reply(error)
        last.files = returned(text).files if text.strip() else {}
        await request.reply.private([*before, last])
        return
    if played:
        await request.announce(step)
    await request.reply.private(views.notes(request.view_of(step), result, played=played))


@handle.register
async def _pressed(pressed: ids.OpenRoundForm | ids.RoundForm, request: Request, inputs: Inputs) -> None:
    if isinstance(pressed, ids.RoundForm):
        await _enter(request, inputs.text or "", pressed.rolled_at)
    else:
        await _open(request)
