"""What a step says: to the channel, and privately to the GM."""

from bot.rules.core.choices import Panel
from bot.rules.core.events import Reminded, TurnBegan, Undone
from bot.rules.core.facts import Event
from bot.rules.sight import Sight
from bot.service.steps import SeenStep
from bot.text.events import undo_notice
from bot.text.facts import aside, lines_of, summary_of
from bot.text.lines import Line
from bot.views import cards, panels
from bot.views.markup import render
from bot.views.posts import Button, Post, Style, Verb, posts_of


def public(step: SeenStep) -> list[Post]:
    """The results, and then the card if a turn began. They depend on the stored step alone."""
    sight = step.sight
    results, news = split_at_card(step)
    reminder = any(isinstance(event, Reminded) for event in step.events)
    carded = not sight.ended and (news is not None or reminder)
    if not carded:
        results = step.events
    # An undo explains why an earlier turn is back, so it is said first.
    first = _undo_notice(step)
    said = [*([] if carded else first), *lines_of(results, sight)]
    busy = [sight[line.menu] for line in said if line.menu is not None]
    rows = [*panels.card_rows(sight, busy, shared=False), _shortcuts(step, said, carded=carded)]
    posts = posts_of(render(said), rows)
    return posts + cards.card(sight, first, lines_of(news or (), sight), reminder=reminder) if carded else posts


def for_gm(whole: SeenStep, public: SeenStep) -> list[Post]:
    """What the channel was not told in full, for a GM who made the step."""
    told = set(all_lines(public))
    return posts_of(render(line for line in all_lines(whole) if line not in told))


def for_maker(step: SeenStep) -> list[Post]:
    return posts_of(render(line for event in step.events for line in aside(event, step.sight)))


def undo_question(last: SeenStep) -> list[Post]:
    question = Line("Take this back?", summary_of(last.events, last.sight), "↩️")
    return posts_of(
        render([question]), [[cards.button(last.sight, "Undo it", Verb.UNDO, last.number, style=Style.danger)]]
    )


def split_at_card(step: SeenStep) -> tuple[list[Event], list[Event] | None]:
    """The events before the last turn that began, and those since; None if none began."""
    starts = [place for place, event in enumerate(step.events) if isinstance(event, TurnBegan)]
    return (step.events[: starts[-1]], step.events[starts[-1] :]) if starts else (step.events, None)


def all_lines(step: SeenStep) -> list[Line]:
    return [*_undo_notice(step), *lines_of(step.events, step.sight)]


def _undo_notice(step: SeenStep) -> list[Line]:
    if not any(isinstance(event, Undone) for event in step.events):
        return []
    return [undo_notice(step.sight.maker, summary_of(step.undone.events, step.undone.sight) if step.undone else "")]


def _shortcuts(step: SeenStep, said: list[Line], *, carded: bool) -> list[Button]:
    """The buttons that are wanted next, since the card will have scrolled away."""
    sight = step.sight
    if gone := [line.back for line in said if line.back is not None]:
        return [cards.button(sight, "Back", Verb.BACK, gone[0])]
    if sight.ended or not sight.round:
        return []
    if step.rolled_round:
        return [cards.button(sight, "Join", Verb.JOIN), cards.opener(sight, Panel.REACT)]
    if carded:
        return []
    react = [cards.opener(sight, Panel.REACT)] if any(line.react for line in said) else []
    return [*_done(sight, step.actor, step.acted), *react]


def _done(sight: Sight, actor: int | None, acted: int | None) -> list[Button]:
    holders = sight.holders()
    if any(holder.id == acted and holder.owner != actor for holder in holders):
        return [cards.done(sight, acted)]
    if any(holder.owner is not None and holder.owner == actor for holder in holders):
        return [cards.done(sight)]
    return []
