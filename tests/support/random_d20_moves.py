"""Random moves of the d20 rules."""

from dataclasses import replace

from bot.rules.core.state import Side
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
from bot.rules.d20.model.state import Ability, Class, Condition, ReactionKind, Save, Weapon
from bot.rules.moves.actions import Strike
from bot.rules.moves.edit_combatants import Edit
from bot.rules.scenes.gm_effects import AddEffect
from bot.text.d20.charts import WORDS
from tests.support.random_moves import SCENE, TYPES, RandomMoves

DICE = ("1d4", "1d8+2", "2d6", "4d6kh3", "1d6-9", "3", "30")
SHIELDS = ("absorbs 3", "absorbs 6, 1 round", "absorbs 2, +15 on defence", "+15 on defence, +2 on str, next roll")


class RandomD20Moves(RandomMoves):
    def sheet(self):
        fields = {
            "class": self.word(Class),
            "stats": f"{self.word(Ability)}={self.number(-3, 5)}",
            "saves": f"{self.word(Save)}={self.number(-3, 5)}",
            "ac": str(self.number(-5, 12)),
            "bonus": str(self.number(-3, 9)),
            "damage": self.text(*DICE),
            "weapon": self.word(Weapon),
        }
        return dict(self.random.sample(list(fields.items()), self.one(0, 1, 2)))

    def rolls(self):
        return f"players={self.face()}, enemies={self.face()}"

    def word(self, words):
        return self.text(*map(str, words))

    def key(self, rows):
        return self.word(row.key for row in self.one(rows, rows, rows, rows, charts.ROWS.values()))

    def given(self):
        return self.maybe(", ".join(self.face() for _ in range(self.one(1, 1, 1, 2, 3))), 0.15)

    def fallen(self):
        return self.text(*[c.name for c in self.fight.roster.values() if not c.up] or [self.someone()])

    def needs(self):
        return self.maybe(self.number(1, 20), 0.7)

    def own_moves(self):
        removing = self.one(True, False, False, False)
        return [
            (30, self.strike),
            (
                8,
                lambda: Maneuver(
                    self.key(charts.MANEUVERS), self.maybe(self.several(), 0.5), self.actor(), self.given()
                ),
            ),
            (8, self.react),
            (6 if self.fight.title == SCENE else 0, self.shield),
            (8 if self.fight.title == SCENE else 0, self.sweep),
            (10 if self.fight.title == SCENE else 0, self.dodge),
            (3, lambda: Edit(self.someone(Side.PLAYERS), health=self.one(0, 0, 1))),
            (3, self.area),
            (3, lambda: D20Heal(self.one(self.fallen(), self.several()), self.text(*DICE), self.actor())),
            (2, lambda: Stabilize(self.fallen(), self.actor(), self.given())),
            (3, lambda: DyingRoll(self.maybe(self.fallen(), 0.8), self.given())),
            (1, lambda: Rest(self.one(*RestLength))),
            (2, lambda: Check(self.one(*Ability), self.actor(), self.maybe(self.someone()), self.given())),
            (2, lambda: SavingThrow(self.one(*Save), self.actor(), self.needs(), self.given())),
            (1, lambda: Talk(self.actor())),
            (2, lambda: Morale(self.several(), self.number(-3, 3), self.needs(), self.given())),
            (2, lambda: WriteSheet(self.several(), self.sheet())),
            (4, lambda: self.condition(removing)),
            (4, lambda: SetSituation(self.key(charts.SITUATIONS), self.maybe(self.several(), 0.7), removing)),
        ]

    def strike(self):
        items = [self.key(charts.ATTACKS), self.word(WORDS), str(self.number(-4, 9)), self.key(charts.ATTACKS)]
        using = ", ".join(self.random.sample(items, self.one(0, 1, 1, 2, 3))) or None
        using = self.one(*[using] * 9, "shield-bash, knockdown", "counter", "opportunity", "quick-shot")
        kind, damage = self.maybe(self.text(*TYPES), 0.1), self.maybe(self.text(*DICE), 0.2)
        return Strike(self.several(), self.actor(), kind, damage, using, self.given())

    def react(self):
        victims = [self.fight.get(attack.taken_by).name for attack in self.fight.attacks if attack.open]
        return React(self.one(*ReactionKind), self.maybe(self.attack()), self.one(*victims, self.actor()), self.given())

    def shield(self):
        return AddEffect(self.crowd(), self.text("Ward", "Hex"), self.text(*SHIELDS))

    def sweep(self):
        return replace(self.strike(), target="everyone", actor=self.someone(Side.ENEMIES))

    def dodge(self):
        """At a hit that a shield took part of, if there is one."""
        soaked = [attack.number for attack in self.fight.attacks if attack.absorbed]
        return React(ReactionKind.DODGE, self.one(*soaked or [self.attack()]), roll="20")

    def area(self):
        effect = (self.text(*DICE), self.one(*Save), self.number(1, 20), self.maybe(self.text(*TYPES)))
        rolls = self.maybe(f"{self.someone()}={self.face()};")
        return Area(self.several(), *effect, self.one(*OnSave), self.actor(), rolls)

    def condition(self, removing):
        rounds, penalty = self.maybe(self.number(1, 3), 0.8), self.maybe(self.number(0, 3))
        return SetCondition(self.several(), self.word(Condition), rounds, penalty, removing)
