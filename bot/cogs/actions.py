"""Combat commands: /attack, /defend, /ward, /heal, /use, /act and /amend."""

import discord
from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import AS, BaseCog, labelled
from bot.rules.moves.actions import Act, Strike, Use
from bot.rules.preroll.action_moves import Heal
from bot.rules.preroll.amendments import Amend
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.state import GuardKind, Payment

_WHICH = "Which attack, if there are several"
_GUARDS = {
    "action": "action: uses your action; takes off half your roll",
    "point": "point: uses your Defense Point; halves the roll",
    "ready": "ready: uses your Defense Point when the next hit comes",
}


class ActionsCog(BaseCog):
    @app_commands.command(description="Attack with your action")
    @app_commands.rename(actor="as", using="with")
    @app_commands.describe(
        target="Whom to attack",
        actor=AS,
        type="A damage type other than your own, or none",
        damage="Pre-roll: the GM's fixed number. d20: other dice",
        using="d20: chart rows and modifiers, such as flanking, high-ground",
        roll="GM: the d20s, in place of rolling",
    )
    @app_commands.autocomplete(
        target=autocomplete.foe, actor=autocomplete.actor, type=autocomplete.damage_types, using=autocomplete.using
    )
    async def attack(
        self,
        interaction: discord.Interaction,
        target: str,
        actor: str | None = None,
        type: str | None = None,
        damage: str | None = None,
        using: str | None = None,
        roll: str | None = None,
    ) -> None:
        await self.dispatcher.play(interaction, Strike(target, actor, type, damage, using, roll))

    @app_commands.command(description="Lower an enemy's roll, and take the attack yourself")
    @app_commands.rename(actor="as")
    @app_commands.describe(target="Whom you protect", how="What it costs", attack=_WHICH, actor=AS)
    @app_commands.choices(how=labelled(**_GUARDS, passive="passive: free, before round 1; only a position"))
    @app_commands.autocomplete(target=autocomplete.character, attack=autocomplete.open_attack, actor=autocomplete.actor)
    async def defend(
        self,
        interaction: discord.Interaction,
        target: str,
        how: str,
        attack: int | None = None,
        actor: str | None = None,
    ) -> None:
        await self.dispatcher.play(interaction, Protect(GuardKind.DEFEND, Payment(how), target, attack, actor))

    @app_commands.command(description="Lower an enemy's roll, without taking the attack")
    @app_commands.rename(actor="as")
    @app_commands.describe(
        target="Whom you protect; up to five when passive", how="What it costs", attack=_WHICH, actor=AS
    )
    @app_commands.choices(how=labelled(**_GUARDS, passive="passive: free, before round 1; −5 on round 1's attacks"))
    @app_commands.autocomplete(
        target=autocomplete.characters, attack=autocomplete.open_attack, actor=autocomplete.actor
    )
    async def ward(
        self,
        interaction: discord.Interaction,
        target: str,
        how: str,
        attack: int | None = None,
        actor: str | None = None,
    ) -> None:
        await self.dispatcher.play(interaction, Protect(GuardKind.WARD, Payment(how), target, attack, actor))

    @app_commands.command(description="Heal one character, yourself included")
    @app_commands.rename(actor="as")
    @app_commands.describe(target="Whom to heal", how="What it costs; by default your action", actor=AS)
    @app_commands.choices(
        how=labelled(
            action="action: uses your action; follows your roll", point="point: uses your Defense Point; heals 2"
        )
    )
    @app_commands.autocomplete(target=autocomplete.hurt, actor=autocomplete.actor)
    async def heal(
        self, interaction: discord.Interaction, target: str, how: str = Payment.ACTION.value, actor: str | None = None
    ) -> None:
        await self.dispatcher.play(interaction, Heal(Payment(how), target, actor))

    @app_commands.command(description="Use one of the rulebook's actions, such as a spell")
    @app_commands.rename(actor="as")
    @app_commands.describe(action="Which", target="Whom it is for; a list, if it reaches several", actor=AS)
    @app_commands.autocomplete(action=autocomplete.action, target=autocomplete.action_target, actor=autocomplete.actor)
    async def use(
        self, interaction: discord.Interaction, action: str, target: str | None = None, actor: str | None = None
    ) -> None:
        await self.dispatcher.play(interaction, Use(action, target, actor))

    @app_commands.command(description="Use your action for something else; the GM judges")
    @app_commands.rename(actor="as")
    @app_commands.describe(description="What you try", actor=AS)
    @app_commands.autocomplete(actor=autocomplete.actor)
    async def act(self, interaction: discord.Interaction, description: str, actor: str | None = None) -> None:
        await self.dispatcher.play(interaction, Act(description, actor))

    @app_commands.command(description="GM: correct an attack or a heal of this round, keeping what came after")
    @app_commands.rename(actor="as")
    @app_commands.describe(
        attack="Which enemy attack",
        actor="Or else: the character whose attack or heal it was",
        target="A new target",
        roll="A new die, for an enemy attack",
        damage="A fixed damage, for an enemy attack",
        reset_damage="Clear a fixed damage",
        cancel="Cancel it; a character gets its cost back",
        point="With as: what they spent a point on or did for free, rather than their action",
    )
    @app_commands.autocomplete(
        attack=autocomplete.amendable_attack, actor=autocomplete.character, target=autocomplete.amended_target
    )
    async def amend(
        self,
        interaction: discord.Interaction,
        attack: int | None = None,
        actor: str | None = None,
        target: str | None = None,
        roll: int | None = None,
        damage: int | None = None,
        cancel: bool = False,
        reset_damage: bool = False,
        point: bool = False,
    ) -> None:
        move = Amend(attack, target, roll, damage, cancel, actor=actor, reset_damage=reset_damage, point=point)
        await self.dispatcher.play(interaction, move)
