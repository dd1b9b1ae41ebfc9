"""A small d20 fight. One-sided dice make damage exact."""

from bot.rules.d20.actions.conditions import SetCondition
from bot.rules.d20.actions.maneuvers import Maneuver
from bot.rules.d20.actions.sheet import WriteSheet
from bot.rules.d20.actions.situations import SetSituation
from bot.rules.moves.actions import Strike
from bot.rules.moves.edit_combatants import Edit
from tests.support.scripted_fight import GM, ScriptedFight

PLAYERS_FIRST, ENEMIES_FIRST = "players=15, enemies=7", "players=2, enemies=7"


class D20TestFight(ScriptedFight):
    """Ana, Bo and Cy (10 health) against the Orc and the Imp (99). All make nine attacks, of 4 damage."""

    def __init__(self, first=PLAYERS_FIRST, **settings):
        super().__init__("d20", **settings)
        self.players("Ana", "Bo", "Cy", attacks=9, sheet={"damage": "4d1"})
        self.enemies("Orc", "Imp", health=99, attacks=9, sheet={"damage": "4d1"})
        if first:
            self.roll(first)

    def roll(self, rolls=PLAYERS_FIRST):
        return super().roll(rolls)

    def attack(self, target="Orc", using=None, roll="10", by=None, **options):
        """Make an attack, and return it."""
        return self.do(Strike(target, by, using=using, roll=roll, **options)).fight.attacks[-1]

    def maneuver(self, name, target=None, by=None, roll=None):
        return self.do(Maneuver(name, target, by, roll))

    def situation(self, name, target=None, remove=False, by=GM):
        return self.do(SetSituation(name, target, remove), by)

    def condition(self, target, name, **options):
        return self.do(SetCondition(target, name, **options))

    def sheet(self, name, **fields):
        return self.do(WriteSheet(name, {key.removesuffix("_"): str(value) for key, value in fields.items()}))

    def edit(self, name, **fields):
        return self.do(Edit(name, **fields))

    def ac(self, name):
        return self.rules.presentation.export_combatant(self.fight, self[name])["ac"]

    def spent(self, name):
        return set(self.rules.presentation.export_combatant(self.fight, self[name])["spent"])
