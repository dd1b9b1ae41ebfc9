"""The story's words for the pre-roll rules. An enemy's attack is told once, as it turned out in the end."""

from collections.abc import Sequence
from dataclasses import replace

from bot.rules.core.rulebook import ATTACK, HEAL
from bot.rules.core.state import Result as Outcome
from bot.rules.outcomes.facts import Did, Upshot
from bot.rules.preroll import events
from bot.rules.preroll.events import AttackReport, Doing, Verdict
from bot.rules.preroll.state import Manner
from bot.rules.sight import Sight
from bot.text import outcomes
from bot.text.combatants import name, name_or_self
from bot.text.facts import lines
from bot.text.phrases import listed
from bot.text.preroll import tables
from bot.text.preroll.sums import has_damage, hits
from bot.text.story.results import Result, blow, sentence, told, untold

_VERBS = {Verdict.MISS: "misses", Verdict.HIT: "hits", Verdict.CRITICAL: "critically hits"}

untold(
    events.RollList,
    events.Rolled,
    events.AttacksChanged,
    events.PointFired,
    events.Refunded,
    events.PointsGiven,
    events.Hunts,
    events.DeedsStand,
    events.SheetWritten,
    events.GuardLost,
)


@told.register
def _(attack: AttackReport, sight: Sight) -> list[Result]:
    key = ("attack", attack.number)
    if attack.result not in (Outcome.HIT, Outcome.MISS):
        return [Result(key=key)]
    attacker, taker = name(sight, attack.attacker), name(sight, attack.taken_by)
    verb, damage = (
        _VERBS[attack.verdict if hits(attack) else Verdict.MISS],
        attack.damage if has_damage(attack) else None,
    )
    text = blow(attacker, verb, taker, damage, _guards(attack, sight)) + _brought(attack.upshots, sight)
    return [Result(text, attack.attacker, key)]


@told.register
def _(event: events.Swept, sight: Sight) -> list[Result]:
    return [result for attack in event.attacks for result in told(attack, sight)]


def _brought(upshots: Sequence[Upshot], sight: Sight) -> str:
    return outcomes.sentence([each for each in upshots if each.did is not Did.LOSE], sight, brief=True)


def _guards(attack: AttackReport, sight: Sight) -> str:
    said = [f"stepping in for {name(sight, attack.target)}"] if attack.taken_by != attack.target else []
    if others := [g.by for g in attack.guards if g.by != attack.taken_by and g.manner is not Manner.DEFEND]:
        said.append(f"warded by {listed(name(sight, each) for each in dict.fromkeys(others))}")
    if attack.guards and not said:
        said.append("on guard")
    return f" ({'; '.join(said)})" if said else ""


@told.register
def _(event: events.Cancelled, sight: Sight) -> list[Result]:
    return [Result(key=("attack", event.number))]


@told.register
def _(event: events.Guarded, sight: Sight) -> list[Result]:
    [attack], by = told(event.attack, sight), event.guard.by
    if attack.text:
        return [replace(attack, corrects=True)]
    return [Result(f"{lines(event, sight)[0].head}.", by, (Doing.GUARD, by, event.target))]


@told.register
def _(event: events.Struck, sight: Sight) -> list[Result]:
    damage = event.damage.amount if event.damage and event.verdict is not Verdict.MISS else None
    text = blow(name(sight, event.attacker), _VERBS[event.verdict], name(sight, event.target), damage)
    return [Result(text + _brought(event.upshots, sight), event.attacker, (Doing.ATTACK, event.attacker, event.target))]


@told.register
def _(event: events.Used, sight: Sight) -> list[Result]:
    doing = {ATTACK: Doing.ATTACK, HEAL: Doing.HEAL}.get(event.code, event.action)
    key = (doing, event.by, event.targets[0] if len(event.targets) == 1 else None)
    return [Result(tables.in_brief(event, sight), event.by, key)]


@told.register
def _(event: events.Improvised, sight: Sight) -> list[Result]:
    tried = f": {event.description.removesuffix('.')}" if event.description else " tries something else"
    text = f"{name(sight, event.who)}{tried} (rolled {event.roll + event.bonus})."
    return [Result(text, event.who, (Doing.ACT, event.who, None))]


@told.register
def _(event: events.Healed, sight: Sight) -> list[Result]:
    healer, whom = name(sight, event.healer), name_or_self(sight, event.patient, event.healer)
    gained = None if event.after is None or event.after.health is None else event.after.health - event.health_before
    text = blow(healer, "heals" if event.after else "fails to heal", whom, gained)
    return [Result(text, event.healer, (Doing.HEAL, event.healer, event.patient))]


@told.register
def _(event: events.StoodReady, sight: Sight) -> list[Result]:
    return [Result(sentence(lines(event, sight)[0]), event.by, (Doing.READY, event.by, event.target))]


@told.register
def _(event: events.Covered | events.Warded, sight: Sight) -> list[Result]:
    return [Result(sentence(lines(event, sight)[0]), event.by)]


@told.register
def _(event: events.AttackAmended, sight: Sight) -> list[Result]:
    return [Result(corrects=True)]


@told.register
def _(event: events.DeedAmended, sight: Sight) -> list[Result]:
    return [Result(key=(event.action or event.doing, event.who, event.was_on), corrects=True)]


@told.register
def _(event: events.DeedDropped, sight: Sight) -> list[Result]:
    return [Result(key=(event.doing, event.by, event.target), corrects=True)]
