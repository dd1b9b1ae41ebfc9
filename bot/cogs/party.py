"""/party."""

from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog, Inputs, handle, option, subcommand
from bot.delivery.dispatcher import Request
from bot.rules.core.state import Side
from bot.rules.core.visibility import Reader
from bot.service.parties import Party, WouldLose
from bot.service.steps import Step
from bot.views import cues, ids, parties

_named = option("name", "The party's name", autocomplete.party)


class PartyCog(BaseCog):
    group = app_commands.Group(name="party", description="GM: groups of players or enemies saved on this server")

    @subcommand(group, "GM: save this fight's combatants to use again, with its goals and cues")
    @_named
    @option("side", "Only this side; by default both. Bystanders, goals and cues go with the enemies", choices=Side)
    @option("shared", "Let anyone who can start a fight load it and see its enemies and hidden members")
    @option("wounds", "Save things as they are now: health, effects, spent uses, goals and waiting cues")
    async def save(
        self, request: Request, name: str, side: str | None = None, shared: bool = False, wounds: bool = False
    ) -> None:
        await _save(request, name, Side(side) if side else None, shared=shared, wounds=wounds)

    @subcommand(group, "GM: add a saved party to this fight")
    @_named
    @option("hidden", "Add them hidden, as reinforcements")
    async def load(self, request: Request, name: str, hidden: bool | None = None) -> None:
        step, party = await self.dispatcher.parties.load(request.caller, name, hidden)
        await request.announce(step, discreet=party.has_secrets)  # even its name may be a secret
        await show_arrival(request, party, step)

    @subcommand(group, "GM: list this server's saved parties", name="list")
    async def list_parties(self, request: Request) -> None:
        await request.reply.private(parties.listing(await self.dispatcher.parties.listing(request.caller)))

    @subcommand(group, "GM: delete a party that you saved")
    @_named
    async def delete(self, request: Request, name: str) -> None:
        await _delete(request, name)

    @subcommand(group, "GM: download a saved party as a CSV file that you can import again")
    @_named
    async def export(self, request: Request, name: str) -> None:
        await request.reply.private([parties.exported(await self.dispatcher.parties.find(request.caller, name))])


async def show_arrival(request: Request, party: Party, step: Step) -> None:
    """Tell the GM privately what a loaded party has brought."""
    await request.emit(parties.arrival(party, step.view(Reader.GM)))
    await request.reply.private(cues.brought(party, step.view(Reader.GM)))


@handle.register
async def _confirmed(button: ids.ReplaceParty | ids.DeleteParty, request: Request, inputs: Inputs) -> None:
    name = await request.dispatcher.parties.name_of(request.caller, button.party)
    if isinstance(button, ids.DeleteParty):
        await _delete(request, name, button.token)
    else:
        await _save(request, name, button.side, shared=button.shared, wounds=button.wounds, confirmed=button.token)


async def _delete(request: Request, name: str, confirmed: int | None = None) -> None:
    try:
        posts = [parties.deleted(await request.dispatcher.parties.delete(request.caller, name, confirmed=confirmed))]
    except WouldLose as question:
        posts = parties.delete_question(question)
    await request.reply.show(*posts)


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
    await request.reply.show(*posts)
