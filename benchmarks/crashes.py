"""Kill the bot at random moments in several fights, and compare the channels with the commands that were sent."""

import asyncio
import random
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile
from pathlib import Path

from benchmarks.crash_fights import EMOTE, PICK, Turn, script_turns
from tests.support.standin.faults import RESET, Call, Fault
from tests.support.standin.forks import Forked
from tests.support.standin.members import Members
from tests.support.standin.program import Program
from tests.support.standin.rate_limits import Limits
from tests.support.standin.records import MENU, NONCE_LIFE, Interaction, Message
from tests.support.standin.server import StandIn

_FIGHTS = 4
_LONGEST_RUN = 0.6  # seconds, counted from a first step
_BACKLOG = 5
_CONFIG = "[discord]\nboard_delay = 0.1"
_PROGRAM = "benchmarks.short_beat"
_EVERY_CHECK, _EVERY_STOP, _EVERY_AUDIT = 3, 10, 50  # kills


class CheckFailed(Exception):
    """The bot lost, doubled or reordered a step, or showed a plan too soon."""


@dataclass
class Totals:
    """Counts of what a run exercised."""

    kills: int = 0
    stops: int = 0  # by SIGTERM
    steps: int = 0
    messages: int = 0
    boards: int = 0
    unstored: int = 0  # steps sent, but killed before the commit
    unposted: int = 0  # messages committed, but killed before the channel saw them
    lost_receipts: int = 0
    doubled: int = 0  # messages of any kind, boards too
    plans: int = 0  # that were stored
    plans_played: int = 0
    plans_caught: int = 0  # times that a plan was stored and not yet in the channel when the bot died
    emotes: int = 0  # written on their turn
    in_cards: int = 0  # results of picks
    stale_cards: int = 0  # left with their buttons, since the bot died as their fight ended


@dataclass(eq=False)
class _Fight:
    table: Members
    totals: Totals
    script: Iterator[Turn] = field(default_factory=script_turns)
    again: deque[Turn] = field(default_factory=deque)  # turns to retry, since the bot was killed before storing them
    sent: list[tuple[Turn, Interaction]] = field(default_factory=list)  # since the bot last started
    last: tuple[Turn, Interaction] | None = None  # the last stored turn
    due: deque[str] = field(default_factory=deque)  # words of the messages yet to appear
    read: int = 0  # the newest message that has been counted
    seen: set[object] = field(default_factory=set)
    board: Message | None = None
    cards: list[Message] = field(default_factory=list)  # of the latest fight
    results: list[str] = field(default_factory=list)  # words of the picks' results that are yet to appear
    plans: set[str] = field(default_factory=set)  # texts that are stored, and yet to appear

    async def step(self) -> None:
        if not self.again:
            self.again.append(next(self.script))
        await self.table.channel.until(lambda: self._ends_with(self.again[0].after))
        interaction = self._prepare(turn := self.again.popleft())
        self.sent.append((turn, interaction))
        await self.table.discord.deliver(interaction)
        await interaction.tried()

    def _latest(self) -> Iterator[Message]:
        messages = reversed(self.table.channel.messages.values())
        return (message for message in messages if not (message.private or message.thinking or _is_board(message)))

    def _ends_with(self, posts: tuple[str, ...]) -> bool:
        texts = [message.text for message in islice(self._latest(), len(posts))]
        return len(texts) == len(posts) and all(words in text for words, text in zip(posts, texts[::-1], strict=True))

    def _prepare(self, turn: Turn) -> Interaction:
        if turn.command != PICK:
            return self.table.prepare(turn.user, turn.command, **turn.options)
        menu = next((card := next(self._latest())).components(MENU))
        return self.table.prepare_pick(turn.user, card, menu, menu["options"][0])

    async def play(self, most: float) -> None:
        while len(self.sent) < most:
            await self.step()

    def reconcile(self, stored: set[int]) -> None:
        """Queue unstored steps to be retried, as a player would, and note the messages due from stored ones."""
        while self.sent and self.sent[-1][1].id not in stored:
            turn, interaction = self.sent.pop()
            replies = [reply.text for reply in interaction.visible_replies]
            _require(not replies or "nothing changed" in replies[0], f"A step was answered but not stored: {replies}")
            self.again.appendleft(turn)
            self.totals.unstored += 1
        _require(all(each.id in stored for _, each in self.sent), "A step is missing from the middle of a fight.")
        self.due += (words for turn, _ in self.sent for words in turn.posts)
        self.results += (turn.posts[0] for turn, _ in self.sent if turn.command == PICK)
        plans = {str(turn.options["emote"]) for turn, _ in self.sent if turn.command == "plan"}
        self.plans |= plans
        self.totals.plans += len(plans)
        self.totals.steps += len(self.sent)
        self.last, self.sent = self.sent[-1] if self.sent else self.last, []
        self.count()

    def count(self) -> bool:
        """Read the new public messages, and return whether all that is due has come."""
        unread = list(takewhile(lambda message: message.id > self.read, reversed(self.table.channel.messages.values())))
        self._count_result()
        for message in (message for message in reversed(unread) if not message.private):
            self.read = message.id
            if _is_board(message):
                self._count_board(message)
            else:
                self._count_post(message)
                self._count_result()
        _require(not (self.board and EMOTE.search(self.board.text)), "The board shows an emote.")
        return not self.due

    def _count_post(self, message: Message) -> None:
        words = self.due[0] if self.due else None
        if words is None or words not in message.text:
            _require(message.text in self.seen, f"In place of {words!r} came {message.text!r}.")
            self.totals.doubled += 1
            return
        emotes = EMOTE.findall(message.text)
        _require(emotes == EMOTE.findall(words), f"An emote came out of turn in {message.text!r}.")
        self.seen.add(message.text)
        self.due.popleft()
        self.totals.messages += 1
        self.totals.plans_played += words in self.plans
        self.totals.emotes += bool(emotes) and words not in self.plans
        self.plans.discard(words)
        if self.results[:1] == [words]:
            del self.results[0]
        if words.startswith("Bout "):
            self.totals.stale_cards += _with_controls(self.cards)
            self.cards = []
        elif words.startswith("up**") or words.endswith("is over"):
            self.cards.append(message)

    def _count_result(self) -> None:
        """Count a pick's result if it was written into its card rather than posted."""
        if self.due and self.results[:1] == [self.due[0]] and (times := self.cards[-1].text.count(self.due[0])):
            del self.results[0]
            self.due.popleft()
            self.totals.in_cards += 1
            self.totals.doubled += times - 1

    def _count_board(self, message: Message) -> None:
        if (title := _title(message)) in self.seen:
            self.totals.doubled += 1
            return
        self.seen.add(title)
        self.totals.boards += 1
        if self.board is None or title > _title(self.board):
            self.board = message

    async def check(self) -> None:
        """Check that the channel catches up without a new step, and that each step was applied once."""
        if self.last is None:
            return
        turn = self.last[0]
        await self._catch_up(lambda: self._boards_show(turn), f"The board never showed {turn.board!r}.")
        state = await self.table.export()
        found = state | {"wolf": state["combatants"][-1]["health"] if state["combatants"] else None}
        _require(all(found[key] == value for key, value in turn.state.items()), f"{turn} led to {found}.")
        await self._check_cards()

    async def _check_cards(self) -> None:
        """Check that only the newest card has controls after one more step, which retries interrupted edits."""
        await self.step()
        self.reconcile({interaction.id for _, interaction in self.sent})
        await self._catch_up(lambda: not _with_controls(self.cards[:-1]), "An earlier card kept its buttons.")

    async def _catch_up(self, settled: Callable[[], bool], problem: str) -> None:
        try:
            await self.table.channel.until(lambda: self.count() and settled())
        except TimeoutError:
            raise CheckFailed(f"{list(self.due)} never came." if self.due else problem) from None

    def _boards_show(self, turn: Turn) -> bool:
        """Return whether the only pinned message is the open fight's current board."""
        pinned = self.table.channel.pinned
        return not pinned if turn.state.get("ended") else pinned == [self.board] and turn.board in pinned[0].text


def _with_controls(cards: list[Message]) -> int:
    return sum(bool(card.data["components"]) for card in cards)


def _is_board(message: Message) -> bool:
    """Return whether this is a board. An emote also has only an embed, but that has an author."""
    return not message.data["content"] and not any("author" in embed for embed in message.data["embeds"])


def _title(board: Message) -> int:
    return int(board.text.split("Bout ")[1].split("*")[0])


async def crash(folder: Path, kills: int, seed: int) -> Totals:
    """Run the crash test, and raise CheckFailed at the first problem."""
    rng, totals = random.Random(seed), Totals()
    async with StandIn(Limits(pace=20)) as discord:
        fights = [_Fight(Members(discord, discord.add_channel()), totals) for _ in range(_FIGHTS)]
        async with Forked(discord, folder, _CONFIG, module=_PROGRAM) as bot:
            while totals.kills < kills:
                graceful = totals.stops < totals.kills // _EVERY_STOP
                await _play_and_stop(bot, fights, rng, graceful=graceful)
                totals.stops, totals.kills = totals.stops + graceful, totals.kills + (not graceful)
                await _inspect(bot, fights, totals, audit=totals.kills % _EVERY_AUDIT == 0 or totals.kills == kills)
                if rng.random() < 0.5:
                    discord.pass_time(NONCE_LIFE)  # simulate a slow restart, after Discord has forgotten the nonces
                await bot.start()
                for fight in fights:
                    if fight.last:
                        await discord.deliver(fight.last[1])  # a repeat that only the database can recognise
                # After most restarts play resumes at once, so that kills and new steps also interrupt recovery.
                if totals.kills % _EVERY_CHECK == 0 or totals.kills == kills:
                    await asyncio.gather(*(fight.check() for fight in fights))
    return totals


async def _play_and_stop(bot: Program, fights: list[_Fight], rng: random.Random, *, graceful: bool) -> None:
    """Play until a random moment, and stop the bot. One channel rejects all posts; another loses responses."""
    blocked, lossy, first = rng.sample(fights, 3)
    bot.discord.fail(Fault(Call.ANSWER, blocked.table.channel.id, 404, 10062))
    bot.discord.fail(Fault(Call.POST, blocked.table.channel.id, 503))
    for call in (Call.ANSWER, Call.FOLLOW_UP, Call.POST):
        bot.discord.fail(Fault(call, lossy.table.channel.id, rng.choice([RESET, 503]), times=1, applied=True))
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


async def _inspect(bot: Program, fights: list[_Fight], totals: Totals, *, audit: bool) -> None:
    if audit:
        _require(await bot.query("PRAGMA integrity_check") == [("ok",)], "The database failed its integrity check.")
    oldest = min(interaction.id for fight in fights for _, interaction in fight.sent)
    stored = {id for (id,) in await bot.query("SELECT interaction FROM steps WHERE interaction >= ?", oldest)}
    totals.lost_receipts += sum(len(fault.hits) for fault in bot.discord.faults if fault.applied)
    bot.discord.faults.clear()
    for fight in fights:
        fight.reconcile(stored)
        totals.unposted += len(fight.due)
        totals.plans_caught += len(fight.plans)


def _require(condition: bool, problem: str) -> None:
    if not condition:
        raise CheckFailed(problem)
