"""Kill the bot at random moments in several fights, and hold what survives against what was sent and seen."""

import asyncio
import random
import re
from dataclasses import dataclass, field
from pathlib import Path

from .faults import Call, Fault
from .program import Program
from .records import Interaction
from .standin import StandIn
from .table import GM, Table

_FIGHTS = 4
_HEALTH = 100_000
_LONGEST_LIFE = 0.6  # seconds, counted from a first step
_BACKLOG = 5
_MARK = re.compile(rf"Round \d+|\d+/{_HEALTH}|deed \d+")


class Broken(Exception):
    """The bot lost, doubled or reordered a step."""


@dataclass
class Tally:
    """How much a run really tested."""

    kills: int = 0
    steps: int = 0
    unstored: int = 0  # sent, but killed before the commit
    unposted: int = 0  # committed, but killed before the channel saw it
    posted_twice: int = 0  # allowed: a step is announced at least once


@dataclass(eq=False)
class _Fight:
    """Rounds of four steps: roll, Ana hits the Wolf for 1, Ana is done, Bo does a numbered deed."""

    table: Table
    sent: list[Interaction] = field(default_factory=list)

    async def begin(self) -> None:
        await self.table.do(GM, "encounter start", enemies="last")
        await self.table.do(GM + 1, "join", name="Ana")
        await self.table.do(GM + 2, "join", name="Bo")
        await self.table.do(GM, "combatant add", name="Wolf", health=_HEALTH, attacks=0)

    async def step(self) -> None:
        rounds, place = divmod(len(self.sent), 4)
        script: list[tuple[int, str, dict[str, object]]] = [
            (GM, "preroll", {"force": True}),
            (GM, "attack", {"target": "Wolf", "as": "Ana", "roll": 15, "damage": 1}),
            (GM + 1, "next", {}),
            (GM + 2, "act", {"description": f"deed {rounds + 1}"}),
        ]
        user, name, options = script[place]
        self.sent.append(await self.table.command(user, name, **options))
        await self.sent[-1].tried()

    async def play(self, unheard: bool) -> None:
        """Play until cancelled, or pile up a few steps that Discord will not take."""
        if unheard:
            self.table.discord.fail(Fault(Call.ANSWER, self.table.channel.id, 404, 10062))
            self.table.discord.fail(Fault(Call.POST, self.table.channel.id, 503))
        stop = len(self.sent) + _BACKLOG
        while not unheard or len(self.sent) < stop:
            await self.step()

    def expected(self) -> list[str]:
        marks = [(f"Round {n}", f"{_HEALTH - n}/{_HEALTH}", "", f"deed {n}") for n in range(1, len(self.sent) // 4 + 2)]
        return [mark for mark in [mark for four in marks for mark in four][: len(self.sent)] if mark]

    def marks(self) -> list[str]:
        """What the channel's messages tell, the board aside."""
        channel = self.table.channel
        texts = [message.text for message in channel.public if not message.data["pinned"] and not message.edits]
        return [mark for text in texts for mark in _MARK.findall(text) if mark != f"{_HEALTH}/{_HEALTH}"]

    def seen(self) -> list[str]:
        return list(dict.fromkeys(self.marks()))

    def reconcile(self, stored: set[int], tally: Tally) -> None:
        """Forget the last steps if they died unanswered, as a player would then try again."""
        while self.sent and self.sent[-1].id not in stored:
            _require(not self.sent.pop().said, "A step was answered but not stored.")
            tally.unstored += 1
        _require(all(each.id in stored for each in self.sent), "A step is missing from the middle of a fight.")
        seen, expected = self.seen(), self.expected()
        _require(seen == expected[: len(seen)], f"The channel saw {seen[-8:]}, but the steps were {expected[-8:]}.")
        tally.unposted += len(expected) - len(seen)

    async def check(self) -> None:
        """With no help from a new step, the channel catches up; and the state is that of each step applied once."""
        await self.table.channel.until(lambda: len(self.seen()) >= len(self.expected()))
        _require(self.seen() == self.expected(), "Steps were posted out of order.")
        state, count = await self.table.export(), len(self.sent)
        turn = ("Bo", "Ana", "Ana", "Bo")[count % 4] if count else None
        found = (state["round"], state["turn"], state["combatants"][-1]["health"])
        _require(found == ((count + 3) // 4, turn, _HEALTH - (count + 2) // 4), f"{count} steps led to {found}.")


async def crash(folder: Path, kills: int, seed: int) -> Tally:
    """Raises Broken at the first thing that is wrong."""
    dice, tally = random.Random(seed), Tally()
    async with StandIn() as discord:
        fights = [_Fight(Table(discord, discord.add_channel())) for _ in range(_FIGHTS)]
        async with Program(discord, folder) as bot:
            await asyncio.gather(*(fight.begin() for fight in fights))
            while tally.kills < kills:
                await _live_and_die(bot, fights, dice)
                tally.kills += 1
                await _inspect(bot, fights, tally)
                await bot.start()
                for fight in fights:
                    for last in fight.sent[-1:]:
                        await discord.deliver(last)  # a repeat that only the database can recognise
                # The other lives play on at once, so that kills and new steps also fall into the catching up.
                if tally.kills % 3 == 0 or tally.kills == kills:
                    await asyncio.gather(*(fight.check() for fight in fights))
    tally.steps = sum(len(fight.sent) for fight in fights)
    deeds = [[mark for mark in fight.marks() if mark.startswith("deed")] for fight in fights]
    tally.posted_twice = sum(len(each) - len(set(each)) for each in deeds)
    return tally


async def _live_and_die(bot: Program, fights: list[_Fight], dice: random.Random) -> None:
    unheard, first = dice.sample(fights, 2)
    await first.step()
    players = [asyncio.create_task(fight.play(fight is unheard)) for fight in fights]
    await asyncio.sleep(dice.uniform(0, _LONGEST_LIFE))
    bot.kill()
    for player in players:
        player.cancel()
    for ending in await asyncio.gather(*players, return_exceptions=True):
        if isinstance(ending, Exception):
            raise ending


async def _inspect(bot: Program, fights: list[_Fight], tally: Tally) -> None:
    _require(await bot.query("PRAGMA integrity_check") == [("ok",)], "The database failed its integrity check.")
    stored = {id for (id,) in await bot.query("SELECT interaction FROM steps")}
    bot.discord.faults.clear()
    for fight in fights:
        fight.reconcile(stored, tally)


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise Broken(problem)
