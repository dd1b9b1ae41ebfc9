"""Combat commands: /attack, /defend, /ward, /heal, /use, /act and /amend."""

from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog, acting, command, labelled
from bot.delivery.dispatcher import Request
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
    @command("Attack with your action")
    @app_commands.rename(using="with")
    @acting
    @app_commands.describe(
        target="Whom to attack",
        type="A damage type other than your own, or none",
        damage="Pre-roll: the GM's fixed number. d20: other dice",
        using="d20: chart rows and modifiers, such as flanking, high-ground",
        roll="GM: the d20s, in place of rolling",
    )
    @app_commands.autocomplete(target=autocomplete.foe, type=autocomplete.damage_types, using=autocomplete.using)
    async def attack(
        self,
        request: Request,
        target: str,
        actor: str | None = None,
        type: str | None = None,
        damage: str | None = None,
        using: str | None = None,
        roll: str | None = None,
    ) -> None:
        await request.play(Strike(target, actor, type, damage, using, roll))

    @command("Lower an enemy's roll, and take the attack yourself")
    @acting
    @app_commands.describe(target="Whom you protect", how="What it costs", attack=_WHICH)
    @app_commands.choices(how=labelled(**_GUARDS, passive="passive: free, before round 1; only a position"))
    @app_commands.autocomplete(target=autocomplete.character, attack=autocomplete.open_attack)
    async def defend(
        self, request: Request, target: str, how: str, attack: int | None = None, actor: str | None = None
    ) -> None:
        await request.play(Protect(GuardKind.DEFEND, Payment(how), target, attack, actor))

    @command("Lower an enemy's roll, without taking the attack")
    @acting
    @app_commands.describe(target="Whom you protect; up to five when passive", how="What it costs", attack=_WHICH)
    @app_commands.choices(how=labelled(**_GUARDS, passive="passive: free, before round 1; −5 on round 1's attacks"))
    @app_commands.autocomplete(target=autocomplete.characters, attack=autocomplete.open_attack)
    async def ward(
        self, request: Request, target: str, how: str, attack: int | None = None, actor: str | None = None
    ) -> None:
        await request.play(Protect(GuardKind.WARD, Payment(how), target, attack, actor))

    @command("Heal one character, yourself included")
    @acting
    @app_commands.describe(target="Whom to heal", how="What it costs; by default your action")
    @app_commands.choices(
        how=labelled(
            action="action: uses your action; follows your roll", point="point: uses your Defense Point; heals 2"
        )
    )
    @app_commands.autocomplete(target=autocomplete.hurt)
    async def heal(
        self, request: Request, target: str, how: str = Payment.ACTION.value, actor: str | None = None
    ) -> None:
        await request.play(Heal(Payment(how), target, actor))

    @command("Use one of the rulebook's actions, such as a spell")
    @acting
    @app_commands.describe(action="Which", target="Whom it is for; a list, if it reaches several")
    @app_commands.autocomplete(action=autocomplete.action, target=autocomplete.action_target)
    async def use(self, request: Request, action: str, target: str | None = None, actor: str | None = None) -> None:
        await request.play(Use(action, target, actor))

    @command("Use your action for something else; the GM judges")
    @acting
    @app_commands.describe(description="What you try")
    async def act(self, request: Request, description: str, actor: str | None = None) -> None:
        await request.play(Act(description, actor))

    @command("GM: correct an attack or a heal of this round, keeping what came after")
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
        request: Request,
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
        await request.play(move)
