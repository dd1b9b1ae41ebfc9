"""Joining a fight and advancing it: /join, /preroll, /next, /away and /undo."""

import discord
from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog, Inputs, handle
from bot.delivery.dispatcher import Request
from bot.rules.core.events import Claimed
from bot.rules.core.visibility import Reader
from bot.rules.moves.add_combatants import Join, Unclaimed
from bot.rules.moves.rounds import DraftRound, RollRound
from bot.rules.moves.turns import EndTurn, GiveTurn, MarkAway
from bot.rules.parsing.damage_types import damage_type
from bot.views import characters, ids
from bot.views.round_review import review as draft_view


async def _join(request: Request, move: Join, saved: str = "") -> None:
    try:
        step, character = await request.dispatcher.characters.join(request.caller, move, saved)
    except Unclaimed:
        await _ask_who_joins(request, damage_type(move.type or "") or "")
    else:
        view = request.view_of(step)
        await request.announce(step, characters.left_out(character, view) if character else ())
        if not character and (
            claimed := [event.who for event in step.seen_by(Reader.EVERYONE).events if isinstance(event, Claimed)]
        ):
            saved_ones = await request.dispatcher.characters.joinable(request.caller)
            await request.reply.private(characters.offer(saved_ones, view, request.member, claimed[0]))


async def _ask_who_joins(request: Request, typed_type: str = "", page: int = 0) -> None:
    saved = await request.dispatcher.characters.joinable(request.caller)
    await request.reply.show(characters.join_menu(await request.view(), request.caller.name, typed_type, page, saved))


class PlayingCog(BaseCog):
    @app_commands.command(description="Join the fight, or add another character of your own")
    @app_commands.describe(
        name="Your character; by default your saved one, or your display name", type="Your damage type, such as silver"
    )
    @app_commands.autocomplete(name=autocomplete.joinable, type=autocomplete.damage_types)
    async def join(self, interaction: discord.Interaction, name: str | None = None, type: str | None = None) -> None:
        async with self.dispatcher.request(interaction) as request:
            await _join(request, Join(name, request.caller.name, type))

    @app_commands.command(description="GM: roll the next round")
    @app_commands.describe(
        rolls="Dice that you set: Ana=14, Lord=17>Ana. Under d20: players=15, enemies=7",
        force="Cut the present round short",
        review="See it privately first, and retarget",
    )
    async def preroll(
        self, interaction: discord.Interaction, rolls: str | None = None, force: bool = False, review: bool = False
    ) -> None:
        async with self.dispatcher.request(interaction) as request:
            if review:
                await request.reply.show(draft_view(await request.play_quietly(DraftRound(rolls, force))))
            else:
                await request.play(RollRound(rolls, force))

    @app_commands.command(name="next", description="End the turn, and ping who is up")
    @app_commands.describe(to="GM: give the turn to this character. Under d20 a player can name an ally")
    @app_commands.autocomplete(to=autocomplete.anyone)
    async def next_turn(self, interaction: discord.Interaction, to: str | None = None) -> None:
        async with self.dispatcher.request(interaction) as request:
            if to is None:
                await request.play(EndTurn(found=await self.dispatcher.fights.turn_on_arrival(request.caller.channel)))
            else:
                await request.play(GiveTurn(to))

    @app_commands.command(description="Be passed over until you act again")
    @app_commands.describe(back="Come back instead")
    async def away(self, interaction: discord.Interaction, back: bool = False) -> None:
        await self.dispatcher.play(interaction, MarkAway(not back))

    @app_commands.command(description="Take back the last step: any as GM, or else your own")
    async def undo(self, interaction: discord.Interaction) -> None:
        async with self.dispatcher.request(interaction) as request:
            await request.undo()


@handle.register
async def _join_pressed(button: ids.Join, request: Request, inputs: Inputs) -> None:
    await _join(request, Join(None, request.caller.name))


@handle.register
async def _join_page(button: ids.JoinPage, request: Request, inputs: Inputs) -> None:
    await _ask_who_joins(request, page=button.page)


@handle.register
async def _join_new(button: ids.JoinNew, request: Request, inputs: Inputs) -> None:
    await _join(request, Join(None, request.caller.name, button.damage_type or None, new=True))


@handle.register
async def _join_unclaimed(menu: ids.JoinUnclaimed, request: Request, inputs: Inputs) -> None:
    await _join(request, Join(None, request.caller.name, menu.damage_type or None, int(inputs.value)))


@handle.register
async def _join_saved(pick: ids.JoinSaved, request: Request, inputs: Inputs) -> None:
    await _join(request, Join(None, request.caller.name, pick.damage_type or None), pick.character or inputs.value)
