"""Each channel's encounter: starting it, playing moves on it, undoing them, and its timers."""

import logging
import random
from collections.abc import Callable, Coroutine, Sequence
from functools import partial
from typing import Any

from bot.rules import engine, turns
from bot.rules.catalog import RULE_SETS
from bot.rules.dice import Roller
from bot.rules.encounter import Start
from bot.rules.errors import Refusal
from bot.rules.model import Fight
from bot.rules.pacing import Remind, timer_move
from bot.rules.play import Move, Play
from bot.rules.settings import Settings
from bot.rules.wording import secret
from bot.service import undo
from bot.service.memory import Cache, Chores, Locks
from bot.service.steps import Caller, Step, step_from
from bot.storage.errors import Conflict, StorageError, Uncertain
from bot.storage.records import EncounterRow, Pace
from bot.storage.snapshot import Report
from bot.storage.store import Store

log = logging.getLogger(__name__)

_TIMER_SLACK = 0.5  # the loop's clock and the wall's never agree exactly
_TIMER_RETRY = 60.0
_DOUBT_SECONDS = 6.0
_ALREADY_OPEN = "This channel has a fight already. See it with /status; its GM can end it with /encounter end."


def fair_die(sides: int) -> int:
    return random.SystemRandom().randint(1, sides)


class Fights:
    """Every step is durable before it is returned. Steps that nobody is waiting for go to `announce`."""

    def __init__(
        self,
        store: Store,
        clock: Callable[[], float],
        announce: Callable[[Step], Coroutine[Any, Any, None]],
        roller: Roller = fair_die,
    ) -> None:
        self.store, self.clock, self.roller, self._announce = store, clock, roller, announce
        self.locks, self.cache, self.timers = Locks(), Cache[Step](), Chores()
        self._doubted: dict[int, tuple[int, int]] = {}  # by channel: an encounter, and the number of its step

    async def resume(self) -> Sequence[Step]:
        """Set the stored timers again, and return the steps that were never announced, in order."""
        unposted = []
        for waiting in sorted(await self.store.waiting(), key=lambda each: each.encounter.id):
            encounter = waiting.encounter
            try:
                unposted += [
                    step_from(encounter, row) for row in await self.store.steps(encounter.id, encounter.posted)
                ]
            except Exception:  # one unreadable fight must not keep the bot from starting
                log.exception("Cannot read encounter %d", encounter.id)
            if not encounter.ended:
                self._set_timer(encounter.channel, waiting.due)
        return unposted

    async def close(self, patience: float) -> None:
        await self.timers.close(patience)
        self.cache.clear()

    async def latest(self, channel: int) -> Step | None:
        """The newest step of the channel's open encounter, or else of its last."""
        if step := self.cache.get(channel):
            return step
        async with self.locks[channel]:
            return await self._load(channel)

    async def current(self, caller: Caller) -> Step:
        """As `latest`, but refused if there is none, or if the caller's button belongs to another."""
        return _theirs(caller, await self.latest(caller.channel))

    async def earlier(self, step: Step, number: int) -> Step:
        row = await self.store.step(step.encounter.id, number)
        if row is None:
            raise Conflict("The encounter has been erased.")
        return step_from(step.encounter, row)

    async def start(self, caller: Caller, rules: str, defaults: Settings, move: Start) -> Step:
        async with self.locks[caller.channel]:
            previous = await self._load(caller.channel)
            if previous and not previous.fight.ended:
                raise Refusal(_ALREADY_OPEN)
            rule_set = RULE_SETS[rules]
            # The channel's last encounter is the one with the highest id, whatever the clocks did.
            number = max(caller.interaction, previous.encounter.id + 1 if previous else 0)
            encounter = EncounterRow(number, caller.guild, caller.channel, rules)
            fight = rule_set.fight_type(rules=rules, settings=rule_set.adopt(defaults), gms=[caller.member])
            step = self._played(Step(encounter, 0, 0, None, 0.0, fight, Report("")), caller, move)
            self.cache.drop(caller.channel)
            try:
                await self.store.start(encounter, step.row(caller.interaction))
            except Conflict:
                raise Refusal(_ALREADY_OPEN) from None
            except Uncertain:
                self._doubt(step)
                raise
            return self.cache.put(caller.channel, step)

    async def play(self, caller: Caller, move: Move[Any]) -> Step:
        async with self.locks[caller.channel]:
            current = _theirs(caller, await self._load(caller.channel))
            step = self._played(current, caller, move)
            if not move.undoable and step.fight == current.fight:  # such as looking at a draft again
                return current
            return await self._commit(current, step, caller.interaction)

    async def to_undo(self, caller: Caller, current: Step) -> Step:
        """The step that this caller's undo would take back."""
        if not current.top:
            raise Refusal("There is nothing to undo. To drop the whole fight, the GM can /encounter end.")
        last = current if current.top == current.number else await self.earlier(current, current.top)
        undo.authorise(caller, current, last)
        return last

    async def undo(self, caller: Caller, expected: int | None = None) -> Step:
        """Take back the last step; if one is `expected`, only that one."""
        async with self.locks[caller.channel]:
            current = _theirs(caller, await self._load(caller.channel))
            if expected not in (None, current.top):
                raise Refusal("That is no longer the last step, so nothing changed. Press Undo again to see which is.")
            last = await self.to_undo(caller, current)
            before = await self.earlier(current, last.number - 1)
            return await self._commit(
                current, undo.undone(caller, current, last, before, self.clock()), caller.interaction
            )

    async def _load(self, channel: int) -> Step | None:
        if step := self.cache.get(channel):
            return step
        found = await self.store.latest(channel)
        step = step_from(*found) if found else None
        doubted = self._doubted.pop(channel, None)
        if step and doubted == (step.encounter.id, step.number):
            self.timers.start(self._announce(step))
        return self.cache.put(channel, step) if step and not step.fight.ended else step

    def _played(self, current: Step, caller: Caller | None, move: Move[Any]) -> Step:
        number, member = current.number + 1, caller.member if caller else None
        fight, manager = engine.copy_of(current.fight), bool(caller and caller.manager)
        play = Play(fight, current.rules, self.roller, member, manager, number, self.clock())
        try:
            engine.run(play, move)
        except Refusal as refusal:
            refusal.gm = member in current.fight.gms
            raise
        who, reminder = caller.name if caller else "", isinstance(move, Remind)
        report = Report(_summary(play), who, play.lines, play.card_from, reminder, play.dice, play.given)
        report.acted = play.acted.id if play.acted else None
        return Step(
            current.encounter, number, number if move.undoable else current.top, member, play.now, fight, report
        )

    async def _commit(self, current: Step, step: Step, interaction: int | None) -> Step:
        fight, channel = step.fight, step.encounter.channel
        changed = fight.ended != current.fight.ended
        pace = Pace(fight.turns_taken, fight.turn_seconds) if changed else None
        try:
            await self.store.append(step.row(interaction), fight.ended if changed else None, pace)
        except BaseException as error:
            self.cache.drop(channel)  # only the database knows how things stand now
            if isinstance(error, Uncertain):
                self._doubt(step)
            raise
        if fight.ended:
            self.cache.drop(channel)
        else:
            self.cache.put(channel, step)
        self._set_timer(channel, turns.due(fight))
        return step

    def _doubt(self, step: Step) -> None:
        """The step may have been stored. Look again soon, to announce it if so and to set the timers."""
        self._doubted[step.encounter.channel] = step.encounter.id, step.number
        self._set_timer(step.encounter.channel, self.clock() + _DOUBT_SECONDS)

    def _set_timer(self, channel: int, due: float | None) -> None:
        if due is None:
            self.timers.cancel(channel)
        else:
            self.timers.later(channel, due - self.clock(), partial(self._run_timer, channel))

    async def _run_timer(self, channel: int) -> None:
        try:
            async with self.locks[channel]:
                current = await self._load(channel)
                move = timer_move(current.fight, self.clock() + _TIMER_SLACK) if current else None
                if current is None or move is None:
                    return self._set_timer(channel, turns.due(current.fight) if current else None)
                step = await self._commit(current, self._played(current, None, move), None)
        except StorageError as error:
            log.warning("A timer in channel %d must wait: %s", channel, error)
            return self._set_timer(channel, self.clock() + _TIMER_RETRY)
        return await self._announce(step)


def _theirs(caller: Caller, step: Step | None) -> Step:
    if step is None:
        raise Refusal("There is no fight in this channel. Start one with /encounter start.")
    if caller.encounter not in (None, step.encounter.id):
        raise Refusal("That button is from an earlier encounter, so nothing changed. /status has fresh ones.")
    return step


def _summary(play: Play[Fight]) -> str:
    if play.summary or not play.lines:
        return play.summary
    first = play.lines[0]
    text = first.text if first.head.endswith(":") or not first.head.endswith((".", "!")) else first.head
    return secret(text) if first.private else text
