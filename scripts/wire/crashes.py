"""Kill the bot at random moments in several fights, and hold what the channels show against what was sent."""

import asyncio
import random
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from .bouts import Turn, bouts
from .faults import RESET, Call, Fault
from .forks import Forked
from .limits import Limits
from .program import Program
from .records import BUTTON, NONCE_LIFE, Interaction, Message
from .standin import StandIn
from .table import Table

_FIGHTS = 4
_LONGEST_LIFE = 0.6  # seconds, counted from a first step
_BACKLOG = 5
_CONFIG = "[discord]\nboard_delay = 0.1"
_EVERY_CHECK, _EVERY_STOP, _EVERY_AUDIT = 3, 10, 50  # kills


class Broken(Exception):
    """The bot lost, doubled or reordered a step."""


@dataclass
class Tally:
    """How much a run really tested."""

    kills: int = 0
    stops: int = 0  # by SIGTERM
    steps: int = 0
    messages: int = 0
    boards: int = 0
    unstored: int = 0  # steps sent, but killed before the commit
    unposted: int = 0  # messages committed, but killed before the channel saw them
    lost_receipts: int = 0
    doubled: int = 0  # messages of any kind, boards too


@dataclass(eq=False)
class _Fight:
    table: Table
    tally: Tally
    script: Iterator[Turn] = field(default_factory=bouts)
    again: deque[Turn] = field(default_factory=deque)  # turns that died unstored
    sent: list[tuple[Turn, Interaction]] = field(default_factory=list)  # in this life
    last: tuple[Turn, Interaction] | None = None  # that was stored
    due: deque[str] = field(default_factory=deque)  # words of the messages yet to appear
    read: int = 0  # the newest message that has been counted
    seen: set[object] = field(default_factory=set)
    board: Message | None = None

    async def step(self) -> None:
        turn = self.again.popleft() if self.again else next(self.script)
        interaction = self.table.prepare(turn.user, turn.command, **turn.options)
        self.sent.append((turn, interaction))
        await self.table.discord.deliver(interaction)
        await interaction.tried()

    async def play(self, most: float) -> None:
        while len(self.sent) < most:
            await self.step()

    def reconcile(self, stored: set[int]) -> None:
        """Forget the last step if it died unanswered, as a player would then try again."""
        while self.sent and self.sent[-1][1].id not in stored:
            turn, interaction = self.sent.pop()
            told = [reply.text for reply in interaction.said if "nothing changed" not in reply.text]
            _require(not told, f"A step was answered but not stored: {told}")
            self.again.appendleft(turn)
            self.tally.unstored += 1
        _require(all(each.id in stored for _, each in self.sent), "A step is missing from the middle of a fight.")
        self.due += (words for turn, _ in self.sent for words in turn.posts)
        self.tally.steps += len(self.sent)
        self.last, self.sent = self.sent[-1] if self.sent else self.last, []
        self.count()
        self.tally.unposted += len(self.due)

    def count(self) -> bool:
        """Read the new public messages, and return whether all that is due has come."""
        unread = list(takewhile(lambda message: message.id > self.read, reversed(self.table.channel.messages.values())))
        for message in (message for message in reversed(unread) if not message.private):
            self.read = message.id
            if not message.data["content"]:
                self._count_board(message)
            elif self._is_new((message.text, *(button["custom_id"] for button in message.components(BUTTON)))):
                words = self.due.popleft() if self.due else None
                _require(words is not None and words in message.text, f"In place of {words!r} came {message.text!r}.")
                self.tally.messages += 1
        return not self.due

    def _count_board(self, message: Message) -> None:
        if self._is_new(title := _title(message)):
            self.tally.boards += 1
            if self.board is None or title > _title(self.board):
                self.board = message

    def _is_new(self, mark: object) -> bool:
        new = mark not in self.seen
        self.seen.add(mark)
        self.tally.doubled += not new
        return new

    async def check(self) -> None:
        """With no help from a new step, the channel catches up; and the state is that of each step applied once."""
        if self.last is None:
            return
        turn, channel = self.last[0], self.table.channel
        await channel.until(self.count)
        await channel.until(lambda: self.count() and self._boards_show(turn))
        state = await self.table.export()
        found = state | {"wolf": state["combatants"][-1]["health"] if state["combatants"] else None}
        _require(all(found[key] == value for key, value in turn.state.items()), f"{turn} led to {found}.")

    def _boards_show(self, turn: Turn) -> bool:
        """An open fight has its board pinned and current, and no other is pinned."""
        pinned = self.table.channel.pinned
        return not pinned if turn.state.get("ended") else pinned == [self.board] and turn.board in pinned[0].text


def _title(board: Message) -> int:
    return int(board.text.split("Bout ")[1].split("*")[0])


async def crash(folder: Path, kills: int, seed: int) -> Tally:
    """Raises Broken at the first thing that is wrong."""
    dice, tally = random.Random(seed), Tally()
    async with StandIn(Limits(pace=20)) as discord:
        fights = [_Fight(Table(discord, discord.add_channel()), tally) for _ in range(_FIGHTS)]
        async with Forked(discord, folder, _CONFIG) as bot:
            while tally.kills < kills:
                gently = tally.stops < tally.kills // _EVERY_STOP
                await _live_and_die(bot, fights, dice, gently=gently)
                tally.stops, tally.kills = tally.stops + gently, tally.kills + (not gently)
                await _inspect(bot, fights, tally, audit=tally.kills % _EVERY_AUDIT == 0 or tally.kills == kills)
                if dice.random() < 0.5:
                    discord.pass_time(NONCE_LIFE)  # the host was slow to notice
                await bot.start()
                for fight in fights:
                    if fight.last:
                        await discord.deliver(fight.last[1])  # a repeat that only the database can recognise
                # The other lives play on at once, so that kills and new steps also fall into the catching up.
                if tally.kills % _EVERY_CHECK == 0 or tally.kills == kills:
                    await asyncio.gather(*(fight.check() for fight in fights))
    return tally


async def _live_and_die(bot: Program, fights: list[_Fight], dice: random.Random, *, gently: bool) -> None:
    """In one channel Discord takes nothing, so that steps pile up; in another it loses receipts."""
    unheard, unlucky, first = dice.sample(fights, 3)
    bot.discord.fail(Fault(Call.ANSWER, unheard.table.channel.id, 404, 10062))
    bot.discord.fail(Fault(Call.POST, unheard.table.channel.id, 503))
    for call in (Call.ANSWER, Call.FOLLOW_UP, Call.POST):
        bot.discord.fail(Fault(call, unlucky.table.channel.id, dice.choice([RESET, 503]), times=1, applied=True))
    await first.step()
    players = [asyncio.create_task(fight.play(_BACKLOG if fight is unheard else float("inf"))) for fight in fights]
    await asyncio.sleep(dice.uniform(0, _LONGEST_LIFE))
    if not gently:
        bot.kill()
    for player in players:
        player.cancel()
    for ending in await asyncio.gather(*players, return_exceptions=True):
        if isinstance(ending, Exception):
            raise ending
    if gently:
        await bot.stop()


async def _inspect(bot: Program, fights: list[_Fight], tally: Tally, *, audit: bool) -> None:
    if audit:
        _require(await bot.query("PRAGMA integrity_check") == [("ok",)], "The database failed its integrity check.")
    oldest = min(interaction.id for fight in fights for _, interaction in fight.sent)
    stored = {id for (id,) in await bot.query("SELECT interaction FROM steps WHERE interaction >= ?", oldest)}
    tally.lost_receipts += sum(len(fault.hits) for fault in bot.discord.faults if fault.applied)
    bot.discord.faults.clear()
    for fight in fights:
        fight.reconcile(stored)


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise Broken(problem)
