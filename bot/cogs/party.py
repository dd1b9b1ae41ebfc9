"""/party."""

import discord
from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog, Inputs, choices, handle
from bot.delivery.dispatcher import Request
from bot.rules.core.state import Side
from bot.rules.core.visibility import Reader
from bot.service.parties import WouldLose
from bot.views import cues, ids, parties

_NAME = "The party's name"


class PartyCog(BaseCog):
    group = app_commands.Group(name="party", description="GM: rosters kept on this server, of players or enemies")

    @group.command(description="GM: save this fight's combatants, and with the enemies the whole scene")
    @app_commands.describe(
        name=_NAME,
        side="Only this side; by default both. Bystanders, goals and cues go with the enemies",
        wounds="Save things as they stand: health, effects, spent uses, goals and waiting cues",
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
            await _save(request, name, Side(side) if side else None, shared=shared, wounds=wounds)

    @group.command(description="GM: add a saved party to this fight")
    @app_commands.describe(name=_NAME, hidden="Add them hidden, as reinforcements")
    @app_commands.autocomplete(name=autocomplete.party)
    async def load(self, interaction: discord.Interaction, name: str, hidden: bool | None = None) -> None:
        async with self.dispatcher.request(interaction) as request:
            step, party = await self.dispatcher.parties.load(request.caller, name, hidden)
            await request.announce(step, discreet=party.has_secrets)  # even its name may be a secret
            await request.emit(parties.arrival(party, step.view(Reader.GM)))
            await request.reply.private(cues.brought(party, step.view(Reader.GM)))

    @group.command(name="list", description="GM: this server's saved parties")
    async def list_parties(self, interaction: discord.Interaction) -> None:
        async with self.dispatcher.request(interaction) as request:
            await request.reply.private(parties.listing(await self.dispatcher.parties.listing(request.caller)))

    @group.command(description="GM: delete a party that you saved")
    @app_commands.describe(name=_NAME)
    @app_commands.autocomplete(name=autocomplete.party)
    async def delete(self, interaction: discord.Interaction, name: str) -> None:
        async with self.dispatcher.request(interaction) as request:
            await _delete(request, name)

    @group.command(description="GM: a saved party as a CSV file that imports back the same")
    @app_commands.describe(name=_NAME)
    @app_commands.autocomplete(name=autocomplete.party)
    async def export(self, interaction: discord.Interaction, name: str) -> None:
        async with self.dispatcher.request(interaction) as request:
            await request.reply.private([parties.exported(await self.dispatcher.parties.find(request.caller, name))])


@handle.register
async def _replace(button: ids.ReplaceParty, request: Request, inputs: Inputs) -> None:
    name = await request.dispatcher.parties.name_of(request.caller, button.party)
    await _save(request, name, button.side, shared=button.shared, wounds=button.wounds, confirmed=button.token)


@handle.register
async def _confirm_delete(button: ids.DeleteParty, request: Request, inputs: Inputs) -> None:
    await _delete(request, await request.dispatcher.parties.name_of(request.caller, button.party), button.token)


async def _delete(request: Request, name: str, confirmed: int | None = None) -> None:
    try:
        posts = [parties.deleted(await request.dispatcher.parties.delete(request.caller, name, confirmed=confirmed))]
    except WouldLose as question:
        posts = parties.delete_question(question)
    await request.reply.show(posts[0])
    await request.reply.private(posts[1:])


async def _save(
    request: Request, name: str, side: Side | None, *, shared: bool, wounds: bool, confirmed: int | None = None
) -> None:
    caller, service = request.caller, request.dispatcher.parties
    try:
        party, replaced = await service.save(caller, name, side, shared=shared, wounds=wounds, confirmed=confirmed)
    except WouldLose as question:
        encounter = (await request.dispatcher.fights.current(caller)).encounter.id
        confirm = ids.ReplaceParty(encounter, question.party.id, question.token, side, shared, wounds)
        posts = parties.replace_question(question, confirm)
    else:
        posts = parties.saved(party, replaced, with_losses=confirmed is not None)
    await request.reply.show(posts[0])
    await request.reply.private(posts[1:])
