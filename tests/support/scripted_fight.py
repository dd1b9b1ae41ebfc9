"""A fight with scripted dice, played straight on the rules."""

import random

import pytest

from bot.rules.catalog import RULE_SETS
from bot.rules.core import engine, ledger
from bot.rules.core.combatant_spec import CombatantSpec
from bot.rules.core.copying import copy_of
from bot.rules.core.errors import Refusal
from bot.rules.core.interfaces import TIMER, Actor, MoveContext
from bot.rules.core.settings import Settings
from bot.rules.core.state import Side
from bot.rules.core.visibility import Reader
from bot.rules.moves.add_combatants import Add
from bot.rules.moves.encounter import Start
from bot.rules.moves.rounds import RollRound
from bot.rules.moves.turns import EndTurn, GiveTurn
from bot.rules.rulebooks.reader import read
from bot.rules.view import FightView
from bot.text.combatants import turn_name
from bot.text.refusals import explain
from bot.text.registry import choice, lines_of

GM = 1


class ScriptedFight:
    """`table["Ana"]` is a combatant and `table[1]` an attack. Dice come from `dice`, then from a seeded source."""

    def __init__(self, rules="preroll", seed=0, book=None, **settings):
        self.rules, self.seed = RULE_SETS[rules], seed * 1000
        self.fight = self.rules.fight_type(rules=rules, settings=self.rules.adopt(Settings()), gms=(GM,))
        if book is not None:
            self.fight.book = read(f"Name: Ours\n{book}")
        self.random, self.dice, self.step, self.now = random.Random(seed), [], 0, 0.0
        self.do(Start(changes=settings))

    def __getitem__(self, key):
        if isinstance(key, int):
            return self.fight.attacks[key - 1]
        return next(c for c in self.fight.roster.values() if c.name == key)

    def _roll(self, sides):
        return self.dice.pop(0) if self.dice else self.random.randint(1, sides)

    def do(self, move, by=GM):
        """Play a move, as the GM or as the owner of the character named in `by`."""
        member = self[by].owner if isinstance(by, str) else by
        actor = TIMER if member is None else Actor(member, member in self.fight.gms)
        play = MoveContext(copy_of(self.fight), self.rules, self._roll, actor, self.step + 1, self.now)
        play.entropy = self.seed + self.step
        engine.run(play, move)
        self.fight, self.step, self.last = play.fight, play.step, play
        return self

    def refuses(self, move, words, by=GM):
        with pytest.raises(Refusal) as caught:
            self.do(move, by)
        assert words in explain(caught.value), explain(caught.value)
        return self

    def players(self, *names, **fields):
        """Add characters, each with an owner of its own."""
        first = 100 + self.fight.last_id
        return self.do(Add([CombatantSpec(name, owner=first + i, **fields) for i, name in enumerate(names)]))

    def enemies(self, *names, **fields):
        return self.do(Add([CombatantSpec(name, Side.ENEMIES, **fields) for name in names]))

    def roll(self, rolls=None):
        return self.do(RollRound(rolls, force=True))

    def next(self, to=None):
        return self.do(EndTurn() if to is None else GiveTurn(to))

    @property
    def turn(self):
        return None if self.fight.turn is None else turn_name(self.view(), self.fight.turn)

    def totals(self, name):
        return ledger.totals(self.fight, self.rules)[self[name].id]

    def view(self, gm=False):
        return FightView(self.fight, Reader.GM if gm else Reader.EVERYONE)

    def lines(self, gm=False):
        """The last move's lines, as everyone or the GM reads them."""
        sight = self.view(gm)
        return lines_of(sight.see_all(self.last.events), sight)

    def said(self, gm=False):
        return "\n".join(line.text for line in self.lines(gm))

    def card(self):
        sight = self.view()
        return "\n".join(line.text for line in lines_of(sight.briefing(), sight))

    def health(self, *names):
        return tuple(self[name].health for name in names)

    def effects(self, name):
        return [borne.effect.name for borne in self[name].effects]

    def pinged(self):
        members = {member for line in self.lines() for member in line.pings}
        return {c.name for c in self.fight.roster.values() if c.owner in members}

    def choices(self, name, panel, gm=False):
        """Each menu's key, with its offers and how each reads."""
        sight = self.view(gm)
        menus = {menu.key: list(menu.offers) for menu in sight.menus(self[name].id, panel)}
        return {
            key: [(o, choice(c.outcome, sight)) for o, c in zip(offers, sight.choices(offers), strict=True)]
            for key, offers in menus.items()
        }
