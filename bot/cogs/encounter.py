"""/encounter."""

import asyncio
import gzip

import discord
from discord import app_commands

from bot.cogs import complete
from bot.cogs.base import DeskCog, choices, labelled
from bot.cogs.options import changes, with_settings
from bot.forecast import forecast
from bot.rules.catalog import DEFAULT, RULE_SETS
from bot.rules.encounter import ChangeSettings, End, NameAssistant, Start
from bot.rules.errors import Refusal
from bot.rules.settings import EnemyOrder
from bot.rules.wording import Line, listed
from bot.service import export
from bot.service.steps import Step
from bot.storage.records import StepRow
from bot.ui import help
from bot.ui.posts import Post
from bot.ui.trouble import missing_permissions

_LARGEST_FILE = 6_000_000


class Encounter(DeskCog):
    group = app_commands.Group(name="encounter", description="Start, set up and end this channel's fight")

    @group.command(description="Start a fight in this channel, with you as its GM")
    @app_commands.describe(
        rules="The rule set; pre-roll by default",
        title="A name for the fight",
        enemies="Pre-roll: when the enemies go",
        party="A saved party, or last for this channel's previous players",
    )
    @app_commands.choices(
        rules=labelled(**{key: rules.title for key, rules in RULE_SETS.items()}), enemies=choices(EnemyOrder)
    )
    @app_commands.autocomplete(party=complete.starting_party)
    async def start(
        self,
        interaction: discord.Interaction,
        rules: str = DEFAULT.key,
        title: str | None = None,
        enemies: str | None = None,
        party: str | None = None,
    ) -> None:
        async with self.desk.visit(interaction) as visit:
            caller = visit.caller
            server = await self.desk.servers.admit_gm(caller)
            recruits = () if party is None else await self.desk.parties.for_start(caller, party)
            move = Start(title, {} if enemies is None else {"enemies": enemies}, recruits)
            await visit.announce(await self.desk.fights.start(caller, rules, server.defaults, move))
            thread = isinstance(interaction.channel, discord.Thread)
            if missing := missing_permissions(interaction.app_permissions, thread=thread):
                detail = "The fight can go on, but the board, timers or export may not. Ask a server manager."
                await visit.tell([Line(f"I lack {listed(missing)} here.", detail, "⚠️")])

    @group.command(description="GM: end the fight with a recap; /undo reopens it")
    async def end(self, interaction: discord.Interaction) -> None:
        await self.desk.play(interaction, End())

    @group.command(description="GM: name an assistant, who can do all that you can")
    @app_commands.describe(user="Who", remove="Take the role away instead")
    async def assistant(self, interaction: discord.Interaction, user: discord.User, remove: bool = False) -> None:
        async with self.desk.visit(interaction) as visit:
            if user.bot and not remove:
                raise Refusal("A bot cannot run a fight. Pick a person.")
            await visit.play(NameAssistant(user.id, remove))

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
    ) -> None:
        wanted = changes(locals())
        async with self.desk.visit(interaction) as visit:
            if wanted:
                await visit.play(ChangeSettings(wanted))
            else:
                step = await visit.current()
                await visit.tell(help.house_rules(step.fight.settings, step.rules.unused_settings))

    @group.command(description="GM: the fight as JSON and a readable log, privately")
    async def export(self, interaction: discord.Interaction) -> None:
        async with self.desk.visit(interaction) as visit:
            step = await visit.current_as_gm("export a fight")
            rows = await self.desk.store.steps(step.encounter.id, states=False)
            files = await asyncio.to_thread(_files, step, rows)
            await visit.reply.private(
                [Post("The fight as it stands, and its log. Both hold your secrets.", files=files)]
            )

    @group.command(description="GM: the players' chances and the likely length, privately")
    @app_commands.describe(rounds="The length you wish for, to suggest enemy health")
    async def forecast(self, interaction: discord.Interaction, rounds: int | None = None) -> None:
        async with self.desk.visit(interaction) as visit:
            step = await visit.current_as_gm("see a forecast")
            if step.fight.ended:
                raise Refusal("This encounter is over. Start another with /encounter start.")
            await visit.reply.defer()
            pace = await self.desk.store.pace(step.encounter.guild)
            turns, seconds = pace.turns + step.fight.turns_taken, pace.seconds + step.fight.turn_seconds
            lines = await forecast(step.fight, wished_rounds=rounds, turns_timed=turns, seconds_timed=seconds)
            await visit.tell(lines, gm=True)


def _files(step: Step, rows: list[StepRow]) -> dict[str, bytes]:
    log = export.as_log(step, rows).encode()
    packed = {"log.txt.gz": gzip.compress(log)} if len(log) > _LARGEST_FILE else {"log.txt": log}
    return {"encounter.json": export.as_json(step).encode(), **packed}
