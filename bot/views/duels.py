"""The question of which side to join, and the cards' lines for a fight between characters."""

from collections.abc import Iterator

from msgspec.structs import replace

from bot.rules.core.state import Side
from bot.rules.view import FightView
from bot.text import sides
from bot.text.lines import Line
from bot.text.registry import lines_of
from bot.views import ids, panels
from bot.views.markup import Text, mentions
from bot.views.posts import Button, Post, Row, Select, Style, post_of

OPENING = (
    Line("Players:", "press Join and pick a side, unless you are listed already."),
    Line("GM:", "press Roll round 1 when both sides are ready."),
)


def side_question(view: FightView, join: ids.Join | ids.JoinSaved) -> Post:
    """Ask which side to join. Each button repeats the `join` request with its side."""
    lines, buttons = [Line("Which side do you join?", icon="🙋")], []
    for side in Side:
        label = sides.heading(side, neutral=True)
        lines.append(Line(f"{label}:", sides.member_names(view, side, 12) or "nobody yet"))
        buttons.append(Button(label, replace(join, side=side), Style.primary))
    return post_of(lines, [buttons])


def shared_briefing(view: FightView) -> Iterator[Line]:
    """Yield the entries of a shared turn, under a heading for each side."""
    for side in Side:
        if entries := lines_of(view.briefing(side), view):
            yield from (Line(f"{sides.heading(side, neutral=True)}:"), *entries)


def shared_menus(view: FightView) -> Iterator[Row]:
    """Yield a shared turn's menu for each side. The side goes in the id's unused `choice`, since ids must differ."""
    for side in Side:
        for [menu] in panels.card_rows(view, [each for each in view.holders() if each.side is side], shared=True):
            assert isinstance(menu, Select) and isinstance(menu.id, ids.PickChoice)
            title = f"{sides.heading(side, neutral=True)}: {menu.title}"
            yield [Select(title, replace(menu.id, choice=side), menu.options, menu.most)]


def round_over(view: FightView) -> Text | None:
    """Return the heading for the end of a duel's round, or None if only a GM can go on from here.

    It pings the players, and the GM who acted last if a character has no player.
    """
    present = [each for each in view.roster() if each.is_character and not each.away]
    if not (view.is_duel and any(each.owner for each in present)):
        return None
    members = tuple(dict.fromkeys(filter(None, (each.owner or view.last_gm for each in present))))
    advice = "" if view.decided else " When everyone has posted, any of you can press Next round."
    return Text(f"{mentions(members)} **Round {view.round} is over.**{advice}", members)
