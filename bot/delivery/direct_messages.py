"""Direct messages, for GMs who cannot be reached through an interaction."""

import logging
from collections.abc import Sequence

from bot.delivery.api import SEND_ERRORS, Channels, describe
from bot.delivery.send_errors import SendError, classify_error
from bot.rules.core.state import FORMER_MEMBER
from bot.service.channel_state import Tasks
from bot.views.posts import Post

log = logging.getLogger(__name__)

_CLOSED_FOR = 3600.0  # seconds; each 403 counts towards Discord's IP ban


class DirectMessages:
    def __init__(self, channels: Channels) -> None:
        self._channels, self._closed, self.tasks = channels, set[int](), Tasks()

    def write(self, members: Sequence[int], posts: Sequence[Post]) -> None:
        """Send in the background. A member who has disabled direct messages is skipped for an hour."""
        self.tasks.start(self._write(members, posts))

    async def _write(self, members: Sequence[int], posts: Sequence[Post]) -> None:
        for member in (member for member in members if member != FORMER_MEMBER and member not in self._closed):
            try:
                channel = await self._channels.direct(member)
                for post in posts:
                    await self._channels.send(channel, post)
            except SEND_ERRORS as error:
                log.warning("Cannot write to member %d: %s", member, describe(error))
                if classify_error(error) is not SendError.TRANSIENT:
                    self._close(member)

    def _close(self, member: int) -> None:
        async def reopen() -> None:
            self._closed.discard(member)

        self._closed.add(member)
        self.tasks.later(member, _CLOSED_FOR, reopen)
