"""Combat commands: /attack, /defend, /ward, /heal, /use, /act and /amend."""

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog, acting, command, option
from bot.delivery.dispatcher import Request
from bot.rules.moves.actions import Act, Strike, Use
from bot.rules.preroll.action_moves import Heal
from bot.rules.preroll.amendments import Amend
from bot.rules.preroll.guards import Protect
from bot.rules.preroll.state import GuardKind, Payment

_WHICH = "Which attack, if there are several"
_GUARDS = {
    "action": "action: uses your action; lowers the attack by half your roll",
    "point": "point: uses your Defense Point; halves the attack's roll",
    "ready": "ready: uses your Defense Point when the next hit comes",
}
_DEFENDS = _GUARDS | {"passive": "passive: free, before round 1; for the story, changes no roll"}
_WARDS = _GUARDS | {"passive": "passive: free, before round 1; −5 on round 1's attacks"}
_HEALS = {
    "action": "action: uses your action; your roll decides how much",
    "point": "point: uses your Defense Point; heals 2",
}


class ActionsCog(BaseCog):
    @command("Attack with your action")
    @option("target", "Who to attack", autocomplete.foe)
    @acting
    @option("type", "A damage type other than your own, or none", autocomplete.damage_types)
    @option("damage", "Pre-roll: a fixed damage (GM only). d20: different damage dice")
    @option(
        "using", "d20: chart rows and modifiers, such as flanking, high-ground", autocomplete.using, shown_as="with"
    )
    @option("roll", "GM: set the d20s instead of rolling")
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

    @command("Lower an attack's roll and step in: if it still hits, it hits you")
    @option("target", "Who you protect", autocomplete.ally)
    @option("how", "What it costs", choices=_DEFENDS)
    @option("attack", _WHICH, autocomplete.open_attack)
    @acting
    async def defend(
        self, request: Request, target: str, how: str, attack: int | None = None, actor: str | None = None
    ) -> None:
        await request.play(Protect(GuardKind.DEFEND, Payment(how), target, attack, actor))

    @command("Lower an attack's roll without stepping in: its target stays the same")
    @option("target", "Who you protect; up to five when passive", autocomplete.allies)
    @option("how", "What it costs", choices=_WARDS)
    @option("attack", _WHICH, autocomplete.open_attack)
    @acting
    async def ward(
        self, request: Request, target: str, how: str, attack: int | None = None, actor: str | None = None
    ) -> None:
        await request.play(Protect(GuardKind.WARD, Payment(how), target, attack, actor))

    @command("Heal one character, yourself included")
    @option("target", "Who to heal", autocomplete.hurt)
    @option("how", "What it costs; by default your action", choices=_HEALS)
    @acting
    async def heal(
        self, request: Request, target: str, how: str = Payment.ACTION.value, actor: str | None = None
    ) -> None:
        await request.play(Heal(Payment(how), target, actor))

    @command("Use one of the rulebook's actions, such as a spell")
    @option("action", "Which", autocomplete.action)
    @option("target", "Who it is for; list several names if it can target several", autocomplete.action_target)
    @acting
    async def use(self, request: Request, action: str, target: str | None = None, actor: str | None = None) -> None:
        await request.play(Use(action, target, actor))

    @command("Use your action for something else; the GM decides what happens")
    @option("description", "What you try")
    @acting
    async def act(self, request: Request, description: str, actor: str | None = None) -> None:
        await request.play(Act(description, actor))

    @command("GM: correct an attack or a heal of this round, keeping what came after")
    @option("attack", "Which numbered attack; with “as”, 1 or 2 for one of two actions", autocomplete.amendable_attack)
    @option("actor", "Instead of a number: the character who attacked or healed", autocomplete.character, shown_as="as")
    @option("target", "A new target", autocomplete.amended_target)
    @option("roll", "A new roll, for a numbered attack")
    @option("damage", "A fixed damage, for a numbered attack")
    @option("cancel", "Cancel it; a character gets their action or point back")
    @option("reset_damage", "Clear a fixed damage")
    @option("point", "With “as”: correct their point or free action, not their main action")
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
