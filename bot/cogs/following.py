"""The buttons Follow my game and Stop following."""

from bot.cogs.base import Inputs, handle
from bot.delivery.dispatcher import Request
from bot.rules.core.errors import Refusal
from bot.rules.core.settings import Mode
from bot.service.steps import Step
from bot.views import following as views
from bot.views import ids


async def is_following(request: Request, step: Step) -> bool | None:
    """Return whether the fight is followed, or None if this member cannot follow it."""
    following = request.dispatcher.following
    if following is None or not await following.is_offered(request.interaction.user, step):
        return None
    return following.follows(step.encounter.id)


async def offer_to_follow(request: Request, step: Step) -> None:
    if step.settings.mode is Mode.ESO and await is_following(request, step) is False:
        await request.reply.private([views.offer(step.encounter.id)])


@handle.register
async def _pressed(button: ids.FollowGame | ids.StopFollowing, request: Request, inputs: Inputs) -> None:
    following, user = request.dispatcher.following, request.interaction.user
    if following is None:
        raise Refusal("no_chat_log")
    await request.reply.defer()  # a poll may be under way
    if isinstance(button, ids.FollowGame):
        on_clipboard = await following.start(user, request.caller)
        await request.reply.private([views.started(button.encounter, on_clipboard=on_clipboard)])
    else:
        await following.stop(user, button.encounter)
        await request.reply.private([views.STOPPED])
