"""The Discord client."""

import logging

import discord
from discord import app_commands
from discord.ext import commands

from bot.cogs import corrections, more  # noqa: F401 (these register handlers)
from bot.cogs.actions import ActionsCog
from bot.cogs.buttons import ButtonsCog
from bot.cogs.character import CharacterCog
from bot.cogs.combatant import CombatantsCog
from bot.cogs.d20 import D20Cog
from bot.cogs.encounter import EncounterCog
from bot.cogs.general import GeneralCog
from bot.cogs.party import PartyCog
from bot.cogs.playing import PlayingCog
from bot.cogs.privacy import PrivacyCog
from bot.cogs.round_entry import RoundEntryCog
from bot.cogs.rulebook import RulebookCog
from bot.cogs.scenes import ScenesCog
from bot.cogs.selftest import SelfTestCog
from bot.cogs.writing import WritingCog
from bot.config import Config
from bot.delivery.dispatcher import Dispatcher
from bot.delivery.failures import log_autocomplete_failures
from bot.delivery.registration import sync_commands
from bot.delivery.send_errors import PERMISSIONS
from bot.rules.core.errors import Refusal
from bot.storage.store import Store

log = logging.getLogger(__name__)

_OUTDATED = (app_commands.CommandNotFound, app_commands.CommandSignatureMismatch, app_commands.TransformerError)

COGS = (
    EncounterCog,
    CombatantsCog,
    PartyCog,
    RulebookCog,
    PlayingCog,
    CharacterCog,
    ActionsCog,
    ScenesCog,
    WritingCog,
    RoundEntryCog,
    D20Cog,
    GeneralCog,
    PrivacyCog,
    SelfTestCog,
    ButtonsCog,
)


class _Tree(app_commands.CommandTree["_Bot"]):
    async def interaction_check(self, interaction: discord.Interaction["_Bot"]) -> bool:
        return await self.client.dispatcher.admit(interaction)

    async def on_error(self, interaction: discord.Interaction["_Bot"], error: app_commands.AppCommandError) -> None:
        """Report an error raised before the command's own code ran."""
        async with self.client.dispatcher.request(interaction):
            if isinstance(error, _OUTDATED):
                raise Refusal("old_command")
            raise error


class _Bot(commands.AutoShardedBot):
    dispatcher: Dispatcher

    def __init__(self, config: Config) -> None:
        count, ids = config.discord.shards or (1, [0])
        super().__init__(
            commands.when_mentioned,
            help_command=None,
            tree_cls=_Tree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            allowed_contexts=app_commands.AppCommandContext(guild=True),
            # A user install could start a fight without the bot.
            allowed_installs=app_commands.AppInstallationType(guild=True),
            max_messages=None,
            shard_count=count,
            shard_ids=ids,
        )
        self._config = config
        log_autocomplete_failures()

    async def setup_hook(self) -> None:
        store = await Store.open(self._config.database.url, self._config.discord.shards)
        self.dispatcher = Dispatcher(self, store, self._config.discord.board_delay, self._config.game)
        for cog in (kind(self.dispatcher) for kind in COGS):
            await self.add_cog(cog)
            for menu in cog.menus():
                self.tree.add_command(menu)
        await sync_commands(self)
        await self.dispatcher.open()
        log.info("Invite the bot with %s", invite_url(self.application_id or 0))

    async def on_ready(self) -> None:
        self._log_online()

    async def on_guild_join(self, guild: discord.Guild) -> None:
        self._log_online()

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        self._log_online()

    def _log_online(self) -> None:
        count = len(self.guilds)
        advice = "" if count else " Open the invite link above to add it to yours."
        log.info("%s is online in %d %s.%s", self.user, count, "server" if count == 1 else "servers", advice)

    async def on_thread_join(self, thread: discord.Thread) -> None:
        await self.dispatcher.joined_thread(thread.id)

    async def close(self) -> None:
        if hasattr(self, "dispatcher"):
            await self.dispatcher.close()
        await super().close()


def create_bot(config: Config) -> commands.AutoShardedBot:
    """Create the client. Logging in migrates the database and syncs the commands; `close` closes the database."""
    return _Bot(config)


def invite_url(application: int) -> str:
    """Return the link that adds the bot to a server, with the permissions that it needs."""
    return discord.utils.oauth_url(application, permissions=discord.Permissions(**dict.fromkeys(PERMISSIONS, True)))
