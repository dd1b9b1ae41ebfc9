"""Describes goals."""

from bot.rules.core.scene import Goal, GoalState
from bot.rules.parsing.names import fold
from bot.rules.scenes.events import GoalAttempted, GoalChanged, GoalNews, GoalShown
from bot.rules.view import FightView
from bot.text.combatants import name
from bot.text.lines import Line
from bot.text.outcome_text import roll_sum
from bot.text.phrases import counted, dotted, progress_bar
from bot.text.registry import ChatEntry, Label, chat, choice, lines, summarize_by_head, summary

_CELLS = 8

summarize_by_head(GoalAttempted)


def bar(goal: Goal) -> str:
    return progress_bar(goal.progress, goal.needs, min(goal.needs, _CELLS))


def clock(goal: Goal, view: FightView) -> str:
    if goal.last_round is None:
        return ""
    left = goal.last_round - view.round + (view.turn is not None)
    if left <= 0:
        return "fails when the next round is rolled"
    return "last round!" if goal.last_round == view.round else f"{counted(left, 'round')} left"


def standing(goal: Goal, view: FightView) -> str:
    if goal.state is not GoalState.OPEN:
        return dotted(bar(goal), goal.state.value)
    stat = "" if fold(goal.stat) == fold(goal.name) else f" with {goal.stat}"
    return dotted(bar(goal), f"{goal.dc}+{stat} adds 1", clock(goal, view))


@lines.register
def _(fact: GoalShown, view: FightView) -> list[Line]:
    return [Line(fact.goal.name, standing(fact.goal, view), "🎯")]


@summary.register
def _(event: GoalChanged, view: FightView) -> str:
    goal = event.goal
    verb = {GoalNews.ADDED: "Added", GoalNews.REMOVED: "Removed"}.get(event.news)
    return f"{verb} the goal {goal.name}." if verb else f"Set {goal.name} to {goal.progress}."


@lines.register
def _(event: GoalChanged, view: FightView) -> list[Line]:
    goal = event.goal
    match event.news:
        case GoalNews.ADDED:
            return [Line(f"Goal: {goal.name}", standing(goal, view), "🎯", hint="· pick it under Act")]
        case GoalNews.REMOVED:
            return [Line(f"{goal.name} is no longer a goal.", icon="🎯")]
        case GoalNews.DONE:
            return [Line(f"{goal.name} is done!", bar(goal), "🏆")]
        case GoalNews.FAILED:
            return [Line(f"{goal.name} has failed.", f"Time ran out at {goal.progress}/{goal.needs}.", "⌛")]
    return [Line(goal.name, standing(goal, view), "🎯")]


@lines.register
def _(event: GoalAttempted, view: FightView) -> list[Line]:
    goal = event.goal
    head = f"{name(view, event.by)} {'advances' if event.counts else 'makes no progress on'} {goal.name}."
    lacking = f" (no {goal.stat} to add)" if event.lacks_stat else ""
    return [Line(head, f"Rolled {roll_sum(event.own)}{lacking}, needed {goal.dc}: {bar(goal)}", "🎯")]


@chat.register
def _(event: GoalAttempted, view: FightView) -> list[ChatEntry]:
    goal, head = event.goal, lines(event, view)[0].head.removesuffix(".")
    return [ChatEntry(f"{head} (rolled {event.own.total}): {goal.progress}/{goal.needs}")]


@choice.register
def _(outcome: GoalAttempted, view: FightView) -> Label:
    goal, roll = outcome.goal, roll_sum(outcome.own)
    if not outcome.counts:
        return Label(f"{goal.name} · goal", f"Your {roll} falls short of {goal.dc}, and adds nothing")
    done = ", and it is done" if goal.state is GoalState.DONE else ""
    return Label(f"{goal.name} · goal", f"Your {roll} adds 1: {goal.progress}/{goal.needs}{done}")
