"""Kill the bot at random moments in several fights, and compare the channels with the commands that were sent."""

import asyncio
import random
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.crash_fights import JOIN, PICK, RULEBOOK, Burst, Kind, Turn, script
from benchmarks.crash_transcript import CheckFailed, Result, Transcript, require, with_controls
from tests.support.standin.faults import RESET, Call, Fault
from tests.support.standin.forks import Forked
from tests.support.standin.members import GM, Members
from tests.support.standin.program import Program
from tests.support.standin.rate_limits import Limits
from tests.support.standin.records import MENU, NONCE_LIFE, Interaction, Message
from tests.support.standin.server import StandIn

_FIGHTS = 4
_LONGEST_RUN = 0.6  # seconds, counted from a first step
_BACKLOG = 5  # bursts
_ROUND_TRIPS = (0.0, 0.04)  # seconds; with a delay, results queue up and kills catch requests on their way
_CONFIG = "[discord]\nboard_delay = 0.1"
_PROGRAM = "benchmarks.short_beat"
_EVERY_CHECK, _EVERY_STOP, _EVERY_AUDIT = 3, 10, 50  # kills

_Sent = list[tuple[Turn, Interaction]]  # one burst


@dataclass
class Totals:
    """Counts of what a run exercised."""

    kills: int = 0
    stops: int = 0  # by SIGTERM
    steps: int = 0
    results: int = 0
    messages: int = 0  # public ones, boards too
    shared: int = 0  # messages that hold several Joins
    boards: int = 0
    unstored: int = 0  # steps sent, but killed before the commit
    unposted: int = 0  # results due, but killed before the channel saw them
    split_bursts: int = 0  # killed with only some of their steps stored
    lost_receipts: int = 0
    stale_cards: int = 0  # left with their buttons, since the bot died as their fight ended
    played: Counter[Kind] = field(default_factory=Counter)


@dataclass(eq=False)
class _Fight:
    table: Members
    transcript: Transcript
    totals: Totals
    script: Iterator[Burst] = field(default_factory=script)
    again: deque[Burst] = field(default_factory=deque)  # to retry, since the bot was killed before storing them
    sent: list[_Sent] = field(default_factory=list)  # not yet known to be stored
    last: _Sent = field(default_factory=list)  # the stored part of the last burst that has one
    number: int = 0  # of the latest fight

    async def step(self) -> None:
        """Send the next burst, and wait until the bot has tried to answer all of it."""
        if not self.again:
            self.again.append(next(self.script))
        await self.table.channel.until(lambda: self._can_send(self.again[0][0]))
        burst = [(turn, self._prepare(turn)) for turn in self.again.popleft()]
        self.sent.append(burst)
        self.number += burst[0][0].command == "encounter start"
        for _, interaction in burst:
            await self.table.discord.deliver(interaction)
        for _, interaction in burst:
            await interaction.tried()

    def _can_send(self, turn: Turn) -> bool:
        if turn.command == JOIN:
            return self._opening() is not None
        return not (turn.waits and self._missing())

    def _missing(self) -> list[Result]:
        return self.transcript.missing(_results(turn for burst in self.sent for turn, _ in burst))

    def _opening(self) -> Message | None:
        self._missing()
        return next((m for result, m in self.transcript.shown if result.words == f"Bout {self.number} ·"), None)

    def _prepare(self, turn: Turn) -> Interaction:
        if turn.command == JOIN:
            opening = self._opening()
            assert opening is not None
            return self.table.prepare_press(turn.user, opening, "Join")
        if turn.command == PICK:
            menu = next((card := self.transcript.cards[-1]).components(MENU))
            return self.table.prepare_pick(turn.user, card, menu, menu["options"][0])
        return self.table.prepare(turn.user, turn.command, **turn.options)

    async def play(self, most: float) -> None:
        while len(self.sent) < most:
            await self.step()

    def reconcile(self, stored: set[int]) -> None:
        """Queue unstored steps to be retried, as a player would, and expect the results of stored ones."""
        retries: list[Burst] = []
        for burst in self.sent:
            kept = [(turn, each) for turn, each in burst if each.id in stored]
            lost = [(turn, each) for turn, each in burst if each.id not in stored]
            for turn, interaction in lost:
                replies = [reply.text for reply in interaction.visible_replies]
                require(not replies or "nothing changed" in replies[0], f"{turn} was not stored, but got {replies}.")
                self.number -= turn.command == "encounter start"
            require(not (kept and retries), "A step is missing from the middle of a fight.")
            if lost:
                retries.append(tuple(turn for turn, _ in lost))
            if kept:
                self._expect(kept)
            self.totals.unstored += len(lost)
            self.totals.split_bursts += bool(kept and lost)
        self.again.extendleft(reversed(retries))
        self.sent = []
        self.transcript.forget_ended_fights()

    def _expect(self, burst: _Sent) -> None:
        turns, self.last = [turn for turn, _ in burst], burst
        self.transcript.expected += (results := _results(turns))
        self.totals.steps += len(turns)
        self.totals.results += len(results)
        self.totals.played.update(kind for turn in turns for kind in turn.kinds)
        if len(turns) > 1:
            self.totals.played[Kind.JOIN_BURST if turns[0].command == JOIN else Kind.PLAN_BURST] += 1

    async def check(self) -> None:
        """Check that the channel catches up without a new step, and that each step was applied once."""
        if not self.last:
            return
        turn = self.last[-1][0]
        await self._catch_up(lambda: self._boards_show(turn), f"The board never showed {turn.board!r}.")
        state = await self.table.export()
        found = state | {"wolf": next((each["health"] for each in state["combatants"] if each["name"] == "Wolf"), None)}
        require(all(found[key] == value for key, value in turn.state.items()), f"{turn} led to {found}.")

    async def check_cards(self) -> None:
        """Check that only the newest card has controls after one more step, which retries interrupted edits."""
        await self._sure_step()
        await self._catch_up(lambda: not with_controls(self.transcript.cards[:-1]), "An earlier card kept its buttons.")

    async def finish(self) -> None:
        """Play the open fight to its end, so that every stored plan and cue has played."""
        while not (self.last and self.last[-1][0].state.get("ended")):
            await self._sure_step()
        await self.check()

    async def _sure_step(self) -> None:
        """Play a step that no kill interrupts."""
        await self.step()
        self.reconcile({interaction.id for _, interaction in self.sent[0]})

    async def _catch_up(self, settled: Callable[[], bool], problem: str) -> None:
        try:
            await self.table.channel.until(lambda: not self._missing() and settled())
        except TimeoutError:
            missing = [result.words for result in self._missing()]
            raise CheckFailed(f"{missing} never came." if missing else problem) from None
        self.transcript.forget_ended_fights()

    def _boards_show(self, turn: Turn) -> bool:
        """Return whether the only pinned message is the open fight's current board."""
        pinned = self.table.channel.pinned
        if turn.state.get("ended"):
            return not pinned
        return pinned == [self.transcript.boards.get(self.number)] and turn.board in pinned[0].text


def _results(turns: Iterable[Turn]) -> list[Result]:
    return [Result(words, order_free=turn.command == JOIN) for turn in turns for words in turn.results]


async def crash(folder: Path, kills: int, seed: int) -> Totals:
    """Run the crash test, and raise CheckFailed at the first problem."""
    rng, totals = random.Random(seed), Totals()
    async with StandIn(Limits(pace=20)) as discord:
        channels = [discord.add_channel() for _ in range(_FIGHTS)]
        fights = [_Fight(Members(discord, channel), Transcript(channel), totals) for channel in channels]
        async with Forked(discord, folder, _CONFIG, module=_PROGRAM) as bot:
            await (await fights[0].table.command(GM, "rulebook save", text=RULEBOOK)).reply()
            while totals.kills < kills:
                graceful = totals.stops < totals.kills // _EVERY_STOP
                await _play_and_stop(bot, fights, rng, graceful=graceful)
                totals.stops, totals.kills = totals.stops + graceful, totals.kills + (not graceful)
                await _inspect(bot, fights, totals, audit=totals.kills % _EVERY_AUDIT == 0 or totals.kills == kills)
                if rng.random() < 0.5:
                    discord.pass_time(NONCE_LIFE)  # simulate a slow restart, after Discord has forgotten the nonces
                await bot.start()
                for _, interaction in (each for fight in fights for each in fight.last):
                    await discord.deliver(interaction)  # a repeat that only the database can recognise
                # After most restarts play resumes at once, so that kills and new steps also interrupt recovery.
                if totals.kills % _EVERY_CHECK == 0 or totals.kills == kills:
                    await asyncio.gather(*(fight.check() for fight in fights))
                    await asyncio.gather(*(fight.check_cards() for fight in fights))
            await asyncio.gather(*(fight.finish() for fight in fights))
            await bot.stop()
    for transcript in (fight.transcript for fight in fights):
        require(not transcript.missing(), "A result disappeared as the bot stopped.")
        totals.messages += len(transcript.channel.public)
        totals.shared += sum(message.text.count(" joins ") > 1 for message in transcript.channel.public)
        totals.boards += len(transcript.boards)
        totals.stale_cards += transcript.stale_cards
    return totals


async def _play_and_stop(bot: Program, fights: list[_Fight], rng: random.Random, *, graceful: bool) -> None:
    """Play until a random moment, and stop the bot. One channel rejects all posts; another loses responses."""
    blocked, lossy, first = rng.sample(fights, 3)
    bot.discord.fail(Fault(Call.ANSWER, blocked.table.channel.id, 404, 10062))
    bot.discord.fail(Fault(Call.POST, blocked.table.channel.id, 503))
    for call in (Call.ANSWER, Call.FOLLOW_UP, Call.POST):
        bot.discord.fail(Fault(call, lossy.table.channel.id, rng.choice([RESET, 503]), times=1, applied=True))
    bot.discord.round_trip = rng.choice(_ROUND_TRIPS)
    await first.step()
    players = [asyncio.create_task(fight.play(_BACKLOG if fight is blocked else float("inf"))) for fight in fights]
    await asyncio.sleep(rng.uniform(0, _LONGEST_RUN))
    if not graceful:
        bot.kill()
    for player in players:
        player.cancel()
    for ending in await asyncio.gather(*players, return_exceptions=True):
        if isinstance(ending, Exception):
            raise ending
    if graceful:
        await bot.stop()
    bot.discord.round_trip = 0.0


async def _inspect(bot: Program, fights: list[_Fight], totals: Totals, *, audit: bool) -> None:
    if audit:
        require(await bot.query("PRAGMA integrity_check") == [("ok",)], "The database failed its integrity check.")
    oldest = min(interaction.id for fight in fights for burst in fight.sent for _, interaction in burst)
    stored = {id for (id,) in await bot.query("SELECT interaction FROM steps WHERE interaction >= ?", oldest)}
    totals.lost_receipts += sum(len(fault.hits) for fault in bot.discord.faults if fault.applied)
    bot.discord.faults.clear()
    for fight in fights:
        fight.reconcile(stored)
        totals.unposted += len(fight.transcript.missing())
