"""/encounter."""

import asyncio

import discord
from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import RULE_TITLES, BaseCog, Inputs, given_settings, handle, option, plays, subcommand, with_settings
from bot.cogs.following import offer_to_follow
from bot.cogs.party import show_arrival
from bot.delivery.dispatcher import Request
from bot.delivery.send_errors import SendError, missing_permissions
from bot.rules.core.errors import Refusal
from bot.rules.core.settings import DuelMode, EnemyOrder, Mode
from bot.rules.moves.edit_combatants import ScaleEnemies
from bot.rules.moves.encounter import ChangeSettings, End, NameAssistant
from bot.service import export
from bot.service.next_fight import last_fight, newer_rulebook, start_next
from bot.service.start_fight import StartOptions
from bot.service.story import story_source
from bot.text.lines import Line
from bot.text.phrases import listed
from bot.text.settings import MEANINGS, house_rules
from bot.views import ids
from bot.views.encounter import end_question, forecast_posts, next_fight_question, outdated_rulebook
from bot.views.export_log import log_file
from bot.views.posts import Post
from bot.views.story import story_post

_WOUNDS = "Carry over health, effects with no duration, and spent uses"


async def _start_next(request: Request, title: str | None, *, wounds: bool) -> None:
    fights = request.dispatcher.fights
    await request.announce(step := await start_next(fights, request.caller, title, wounds=wounds))
    await request.emit(outdated_rulebook(await newer_rulebook(fights, step), begun=True))
    await offer_to_follow(request, step)


class EncounterCog(BaseCog):
    group = app_commands.Group(name="encounter", description="Start, set up and end this channel's fight")

    @subcommand(group, "Start a fight in this channel, with you as its GM")
    @option("rules", "The rule set; by default a saved scene's, or else pre-roll", choices=RULE_TITLES)
    @option("title", "A name for the fight")
    @option("enemies", "Pre-roll: when the enemies go", choices=EnemyOrder)
    @option("party", "A saved party, or last for this channel's previous players", autocomplete.starting_party)
    @option(
        "rulebook",
        "Pre-roll: a saved rulebook, or none for Terath's rules; by default a saved scene's or the server's",
        autocomplete.rulebook_or_none,
    )
    @option("wounds", "Bring the party's health, lasting effects and spent uses as they were left")
    @option("mode", MEANINGS["mode"], choices=Mode)
    @option("duel", MEANINGS["duel"], choices=DuelMode)
    async def start(
        self,
        request: Request,
        rules: str | None = None,
        title: str | None = None,
        enemies: str | None = None,
        party: str | None = None,
        rulebook: str | None = None,
        wounds: bool | None = None,
        mode: str | None = None,
        duel: str | None = None,
    ) -> None:
        caller, options = request.caller, StartOptions(rules, title, enemies, party, rulebook, wounds, mode, duel)
        step, saved = await self.dispatcher.starter.start(caller, options)
        # Even the party's name may be a secret.
        await request.announce(step, discreet=saved is not None and saved.has_secrets)
        if saved is not None:
            if wounds and not saved.has_wounds:
                detail = "since it was saved without wounds:true."
                await request.emit([Line(f"{saved.name} comes rested,", detail, "⚠️")])
            await show_arrival(request, saved, step)
        await offer_to_follow(request, step)
        thread = request.interaction.channel if isinstance(request.interaction.channel, discord.Thread) else None
        if thread and thread.is_private() and await self.dispatcher.boards.error(step) is SendError.NO_ACCESS:
            detail = "@mention me here to add me. The fight can go on, but without its board and timers until then."
            await request.emit([Line("I am not in this private thread.", detail, "⚠️")])
        elif missing := missing_permissions(request.interaction.app_permissions, thread=thread is not None):
            detail = "The fight can go on, but the board, timers or export may not. Ask a server manager."
            await request.emit([Line(f"I lack {listed(missing)} here.", detail, "⚠️")])

    @subcommand(group, "GM: end the fight with a recap; /undo reopens it")
    async def end(self, request: Request) -> None:
        await request.play(End())

    @subcommand(group, "GM: a new fight with the last one's characters, GMs, settings and rules", name="next")
    @option("title", "A name for the fight")
    @option("wounds", _WOUNDS)
    async def next_fight(self, request: Request, title: str | None = None, wounds: bool = False) -> None:
        await _start_next(request, title, wounds=wounds)

    @subcommand(group, "GM: name an assistant, who can do all that you can")
    @option("user", "Who")
    @option("remove", "Take the role away instead")
    async def assistant(self, request: Request, user: discord.User, remove: bool = False) -> None:
        if user.bot and not remove:
            raise Refusal("bot_as_gm")
        await request.play(NameAssistant(user.id, remove))

    @subcommand(group, "GM: this fight's house rules; with no option, shows them", name="set")
    @with_settings
    async def set_rules(self, request: Request, **settings: int | str | None) -> None:
        wanted = given_settings(settings)
        if wanted:
            await request.play(ChangeSettings(wanted))
        else:
            view = await request.view()
            await request.emit(house_rules(view.settings, view.settings_used, view.book))

    @subcommand(group, "GM: the fight as JSON and a readable log, privately")
    @option("previous", "Your last fight in this channel before the present one")
    async def export(self, request: Request, previous: bool = False) -> None:
        step = await self.dispatcher.fights.to_export(request.caller, previous=previous)
        await request.reply.defer()
        history = await self.dispatcher.fights.history(step)
        state, log = await asyncio.to_thread(lambda: (export.as_json(step, history), log_file(step, history)))
        files = {"encounter.json": state.encode(), **log}
        which = "Your last fight here, as it ended" if step.ended else "The fight as it stands"
        await request.reply.private([Post(f"{which}, and its log. Both hold your secrets.", files=files)])

    @subcommand(group, "The fight's emotes and results as a web page and as Markdown, privately")
    async def story(self, request: Request) -> None:
        await request.reply.defer()
        found = await story_source(self.dispatcher.fights, request.caller)
        deleted = None if found.emotes else set[int]()
        if request.interaction.app_permissions.read_message_history:  # without it Discord returns an empty history
            deleted = await self.dispatcher.moderation.deleted_emotes(request.caller.channel, found)
        await request.reply.private([await asyncio.to_thread(story_post, found, deleted)])

    @subcommand(group, "GM: the players' chances and the likely length, privately")
    @option("rounds", "The length you wish for, to suggest enemy health")
    @option("hidden", "Count hidden reinforcements too, without revealing them")
    async def forecast(self, request: Request, rounds: int | None = None, hidden: bool = False) -> None:
        step = await self.dispatcher.fights.current_as_gm(request.caller, "forecast", still_open=True)
        await request.reply.defer()
        found = await self.dispatcher.fights.forecast(request.caller, step, rounds, hidden=hidden)
        await request.reply.private(forecast_posts(found, step.encounter.id))


plays(ids.EndFight, lambda button: End(button.token))
plays(ids.ApplyForecast, lambda button: ScaleEnemies(button.toughest, button.hidden, button.checksum))


@handle.register
async def _ask_to_end(button: ids.AskToEnd, request: Request, inputs: Inputs) -> None:
    step = await request.dispatcher.fights.current_as_gm(request.caller, "end_encounter", still_open=True)
    await request.reply.private([end_question(request.view_of(step))])


@handle.register
async def _next_fight(button: ids.NextFight, request: Request, inputs: Inputs) -> None:
    fights = request.dispatcher.fights
    if button.wounds is None:
        last = await last_fight(fights, request.caller)
        await request.reply.private(next_fight_question(request.view_of(last), await newer_rulebook(fights, last)))
    else:
        await _start_next(request, None, wounds=button.wounds)
