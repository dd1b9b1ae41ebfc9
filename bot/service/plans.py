"""Members' plans: what they are shown to choose from, and sending or withdrawing one. Only its writer reads a plan."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice

from msgspec import structs

from bot.rules.core import engine, limits
from bot.rules.core.choices import Offer, Panel
from bot.rules.core.errors import Refusal
from bot.rules.core.facts import NOBODY, Fact, Figure
from bot.rules.core.plans import NO_ACTION, Intent, Plan, Stake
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
AS_PLANNED = (NOBODY,)
"""In place of further targets that are too many for a button to hold: those of the standing plan."""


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
    also: tuple["Picked", ...] = ()  # the same action on further targets, each shown with its own outcome


@dataclass(frozen=True, slots=True)
class Prospect:
    intent: Intent
    stake: Stake
    choice: Choice | None = None  # with no action there is none
    free: bool = False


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
    wanted: Prospect | None  # what has been picked, or else planned, if it can be done
    targets: list[Prospect]  # each that its action could be aimed at, if that takes several
    others: list[Figure]  # whom else the member may plan for
    plan: Plan | None
    planned_text: str
    hitch: Hitch | None
    draft: Written | None  # what a form opens with


class Plans:
    def __init__(self, fights: Fights) -> None:
        self._fights, self._prose = fights, fights.store.prose

    async def outlook(self, caller: Caller, who: Ref | None, offset: int = 0, wanted: Intent | None = None) -> Outlook:
        kept, current = await self._prose.drafts(caller.channel, caller.member), await self._fights.current(caller)
        return await current.previewing(lambda: outlook(current, caller, who, kept, offset, wanted))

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
                move = PlayPlan(plan if caller.may_write else structs.replace(plan, length=0))
                step = self._fights.played(current, caller, move, others)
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


def outlook(
    current: Step,
    caller: Caller,
    who: Ref | None,
    kept: Sequence[DraftRow],
    offset: int = 0,
    wanted: Intent | None = None,
) -> Outlook:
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

    def prospects(offers: Iterable[Offer]) -> list[Prospect]:
        return [
            Prospect(intent, stake(ahead, ahead.get(character.id), c.outcome), c, planning.is_free(c.outcome))
            for c in sight.choices(list(offers))
            if (intent := planning.intent(c.outcome))
        ]

    wanted = in_full(wanted, plan) if wanted else plan.intent if plan else Intent()
    found, targets = list[Prospect](), list[Prospect]()
    if wanted.action != NO_ACTION:
        with suppress(Refusal):
            found = prospects([Offer(wanted.action, planning.move(character.id, wanted))])
    if any(each.code == wanted.action and (each.targets or 0) > 1 for each in sight.actions(character.id)):
        targets = prospects(islice(sight.every_offer(character.id, Panel.ACT, wanted.action), PAGE + 1))
    return Outlook(
        sight=sight,
        who=character.id,
        attacks=len(current.fight.attacks),
        due=foresight.is_due(current.fight, rules, character),
        briefing=sight.see_all(planning.briefing(current.fight, character)),
        counts_plans=ahead is not current.fight and any(who != character.id for who in current.fight.ready),
        offset=offset,
        prospects=prospects(page[:PAGE]),
        wanted=next(iter(found), None),
        targets=targets,
        more=len(page) > PAGE,
        idle=Prospect(Intent(), stake(ahead, ahead.get(character.id), None)),
        others=[sight[other.id] for other in plannable(play)[:PAGE] if other is not character],
        plan=plan,
        planned_text=script.row.text if script and plan else "",
        hitch=hitch or None,
        draft=drafts.offered(kept, current, character.id),
    )


def in_full(intent: Intent, plan: Plan | None) -> Intent:
    if intent.others != AS_PLANNED:
        return intent
    if plan is None or structs.replace(plan.intent, others=AS_PLANNED) != intent:
        raise Refusal("plan_replaced")
    return plan.intent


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
        earlier = standing.plan if standing else None
        picks = [(in_full(pick.intent, earlier), pick.stake) for pick in (wish, *wish.also)]
        intent = _joined([each for each, _ in picks])
    elif wish == Typed():
        intent = standing.plan.intent if standing and not _spent(play, character) else Intent()
    else:
        intent = structs.replace(planning.read(play, character, wish.action, wish.target), attack=wish.attack)
    order = standing.plan.order if standing and standing.plan.intent == intent else caller.interaction
    ahead = foresight.rehearsed(fight, rules, current.plans, who, order)
    try:
        outcome = foresight.outcome_of(ahead, rules, who, intent)
        stake = foresight.stake_of(ahead, rules, who, outcome, public)
        if isinstance(wish, Picked) and not (wish.also and _as_shown(ahead, play, who, picks)):
            stake = wish.stake
    except Refusal as refusal:
        raise refusal if ahead is fight else Refusal("by_your_turn", reason=engine.as_seen(refusal, public)) from None
    if outcome is not None:
        intent = planning.intent(outcome) or intent
    hits = planning.hits(fight, character, True)
    if isinstance(wish, Picked):
        hits = [hit for hit in hits if hit[0] <= wish.attacks]
    return Plan(
        who=who, member=caller.member, round=fight.round, intent=intent, stake=stake, hits=(*hits,), order=order
    )


def _joined(intents: Sequence[Intent]) -> Intent:
    first, *rest = intents
    if not rest:
        return first
    if first.target is None or any(each.action != first.action for each in rest):
        raise Refusal("more_targets_of_another")
    named = {who for each in intents for who in (each.target, *each.others) if who is not None}
    target, *others = sorted(named)
    return Intent(first.action, target, others=tuple(others))


def _as_shown(ahead: Fight, play: Play, who: int, picks: Sequence[tuple[Intent, Stake]]) -> bool:
    """Whether each would still turn out as its writer saw it, who then knows what they do together."""
    rules, public = play.rules, secrets_from(Reader.EVERYONE, play.fight)
    return all(
        foresight.stake_of(ahead, rules, who, foresight.outcome_of(ahead, rules, who, intent), public) == stake
        for intent, stake in picks
    )


def _spent(play: Play, character: Combatant) -> bool:
    """Whether the turn is here, and its player has taken its action by hand."""
    menus = play.rules.presentation.menus(play.fight, character, Panel.ACT, "")
    return character.reached and not any(True for menu in menus for _ in menu.offers)
