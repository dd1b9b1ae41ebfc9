"""/encounter."""

import asyncio

import discord
from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog, Inputs, choices, given_settings, handle, labelled, with_settings
from bot.delivery.dispatcher import Request
from bot.delivery.send_errors import SendError, missing_permissions
from bot.rules.core.errors import Refusal
from bot.rules.core.settings import EnemyOrder
from bot.rules.core.visibility import Reader
from bot.rules.moves.edit_combatants import ScaleEnemies
from bot.rules.moves.encounter import ChangeSettings, End, NameAssistant
from bot.service import export
from bot.service.next_fight import last_fight, newer_rulebook, start_next
from bot.service.start_fight import StartOptions
from bot.service.story import story_source
from bot.text.catalog import VOCABULARIES
from bot.text.lines import Line
from bot.text.phrases import listed
from bot.text.settings import house_rules
from bot.views import cues, ids, parties
from bot.views.encounter import forecast_posts, next_fight_question, outdated_rulebook
from bot.views.log import log_file
from bot.views.posts import Post
from bot.views.story import story_post

_WOUNDS = "Carry over health, effects with no duration, and spent uses"


async def _start_next(request: Request, title: str | None, *, wounds: bool) -> None:
    fights = request.dispatcher.fights
    await request.announce(step := await start_next(fights, request.caller, title, wounds=wounds))
    await request.emit(outdated_rulebook(await newer_rulebook(fights, step), begun=True))


class EncounterCog(BaseCog):
    group = app_commands.Group(name="encounter", description="Start, set up and end this channel's fight")

    @group.command(description="Start a fight in this channel, with you as its GM")
    @app_commands.describe(
        rules="The rule set; by default a saved scene's, or else pre-roll",
        title="A name for the fight",
        enemies="Pre-roll: when the enemies go",
        party="A saved party, or last for this channel's previous players",
        rulebook="Pre-roll: a saved rulebook, or none for Terath's rules; by default a saved scene's or the server's",
        wounds="Bring the party's health, lasting effects and spent uses as they were left",
    )
    @app_commands.choices(
        rules=labelled(**{key: words.title for key, words in VOCABULARIES.items()}), enemies=choices(EnemyOrder)
    )
    @app_commands.autocomplete(party=autocomplete.starting_party, rulebook=autocomplete.rulebook_or_none)
    async def start(
        self,
        interaction: discord.Interaction,
        rules: str | None = None,
        title: str | None = None,
        enemies: str | None = None,
        party: str | None = None,
        rulebook: str | None = None,
        wounds: bool | None = None,
    ) -> None:
        async with self.dispatcher.request(interaction) as request:
            caller, options = request.caller, StartOptions(rules, title, enemies, party, rulebook, wounds)
            step, saved = await self.dispatcher.starter.start(caller, options)
            # Even the party's name may be a secret.
            await request.announce(step, discreet=saved is not None and saved.has_secrets)
            if saved is not None and wounds and not saved.has_wounds:
                await request.emit(
                    [Line(f"{saved.name} comes rested,", "since it was saved without wounds:true.", "⚠️")]
                )
            if saved is not None:
                await request.emit(parties.arrival(saved, step.view(Reader.GM)))
                await request.reply.private(cues.brought(saved, step.view(Reader.GM)))
            thread = interaction.channel if isinstance(interaction.channel, discord.Thread) else None
            if thread and thread.is_private() and await self.dispatcher.boards.error(step) is SendError.NO_ACCESS:
                detail = "@mention me here to add me. The fight can go on, but without its board and timers until then."
                await request.emit([Line("I am not in this private thread.", detail, "⚠️")])
            elif missing := missing_permissions(interaction.app_permissions, thread=thread is not None):
                detail = "The fight can go on, but the board, timers or export may not. Ask a server manager."
                await request.emit([Line(f"I lack {listed(missing)} here.", detail, "⚠️")])

    @group.command(description="GM: end the fight with a recap; /undo reopens it")
    async def end(self, interaction: discord.Interaction) -> None:
        await self.dispatcher.play(interaction, End())

    @group.command(name="next", description="GM: a new fight with the last one's characters, GMs, settings and rules")
    @app_commands.describe(title="A name for the fight", wounds=_WOUNDS)
    async def next_fight(
        self, interaction: discord.Interaction, title: str | None = None, wounds: bool = False
    ) -> None:
        async with self.dispatcher.request(interaction) as request:
            await _start_next(request, title, wounds=wounds)

    @group.command(description="GM: name an assistant, who can do all that you can")
    @app_commands.describe(user="Who", remove="Take the role away instead")
    async def assistant(self, interaction: discord.Interaction, user: discord.User, remove: bool = False) -> None:
        async with self.dispatcher.request(interaction) as request:
            if user.bot and not remove:
                raise Refusal("bot_as_gm")
            await request.play(NameAssistant(user.id, remove))

    @group.command(name="set", description="GM: this fight's house rules; with no option, shows them")
    @with_settings
    async def set_rules(
        self,
        interaction: discord.Interaction,
        health: int | None = None,
        points: int | None = None,
        hit: int | None = None,
        heal_min: int | None = None,
        crit: str | None = None,
        order: str | None = None,
        enemies: str | None = None,
        advance: str | None = None,
        enemy_health: str | None = None,
        remind: int | None = None,
        skip: int | None = None,
        game_chat: int | None = None,
        beat: int | None = None,
        emotes: str | None = None,
        sheets: str | None = None,
    ) -> None:
        wanted = given_settings(locals())
        async with self.dispatcher.request(interaction) as request:
            if wanted:
                await request.play(ChangeSettings(wanted))
            else:
                view = await request.view()
                await request.emit(house_rules(view.settings, view.settings_used))

    @group.command(description="GM: the fight as JSON and a readable log, privately")
    @app_commands.describe(previous="Your last fight in this channel before the present one")
    async def export(self, interaction: discord.Interaction, previous: bool = False) -> None:
        async with self.dispatcher.request(interaction) as request:
            step = await self.dispatcher.fights.to_export(request.caller, previous=previous)
            history = await self.dispatcher.fights.history(step)
            state, log = await asyncio.to_thread(lambda: (export.as_json(step, history), log_file(step, history)))
            files = {"encounter.json": state.encode(), **log}
            which = "Your last fight here, as it ended" if step.ended else "The fight as it stands"
            await request.reply.private([Post(f"{which}, and its log. Both hold your secrets.", files=files)])

    @group.command(description="The fight's emotes and results as a web page and as Markdown, privately")
    async def story(self, interaction: discord.Interaction) -> None:
        async with self.dispatcher.request(interaction) as request:
            await request.reply.defer()
            found = await story_source(self.dispatcher.fights, request.caller)
            deleted = None if found.emotes else set[int]()
            if interaction.app_permissions.read_message_history:  # without it Discord returns an empty history
                deleted = await self.dispatcher.moderation.deleted_emotes(request.caller.channel, found)
            await request.reply.private([await asyncio.to_thread(story_post, found, deleted)])

    @group.command(description="GM: the players' chances and the likely length, privately")
    @app_commands.describe(
        rounds="The length you wish for, to suggest enemy health",
        hidden="Count hidden reinforcements too, without revealing them",
    )
    async def forecast(self, interaction: discord.Interaction, rounds: int | None = None, hidden: bool = False) -> None:
        async with self.dispatcher.request(interaction) as request:
            step = await self.dispatcher.fights.current_as_gm(request.caller, "forecast", still_open=True)
            await request.reply.defer()
            found = await self.dispatcher.fights.forecast(request.caller, step, rounds, hidden=hidden)
            await request.reply.private(forecast_posts(found, step.encounter.id))


@handle.register
async def _end_fight(button: ids.EndFight, request: Request, inputs: Inputs) -> None:
    await request.play(End(button.token))


@handle.register
async def _next_fight(button: ids.NextFight, request: Request, inputs: Inputs) -> None:
    fights = request.dispatcher.fights
    if button.wounds is None:
        last = await last_fight(fights, request.caller)
        await request.reply.private(next_fight_question(request.view_of(last), await newer_rulebook(fights, last)))
    else:
        await _start_next(request, None, wounds=button.wounds)


@handle.register
async def _apply_forecast(button: ids.ApplyForecast, request: Request, inputs: Inputs) -> None:
    await request.play(ScaleEnemies(button.toughest, button.hidden, button.checksum))
