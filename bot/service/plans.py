"""Members' plans: what they are shown to choose from, and sending or withdrawing one. Only its writer reads a plan."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

from msgspec import structs

from bot.rules.core import engine, limits
from bot.rules.core.choices import Panel
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import Fact, Figure
from bot.rules.core.plans import Intent, Plan, Stake
from bot.rules.core.play import Play, Ref
from bot.rules.core.settings import Emotes
from bot.rules.core.state import Combatant, Fight
from bot.rules.core.visibility import Reader, secrets_from
from bot.rules.moves import foresight
from bot.rules.moves.foresight import Hitch, planning_of
from bot.rules.moves.planning import NotePlan, PlayPlan, plannable, planner
from bot.rules.sight import Choice, Sight
from bot.service import drafts
from bot.service.drafts import Written
from bot.service.fights import Fights
from bot.service.steps import Caller, Script, Step
from bot.storage.prose import Rewrite
from bot.storage.records import DraftRow
from bot.storage.snapshot import encode

PAGE = 24  # choices; "no action" is always the 25th


@dataclass(frozen=True, slots=True)
class Typed:
    """The options of /plan. With none, an earlier plan's action stays."""

    action: str | None = None
    target: str | None = None
    attack: int | None = None
    round: int | None = None  # of a form whose menu was left empty


@dataclass(frozen=True, slots=True)
class Picked:
    """A choice, with the outcome that was shown for it, in a round that had so many `attacks` then."""

    intent: Intent
    stake: Stake
    round: int
    attacks: int


@dataclass(frozen=True, slots=True)
class Prospect:
    intent: Intent
    stake: Stake
    choice: Choice | None = None  # with no action there is none


@dataclass(frozen=True, slots=True)
class Outlook:
    """One character's turn as it is going to be, for the member who plans it."""

    sight: Sight
    who: int
    attacks: int
    due: bool  # a plan would play at once
    briefing: list[Fact]  # as things stand, which tells nothing of another's plan
    counts_plans: bool  # the choices may reckon with others' plans
    offset: int
    prospects: list[Prospect]  # from the offset on
    more: bool
    idle: Prospect  # no action
    others: list[Figure]  # whom else the member may plan for
    plan: Plan | None
    planned_text: str
    hitch: Hitch | None
    draft: Written | None  # what a form opens with


class Plans:
    def __init__(self, fights: Fights) -> None:
        self._fights, self._prose = fights, fights.store.prose

    async def outlook(self, caller: Caller, who: Ref | None, offset: int = 0) -> Outlook:
        kept = await self._prose.drafts(caller.channel, caller.member)
        return outlook(await self._fights.current(caller), caller, who, kept, offset)

    async def send(
        self, caller: Caller, who: Ref | None, wish: Typed | Picked, written: Written | None
    ) -> tuple[Step, int, bool]:
        """Returns the step, the character, and whether it has played. With nothing `written`, its text stays."""
        async with self._fights.changing(caller) as current:
            with _asking(current, caller) as play:
                character = planner(play, who)
                old = _script(current, caller, character)
                standing = old if old and old.plan.round == play.fight.round else None
                plan = _plan(play, current, caller, character, wish, standing)
            fight, due = current.fight, foresight.is_due(current.fight, current.rules, character)
            at_once = due and not (fight.held and character.id in fight.clock.playing)
            # Words for another action must not go out before their writer has had a look.
            unfit = at_once and standing is not None and standing.plan.intent != plan.intent
            text = written.text if written else standing.row.text if standing and not unfit else ""
            if written and text and fight.settings.emotes is Emotes.ON:
                drafts.require_postable(caller, text)
            plan = structs.replace(plan, length=len(text))
            row = replace(drafts.row_for(caller, text, current.encounter.id, character.id), plan=encode(plan))

            spent = drafts.spent(await self._prose.drafts(caller.channel, caller.member), written) if written else []
            retyped = standing is not None and written is not None and written.source is None
            gone, kept = [*spent, *([old.row] if old else [])], drafts.set_aside(spent, text)
            if old and old.row.text not in ("", text) and old.row not in spent:
                kept += drafts.set_aside([old.row], text) if retyped else [replace(old.row, plan=None)]
            others = tuple(script for script in current.scripts if script.row not in gone)

            public = secrets_from(Reader.EVERYONE, fight)
            if plays := at_once and not foresight.hitch(fight, current.rules, plan, public):
                step = self._fights.played(current, caller, PlayPlan(plan), others)
                step = drafts.with_words(step, row, Rewrite(gone, kept))
            else:
                step = self._fights.played(current, caller, NotePlan(character.id), (*others, Script(row, plan)))
                step = replace(step, rewrite=Rewrite(gone, [*kept, row]))
            return await self._fights.commit(current, step, caller.meanwhile), character.id, plays

    async def withdraw(self, caller: Caller, who: Ref | None) -> tuple[Step, int]:
        """Its text is kept."""
        async with self._fights.changing(caller) as current:
            with _asking(current, caller) as play:
                character = planner(play, who)
                old = _script(current, caller, character)
                if old is None or old.plan.round != play.fight.round:
                    raise Refusal("no_plan", who=character)
            others = tuple(script for script in current.scripts if script is not old)
            step = self._fights.played(current, caller, NotePlan(character.id, withdrawn=True), others)
            rewrite = Rewrite([old.row], [replace(old.row, plan=None)] if old.row.text else [])
            return await self._fights.commit(current, replace(step, rewrite=rewrite)), character.id


def outlook(current: Step, caller: Caller, who: Ref | None, kept: Sequence[DraftRow], offset: int = 0) -> Outlook:
    rules = current.rules
    with _asking(current, caller) as play:
        character, public = planner(play, who), secrets_from(Reader.EVERYONE, current.fight)
        script = _script(current, caller, character)
        plan = script.plan if script and script.plan.round == current.fight.round else None
        try:
            ahead = foresight.rehearsed(current.fight, rules, current.plans, character.id, plan.order if plan else None)
            queued = character.id in current.fight.clock.playing
            then = foresight.at_its_beat(current.fight, rules, current.plans, character.id) if queued else ahead
            hitch = plan and foresight.hitch(then, rules, plan, public, by_itself=_waits(current.fight, character))
        except Refusal as refusal:
            if plan is None:
                raise
            ahead, hitch = current.fight, Hitch(engine.as_seen(refusal, public))
    if plan and hitch and hitch.refusal and ahead is not current.fight:
        hitch = Hitch(Refusal("by_your_turn", reason=hitch.refusal))
    sight, planning = Sight(ahead, Reader.EVERYONE, current.encounter.id), planning_of(rules)
    offers = sight.every_offer(character.id, Panel.ACT)
    page = list(islice(offers, offset, offset + PAGE + 1))
    stake = planning.stake
    return Outlook(
        sight=sight,
        who=character.id,
        attacks=len(current.fight.attacks),
        due=foresight.is_due(current.fight, rules, character),
        briefing=sight.see_all(planning.briefing(current.fight, character)),
        counts_plans=ahead is not current.fight and any(who != character.id for who in current.fight.ready),
        offset=offset,
        prospects=[
            Prospect(intent, stake(ahead, ahead.get(character.id), choice.outcome), choice)
            for choice in sight.choices(page[:PAGE])
            if (intent := planning.intent(choice.outcome))
        ],
        more=len(page) > PAGE,
        idle=Prospect(Intent(), stake(ahead, ahead.get(character.id), None)),
        others=[sight[other.id] for other in plannable(play)[:PAGE] if other is not character],
        plan=plan,
        planned_text=script.row.text if script and plan else "",
        hitch=hitch or None,
        draft=drafts.offered(kept, current, character.id),
    )


def _waits(fight: Fight, character: Combatant) -> bool:
    return character.id in fight.clock.waiting


@contextmanager
def _asking(current: Step, caller: Caller) -> Iterator[Play]:
    """To look things up as this member. The fight is not a copy, and must not be changed."""
    play = Play(current.fight, current.rules, engine.no_dice, caller.actor_in(current))
    try:
        yield play
    except Refusal as refusal:
        raise engine.as_seen(refusal, play.secrets) from None


def _script(current: Step, caller: Caller, character: Combatant) -> Script | None:
    """Of any round."""
    return next((s for s in current.scripts if (s.plan.who, s.plan.member) == (character.id, caller.member)), None)


def _plan(
    play: Play, current: Step, caller: Caller, character: Combatant, wish: Typed | Picked, standing: Script | None
) -> Plan:
    fight, rules, who = play.fight, play.rules, character.id
    planning, public = planning_of(rules), secrets_from(Reader.EVERYONE, fight)
    if wish.round not in (None, fight.round):
        raise Refusal("round_moved_on", round=wish.round)
    if standing is None and len(foresight.standing_plans(fight, current.plans)) >= limits.PLANS:
        raise Refusal("too_many_plans", most=limits.PLANS)
    if isinstance(wish, Picked):
        intent = wish.intent
    elif wish == Typed():
        intent = standing.plan.intent if standing and not _spent(play, character) else Intent()
    else:
        intent = structs.replace(planning.read(play, character, wish.action, wish.target), attack=wish.attack)
    order = standing.plan.order if standing and standing.plan.intent == intent else caller.interaction
    ahead = foresight.rehearsed(fight, rules, current.plans, who, order)
    try:
        outcome = foresight.outcome_of(ahead, rules, who, intent)
        stake = foresight.stake_of(ahead, rules, who, outcome, public)
    except Refusal as refusal:
        raise refusal if ahead is fight else Refusal("by_your_turn", reason=engine.as_seen(refusal, public)) from None
    if outcome is not None:
        intent = planning.intent(outcome) or intent
    hits = planning.hits(fight, character, True)
    if isinstance(wish, Picked):
        stake, hits = wish.stake, [hit for hit in hits if hit[0] <= wish.attacks]
    return Plan(
        who=who, member=caller.member, round=fight.round, intent=intent, stake=stake, hits=(*hits,), order=order
    )


def _spent(play: Play, character: Combatant) -> bool:
    """Whether the turn is here, and its player has taken its action by hand."""
    menus = play.rules.presentation.menus(play.fight, character, Panel.ACT, "")
    return character.reached and not any(True for menu in menus for _ in menu.offers)
