"""Commands that change no fight: /status, /roll, /help and /settings."""

import discord
from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog, Inputs, command, given_settings, handle, option, with_settings
from bot.delivery.dispatcher import Request
from bot.rules.catalog import DEFAULT, RULE_SETS
from bot.rules.core.errors import Refusal
from bot.rules.moves.roll_command import RollDice, roll_dice, saved_character
from bot.service.moderation import require_may_make
from bot.text import help
from bot.text.dice import roll_line
from bot.text.help import Asker
from bot.text.lines import Line
from bot.text.settings import house_rules
from bot.views import ids, rulebooks, secret_rolls
from bot.views.help import help_posts
from bot.views.markup import Text
from bot.views.posts import posts_of


async def _show_help(request: Request, topic: str | None) -> None:
    in_force, view = await request.dispatcher.rulebooks.in_force(request.caller), await request.latest_view()
    asker = Asker.NO_FIGHT if view is None or view.ended else Asker.GM if view.gm else Asker.PLAYER
    page = help.opening(*in_force, asker) if topic is None else help.page(*in_force, topic)
    await request.reply.show(*help_posts(page, help.menu(*in_force, asker)))


@handle.register
async def _topic_picked(menu: ids.HelpMenu, request: Request, inputs: Inputs) -> None:
    await _show_help(request, inputs.value)


class GeneralCog(BaseCog):
    @command("See the whole fight privately, with fresh buttons")
    async def status(self, request: Request) -> None:
        await request.show_status()

    @command("Roll dice, with or without a fight")
    @option("dice", "Such as 20, d20, 2d6+3, d20+str or 4d6kh3, and if you like, what for")
    @option("secret", "Show the result only to you and the fight's GMs")
    async def roll(self, request: Request, dice: str, secret: bool = False) -> None:
        fights, caller = self.dispatcher.fights, request.caller
        if (step := await fights.latest(caller.channel)) and not step.ended:
            if secret:
                await request.roll_in_secret(RollDice(dice))
            else:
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
        result = roll_line(character.name if character else caller.name, rolled)
        if secret:
            await request.reply.private(secret_rolls.without_fight(result))
            return
        for post in posts_of([result]):
            await self.dispatcher.outbox.say(caller.channel, request.reply, post)

    @command("How to play, and the rules in force")
    @option("topic", "One topic in full", autocomplete.topic)
    async def help(self, request: Request, topic: str | None = None) -> None:
        await _show_help(request, topic)

    @command("The server's house rules, copied into each new encounter")
    @option("gm_role", "Only this role may start fights; @everyone lets anyone")
    @option(
        "rulebook", "The rulebook of new pre-roll fights, or none for Terath's rules", autocomplete.rulebook_or_none
    )
    @app_commands.default_permissions(manage_guild=True)
    @with_settings
    async def settings(
        self,
        request: Request,
        gm_role: discord.Role | None = None,
        rulebook: str | None = None,
        **settings: int | str | None,
    ) -> None:
        wanted, role_id = given_settings(settings), gm_role.id if gm_role else None
        server, usual = await self.dispatcher.rulebooks.change_defaults(request.caller, wanted, role_id, rulebook)
        heading = Line("This server's defaults", "· copied into each new encounter", "⚙️")
        role = f"<@&{server.gm_role}>" if server.gm_role else "anyone"
        role_line = Text(f"**gm\\_role:** {role} · Who may start a fight")
        await request.emit([heading, *house_rules(server.defaults), rulebooks.default(usual), role_line])
