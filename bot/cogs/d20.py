"""/d20: the commands of the d20 rules. Discord limits the whole group to 8,000 characters."""

from collections.abc import Mapping

from discord import app_commands

from bot.cogs import autocomplete
from bot.cogs.base import BaseCog, given, option, subcommand
from bot.delivery.dispatcher import Request
from bot.rules.d20.actions.areas import Area, OnSave
from bot.rules.d20.actions.checks import Check, Morale, SavingThrow, Talk
from bot.rules.d20.actions.conditions import SetCondition
from bot.rules.d20.actions.dying import DyingRoll
from bot.rules.d20.actions.healing import D20Heal, Rest, RestLength, Stabilize
from bot.rules.d20.actions.maneuvers import Maneuver
from bot.rules.d20.actions.reactions import React
from bot.rules.d20.actions.sheet import WriteSheet
from bot.rules.d20.actions.situations import SetSituation
from bot.rules.d20.model import charts
from bot.rules.d20.model.state import Ability, Class, ReactionKind, Save, Weapon
from bot.text.d20.charts import CONDITIONS, effect, suggest
from bot.text.d20.roll_text import STATS

_acting = option("actor", "Who acts", autocomplete.actor, shown_as="as")
_ROLL = "GM: set the d20 instead of rolling"
_REACTIONS = {"dodge": "dodge: Reaction and Minor", "parry": "parry: Reaction and Major; melee only; earns a counter"}
_NEEDS = "The lowest total that succeeds"


def _keys(effects: Mapping[str, str]) -> autocomplete.Completer:
    return autocomplete.of_fight(lambda view, interaction, typed: suggest(effects, typed))


_MANEUVERS = _keys({row.key: effect(row.key) for row in charts.MANEUVERS})
_SITUATIONS = _keys(
    {row.key: effect(row.key) for row in charts.SITUATIONS} | {charts.WALL.key: "with remove: leave it"}
)
_CONDITIONS = _keys({condition.value: words for condition, words in CONDITIONS.items()})


class D20Cog(BaseCog):
    d20 = app_commands.Group(name="d20", description="For fights under the d20 rules")

    @subcommand(d20, "Edit a character sheet: your own before round 1, or anyone's as GM")
    @option("name", "Whose sheet", autocomplete.several)
    @option("calling", "Decides the stat that adds to attacks", choices=Class, shown_as="class")
    @option("stats", "Modifiers, such as str=3, con=1")
    @option("saves", "Modifiers, such as breath=2, spells=1")
    @option("ac", "Armour class: 10 unarmoured; lower is better")
    @option("bonus", "Added to attacks, dodges and parries")
    @option("damage", "Weapon dice, such as 1d8+2")
    @option("weapon", "The kind of weapon", choices=Weapon)
    async def sheet(
        self,
        request: Request,
        name: str,
        calling: str | None = None,
        stats: str | None = None,
        saves: str | None = None,
        ac: int | None = None,
        bonus: int | None = None,
        damage: str | None = None,
        weapon: str | None = None,
    ) -> None:
        fields = given(**{"class": calling}, stats=stats, saves=saves, ac=ac, bonus=bonus, damage=damage, weapon=weapon)
        await request.play(WriteSheet(name, fields))

    @subcommand(d20, "Make a maneuver instead of an attack, such as move, brace or shove")
    @option("name", "Which maneuver", _MANEUVERS)
    @option("target", "Who to shove or distract; or the allies in a wall", autocomplete.several)
    @_acting
    @option("roll", "GM: a shove's two d20s")
    async def maneuver(
        self, request: Request, name: str, target: str | None = None, actor: str | None = None, roll: str | None = None
    ) -> None:
        await request.play(Maneuver(name, target, actor, roll))

    @subcommand(d20, "Dodge or parry a hit on you")
    @option("how", "What it costs", choices=_REACTIONS)
    @option("attack", "Which hit; by default the latest", autocomplete.open_attack)
    @_acting
    @option("roll", _ROLL)
    async def react(
        self, request: Request, how: str, attack: int | None = None, actor: str | None = None, roll: str | None = None
    ) -> None:
        await request.play(React(ReactionKind(how), attack, actor, roll))

    @subcommand(d20, "Heal, or drink a potion, with your Major action")
    @option("target", "Who to heal", autocomplete.anyone)
    @option("amount", "Dice or a number, such as 2d4+2")
    @_acting
    async def heal(self, request: Request, target: str, amount: str, actor: str | None = None) -> None:
        await request.play(D20Heal(target, amount, actor))

    @subcommand(d20, "Try to get a dying ally back up, with your Major action")
    @option("target", "Who is down", autocomplete.hurt)
    @_acting
    @option("roll", _ROLL)
    async def stabilize(self, request: Request, target: str, actor: str | None = None, roll: str | None = None) -> None:
        await request.play(Stabilize(target, actor, roll))

    @subcommand(d20, "Make this round's dying roll")
    @_acting
    @option("roll", _ROLL)
    async def deathsave(self, request: Request, actor: str | None = None, roll: str | None = None) -> None:
        await request.play(DyingRoll(actor, roll))

    @subcommand(d20, "Roll d20 + a stat, alone or against someone")
    @option("stat", "Which stat", choices=STATS)
    @_acting
    @option("against", "Who opposes it, with the same stat", autocomplete.anyone)
    @option("roll", "GM: the d20s, yours first")
    async def check(
        self, request: Request, stat: str, actor: str | None = None, against: str | None = None, roll: str | None = None
    ) -> None:
        await request.play(Check(Ability(stat), actor, against, roll))

    @subcommand(d20, "Roll a saving throw")
    @option("kind", "Which save", choices=Save)
    @_acting
    @option("needs", _NEEDS)
    @option("roll", _ROLL)
    async def save(
        self, request: Request, kind: str, actor: str | None = None, needs: int | None = None, roll: str | None = None
    ) -> None:
        await request.play(SavingThrow(Save(kind), actor, needs, roll))

    @subcommand(d20, "Roll 2d6 + Charisma to communicate")
    @_acting
    async def talk(self, request: Request, actor: str | None = None) -> None:
        await request.play(Talk(actor))

    @subcommand(d20, "An area effect: one damage roll, and a save for each target")
    @option("target", "Everyone in the area", autocomplete.several)
    @option("damage", "Dice, such as 4d6")
    @option("save", "Which save", choices=Save)
    @option("needs", _NEEDS)
    @option("type", "The damage type; by default that of whoever causes it", autocomplete.damage_types)
    @option("on_save", "The damage after a success; by default half", choices=OnSave)
    @option("actor", "Who spends their Major action on it; a GM can leave this out", autocomplete.actor, shown_as="as")
    @option("rolls", "GM: the saves' d20s, such as Ana=12, Bo=5")
    @option("allies", "Yes, I mean to hit my allies too")
    async def area(
        self,
        request: Request,
        target: str,
        damage: str,
        save: str,
        needs: int,
        type: str | None = None,
        on_save: str = OnSave.HALF.value,
        actor: str | None = None,
        rolls: str | None = None,
        allies: bool = False,
    ) -> None:
        await request.play(Area(target, damage, Save(save), needs, type, OnSave(on_save), actor, rolls, allies))

    @subcommand(d20, "GM: set or remove a condition")
    @option("target", "Who it applies to", autocomplete.several)
    @option("name", "Which condition", _CONDITIONS)
    @option("rounds", "How many of their turns it lasts; by default until removed")
    @option("penalty", "For frightened and poisoned: how much to subtract from their rolls")
    @option("remove", "Remove it")
    async def condition(
        self,
        request: Request,
        target: str,
        name: str,
        rounds: int | None = None,
        penalty: int | None = None,
        remove: bool = False,
    ) -> None:
        await request.play(SetCondition(target, name, rounds, penalty, remove))

    @subcommand(d20, "GM: set or remove cover, a perch, light, weather or ground")
    @option("name", "Which situation", _SITUATIONS)
    @option("target", "Who it applies to, for cover and perches", autocomplete.several)
    @option("remove", "Remove it")
    async def situation(self, request: Request, name: str, target: str | None = None, remove: bool = False) -> None:
        await request.play(SetSituation(name, target, remove))

    @subcommand(d20, "GM: test morale; nobody flees unless you say so")
    @option("target", "Who tests", autocomplete.several)
    @option("modifier", "A bonus or penalty for leadership")
    @option("needs", _NEEDS)
    @option("roll", "The d20s, in order")
    async def morale(
        self, request: Request, target: str, modifier: int = 0, needs: int | None = None, roll: str | None = None
    ) -> None:
        await request.play(Morale(target, modifier, needs, roll))

    @subcommand(d20, "GM: rest the party, before round 1 or with no enemy up")
    @option("length", "How long", choices={"short": "short: half their maximum health", "long": "long: all of it"})
    async def rest(self, request: Request, length: str) -> None:
        await request.play(Rest(RestLength(length)))
