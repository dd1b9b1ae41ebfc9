"""The story's words for what can happen under any rule set."""

from bot.rules.core import events
from bot.rules.core.state import State
from bot.rules.outcomes import facts
from bot.rules.scenes import events as scenes
from bot.rules.sight import Sight
from bot.text import outcomes
from bot.text.combatants import name, names
from bot.text.facts import lines
from bot.text.phrases import listed
from bot.text.scenes.fates import happenings, tally
from bot.text.story.results import Result, told, untold

untold(
    events.Started,
    events.Continued,
    events.SettingsChanged,
    events.AssistantNamed,
    events.Ended,
    events.DiceRolled,
    events.Claimed,
    events.SheetProposed,
    events.SheetsAccepted,
    events.HealthShown,
    events.CanStill,
    events.ActedFor,
    events.WentAway,
    events.CameBack,
    events.PartEnded,
    events.PassedOver,
    events.TimedOut,
    events.Held,
    events.Resumed,
    facts.EffectsNow,
    scenes.CueChanged,
    scenes.CueFired,
    scenes.CueToCome,
    scenes.CueLacks,
    scenes.CueSkipped,
    scenes.SceneLoaded,
)


@told.register
def _(event: scenes.Befell, sight: Sight) -> list[Result]:
    return [Result(text, group[0]) for text, group in happenings(event, sight, brief=True)]


@told.register
def _(event: scenes.Narrated, sight: Sight) -> list[Result]:
    return [Result(event.text)]


@told.register
def _(event: scenes.Worked, sight: Sight) -> list[Result]:
    return [Result(lines(event, sight)[0].head, event.by, (event.goal.name, event.by, None))]


@told.register
def _(event: scenes.GoalChanged, sight: Sight) -> list[Result]:
    goal = event.goal
    if event.news is scenes.GoalNews.ADDED:
        return [Result(f"A goal: {goal.name}.")]
    if event.news in (scenes.GoalNews.DONE, scenes.GoalNews.FAILED):
        return [Result(lines(event, sight)[0].head, key=("goal", goal.id))]
    return []


@told.register
def _(event: scenes.Checked, sight: Sight) -> list[Result]:
    rolls = listed((f"{name(sight, roll.who)} {roll.total}" for roll in event.rolls), 60)
    return [Result(f"{event.what}: {rolls}. {'' if event.dc is None else tally(event)}".strip(), event.who[0])]


@told.register
def _(event: facts.Ticked, sight: Sight) -> list[Result]:
    return [Result(f"{event.name}: {outcomes.told(event.upshots, sight, brief=True)}.", event.gauge.who)]


@told.register
def _(event: events.Added, sight: Sight) -> list[Result]:
    """Those who are there from the start are in the cast."""
    who = [each for group in event.groups if not group.merged for each in group.who]
    if not (who and sight.round):
        return []
    return [Result(f"{names(sight, who, 6)} {'joins' if len(who) == 1 else 'join'} the fight.", who[0])]


@told.register
def _(event: events.Removed, sight: Sight) -> list[Result]:
    """Clearing away the fallen is no news."""
    who = [each for each in event.who if sight[each].standing]
    if not (who and sight.round):
        return []
    return [Result(f"{names(sight, who, 6)} {'leaves' if len(who) == 1 else 'leave'} the fight.", who[0])]


@told.register
def _(event: events.Edited, sight: Sight) -> list[Result]:
    said = []
    for change in event.changes if sight.round else ():
        who = name(sight, change.who)
        if change.appeared:
            said.append(Result(f"{who} appears!", change.who))
        elif change.old_name:
            said.append(Result(f"{change.old_name} is now {who}.", change.who))
        if change.side:
            said.append(Result(f"{who} goes over to the {sight[change.who].side}.", change.who))
    return said


@told.register
def _(event: events.StateChanged, sight: Sight) -> list[Result]:
    news, health = lines(event, sight)[0].head, event.gauge
    if health.state in (State.DOWN, State.DEAD):
        return [Result(news, key=("fall", health.who))]
    return [Result(news, reverses=(("fall", health.who), ("fall", health.side)))]


@told.register
def _(event: events.SideFell, sight: Sight) -> list[Result]:
    return [Result(lines(event, sight)[0].head, key=("fall", event.side))]
