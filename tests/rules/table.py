"""A fight with scripted dice, played straight on the rules."""

import random

import pytest

from bot.rules import engine
from bot.rules.catalog import RULE_SETS
from bot.rules.encounter import Start
from bot.rules.enlist import Enlist
from bot.rules.errors import Refusal
from bot.rules.pacing import EndTurn, GiveTurn
from bot.rules.play import Play
from bot.rules.recruit import Recruit, Side
from bot.rules.rounds import RollRound
from bot.rules.settings import Settings
from bot.rules.turns import slot_name
from bot.rules.wording import reveal

GM = 1


class Table:
    """`table["Ana"]` is a combatant and `table[1]` an attack. Dice come from `dice`, then from a seeded source."""

    def __init__(self, rules="preroll", seed=0, **settings):
        self.rules = RULE_SETS[rules]
        self.fight = self.rules.fight_type(rules=rules, settings=self.rules.adopt(Settings()), gms=[GM])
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
        play = Play(engine.copy_of(self.fight), self.rules, self._roll, member, step=self.step + 1, now=self.now)
        engine.run(play, move)
        self.fight, self.step, self.last = play.fight, play.step, play
        return self

    def refuses(self, move, words, by=GM):
        with pytest.raises(Refusal) as caught:
            self.do(move, by)
        assert words in reveal(str(caught.value), gm=True)
        return self

    def players(self, *names, **fields):
        """Add characters, each with an owner of its own."""
        first = 100 + self.fight.last_id
        return self.do(Enlist([Recruit(name, owner=first + i, **fields) for i, name in enumerate(names)]))

    def enemies(self, *names, **fields):
        return self.do(Enlist([Recruit(name, Side.ENEMIES, **fields) for name in names]))

    def roll(self, rolls=None):
        return self.do(RollRound(rolls, force=True))

    def next(self, to=None):
        return self.do(EndTurn() if to is None else GiveTurn(to))

    @property
    def turn(self):
        return None if self.fight.turn is None else slot_name(self.fight, self.fight.turn)

    def said(self, gm=False):
        """The last move's lines, as everyone or the GM reads them."""
        return "\n".join(reveal(line.text, gm=gm) for line in self.last.lines if gm or not line.private)
