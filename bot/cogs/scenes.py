"""The GM's scene commands: /damage, /restore, /effect, /goal, /cue and /check."""

from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog, command, option, subcommand
from bot.delivery.dispatcher import Request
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

    @command("GM: damage from a trap, a fall or a spell; it cannot be guarded")
    @option("target", _WHO, autocomplete.standing)
    @option("amount", _AMOUNT)
    @option("type", "A damage type, so that weaknesses and resistances count", autocomplete.damage_types)
    async def damage(self, request: Request, target: str, amount: str, type: str | None = None) -> None:
        await request.play(DealDamage(target, amount, type))

    @command("GM: give health back, to the downed too")
    @option("target", _WHO, autocomplete.hurt_target)
    @option("amount", _AMOUNT)
    async def restore(self, request: Request, target: str, amount: str) -> None:
        await request.play(Restore(target, amount))

    @subcommand(effect, "GM: put an effect on someone", name="add")
    @option("target", _WHO, autocomplete.any_target)
    @option("name", "Such as Poisoned", autocomplete.effect)
    @option(
        "does",
        "Such as: take 1 a round, 2 rounds. Without it, the rulebook's effect of that name, or a label",
        autocomplete.does,
    )
    async def add_effect(self, request: Request, target: str, name: str, does: str | None = None) -> None:
        await request.play(AddEffect(target, name, does))

    @subcommand(effect, "GM: take an effect off", name="remove")
    @option("target", _WHO, autocomplete.bearers)
    @option("name", "Which effect", autocomplete.active_effects)
    async def remove_effect(self, request: Request, target: str, name: str) -> None:
        await request.play(RemoveEffect(target, name))

    @subcommand(goal, "GM: a bar on the board, which characters fill by spending actions", name="add")
    @option("name", "Such as Ritual")
    @option("needs", "How many successes complete it")
    @option("dc", "The total that succeeds; by default half the die's highest number")
    @option("rounds", "It fails after this many rounds, counting one under way")
    @option("stat", "The stat that is added; by default the one with the goal's name", autocomplete.stat)
    async def add_goal(
        self,
        request: Request,
        name: str,
        needs: int,
        dc: int | None = None,
        rounds: int | None = None,
        stat: str | None = None,
    ) -> None:
        await request.play(AddGoal(name, needs, dc, rounds, stat))

    @subcommand(goal, "GM: change a goal's progress", name="set")
    @option("name", _GOAL, autocomplete.goal)
    @option("progress", "Its successes so far")
    async def set_goal(self, request: Request, name: str, progress: int) -> None:
        await request.play(SetGoal(name, progress))

    @subcommand(goal, "GM: drop a goal", name="remove")
    @option("name", _GOAL, autocomplete.goal)
    async def remove_goal(self, request: Request, name: str) -> None:
        await request.play(RemoveGoal(name))

    @subcommand(cue, "GM: have something happen by itself; only you see this", name="add")
    @option(
        "when",
        "Such as: round 3, every 2 rounds, Lich at half, Lich at 25%, Lich falls, Ritual done",
        autocomplete.when,
    )
    @option(
        "then",
        "Pick, then tap here again to add or vary a part. Past 100 characters, type on or add a second cue",
        autocomplete.then,
    )
    async def add_cue(self, request: Request, when: str, then: str) -> None:
        await request.play(AddCue(when, then), discreet=True)

    @subcommand(cue, "GM: the cues that are waiting or repeat, privately", name="list")
    async def list_cues(self, request: Request) -> None:
        step = await self.dispatcher.fights.current_as_gm(request.caller, "set_cues", still_open=True)
        await request.reply.private(cues.listing(step.view(Reader.GM)))

    @subcommand(cue, "GM: drop a cue; only you see this", name="remove")
    @option("number", "Its number in /cue list", autocomplete.cue)
    async def remove_cue(self, request: Request, number: int) -> None:
        await request.play(RemoveCue(number), discreet=True)

    @command("GM: roll a check for the whole party at once; it spends nothing")
    @option("what", "Such as Perception; a stat of that name is added", autocomplete.stat)
    @option("dc", "The total that passes")
    @option("who", "Only these; by default every character who is up and present", autocomplete.checkers)
    @option("rolls", "Dice that you set: Ana=14, Bo=9")
    @option("secret", "Show the results only to the GMs")
    async def check(
        self,
        request: Request,
        what: str,
        dc: int | None = None,
        who: str | None = None,
        rolls: str | None = None,
        secret: bool = False,
    ) -> None:
        check = GroupCheck(what, dc, who, rolls)
        await (request.roll_in_secret(check) if secret else request.play(check))
