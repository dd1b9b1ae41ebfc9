"""The story's wording for the events that all rule sets share."""

from bot.rules.core import events
from bot.rules.core.state import State
from bot.rules.outcomes import events as outcomes
from bot.rules.scenes import events as scenes
from bot.rules.view import FightView
from bot.text import outcome_text, sides
from bot.text.combatants import name, names
from bot.text.phrases import listed
from bot.text.registry import lines
from bot.text.scenes.gm_effects import grouped_outcomes
from bot.text.story.results import StoryLine, leave_out, story_lines

leave_out(
    events.Started,
    events.Continued,
    events.SettingsChanged,
    events.AssistantNamed,
    events.Ended,
    events.DiceRolled,
    events.Claimed,
    events.SheetProposed,
    events.SheetsAccepted,
    events.AbilitiesLeftOut,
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
    outcomes.EffectsNow,
    scenes.CueChanged,
    scenes.CueFired,
    scenes.CueToCome,
    scenes.CueLacks,
    scenes.CueSkipped,
    scenes.RolledInSecret,
    scenes.SceneLoaded,
)


@story_lines.register
def _(event: scenes.GmEffectApplied, view: FightView) -> list[StoryLine]:
    return [StoryLine(text, group[0]) for text, group in grouped_outcomes(event, view, brief=True)]


@story_lines.register
def _(event: scenes.Narrated, view: FightView) -> list[StoryLine]:
    return [StoryLine(f"{event.text}." if event.text[-1:].isalnum() else event.text)]


@story_lines.register
def _(event: scenes.GoalAttempted, view: FightView) -> list[StoryLine]:
    return [StoryLine(lines(event, view)[0].head, event.by)]


@story_lines.register
def _(event: scenes.GoalChanged, view: FightView) -> list[StoryLine]:
    goal = event.goal
    if event.news is scenes.GoalNews.ADDED:
        return [StoryLine(f"A goal: {goal.name}.")]
    if event.news in (scenes.GoalNews.DONE, scenes.GoalNews.FAILED):
        return [StoryLine(lines(event, view)[0].head)]
    return []


@story_lines.register
def _(event: scenes.GroupChecked, view: FightView) -> list[StoryLine]:
    def result(total: int) -> str:
        return "" if event.dc is None else " (passed)" if total >= event.dc else " (failed)"

    rolls = listed((f"{name(view, roll.who)} rolled {roll.total}{result(roll.total)}" for roll in event.rolls), 60)
    needed = "" if event.dc is None else f", needing {event.dc} or more"
    return [StoryLine(f"A check ({event.what}){needed}: {rolls}.", event.who[0])]


@story_lines.register
def _(event: outcomes.EffectTicked, view: FightView) -> list[StoryLine]:
    return [
        StoryLine(
            f"{event.name}: {outcome_text.describe_outcomes(event.outcomes, view, brief=True)}.", event.health_view.who
        )
    ]


@story_lines.register
def _(event: events.Added, view: FightView) -> list[StoryLine]:
    """Skip those added before round 1, who are only listed in the cast."""
    who = [each for group in event.groups if not group.merged for each in group.who]
    if not (who and view.round):
        return []
    return [StoryLine(f"{names(view, who, 6)} {'joins' if len(who) == 1 else 'join'} the fight.", who[0])]


@story_lines.register
def _(event: events.Removed, view: FightView) -> list[StoryLine]:
    """Skip the removal of anyone who has fallen."""
    who = [each for each in event.who if view[each].standing]
    if not (who and view.round):
        return []
    return [StoryLine(f"{names(view, who, 6)} {'leaves' if len(who) == 1 else 'leave'} the fight.", who[0])]


@story_lines.register
def _(event: events.Edited, view: FightView) -> list[StoryLine]:
    found = []
    for change in event.changes if view.round else ():
        who = name(view, change.who)
        if change.appeared:
            found.append(StoryLine(f"{who} appears!", change.who))
        elif change.old_name:
            found.append(StoryLine(f"{change.old_name} is now {who}.", change.who))
        if change.side:
            found.append(StoryLine(f"{who} goes over to {sides.side_name(view, view[change.who].side)}.", change.who))
    return found


@story_lines.register
def _(event: events.StateChanged, view: FightView) -> list[StoryLine]:
    text, health = lines(event, view)[0].head, event.health_view
    if health.state in (State.DOWN, State.DEAD):
        replaces = ("fall", health.who) if event.before is State.DEAD else None
        return [StoryLine(text, key=("fall", health.who), replaces=replaces)]
    return [StoryLine(text, reverses=(("fall", health.who), ("fall", view[health.who].side)))]


@story_lines.register
def _(event: events.SideFell, view: FightView) -> list[StoryLine]:
    text = sides.result(sides.winners(view, event.side)) if view.has_rivals else lines(event, view)[0].head
    return [StoryLine(text, key=("fall", event.side))]


@story_lines.register
def _(event: events.TextLine, view: FightView) -> list[StoryLine]:
    key = ("attack", event.attack) if event.settles_attack else None
    return [StoryLine(text, key=key, replaces=key)] if (text := events.plain_text(event.story)) else []
