"""/privacy: what is stored, and the question before it is erased."""

from enum import StrEnum

from bot.service.privacy.erasing import Stock
from bot.text import privacy as words
from bot.text.lines import Line
from bot.views.markup import Text, render
from bot.views.posts import Button, Post, Style, Verb, address, posts_of

_MOST_CHANNELS = 20


class Action(StrEnum):
    ASK = "ask"
    ERASE = "erase"
    KEEP = "keep"


def stored(stock: Stock) -> Post:
    if stock.empty:
        return told(words.NOTHING)
    lines = words.stored(stock.fights, stock.lists, stock.rows)
    return posts_of(render(lines), [[_button("Erase my data…", Action.ASK)]])[0]


def question(stock: Stock) -> Post:
    if stock.empty:
        return told(words.NOTHING)
    texts = render(words.QUESTION)
    if stock.only_gm:
        channels = " ".join(f"<#{channel}>" for channel in stock.only_gm[:_MOST_CHANNELS])
        more = " and more" if stock.only_gm[_MOST_CHANNELS:] else ""
        texts.insert(1, Text(words.ONLY_GM.format(channels=channels + more)))
    return posts_of(texts, [[_button("Keep it", Action.KEEP), _button("Erase for good", Action.ERASE, Style.danger)]])[
        0
    ]


def told(*lines: Line) -> Post:
    return posts_of(render(lines))[0]


def _button(label: str, action: Action, style: Style = Style.secondary) -> Button:
    return Button(label, address(Verb.PRIVACY, 0, action), style)
