"""The handler of the More button."""

from bot.cogs.base import Inputs, handle
from bot.cogs.following import is_following
from bot.delivery.dispatcher import Request
from bot.rules.core.errors import Refusal
from bot.views import ids
from bot.views.more import Available, more


@handle.register
async def _more(button: ids.More, request: Request, inputs: Inputs) -> None:
    caller, emotes = request.caller, request.dispatcher.emotes
    step = await request.dispatcher.fights.current(caller)
    available = Available(
        undo=await _can_undo(request),
        emotes=await emotes.has_recent(caller),
        texts=bool(await emotes.unposted(caller)),
        is_following=await is_following(request, step),
    )
    view = request.view_of(step)
    await request.reply.show(await step.previewing(lambda: more(view, request.member, available)))


async def _can_undo(request: Request) -> bool:
    try:
        await request.dispatcher.fights.undoable(request.caller)
    except Refusal:
        return False
    return True
