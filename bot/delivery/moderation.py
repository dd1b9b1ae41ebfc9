"""Check for timeouts, lost permissions and deleted messages. No privileged intent is needed."""

import discord

from bot.delivery.api import Channels
from bot.delivery.failures import MEMBER_GONE, SEND_ERRORS, code_of
from bot.service.story import StorySource
from bot.views.emotes import pieces


def may_write(member: discord.Member, channel: object, permissions: discord.Permissions) -> bool:
    in_thread = isinstance(channel, discord.Thread)
    allowed = permissions.send_messages_in_threads if in_thread else permissions.send_messages
    return allowed and not member.is_timed_out()


class Moderation:
    def __init__(self, client: discord.Client, channels: Channels) -> None:
        self._client, self._channels = client, channels

    async def may_still_write(self, guild_id: int, channel_id: int, member_id: int) -> bool:
        """Return whether a member may still post. If the lookup fails, assume so: they could when they wrote."""
        if (guild := self._client.get_guild(guild_id)) is None or guild.unavailable:
            return True
        try:
            member = await self._channels.member(guild, member_id)
        except SEND_ERRORS as error:
            return code_of(error) != MEMBER_GONE
        channel = guild.get_channel_or_thread(channel_id)  # an archived thread is not cached
        if channel is None or (isinstance(channel, discord.Thread) and channel.parent is None):
            return not member.is_timed_out()
        return may_write(member, channel, channel.permissions_for(member))

    async def deleted_emotes(self, channel: int, story: StorySource) -> set[int] | None:
        """Return the steps that have a deleted emote message, or None if the channel cannot be read.

        The channel is read now, so deletions made while the bot was offline count. If all of the fight's earlier
        messages are gone too, the channel was cleared rather than moderated, and the emote is kept.
        """
        # A shortened emote still lists the messages that it no longer uses.
        steps = {each: row.number for row in story.emotes for each in row.message_ids[: len(pieces(row.text))]}
        steps |= {row.source: row.number for row in story.emotes if row.source and row.text}
        try:
            deleted = await self._deleted(channel, story.encounter, sorted(steps)) if steps else []
        except SEND_ERRORS:
            return None
        return {steps[message] for message in deleted}

    async def _deleted(self, channel: int, start: int, messages: list[int]) -> list[int]:
        page, deleted = await self._channels.messages(channel, after=start), []
        first = min((message for message, is_own in page.items() if is_own), default=max(page, default=messages[-1]))
        for message in (each for each in messages if each > first):
            if page and message > max(page):
                page = await self._channels.messages(channel, after=message - 1)
            if message not in page:
                deleted.append(message)
        return deleted
