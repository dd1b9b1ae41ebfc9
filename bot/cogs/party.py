"""/party."""

import discord
from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog, choices
from bot.rules.core.state import Side
from bot.rules.core.visibility import Reader
from bot.views import parties

_NAME = "The party's name"


class Party(BaseCog):
    group = app_commands.Group(name="party", description="GM: rosters kept on this server, of players or enemies")

    @group.command(description="GM: save this fight's combatants, and with the enemies the whole scene")
    @app_commands.describe(
        name=_NAME,
        side="Only this side; by default both. Bystanders, goals and cues go with the enemies",
        wounds="Keep their health, effects with no duration and spent uses as they are now",
        shared="Let whoever may start a fight load and read its enemies and hidden members",
    )
    @app_commands.choices(side=choices(Side))
    @app_commands.autocomplete(name=autocomplete.party)
    async def save(
        self,
        interaction: discord.Interaction,
        name: str,
        side: str | None = None,
        shared: bool = False,
        wounds: bool = False,
    ) -> None:
        async with self.dispatcher.request(interaction) as request:
            party, replaced = await self.dispatcher.parties.save(
                request.caller, name, Side(side) if side else None, shared=shared, wounds=wounds
            )
            await request.reply.private(parties.saved(party, replaced))

    @group.command(description="GM: add a saved party to this fight")
    @app_commands.describe(name=_NAME, hidden="Add them hidden, as reinforcements")
    @app_commands.autocomplete(name=autocomplete.party)
    async def load(self, interaction: discord.Interaction, name: str, hidden: bool | None = None) -> None:
        async with self.dispatcher.request(interaction) as request:
            step, party = await self.dispatcher.parties.load(request.caller, name, hidden)
            await request.announce(step, discreet=party.has_secrets)  # its very name may give something away
            await request.tell(parties.arrival(party, step.sight(Reader.GM), request.caller.member))

    @group.command(name="list", description="GM: this server's saved parties")
    async def list_parties(self, interaction: discord.Interaction) -> None:
        async with self.dispatcher.request(interaction) as request:
            await request.reply.private(parties.listing(await self.dispatcher.parties.listing(request.caller)))

    @group.command(description="GM: delete a party that you saved")
    @app_commands.describe(name=_NAME)
    @app_commands.autocomplete(name=autocomplete.party)
    async def delete(self, interaction: discord.Interaction, name: str) -> None:
        async with self.dispatcher.request(interaction) as request:
            await request.reply.private([parties.deleted(await self.dispatcher.parties.delete(request.caller, name))])

    @group.command(description="GM: a saved party as a CSV file that imports back the same")
    @app_commands.describe(name=_NAME)
    @app_commands.autocomplete(name=autocomplete.party)
    async def export(self, interaction: discord.Interaction, name: str) -> None:
        async with self.dispatcher.request(interaction) as request:
            await request.reply.private([parties.exported(await self.dispatcher.parties.find(request.caller, name))])
