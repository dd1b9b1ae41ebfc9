"""What a step says: to the channel, and privately to the GM."""

from collections.abc import Iterator
from itertools import islice

from bot.rules.core import limits
from bot.rules.core.choices import Panel
from bot.rules.core.errors import Unsure
from bot.rules.core.events import PartEnded, Reminded, TurnBegan, TurnEnded, Undone
from bot.rules.core.facts import Event, Figure
from bot.rules.core.state import Side
from bot.rules.sight import Sight
from bot.service.steps import SeenStep
from bot.text.events import undo_notice
from bot.text.facts import aside, lines_of, summary_of
from bot.text.lines import Line
from bot.text.refusals import CONFIRMATIONS, explain
from bot.views import cards, panels
from bot.views.markup import MOST_MESSAGES, paginate, plain, render
from bot.views.posts import Button, Post, Row, Select, Style, Verb, posts_of

MOST_PRIVATE = 10  # messages that tell a GM what the channel was not told
_MOST_ASIDES = 3  # messages
_MOST_ABSENT = 5


def public(step: SeenStep) -> list[Post]:
    """The results, and then the card if a turn began. They depend on the stored step alone."""
    sight = step.sight
    results, news = split_at_card(step)
    reminder = any(isinstance(event, Reminded) for event in step.events)
    carded = not sight.ended and (news is not None or reminder)
    if not carded:
        results = step.events
    said = [*_undo_notice(step), *lines_of(results, sight)]
    busy = [sight[line.menu] for line in said if line.menu is not None and not carded]
    rows = [*panels.card_rows(sight, busy, shared=False), *_shortcuts(step, said, carded=carded)]
    card = cards.card(sight, lines_of(news or (), sight), actor=step.actor, reminder=reminder) if carded else []
    return posts_of(paginate(render(said), MOST_MESSAGES - len(card)), rows) + card if said else card


def for_gm(whole: SeenStep, public: SeenStep) -> list[Post]:
    """What the channel was not told in full, for a GM who made the step."""
    told = set(all_lines(public))
    return posts_of(paginate(render(line for line in all_lines(whole) if line not in told), MOST_PRIVATE))


def for_maker(step: SeenStep) -> list[Post]:
    """Doubts about what they entered, and the menu of a hit that they have left unused."""
    sight = step.sight
    posts = posts_of(paginate(render(line for event in step.events for line in aside(event, sight)), _MOST_ASIDES))
    for figure in islice(_finished(step), limits.SEATS):
        if menu := [row for row in panels.card_rows(sight, [figure], shared=False) if isinstance(row[0], Select)]:
            unused = Line(f"{figure.name} can still attack.", "That stays open until the next round is rolled.", "⚔️")
            posts += posts_of(render([unused]), menu)
        if len(posts) >= _MOST_ASIDES:
            break
    return posts[:_MOST_ASIDES]


def confirmation(question: Unsure, address: str) -> Post:
    [text] = render([Line(detail=explain(question), icon="❓")])
    return Post(text.markdown, rows=[[Button(CONFIRMATIONS[question.template], address, Style.danger)]])


def _finished(step: SeenStep) -> Iterator[Figure]:
    """The characters whose turn its maker ended as their own."""
    for event in step.events:
        if isinstance(event, PartEnded):
            yield from (step.sight[who] for who in event.who)
        elif isinstance(event, TurnEnded) and isinstance(event.turn, int) and not event.skipped:
            figure = step.sight[event.turn]
            if figure.side is Side.PLAYERS and figure.owner is None:
                yield figure


def undo_question(last: SeenStep) -> list[Post]:
    question = Line("Take this back?", summary_of(last.events, last.sight), "↩️")
    return posts_of(
        render([question]), [[cards.button(last.sight, "Undo it", Verb.UNDO, last.number, style=Style.danger)]]
    )


def starts_enemies_turn(step: SeenStep) -> bool:
    turn = step.sight.turn
    if turn is None or split_at_card(step)[1] is None:
        return False
    return (turn if isinstance(turn, Side) else step.sight[turn].side) is Side.ENEMIES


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


def _shortcuts(step: SeenStep, said: list[Line], *, carded: bool) -> list[Row]:
    """The buttons that are wanted next, since the card will have scrolled away."""
    sight = step.sight
    if gone := [line.back for line in said if line.back is not None]:
        return [[cards.button(sight, "Back", Verb.BACK, gone[0])]]
    if sight.ended:
        return []
    if not sight.round:
        return [] if carded else [[cards.join(sight), cards.roll(sight)]]
    if step.rolled_round:
        return [[cards.join(sight), cards.opener(sight, Panel.REACT)]]
    late = [who for line in said for who in line.absent][:_MOST_ABSENT]
    absent = [cards.button(sight, plain(f"GM: mark {sight[who].name} away", 80), Verb.ABSENT, who) for who in late]
    if carded:
        return [absent]
    wanted = [
        *_done(sight, step.actor, step.acted),
        *([cards.opener(sight, Panel.ACT)] if any(line.act for line in said) else []),
        *([cards.opener(sight, Panel.REACT)] if any(line.react for line in said) else []),
        *([cards.end(sight)] if any(line.end for line in said) else []),
    ]
    return [wanted]


def _done(sight: Sight, actor: int | None, acted: int | None) -> list[Button]:
    holders = sight.holders()
    if any(holder.id == acted and holder.owner != actor for holder in holders):
        return [cards.done(sight, acted)]
    if any(holder.owner is not None and holder.owner == actor for holder in holders):
        return [cards.done(sight)]
    return []
