"""The service's inputs and outputs: callers, steps, a reader's view of a step, and a fight's history."""

import asyncio
from collections.abc import Awaitable, Callable, Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import Any, TypeVar, cast

from msgspec import Struct

from bot.rules.catalog import RULE_SETS
from bot.rules.core import turns
from bot.rules.core.events import DraftAimed, Emoted, PartEnded, Planned, RoundDrafted
from bot.rules.core.facts import CombatantView, Event, health_view_at
from bot.rules.core.interfaces import Actor, AnyRules
from bot.rules.core.plans import Plan
from bot.rules.core.settings import Settings
from bot.rules.core.state import Fight
from bot.rules.core.visibility import Reader
from bot.rules.scenes.events import CueChanged, CueFired, RolledInSecret
from bot.rules.view import FightView
from bot.storage.codec import FORMAT, Report, decode_fight, decode_header, decode_report, encode, encode_fight
from bot.storage.emotes import Rewrite
from bot.storage.errors import Unreadable
from bot.storage.header import Header
from bot.storage.records import DraftRow, EncounterRow, StepPart, StepRow

T = TypeVar("T")

_LONG_ROUND = 300  # attacks, and entries of the ledger and the log


@dataclass(slots=True)
class Caller:
    guild: int
    channel: int
    member: int
    name: str
    interaction: int
    manager: bool = False  # has Manage Server
    typed: bool = False  # it was typed as a command
    moderator: bool = False  # has Manage Messages here
    may_write: bool = True  # in this channel
    card: int | None = None  # the public card that they picked from
    roles: frozenset[int] = frozenset()
    encounter: int | None = None  # the one that a pressed button belongs to
    sure: bool = True  # it is typed, or a tap that has been confirmed
    awaited: Callable[[], Awaitable[bool]] | None = None  # whether they are still waiting for an answer
    meanwhile: Callable[["Step"], None] | None = None  # work to do while their step is being committed

    async def require_awaited(self) -> None:
        """Raise TooLate if the member no longer waits for an answer. Call it just before changing anything."""
        if self.awaited is not None and not await self.awaited():
            raise TooLate

    def actor_in(self, step: "Step") -> Actor:
        return Actor(self.member, self.member in step.gms, self.manager, self.sure)


@dataclass(frozen=True, slots=True)
class Script:
    """A plan with the draft of its emote."""

    row: DraftRow
    plan: Plan


class TooLate(Exception):
    """The member has been shown that their command failed, so it must change nothing."""


class SeenStep(Struct, frozen=True):
    """A step as one reader may see it."""

    view: FightView
    events: list[Event]
    number: int
    actor: int | None
    acted: int | None  # the combatant whose action it used up
    rolled_round: bool
    undone: "SeenStep | None"  # the step that it took back
    words: str = ""  # its emote
    card: int | None = None  # the message on which it was picked
    planned: bool = False  # it is a plan that played by itself
    typed: bool = False  # it was typed as a command
    writer: int | None = None  # of its emote
    portrait: str = ""
    backstage: bool = False
    changed_health: Callable[[], list[int]] = list  # whose health the round has changed; a call may decode the state


@dataclass(frozen=True, slots=True)
class Step:
    """A change and the fight after it. The fight is shared by all who read it, so it is never changed in place."""

    encounter: EncounterRow  # as first read: only its ids and its rules are kept current
    number: int
    top: int  # the step that an undo would take back; 0 if there is none
    actor: int | None
    at: float
    fight: Fight
    report: Report[Event]
    interaction: int | None = None
    scripts: tuple[Script, ...] = field(default=(), compare=False, repr=False)  # loaded only for the newest
    undone: "Step | None" = field(default=None, compare=False)  # loaded only for an undo that is to be announced
    words: str = ""  # its emote, loaded only if it is to be announced
    portrait: str = field(default="", compare=False, repr=False)  # of its emote's character; loaded with `words`
    rewrite: Rewrite | None = field(default=None, compare=False, repr=False)  # to be stored with it

    def has_event(self, *kinds: type[Event]) -> bool:
        return not set(kinds).isdisjoint(map(type, self.report.events))

    @property
    def plans(self) -> list[Plan]:
        return [script.plan for script in self.scripts]

    @property
    def voice(self) -> int | None:
        """The combatant whose emote it has, if any."""
        return next((event.who for event in self.report.events if isinstance(event, Emoted)), None)

    @property
    def emotes(self) -> bool:
        return self.voice is not None

    @property
    def next_plays_at(self) -> float | None:
        """When the plan plays, if this step has begun a planned turn."""
        clock = self.fight.clock
        return turns.due(self.fight) if clock.token == self.number and clock.playing else None

    @property
    def undid(self) -> int | None:
        return self.report.undid

    @property
    def rules(self) -> AnyRules:
        return RULE_SETS[self.encounter.rules]

    @property
    def header(self) -> Fight | Header:
        """The fields that seldom change. A step of a `History` has them without decoding its state."""
        return self.fight

    @property
    def gms(self) -> tuple[int, ...]:
        return self.header.gms

    @property
    def settings(self) -> Settings:
        return self.header.settings

    @property
    def ended(self) -> bool:
        return self.header.ended

    @property
    def drafts(self) -> bool:
        """Whether it only concerns the drafted round, and so says nothing to the channel."""
        return self.has_event(RoundDrafted, DraftAimed)

    @property
    def backstage(self) -> bool:
        """Whether it adds or removes a cue, or takes that back. The channel is not even told of such an undo."""
        return (self.undone or self).has_event(CueChanged)

    @property
    def secret_results(self) -> list[Event]:
        """What it rolled in secret. Only its maker and the GMs may be shown this."""
        return [event.result for event in self.report.events if isinstance(event, RolledInSecret) and event.result]

    @property
    def pastes(self) -> bool:
        """Whether its maker gets the lines for a game's chat. An assistant GM playing their own character does not."""
        if self.actor not in self.gms or self.drafts or self.backstage or self.report.planned:
            return False
        if self.has_event(Planned, RolledInSecret):
            return False
        ended = (who for event in self.report.events if isinstance(event, PartEnded) for who in event.who)
        played = {self.report.doer, *ended}
        return self.actor == self.gms[0] or not any(own.id in played for own in self.fight.owned_by(self.actor))

    @property
    def cue_readers(self) -> tuple[int, ...]:
        """The GM, if someone else's step fired a cue that the players see. They get its lines as a direct message."""
        shown = any(isinstance(event, CueFired) and event.shown for event in self.report.events)
        return self.gms[:1] if shown and not (self.pastes and self.actor == self.gms[0]) else ()

    @property
    def unpasted(self) -> int:
        """The value of `Report.unpasted` for the next step."""
        if not self.fight.settings.game_chat:
            return 0
        if self.pastes:  # a direct message may not arrive, so an assistant's cue is given again
            return self.number if self.cue_readers else 0
        return self.report.unpasted or self.number

    def reader(self, member: int | None) -> Reader:
        return Reader.GM if member in self.gms else Reader.EVERYONE

    def view(self, reader: Reader) -> FightView:
        return FightView(self.fight, reader, self.encounter.id)

    def _view(self, reader: Reader, and_later: "Step | None") -> FightView:
        later = and_later.fight if and_later else None
        return FightView(self.fight, reader, self.encounter.id, self.report.who, and_later=later)

    def seen_by(self, reader: Reader, *, and_later: "Step | None" = None) -> SeenStep:
        """Return the step as the reader may see it. What is secret in the step `and_later` is withheld too."""
        view = self._view(reader, and_later)
        return SeenStep(
            view=view,
            events=view.see_all(self.report.events),
            number=self.number,
            actor=None if self.report.planned else self.actor,
            acted=self.report.acted,
            rolled_round=self.header.rolled_at == self.number,
            undone=self.undone.seen_by(reader, and_later=self) if self.undone else None,
            words=self.words,
            card=self.report.card,
            planned=self.report.planned,
            typed=self.report.typed,
            writer=self.actor if self.words else None,
            portrait=self.portrait,
            backstage=self.backstage,
            changed_health=partial(self._changed_health, view),
        )

    def _changed_health(self, view: FightView) -> list[int]:
        """Return the combatants whose health, as this view shows it, differs from the start of the round."""
        start = self.fight.ledger_start
        return [
            each.id
            for each in view.roster()
            if each.id in start
            and view.see(health_view_at(each.id, each.played_by, start[each.id])) != each.health_view
        ]

    @property
    def long_round(self) -> bool:
        """Whether previews may be slow, because each late guard's preview recomputes the round."""
        return self.fight.round_size + len(self.fight.attacks) > _LONG_ROUND

    async def previewing(self, work: Callable[[], T]) -> T:
        """Run work that builds menus, on a thread if it could block other channels."""
        return await asyncio.to_thread(work) if self.long_round else work()

    def holds_secrets(self) -> bool:
        """Return whether the GM knows more of the fight, or of this step, than the channel does."""
        public, events = self.view(Reader.EVERYONE), self.report.events
        return public.has_secrets or self.backstage or tuple(public.see_all(events)) != events

    def row(self, previous: "Step | None" = None) -> StepRow:
        """Encode the step, leaving out the parts that it shares with the `previous` one."""
        state, parts = encode_fight(self.fight, previous.fight if previous else None)
        return StepRow(
            encounter=self.encounter.id,
            number=self.number,
            interaction=self.interaction,
            actor=self.actor,
            at=self.at,
            top=self.top,
            due=turns.due(self.fight),
            format=FORMAT,
            report=encode(self.report),
            state=state,
            **{kind: StepPart(self.number, data) for kind, data in parts.items()},
        )


def fight_from(encounter: EncounterRow, row: StepRow) -> Fight:
    header, opening = (part.data if part else None for part in (row.header, row.opening))
    return decode_fight(encounter.rules, row.state, row.format, encounter.book, header, opening)


def step_from(encounter: EncounterRow, row: StepRow) -> Step:
    fight, report = fight_from(encounter, row), decode_report(row.report, row.format)
    return Step(encounter, row.number, row.top, row.actor, row.at, fight, report, row.interaction)


# The attributes of a FightView and a CombatantView that depend only on the header.
_VIEW_HEADER = frozenset(
    {"see", "see_all", "reader", "gm", "encounter", "book", "rules", "title", "settings", "gms", "round", "ended"}
    | {"has_rivals"}
)
_COMBATANT_HEADER = frozenset(
    {"id", "name", "owner", "side", "hidden", "bystander", "rival", "is_ally_of", "is_gm_enemy", "is_character"}
)


class _Lazy:
    """A proxy that reads the `shared_names` from `shared`, and any other attribute from the result of `load`."""

    def __init__(self, shared: Any, shared_names: Container[str], load: Callable[[], Any]) -> None:
        self._shared, self._shared_names, self._load = shared, shared_names, load

    def __getattr__(self, name: str) -> Any:
        return getattr(self._shared if name in self._shared_names else self._load(), name)


class _LazyView(_Lazy):
    def __init__(self, shared: FightView, maker: str, load: Callable[[], FightView]) -> None:
        super().__init__(shared, _VIEW_HEADER, cache(load))
        self.maker = maker

    def __getitem__(self, who: int) -> CombatantView:
        return cast(CombatantView, _Lazy(self._shared[who], _COMBATANT_HEADER, lambda: self._load()[who]))


class _Span:
    """Consecutive steps with the same header. They share one view for each reader."""

    def __init__(self, part: StepPart | None, format: int) -> None:
        if part is None:
            raise Unreadable("A step has no header.")
        self.part, self.header = part, decode_header(part.data, format)
        self.views: dict[Reader, tuple[Step | None, FightView]] = {}  # each with the `and_later` that it was made for


class PastStep(Step):
    """A stored step whose state is decoded only if something needs more than its header.

    Its view gives the same answers as any other step's. Names, sides, secrets, the round and the settings cost no
    decoding. Anything else, such as health or `fight`, decodes this step's state once.
    """

    stored: StepRow
    _span: _Span

    def __init__(self, encounter: EncounterRow, row: StepRow, span: _Span) -> None:
        report = decode_report(row.report, row.format)
        values = {"encounter": encounter, "number": row.number, "top": row.top, "actor": row.actor, "at": row.at}
        values |= {"report": report, "interaction": row.interaction, "stored": row, "_span": span}
        values |= {"undone": None, "words": "", "portrait": "", "scripts": (), "rewrite": None}
        for name, value in values.items():
            object.__setattr__(self, name, value)

    @cached_property
    def fight(self) -> Fight:
        return fight_from(self.encounter, self.stored)

    @property
    def header(self) -> Header:
        return self._span.header

    @property
    def changes_header(self) -> bool:
        return self._span.part.number == self.number

    def _view(self, reader: Reader, and_later: Step | None) -> FightView:
        load = partial(Step._view, self, reader, and_later)
        views = self._span.views
        if reader not in views or views[reader][0] is not and_later:
            views[reader] = and_later, load()
            return views[reader][1]
        return cast(FightView, _LazyView(views[reader][1], self.report.who, load))


@dataclass(frozen=True)
class History:
    """A fight's steps in order. Iterating decodes their reports, so do it on a thread."""

    encounter: EncounterRow
    stored: list[StepRow]

    def __iter__(self) -> Iterator[PastStep]:
        return self._steps(skipping=())

    def readable(self) -> Iterator[PastStep]:
        """Iterate over the steps, skipping any that is damaged."""
        return self._steps(skipping=(Unreadable,))

    def _steps(self, skipping: tuple[type[Exception], ...]) -> Iterator[PastStep]:
        span = None
        for row in self.stored:
            with suppress(*skipping):
                if span is None or span.part != row.header:
                    span = _Span(row.header, row.format)
                yield PastStep(self.encounter, row, span)

    def undoable(self) -> "History":
        """Return the first step and each that an undo could still take back."""
        by_number = {row.number: row for row in self.stored}
        found, top = [], self.stored[-1].top
        while top:
            found.append(by_number[top])
            top = by_number[top - 1].top
        return History(self.encounter, [self.stored[0], *reversed(found)])
