"""The service on a real database, with a clock and dice that a test controls."""

import asyncio
import random
from contextlib import asynccontextmanager, contextmanager
from itertools import count

import pytest

from bot.rules.encounter import Start
from bot.rules.enlist import Enlist
from bot.rules.errors import Refusal
from bot.rules.recruit import Recruit
from bot.rules.rounds import RollRound
from bot.rules.turns import slot_name
from bot.rules.wording import reveal
from bot.service.fights import Fights
from bot.service.parties import Parties
from bot.service.servers import Servers
from bot.service.steps import Caller
from bot.storage.store import Store

GUILD, CHANNEL = 1_400_000_000_000_000_001, 1_400_000_000_000_000_002
GM, ANA, BO, STRANGER = range(700_000_000_000_000_001, 700_000_000_000_000_005)
NAMES = {GM: "Mira", ANA: "Ash", BO: "Bryn"}
NOON = 1_800_014_400.0  # 15 January 2027, UTC
WOLF_FIGHT = (Recruit("Ana", owner=ANA), Recruit("Bo", owner=BO), Recruit("Wolf"))


class Venue:
    """Dice come from `dice`, then from a seeded source. Steps that timers made gather in `timed`."""

    def __init__(self, url, seed=0):
        self.url, self.now, self.dice, self.timed = url, NOON, [], []
        self.random, self.interactions = random.Random(seed), count(1_500_000_000_000_000_000, 1000)

    async def open(self):
        """Start up as the bot does, and return the steps that were never announced."""
        self.store = await Store.open(self.url)
        self.fights = Fights(self.store, lambda: self.now, self._on_timer, self._roll)
        self.servers = Servers(self.store)
        self.parties = Parties(self.fights, self.servers)
        return await self.fights.resume()

    async def close(self):
        await self.fights.close(5)
        await self.store.close()

    async def restart(self):
        await self.close()
        return await self.open()

    def caller(self, member=GM, **fields):
        usual = {"guild": GUILD, "channel": CHANNEL, "interaction": next(self.interactions)}
        return Caller(member=member, name=NAMES.get(member, "Someone"), **usual | fields)

    async def start(self, rules="preroll", by=GM, channel=CHANNEL, party=(), title=None, **settings):
        """What /encounter start does."""
        caller = self.caller(by, channel=channel)
        server = await self.servers.admit_gm(caller)
        return await self.fights.start(caller, rules, server.defaults, Start(title, settings, party))

    async def wolf_fight(self, channel=CHANNEL, **settings):
        """Three steps, after which the wolf has hit Ana for 1 and it is the enemies' turn."""
        await self.start(channel=channel, **settings)
        await self.play(Enlist(WOLF_FIGHT), channel=channel)
        return await self.play(RollRound("Ana=14, Bo=6, Wolf=15>Ana"), channel=channel)

    async def play(self, move, by=GM, **fields):
        return await self.fights.play(self.caller(by, **fields), move)

    async def undo(self, by=GM, expected=None, **fields):
        return await self.fights.undo(self.caller(by, **fields), expected)

    async def latest(self, channel=CHANNEL):
        return await self.fights.latest(channel)

    async def wait(self, seconds):
        """Move the clock, wake every timer whether or not it is due, and let them finish."""
        self.now += seconds
        before = asyncio.all_tasks()
        self.fights.timers.hurry()
        await asyncio.gather(*asyncio.all_tasks() - before)

    def _roll(self, sides):
        return self.dice.pop(0) if self.dice else self.random.randint(1, sides)

    async def _on_timer(self, step):
        self.timed.append(step)


@asynccontextmanager
async def opened(url, seed=0):
    venue = Venue(url, seed)
    await venue.open()
    try:
        yield venue
    finally:
        await venue.close()


@contextmanager
def refused(words):
    with pytest.raises(Refusal) as caught:
        yield caught
    assert words in reveal(str(caught.value), gm=True)


def named(step, name):
    return next(combatant for combatant in step.fight.roster.values() if combatant.name == name)


def health(step):
    return {combatant.name: combatant.health for combatant in step.fight.roster.values()}


def turn(step):
    return None if step.fight.turn is None else slot_name(step.fight, step.fight.turn)


def said(step, gm=False):
    return "\n".join(reveal(line.text, gm=gm) for line in step.report.lines if gm or not line.private)


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.005)
