"""Sheets that wait for the GM, and the button that accepts them."""

from collections.abc import Iterable

from bot.rules.view import FightView
from bot.text.lines import Line
from bot.text.registry import lines_of
from bot.views import ids
from bot.views.markup import render
from bot.views.posts import Button, Post, Row, Style, note, posts_of

_AT_ONCE = 10  # tokens: as many as one button's address holds


def waiting(view: FightView) -> list[Line]:
    """A party's sheets share a token, and all that a button accepts is shown."""
    found = view.proposals()
    tokens = list(dict.fromkeys(each.token for each in found))[:_AT_ONCE]
    shown = [each for each in found if each.token in tokens]
    more = [Line(detail=f"Status has the GM's other {len(found) - len(shown)} to accept.")] if found != shown else []
    return [*lines_of(shown, view), *more]


def accepting(view: FightView, said: Iterable[Line]) -> list[Row]:
    """It accepts just those that these lines show."""
    tokens = [line.proposal for line in said if line.proposal is not None]
    label = "Accept sheet (GM)" if len(tokens) == 1 else f"Accept {len(tokens)} sheets (GM)"
    return (
        [[Button(label, ids.AcceptSheets(view.encounter, tuple(dict.fromkeys(tokens))), Style.primary)]]
        if tokens
        else []
    )


def opener(view: FightView) -> list[Button]:
    count = len(view.proposals()) if view.gm and not view.ended else 0
    return [Button(f"Sheets to accept: {count}", ids.AcceptSheets(view.encounter), Style.primary)] if count else []


def listing(view: FightView) -> list[Post]:
    said = waiting(view)
    return posts_of(render(said), accepting(view, said)) or note("No sheet is waiting.")
