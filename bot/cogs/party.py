"""/party."""

import discord
from discord import app_commands

from bot import rosters
from bot.cogs import complete
from bot.cogs.base import DeskCog, choices
from bot.rules.recruit import Side
from bot.rules.wording import Line, listed
from bot.service.parties import members
from bot.storage.records import PartyRow
from bot.ui.markup import escape
from bot.ui.posts import Post

_NAME = "The party's name"


class Party(DeskCog):
    group = app_commands.Group(name="party", description="GM: rosters kept on this server, of players or enemies")

    @group.command(description="GM: save this fight's combatants, at full health")
    @app_commands.describe(name=_NAME, side="Only this side; by default both")
    @app_commands.choices(side=choices(Side))
    @app_commands.autocomplete(name=complete.party)
    async def save(self, interaction: discord.Interaction, name: str, side: str | None = None) -> None:
        async with self.desk.visit(interaction) as visit:
            party = await self.desk.parties.save(visit.caller, name, Side(side) if side else None)
            await visit.tell([Line(f"Saved {party.name}:", _contents(party, 30), "💾")])

    @group.command(description="GM: add a saved party to this fight")
    @app_commands.describe(name=_NAME, hidden="Add them hidden, as reinforcements")
    @app_commands.autocomplete(name=complete.party)
    async def load(self, interaction: discord.Interaction, name: str, hidden: bool | None = None) -> None:
        async with self.desk.visit(interaction) as visit:
            await visit.announce(await self.desk.parties.load(visit.caller, name, hidden))

    @group.command(name="list", description="GM: this server's saved parties")
    async def list_parties(self, interaction: discord.Interaction) -> None:
        async with self.desk.visit(interaction) as visit:
            lines = []
            for party, readable in await self.desk.parties.listing(visit.caller):
                inside = _contents(party, 4) if readable else "for GMs' eyes"
                lines.append(Line(f"{party.name}:", f"{inside} · saved by", member=party.saver))
            await visit.tell(lines or [Line(detail="No party is saved yet. Add combatants, then use /party save.")])

    @group.command(description="GM: delete a party that you saved")
    @app_commands.describe(name=_NAME)
    @app_commands.autocomplete(name=complete.party)
    async def delete(self, interaction: discord.Interaction, name: str) -> None:
        async with self.desk.visit(interaction) as visit:
            party = await self.desk.parties.delete(visit.caller, name)
            await visit.reply.private([_as_file(party, "is deleted. This file can bring it back")])

    @group.command(description="GM: a saved party as a CSV file that imports back the same")
    @app_commands.describe(name=_NAME)
    @app_commands.autocomplete(name=complete.party)
    async def export(self, interaction: discord.Interaction, name: str) -> None:
        async with self.desk.visit(interaction) as visit:
            party = await self.desk.parties.for_export(visit.caller, name)
            await visit.reply.private([_as_file(party, "is in this file. Add it to a fight")])


def _contents(party: PartyRow, most: int) -> str:
    return listed((recruit.name for recruit in members(party)), most)


def _as_file(party: PartyRow, news: str) -> Post:
    content = f"**{escape(party.name)}** {news} with /combatant import."
    return Post(content, files={"party.csv": rosters.write_csv(members(party))})
