"""Each channel's encounter: starting it, playing moves on it, undoing them, and its timers."""

import logging
import random
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import astuple, replace
from functools import partial
from typing import Any

from msgspec import structs

from bot.forecast import Forecast, Pace, forecast
from bot.rules.catalog import RULE_SETS
from bot.rules.core import engine, turns
from bot.rules.core.copying import copy_of
from bot.rules.core.errors import Refusal
from bot.rules.core.events import Continued, Planned
from bot.rules.core.facts import Event
from bot.rules.core.interfaces import TIMER, Actor, AnyMove, MoveContext, Roller
from bot.rules.core.settings import Mode, Settings
from bot.rules.core.state import Fight
from bot.rules.core.visibility import Reader
from bot.rules.moves import planning
from bot.rules.moves.encounter import Start, StartNext
from bot.rules.moves.game_emotes import PlayGameEmote
from bot.rules.moves.turns import renew_deadline, timer_move
from bot.service import drafts, moderation, size_limits, step_history, undo
from bot.service.channel_state import Cache, Locks, Tasks
from bot.service.portraits import portrayed
from bot.service.steps import Caller, History, Script, SeenStep, Step, step_from
from bot.storage.codec import Report, decode_plan
from bot.storage.emotes import Rewrite
from bot.storage.errors import StorageError, Uncertain, WriteConflict
from bot.storage.records import Edition, EncounterRow, PaceRow
from bot.storage.store import Store

log = logging.getLogger(__name__)

Scripts = tuple[Script, ...]

MOST_OPEN = 50  # fights that one member has started on one server

_TIMER_SLACK = 0.5  # the loop's clock and the wall's never agree exactly
_TIMER_RETRY = 60.0
_LONGEST_WAIT = 3600.0  # the loop's clock may stop while the computer sleeps, so a long timer checks the time again
_RECHECK_SECONDS = 6.0


def fair_die(sides: int) -> int:
    return random.SystemRandom().randint(1, sides)


async def _anyone_may_write(guild: int, channel: int, member: int) -> bool:
    return True


class Fights:
    """Each step is durable before it is returned. Steps that no command is waiting for are passed to `announce`."""

    def __init__(
        self,
        store: Store,
        clock: Callable[[], float],
        announce: Callable[[Step], Coroutine[Any, Any, None]],
        roller: Roller = fair_die,
        may_still_write: Callable[[int, int, int], Awaitable[bool]] = _anyone_may_write,
        warn: Callable[[int, Sequence[Refusal]], None] = lambda member, refusals: None,
    ) -> None:
        self.warn = warn  # tells a member of refusals that no command is waiting for
        self.may_still_write = may_still_write
        self._forecasting: set[int] = set()  # members whose forecast is running
        self.store, self.clock, self.roller, self._announce = store, clock, roller, announce
        self.entropy: Callable[[], int] = partial(secrets.randbits, 63)
        self.locks, self.cache, self.timers = Locks(), Cache[Step](), Tasks()
        self._uncertain: dict[int, tuple[int, int]] = {}  # by channel: an encounter, and the number of its step

    async def resume(self) -> tuple[list[Step], list[Step]]:
        """Restart the stored timers. Return the steps that may be unannounced, and those that a board has not shown."""
        waiting = await self.store.waiting()
        unposted = await self._since((each.encounter, each.encounter.posted) for each in waiting)
        stale = (each for each in waiting if each.encounter.drawn < each.newest)
        undrawn = await self._since((each.encounter, each.newest - 1) for each in stale)
        for each in waiting:  # last, or the step of an overdue timer would be announced before these
            if not each.encounter.ended:
                self._set_timer(each.encounter.channel, each.due)
        return unposted, undrawn

    async def unposted(self, channel: int) -> list[Step]:
        return await self._since((each.encounter, each.encounter.posted) for each in await self.store.waiting(channel))

    async def _since(self, starts: Iterable[tuple[EncounterRow, int]]) -> list[Step]:
        return [step for start in starts for step in await step_history.since(self.store, *start)]

    async def close(self, patience: float) -> None:
        await self.timers.close(patience)
        self.cache.clear()

    async def latest(self, channel: int) -> Step | None:
        """Return the newest step of the channel's open encounter, or else of its last."""
        if step := self.cache.get(channel):
            return step
        async with self.locks[channel]:
            return await self._load(channel)

    async def current(self, caller: Caller) -> Step:
        """Return the latest step, refusing if there is none or the caller's button belongs to another encounter."""
        return _require_fight(caller, await self.latest(caller.channel))

    async def current_as_gm(self, caller: Caller, decision: str, *, still_open: bool = False) -> Step:
        step = await self.current(caller)
        if caller.member not in step.gms:
            raise Refusal("gm_eyes_only", action=decision)
        if still_open and step.ended:
            raise Refusal("over")
        return step

    async def latest_first(self, channel: int) -> AsyncIterator[Step]:
        """Yield the newest step of each of the channel's recent encounters."""
        if (step := await self.latest(channel)) is not None:
            yield step
            for encounter, row in await self.store.earlier(channel, step.encounter.id):
                yield step_from(encounter, row)

    async def to_export(self, caller: Caller, *, previous: bool) -> Step:
        """Return the latest fight here that the caller ran. With `previous`, skip the channel's present one."""
        current = await self.current(caller)
        async for step in self.latest_first(caller.channel):
            if caller.member in step.gms and not (previous and step.encounter.id == current.encounter.id):
                return step
        raise Refusal("no_earlier_fight") if previous else Refusal("gm_eyes_only", action="export")

    async def history(self, step: Step) -> History:
        rows = await self.store.steps(step.encounter.id)
        return History(step.encounter, [row for row in rows if row.number <= step.number])

    async def secret_rolls(self, step: Step, member: int) -> list[SeenStep]:
        """Return the steps of the fight's latest secret rolls, newest first. Only a GM gets any."""
        numbers = reversed(step.fight.secret_rolls) if member in step.gms else ()
        return [(await step_history.earlier(self.store, step, number)).seen_by(Reader.GM) for number in numbers]

    async def turn_on_arrival(self, channel: int) -> int | None:
        """Return the token of the channel's turn, without waiting for a step in progress."""
        if (step := self.cache.get(channel)) is None and (found := await self.store.latest(channel)):
            step = step_from(*found)
        return step.fight.clock.token if step else None

    async def forecast(
        self, caller: Caller, step: Step, target_rounds: int | None, *, hidden: bool = False
    ) -> Forecast:
        """Run a forecast. Workers are few, so a member who is not a server manager gets one at a time."""
        if caller.member in self._forecasting and not caller.manager:
            raise Refusal("own_forecast_running")
        self._forecasting.add(caller.member)
        try:
            fight, past = step.fight, await self.store.pace(step.encounter.guild)
            pace = Pace(*map(sum, zip(astuple(past), astuple(_pace(fight)), strict=True)))
            return await forecast(fight, target_rounds, pace, hidden=hidden)
        finally:
            self._forecasting.discard(caller.member)

    async def start(
        self, caller: Caller, rules: str, defaults: Settings, move: Start | StartNext, edition: Edition | None = None
    ) -> Step:
        async with self.locks[caller.channel], self.locks[caller.guild ^ caller.member]:
            previous = await self._load(caller.channel)
            if previous and not previous.fight.ended:
                raise Refusal("already_open")
            if len(await self.store.opened_by(caller.guild, caller.member)) >= MOST_OPEN:
                raise Refusal("too_many_open", most=MOST_OPEN)
            await caller.require_awaited()
            rule_set = RULE_SETS[rules]
            # The channel's last encounter is the one with the highest id, whatever the clocks did.
            number = max(caller.interaction, previous.encounter.id + 1 if previous else 0)
            encounter = EncounterRow(number, caller.guild, caller.channel, rules).under(edition)
            settings = rule_set.adopt(defaults)
            fight = rule_set.fight_type(rules=rules, settings=settings, gms=(caller.member,), book=encounter.book)
            step = self.played(Step(encounter, 0, 0, None, 0.0, fight, Report()), caller, move)
            size_limits.require_room(None, step)
            row = step.row()
            self.cache.drop(caller.channel)
            try:
                await self.store.start(encounter, row)
            except WriteConflict:
                if edition and all(each.id != edition.id for each in await self.store.rulebooks.listed(caller.guild)):
                    raise Refusal("rulebook_changed") from None
                raise Refusal("already_open") from None
            except Uncertain:
                self._recheck_later(step)
                raise
            return self.cache.put(caller.channel, step)

    @asynccontextmanager
    async def locked(self, channel: int) -> AsyncIterator[Step | None]:
        """Lock the channel and yield its newest step, if it has had a fight."""
        async with self.locks[channel]:
            yield await self._load(channel)

    @asynccontextmanager
    async def changing(self, caller: Caller) -> AsyncIterator[Step]:
        """Lock the channel and yield its newest step."""
        async with self.locks[caller.channel]:
            yield await self._to_change(caller)

    async def _to_change(self, caller: Caller) -> Step:
        current = _require_fight(caller, await self._load(caller.channel))
        await caller.require_awaited()
        return current

    async def play(self, caller: Caller, move: AnyMove) -> Step:
        async with self.locks[caller.channel]:
            current = await self._to_change(caller)
            step = self.played(current, caller, move)
            if not (move.undoable or step.report.dice) and step.fight == current.fight:  # e.g. reopening a draft
                return current
            return await self.commit(current, step, caller.meanwhile)

    async def play_unasked(self, channel: int, move: AnyMove) -> Step | None:
        """Play a move with no caller, as a timer does. Return None if it is refused or changes nothing."""
        async with self.locks[channel]:
            if current := await self._load(channel):
                with suppress(Refusal):
                    step = self.played(current, None, move)
                    if step.report.events or step.fight != current.fight:
                        return await self.commit(current, step)
        return None

    async def undoable(self, caller: Caller) -> SeenStep:
        """Return the step that this caller's undo would take back."""
        current = await self.current(caller)
        return (await self._to_undo(caller, current)).seen_by(current.reader(caller.member), and_later=current)

    async def _to_undo(self, caller: Caller, current: Step) -> Step:
        if not current.top:
            first = await step_history.earlier(self.store, current, 1)
            sequel = caller.member in current.gms and any(isinstance(e, Continued) for e in first.report.events)
            raise Refusal("nothing_to_undo_yet") if sequel else Refusal("nothing_to_undo")
        is_newest = current.top == current.number
        last = current if is_newest else await step_history.earlier(self.store, current, current.top)
        if caller.member not in current.gms and last.actor != caller.member:
            raise Refusal("undo_not_yours")
        if caller.member not in current.gms and last.report.dice:
            raise Refusal("undo_rolled")
        return last

    async def undo(self, caller: Caller, expected: int | None = None) -> Step:
        """Take back the last step, provided that it is the `expected` one if that is given."""
        async with self.changing(caller) as current:
            if expected not in (None, current.top):
                raise Refusal("undo_overtaken")
            last = await self._to_undo(caller, current)
            before = await step_history.earlier(self.store, current, last.number - 1)
            step = undo.undone(caller, current, last, before, self.clock())
            if last.emotes and (emote := await self.store.emotes.emote(last.encounter.id, last.number)) and emote.text:
                draft = drafts.row_for(caller, emote.text, last.encounter.id, last.voice or 0)
                kept = replace(draft, member=emote.member, name="")
                step = replace(step, rewrite=Rewrite(added=[kept], reworded=replace(emote, text="")))
            return await self.commit(current, step)

    async def _load(self, channel: int) -> Step | None:
        if step := self.cache.get(channel):
            return step
        found = await self.store.latest(channel)
        step = step_from(*found) if found else None
        if step and step.rules.planning:
            rows = await self.store.emotes.plans(channel, step.encounter.id)
            step = replace(step, scripts=tuple(Script(row, decode_plan(row.plan)) for row in rows if row.plan))
        uncertain = self._uncertain.pop(channel, None)
        if step and uncertain == (step.encounter.id, step.number):
            self.timers.start(self._announce(await step_history.whole(self.store, step)))
        return self.cache.put(channel, step) if step and not step.fight.ended else step

    def played(self, current: Step, caller: Caller | None, move: AnyMove, scripts: Scripts | None = None) -> Step:
        """Return the next step without storing it. A timer has no caller. `scripts` replaces the waiting plans."""
        scripts = current.scripts if scripts is None else scripts
        if caller is None:
            return self._next(current, TIMER, move, Report(), scripts)
        moderation.require_may_make(caller, move)
        report: Report[Event] = Report(who=caller.name, typed=caller.typed, card=caller.card)
        return self._next(current, caller.actor_in(current), move, report, scripts, caller.interaction)

    def played_for(self, current: Step, gm: int, name: str, move: AnyMove, scripts: Scripts | None = None) -> Step:
        """Return a step made in a GM's name, with no interaction. Undo passes over one that only changes a plan."""
        scripts = current.scripts if scripts is None else scripts
        step = self._next(current, Actor(gm, gm=True), move, Report(who=name), scripts)
        return replace(step, top=current.top) if step.has_event(Planned) else step

    async def play_game_emote(self, current: Step, script: Script, *, by_timer: bool = False) -> Step:
        """Play and store an emote that was read from a game's chat. The channel must be locked."""
        move, row = PlayGameEmote(script.plan), script.row
        others = tuple(each for each in current.scripts if each.row != row)
        step = self.played_for(current, row.member, row.name, move, others)
        step = replace(step, report=structs.replace(step.report, planned=by_timer))
        step = await self.commit(current, drafts.with_words(step, row, Rewrite([row])))
        self.warn(row.member, move.refused)
        return step

    def _next(
        self,
        current: Step,
        actor: Actor,
        move: AnyMove,
        report: Report[Event],
        scripts: Scripts,
        interaction: int | None = None,
    ) -> Step:
        ctx = MoveContext(copy_of(current.fight), current.rules, self.roller, actor, current.number + 1, self.clock())
        ctx.entropy = self.entropy()
        engine.run(ctx, move)
        planning.settle(ctx, [script.plan for script in scripts], current.fight)
        renew_deadline(ctx, current.fight)
        report = structs.replace(
            report,
            events=tuple(ctx.events),
            dice=tuple(ctx.dice),
            given=ctx.given,
            acted=ctx.acted.id if ctx.acted else None,
            doer=ctx.doer,
            unpasted=current.unpasted,
        )
        top = ctx.step if move.undoable else current.top
        return Step(current.encounter, ctx.step, top, actor.member, ctx.now, ctx.fight, report, interaction, scripts)

    async def _silenced_writer(self, channel: int) -> int | None:
        """Return the writer of the plan that plays next, if it has an emote and they may no longer write here.

        Discord is asked without the channel's lock, so that no command waits for its answer.
        """
        current = await self.latest(channel)
        if current is None or (script := _next_script(current)) is None or not script.row.text:
            return None
        member = script.plan.member
        return None if await self.may_still_write(current.encounter.guild, channel, member) else member

    async def _play_plan(self, current: Step, silenced: int | None) -> Step:
        """Play the next plan as its writer, so that they can undo it. It has GM rights only for an unowned character.

        The plan of a `silenced` member plays without its emote, whose text is kept for them.
        """
        who = current.fight.clock.playing[0]
        if script := _next_script(current):
            actor = Actor(script.plan.member, gm=current.fight.get(who).owner is None)
            plan = structs.replace(script.plan, length=0) if script.plan.member == silenced else script.plan
            others = tuple(each for each in current.scripts if each is not script)
            with suppress(Refusal):
                if plan.in_game:
                    return await self.play_game_emote(current, Script(script.row, plan), by_timer=True)
                report = Report[Event](who=script.row.name, planned=True)
                step = self._next(current, actor, planning.PlayPlan(plan, by_itself=True), report, others)
                return await self.commit(current, drafts.with_words(step, script.row, Rewrite([script.row])))
        return await self.commit(current, self.played(current, None, planning.StopPlan(who)))

    async def commit(self, current: Step, step: Step, meanwhile: Callable[[Step], None] | None = None) -> Step:
        step = await portrayed(self.store, step)
        fight, channel = step.fight, step.encounter.channel
        changed = fight.ended != current.fight.ended
        pace = _pace(fight) if changed else None
        size_limits.require_room(current, step)
        row = step.row(current)
        try:
            waiting = partial(meanwhile, step) if meanwhile else None
            await self.store.append(row, fight.ended if changed else None, pace, step.rewrite, waiting)
        except BaseException as error:
            self.cache.drop(channel)  # the step may or may not be stored, so reload
            if isinstance(error, Uncertain):
                self._recheck_later(step)
            raise
        if fight.ended:
            self.cache.drop(channel)
        else:
            self.cache.put(channel, step)
        self._set_timer(channel, turns.due(fight))
        return step

    def _recheck_later(self, step: Step) -> None:
        """Handle a commit whose outcome is unknown: reload soon, to announce the step if it was stored."""
        self._uncertain[step.encounter.channel] = step.encounter.id, step.number
        self._set_timer(step.encounter.channel, self.clock() + _RECHECK_SECONDS)

    def _set_timer(self, channel: int, due: float | None) -> None:
        if due is None:
            self.timers.cancel(channel)
        else:
            self.timers.later(channel, min(due - self.clock(), _LONGEST_WAIT), partial(self._run_timer, channel))

    async def _run_timer(self, channel: int) -> None:
        try:
            silenced = await self._silenced_writer(channel)
            async with self.locks[channel]:
                current = await self._load(channel)
                move = timer_move(current.fight, self.clock() + _TIMER_SLACK) if current else None
                if current is None or move is None:
                    return self._set_timer(channel, turns.due(current.fight) if current else None)
                if current.fight.clock.playing:  # while a plan is to play, no other timer runs
                    step = await self._play_plan(current, silenced)
                else:
                    step = await self.commit(current, self.played(current, None, move))
        except StorageError as error:
            log.warning("A timer in channel %d must wait: %s", channel, error)
            return self._set_timer(channel, self.clock() + _TIMER_RETRY)
        return await self._announce(step)


def _next_script(current: Step) -> Script | None:
    playing = current.fight.clock.playing
    plan = planning.standing_plans(current.fight, current.plans).get(playing[0]) if playing else None
    return next((script for script in current.scripts if script.plan is plan), None)


def _pace(fight: Fight) -> PaceRow:
    """Return what the fight adds to its server's pace. Turns by post say nothing about an evening's."""
    if fight.settings.mode is Mode.POST:
        return PaceRow()
    return PaceRow(fight.turns_taken, fight.turn_seconds, fight.planned_turns, fight.planned_seconds)


def _require_fight(caller: Caller, step: Step | None) -> Step:
    if step is None:
        raise Refusal("no_fight")
    if caller.encounter not in (None, step.encounter.id):
        raise Refusal("old_encounter")
    return step
