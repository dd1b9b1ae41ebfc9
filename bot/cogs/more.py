"""The handlers of the More button, and of Reveal under it."""

from bot.cogs.base import Inputs, handle
from bot.cogs.following import is_following
from bot.delivery.dispatcher import Request
from bot.rules.core.errors import Refusal
from bot.rules.moves.edit_combatants import Edit
from bot.views import ids, reveal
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


@handle.register
async def _reveal(pressed: ids.ListHidden | ids.RevealMenu, request: Request, inputs: Inputs) -> None:
    step = await request.dispatcher.fights.current_as_gm(request.caller, "edit_combatants", still_open=True)
    view = request.view_of(step)
    if isinstance(pressed, ids.RevealMenu):
        if who := reveal.picked(view, inputs.value):
            await request.play(Edit(who, hidden=False))
        else:
            await request.reply.show(reveal.menu(view))
    elif pressed.page is None:  # a new message, because the reply to an import has other buttons that are still needed
        await request.reply.private([reveal.menu(view)])
    else:
        await request.reply.show(reveal.menu(view, pressed.page))


async def _can_undo(request: Request) -> bool:
    try:
        await request.dispatcher.fights.undoable(request.caller)
    except Refusal:
        return False
    return True
