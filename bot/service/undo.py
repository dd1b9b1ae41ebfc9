"""Undo appends a copy of an earlier state, so that the log stays whole and undoing again walks further back."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.rules.core import engine, events
from bot.rules.core.facts import NOBODY, Event
from bot.rules.core.interfaces import TIMER, MoveContext
from bot.rules.core.state import Clock, Combatant, Fight
from bot.rules.moves import planning
from bot.rules.moves.rounds import draft_before
from bot.rules.moves.turns import renew_deadline
from bot.rules.scenes.events import GoalChanged, GoalNews
from bot.service.steps import Caller, Step
from bot.storage.codec import Report


def undone(caller: Caller, current: Step, last: Step, before: Step, now: float) -> Step:
    """Return the step that takes back `last` by restoring the state of `before`."""
    fight, present, number = before.fight, current.fight, current.number + 1
    same_turn = fight.clock.began == present.clock.began
    # A turn that comes back gets a new token, so the buttons of its old card stay invalid.
    fight.clock = present.clock if same_turn else Clock(fight.clock.began, number, now)
    if (fight.settings.remind, fight.settings.skip) != (present.settings.remind, present.settings.skip):
        fight.clock = replace(fight.clock, since=now)
    if last.drafts and last.fight.draft and fight.draft and present.draft:
        fight.draft = draft_before(last.fight.draft, fight.draft, present.draft)
    elif fight.round == present.round:
        fight.draft = present.draft  # undo must not let a draft be rolled again
    fight.last_gm = caller.member if caller.member in present.gms else present.last_gm
    fight.last_id = present.last_id  # ids are not reused, as old menus and drafts may still hold them
    fight.last_goal, fight.secret_rolls = present.last_goal, present.secret_rolls
    fight.held, fight.read_until = present.held or last.report.planned, present.read_until

    happened: list[Event] = [events.Undone(last.number), *_restored_events(caller, current, last, fight)]
    if fight.held and not present.held:
        happened.append(events.Held(by_undo=True))
    if last.drafts:
        happened.append(events.RoundDrafted(fight.round + 1))
    if not same_turn:
        happened.append(events.TurnBegan())
    elif last.report.planned or last.emotes:
        happened += [events.CardDue(event.who) for event in last.report.events if isinstance(event, events.PartEnded)]
    ctx = MoveContext(fight, current.rules, engine.no_dice, TIMER, number, now, happened)
    planning.settle(ctx, current.plans, present)
    renew_deadline(ctx, present)
    report = Report(who=caller.name, events=tuple(happened), undid=last.number, unpasted=current.unpasted)
    encounter, scripts = current.encounter, current.scripts
    return Step(encounter, number, before.top, caller.member, now, fight, report, caller.interaction, scripts, last)


def _effects(combatant: Combatant) -> list[tuple[str, int, int]]:
    return [(active.effect.name, active.effect.stacks, active.shield) for active in combatant.effects]


def _restored_events(caller: Caller, current: Step, last: Step, restored: Fight) -> Iterator[Event]:
    """Yield events for those whose health or resources are restored, and for a player who can choose again."""
    present, badges = current.fight, current.rules.presentation.badges
    same_round = restored.round == present.round

    def differs(old: Combatant, new: Combatant) -> bool:
        resources = same_round and not old.is_gm_enemy and badges(restored, old) != badges(present, new)
        return resources or old.vitals != new.vitals or _effects(old) != _effects(new)

    if who := tuple(c.id for c in restored.roster.values() if c.id in present.roster and differs(c, present.get(c.id))):
        yield events.Restored(who)
    if any(c.hidden and c.id in present.roster and not present.get(c.id).hidden for c in restored.roster.values()):
        yield events.HiddenAgain()
    yield from (GoalChanged(goal, GoalNews.STANDS) for goal in restored.goals if goal not in present.goals)
    doer = restored.roster.get(last.report.doer or NOBODY)
    if doer and not doer.is_gm_enemy and restored.clock.began == present.clock.began and not last.report.planned:
        yield events.ChooseAgain(doer.id, alert=doer.owner != caller.member)
