"""Sheets that wait for the GM, and the button that accepts them."""

from collections.abc import Sequence

from bot.rules.view import FightView
from bot.text.lines import Line
from bot.text.registry import lines_of
from bot.views import ids
from bot.views.markup import MOST_MESSAGES, all_pages
from bot.views.posts import Button, Post, Row, Style, note, posts_of

_AT_ONCE = 10  # tokens: as many as fit in one button's id
_MOST_PAGES = MOST_MESSAGES - 5  # leaves room for a card and an emote; more may be cut short


def waiting(view: FightView) -> list[Line]:
    """List the sheets that one button can accept. The sheets of a party share a token."""
    found = view.proposals()
    tokens = list(dict.fromkeys(each.token for each in found))[:_AT_ONCE]
    shown = [each for each in found if each.token in tokens]
    more = [Line(detail=f"GM: press Status to accept the other {len(found) - len(shown)}.")] if found != shown else []
    return [*lines_of(shown, view), *more]


def accepting(view: FightView, lines: Sequence[Line]) -> list[Row]:
    """Return the button that accepts exactly the sheets in these lines. If some may be cut, it lists them instead."""
    if not (tokens := _tokens(lines)):
        return []
    return [
        [
            Button("Read the sheets (GM)", ids.AcceptSheets(view.encounter))
            if _too_long(lines)
            else _accept(view, tokens)
        ]
    ]


def _tokens(lines: Sequence[Line]) -> list[int]:
    return [line.proposal for line in lines if line.proposal is not None]


def _too_long(lines: Sequence[Line]) -> bool:
    return len(all_pages(lines)) > _MOST_PAGES


def _accept(view: FightView, tokens: Sequence[int]) -> Button:
    label = "Accept sheet (GM)" if len(tokens) == 1 else f"Accept {len(tokens)} sheets (GM)"
    return Button(label, ids.AcceptSheets(view.encounter, tuple(dict.fromkeys(tokens))), Style.primary)


def opener(view: FightView) -> list[Button]:
    count = len(view.proposals()) if view.gm and not view.ended else 0
    return [Button(f"Sheets to accept: {count}", ids.AcceptSheets(view.encounter), Style.primary)] if count else []


def listing(view: FightView) -> list[Post]:
    lines = waiting(view)
    if _too_long(lines):
        file, notice = "\n".join(line.text for line in lines).encode(), Line(detail="The sheets are in this file.")
        return posts_of([notice], [[_accept(view, _tokens(lines))]], files={"sheets.txt": file})
    return posts_of(lines, accepting(view, lines)) or note("No sheet is waiting.")
