"""A server's defaults, and who may start a fight on it."""

from msgspec.structs import replace

from bot.rules.core import settings
from bot.rules.core.errors import Refusal
from bot.rules.core.settings import Changes
from bot.service.channel_state import Locks
from bot.service.steps import Caller
from bot.storage.codec import FORMAT, ServerSettings, decode_settings, encode
from bot.storage.store import Store


class Servers:
    def __init__(self, store: Store) -> None:
        self._store, self._locks = store, Locks()

    async def settings(self, guild: int) -> ServerSettings:
        found = await self._store.server_settings(guild)
        return decode_settings(found[1], found[0]) if found else ServerSettings()

    async def change(self, caller: Caller, changes: Changes, gm_role: int | None) -> ServerSettings:
        """Change the defaults. The role @everyone, whose id is the server's, lets anyone start a fight again."""
        if not caller.manager:
            raise Refusal("manager_only")
        async with self._locks[caller.guild]:
            old = await self.settings(caller.guild)
            changes = settings.with_preset(changes, old.defaults.mode)
            new = replace(old, defaults=settings.changed(old.defaults, changes))
            if gm_role is not None:
                new = replace(new, gm_role=None if gm_role == caller.guild else gm_role)
            if new != old:
                await caller.require_awaited()
                await self._store.save_server_settings(caller.guild, FORMAT, encode(new))
            return new

    async def admit_gm(self, caller: Caller) -> ServerSettings:
        """Return the server's settings, refusing a member who may not run fights on it."""
        found = await self.settings(caller.guild)
        if found.gm_role is not None and found.gm_role not in caller.roles and not caller.manager:
            raise Refusal("gm_role")
        return found

    async def trusts(self, caller: Caller) -> bool:
        """Return whether a member may see every GM's preparations, as server managers and the GM role may."""
        return caller.manager or (await self.settings(caller.guild)).gm_role in caller.roles
