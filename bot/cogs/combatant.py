"""/combatant."""

import discord
from discord import app_commands
from msgspec.structs import replace

from bot.cogs import autocomplete, importing
from bot.cogs.abilities import OPTION, keeping_option, offer_panel
from bot.cogs.base import BaseCog, given, option, subcommand
from bot.delivery.dispatcher import Request
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.errors import Refusal
from bot.rules.core.state import Side
from bot.rules.moves.add_combatants import AddListed
from bot.rules.moves.edit_combatants import Edit, Remove

_WHO = "A name, a list of names, or a group: Rat means Rat 1, Rat 2 and so on"
_TRAITS = {
    "attacks": "How many attacks it makes each round",
    "type": "Its damage type",
    "weak": "Damage types it is weak to",
    "resist": "Damage types it resists",
    "immune": "Damage types it is immune to",
    "bonus": "Added to each of its rolls; under d20, to its attack rolls",
    "damage": "Damage of its normal hit: a number or dice",
    "stats": "Such as attack=2, defence=-1, magic=d12; under d20, str=2, dex=1",
    "role": "One of the rulebook's roles, or several",
    "inflicts": "Pre-roll: an effect that its hits cause, such as Poisoned: take 1 a round, 2 rounds",
    "abilities": OPTION,
}
_COMPLETERS = dict.fromkeys(("type", "weak", "resist", "immune"), autocomplete.damage_types)
_COMPLETERS |= {"role": autocomplete.roles, "inflicts": autocomplete.inflicted, "stats": autocomplete.stats}


class CombatantsCog(BaseCog):
    group = app_commands.Group(name="combatant", description="GM: add, change and remove combatants")

    @subcommand(group, "GM: add characters or enemies")
    @option("name", "A name, or a list of them")
    @option("side", "Which side; by default the enemies, unless it has a player", choices=Side)
    @option("player", "Who plays it")
    @option("health", "Its health")
    @option("count", "How many, numbered: Vampire 1, Vampire 2")
    @option("hidden", "Known only to the GM until revealed")
    @option("ac", "d20: armour class; lower is better")
    @option("bystander", "Someone to protect: on the players' side, with no roll or turn")
    @app_commands.describe(**_TRAITS)
    @app_commands.autocomplete(**_COMPLETERS)
    async def add(
        self,
        request: Request,
        name: str,
        side: str | None = None,
        player: discord.User | None = None,
        health: int | None = None,
        count: int | None = None,
        attacks: int | None = None,
        type: str | None = None,
        weak: str | None = None,
        resist: str | None = None,
        immune: str | None = None,
        hidden: bool = False,
        ac: int | None = None,
        bonus: int | None = None,
        damage: str | None = None,
        stats: str | None = None,
        role: str | None = None,
        inflicts: str | None = None,
        bystander: bool = False,
        abilities: str | None = None,
    ) -> None:
        team, owner = Side(side) if side else None, player.id if player else None
        sheet = given(ac=ac, bonus=bonus, damage=damage, stats=stats, role=role, inflicts=inflicts, abilities=abilities)
        spec = CombatantSpec(name, team, owner, health, count, attacks, type, weak, resist, immune, hidden, bystander)
        async with keeping_option(request, name, abilities, adding=True):
            await request.play(AddListed(replace(spec, sheet=sheet)))

    @subcommand(group, "GM: change combatants, or reveal hidden ones; type none to clear a field")
    @option("name", _WHO, autocomplete.several)
    @option("health", "Health now")
    @option("max_health", "Maximum health")
    @option("points", "Pre-roll: Defense Points")
    @option("pools", "What is left of a rulebook's pools, such as Mana=3")
    @option("rename", "A new name")
    @option("player", "Who plays it")
    @option("position", "Its place in its side's order, from 1")
    @option(
        "target",
        "Pre-roll: who this enemy always attacks; with “everyone”, each attack targets them all",
        autocomplete.enemy_target,
    )
    @option("away", "Skip its turns until it acts")
    @option("hidden", "Known only to the GM; false reveals it")
    @option("side", "Put it on this side; a character keeps its player and sheet", choices=Side)
    @app_commands.describe(**_TRAITS)
    @app_commands.autocomplete(**_COMPLETERS)
    async def edit(
        self,
        request: Request,
        name: str,
        health: int | None = None,
        max_health: int | None = None,
        points: int | None = None,
        rename: str | None = None,
        player: discord.User | None = None,
        position: int | None = None,
        target: str | None = None,
        away: bool | None = None,
        hidden: bool | None = None,
        attacks: int | None = None,
        type: str | None = None,
        weak: str | None = None,
        resist: str | None = None,
        immune: str | None = None,
        side: str | None = None,
        bonus: int | None = None,
        damage: str | None = None,
        stats: str | None = None,
        role: str | None = None,
        inflicts: str | None = None,
        pools: str | None = None,
        abilities: str | None = None,
    ) -> None:
        move = Edit(
            name,
            health=health,
            max_health=max_health,
            rename=rename,
            owner=player.id if player else None,
            position=position,
            away=away,
            hidden=hidden,
            attacks=attacks,
            type=type,
            weak=weak,
            resist=resist,
            immune=immune,
            sheet=given(
                points=points,
                target=target,
                bonus=bonus,
                damage=damage,
                stats=stats,
                role=role,
                inflicts=inflicts,
                pools=pools,
                abilities=abilities,
            ),
            side=Side(side) if side else None,
        )
        try:
            async with keeping_option(request, name, abilities):
                await request.play(move)
        except Refusal as refusal:
            if refusal.template != "nothing_to_edit":
                raise
            await offer_panel(request, refusal)

    @subcommand(group, "GM: remove combatants from the fight")
    @option("name", _WHO, autocomplete.several)
    async def remove(self, request: Request, name: str) -> None:
        await request.play(Remove(name))

    @subcommand(
        group, "GM: add many combatants at once; with no option, opens a form to paste a list into", name="import"
    )
    @option("file", "A CSV, TSV, text or .xlsx file")
    @option("text", "A pasted table or list")
    async def import_roster(
        self, request: Request, file: discord.Attachment | None = None, text: str | None = None
    ) -> None:
        await importing.import_roster(request, file, text)
