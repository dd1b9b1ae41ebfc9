"""The GM's scene commands: /damage, /restore, /effect, /goal, /cue and /check."""

import discord
from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog
from bot.rules.core.interfaces import Move
from bot.rules.core.visibility import Reader
from bot.rules.scenes.checks import GroupCheck
from bot.rules.scenes.cues import AddCue, RemoveCue
from bot.rules.scenes.gm_effects import AddEffect, DealDamage, RemoveEffect, Restore
from bot.rules.scenes.goals import AddGoal, RemoveGoal, SetGoal
from bot.views import cues

_WHO = "A name, a list, a numbered group's stem, or everyone"
_AMOUNT = "A number or dice, rolled once for all"
_GOAL = "The goal's name"


class ScenesCog(BaseCog):
    effect = app_commands.Group(name="effect", description="GM: poisons, shields, blessings and the like")
    goal = app_commands.Group(name="goal", description="GM: something to achieve besides killing")
    cue = app_commands.Group(name="cue", description="GM: what happens by itself, and is secret until then")

    @app_commands.command(description="GM: damage from a trap, a fall or a spell; it cannot be guarded")
    @app_commands.describe(target=_WHO, amount=_AMOUNT, type="A damage type, so that weaknesses and resistances count")
    @app_commands.autocomplete(target=autocomplete.standing, type=autocomplete.damage_types)
    async def damage(self, interaction: discord.Interaction, target: str, amount: str, type: str | None = None) -> None:
        await self.dispatcher.play(interaction, DealDamage(target, amount, type))

    @app_commands.command(description="GM: give health back, to the downed too")
    @app_commands.describe(target=_WHO, amount=_AMOUNT)
    @app_commands.autocomplete(target=autocomplete.hurt_target)
    async def restore(self, interaction: discord.Interaction, target: str, amount: str) -> None:
        await self.dispatcher.play(interaction, Restore(target, amount))

    @effect.command(name="add", description="GM: put an effect on someone")
    @app_commands.describe(
        target=_WHO,
        name="Such as Poisoned",
        does="Such as: take 1 a round, 2 rounds. Without it, the rulebook's effect of that name, or a label",
    )
    @app_commands.autocomplete(target=autocomplete.any_target, name=autocomplete.effect, does=autocomplete.does)
    async def add_effect(
        self, interaction: discord.Interaction, target: str, name: str, does: str | None = None
    ) -> None:
        await self.dispatcher.play(interaction, AddEffect(target, name, does))

    @effect.command(name="remove", description="GM: take an effect off")
    @app_commands.describe(target=_WHO, name="Which effect")
    @app_commands.autocomplete(target=autocomplete.bearers, name=autocomplete.active_effects)
    async def remove_effect(self, interaction: discord.Interaction, target: str, name: str) -> None:
        await self.dispatcher.play(interaction, RemoveEffect(target, name))

    @goal.command(name="add", description="GM: a bar on the board, which characters fill by spending actions")
    @app_commands.describe(
        name="Such as Ritual",
        needs="How many successes complete it",
        dc="The total that succeeds; by default half the die's highest number",
        rounds="It fails after this many rounds, counting one under way",
        stat="The stat that is added; by default the one with the goal's name",
    )
    @app_commands.autocomplete(stat=autocomplete.stat)
    async def add_goal(
        self,
        interaction: discord.Interaction,
        name: str,
        needs: int,
        dc: int | None = None,
        rounds: int | None = None,
        stat: str | None = None,
    ) -> None:
        await self.dispatcher.play(interaction, AddGoal(name, needs, dc, rounds, stat))

    @goal.command(name="set", description="GM: change a goal's progress")
    @app_commands.describe(name=_GOAL, progress="Its successes so far")
    @app_commands.autocomplete(name=autocomplete.goal)
    async def set_goal(self, interaction: discord.Interaction, name: str, progress: int) -> None:
        await self.dispatcher.play(interaction, SetGoal(name, progress))

    @goal.command(name="remove", description="GM: drop a goal")
    @app_commands.describe(name=_GOAL)
    @app_commands.autocomplete(name=autocomplete.goal)
    async def remove_goal(self, interaction: discord.Interaction, name: str) -> None:
        await self.dispatcher.play(interaction, RemoveGoal(name))

    @cue.command(name="add", description="GM: have something happen by itself, once; only you see this")
    @app_commands.describe(
        when="Such as: round 3, Lich at half, Lich falls, Ritual done",
        then="Pick, then tap here again to add or vary a part. Past 100 characters, type on or add a second cue",
    )
    @app_commands.autocomplete(when=autocomplete.when, then=autocomplete.then)
    async def add_cue(self, interaction: discord.Interaction, when: str, then: str) -> None:
        await self._in_private(interaction, AddCue(when, then))

    @cue.command(name="list", description="GM: the cues that have not fired, privately")
    async def list_cues(self, interaction: discord.Interaction) -> None:
        async with self.dispatcher.request(interaction) as request:
            step = await self.dispatcher.fights.current_as_gm(request.caller, "set_cues", still_open=True)
            await request.reply.private(cues.listing(step.view(Reader.GM)))

    @cue.command(name="remove", description="GM: drop a cue; only you see this")
    @app_commands.describe(number="Its number in /cue list")
    @app_commands.autocomplete(number=autocomplete.cue)
    async def remove_cue(self, interaction: discord.Interaction, number: int) -> None:
        await self._in_private(interaction, RemoveCue(number))

    @app_commands.command(description="GM: roll a check for the whole party at once; it spends nothing")
    @app_commands.describe(
        what="Such as Perception; a stat of that name is added",
        dc="The total that passes",
        who="Only these; by default every character who is up and present",
        rolls="Dice that you set: Ana=14, Bo=9",
    )
    @app_commands.autocomplete(what=autocomplete.stat, who=autocomplete.checkers)
    async def check(
        self,
        interaction: discord.Interaction,
        what: str,
        dc: int | None = None,
        who: str | None = None,
        rolls: str | None = None,
    ) -> None:
        await self.dispatcher.play(interaction, GroupCheck(what, dc, who, rolls))

    async def _in_private(self, interaction: discord.Interaction, move: Move) -> None:
        async with self.dispatcher.request(interaction) as request:
            await request.announce(await self.dispatcher.fights.play(request.caller, move), discreet=True)
