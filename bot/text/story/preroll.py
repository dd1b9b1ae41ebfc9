"""The story's words for the pre-roll rules. An enemy's attack is told once, as it turned out in the end."""

from collections.abc import Sequence
from dataclasses import replace

from bot.rules.core.rulebook import ATTACK, HEAL
from bot.rules.core.state import AttackResult
from bot.rules.outcomes.events import Outcome, OutcomeKind
from bot.rules.preroll import events
from bot.rules.preroll.events import AttackReport, DecisionKind, Verdict
from bot.rules.preroll.state import GuardKind
from bot.rules.view import FightView
from bot.text import outcome_text
from bot.text.combatants import name
from bot.text.phrases import listed
from bot.text.preroll import tables
from bot.text.preroll.roll_text import has_damage, hits
from bot.text.registry import lines
from bot.text.story.results import StoryLine, blow, leave_out, sentence, story_lines

_VERBS = {Verdict.MISS: "misses", Verdict.HIT: "hits", Verdict.CRITICAL: "critically hits"}

leave_out(
    events.RollList,
    events.Rolled,
    events.AttacksChanged,
    events.PointFired,
    events.Refunded,
    events.PointsGiven,
    events.TargetSet,
    events.ConflictsKept,
    events.SheetWritten,
    events.GuardLost,
)


@story_lines.register
def _(attack: AttackReport, view: FightView) -> list[StoryLine]:
    key = ("attack", attack.number)
    if attack.result not in (AttackResult.HIT, AttackResult.MISS):
        return [StoryLine(key=key)]
    attacker, taker = name(view, attack.attacker), name(view, attack.taken_by)
    verb, damage = (
        _VERBS[attack.verdict if hits(attack) else Verdict.MISS],
        attack.damage if has_damage(attack) else None,
    )
    text = blow(attacker, verb, taker, damage, _guards(attack, view)) + _brought(attack.outcomes, view)
    return [StoryLine(text, attack.attacker, key)]


@story_lines.register
def _(event: events.AttackedMany, view: FightView) -> list[StoryLine]:
    return [result for attack in event.attacks for result in story_lines(attack, view)]


def _brought(outcomes: Sequence[Outcome], view: FightView) -> str:
    return outcome_text.sentence([each for each in outcomes if each.kind is not OutcomeKind.LOSE], view, brief=True)


def _guards(attack: AttackReport, view: FightView) -> str:
    said = [f"stepping in for {name(view, attack.target)}"] if attack.taken_by != attack.target else []
    if others := [g.by for g in attack.guards if g.by != attack.taken_by and g.manner is not GuardKind.DEFEND]:
        said.append(f"warded by {listed(name(view, each) for each in dict.fromkeys(others))}")
    if attack.guards and not said:
        said.append("on guard")
    return f" ({'; '.join(said)})" if said else ""


@story_lines.register
def _(event: events.Cancelled, view: FightView) -> list[StoryLine]:
    return [StoryLine(key=("attack", event.number))]


@story_lines.register
def _(event: events.Guarded, view: FightView) -> list[StoryLine]:
    [attack], by = story_lines(event.attack, view), event.guard.by
    if attack.text:
        return [replace(attack, corrects=True)]
    return [StoryLine(f"{lines(event, view)[0].head}.", by, (DecisionKind.GUARD, by, event.target))]


@story_lines.register
def _(event: events.ActionUsed, view: FightView) -> list[StoryLine]:
    kind = {ATTACK: DecisionKind.ATTACK, HEAL: DecisionKind.HEAL}.get(event.code, event.action)
    key = (kind, event.by, event.targets[0] if len(event.targets) == 1 else None)
    return [StoryLine(tables.in_brief(event, view), event.by, key)]


@story_lines.register
def _(event: events.Improvised, view: FightView) -> list[StoryLine]:
    tried = f": {event.description.removesuffix('.')}" if event.description else " tries something else"
    text = f"{name(view, event.who)}{tried} (rolled {event.roll + event.bonus})."
    return [StoryLine(text, event.who, (DecisionKind.ACT, event.who, None))]


@story_lines.register
def _(event: events.StoodReady, view: FightView) -> list[StoryLine]:
    return [StoryLine(sentence(lines(event, view)[0]), event.by, (DecisionKind.READY, event.by, event.target))]


@story_lines.register
def _(event: events.Covered | events.Warded, view: FightView) -> list[StoryLine]:
    return [StoryLine(sentence(lines(event, view)[0]), event.by)]


@story_lines.register
def _(event: events.AttackAmended, view: FightView) -> list[StoryLine]:
    return [StoryLine(corrects=True)]


@story_lines.register
def _(event: events.DecisionAmended, view: FightView) -> list[StoryLine]:
    return [StoryLine(key=(event.action or event.kind, event.who, event.was_on), corrects=True)]


@story_lines.register
def _(event: events.DecisionDropped, view: FightView) -> list[StoryLine]:
    return [StoryLine(key=(event.kind, event.by, event.target), corrects=True)]
