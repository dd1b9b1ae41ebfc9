"""Commands that change no fight: /status, /roll, /help and /settings."""

import discord
from discord import app_commands

from bot.cogs import complete
from bot.cogs.base import DeskCog
from bot.cogs.options import changes, with_settings
from bot.rules.catalog import DEFAULT
from bot.rules.dice import parse
from bot.rules.wording import Line
from bot.ui import help
from bot.ui.markup import Text, render
from bot.ui.posts import posts_of
from bot.ui.status import status


class General(DeskCog):
    @app_commands.command(description="See the whole fight privately, with fresh buttons")
    async def status(self, interaction: discord.Interaction) -> None:
        async with self.desk.visit(interaction) as visit:
            await visit.reply.show(status(await visit.current(), interaction.user.id))

    @app_commands.command(description="Roll dice, with or without a fight")
    @app_commands.describe(dice="Such as d20, 2d6+3 or 4d6kh3")
    async def roll(self, interaction: discord.Interaction, dice: str) -> None:
        async with self.desk.visit(interaction) as visit:
            rolled = parse(dice).roll(self.desk.fights.roller)
            line = Line(f"{visit.caller.name} rolls {rolled.total}.", str(rolled), "🎲")
            for post in posts_of(render([line], gm=False)):
                await self.desk.delivery.say(visit.caller.channel, visit.reply, post)

    @app_commands.command(description="How to play, and the rules in force")
    @app_commands.describe(topic="One topic in full")
    @app_commands.autocomplete(topic=complete.topic)
    async def help(self, interaction: discord.Interaction, topic: str | None = None) -> None:
        async with self.desk.visit(interaction) as visit:
            step = await self.desk.fights.latest(visit.caller.channel)
            if step and not step.fight.ended:
                await visit.tell(help.page(step.rules, step.fight.settings, topic))
            else:
                await visit.tell(
                    help.page(DEFAULT, (await self.desk.servers.settings(visit.caller.guild)).defaults, topic)
                )

    @app_commands.command(description="The server's house rules, copied into each new encounter")
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.describe(gm_role="Only this role may start fights; @everyone lets anyone")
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
        gm_role: discord.Role | None = None,
    ) -> None:
        wanted = changes(locals())
        async with self.desk.visit(interaction) as visit:
            server = await self.desk.servers.change(visit.caller, wanted, gm_role.id if gm_role else None)
            heading = Line("This server's defaults", "· copied into each new encounter", "⚙️")
            role = Text(
                f"**gm\\_role:** {f'<@&{server.gm_role}>' if server.gm_role else 'anyone'} · Who may start a fight"
            )
            await visit.reply.private(posts_of([*render([heading, *help.house_rules(server.defaults)], gm=True), role]))
