"""Commands that change no fight: /status, /roll, /help and /settings."""

import discord
from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog, given_settings, with_settings
from bot.rules.catalog import DEFAULT, RULE_SETS
from bot.rules.core.errors import Refusal
from bot.rules.moves.roll_command import RollDice, roll_dice, saved_character
from bot.service.moderation import require_may_make
from bot.text import help
from bot.text.dice import roll_line
from bot.text.lines import Line
from bot.text.settings import house_rules
from bot.views import rulebooks
from bot.views.markup import Text, render
from bot.views.posts import posts_of
from bot.views.status import status


class GeneralCog(BaseCog):
    @app_commands.command(description="See the whole fight privately, with fresh buttons")
    async def status(self, interaction: discord.Interaction) -> None:
        async with self.dispatcher.request(interaction) as request:
            await request.reply.show(status(await request.view(), request.member))

    @app_commands.command(description="Roll dice, with or without a fight")
    @app_commands.describe(dice="Such as 20, d20, 2d6+3, d20+str or 4d6kh3, and if you like, what for")
    async def roll(self, interaction: discord.Interaction, dice: str) -> None:
        async with self.dispatcher.request(interaction) as request:
            fights, caller = self.dispatcher.fights, request.caller
            if (step := await fights.latest(caller.channel)) and not step.ended:
                await self.dispatcher.announce(await fights.play(caller, RollDice(dice)), request.reply)
                return
            require_may_make(caller, RollDice(dice))
            likeliest = step.rules if step else DEFAULT
            in_order = sorted(RULE_SETS.values(), key=lambda rules: rules is not likeliest)
            own = [
                saved_character(each.name, [(rules, each.sheets.get(rules.key, {})) for rules in in_order])
                for each in await self.dispatcher.characters.own(caller)
            ]
            rolled, character = roll_dice(dice, fights.roller, own, Refusal("no_character_to_roll"))
            for post in posts_of(render([roll_line(character.name if character else caller.name, rolled)])):
                await self.dispatcher.outbox.say(caller.channel, request.reply, post)

    @app_commands.command(description="How to play, and the rules in force")
    @app_commands.describe(topic="One topic in full")
    @app_commands.autocomplete(topic=autocomplete.topic)
    async def help(self, interaction: discord.Interaction, topic: str | None = None) -> None:
        async with self.dispatcher.request(interaction) as request:
            rules, settings, book = await self.dispatcher.rulebooks.in_force(request.caller)
            await request.emit(help.page(rules, settings, book, topic))

    @app_commands.command(description="The server's house rules, copied into each new encounter")
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.describe(
        gm_role="Only this role may start fights; @everyone lets anyone",
        rulebook="The rulebook of new pre-roll fights, or none for Terath's rules",
    )
    @app_commands.autocomplete(rulebook=autocomplete.rulebook_or_none)
    @with_settings
    async def settings(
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
        gm_role: discord.Role | None = None,
        rulebook: str | None = None,
    ) -> None:
        wanted = given_settings(locals())
        async with self.dispatcher.request(interaction) as request:
            server, usual = await self.dispatcher.rulebooks.change_defaults(
                request.caller, wanted, gm_role.id if gm_role else None, rulebook
            )
            heading = Line("This server's defaults", "· copied into each new encounter", "⚙️")
            role = Text(
                f"**gm\\_role:** {f'<@&{server.gm_role}>' if server.gm_role else 'anyone'} · Who may start a fight"
            )
            lines = [heading, *house_rules(server.defaults), rulebooks.default(usual)]
            await request.reply.private(posts_of([*render(lines), role]))
