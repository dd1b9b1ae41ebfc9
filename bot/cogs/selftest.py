"""/selftest: who may run it, and getting its result to them."""

import logging
from collections.abc import Sequence
from contextlib import suppress

from discord import app_commands

from bot.cogs.base import BaseCog, command
from bot.delivery.api import Channels
from bot.delivery.dispatcher import Dispatcher, Request
from bot.delivery.failures import SEND_ERRORS
from bot.rules.core.errors import Refusal
from bot.selftest import results
from bot.selftest.checks import SelfTest
from bot.views.posts import Post

log = logging.getLogger(__name__)


class SelfTestCog(BaseCog):
    def __init__(self, dispatcher: Dispatcher) -> None:
        super().__init__(dispatcher)
        self._running: set[int] = set()  # server ids

    @command("Server managers: check in about a minute that the bot works here; use a spare channel")
    @app_commands.default_permissions(manage_guild=True)
    async def selftest(self, request: Request) -> None:
        caller, test = request.caller, SelfTest(request)
        if not caller.manager:  # a server can override the default permissions
            raise Refusal("selftest_manager_only")
        if (step := await self.dispatcher.fights.latest(caller.channel)) and not step.ended:
            raise Refusal("selftest_in_fight")
        if caller.guild in self._running:
            raise Refusal("selftest_running")
        self._running.add(caller.guild)
        try:
            found = await test.run()
        finally:
            self._running.discard(caller.guild)
        report = results.bug_report(found, request.interaction)
        # The file goes separately, so that a failed upload cannot take the summary with it.
        told = await _tell(request, results.summary(found, test.messages.left_behind))
        filed = await _tell(request, [results.attached(report)])
        log.info("%s", results.headline(found) if told and filed else report)


async def _tell(request: Request, posts: Sequence[Post]) -> bool:
    """Reply privately, or else send a direct message, since replies may be what is broken. Return whether it worked."""
    if await request.reply.private(posts):
        return True
    channels = Channels(request.interaction.client)
    with suppress(*SEND_ERRORS):
        channel = await channels.direct(request.member)
        for post in posts:
            await channels.send(channel, post)
        return True
    return False
